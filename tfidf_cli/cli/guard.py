"""Stops -o from overwriting an input, or a user's document that lies among the inputs."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from tfidf_cli.documents import TfidfError
from tfidf_cli.files import FilePath, own_format, read_head
from tfidf_cli.readers import InputFile, ReadOptions, discover, written_by_tfidf

_WORTH_KEEPING = ("tfidf-statistics", "tfidf-weights", "tfidf-experiment")


def _is_same(target: FilePath, other: FilePath) -> bool:
    with suppress(OSError, ValueError):
        return os.path.samestat(os.stat(target), os.fstat(0) if other == "-" else os.stat(other))
    return False


def check_output(
    target: FilePath, paths: Sequence[str], other_inputs: Iterable[FilePath], writes: str = ""
) -> None:
    """`writes` is the format of the new file, if it is one of this tool's JSON files."""
    if os.path.isdir(target):
        raise TfidfError(f"{target}: cannot write: it is a folder")
    if not os.path.isdir(os.path.dirname(target) or "."):
        raise TfidfError(f"{target}: cannot write: its folder does not exist")
    if not os.path.isfile(target):
        return
    is_own = written_by_tfidf(read_head(target))
    holds = own_format(target) if is_own else None
    if writes and holds == writes:
        return
    if any(_is_same(target, path) for path in (*paths, *other_inputs)):
        raise TfidfError(f"{target} is an input of this run; choose another name for the output")
    if holds in _WORTH_KEEPING:
        raise TfidfError(f"{target} is a {holds} file; choose another name for the output")
    if not is_own and not _is_empty_result(target) and _lies_among(target, paths):
        raise TfidfError(f"{target} is a document among the inputs; choose another name for the output")


def _is_empty_result(target: FilePath) -> bool:
    return read_head(target) in (b"", b"[\n]\n")


def _lies_among(target: FilePath, paths: Sequence[str]) -> bool:
    above = [*Path(target).resolve().parents, *Path(os.path.abspath(target)).parents]
    if any(_is_same(folder, path) for folder in above for path in paths if os.path.isdir(path)):
        return True
    linked = (file.path for file in discover(paths, ReadOptions()) if isinstance(file, InputFile))
    return any(_is_same(target, path) for path in linked if path)
