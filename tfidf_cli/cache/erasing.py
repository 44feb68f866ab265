"""Erases what the cache holds of files that have been deleted or edited."""

import os
import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

from tfidf_cli.cache import origins
from tfidf_cli.cache.database import FAULTS, PAGE_BYTES, connect, delete_if_damaged
from tfidf_cli.cache.folder import cache_files, delete


def erase_removed_text(inputs: origins.InputVersions, except_in: Path | None = None) -> None:
    for path, size in cache_files():
        if path != except_in and size > PAGE_BYTES:  # A smaller file is still being made.
            erase_removed_text_in(path, inputs)


def erase_removed_text_in(path: Path, inputs: origins.InputVersions) -> None:
    """If the text cannot be erased, or if nothing else would be left, the whole cache file is deleted."""
    gone: list[int] = []
    try:
        status = path.stat()
        with closing(connect(path)) as database:
            gone, stamps = origins.check(database, inputs)
            if not gone and not stamps:
                return
            has_others = not gone or len(gone) < database.execute("SELECT count(*) FROM files").fetchone()[0]
            if has_others:
                _erase(database, gone)
                origins.settle(database, gone, stamps)
        if has_others:
            os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))  # Tidying does not count as a use.
        else:
            delete(path)
    except FAULTS as error:
        if gone:
            with suppress(OSError):
                delete(path)
        delete_if_damaged(path, error)


def _erase(database: sqlite3.Connection, gone: Sequence[int]) -> None:
    """Deletes the entries of these origins, and those of the whole corpus, which may quote them."""
    if gone:
        with database:
            database.execute(
                f"DELETE FROM entries WHERE origin IN ({','.join(map(str, gone))}) OR origin IS NULL"
            )
        # SQLite's secure_delete misses the copies that moving a row has left in a page.
        database.execute("VACUUM")
