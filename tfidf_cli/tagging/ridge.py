"""Kernel ridge regression from documents' vectors to their tags.

A prediction is a weighted sum of the tagged documents' tags. A tagged document is predicted from the
others alone, in closed form: Rasmussen and Williams, Gaussian Processes for Machine Learning, eq. 5.12.
"""

import numpy as np
from scipy import sparse

from tfidf_cli.arrays import Array, find, owners
from tfidf_cli.vectors.matrix import Matrix

MOST_AT_ONCE = 3000  # tagged documents; with more, each document is fitted to its nearest ones
_PENALTY = 0.4
_NEIGHBOURS = 40
_QUERY_TERMS = 20  # a document's heaviest terms find its neighbours
_POSTINGS = 1000  # and each term leads to the documents in which it weighs most
_COMMON = 0.04  # a term in this share of the documents is multiplied faster in a dense array


class Ridge:
    def __init__(self, vectors: Matrix, tagged: Array) -> None:
        """`tagged` holds the rows to learn from, in order."""
        self._vectors, self._tagged = vectors, tagged
        self.is_exact = len(tagged) <= MOST_AT_ONCE
        known = vectors[tagged]
        if self.is_exact:
            is_common = known.getnnz(axis=0) > _COMMON * len(tagged)
            self._common, self._rare = np.flatnonzero(is_common), np.flatnonzero(~is_common)
            self._dense, self._sparse = known[:, self._common].toarray(), known[:, self._rare].T.tocsr()
            gram = self._cosines(tagged)
            gram[np.diag_indices_from(gram)] += _PENALTY
            self._inverse = _inverse(gram)
        else:
            self._postings = _heaviest(known.T.tocsr(), _POSTINGS)

    def _cosines(self, documents: Array) -> Array:
        rows = self._vectors[documents]
        return (
            rows[:, self._common].toarray() @ self._dense.T + (rows[:, self._rare] @ self._sparse).toarray()
        )

    def predict(self, documents: Array, tags: Matrix) -> Array:
        """documents x tags, from `tags`, which is tagged documents x tags."""
        own = find(self._tagged, documents)
        if not self.is_exact:
            return (self._local_weights(documents, own) @ tags).toarray()
        weights = np.empty((len(documents), len(self._tagged)), np.float32)
        weights[own < 0] = self._cosines(documents[own < 0]) @ self._inverse
        left_out = np.flatnonzero(own >= 0)
        weights[left_out] = self._inverse[own[left_out]] / -self._inverse.diagonal()[own[left_out], None]
        weights[left_out, own[left_out]] = 0
        return weights @ tags

    def _local_weights(self, documents: Array, own: Array) -> Matrix:
        """Local learning, as in Bottou and Vapnik (1992): one small regression for each document."""
        rough = _heaviest(self._vectors[documents], _QUERY_TERMS) @ self._postings
        rough.data[rough.indices == own[owners(rough.indptr)]] = 0
        rough.eliminate_zeros()
        nearest = _heaviest(rough, _NEIGHBOURS)
        for row, document in enumerate(documents.tolist()):
            span = slice(*nearest.indptr[row : row + 2])
            group = self._vectors[np.append(self._tagged[nearest.indices[span]], document)]
            terms, columns = np.unique(group.indices, return_inverse=True)
            dense = np.zeros((group.shape[0], len(terms)), np.float32)
            dense[owners(group.indptr), columns] = group.data
            gram = dense[:-1] @ dense.T
            nearest.data[span] = np.linalg.solve(gram[:, :-1] + _PENALTY * np.eye(len(gram)), gram[:, -1])
        return nearest


def _inverse(gram: Array) -> Array:
    """By Cholesky's method, which takes a third of the time of numpy.linalg.inv."""
    from scipy.linalg import lapack

    if not len(gram):
        return gram
    upper = lapack.spotri(lapack.spotrf(gram)[0])[0]
    return upper + np.triu(upper, 1).T


def _heaviest(matrix: Matrix, most: int) -> Matrix:
    """The largest cells of each row."""
    sizes = np.diff(matrix.indptr)
    kept = np.repeat(sizes <= most, sizes)
    for row in np.flatnonzero(sizes > most).tolist():
        start, end = matrix.indptr[row : row + 2]
        kept[start + np.argpartition(matrix.data[start:end], -most)[-most:]] = True
    bounds = np.append(0, np.cumsum(sizes.clip(max=most)))
    return sparse.csr_matrix((matrix.data[kept], matrix.indices[kept], bounds), matrix.shape)
