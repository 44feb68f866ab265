"""The statistics file: JSON with one term a line. docs/file-formats.md describes it."""

import json
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict
from itertools import chain
from typing import Any

from tfidf_cli.analysis.analyzer import normaliser
from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.documents import TfidfError
from tfidf_cli.files import FilePath, own_format, read_own_json, write_atomically
from tfidf_cli.statistics.term_counts import Part, TermCounts, add_term, all_df, df_of, spellings_of

FORMAT, VERSION = "tfidf-statistics", 1
_NUMBERS = ("documents", "length", "shortest", "longest")
_ACCENTED = re.compile("[\xc0-\u024f\u1e00-\u1eff]").search
_DEFAULTS = AnalysisSettings()
_encode = json.JSONEncoder(ensure_ascii=False, sort_keys=True).encode


def write(path: FilePath, statistics: Mapping[str, Any]) -> None:
    with write_atomically(path) as file:
        file.writelines(piece.encode("utf-8", "backslashreplace") for piece in _pieces(statistics))


def _pieces(statistics: Mapping[str, Any]) -> Iterator[str]:
    head = {
        "format": FORMAT,
        "version": VERSION,
        "analysis_version": statistics["analysis_version"],
        "settings": asdict(statistics["settings"]),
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
    for place, name in enumerate(sorted(terms)):
        spelt = terms[name]
        yield f"{',' * bool(place)}\n{_encode(name)}: {spelt if isinstance(spelt, int) else _encode(spelt)}"


def read(path: FilePath) -> dict[str, Any]:
    """The members of a CorpusStatistics."""
    content = read_own_json(path, FORMAT, VERSION)
    try:
        settings = {key: _setting(key, value) for key, value in content["settings"].items()}
        max_words = settings.get("max_words", 1)
        if not isinstance(content["idf_by"], str | None):
            raise ValueError("idf_by is not text")
        analysis = AnalysisSettings(**settings)
        parts = {label: _part(part) for label, part in content["parts"].items()}
        if content["analysis_version"] == 1 and not analysis.preset:
            for part in parts.values():
                _fold_accents(part, normaliser(analysis))
        return {
            "settings": analysis,
            "analysis_version": _count(content["analysis_version"]),
            "idf_by": content["idf_by"],
            "paths": list(_texts(content["paths"])),
            "parts": parts,
            "pruned_below": _count(content["phrases_pruned_below"]),
            # A file without this key shows that --max-words was given only if it is not the default.
            "phrases_in_vectors": bool(
                content.get("phrases_in_vectors", max_words not in (1, _DEFAULTS.max_words))
            ),
        }
    except KeyError as error:
        raise TfidfError(f"{path}: damaged statistics file: {error} is missing") from error
    except (TypeError, ValueError, AttributeError, TfidfError) as error:
        raise TfidfError(f"{path}: damaged statistics file: {error}") from error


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


def _part(content: dict[str, Any]) -> Part:
    documents, length, shortest, longest = (_count(content[key]) for key in _NUMBERS)
    part = Part(documents, length, shortest, longest, content["words"], content["phrases"])
    part.content = part.words.keys() - _texts(content["dropped_words"])
    for terms in (part.words, part.phrases):
        shared = [spelt.values() for spelt in terms.values() if type(spelt) is dict and len(spelt) > 1]
        df = [*all_df(terms), *chain.from_iterable(shared)]
        if df and not (set(map(type, df)) == {int} and min(df) >= 1 and max(df) <= documents):
            raise ValueError(
                "a term's document count is not a whole number from 1 to the number of documents"
            )
    return part


def _fold_accents(part: Part, name_of: Callable[[str], str]) -> None:
    """Analysis version 1 counted café apart from cafe. Its terms take the names that they have now."""
    for terms in (part.words, part.phrases):
        for name in [name for name in terms if not name.isascii() and _ACCENTED(name)]:
            for spelling, documents in spellings_of(name, terms.pop(name)).items():
                new = name_of(spelling).lstrip(" ")
                if room := min(documents, part.documents - df_of(terms.get(new, 0))):
                    add_term(terms, new, spelling, room)
                if terms is part.words and name in part.content:
                    part.content.add(new)
    part.content &= part.words.keys()


def recorded(paths: Sequence[str]) -> list[str]:
    """Input paths as the file holds them. "-" stands for stdin, or a program's strings."""
    return sorted({path if path == "-" else os.path.realpath(path) for path in paths} or "-")


def check_replaceable(path: FilePath, paths: Sequence[str], replace: bool) -> None:
    """Refuse to write statistics of `paths` over any other file."""
    if not os.path.isfile(path) or not os.path.getsize(path):
        return
    if own_format(path) != FORMAT:
        raise TfidfError(f"{path} exists and is not a statistics file; choose another name")
    if replace:
        return
    try:
        built_from = read(path)["paths"]
    except TfidfError as error:
        raise TfidfError(f"{error}; add --replace to overwrite it") from error
    if built_from != list(paths) or "-" in built_from:
        listed = ", ".join(built_from[:3]) + ", ..." * (len(built_from) > 3)
        raise TfidfError(f"{path} holds statistics built from {listed}; add --replace to overwrite them")
