"""Remembers what was made from some options, for as long as their values and their files stay the same."""

import os
import stat
import time
from collections.abc import Callable, Mapping
from typing import Any, Generic, NamedTuple, TypeVar

from tfidf_cli.option_types import in_order, is_list_like
from tfidf_cli.options import DECLARED

Made = TypeVar("Made")

_MOST_KEPT = 8
_SECOND_NS = 1_000_000_000
# A file can change again within one tick of its clock and keep its times. FAT counts in two seconds.
_FINE_TICK_NS, _COARSE_TICK_NS = _SECOND_NS // 50, 2 * _SECOND_NS
_PLAIN = (str, int, float, os.PathLike, list, tuple, type(None))
_TAKES_FILES = {name for name, (_, option) in DECLARED.items() if option.value == "FILE"}


class _Entry(NamedTuple):
    signature: dict[str, tuple[type, Any]]
    options: Mapping[str, Any]  # This keeps alive the objects whose ids are in the signature.
    files: list[Any]
    stamps: list[Any]
    made: Any


class Remembered(Generic[Made]):
    """Calls `make(**options)`, or returns what a recent call with the same options gave."""

    def __init__(self, make: Callable[..., Made]) -> None:
        self._make = make
        # The latest comes first. The list is replaced and never changed, so threads need no lock.
        self._entries: list[_Entry] = []

    def __call__(self, given: Mapping[str, Any]) -> Made:
        options = {name: in_order(value) if _needs_listing(value) else value for name, value in given.items()}
        signature = _signature(options)
        entry = next((known for known in self._entries if known.signature == signature), None)
        others = [known for known in self._entries if known is not entry]
        files = entry.files if entry else _files_in(options)
        stamps = list(map(_stamp, files))
        if not entry or None in stamps or stamps != entry.stamps:
            # A copy of each list shows whether the caller changes it later.
            options |= {name: list(value) for name, value in options.items() if isinstance(value, list)}
            entry = _Entry(_signature(options), options, files, stamps, self._make(**options))
        self._entries = [entry, *others][:_MOST_KEPT]
        return entry.made


def _needs_listing(value: object) -> bool:
    """An iterator can be read only once, and a set may be changed later."""
    return is_list_like(value) and not isinstance(value, _PLAIN)


def _signature(options: Mapping[str, Any]) -> dict[str, tuple[type, Any]]:
    """Comparing two is quick even with long lists, whose items are then the very same strings."""
    return {
        name: (type(value), value if isinstance(value, _PLAIN) else id(value))
        for name, value in options.items()
    }


def _files_in(options: Mapping[str, Any]) -> list[Any]:
    files = []
    for value in map(options.get, options.keys() & _TAKES_FILES):
        if isinstance(value, list | tuple):
            files += [item for item in value if not isinstance(item, str)]
        elif isinstance(value, str | os.PathLike):
            files.append(value)
    return files


def _stamp(path: Any) -> tuple[int, ...] | None:
    """A value that changes whenever the file does, or None where that cannot be trusted."""
    try:
        status = os.stat(path)
    except (OSError, ValueError, TypeError):
        return None
    tick = _FINE_TICK_NS if status.st_mtime_ns % _SECOND_NS else _COARSE_TICK_NS
    if not stat.S_ISREG(status.st_mode) or abs(time.time_ns() - status.st_mtime_ns) < tick:
        return None
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
