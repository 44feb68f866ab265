"""The cache's copy of a run's printed output, which answers the same run on the same documents."""

import hashlib
import os
import pickle
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from tfidf_cli.engine.cache import OUTPUTS, Cache
from tfidf_cli.readers import InputFile

SMALLEST_INPUT = 300_000  # bytes; less is as quick to rank again
_SHARE_OF_INPUT = 0.3
_MOST_BYTES = 100_000_000


def key_of(inputs: Iterable[Any]) -> bytes:
    """A digest of these values and of the program itself. Pickles are only hashed, and never loaded."""
    digest = hashlib.sha256()
    for folder, below, names in os.walk(Path(__file__).parents[1]):
        below[:] = sorted(name for name in below if name != "__pycache__")
        for name in sorted(names):
            status = os.stat(os.path.join(folder, name))
            digest.update(ascii((name, status.st_size, status.st_mtime_ns)).encode())
    for value in inputs:
        digest.update(pickle.dumps(value))
    return digest.digest()


def replayed(
    open_cache: Callable[[], AbstractContextManager[Cache]],
    inputs: Iterable[Any],
    make: Callable[[], Iterable[str]],
    input_size: int,
    found: Iterable[object],
) -> Iterator[str]:
    """What `make` gave for the same `inputs`, or else what it gives now. `found` has the input files."""
    key = key_of(inputs)
    with open_cache() as cache:
        known = recalled(cache, key)
    if known is not None:
        yield from known
        return
    frames = yield from recorded(make(), input_size)
    # If a file went meanwhile, another run may have erased its text already.
    files = (file.path for file in found if isinstance(file, InputFile) and file.path)
    if frames and all(map(os.path.exists, files)):
        with open_cache() as cache:
            store(cache, key, frames)


def recalled(cache: Cache, key: bytes) -> Iterator[str] | None:
    import msgpack
    import zstandard

    if (stored := cache.get(OUTPUTS, [key]).get(key)) is None:
        return None
    frames = map(zstandard.ZstdDecompressor().decompress, msgpack.unpackb(stored))
    return (frame.decode("utf-8", "surrogatepass") for frame in frames)


def recorded(pieces: Iterable[str], input_size: int) -> Generator[str, None, list[bytes] | None]:
    """Passes the pieces on, and returns them compressed unless they take too much room."""
    import zstandard

    compressor, room = zstandard.ZstdCompressor(1), min(_SHARE_OF_INPUT * input_size, _MOST_BYTES)
    frames: list[bytes] = []
    for piece in pieces:
        yield piece
        if room >= 0:
            frames.append(compressor.compress(piece.encode("utf-8", "surrogatepass")))
            room -= len(frames[-1])
    return frames if room >= 0 else None


def store(cache: Cache, key: bytes, frames: Sequence[bytes]) -> None:
    """Only the latest output is kept."""
    import msgpack

    cache.keep_only(OUTPUTS, ())
    cache.put(OUTPUTS, [(key, msgpack.packb(frames))])
