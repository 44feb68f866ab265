"""A corpus's search index, as named blocks of bytes in the cache.

SIGNATURE          what the index of one state of the input files consists of
LABELS/N           the ids, fields and digests of a block of documents
SEGMENT/N          a segment's head (0) and pages
LABELS/lsa         the documents' LSA vectors, once a hybrid search has asked for them
segments           the number of blocks of each segment, by which the next build finds them
"""

import json
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple

from tfidf_cli.analysis.batch import Batch
from tfidf_cli.cache.store import Cache
from tfidf_cli.engine.digests import DIGEST_BYTES
from tfidf_cli.engine.ids import by_id
from tfidf_cli.engine.snapshot import Snapshot
from tfidf_cli.search.indexing.postings import Postings
from tfidf_cli.search.memo import Memo

DOCUMENTS_IN_BLOCK = 512
_BLOCKS_IN_MEMORY = 1024


class Incomplete(Exception):
    """The cache has lost a part of the index."""


class Labels(NamedTuple):
    """Those of one block of documents."""

    ids: list[str]
    fields: list[dict[str, Any]]
    digests: bytes

    def packed(self) -> bytes:
        return zlib.compress(json.dumps([self.ids, self.fields]).encode(), 1) + self.digests

    @classmethod
    def unpacked(cls, data: bytes) -> "Labels":
        stream = zlib.decompressobj()
        ids, fields = json.loads(stream.decompress(data))
        return cls(ids, fields, stream.unused_data)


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
    def open(cls, cache: Cache, signature: str, snapshot: Snapshot) -> "StoredIndex":
        def stored(keys: Sequence[bytes]) -> list[bytes]:
            found = cache.get(keys)
            if len(found) < len(set(keys)):
                raise Incomplete
            return [found[key] for key in keys]

        index = cls(
            cache, signature, lambda name: stored([name.encode()])[0], lambda _, digests: stored(digests)
        )
        if not all(snapshot.has_content(path, earlier) for path, earlier in index.notes["recent"].items()):
            raise Incomplete
        return index

    def ids_of(self, documents: Iterable[int]) -> list[str]:
        labels, size = self._labels, DOCUMENTS_IN_BLOCK
        return [labels[document // size].ids[document % size] for document in documents]

    def digests_of(self, documents: Iterable[int]) -> Iterator[bytes]:
        for document in documents:
            block, place = divmod(document, DOCUMENTS_IN_BLOCK)
            yield self._labels[block].digests[place * DIGEST_BYTES : (place + 1) * DIGEST_BYTES]

    def fields_of(self, document: int) -> dict[str, Any]:
        return dict(self._labels[document // DOCUMENTS_IN_BLOCK].fields[document % DOCUMENTS_IN_BLOCK])

    @cached_property
    def by_id(self) -> dict[str, list[int]]:
        return by_id(self.ids_of(range(self.postings.documents)))

    def batch(self, documents: Sequence[int]) -> Batch:
        digests = list(self.digests_of(documents))
        fields = list(map(self.fields_of, documents))
        return Batch(self._records(documents, digests), self.ids_of(documents), fields, digests)

    def derived(self, name: str, make: Callable[[], bytes]) -> bytes:
        """A block that is made when it is first needed, and lasts as long as the index."""
        key = f"{self.notes['labels']}/{name}".encode()
        data = self._cache.get([key]).get(key)
        if data is None:
            data = make()
            if self._cache.get([self._signature.encode()]):  # else the index has been erased
                self._cache.put_for_corpus([(key, data)])
        return data


def _read_labels(fetch: Callable[[str], bytes], name: str, block: int) -> Labels:
    return Labels.unpacked(fetch(f"{name}/{block}"))
