"""Opens a large statistics file for scoring, and keeps what is derived from it in the cache."""

import hashlib
import json
import os
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import Any

import msgpack
import numpy as np

from tfidf_cli.analysis.glossary import Matcher, WordLists, word_lists_of
from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.engine.cache import RECORDS, Cache
from tfidf_cli.files import FilePath
from tfidf_cli.statistics import json_file
from tfidf_cli.statistics.corpus_statistics import CorpusStatistics
from tfidf_cli.statistics.frequencies import DocFreqs, KeyTable
from tfidf_cli.statistics.json_blocks import outline
from tfidf_cli.statistics.tables import Slice, Spellings, doc_freqs_of
from tfidf_cli.statistics.term_counts import Part
from tfidf_cli.version import environment

LARGE_BYTES = 1_000_000  # a smaller file is parsed as quickly as the cache is opened
_LAYOUT = 1  # raise it when what is stored changes
_SECTIONS = ("counts", "spellings")
_DTYPES = (np.dtype("uint64"), np.dtype("int64"))


def open_statistics(path: FilePath, no_cache: bool) -> CorpusStatistics:
    try:
        if os.path.isfile(path) and os.path.getsize(path) >= LARGE_BYTES:
            return _LargeStatistics(os.path.realpath(path), no_cache)
    except (OSError, *json_file.FAULTS):
        pass  # `load` names the fault, or reads an unusual layout
    return CorpusStatistics.load(path)


class _LargeStatistics(CorpusStatistics):
    """Scoring needs only arrays, so the terms are not held as text unless `parts` is read."""

    def __init__(self, path: str, no_cache: bool) -> None:
        self._path, self._no_cache = path, no_cache
        self._data = Path(path).read_bytes()  # kept, because the file may change while it is in use
        head, (documents, lengths, words, phrases), lists = self._derived("counts", self._counts)
        vars(self).update(head, settings=AnalysisSettings(**head["settings"]), paths=list(head["paths"]))
        self._doc_freqs = DocFreqs(
            documents, lengths, KeyTable(*words), KeyTable(*phrases), self.pruned_below
        )
        terms, allowed, stopped, *others = lists
        word_lists_of.keep(
            self.settings, WordLists(Matcher(*terms), Matcher(*allowed), Matcher(*stopped), *others)
        )

    def _counts(self) -> tuple[Any, ...]:
        content = outline(self._data)
        head = json_file.head_of(content)
        found = doc_freqs_of(json_file.sizes_of(content), json_file.slices_of(content), head["pruned_below"])
        tables = [(table.keys, table.values) for table in (found.words, found.phrases)]
        return (
            head | {"settings": head["settings"].as_dict()},
            (found.documents, found.lengths, *tables),
            word_lists_of(head["settings"]),
        )

    @cached_property
    def parts(self) -> dict[str, Part]:  # type: ignore[override]
        return json_file.parts_of(json.loads(self._data))

    def _slices(self) -> Iterator[Slice]:
        return json_file.slices_of(outline(self._data))

    @cached_property
    def _spellings(self) -> Spellings:
        return Spellings(**self._derived("spellings", lambda: vars(Spellings.of(self._slices()))))

    @cached_property
    def _keys(self) -> dict[str, bytes]:
        """Each section's key in the cache. It follows the file's content, so nothing stale is ever read."""
        identity = (hashlib.sha256(self._data).hexdigest(), environment(), _LAYOUT)
        return {name: hashlib.sha256(ascii((name, identity)).encode()).digest()[:16] for name in _SECTIONS}

    def _derived(self, section: str, make: Callable[[], Any]) -> Any:
        if self._no_cache:
            return make()
        key = self._keys[section]
        with closing(
            Cache(hashlib.sha256(b"statistics " + os.fsencode(self._path)).hexdigest()[:32], [self._path])
        ) as cache:
            if stored := cache.get(RECORDS, [key]):
                return _unpacked(stored[key])
            value = make()
            cache.keep_only(RECORDS, set(self._keys.values()))
            cache.put_records({self._path: [key]}, {key: _packed(value)})
            return value


def _packed(value: Any) -> bytes:
    return msgpack.dumps(
        value,
        default=lambda array: msgpack.ExtType(_DTYPES.index(array.dtype), array.tobytes()),
        unicode_errors="surrogatepass",
    )


def _unpacked(data: bytes) -> Any:
    return msgpack.loads(
        data,
        ext_hook=lambda code, array: np.frombuffer(array, _DTYPES[code]),
        unicode_errors="surrogatepass",
        use_list=False,
        strict_map_key=False,
    )
