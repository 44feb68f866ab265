"""Saves an edited post, and keeps the times of its file from which a generator takes the post's date."""

import os
import shutil
from pathlib import Path
from typing import IO

from tfidf_cli.documents import TfidfError
from tfidf_cli.files import write_atomically
from tfidf_cli.sites.generator import FileTime

CHANGED = "it has changed since it was read"
_MILLISECOND_NS = 1_000_000


def save(path: Path, old: bytes, new: bytes, kept: FileTime, must_look_edited: bool) -> None:
    """A generator that compares modification times needs a new one, and a millisecond shows in no date."""
    status = path.stat()
    if FileTime.CREATED in kept:
        _write_in_place(path, old, new)
    else:
        _replace(path, old, new, status)
    if FileTime.MODIFIED in kept:
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns + _MILLISECOND_NS * must_look_edited))


def _replace(path: Path, old: bytes, new: bytes, status: os.stat_result) -> None:
    with write_atomically(path) as draft:
        owner = os.fstat(draft.fileno())
        if (owner.st_uid, owner.st_gid) != (status.st_uid, status.st_gid):
            os.chown(draft.name, status.st_uid, status.st_gid)
        shutil.copystat(path, draft.name)  # with extended attributes, such as access lists
        draft.write(new)
        draft.flush()
        os.fsync(draft.fileno())  # the slow step, so that the check below comes as late as it can
        if path.read_bytes() != old:
            raise TfidfError(CHANGED)


def _write_in_place(path: Path, old: bytes, new: bytes) -> None:
    """A file that replaces another has a new creation time, which Linux offers no way to set.

    Writing over a file is not one step, so a copy of the old post lies beside it until the new one is whole.
    """
    backup = path.with_name(f".{path.name}.tfidf-backup")
    if os.path.lexists(backup):
        raise TfidfError(
            f"an interrupted run left its earlier text in {backup.name}; compare them, and delete that"
        )
    with write_atomically(backup) as copy:
        shutil.copymode(path, copy.name)
        copy.write(old)
    is_whole = True
    try:
        with open(path, "r+b", buffering=0) as file:
            if file.read() != old:
                raise TfidfError(CHANGED)
            is_whole = False
            try:
                _overwrite(file, new)
            except BaseException:
                _overwrite(file, old)  # this needs no new space, so it works on a full disk too
                is_whole = True
                raise
            is_whole = True
    finally:
        if is_whole:
            backup.unlink()


def _overwrite(file: IO[bytes], data: bytes) -> None:
    file.seek(0)
    while file.tell() < len(data):
        file.write(data[file.tell() :])
    file.truncate()
    os.fsync(file.fileno())
