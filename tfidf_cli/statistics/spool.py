"""A list that keeps its first items in memory and the rest in a private, nameless temporary file."""

import errno
import os
import pickle
import weakref
from collections.abc import Iterator
from tempfile import TemporaryFile
from threading import Lock
from typing import Generic, NamedTuple, TypeVar

from tfidf_cli.documents import TfidfError

Item = TypeVar("Item")
BYTES_IN_MEMORY = 100_000_000
_TIMES_AS_MUCH_WITHOUT_A_DISK = 6  # A full or read-only disk should not end a run that fits in memory.


class _File:
    """It lasts as long as any spool has an item in it."""

    def __init__(self, folder: str | None) -> None:
        # A buffer would keep what a full disk has refused, and every later read would then fail too.
        self._file = TemporaryFile(dir=folder, buffering=0)  # noqa: SIM115 (the next line closes it)
        self.close = weakref.finalize(self, self._file.close)
        self._lock = Lock()

    def append(self, data: bytes) -> int:
        """Returns the offset at which the data was written."""
        with self._lock:
            offset = self._file.seek(0, os.SEEK_END)
            if self._file.write(data) < len(data):
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return offset

    def read(self, offset: int, size: int) -> bytes:
        with self._lock:
            self._file.seek(offset)
            return self._file.read(size)


class _OnDisk(NamedTuple):
    file: _File
    offset: int
    size: int


class Spool(Generic[Item]):
    def __init__(self, folder: str | None = None, bytes_in_memory: int | None = None) -> None:
        self.folder = folder
        self._bound = BYTES_IN_MEMORY if bytes_in_memory is None else bytes_in_memory
        self._bytes_held = 0
        self._entries: list[Item | _OnDisk] = []
        self._file: _File | None = None

    def append(self, item: Item, size: int = 1) -> None:
        """Adds an item. `size` is about how many bytes it takes in memory."""
        if self._bytes_held + size >= self._bound:
            try:
                self._entries.append(self._written(item))
                return
            except OSError as error:
                if self._bytes_held + size >= self._bound * _TIMES_AS_MUCH_WITHOUT_A_DISK:
                    where = self.folder or "the system's temporary folder"
                    raise TfidfError(f"cannot write a temporary file in {where}: {error.strerror}") from error
        self._entries.append(item)
        self._bytes_held += size

    def append_from(self, other: "Spool[Item]", place: int) -> None:
        """Adds an item of another spool without copying it, even if it is on disk."""
        self._entries.append(other._entries[place])

    def _written(self, item: Item) -> _OnDisk:
        self._file = self._file or _File(self.folder)
        data = pickle.dumps(item, pickle.HIGHEST_PROTOCOL)
        return _OnDisk(self._file, self._file.append(data), len(data))

    @property
    def is_in_memory(self) -> bool:
        return not any(isinstance(entry, _OnDisk) for entry in self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __getitem__(self, place: int) -> Item:
        entry = self._entries[place]
        if not isinstance(entry, _OnDisk):
            return entry
        item: Item = pickle.loads(entry.file.read(entry.offset, entry.size))
        return item

    def __iter__(self) -> Iterator[Item]:
        return map(self.__getitem__, range(len(self)))

    def close(self) -> None:
        if self._file:
            self._file.close()
