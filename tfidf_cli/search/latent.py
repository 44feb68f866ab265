"""The half of hybrid scoring that finds documents without the query's words: cosines in an LSA space."""

import zlib

import numpy as np

from tfidf_cli.arrays import Array
from tfidf_cli.search.postings import Postings
from tfidf_cli.search.scoring import Forms, Scorer, SearchSettings
from tfidf_cli.statistics import formulas
from tfidf_cli.vectors.lsa import lsa, unit_rows

LSA = "(LSA)"  # its name in an explanation
_DIMENSIONS = 150
_DOCUMENTS_PER_DIMENSION = 3  # with a dimension for each document, no two words would come together
_MOST_POSTINGS_FITTED = 2_000_000  # a larger corpus is fitted on a sample
_SHORTEST_VECTOR = 0.05  # of a document of length 1. The direction of a shorter one is noise
_LEAST_COSINE = 0.4  # for a document that has none of the query's words
_MOST_WEIGHT = 0.5


def fit(postings: Postings) -> bytes:
    """The documents' vectors, a byte a dimension. The terms' vectors follow from them, and are not stored."""
    from scipy import sparse

    scorer, total = Scorer(postings, SearchSettings()), postings.documents
    squares = np.zeros(total)
    cells = [(np.zeros(0, np.float32), np.zeros(0, np.int32), np.zeros(0, np.int32))]
    for own, terms, df in postings.everything():
        weights = formulas.weigh(scorer.tf_of(own), formulas.idf_of("bm25", total, df))
        np.add.at(squares, own[0], weights**2)
        shared = df > 1  # a word of one document says nothing about others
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
    def __init__(self, postings: Postings, fitted: bytes) -> None:
        self._scorer, total, data = (
            Scorer(postings, SearchSettings()),
            postings.documents,
            zlib.decompress(fitted),
        )
        norms, steps = np.frombuffer(data, "<f4", 2 * total).reshape(2, total)
        vectors = np.frombuffer(data[8 * total :], np.int8).reshape(total, -1) * steps[:, None]
        self._directions = unit_rows(vectors)  # (documents, dimensions)
        self._scales = norms * np.linalg.norm(vectors, axis=1)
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
        weighed = {
            forms: formulas.weigh(own, self._scorer.weighed(forms).idf) for forms, own in query.items()
        }
        overlaps = self._scorer.score(weighed, {}).values * self._scales
        # The query q folds in as (D'D)^-1 D' A q, where A is the matrix and D holds the documents' vectors.
        folded = self._inverse @ ((overlaps / (overlaps.max() or 1)).astype(np.float32) @ self._directions)
        # It then moves half way to the best BM25 hit (Rocchio 1971), which therefore stays near the top.
        target = unit_rows(unit_rows(folded[None]) + self._directions[scores.argmax()])[0]
        cosines = np.round((self._directions @ target).astype(np.float64), 5)  # so that copies tie
        return np.where((scores > 0) | (cosines >= _LEAST_COSINE), cosines.clip(0, 1), 0)
