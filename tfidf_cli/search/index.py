"""Searches a collection, through an index that is opened from the cache if no file has changed."""

import weakref
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from functools import cached_property, lru_cache, partial
from threading import RLock
from typing import Any, TypeVar

from tfidf_cli.analysis.batch import Batch
from tfidf_cli.cache.store import Cache
from tfidf_cli.documents import Source, TfidfError
from tfidf_cli.engine.collection import Collection
from tfidf_cli.engine.digests import digest_of
from tfidf_cli.engine.ids import positions_of
from tfidf_cli.fields.labels import document_of, with_citation
from tfidf_cli.passages.source_lines import SourceLines
from tfidf_cli.readers import InputFile, normalise, read_sources
from tfidf_cli.search.filtering import QueryFilter
from tfidf_cli.search.fusion import FUSE_WEIGHT, OtherHits, scores_by_id
from tfidf_cli.search.hits import Hits, lazy_hits
from tfidf_cli.search.indexing.building import IndexBuilder
from tfidf_cli.search.indexing.store import Incomplete, StoredIndex
from tfidf_cli.search.indexing.terms import OR
from tfidf_cli.search.memo import Memo
from tfidf_cli.search.ranking import Fused, Ranker
from tfidf_cli.search.scoring import TITLE_WEIGHT, Explain, SearchSettings
from tfidf_cli.search.showing import ShownDocument

Answer = TypeVar("Answer")
_LONGEST_QUERY = 100_000
_CHARACTERS_IN_MEMORY = 2_000_000  # of documents that are ready to give snippets
_settings = lru_cache(maxsize=8)(SearchSettings)


class _Edition:
    """The index of one state of the files, with all that is remembered of it. A refresh makes a new one."""

    def __init__(self, documents: Collection, index: StoredIndex, earlier: "_Edition | None") -> None:
        self.documents, self.index, analysis = documents, index, documents.settings.analysis
        self.ranker = Ranker(index, analysis)
        self.filter: QueryFilter = QueryFilter(documents, index, earlier.filter if earlier else None)
        lines_of = _FileLines(documents).of
        # These are remembered, because many queries find the same documents.
        self.shown: Memo[int, ShownDocument] = Memo(
            lambda document: ShownDocument(index.batch([document]), analysis, lines_of),
            _CHARACTERS_IN_MEMORY,
            lambda shown: len(shown.batch.texts[0]) + 100,
        )


class _FileLines:
    """Only a hit needs its lines, so its file is read again, and no other document pays for them."""

    def __init__(self, documents: Collection) -> None:
        self._inputs, self._reading = documents.inputs, documents.settings.reading

    @cached_property
    def _files(self) -> dict[str, InputFile]:
        on_disk = self._inputs.snapshot.states
        return {
            file.id: file
            for file in self._inputs.found
            if isinstance(file, InputFile) and file.path in on_disk
        }

    def of(self, document: Batch) -> SourceLines | None:
        """It is None for a row, and for a file that has changed since it was indexed."""
        file = self._files.get(document.ids[0])
        source = next(read_sources(file, self._reading), None) if file else None
        is_same = isinstance(source, Source) and digest_of(source) == document.digests[0]
        return SourceLines.of(source, self._reading) if isinstance(source, Source) and is_same else None


class SearchEngine:
    """Threads may share one: they take turns."""

    def __init__(self, documents: Collection) -> None:
        self._documents, self._settings = documents, documents.settings
        self._builder = IndexBuilder()
        self._lock = RLock()
        self._edition: _Edition | None = None
        self._cache = self._cache_for(documents)
        with suppress(Incomplete):
            index = StoredIndex.open(self._cache, self._signature_of(documents), documents.inputs.snapshot)
            self._edition = _Edition(documents, index, None)
            documents.ledger.restore(index.notes["ledger"])

    def _cache_for(self, documents: Collection) -> Cache:
        """Documents that are loaded may be older than the files, so the cache is not used for their index."""
        cache = Cache(None) if documents.is_loaded else documents.inputs.open_cache(for_reading=False)
        weakref.finalize(self, cache.close)
        return cache

    def _signature_of(self, documents: Collection) -> str:
        return documents.inputs.snapshot.signature((self._settings.reading, self._settings.where))

    def _built(self, documents: Collection, cache: Cache) -> _Edition:
        index = self._builder.build(documents, cache, self._signature_of(documents))
        return _Edition(documents, index, self._edition)

    def take_in(self, documents: Collection) -> None:
        """Changes over to these documents. Until their index is ready, the old one answers searches.

        Only an index that lies in the cache cannot serve meanwhile, because reading the new files erases it.
        """
        with nullcontext() if self._documents.is_loaded and self._edition else self._lock:
            edition = self._built(documents, Cache(None)) if self._edition else None
            with self._lock:
                self._cache.close()
                self._documents, self._edition = documents, edition

    def _with_index(self, work: Callable[[_Edition], Answer]) -> Answer:
        """The index is built if there is none, or if the cache loses a part of it."""
        with self._lock:
            if self._edition:
                with suppress(Incomplete):
                    return work(self._edition)
            self._edition = self._built(self._documents, self._cache)
            return work(self._edition)

    def documents_of(self, document_id: str) -> Batch:
        """Those of this id, or else the passages of the document of this id."""

        def find(edition: _Edition) -> Batch:
            return edition.index.batch(positions_of(document_id, edition.index.by_id, self._settings))

        return self._with_index(find)

    def search(
        self,
        query: str,
        k: int,
        scoring: str,
        k1: float,
        b: float,
        fuse: OtherHits | None = None,
        fuse_weight: float | None = None,
        where: Sequence[str] = (),
    ) -> Hits:
        title_weight = self._settings.weighting.title_weight
        settings = _settings(scoring, k1, b, TITLE_WEIGHT if title_weight is None else title_weight)
        if not query.strip():
            raise TfidfError("the query is empty")
        if len(query) > _LONGEST_QUERY:
            raise TfidfError(f"the query is longer than {_LONGEST_QUERY:,} characters")
        fuse_weight = FUSE_WEIGHT if fuse_weight is None else fuse_weight
        if not 0 <= fuse_weight <= 1:
            raise TfidfError("--fuse-weight must be from 0 to 1")
        fused = None if fuse is None else Fused(scores_by_id(fuse), fuse_weight)
        if self._settings.reading.clean and not (query.isascii() and query.isprintable()):
            query = normalise(query)

        def hits(edition: _Edition) -> Hits:
            among, index = edition.filter.passing[tuple(where)] if where else None, edition.index
            documents, scores, explain, notes = edition.ranker.rank(query, k, settings, fused, among)
            found = lazy_hits(
                documents, index.ids_of(documents), scores, partial(self._read, edition, explain)
            )
            unknown = [name for name in fused.scores if name not in index.by_id] if fused else ()
            return Hits(found, notes, unknown)

        return self._with_index(hits)

    def _read(self, edition: _Edition, explain: Explain, document: int, id: str, name: str) -> dict[str, Any]:
        """A hit's attribute `name`, and those that are made together with it."""
        if name == "explain":
            return {name: list(explain(document).values())}

        def worth() -> dict[str, float]:
            matches = explain(document).items()
            return {term: match.score for forms, match in matches if match.df for term in forms.split(OR)}

        def in_the_latest(latest: _Edition) -> dict[str, Any]:
            if not (places := latest.index.by_id.get(id)):
                raise TfidfError(f"{id} has gone since it was found; search again")
            return _attributes(latest.shown[document if document in places else places[0]], name, worth)

        # A hit shows the text that was found, even after a refresh, unless the cache has lost that text.
        with self._lock, suppress(Incomplete):
            return _attributes(edition.shown[document], name, worth)
        return self._with_index(in_the_latest)


def _attributes(shown: ShownDocument, name: str, worth: Callable[[], dict[str, float]]) -> dict[str, Any]:
    batch = shown.batch
    (document_id,), (citation,) = batch.ids, batch.citations
    known: dict[str, Any] = {
        "title": batch.titles[0],
        "fields": with_citation(dict(batch.fields[0]), document_id, citation),
        "document": document_of(document_id) if citation else document_id,
        "text": batch.texts[0] if citation else None,
    }
    if citation:
        known |= {"heading": list(citation.heading), "lines": citation.lines, "page": citation.page}
    if name not in known:
        chosen = shown.snippet(worth())
        known |= {"snippet": chosen.snippet.text, "highlights": chosen.snippet.highlights}
        if name not in known:
            known |= shown.place_of(chosen)
    return known
