"""The statistics file: JSON with one term a line. docs/file-formats.md describes it."""

import json
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, compress, filterfalse, repeat
from json.encoder import encode_basestring as _quoted
from operator import not_
from pathlib import Path
from typing import Any

import numpy as np

from tfidf_cli.analysis.analyzer import normaliser
from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.arrays import Array, bounds_of
from tfidf_cli.documents import TfidfError
from tfidf_cli.files import FilePath, own_format, read_own_json, write_atomically
from tfidf_cli.statistics.json_blocks import Block, outline
from tfidf_cli.statistics.tables import Slice
from tfidf_cli.statistics.term_counts import Part, TermCounts, add_term, all_df, df_of, spellings_of

FORMAT, VERSION = "tfidf-statistics", 1
# What damaged content raises.
FAULTS = (KeyError, TypeError, ValueError, AttributeError, OverflowError, RecursionError, TfidfError)
_NUMBERS = ("documents", "length", "shortest", "longest")
_ACCENTED = re.compile("[\xc0-\u024f\u1e00-\u1eff]").search
_LINES_AT_ONCE = 10_000
_DEFAULTS = AnalysisSettings()
_encode = json.JSONEncoder(ensure_ascii=False, sort_keys=True).encode


def write(path: FilePath, statistics: Mapping[str, Any]) -> None:
    with write_atomically(path) as file:
        file.writelines(piece.encode("utf-8", "backslashreplace") for piece in _pieces(statistics))


def _pieces(statistics: Mapping[str, Any]) -> Iterator[str]:
    settings = statistics["settings"].as_dict()
    language = settings.pop("language")
    head = {
        "format": FORMAT,
        "version": VERSION,
        "analysis_version": statistics["analysis_version"],
        "settings": settings,
        **({"language": language} if language else {}),  # version 0.1.0 refuses a setting that it lacks
        "idf_by": statistics["idf_by"],
        "paths": statistics["paths"],
        "phrases_pruned_below": statistics["pruned_below"],
        "phrases_in_vectors": statistics["phrases_in_vectors"],
    }
    yield "{" + "".join(f'"{key}": {_encode(value)},\n' for key, value in head.items()) + '"parts": {'
    for place, (label, part) in enumerate(sorted(statistics["parts"].items())):
        numbers = ", ".join(f'"{key}": {getattr(part, key)}' for key in _NUMBERS)
        yield f'{"," * bool(place)}\n{_encode(label)}: {{{numbers},\n"words": {{'
        yield from _term_lines(part.words)
        yield f'\n}},\n"dropped_words": {_encode(sorted(part.words.keys() - part.content))},\n"phrases": {{'
        yield from _term_lines(part.phrases)
        yield "\n}}"
    yield "}}\n"


def _term_lines(terms: TermCounts) -> Iterator[str]:
    def spellings(spelt: dict[str, int]) -> str:
        if len(spelt) == 1:  # most terms; the general encoder takes five times as long
            ((spelling, documents),) = spelt.items()
            return f"{{{_quoted(spelling)}: {documents}}}"
        return _encode(spelt)

    names = sorted(terms)
    for first in range(0, len(names), _LINES_AT_ONCE):
        some = names[first : first + _LINES_AT_ONCE]
        lines = [
            f"\n{_quoted(name)}: {spelt if isinstance(spelt, int) else spellings(spelt)}"
            for name, spelt in zip(some, map(terms.__getitem__, some), strict=True)
        ]
        yield "," * bool(first) + ",".join(lines)


def read(path: FilePath) -> dict[str, Any]:
    """The members of a CorpusStatistics."""
    content = read_own_json(path, FORMAT, VERSION)
    try:
        return head_of(content) | {"parts": parts_of(content)}
    except KeyError as error:
        raise TfidfError(f"{path}: damaged statistics file: {error} is missing") from error
    except FAULTS as error:
        raise TfidfError(f"{path}: damaged statistics file: {error}") from error


def head_of(content: dict[str, Any]) -> dict[str, Any]:
    """The members other than the parts."""
    if content["format"] != FORMAT or content["version"] != VERSION:
        raise ValueError("the format is unknown")
    settings = {key: _setting(key, value) for key, value in content["settings"].items()}
    settings.setdefault("language", content.get("language"))
    max_words = settings.get("max_words", 1)
    if not isinstance(content["idf_by"], str | None):
        raise ValueError("idf_by is not text")
    return {
        "settings": AnalysisSettings(**settings),
        "analysis_version": _count(content["analysis_version"]),
        "idf_by": content["idf_by"],
        "paths": list(_texts(content["paths"])),
        "pruned_below": _count(content["phrases_pruned_below"]),
        # A file without this key shows that --max-words was given only if it is not the default.
        "phrases_in_vectors": bool(
            content.get("phrases_in_vectors", max_words not in (1, _DEFAULTS.max_words))
        ),
    }


def parts_of(content: dict[str, Any]) -> dict[str, Part]:
    parts, name_of = {}, _renamer(content)
    for label, written in content["parts"].items():
        parts[label] = part = _empty_part(written)
        part.words, part.phrases = written["words"], written["phrases"]
        _checked_df(part.words, part.documents)
        _checked_df(part.phrases, part.documents)
        part.content = part.words.keys() - written["dropped_words"]
        if name_of:
            _fold_accents(part.phrases, part.documents, name_of)
            renamed = _fold_accents(part.words, part.documents, name_of)
            part.content.update([new for old, new in renamed if old in part.content and new in part.words])
            part.content.difference_update([old for old, _ in renamed if old not in part.words])
    return parts


def sizes_of(content: dict[str, Any]) -> dict[str, Part]:
    """The parts without their terms."""
    return {label: _empty_part(written) for label, written in content["parts"].items()}


def slices_of(content: dict[str, Any]) -> Iterator[Slice]:
    """The terms of an `outline`, or of a whole file's content, a few thousand at a time where it can."""
    name_of = _renamer(content)
    for label, written in content["parts"].items():
        documents = written["documents"]
        for kind in ("words", "phrases"):
            block = written[kind]
            for terms in block.slices() if isinstance(block, Block) else [block]:
                df = _checked_df(terms, documents)
                if name_of and _fold_accents(terms, documents, name_of):
                    df = np.array(all_df(terms), np.int64)
                yield Slice(label, kind, terms, df)


def _setting(key: str, value: Any) -> Any:
    default = getattr(_DEFAULTS, key)
    if default == ():
        return _texts(value)
    if default is not None and type(value) is not type(default):
        raise ValueError(f"{key} cannot be {value!r:.40}")
    return value


def _texts(values: Any) -> tuple[str, ...]:
    if not isinstance(values, list) or not all(isinstance(value, str) and value.strip() for value in values):
        raise ValueError(f"{values!r:.40} is not a list of texts")
    return tuple(values)


def _count(value: Any) -> int:
    if type(value) is not int or not 0 <= value < 2**62:
        raise ValueError(f"{value!r:.40} is not a count")
    return value


def _empty_part(written: dict[str, Any]) -> Part:
    _texts(written["dropped_words"])
    documents, length, shortest, longest = (_count(written[key]) for key in _NUMBERS)
    return Part(documents, length, shortest, longest)


def _checked_df(terms: TermCounts, documents: int) -> Array:
    """Each term's df. There may be millions, so no step is a Python loop."""
    values = list(terms.values())
    is_spelt = list(map(isinstance, values, repeat(dict)))
    spelt: list[Any] = list(compress(values, is_spelt))
    counts = [*chain.from_iterable(map(dict.values, spelt)), *compress(values, map(not_, is_spelt))]
    if set(map(type, counts)) <= {int} and all(spelt):
        numbers, bounds = np.array(counts, np.int64), bounds_of(np.fromiter(map(len, spelt), np.int64))
        df, at = np.zeros(len(values), np.int64), np.array(is_spelt, bool)
        df[at], df[~at] = np.add.reduceat(numbers[: bounds[-1]], bounds[:-1]), numbers[bounds[-1] :]
        if numbers.min(initial=1) >= 1 and max(numbers.max(initial=0), df.max(initial=0)) <= documents:
            return df
    raise ValueError("a term's document count is not a whole number from 1 to the number of documents")


def _renamer(content: dict[str, Any]) -> Callable[[str], str] | None:
    """Analysis version 1 counted café apart from cafe. Its terms take the names that they have now."""
    if content["analysis_version"] != 1:
        return None
    settings = head_of(content)["settings"]
    return None if settings.preset else normaliser(settings)


def _fold_accents(terms: TermCounts, most: int, name_of: Callable[[str], str]) -> list[tuple[str, str]]:
    """Returns the old and new names. No term ends up in more than `most` documents."""
    renamed = []
    for name in list(filter(_ACCENTED, filterfalse(str.isascii, terms))):
        for spelling, documents in spellings_of(name, terms.pop(name)).items():
            new = name_of(spelling).lstrip(" ")
            if room := min(documents, most - df_of(terms.get(new, 0))):
                add_term(terms, new, spelling, room)
            renamed.append((name, new))
    return renamed


def recorded(paths: Sequence[str]) -> list[str]:
    """Input paths as the file holds them. "-" stands for stdin, or a program's strings."""
    return sorted({path if path == "-" else os.path.realpath(path) for path in paths} or "-")


def _paths_in(path: FilePath) -> list[str]:
    try:
        return head_of(outline(Path(path).read_bytes()))["paths"]
    except (OSError, *FAULTS):
        return read(path)["paths"]  # it names the fault


def check_replaceable(path: FilePath, paths: Sequence[str], replace: bool) -> None:
    """Refuse to write statistics of `paths` over any other file."""
    if not os.path.isfile(path) or not os.path.getsize(path):
        return
    if own_format(path) != FORMAT:
        raise TfidfError(f"{path} exists and is not a statistics file; choose another name")
    if replace:
        return
    try:
        built_from = _paths_in(path)
    except TfidfError as error:
        raise TfidfError(f"{error}; add --replace to overwrite it") from error
    if built_from != list(paths) or "-" in built_from:
        listed = ", ".join(built_from[:3]) + ", ..." * (len(built_from) > 3)
        raise TfidfError(f"{path} holds statistics built from {listed}; add --replace to overwrite them")
