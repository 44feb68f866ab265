"""The automatic cache: one private SQLite file for each corpus.

Nothing depends on it. A value that is missing, locked or damaged is a miss, and a failed write is dropped.
"""

import os
import re
import sqlite3
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from platformdirs import user_cache_path

from tfidf_cli.documents import TfidfError
from tfidf_cli.engine import origins

RECORDS, POSTINGS, OUTPUTS = "records", "postings", "outputs"
_DEFAULT_BOUND_MB = 2000
_SUFFIX = ".tfidf-cache"
_KEYS_AT_ONCE = 900
_PAGE_BYTES = 16384
# Every run looks into every cache, so there must not be thousands. Small ones are quick to make again.
_SMALL_BYTES, _MOST_SMALL = 1_000_000, 200
_SETUP = (
    f"PRAGMA page_size={_PAGE_BYTES}; PRAGMA auto_vacuum=FULL; BEGIN; {origins.SCHEMA}"
    + "".join(
        f"CREATE TABLE IF NOT EXISTS {table} (key BLOB UNIQUE, origin INTEGER, checksum INTEGER, value BLOB);"
        for table in (RECORDS, POSTINGS, OUTPUTS)
    )
    + "COMMIT;"
)
_FAULTS = (sqlite3.Error, OSError, UnicodeError, TypeError)  # damage can change a value's type


def folder() -> Path | None:
    """None for a user without a home folder."""
    if chosen := os.environ.get("TFIDF_CACHE_DIR"):
        return Path(chosen)
    try:
        usual = user_cache_path("tfidf", appauthor=False)
    except RuntimeError:
        return None
    return usual if usual.is_absolute() else None  # older platformdirs leave the "~" in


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
    found, home = [], folder()
    with suppress(OSError):
        for path in home.glob(f"*{_SUFFIX}") if home else ():
            with suppress(OSError):
                found.append((path.stat(), path))
    return [(path, status.st_size) for status, path in sorted(found, key=lambda pair: pair[0].st_mtime_ns)]


def _delete(path: Path) -> None:
    path.unlink(missing_ok=True)
    Path(f"{path}-journal").unlink(missing_ok=True)


def _delete_if_damaged(path: Path, error: Exception) -> None:
    if not isinstance(error, OSError) and getattr(error, "sqlite_errorname", "") != "SQLITE_BUSY":
        with suppress(OSError):
            _delete(path)


def _connect(path: Path) -> sqlite3.Connection:
    # mode=rw: a file that SQLite made itself would be readable by all.
    address = f"file:{quote(os.fsencode(path), safe='')}?mode=rw"
    database = sqlite3.connect(address, timeout=2, check_same_thread=False, uri=True)
    try:
        database.executescript("PRAGMA synchronous=OFF; PRAGMA secure_delete=ON")
    except _FAULTS:
        database.close()
        raise
    return database


def forget_removed_text(inputs: origins.Inputs, spare: Path | None = None) -> None:
    for path, size in _files():
        if path != spare and size > _PAGE_BYTES:  # a smaller one is being made
            _forget_in(path, inputs)


def _forget_in(path: Path, inputs: origins.Inputs) -> None:
    """Erase what one cache holds of files that are gone or edited. If that fails, the whole cache goes."""
    gone: list[int] = []
    try:
        used = path.stat()
        with closing(_connect(path)) as database:
            gone, stamps = origins.check(database, inputs)
            if not gone and not stamps:
                return
            is_wanted = not gone or len(gone) < database.execute("SELECT count(*) FROM files").fetchone()[0]
            if is_wanted:
                _erase(database, gone)
                origins.settle(database, gone, stamps)
        if is_wanted:
            os.utime(path, ns=(used.st_atime_ns, used.st_mtime_ns))  # tidying is not a use
        else:
            _delete(path)
    except _FAULTS as error:
        if gone:
            with suppress(OSError):
                _delete(path)
        _delete_if_damaged(path, error)


def _erase(database: sqlite3.Connection, gone: Sequence[int]) -> None:
    if gone:
        with database:
            database.execute(f"DELETE FROM {RECORDS} WHERE origin IN ({','.join(map(str, gone))})")
            database.execute(f"DELETE FROM {POSTINGS}")
            database.execute(f"DELETE FROM {OUTPUTS}")
        database.execute("VACUUM")  # secure_delete misses the copies that moving a row leaves in a page


def info() -> CacheInfo:
    if not folder():
        raise TfidfError("there is no cache, because there is no home folder; set TFIDF_CACHE_DIR")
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


def _batches(keys: Sequence[bytes]) -> Iterator[tuple[str, Sequence[bytes]]]:
    """As many keys as one statement takes, with their placeholders."""
    for first in range(0, len(keys), _KEYS_AT_ONCE):
        some = keys[first : first + _KEYS_AT_ONCE]
        yield ",".join("?" * len(some)), some


class Cache:
    """With no name, it stores nothing. What any cache has of older versions of the `files` is erased."""

    def __init__(self, name: str | None, files: Sequence[str] = ()) -> None:
        self._inputs = origins.Inputs(files)
        self._path = Path(folder() or "", f"{name}{_SUFFIX}")
        self._database: sqlite3.Connection | None = None
        self._bound = bound()
        if name and folder():
            self._open()
            if not self._database:
                self._open()  # a damaged file has just been deleted
        if name or files:
            # This cache's turn comes as it closes: by then the text that is left has claimed its records.
            forget_removed_text(self._inputs, spare=self._path)

    def _open(self) -> None:
        with self._or_give_up():
            self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
            self._path.touch(0o600)
            self._database = _connect(self._path)
            self._database.executescript(_SETUP)

    @contextmanager
    def _or_give_up(self) -> Iterator[None]:
        try:
            yield
        except _FAULTS as error:
            self._disconnect()
            _delete_if_damaged(self._path, error)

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
            for marks, some in _batches(keys if self._database else ()):
                assert self._database
                query = f"SELECT key, checksum, value FROM {table} WHERE key IN ({marks})"
                for key, checksum, value in self._database.execute(query, some):
                    if type(key) is type(value) is bytes and checksum == _checksum(key, value):
                        found[key] = value
        return found

    def is_empty(self, table: str) -> bool:
        with self._or_give_up():
            if self._database:
                return not self._database.execute(f"SELECT 1 FROM {table} LIMIT 1").fetchall()
        return True

    def put(self, table: str, items: Iterable[tuple[bytes, bytes]]) -> None:
        """For what is made from the whole corpus. It is erased when any of the files is deleted."""
        if self._database:
            rows = ((key, _checksum(key, value), value) for key, value in items)
            with self._or_give_up(), self._database:
                self._database.executemany(f"REPLACE INTO {table} VALUES (?, NULL, ?, ?)", rows)

    def put_records(self, keys_by_path: Mapping[str, Sequence[bytes]], new: Mapping[bytes, bytes]) -> None:
        """Store the `new` records. Every record, old or new, now belongs to the file it was found in."""
        if not (database := self._database):
            return
        with self._or_give_up(), database:
            for path, origin in origins.register(database, self._inputs, keys_by_path).items():
                keys = keys_by_path[path]
                rows = [(key, origin, _checksum(key, new[key]), new[key]) for key in keys if key in new]
                database.executemany(f"REPLACE INTO {RECORDS} VALUES (?, ?, ?, ?)", rows)
                for marks, some in _batches([key for key in keys if key not in new]):
                    query = f"UPDATE {RECORDS} SET origin = ? WHERE origin != ? AND key IN ({marks})"
                    database.execute(query, (origin, origin, *some))

    def keep_only(self, table: str, keys: Collection[bytes]) -> None:
        if self._database:
            with self._or_give_up(), self._database:
                gone = [
                    row for row in self._database.execute(f"SELECT key FROM {table}") if row[0] not in keys
                ]
                self._database.executemany(f"DELETE FROM {table} WHERE key = ?", gone)
                if gone and table == RECORDS:  # the index and printed output may quote them
                    self._database.execute(f"DELETE FROM {POSTINGS}")
                    self._database.execute(f"DELETE FROM {OUTPUTS}")

    def close(self) -> None:
        """Also drops the least recently used other corpora while the cache is over its bound."""
        was_open = self._database is not None
        self._disconnect()
        # A cache that was locked, and so given up, may still hold removed text.
        if (was_open or self._inputs.places) and self._path.exists():
            _forget_in(self._path, self._inputs)
        if was_open:
            files = _files()
            excess = sum(size for _, size in files) - self._bound
            surplus = set([path for path, size in files if size < _SMALL_BYTES][:-_MOST_SMALL])
            for path, size in files:
                if (excess > 0 or path in surplus) and path != self._path:
                    excess -= size
                    with suppress(OSError):
                        _delete(path)
