"""Writes the statistics file: JSON with one term a line. docs/file-formats.md describes it."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from json.encoder import encode_basestring as _quoted
from typing import Any

from tfidf_cli.documents import TfidfError
from tfidf_cli.files import FilePath, own_format
from tfidf_cli.statistics.reading import FORMAT, PART_SIZES, VERSION, StatisticsFile
from tfidf_cli.statistics.term_counts import Part, TermCounts

_LINES_AT_ONCE = 10_000
_encode = json.JSONEncoder(ensure_ascii=False, sort_keys=True).encode


def encoded(head: Mapping[str, Any], parts: Mapping[str, Part]) -> Iterator[bytes]:
    """Yields the file's content piece by piece. `head` has the keys of `StatisticsFile.head`."""
    return (piece.encode("utf-8", "backslashreplace") for piece in _pieces(head, parts))


def _pieces(head: Mapping[str, Any], parts: Mapping[str, Part]) -> Iterator[str]:
    settings = head["settings"].as_dict()
    language = settings.pop("language")
    members = {
        "format": FORMAT,
        "version": VERSION,
        "analysis_version": head["analysis_version"],
        "settings": settings,
        # The language stays outside "settings", because version 0.1.0 refuses a setting it does not know.
        **({"language": language} if language else {}),
        "idf_by": head["idf_by"],
        "paths": head["paths"],
        "phrases_pruned_below": head["pruned_below"],
        "phrases_in_vectors": head["phrases_in_vectors"],
    }
    yield "{" + "".join(f'"{key}": {_encode(value)},\n' for key, value in members.items()) + '"parts": {'
    for place, (label, part) in enumerate(sorted(parts.items())):
        numbers = ", ".join(f'"{key}": {getattr(part, key)}' for key in PART_SIZES)
        yield f'{"," * bool(place)}\n{_encode(label)}: {{{numbers},\n"words": {{'
        yield from _term_lines(part.words)
        yield f'\n}},\n"dropped_words": {_encode(sorted(part.words.keys() - part.content))},\n"phrases": {{'
        yield from _term_lines(part.phrases)
        yield "\n}}"
    yield "}}\n"


def _term_lines(terms: TermCounts) -> Iterator[str]:
    def spellings(spelt: dict[str, int]) -> str:
        if len(spelt) == 1:  # Most terms have one spelling, and the general encoder takes five times as long.
            ((spelling, documents),) = spelt.items()
            return f"{{{_quoted(spelling)}: {documents}}}"
        return _encode(spelt)

    names = sorted(terms)
    for first in range(0, len(names), _LINES_AT_ONCE):
        next_names = names[first : first + _LINES_AT_ONCE]
        lines = [
            f"\n{_quoted(name)}: {spelt if isinstance(spelt, int) else spellings(spelt)}"
            for name, spelt in zip(next_names, map(terms.__getitem__, next_names), strict=True)
        ]
        yield "," * bool(first) + ",".join(lines)


def recorded(paths: Sequence[str]) -> list[str]:
    """Returns the input paths as the file holds them. "-" stands for stdin or a program's strings."""
    return sorted({path if path == "-" else os.path.realpath(path) for path in paths} or "-")


def check_replaceable(path: FilePath, paths: Sequence[str], replace: bool) -> None:
    """Raises an error unless statistics built from `paths` may be written to `path`.

    An empty file may be overwritten, and so may statistics of the same paths. Other statistics need
    `replace`, and any other file is refused.
    """
    if not os.path.isfile(path) or not os.path.getsize(path):
        return
    if own_format(path) != FORMAT:
        raise TfidfError(f"{path} exists and is not a statistics file; choose another name")
    if replace:
        return
    try:
        built_from = StatisticsFile.read(path).head["paths"]
    except TfidfError as error:
        raise TfidfError(f"{error}; add --replace to overwrite it") from error
    if built_from != list(paths) or "-" in built_from:
        listed = ", ".join(built_from[:3]) + ", ..." * (len(built_from) > 3)
        raise TfidfError(f"{path} holds statistics built from {listed}; add --replace to overwrite them")
