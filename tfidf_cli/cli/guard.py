"""Stops -o from overwriting an input, or a user's file that lies among or beside the inputs."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import click

from tfidf_cli.documents import TfidfError
from tfidf_cli.fields.labels import CITATION_FIELDS
from tfidf_cli.files import FilePath, descriptor_named, own_format, read_bytes
from tfidf_cli.readers import InputFile, ReadOptions, discover
from tfidf_cli.readers.formats import PARQUET
from tfidf_cli.readers.own_files import HEAD_BYTES, is_own_parquet, likeness, written_by_tfidf

_WORTH_KEEPING = ("tfidf-statistics", "tfidf-weights", "tfidf-experiment")
_NO_RESULTS = (b"", b"[\n]\n")


def _identity(path: FilePath) -> tuple[int, int] | None:
    with suppress(OSError, ValueError):
        status = os.fstat(0) if path == "-" else os.stat(path)
        return status.st_dev, status.st_ino
    return None


def _shares(some: Iterable[FilePath], others: Iterable[FilePath]) -> bool:
    """Whether a file or folder is in both, under whatever names."""
    return not ({*map(_identity, some)} - {None}).isdisjoint(map(_identity, others))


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
    # /dev/stdout is only added to, whatever file it stands for.
    head = read_bytes(target, HEAD_BYTES) if descriptor_named(target) is None else b""
    holds = own_format(target) if likeness(head) else None
    if writes and holds == writes:
        return
    if _shares([target], (*paths, *other_inputs)):
        raise TfidfError(f"{target} is an input of this run; choose another name for the output")
    if holds in _WORTH_KEEPING:
        raise TfidfError(f"{target} is a {holds} file; choose another name for the output")
    if head in _NO_RESULTS or (head.startswith(PARQUET) and is_own_parquet(_tail_of(target))):
        return
    given = context.params if (context := click.get_current_context(silent=True)) else {}
    is_result = _is_result(head, given.get("keep_fields") or ())
    if is_result and written_by_tfidf(head, ReadOptions(text_fields=given.get("text_fields") or ())):
        return
    # A result that carries the documents' text could be the user's, so in an input folder it is read.
    if _lies_among(target, paths) or (not is_result and _lies_beside(target, paths)):
        doubt = f"is not a {writes.removeprefix('tfidf-')} file" if writes else "may be a file of yours"
        raise TfidfError(
            f"{target} is among or beside the inputs, and {doubt}; "
            "delete it, or choose another name for the output"
        )


def _tail_of(path: FilePath) -> bytes:
    with open(path, "rb") as file:
        file.seek(max(file.seek(0, os.SEEK_END) - HEAD_BYTES, 0))
        return file.read()


def _is_result(head: bytes, keep_fields: Sequence[str]) -> bool:
    """Where the shape leaves doubt, this run's --keep-field must account for every other column."""
    found = likeness(head)
    kept = {*CITATION_FIELDS, *keep_fields, *(f"source_{name}" for name in keep_fields)}
    return found is not None and kept.issuperset(found.extra)


def _places(path: FilePath) -> list[Path]:
    """As named, and with links followed."""
    return [Path(os.path.abspath(path)), Path(os.path.realpath(path))]


def _lies_among(target: FilePath, paths: Sequence[str]) -> bool:
    if _shares(filter(os.path.isdir, paths), (up for place in _places(target) for up in place.parents)):
        return True
    linked = (file.path for file in discover(paths, ReadOptions()) if isinstance(file, InputFile))
    return _shares([target], filter(None, linked))


def _lies_beside(target: FilePath, paths: Sequence[str]) -> bool:
    """As the first file of `-o *.txt` or `-o */index.md` does."""
    named = [os.path.abspath(path) for path in paths if os.path.isfile(path) or os.path.isdir(path)]
    # "." names the folder that the user works in, not one of several inputs in the folder above.
    siblings = [path for path in named if not Path(os.getcwd()).is_relative_to(path)]
    if _shares(map(os.path.dirname, siblings), (place.parent for place in _places(target))):
        return True
    alike = [path for path in named if Path(path).suffix == Path(target).suffix]
    with suppress(ValueError):  # there are none, or they are on several drives
        return _places(target)[0].is_relative_to(os.path.commonpath(alike))
    return False
