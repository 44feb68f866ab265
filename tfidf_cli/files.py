"""Writes files so that a failure leaves the old one, and reads this tool's own JSON files."""

import json
import os
import re
import shutil
import stat
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import IO, Any

from platformdirs import user_cache_path

from tfidf_cli.documents import TfidfError

FilePath = str | os.PathLike[str]

_DRAFT = re.compile(r"\.tfidf-[0-9a-f]{12}\.tmp")
_SECONDS_TO_LOCK = 60  # A new draft is left alone this long, in case its writer has not locked it yet.
_MOST_LINKS = 40


@contextmanager
def write_atomically(path: FilePath) -> Iterator[IO[bytes]]:
    try:
        descriptor = descriptor_named(path)
        if descriptor is not None or (os.path.exists(path) and not os.path.isfile(path)):
            # Neither /dev/null nor the file behind `-o /dev/stdout >> log` may be replaced.
            with open(path if descriptor is None else os.dup(descriptor), "wb") as device:
                yield device
            return
        target = Path(os.path.realpath(path))
        draft = _new_draft(target.parent)
        with ExitStack() as afterwards:
            afterwards.callback(draft.unlink, missing_ok=True)
            with open(draft, "xb") as file:
                with suppress(OSError):  # Some network drives have no locks.
                    afterwards.enter_context(_locked(draft))
                if target.exists():
                    shutil.copymode(target, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
            os.replace(draft, target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise TfidfError(f"{path}: cannot write: {error.strerror}") from error


@contextmanager
def temporary_folder() -> Iterator[str]:
    """A private folder. If the run is killed, the next one that needs such a folder removes it."""
    from tempfile import gettempdir

    folder = _new_draft(Path(gettempdir()))
    folder.mkdir(0o700)
    with ExitStack() as afterwards:
        with suppress(OSError):
            afterwards.enter_context(_locked(folder))
        afterwards.callback(shutil.rmtree, folder, ignore_errors=True)
        yield str(folder)


def user_cache_folder() -> Path | None:
    """Where the system wants this program's disposable files. None for a user without a home folder."""
    try:
        folder = user_cache_path("tfidf", appauthor=False)
    except RuntimeError:
        return None
    return folder if folder.is_absolute() else None  # Older versions of platformdirs leave the "~" in.


def is_writable(folder: Path) -> bool:
    """Whether files can be made in this folder. A missing one is made, so that only its owner can read it."""
    with suppress(OSError):
        folder.mkdir(0o700, parents=True, exist_ok=True)
    return os.path.isdir(folder) and os.access(folder, os.W_OK)


def _new_draft(folder: Path) -> Path:
    _clear_abandoned_drafts(folder, int(time.monotonic()))
    return folder / f".tfidf-{os.urandom(6).hex()}.tmp"


def descriptor_named(path: FilePath) -> int | None:
    """The open descriptor that a name such as /dev/stdout or /dev/fd/3 stands for."""
    for _ in range(_MOST_LINKS):
        folder, name = os.path.split(path)
        if name.isdecimal() and os.path.realpath(folder) == os.path.realpath("/dev/fd"):
            return int(name)
        if not os.path.islink(path):
            break
        path = os.path.join(folder, os.readlink(path))
    return None


@contextmanager
def _locked(draft: Path) -> Iterator[None]:
    """The system drops the lock when its holder is killed. Windows needs none: it deletes no open file."""
    if sys.platform == "win32":
        yield
        return
    import fcntl

    descriptor = os.open(draft, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
    finally:
        os.close(descriptor)


@lru_cache(maxsize=16)
def _clear_abandoned_drafts(folder: Path, second: int) -> None:
    """Those of killed runs. `second` spares a run that writes many files from listing the folder for each."""
    with suppress(OSError):
        for draft in map(folder.joinpath, filter(_DRAFT.fullmatch, os.listdir(folder))):
            with suppress(OSError):
                status = draft.lstat()
                is_folder = stat.S_ISDIR(status.st_mode)
                has_content = os.listdir(draft) if is_folder else status.st_size
                is_old = status.st_mtime < time.time() - _SECONDS_TO_LOCK
                if is_old or (has_content and sys.platform != "win32"):
                    with _locked(draft):
                        (shutil.rmtree if is_folder else os.unlink)(draft)


def read_bytes(path: FilePath, size: int = -1) -> bytes:
    """The whole file, or its first `size` bytes."""
    try:
        with open(path, "rb") as file:
            return file.read(size)
    except OSError as error:
        raise TfidfError(f"{path}: {error.strerror}") from error


def parse_own_json(
    data: bytes,
    path: FilePath,
    file_format: str,
    newest_version: int,
    parse: Callable[[bytes], Any] = json.loads,
) -> dict[str, Any]:
    """Checks that the content is one of this tool's JSON files, in a version that it knows."""
    kind = file_format.removeprefix("tfidf-")
    try:
        content = parse(data)
    except (ValueError, RecursionError) as error:
        raise TfidfError(f"{path}: damaged, or not a {kind} file (it is not valid JSON)") from error
    if not isinstance(content, dict) or content.get("format") != file_format:
        raise TfidfError(f"{path}: not a {kind} file")
    if content.get("version") not in range(1, newest_version + 1):
        raise TfidfError(
            f"{path}: {kind} format version {content.get('version')!r} is unknown; try a newer tfidf"
        )
    return content


def own_format(path: FilePath) -> str | None:
    """The format that a JSON file of this tool declares, even if the file is cut short or reformatted."""
    declared = re.match(
        rb'(?s)(?:\xef\xbb\xbf)?\s*\{.*?"format"\s*:\s*"(tfidf-[a-z]+)"', read_bytes(path, 4096)
    )
    return declared[1].decode() if declared else None
