"""Keeps the arrays that are derived from a large statistics file, so that later runs need not parse it."""

import hashlib
import os
from collections.abc import Callable
from contextlib import closing
from typing import Any

import msgpack
import numpy as np

from tfidf_cli.cache.store import Cache
from tfidf_cli.files import FilePath
from tfidf_cli.statistics.corpus_statistics import DERIVED, CorpusStatistics
from tfidf_cli.statistics.reading import StatisticsFile
from tfidf_cli.version import environment

LARGE_BYTES = 1_000_000  # A smaller file is parsed as quickly as the cache is opened.
_ELEMENT_TYPES = (np.dtype("uint64"), np.dtype("int64"))


def open_statistics(path: FilePath, no_cache: bool) -> CorpusStatistics:
    """The statistics for --stats. Scoring needs only their arrays, so the terms are not kept as text."""
    file = StatisticsFile.read(path)
    is_cached = not no_cache and len(file.content) >= LARGE_BYTES and os.path.isfile(path)
    statistics = CorpusStatistics.of_file(file, _ThroughCache(path, file.content) if is_cached else None)
    statistics.doc_freqs()  # A damaged file is refused now, before any document is read.
    return statistics


class _ThroughCache:
    """Returns what an earlier run made of the same content, or else makes it and stores it."""

    def __init__(self, path: FilePath, content: bytes) -> None:
        self._path = os.path.realpath(path)
        version = hashlib.sha256(content).hexdigest(), environment()
        self._keys = {name: hashlib.sha256(ascii((name, version)).encode()).digest()[:16] for name in DERIVED}

    def __call__(self, name: str, make: Callable[[], Any]) -> Any:
        key, cache_name = (
            self._keys[name],
            hashlib.sha256(b"statistics " + os.fsencode(self._path)).hexdigest()[:32],
        )
        with closing(Cache(cache_name, [self._path])) as cache:
            if stored := cache.get([key]):
                return _unpacked(stored[key])
            value = make()
            cache.keep_only(set(self._keys.values()).__contains__)
            cache.put_for_files({self._path: [key]}, {key: _packed(value)})
            return value


def _packed(value: Any) -> bytes:
    return msgpack.dumps(
        value, default=lambda array: msgpack.ExtType(_ELEMENT_TYPES.index(array.dtype), array.tobytes())
    )


def _unpacked(data: bytes) -> Any:
    return msgpack.loads(data, ext_hook=lambda code, array: np.frombuffer(array, _ELEMENT_TYPES[code]))
