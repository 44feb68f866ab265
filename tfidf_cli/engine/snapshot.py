"""Tells whether input files have changed, and which, without reading them all."""

import hashlib
import os
import stat
import time
from collections.abc import Sequence
from dataclasses import dataclass

from tfidf_cli.readers import InputFile

_CLOCK_TICK_NS = 2_000_000_000  # The coarsest of the common file systems counts in two seconds.


@dataclass(frozen=True)
class Changes:
    """The paths of the files that have changed. It is false if there are none."""

    added: list[str]
    edited: list[str]
    deleted: list[str]

    def __bool__(self) -> bool:
        return bool(self.added or self.edited or self.deleted)


class Snapshot:
    """The state of the input files.

    It is taken before they are read, so it is never newer than their text.
    """

    def __init__(self, found: Sequence[object]) -> None:
        self._found = found
        self.states: dict[str, tuple[int, ...]] = {}  # This is by path, as the next is.
        # A file may be so new that another edit would leave its times as they are, so its content is hashed.
        self.recent: dict[str, str] = {}
        settled = time.time_ns() - _CLOCK_TICK_NS
        for file in found:
            if isinstance(file, InputFile) and file.path:
                try:
                    status = os.stat(file.path)
                except OSError:
                    continue
                if not stat.S_ISREG(status.st_mode):  # To hash a pipe would use up its text.
                    continue
                self.states[file.path] = status.st_size, status.st_ino, status.st_mtime_ns, status.st_ctime_ns
                # Windows reports the time of creation as ctime.
                if (status.st_ctime_ns if os.name == "posix" else status.st_mtime_ns) > settled:
                    self.recent[file.path] = content_hash(file.path)

    def signature(self, settings: object) -> str:
        return hashlib.sha256(ascii((settings, self._found, self.states)).encode()).hexdigest()[:32]

    def has_content(self, path: str, earlier_hash: str) -> bool:
        return earlier_hash == (self.recent.get(path) or content_hash(path))

    def changes_since(self, earlier: "Snapshot") -> Changes:
        def is_edited(path: str) -> bool:
            if self.states[path] != earlier.states[path]:
                return True
            return path in earlier.recent and not self.has_content(path, earlier.recent[path])

        return Changes(
            [path for path in self.states if path not in earlier.states],
            [path for path in self.states if path in earlier.states and is_edited(path)],
            [path for path in earlier.states if path not in self.states],
        )


def content_hash(path: str) -> str:
    try:
        with open(path, "rb", buffering=0) as file:
            digest = hashlib.sha256()
            while piece := file.read(1 << 16):
                digest.update(piece)
    except OSError:
        return "unreadable"
    return digest.hexdigest()[:32]
