"""Builds a corpus's index. Only the segments whose documents have changed are made anew."""

import hashlib
import json
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import accumulate, chain
from typing import Any, NamedTuple

from tfidf_cli.cache.store import Cache
from tfidf_cli.engine.collection import Collection
from tfidf_cli.engine.contents import Manifest
from tfidf_cli.search.indexing.segments import Counts, count_terms, pack_segment, plan
from tfidf_cli.search.indexing.store import DOCUMENTS_IN_BLOCK, Labels, StoredIndex
from tfidf_cli.statistics.spool import Spool

_SEGMENTS = "segments"
Segment = tuple[str, int, int]  # This is its name, its first document and its end.


class _Listing(NamedTuple):
    """What the index needs of one batch, apart from its terms. Each has a value for each document."""

    ids: Sequence[str]
    fields: list[dict[str, Any]]
    digests: Sequence[bytes]
    lengths: list[int]


class IndexBuilder:
    """It keeps what it has made, so that after a change it need not go over the other batches again."""

    def __init__(self) -> None:
        self._blocks = _Blocks(None)
        self._listings: dict[Manifest, _Listing] = {}

    def build(self, documents: Collection, cache: Cache, signature: str) -> StoredIndex:
        earlier = self._blocks
        if not earlier.sizes:
            # This comes first, because the collection erases the old index if it finds a file gone.
            earlier = _Blocks.of_cache(cache, documents.inputs.spool_folder)
        listings = self._listed(documents)
        ids = [name for listing in listings for name in listing.ids]
        fields = [own for listing in listings for own in listing.fields]
        digests = [digest for listing in listings for digest in listing.digests]
        lengths = [length for listing in listings for length in listing.lengths]
        bounds = [0, *accumulate(len(listing.ids) for listing in listings)]
        segments = list(plan(digests, lengths))
        names = [name for name, _, _ in segments]

        blocks = _Blocks(documents.inputs.spool_folder)
        for name in earlier.sizes.keys() & names:
            blocks.share(name, earlier)
        for name, packed in _built(
            documents, bounds, [each for each in segments if each[0] not in blocks.sizes]
        ):
            blocks.add_parts(name, packed)
        blocks.add(_SEGMENTS, json.dumps(blocks.sizes).encode())

        labels = hashlib.sha256(" ".join((signature, *names)).encode()).hexdigest()[:24]
        parts = (slice(first, first + DOCUMENTS_IN_BLOCK) for first in range(0, len(ids), DOCUMENTS_IN_BLOCK))
        blocks.add_parts(
            labels, (Labels(ids[part], fields[part], b"".join(digests[part])).packed() for part in parts)
        )
        notes = {
            "segments": names,
            "labels": labels,
            "ledger": documents.ledger.saved(),
            "recent": documents.inputs.snapshot.recent,
        }
        blocks.add(signature, json.dumps(notes).encode())  # It goes last, since it marks the index as whole.
        blocks.store_in(cache)
        self._blocks, spool = blocks, documents.spool

        def records(numbers: Sequence[int], digests: Sequence[bytes]) -> list[bytes]:
            batch_at, found = lru_cache(1)(spool.__getitem__), {}
            for number in sorted(numbers):
                place = bisect_right(bounds, number) - 1
                found[number] = batch_at(place).records[number - bounds[place]]
            return [found[number] for number in numbers]

        return StoredIndex(cache, signature, blocks.__getitem__, records)

    def _listed(self, documents: Collection) -> list[_Listing]:
        keep_fields, listings = documents.settings.reading.keep_fields, {}
        for place, manifest in enumerate(documents.contents.manifests):
            if not (listing := self._listings.get(manifest)):
                batch = documents.spool[place].packed_copy()
                kept = [{name: own.get(name) for name in keep_fields} for own in batch.fields]
                listing = _Listing(batch.ids, kept, batch.digests, batch.documents.length.tolist())
            listings[manifest] = listing
        self._listings = listings
        return list(listings.values())


class _Blocks:
    """The named blocks of one index. This run reads its own copies, whatever happens to the cache."""

    def __init__(self, spool_folder: str | None) -> None:
        self._spool: Spool[bytes] = Spool(spool_folder)
        self._places: dict[str, int] = {}
        self.sizes: dict[str, int] = {}  # Each thing that has several blocks has this many.

    @classmethod
    def of_cache(cls, cache: Cache, spool_folder: str | None) -> "_Blocks":
        """The segments that the cache still has whole."""
        blocks, key = cls(spool_folder), _SEGMENTS.encode()
        for name, size in json.loads(cache.get([key]).get(key, b"{}")).items():
            keys = [f"{name}/{number}".encode() for number in range(size)]
            if len(found := cache.get(keys)) == size:
                blocks.add_parts(name, (found[key] for key in keys))
        return blocks

    def __getitem__(self, name: str) -> bytes:
        return self._spool[self._places[name]]

    def add(self, name: str, data: bytes) -> None:
        self._places[name] = len(self._spool)
        self._spool.append(data, len(data))

    def add_parts(self, name: str, parts: Iterable[bytes]) -> None:
        for number, data in enumerate(parts):
            self.add(f"{name}/{number}", data)
            self.sizes[name] = number + 1

    def share(self, name: str, other: "_Blocks") -> None:
        self.sizes[name] = other.sizes[name]
        for block in (f"{name}/{number}" for number in range(other.sizes[name])):
            self._places[block] = len(self._spool)
            self._spool.append_from(other._spool, other._places[block])

    def store_in(self, cache: Cache) -> None:
        """These blocks replace all that the cache had."""
        cache.put_for_corpus(((name.encode(), self[name]) for name in self._places), replaces_all=True)


def _built(
    documents: Collection, bounds: Sequence[int], segments: Sequence[Segment]
) -> Iterator[tuple[str, list[bytes]]]:
    """The blocks of each of these segments, which are in order. Batch n starts at document `bounds[n]`."""
    spans = (
        range(bisect_right(bounds, first) - 1, bisect_right(bounds, end - 1)) for _, first, end in segments
    )
    places = sorted(set(chain.from_iterable(spans)))
    counted = documents.each(partial(count_terms, documents.settings.analysis), places=places)
    waiting = list(reversed(segments))
    parts: list[Counts] = []
    for place, counts in zip(places, counted, strict=True):
        start, end = bounds[place : place + 2]
        while waiting and waiting[-1][1] < end:
            name, first, last = waiting[-1]
            parts.append(counts.of(max(first - start, 0), last - start))
            if last > end:
                break
            yield name, pack_segment(parts)
            waiting.pop()
            parts = []
