"""Keeps each lexicon in a file that every process maps into memory, so that it is built only once.

A file has the numbers of lexemes and of characters, then four arrays, and then a checksum. It holds none of
the user's text. If no folder can be written, each process builds the lexicons that it needs and keeps them
in memory.
"""

import mmap
import os
import threading
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from struct import Struct

import numpy as np

from tfidf_cli.arrays import Array
from tfidf_cli.documents import TfidfError
from tfidf_cli.files import is_writable, user_cache_folder, write_atomically
from tfidf_cli.lexicon.lexemes import ROW, Lexemes
from tfidf_cli.lexicon.lexicon import Lexicon
from tfidf_cli.lexicon.strings import Strings
from tfidf_cli.version import lexicon_version

_COUNTS = Struct("=QQ")
_CHECKSUM_BYTES = 4
_VERSIONS_KEPT = 3  # Several installations may share the folder.

# The command sets this, to tell the user why a first run is slow. The library never prints.
announce: Callable[[str], None] | None = None

_opened: dict[str, Lexicon] = {}
_opening = threading.Lock()


def open_lexicon(name: str, build: Callable[[], Lexicon], title: str) -> Lexicon:
    """The lexicon of this name, which is built and saved if no folder has it. `title` is shown to people."""
    with _opening:
        if name not in _opened:
            paths = [folder / f"{name}.{lexicon_version()}.lexicon" for folder in _folders()]
            _opened[name] = next(filter(None, map(_mapped, paths)), None) or _built(paths, build, title)
        return _opened[name]


def _folders() -> list[Path]:
    """A lexicon suits every corpus, so TFIDF_CACHE_DIR gets it only if the user's own folder cannot."""
    if chosen := os.environ.get("TFIDF_LEXICON_DIR"):
        return [Path(chosen)]
    caches = (user_cache_folder(), os.environ.get("TFIDF_CACHE_DIR"))
    return [Path(cache) for cache in caches if cache]


def _built(paths: list[Path], build: Callable[[], Lexicon], title: str) -> Lexicon:
    path = next((path for path in paths if is_writable(path.parent)), None)
    if announce:
        advice = (
            "this is done once"
            if path
            else "to do this only once, set TFIDF_LEXICON_DIR to a writable folder"
        )
        announce(f"building the {title} lexicon; {advice}")
    lexicon = build()
    if path is None:
        return lexicon
    with suppress(TfidfError, OSError):  # The disk may be full.
        _save(lexicon, path)
        _delete_old_versions(path)
    return _mapped(path) or lexicon


def _save(lexicon: Lexicon, path: Path) -> None:
    rows, normal_forms = lexicon.lexemes.rows, lexicon.lexemes.normal_forms
    arrays = lexicon.index.keys, normal_forms.bounds.astype(np.int64), rows, normal_forms.points
    content = b"".join(
        (_COUNTS.pack(len(rows), len(normal_forms.points)), *(array.tobytes() for array in arrays))
    )
    with write_atomically(path) as file:
        file.writelines((content, _checksum(memoryview(content))))


def _mapped(path: Path) -> Lexicon | None:
    """It is None if the file is missing or damaged."""
    try:
        with path.open("rb") as file:
            content = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    except (OSError, ValueError):
        return None
    if len(content) < _COUNTS.size or _checksum(content[:-_CHECKSUM_BYTES]) != content[-_CHECKSUM_BYTES:]:
        return None
    lexemes, characters = _COUNTS.unpack_from(content)
    layout = (
        (np.uint64, lexemes),
        (np.int64, lexemes + 1),
        (ROW, lexemes),
        (np.uint32, characters),
    )
    arrays: list[Array] = []
    for element, length in layout:
        arrays.append(
            np.frombuffer(content, element, length, _COUNTS.size + sum(array.nbytes for array in arrays))
        )
    keys, bounds, rows, points = arrays
    return Lexicon(Lexemes(rows, Strings(points, bounds)), keys)


def _checksum(content: memoryview) -> bytes:
    return zlib.crc32(content).to_bytes(_CHECKSUM_BYTES)


def _delete_old_versions(path: Path) -> None:
    name = path.name.partition(".")[0]
    versions = sorted(path.parent.glob(f"{name}.*.lexicon"), key=os.path.getmtime)
    for old in versions[:-_VERSIONS_KEPT]:
        old.unlink()
