"""The files that a cache's entries came from, so that the text of a deleted or edited file can be erased.

An origin is one version of one file. An edit makes a new origin, and the old one is then gone.
"""

import hashlib
import os
import sqlite3
import time
from collections.abc import Iterable, Sequence
from functools import cache

_CLOCK_TICK_NS = 2_000_000_000  # The coarsest of the common file systems counts in two seconds.


class InputVersions:
    """The files that a run is about to read.

    Versions are taken first, so none is newer than what was read.
    """

    def __init__(self, paths: Iterable[str]) -> None:
        # A file's place is its folder and its name, with links followed.
        self.places: dict[str, tuple[bytes, bytes]] = {}
        self.versions: dict[tuple[bytes, bytes], str] = {}
        real_folder = cache(os.path.realpath)
        for path in paths:
            folder, name = os.path.split(
                os.fsencode(os.path.realpath(path) if os.path.islink(path) else path)
            )
            self.places[path] = place = real_folder(folder), name
            self.versions[place] = _version(path)
        self.folders = {folder for folder, _ in self.versions}


def _version(path: str | bytes) -> str:
    """It changes whenever the file does, and is empty for a file that is not there."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return ""
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def register(database: sqlite3.Connection, inputs: InputVersions, paths: Iterable[str]) -> dict[str, int]:
    """Adds these files to the database, and returns the number of each one's origin."""
    origins, rows = {}, []
    for path in paths:
        folder, name = place = inputs.places[path]
        digest = hashlib.blake2b(b"\0".join((*place, inputs.versions[place].encode())), digest_size=8)
        origins[path] = int.from_bytes(digest.digest(), signed=True)
        rows.append((origins[path], folder, name, inputs.versions[place]))
    if database.executemany("INSERT OR IGNORE INTO files VALUES (?, ?, ?, ?)", rows).rowcount > 0:
        database.executemany("REPLACE INTO folders VALUES (?, NULL)", {(folder,) for _, folder, _, _ in rows})
    return origins


def _stamp(folder: bytes) -> str | None:
    """It changes when a file leaves the folder, and is None where that cannot be relied on."""
    try:
        status = os.stat(folder)
    except (OSError, ValueError):
        return None
    # Windows reports the time of creation as ctime.
    if os.name != "posix" or status.st_ctime_ns > time.time_ns() - _CLOCK_TICK_NS:
        return None
    return f"{status.st_ino} {status.st_mtime_ns} {status.st_ctime_ns}"


def check(database: sqlite3.Connection, inputs: InputVersions) -> tuple[list[int], dict[bytes, str]]:
    """Returns the origins that are gone, and the new stamps of the folders that have changed.

    An unchanged folder costs one `stat`, whatever it holds. An edit in place leaves the folder unchanged, so
    it is noticed only when a run has that file among its inputs.
    """
    folders = dict(database.execute("SELECT folder, stamp FROM folders").fetchall())
    stamps = {folder: _stamp(folder) for folder in folders}
    changed = {folder: stamp for folder, stamp in stamps.items() if stamp is None or stamp != folders[folder]}
    is_concerned = changed or not inputs.folders.isdisjoint(folders)
    gone = []
    query = "SELECT origin, folder, name, version FROM files"
    for origin, folder, name, version in database.execute(query) if is_concerned else ():
        now = inputs.versions.get((folder, name))
        if now is None and folder in changed:
            now = _version(os.path.join(folder, name))
        if now is not None and (now != version or not now):
            gone.append(origin)
    return gone, {folder: stamp for folder, stamp in changed.items() if stamp}


def settle(database: sqlite3.Connection, gone: Sequence[int], stamps: dict[bytes, str]) -> None:
    """Records what `check` found, once the text is erased."""
    with database:
        database.executemany(
            "UPDATE folders SET stamp = ? WHERE folder = ?", zip(stamps.values(), stamps, strict=True)
        )
        if gone:
            database.executemany("DELETE FROM files WHERE origin = ?", zip(gone))
            database.execute("DELETE FROM folders WHERE folder NOT IN (SELECT folder FROM files)")
