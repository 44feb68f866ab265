"""Keeps each lexicon in a file that every process maps into memory, so that it is built only once.

A file is one NumPy record with a field for each column, followed by a checksum. It holds none of the user's
text. If no folder can be written, each process builds the lexicons that it needs and keeps them in memory.
"""

import io
import mmap
import os
import threading
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np

from tfidf_cli.documents import TfidfError
from tfidf_cli.files import is_writable, user_cache_folder, write_atomically
from tfidf_cli.lexicon.lexemes import Lexemes
from tfidf_cli.lexicon.lexicon import Lexicon
from tfidf_cli.lexicon.strings import Strings
from tfidf_cli.version import lexicon_version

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
    normal_forms = lexicon.lexemes.normal_forms
    arrays = lexicon.lexemes.columns | {"points": normal_forms.points, "bounds": normal_forms.bounds}
    fields = [(name, array.dtype, array.shape) for name, array in arrays.items()]
    # The gaps between the fields must be zeros, and not whatever this process had in that memory before.
    record = np.zeros((), np.dtype(fields, align=True))
    for name, array in arrays.items():
        record[name] = array
    content = io.BytesIO()
    np.lib.format.write_array_header_1_0(content, np.lib.format.header_data_from_array_1_0(record))
    content.write(record.data)
    with write_atomically(path) as file:
        file.write(content.getbuffer())
        file.write(_checksum(content.getbuffer()))


def _mapped(path: Path) -> Lexicon | None:
    """None if the file is missing or damaged."""
    try:
        with path.open("rb") as file:
            content = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
            if _checksum(content[:-_CHECKSUM_BYTES]) != content[-_CHECKSUM_BYTES:]:
                return None
            np.lib.format.read_magic(file)
            *_, record_type = np.lib.format.read_array_header_1_0(file)
            record = np.frombuffer(content, record_type, count=1, offset=file.tell())
    except (OSError, ValueError):
        return None
    columns = {name: record[name][0] for name in Lexemes.column_types()}
    return Lexicon(Lexemes(Strings(record["points"][0], record["bounds"][0]), **columns))


def _checksum(content: memoryview) -> bytes:
    return zlib.crc32(content).to_bytes(_CHECKSUM_BYTES)


def _delete_old_versions(path: Path) -> None:
    name = path.name.partition(".")[0]
    versions = sorted(path.parent.glob(f"{name}.*.lexicon"), key=os.path.getmtime)
    for old in versions[:-_VERSIONS_KEPT]:
        old.unlink()
