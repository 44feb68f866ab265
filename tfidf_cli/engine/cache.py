"""The automatic cache: one private SQLite file for each corpus.

Nothing depends on it. A value that is missing, locked or damaged is a miss, and a failed write is dropped.
"""

import os
import re
import sqlite3
import zlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

from tfidf_cli.documents import TfidfError

RECORDS, POSTINGS = "records", "postings"
_DEFAULT_BOUND_MB = 2000
_SUFFIX = ".tfidf-cache"
_KEYS_AT_ONCE = 900
_SETUP = (
    "PRAGMA page_size=16384; PRAGMA auto_vacuum=FULL; PRAGMA synchronous=OFF; PRAGMA secure_delete=FAST;"
    + "".join(
        f"CREATE TABLE IF NOT EXISTS {table} (key BLOB UNIQUE, checksum INTEGER, value BLOB);"
        for table in (RECORDS, POSTINGS)
    )
)


def folder() -> Path:
    return Path(os.environ.get("TFIDF_CACHE_DIR") or user_cache_path("tfidf", appauthor=False))


def bound() -> int:
    megabytes = os.environ.get("TFIDF_CACHE_MB") or str(_DEFAULT_BOUND_MB)
    if not re.fullmatch(r"\d{1,9}(\.\d+)?", megabytes):
        raise TfidfError(f"TFIDF_CACHE_MB must be a number of megabytes, not {megabytes!r}")
    return int(float(megabytes) * 1e6)


@dataclass(frozen=True)
class CacheInfo:
    folder: str
    corpora: int
    bytes: int
    bound: int


def _files() -> list[tuple[Path, int]]:
    """With their sizes, least recently used first. The folder may hold the user's own files too."""
    found = []
    with suppress(OSError):
        for path in folder().glob(f"*{_SUFFIX}"):
            with suppress(OSError):
                found.append((path.stat(), path))
    return [(path, status.st_size) for status, path in sorted(found, key=lambda pair: pair[0].st_mtime_ns)]


def _delete(path: Path) -> None:
    path.unlink(missing_ok=True)
    Path(f"{path}-journal").unlink(missing_ok=True)


def info() -> CacheInfo:
    files = _files()
    return CacheInfo(str(folder()), len(files), sum(size for _, size in files), bound())


def clear() -> None:
    for path, _ in _files():
        try:
            _delete(path)
        except OSError as error:
            raise TfidfError(f"{path}: cannot delete: {error.strerror}") from error


def _checksum(key: bytes, value: bytes) -> int:
    return zlib.crc32(value, zlib.crc32(key))


class Cache:
    """With no name, it stores nothing."""

    def __init__(self, name: str | None) -> None:
        self._path = folder() / f"{name}{_SUFFIX}"
        self._database: sqlite3.Connection | None = None
        self._bound = bound()
        if name:
            self._open()
            if not self._database:
                self._open()  # a damaged file has just been deleted

    def _open(self) -> None:
        with self._or_give_up():
            self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
            self._path.touch(0o600)
            self._database = sqlite3.connect(self._path, timeout=2, check_same_thread=False)
            self._database.executescript(_SETUP)

    @contextmanager
    def _or_give_up(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, UnicodeError) as error:
            self._disconnect()
            if not isinstance(error, OSError) and getattr(error, "sqlite_errorname", "") != "SQLITE_BUSY":
                with suppress(OSError):
                    _delete(self._path)

    def _disconnect(self) -> None:
        if self._database:
            self._database.close()
        self._database = None

    @property
    def spool_folder(self) -> str | None:
        """Big temporary files go beside the cache: the system's temp folder is often in memory."""
        return str(self._path.parent) if self._database else None

    def get(self, table: str, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        found = {}
        with self._or_give_up():
            for first in range(0, len(keys) if self._database else 0, _KEYS_AT_ONCE):
                assert self._database
                some = keys[first : first + _KEYS_AT_ONCE]
                query = f"SELECT key, checksum, value FROM {table} WHERE key IN ({','.join('?' * len(some))})"
                for key, checksum, value in self._database.execute(query, some):
                    if type(key) is type(value) is bytes and checksum == _checksum(key, value):
                        found[key] = value
        return found

    def put(self, table: str, items: Iterable[tuple[bytes, bytes]]) -> None:
        if self._database:
            rows = ((key, _checksum(key, value), value) for key, value in items)
            with self._or_give_up(), self._database:
                self._database.executemany(f"INSERT OR REPLACE INTO {table} VALUES (?, ?, ?)", rows)

    def keep_only(self, table: str, keys: Collection[bytes]) -> None:
        if self._database:
            with self._or_give_up(), self._database:
                gone = [
                    row for row in self._database.execute(f"SELECT key FROM {table}") if row[0] not in keys
                ]
                self._database.executemany(f"DELETE FROM {table} WHERE key = ?", gone)

    def close(self) -> None:
        """Also drops the least recently used other corpora while the cache is over its bound."""
        if self._database:
            self._disconnect()
            files = _files()
            excess = sum(size for _, size in files) - self._bound
            for path, size in files:
                if excess > 0 and path != self._path:
                    excess -= size
                    with suppress(OSError):
                        _delete(path)
