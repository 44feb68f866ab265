"""The cache of one corpus: values by key, in a private SQLite file.

A value that is missing, locked or damaged is a miss, and a write that fails is dropped.
"""

import sqlite3
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from tfidf_cli.cache import origins
from tfidf_cli.cache.database import FAULTS, SCHEMA, connect, delete_if_damaged
from tfidf_cli.cache.erasing import erase_removed_text, erase_removed_text_in
from tfidf_cli.cache.folder import SUFFIX, cache_folder, delete, shrink_to, size_bound

_KEYS_AT_ONCE = 900  # Older versions of SQLite take no more than 999 values in one statement.


class Cache:
    def __init__(self, name: str | None, files: Sequence[str] = ()) -> None:
        """A cache without a name stores nothing.

        `files` are about to be read. Whatever any cache holds of older versions of them is erased.
        """
        self._inputs = origins.InputVersions(files)
        self._path = Path(cache_folder() or "", f"{name}{SUFFIX}")
        self._database: sqlite3.Connection | None = None
        self._bound = size_bound()
        if name and cache_folder():
            self._open()
            if not self._database:
                self._open()  # The first try has deleted a damaged file.
        if name or files:
            # This cache's own turn comes when it closes, once the text that is left has claimed its entries.
            erase_removed_text(self._inputs, except_in=self._path)

    @property
    def is_open(self) -> bool:
        return self._database is not None

    def get(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        found = {}
        if database := self._database:
            with self._or_give_up():
                for placeholders, some in _in_groups(keys):
                    query = f"SELECT key, checksum, value FROM entries WHERE key IN ({placeholders})"
                    for key, checksum, value in database.execute(query, some):
                        if type(key) is type(value) is bytes and checksum == _checksum(key, value):
                            found[key] = value
        return found

    def put_for_files(self, keys_by_path: Mapping[str, Sequence[bytes]], new: Mapping[bytes, bytes]) -> None:
        """Stores the `new` values. Each key, old or new, now belongs to the file that it is listed under."""
        if database := self._database:
            with self._or_give_up(), database:
                for path, origin in origins.register(database, self._inputs, keys_by_path).items():
                    keys = keys_by_path[path]
                    _put(database, origin, ((key, new[key]) for key in keys if key in new))
                    for placeholders, some in _in_groups([key for key in keys if key not in new]):
                        query = f"UPDATE entries SET origin = ? WHERE key IN ({placeholders}) AND origin != ?"
                        database.execute(query, (origin, *some, origin))

    def put_for_corpus(self, items: Iterable[tuple[bytes, bytes]], replaces_all: bool = False) -> None:
        """Stores what was made from the whole corpus. It is erased as soon as any file's text is."""
        if database := self._database:
            with self._or_give_up(), database:
                if replaces_all:
                    database.execute("DELETE FROM entries WHERE origin IS NULL")
                _put(database, None, items)

    def keep_only(self, is_wanted: Callable[[bytes], bool]) -> None:
        """Deletes the other entries of files, by key. If there are any, the whole corpus's go with them."""
        if database := self._database:
            with self._or_give_up(), database:
                stored = database.execute("SELECT key FROM entries WHERE origin IS NOT NULL")
                if gone := [row for row in stored if not is_wanted(row[0])]:
                    database.executemany("DELETE FROM entries WHERE key = ?", gone)
                    database.execute("DELETE FROM entries WHERE origin IS NULL")

    def close(self) -> None:
        was_open = self.is_open
        self._disconnect()
        # A cache that was given up because it was locked may still hold removed text.
        if (was_open or self._inputs.places) and self._path.exists():
            erase_removed_text_in(self._path, self._inputs)
        if was_open:
            shrink_to(self._bound, in_use=self._path)

    def _open(self) -> None:
        with self._or_give_up():
            self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
            self._path.touch(0o600)
            self._database = connect(self._path)
            self._database.executescript(SCHEMA)

    @contextmanager
    def _or_give_up(self) -> Iterator[None]:
        """After any fault, the run goes on without this cache."""
        try:
            yield
        except FAULTS as error:
            self._disconnect()
            delete_if_damaged(self._path, error)

    def _disconnect(self) -> None:
        if self._database:
            self._database.close()
        self._database = None


def _put(database: sqlite3.Connection, origin: int | None, items: Iterable[tuple[bytes, bytes]]) -> None:
    rows = ((key, origin, _checksum(key, value), value) for key, value in items)
    database.executemany("REPLACE INTO entries VALUES (?, ?, ?, ?)", rows)


def _checksum(key: bytes, value: bytes) -> int:
    return zlib.crc32(value, zlib.crc32(key))


def _in_groups(keys: Sequence[bytes]) -> Iterator[tuple[str, Sequence[bytes]]]:
    """As many keys as one statement takes, with the placeholders for them."""
    for first in range(0, len(keys), _KEYS_AT_ONCE):
        some = keys[first : first + _KEYS_AT_ONCE]
        yield ",".join("?" * len(some)), some


def discard(name: str) -> None:
    """Deletes a corpus's whole cache, which takes no longer for a large one than for a small one."""
    if folder := cache_folder():
        with suppress(OSError):
            delete(folder / f"{name}{SUFFIX}")
