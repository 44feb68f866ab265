"""A corpus's search index: opened from the cache if no file has changed, else built."""

import json
import weakref
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from tfidf_cli.analysis.records import Batch
from tfidf_cli.documents import TfidfError
from tfidf_cli.engine.cache import POSTINGS, RECORDS, Cache
from tfidf_cli.engine.collection import Collection
from tfidf_cli.engine.ingest import cache_for
from tfidf_cli.readers import normalise
from tfidf_cli.search.postings import Postings, PostingsWriter
from tfidf_cli.search.scoring import TITLE_WEIGHT, Match, QueryTerm, Searcher, SearchSettings, parse_query
from tfidf_cli.search.snapshot import Snapshot, content_hash
from tfidf_cli.search.snippets import snippet
from tfidf_cli.statistics.spool import Spool

_DOCUMENTS_IN_BLOCK = 128


class Incomplete(Exception):
    """The cache has lost a part of the index."""


@dataclass(slots=True)
class Hit:
    id: str
    score: float
    title: str
    snippet: str
    highlights: list[tuple[int, int]] = field(repr=False)  # in the snippet
    explain: list[Match] = field(repr=False)
    fields: dict[str, Any] = field(repr=False)


class SearchIndex:
    def __init__(self, fetch: Callable[[str], bytes], record: Callable[[int, bytes], bytes]) -> None:
        self._fetch = lru_cache(maxsize=1024)(fetch)
        self._record = record
        self._block = lru_cache(maxsize=256)(lambda number: json.loads(fetch(f"documents/{number}")))
        self._searcher = lru_cache(maxsize=1)(lambda settings: Searcher(Postings(self._fetch), settings))

    def notes(self) -> dict[str, Any]:
        return json.loads(self._fetch("notes"))

    @classmethod
    def open(cls, cache: Cache, snapshot: Snapshot) -> "SearchIndex":
        def stored(table: str, key: bytes) -> bytes:
            value = cache.get(table, [key]).get(key)
            if value is None:
                raise Incomplete
            return value

        index = cls(
            lambda name: stored(POSTINGS, f"{snapshot.signature}/{name}".encode()),
            lambda number, digest: stored(RECORDS, digest),
        )
        notes = index.notes()
        if content_hash(notes["recent"]) != notes["recent_hash"]:
            raise Incomplete
        return index

    @classmethod
    def build(cls, documents: Collection, cache: Cache, snapshot: Snapshot) -> "SearchIndex":
        recent = {"recent": snapshot.recent, "recent_hash": content_hash(snapshot.recent)}
        chunks = documents.chunks
        blocks: Spool[bytes] = Spool(cache.spool_folder)
        places: dict[str, int] = {}

        def store(named: list[tuple[str, bytes]]) -> None:
            cache.put(POSTINGS, [(f"{snapshot.signature}/{name}".encode(), data) for name, data in named])
            for name, data in named:
                places[name] = len(blocks)
                blocks.append(data, len(data))

        cache.keep_only(POSTINGS, ())
        writer = PostingsWriter(store, with_parts=not documents.settings.analysis.preset)
        labels: list[tuple[str, str, Any]] = []
        homes: list[tuple[int, int]] = []
        for number, chunk in enumerate(chunks):
            writer.add(Batch(chunk.records))
            labels += zip(
                chunk.ids,
                map(bytes.hex, chunk.digests),
                chunk.kept(documents.settings.reading.keep_fields),
                strict=True,
            )
            homes += ((number, place) for place in range(len(chunk.ids)))
        writer.finish()
        firsts = range(0, len(labels), _DOCUMENTS_IN_BLOCK)
        store(
            [
                (f"documents/{n}", json.dumps(labels[at : at + _DOCUMENTS_IN_BLOCK]).encode())
                for n, at in enumerate(firsts)
            ]
        )
        store(
            [("notes", json.dumps({"ledger": documents.ledger.saved(), **recent}).encode())]
        )  # last: it marks the index as whole
        return cls(
            lambda name: blocks[places[name]], lambda n, digest: chunks[homes[n][0]].records[homes[n][1]]
        )

    def search(self, terms: list[QueryTerm], k: int, settings: SearchSettings) -> list[Hit]:
        hits = []
        for ranked in self._searcher(settings).search(terms, k):
            block, place = divmod(ranked.document, _DOCUMENTS_IN_BLOCK)
            document_id, digest, fields = self._block(block)[place]
            document = Batch([self._record(ranked.document, bytes.fromhex(digest))])
            passage = snippet(document, {name: match.score for name, match in ranked.matches.items()})
            matches = list(ranked.matches.values())
            hits.append(Hit(document_id, ranked.score, document.titles[0], *passage, matches, fields))
        return hits


class SearchEngine:
    def __init__(self, documents: Collection) -> None:
        self._documents = documents
        settings = documents.settings
        self._cache = cache_for(documents.paths, settings)
        weakref.finalize(self, self._cache.close)
        self._snapshot = Snapshot.of(documents.found, settings.reading)
        self._index: SearchIndex | None = None
        if documents.is_loaded:
            self._cache.close()  # what is loaded may be older than the snapshot
        with suppress(Incomplete):
            self._index = SearchIndex.open(self._cache, self._snapshot)
            documents.ledger.restore(self._index.notes()["ledger"])

    def search(self, query: str, k: int, scoring: str, k1: float, b: float) -> list[Hit]:
        settings = self._documents.settings
        title_weight = settings.weighting.title_weight
        # An int would be multiplied within the postings' single byte.
        search = SearchSettings(scoring, k1, b, TITLE_WEIGHT if title_weight is None else float(title_weight))
        if not query.strip():
            raise TfidfError("the query is empty")
        terms = parse_query(normalise(query) if settings.reading.clean else query, settings.analysis)
        if self._index:
            with suppress(Incomplete):
                return self._index.search(terms, k, search)
        self._index = SearchIndex.build(self._documents, self._cache, self._snapshot)
        return self._index.search(terms, k, search)
