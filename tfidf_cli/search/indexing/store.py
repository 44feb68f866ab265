"""A corpus's search index, as named blocks of bytes in the cache.

SIGNATURE          what the index of one state of the input files consists of
LABELS/N           the ids, fields and digests of a block of documents
SEGMENT/N          a segment's head (0) and pages
LABELS/lsa         the documents' LSA vectors, once a hybrid search has asked for them
segments           the number of blocks of each segment, by which the next build finds them
"""

import hashlib
import json
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple

from tfidf_cli.analysis.batch import Batch
from tfidf_cli.cache.store import Cache
from tfidf_cli.engine.collection import Collection
from tfidf_cli.search.indexing.postings import Postings
from tfidf_cli.search.indexing.segments import Counts, count_terms, pack_segment, plan
from tfidf_cli.search.indexing.snapshot import Snapshot, content_hash
from tfidf_cli.search.memo import Memo
from tfidf_cli.statistics.spool import Spool

_DOCUMENTS_IN_BLOCK = 512
_BLOCKS_IN_MEMORY = 1024
_DIGEST_BYTES = 16
_SEGMENTS = b"segments"


class Incomplete(Exception):
    """The cache has lost a part of the index."""


class Labels(NamedTuple):
    ids: list[str]
    fields: list[dict[str, Any]]
    digests: bytes


class StoredIndex:
    def __init__(
        self,
        cache: Cache,
        signature: str,
        fetch: Callable[[str], bytes],
        records: Callable[[Sequence[int], Sequence[bytes]], list[bytes]],
    ) -> None:
        self._cache, self._signature, self._records = cache, signature, records
        self.notes: dict[str, Any] = json.loads(fetch(signature))
        self.postings = Postings(fetch, self.notes["segments"])
        self._labels = Memo(partial(_read_labels, fetch, self.notes["labels"]), _BLOCKS_IN_MEMORY)

    @classmethod
    def open(cls, cache: Cache, snapshot: Snapshot) -> "StoredIndex":
        def stored(keys: Sequence[bytes]) -> list[bytes]:
            found = cache.get(keys)
            if len(found) < len(set(keys)):
                raise Incomplete
            return [found[key] for key in keys]

        index = cls(
            cache,
            snapshot.signature,
            lambda name: stored([name.encode()])[0],
            lambda numbers, digests: stored(digests),
        )
        if content_hash(index.notes["recent"]) != index.notes["recent_hash"]:
            raise Incomplete
        return index

    @classmethod
    def build(cls, documents: Collection, cache: Cache, snapshot: Snapshot) -> "StoredIndex":
        """Only the segments whose documents have changed are made anew."""
        recent = {"recent": snapshot.recent, "recent_hash": content_hash(snapshot.recent)}
        blocks = _Blocks(cache, documents.inputs.spool_folder)
        sizes = blocks.take_over()  # first: if the collection finds a file gone, it erases the old index
        spool = documents.spool
        digests: list[bytes] = []
        lengths: list[int] = []
        homes: list[tuple[int, int]] = []
        for number, batch in enumerate(documents.batches()):
            digests += batch.digests
            lengths += batch.documents.length.tolist()
            homes += ((number, place) for place in range(len(batch.ids)))
        segments = list(plan(digests, lengths))
        names = [name for name, _, _ in segments]
        for name, packed in _built(documents, digests, [each for each in segments if each[0] not in sizes]):
            sizes[name] = len(packed)
            blocks.add((f"{name}/{number}", block) for number, block in enumerate(packed))

        labels = _hashed(snapshot.signature, *names)
        ids, fields = documents.ids_and_fields()
        parts = [slice(at, at + _DOCUMENTS_IN_BLOCK) for at in range(0, len(ids), _DOCUMENTS_IN_BLOCK)]
        blocks.add(
            (
                f"{labels}/{number}",
                zlib.compress(json.dumps([ids[part], fields[part]]).encode()) + b"".join(digests[part]),
            )
            for number, part in enumerate(parts)
        )
        sizes = {name: sizes[name] for name in names}
        notes = {"segments": names, "labels": labels, "ledger": documents.ledger.saved(), **recent}
        blocks.add(
            [
                (_SEGMENTS.decode(), json.dumps(sizes).encode()),
                (snapshot.signature, json.dumps(notes).encode()),
            ]
        )
        counted = (*sizes.items(), (labels, len(parts)))
        # The signature goes last, since it marks the index as whole.
        blocks.store(
            [
                *(f"{name}/{n}" for name, size in counted for n in range(size)),
                _SEGMENTS.decode(),
                snapshot.signature,
            ]
        )

        def records(numbers: Sequence[int], digests: Sequence[bytes]) -> list[bytes]:
            batch_at, found = lru_cache(1)(spool.__getitem__), {}
            for number in sorted(numbers):
                found[number] = batch_at(homes[number][0]).records[homes[number][1]]
            return [found[number] for number in numbers]

        return cls(cache, snapshot.signature, blocks.__getitem__, records)

    def ids_of(self, documents: Iterable[int]) -> list[str]:
        labels, size = self._labels, _DOCUMENTS_IN_BLOCK
        return [labels[document // size].ids[document % size] for document in documents]

    def fields_of(self, document: int) -> dict[str, Any]:
        return dict(self._labels[document // _DOCUMENTS_IN_BLOCK].fields[document % _DOCUMENTS_IN_BLOCK])

    @cached_property
    def by_id(self) -> dict[str, list[int]]:
        """The documents of each id: rows may share one."""
        documents: dict[str, list[int]] = {}
        for document, name in enumerate(self.ids_of(range(self.postings.documents))):
            documents.setdefault(name, []).append(document)
        return documents

    def batch(self, documents: Sequence[int]) -> Batch:
        places = (divmod(document, _DOCUMENTS_IN_BLOCK) for document in documents)
        digests = [
            self._labels[block].digests[at * _DIGEST_BYTES : (at + 1) * _DIGEST_BYTES] for block, at in places
        ]
        return Batch(self._records(documents, digests))

    def derived(self, name: str, make: Callable[[], bytes]) -> bytes:
        """A block that is made when it is first needed, and lasts as long as the index."""
        key = f"{self.notes['labels']}/{name}".encode()
        data = self._cache.get([key]).get(key)
        if data is None:
            data = make()
            if self._cache.get([self._signature.encode()]):  # else the index has been erased
                self._cache.put_for_corpus([(key, data)])
        return data


class _Blocks:
    """The blocks of a new index. This run reads its own copies, whatever happens to the cache."""

    def __init__(self, cache: Cache, spool_folder: str | None) -> None:
        self._cache = cache
        self._spool: Spool[bytes] = Spool(spool_folder)
        self._places: dict[str, int] = {}

    def __getitem__(self, name: str) -> bytes:
        return self._spool[self._places[name]]

    def add(self, named: Iterable[tuple[str, bytes]]) -> None:
        for name, data in named:
            self._places[name] = len(self._spool)
            self._spool.append(data, len(data))

    def take_over(self) -> dict[str, int]:
        """Copy the cache's whole segments, and return the number of blocks of each."""
        sizes = {}
        for name, size in json.loads(self._cache.get([_SEGMENTS]).get(_SEGMENTS, b"{}")).items():
            found = self._cache.get([f"{name}/{number}".encode() for number in range(size)])
            if len(found) == size:
                sizes[name] = size
                self.add((key.decode(), data) for key, data in found.items())
        return sizes

    def store(self, names: Sequence[str]) -> None:
        """These blocks replace all that the cache had."""
        self._cache.put_for_corpus(((name.encode(), self[name]) for name in names), replaces_all=True)


def _built(
    documents: Collection, digests: Sequence[bytes], segments: Sequence[tuple[str, int, int]]
) -> Iterator[tuple[str, list[bytes]]]:
    """The blocks of each of these segments, which are in order."""
    if not segments:
        return
    wanted = None
    if sum(last - first for _, first, last in segments) < len(digests):
        wanted = frozenset(digest for _, first, last in segments for digest in digests[first:last])
    waiting, start = list(reversed(segments)), 0
    parts: list[Counts] = []
    for counts in documents.each(partial(count_terms, documents.settings.analysis, wanted)):
        end = start + (counts if isinstance(counts, int) else len(counts.languages))
        while waiting and waiting[-1][1] < end:
            name, first, last = waiting[-1]
            assert isinstance(counts, Counts)
            parts.append(counts.of(max(first - start, 0), last - start))
            if last > end:
                break
            yield name, pack_segment(parts)
            waiting.pop()
            parts = []
        start = end


def _hashed(*names: str) -> str:
    return hashlib.sha256(" ".join(names).encode()).hexdigest()[:24]


def _read_labels(fetch: Callable[[str], bytes], name: str, block: int) -> Labels:
    stream = zlib.decompressobj()
    ids, fields = json.loads(stream.decompress(fetch(f"{name}/{block}")))
    return Labels(ids, fields, stream.unused_data)
