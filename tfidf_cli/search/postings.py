"""The search index: for each term, the documents that have it. Stored as blocks of bytes by name."""

from collections.abc import Callable, Iterator

import numpy as np

from tfidf_cli.analysis.keys import keys_of
from tfidf_cli.analysis.records import Batch
from tfidf_cli.arrays import Array, bounds_of, ranges, run_starts
from tfidf_cli.search.terms import search_terms

POSTING = np.dtype([("document", "<u4"), ("count", "<u4"), ("title_count", "u1")])
_ENTRY = np.dtype([("key", "<u8"), ("start", "<u4"), ("end", "<u4")])
POSTINGS_IN_SEGMENT = 3_000_000
_BUCKET_BITS = 8  # a query reads one bucket of each segment for each of its terms


def expanded(batch: Batch, with_parts: bool) -> tuple[Array, Array]:
    """The key of every search term of every word, and the word's row."""
    if not with_parts:
        return batch.words["key"], np.arange(len(batch.words))
    _, firsts, which = np.unique(batch.words["key"], return_index=True, return_inverse=True)
    terms = [search_terms(batch.names[row]) for row in firsts.tolist()]
    bounds = bounds_of(list(map(len, terms)))
    sizes = np.diff(bounds)[which]
    keys = keys_of([term for own in terms for term in own])
    return keys[ranges(bounds[which], sizes)], np.repeat(np.arange(len(which)), sizes)


class PostingsWriter:
    def __init__(self, store: Callable[[list[tuple[str, bytes]]], None], with_parts: bool) -> None:
        self._store, self._with_parts = store, with_parts
        self._pending: list[tuple[Array, Array]] = []
        self._lengths = [np.zeros((0, 2), "<u4")]
        self._documents = self._segments = 0

    def add(self, batch: Batch) -> None:
        keys, rows = expanded(batch, self._with_parts)
        order = np.argsort(keys, kind="stable")
        keys, rows = keys[order], rows[order]
        documents = batch.words.document[rows]
        starts = run_starts(keys + documents.astype(np.uint64))
        postings = np.zeros(len(starts), POSTING)
        postings["document"] = documents[starts] + self._documents
        postings["count"] = np.add.reduceat(batch.words["count"][rows], starts)
        postings["title_count"] = np.minimum(
            np.add.reduceat(batch.words["title_count"][rows], starts, dtype=int), 255
        )
        self._pending.append((keys[starts], postings))
        lengths = [np.bincount(documents[starts], postings[n], len(batch)) for n in ("count", "title_count")]
        self._lengths.append(np.column_stack(lengths).astype("<u4"))
        self._documents += len(batch)
        if sum(len(keys) for keys, _ in self._pending) >= POSTINGS_IN_SEGMENT:
            self._flush()

    def _flush(self) -> None:
        keys, postings = (np.concatenate(column) for column in zip(*self._pending, strict=True))
        self._pending = []
        order = np.argsort(keys, kind="stable")
        keys, postings = keys[order], postings.take(order)
        cuts = np.searchsorted(
            keys >> np.uint64(64 - _BUCKET_BITS), np.arange(1, 1 << _BUCKET_BITS, dtype=np.uint64)
        )
        buckets = map(_packed, np.split(keys, cuts), np.split(postings, cuts))
        self._store([(f"{self._segments}/{number}", bucket) for number, bucket in enumerate(buckets)])
        self._segments += 1

    def finish(self) -> None:
        if self._pending:
            self._flush()
        self._store(
            [("lengths", np.concatenate(self._lengths).tobytes()), ("segments", b"%d" % self._segments)]
        )


def _packed(keys: Array, postings: Array) -> bytes:
    starts = run_starts(keys)
    entries = np.zeros(len(starts), _ENTRY)
    entries["key"], entries["start"], entries["end"] = keys[starts], starts, np.append(starts, len(keys))[1:]
    return len(entries).to_bytes(4, "little") + entries.tobytes() + postings.tobytes()


class Postings:
    def __init__(self, fetch: Callable[[str], bytes]) -> None:
        self._fetch = fetch
        # Of each document and of its title, in search terms.
        self.lengths, self.title_lengths = np.frombuffer(fetch("lengths"), "<u4").reshape(-1, 2).T
        self._segments = range(int(fetch("segments")))

    def _bucket(self, segment: int, number: int) -> tuple[Array, Array]:
        data = self._fetch(f"{segment}/{number}")
        entries = np.frombuffer(data, _ENTRY, int.from_bytes(data[:4], "little"), 4)
        return entries, np.frombuffer(data, POSTING, offset=4 + entries.nbytes)

    def of(self, key: int) -> Array:
        """In document order."""
        found = [np.zeros(0, POSTING)]
        for segment in self._segments:
            entries, postings = self._bucket(segment, key >> (64 - _BUCKET_BITS))
            found += [postings[start:end] for _, start, end in entries[entries["key"] == key]]
        return np.concatenate(found)

    def everything(self) -> Iterator[tuple[Array, Array]]:
        """Every posting with the df of its term, a bucket at a time."""
        for number in range(1 << _BUCKET_BITS if self._segments else 0):
            entries, postings = map(
                np.concatenate, zip(*(self._bucket(s, number) for s in self._segments), strict=True)
            )
            keys = np.repeat(entries["key"], entries["end"] - entries["start"])
            _, which, df = np.unique(keys, return_inverse=True, return_counts=True)
            yield postings, df[which]
