"""The layout of a cache file, and how one is opened.

Everything that is cached is a row of `entries`. Its `origin` is the version of the file that it was made
from. An entry without an origin was made from the whole corpus, as the search index is.
"""

import os
import sqlite3
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from tfidf_cli.cache.folder import delete

PAGE_BYTES = 16384
SCHEMA = f"""
PRAGMA page_size={PAGE_BYTES};
PRAGMA auto_vacuum=FULL;
BEGIN;
CREATE TABLE IF NOT EXISTS entries (key BLOB UNIQUE, origin INTEGER, checksum INTEGER, value BLOB);
CREATE INDEX IF NOT EXISTS entries_by_origin ON entries (origin, key);
CREATE TABLE IF NOT EXISTS files (origin INTEGER PRIMARY KEY, folder BLOB, name BLOB, version TEXT);
CREATE TABLE IF NOT EXISTS folders (folder BLOB PRIMARY KEY, stamp TEXT) WITHOUT ROWID;
COMMIT;
"""
# A locked, full or damaged file raises one of these. Damage can even change the type of a value.
FAULTS = (sqlite3.Error, OSError, UnicodeError, TypeError)


def connect(path: Path) -> sqlite3.Connection:
    # The file must exist already (mode=rw), because one that SQLite made would be readable by everyone.
    address = f"file:{quote(os.fsencode(path), safe='')}?mode=rw"
    database = sqlite3.connect(address, timeout=2, check_same_thread=False, uri=True)
    try:
        database.executescript("PRAGMA synchronous=OFF; PRAGMA secure_delete=ON")
    except FAULTS:
        database.close()
        raise
    return database


def delete_if_damaged(path: Path, error: Exception) -> None:
    is_locked = getattr(error, "sqlite_errorname", "") == "SQLITE_BUSY"
    if not isinstance(error, OSError) and not is_locked:
        with suppress(OSError):
            delete(path)
