"""The cache's folder, which has one SQLite file for each corpus, and the bound on its size."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tfidf_cli.documents import TfidfError
from tfidf_cli.files import user_cache_folder

SUFFIX = ".tfidf-cache"
_DEFAULT_BOUND_MB = 2000
# Every run looks into every cache file, so there must not be thousands. Small ones are quick to make again.
_SMALL_BYTES, _MOST_SMALL_FILES = 1_000_000, 200


@dataclass(frozen=True)
class CacheInfo:
    folder: str
    corpora: int
    bytes: int
    bound: int


def cache_folder() -> Path | None:
    """It is None for a user without a home folder."""
    chosen = os.environ.get("TFIDF_CACHE_DIR")
    return Path(chosen) if chosen else user_cache_folder()


def size_bound() -> int:
    megabytes = os.environ.get("TFIDF_CACHE_MB") or str(_DEFAULT_BOUND_MB)
    if not re.fullmatch(r"\d{1,9}(\.\d+)?", megabytes):
        raise TfidfError(f"TFIDF_CACHE_MB must be a number of megabytes, not {megabytes!r}")
    return int(float(megabytes) * 1e6)


def cache_files() -> list[tuple[Path, int]]:
    """Each with its size, least recently used first. Other files in the folder may be the user's own."""
    found, folder = [], cache_folder()
    with suppress(OSError):
        for path in folder.glob(f"*{SUFFIX}") if folder else ():
            with suppress(OSError):
                found.append((path.stat(), path))
    return [(path, status.st_size) for status, path in sorted(found, key=lambda pair: pair[0].st_mtime_ns)]


def delete(path: Path) -> None:
    path.unlink(missing_ok=True)
    Path(f"{path}-journal").unlink(missing_ok=True)


def shrink_to(bound: int, in_use: Path) -> None:
    """Deletes the least recently used files while the folder is over its bound, but never the one in use."""
    files = cache_files()
    excess = sum(size for _, size in files) - bound
    surplus = set([path for path, size in files if size < _SMALL_BYTES][:-_MOST_SMALL_FILES])
    for path, size in files:
        if (excess > 0 or path in surplus) and path != in_use:
            excess -= size
            with suppress(OSError):
                delete(path)


def info() -> CacheInfo:
    if not cache_folder():
        raise TfidfError("there is no cache, because there is no home folder; set TFIDF_CACHE_DIR")
    files = cache_files()
    return CacheInfo(str(cache_folder()), len(files), sum(size for _, size in files), size_bound())


def clear() -> None:
    for path, _ in cache_files():
        try:
            delete(path)
        except OSError as error:
            raise TfidfError(f"{path}: cannot delete: {error.strerror}") from error
