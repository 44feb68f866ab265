"""The files that a cache's records came from, so that the text of a deleted file can be erased."""

import hashlib
import os
import sqlite3
import time
from collections.abc import Iterable, Sequence
from functools import cache

SCHEMA = (
    "CREATE TABLE IF NOT EXISTS files (origin INTEGER PRIMARY KEY, folder BLOB, name BLOB);"
    "CREATE TABLE IF NOT EXISTS folders (folder BLOB PRIMARY KEY, stamp TEXT) WITHOUT ROWID;"
)
_CLOCK_TICK_NS = 2_000_000_000  # the coarsest of common file systems


def register(database: sqlite3.Connection, paths: Iterable[str]) -> dict[str, int]:
    """Each path's origin: a number for the file, with links followed."""
    origins, rows, real_folder = {}, [], cache(os.path.realpath)
    for path in paths:
        folder, name = os.path.split(os.fsencode(os.path.realpath(path) if os.path.islink(path) else path))
        folder = real_folder(folder)
        digest = hashlib.blake2b(folder + b"\0" + name, digest_size=8).digest()
        origins[path] = int.from_bytes(digest, signed=True)
        rows.append((origins[path], folder, name))
    if database.executemany("INSERT OR IGNORE INTO files VALUES (?, ?, ?)", rows).rowcount > 0:
        database.executemany("REPLACE INTO folders VALUES (?, NULL)", {(folder,) for _, folder, _ in rows})
    return origins


def _stamp(folder: bytes) -> str | None:
    """Changes when a file leaves the folder. None where that cannot be trusted."""
    try:
        status = os.stat(folder)
    except (OSError, ValueError):
        return None
    # Windows reports the time of creation as ctime.
    if os.name != "posix" or status.st_ctime_ns > time.time_ns() - _CLOCK_TICK_NS:
        return None
    return f"{status.st_ino} {status.st_mtime_ns} {status.st_ctime_ns}"


def check(database: sqlite3.Connection) -> tuple[list[int], dict[bytes, str]]:
    """The origins that are gone, and new stamps. An unchanged folder costs one `stat`, whatever it holds."""
    changed = {}
    for folder, known in database.execute("SELECT folder, stamp FROM folders").fetchall():
        if (stamp := _stamp(folder)) is None or stamp != known:
            changed[folder] = stamp
    files = database.execute("SELECT origin, folder, name FROM files").fetchall() if changed else []
    gone = [
        origin
        for origin, folder, name in files
        if folder in changed and not os.path.isfile(os.path.join(folder, name))
    ]
    return gone, {folder: stamp for folder, stamp in changed.items() if stamp}


def settle(database: sqlite3.Connection, gone: Sequence[int], stamps: dict[bytes, str]) -> None:
    """Note what `check` found, once the text is erased."""
    with database:
        database.executemany(
            "UPDATE folders SET stamp = ? WHERE folder = ?", zip(stamps.values(), stamps, strict=True)
        )
        if gone:
            database.executemany("DELETE FROM files WHERE origin = ?", zip(gone))
            database.execute("DELETE FROM folders WHERE folder NOT IN (SELECT folder FROM files)")
