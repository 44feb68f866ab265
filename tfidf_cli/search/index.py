"""Searches a collection, through an index that is opened from the cache if no file has changed."""

import weakref
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from threading import RLock
from typing import Any, TypeVar

from tfidf_cli.documents import TfidfError
from tfidf_cli.engine.collection import Collection
from tfidf_cli.readers import normalise
from tfidf_cli.search.fusion import FUSE_WEIGHT, OtherHits, scores_by_id
from tfidf_cli.search.hits import Hits, lazy_hits
from tfidf_cli.search.indexing.snapshot import Snapshot
from tfidf_cli.search.indexing.store import Incomplete, StoredIndex
from tfidf_cli.search.indexing.terms import OR
from tfidf_cli.search.ranking import Fused, Ranker
from tfidf_cli.search.scoring import TITLE_WEIGHT, Explain, SearchSettings
from tfidf_cli.search.snippets import Excerpts

Answer = TypeVar("Answer")
_LONGEST_QUERY = 100_000
_CHARACTERS_IN_MEMORY = 2_000_000  # of documents that are ready to give snippets
_settings = lru_cache(maxsize=8)(SearchSettings)


class SearchEngine:
    """Threads may share one: they take turns."""

    def __init__(self, documents: Collection) -> None:
        self._documents, self._settings = documents, documents.settings
        self._cache = documents.inputs.open_cache(for_reading=False)
        weakref.finalize(self, self._cache.close)
        self._snapshot = Snapshot.of(documents.inputs.found, (self._settings.reading, self._settings.where))
        self._ranker: Ranker | None = None
        self._lock = RLock()
        self._shown: dict[tuple[StoredIndex, int], Excerpts] = {}
        self._characters_shown = 0
        if documents.is_loaded:
            self._cache.close()  # what is loaded may be older than the snapshot
        with suppress(Incomplete):
            self._ranker = Ranker(StoredIndex.open(self._cache, self._snapshot), self._settings.analysis)
            documents.ledger.restore(self._ranker.index.notes["ledger"])

    def _with_index(self, work: Callable[[Ranker], Answer]) -> Answer:
        """The index is built if there is none, or if the cache loses a part of it."""
        with self._lock:
            if self._ranker:
                with suppress(Incomplete):
                    return work(self._ranker)
            index = StoredIndex.build(self._documents, self._cache, self._snapshot)
            self._ranker = Ranker(index, self._settings.analysis)
            return work(self._ranker)

    def search(
        self,
        query: str,
        k: int,
        scoring: str,
        k1: float,
        b: float,
        fuse: OtherHits | None = None,
        fuse_weight: float | None = None,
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

        def hits(ranker: Ranker) -> Hits:
            documents, scores, explain, notes = ranker.rank(query, k, settings, fused)
            index = ranker.index
            found = lazy_hits(documents, index.ids_of(documents), scores, partial(self._read, index, explain))
            unknown = [name for name in fused.scores if name not in index.by_id] if fused else ()
            return Hits(found, notes, unknown)

        return self._with_index(hits)

    def _read(
        self, index: StoredIndex, explain: Explain, document: int, id: str, name: str
    ) -> dict[str, Any]:
        """A hit's attribute `name`, and those that are made together with it."""
        if name == "explain":
            return {name: list(explain(document).values())}

        def read(ranker: Ranker) -> dict[str, Any]:
            places = [document] if ranker.index is index else ranker.index.by_id.get(id)
            if not places:
                raise TfidfError(f"{id} has gone since it was found; search again")
            place = document if document in places else places[0]
            if name == "fields":
                return {name: ranker.index.fields_of(place)}
            excerpts = self._excerpts(ranker.index, place)
            if name == "title":
                return {name: excerpts.title}
            matches = explain(document).items()
            passage, highlights = excerpts.best(
                {term: match.score for forms, match in matches if match.df for term in forms.split(OR)}
            )
            return {"title": excerpts.title, "snippet": passage, "highlights": highlights}

        return self._with_index(read)

    def _excerpts(self, index: StoredIndex, document: int) -> Excerpts:
        """Remembered, because many queries find the same documents."""
        if (index, document) not in self._shown:
            if self._characters_shown > _CHARACTERS_IN_MEMORY:
                self._shown, self._characters_shown = {}, 0
            self._shown[index, document] = new = Excerpts(index.batch([document]), self._settings.analysis)
            self._characters_shown += len(new.text) + 100
        return self._shown[index, document]
