"""A list that keeps its first items in memory and the rest in a private, nameless temporary file."""

import pickle
import weakref
from collections.abc import Iterator
from tempfile import TemporaryFile, gettempdir
from threading import Lock
from typing import IO, Generic, TypeVar

from tfidf_cli.documents import TfidfError

Item = TypeVar("Item")
BYTES_IN_MEMORY = 100_000_000


class Spool(Generic[Item]):
    def __init__(self, folder: str | None = None, bytes_in_memory: int | None = None) -> None:
        self.folder = folder
        self._room = BYTES_IN_MEMORY if bytes_in_memory is None else bytes_in_memory
        self._held: list[Item] = []
        self._offsets = [0]
        self._file: IO[bytes] | None = None
        self._lock = Lock()

    def append(self, item: Item, size: int = 1) -> None:
        """Adds an item. `size` is about how many bytes it takes in memory."""
        self._room -= size
        if self._room > 0:
            self._held.append(item)
            return
        try:
            if self._file is None:
                self._file = TemporaryFile(dir=self.folder)  # noqa: SIM115 (it lives as long as the spool)
                weakref.finalize(self, self._file.close)
            self._file.seek(self._offsets[-1])
            pickle.dump(item, self._file, pickle.HIGHEST_PROTOCOL)
            self._file.flush()
        except OSError as error:
            where = self.folder or gettempdir()
            raise TfidfError(f"cannot write a temporary file in {where}: {error.strerror}") from error
        self._offsets.append(self._file.tell())

    @property
    def is_in_memory(self) -> bool:
        return self._file is None

    def __len__(self) -> int:
        return len(self._held) + len(self._offsets) - 1

    def __getitem__(self, place: int) -> Item:
        if place < len(self._held):
            return self._held[place]
        assert self._file
        with self._lock:
            self._file.seek(self._offsets[place - len(self._held)])
            item: Item = pickle.load(self._file)
        return item

    def __iter__(self) -> Iterator[Item]:
        return map(self.__getitem__, range(len(self)))

    def close(self) -> None:
        if self._file:
            self._file.close()
