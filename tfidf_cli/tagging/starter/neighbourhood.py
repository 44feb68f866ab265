"""Which posts are on the same topics, by the graph and the space in which `tfidf topics` finds them."""

import numpy as np
from scipy import sparse

from tfidf_cli.arrays import Array
from tfidf_cli.topics.embedding import at_most, embedded, unit_length
from tfidf_cli.vectors.lsa import unit_rows
from tfidf_cli.vectors.matrix import Matrix

_SAMPLE, _DIMENSIONS, _NEIGHBOURS = 10_000, 40, 30


class Neighbourhood:
    """On a very large site, only a sample of the posts have neighbours. Each method takes posts x tags."""

    def __init__(self, vectors: Matrix) -> None:
        rows = at_most(_SAMPLE, np.flatnonzero(vectors.getnnz(axis=1)))
        self._sample = sparse.identity(vectors.shape[0], format="csr")[rows]
        points, self._graph = embedded(unit_length(vectors[rows]), _DIMENSIONS, _NEIGHBOURS, threads=1)
        self._points = points - points.mean(axis=0)

    def support(self, weights: Matrix) -> Matrix:
        """Each tag's mean weight in the posts that are nearest to each post."""
        shares = sparse.diags(1 / np.maximum(self._graph.sum(axis=1).A1, 1e-9)) @ self._graph
        return self._sample.T @ (shares @ (self._sample @ weights))

    def centres(self, weights: Matrix) -> Array:
        """For each tag, the direction in which its posts lie from the middle of the site."""
        return unit_rows((self._sample @ weights).power(2).T @ self._points)
