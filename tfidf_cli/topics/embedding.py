"""Places documents in a few dimensions, so that those on one subject lie together even if they
share no word.
"""

import math

import numpy as np

from tfidf_cli.arrays import Array, owners
from tfidf_cli.vectors.cosines import neighbours
from tfidf_cli.vectors.lsa import lsa, unit_rows
from tfidf_cli.vectors.matrix import Matrix

_NEIGHBOURS_WEIGHT, _SMOOTHING_STEPS = 2, 2


def embedded(
    matrix: Matrix, dimensions: int, nearest: int, threads: int, fewest_dimensions: int = 0
) -> tuple[Array, Matrix]:
    """A point of length 1 for each row, and the graph that links each row to its nearest ones.

    A small corpus gets fewer dimensions and neighbours than are asked for.
    """
    from scipy import sparse

    root = math.isqrt(matrix.shape[0])
    graph = sparse.vstack(list(neighbours(matrix, matrix, min(nearest, root), threads)), "csr")
    graph = graph + graph.T
    return _smoothed(lsa(matrix, max(min(dimensions, 2 * root), fewest_dimensions))[0], graph), graph


def _smoothed(vectors: Array, graph: Matrix) -> Array:
    """Each vector drawn towards its neighbours', which supply the words that a short text lacks."""
    points = own = unit_rows(vectors)
    degrees = np.maximum(graph.sum(axis=1).A, 1e-12)
    for _ in range(_SMOOTHING_STEPS):
        points = unit_rows(own + _NEIGHBOURS_WEIGHT * (graph @ points) / degrees)
    return points.astype(np.float32)


def at_most(count: int, rows: Array) -> Array:
    """A seeded sample of the rows, in their order."""
    return (
        rows if len(rows) <= count else np.sort(np.random.default_rng(0).choice(rows, count, replace=False))
    )


def shared_terms_only(matrix: Matrix, copies: Array) -> Matrix:
    """Each row stands for this many documents. A term of one document says nothing about the others."""
    df = np.bincount(matrix.indices, copies[owners(matrix.indptr)], matrix.shape[1])
    return unit_length(matrix[:, np.flatnonzero(df > 1)])


def unit_length(matrix: Matrix) -> Matrix:
    matrix = matrix.tocsr(copy=True)
    rows = owners(matrix.indptr)
    matrix.data /= np.sqrt(np.bincount(rows, matrix.data**2))[rows]
    return matrix
