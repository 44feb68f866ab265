"""The half of hybrid scoring that finds documents without the query's words: cosines in an LSA space."""

import math
import zlib
from collections import Counter
from collections.abc import Set

import numpy as np

from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.arrays import Array
from tfidf_cli.search.indexing.postings import Postings
from tfidf_cli.search.indexing.store import StoredIndex
from tfidf_cli.search.indexing.terms import OR, Forms, word_terms
from tfidf_cli.search.scoring import Scorer, SearchSettings, best_first
from tfidf_cli.statistics import formulas
from tfidf_cli.vectors.lsa import lsa, unit_rows

LSA = "(LSA)"  # its name in an explanation
_DIMENSIONS = 150
_DOCUMENTS_PER_DIMENSION = 3  # with a dimension for each document, no two words would come together
_MOST_POSTINGS_FITTED = 2_000_000  # a larger corpus is fitted on a sample
_SHORTEST_VECTOR = 0.05  # of a document of length 1. The direction of a shorter one is noise
# A document that has none of the query's words needs this cosine. Since few dimensions bring even unrelated
# documents together, it must also be like one of the best BM25 hits in its own words.
_LEAST_COSINE, _LEAST_PLAIN_COSINE = 0.4, 0.1
_HITS_COMPARED, _MOST_TERMS_COMPARED = 3, 1000
_MOST_WEIGHT = 0.5


def fit(postings: Postings, stop_terms: Set[str]) -> bytes:
    """The documents' vectors, a byte a dimension. The terms' vectors follow from them, and are not stored."""
    from scipy import sparse

    scorer, total = Scorer(postings, SearchSettings()), postings.documents
    squares = np.zeros(total)
    cells = [(np.zeros(0, np.float32), np.zeros(0, np.int32), np.zeros(0, np.int32))]
    for page, terms, df in postings.everything():
        own, counted = (
            page.postings,
            np.repeat([t not in stop_terms for t in page.terms], np.diff(page.bounds)),
        )
        weights = formulas.weigh(scorer.tf_of(own), formulas.idf_of("bm25", total, df)) * counted
        np.add.at(squares, own[0], weights**2)
        shared = counted & (df > 1)  # a word of one document says nothing about others
        cells.append((weights[shared].astype(np.float32), own[0, shared], terms[shared]))
    weights, documents, terms = map(np.concatenate, zip(*cells, strict=True))
    del cells
    norms = (1 / np.sqrt(np.where(squares > 0, squares, 1))).astype(np.float32)
    matrix = sparse.csr_array(
        (weights * norms[documents], (documents, terms)), (total, terms.max(initial=0) + 1)
    )
    sample = matrix[:: matrix.nnz // _MOST_POSTINGS_FITTED + 1]
    used = np.flatnonzero(np.bincount(sample.indices))
    dimensions = min(_DIMENSIONS, max(total // _DOCUMENTS_PER_DIMENSION, 2))
    vectors = matrix[:, used] @ lsa(sample[:, used], dimensions)[1].T.astype(np.float32)
    vectors[np.linalg.norm(vectors, axis=1) < _SHORTEST_VECTOR] = 0
    steps = np.abs(vectors).max(axis=1, initial=0) / 127
    rounded = np.rint(vectors / np.where(steps > 0, steps, 1)[:, None]).astype(np.int8)
    return zlib.compress(np.array([norms, steps], "<f4").tobytes() + rounded.tobytes(), 1)


class LatentSpace:
    def __init__(self, index: StoredIndex, analysis: AnalysisSettings, stop_terms: Set[str]) -> None:
        self._index, self._analysis, self._stop_terms = index, analysis, stop_terms
        self._scorer, total = Scorer(index.postings, SearchSettings()), index.postings.documents
        data = zlib.decompress(index.derived("lsa", lambda: fit(index.postings, stop_terms)))
        self._norms, steps = np.frombuffer(data, "<f4", 2 * total).reshape(2, total)
        vectors = np.frombuffer(data[8 * total :], np.int8).reshape(total, -1) * steps[:, None]
        self._directions = unit_rows(vectors)  # (documents, dimensions)
        self._lengths = np.linalg.norm(vectors, axis=1)
        products = (vectors.T @ vectors).astype(np.float64)
        self._inverse = np.linalg.pinv(products, 1e-6, hermitian=True).astype(np.float32)
        # LSA is trusted as far as it describes the documents, which is little where each is about a thing of
        # its own. `kept` is the share of the matrix's squared length that the vectors keep.
        kept = float(np.trace(products)) / total
        self.weight = min(2 * kept**2, _MOST_WEIGHT)

    def similarity(self, query: dict[Forms, float], scores: Array) -> Array:
        """(documents,): from 0 to 1. `scores` is by BM25, and 0 for a document that may not be a hit."""
        if not scores.any():
            return np.zeros(len(scores))
        best = best_first(scores, _HITS_COMPARED).tolist()
        # The query q folds in as (D'D)^-1 D' A q, where A is the matrix and D holds the documents' vectors.
        overlaps = (self._plain_cosines(query) * self._lengths).astype(np.float32)
        folded = self._inverse @ (overlaps @ self._directions)
        # It then moves half way to the best BM25 hit (Rocchio 1971), which therefore stays near the top.
        target = unit_rows(unit_rows(folded[None]) + self._directions[best[0]])[0]
        cosines = np.round((self._directions @ target).astype(np.float64), 5)  # so that copies tie
        related = (scores == 0) & (cosines >= _LEAST_COSINE)
        if related.any():
            plain = [self._plain_cosines(self._terms_of(hit)) for hit in best]
            related &= np.max(plain, axis=0) >= _LEAST_PLAIN_COSINE
        return np.where((scores > 0) | related, cosines.clip(0, 1), 0)

    def _plain_cosines(self, counts: dict[Forms, float]) -> Array:
        """(documents,): with a text that has these terms, before any dimension is dropped."""
        wanted = (
            (forms, count) for forms, count in counts.items() if self._stop_terms.isdisjoint(forms.split(OR))
        )
        weights = {forms: formulas.weigh(count, self._scorer.idf_of(forms)) for forms, count in wanted}
        return self._scorer.score(weights, {}).values * self._norms / (math.hypot(*weights.values()) or 1)

    def _terms_of(self, document: int) -> dict[Forms, float]:
        batch, counts = self._index.batch([document]), Counter[Forms]()
        for terms, count in zip(
            word_terms(batch.normal_forms.tolist(), self._analysis), batch.words.count.tolist(), strict=True
        ):
            for term in terms:
                counts[term] += count
        return {forms: 1 + math.log(count) for forms, count in counts.most_common(_MOST_TERMS_COMPARED)}
