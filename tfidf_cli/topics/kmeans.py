"""Spherical k-means (Dhillon and Modha 2001), made steady by a consensus of several starts."""

import numpy as np

from tfidf_cli.arrays import Array
from tfidf_cli.vectors.matrix import Matrix

_MOST_STEPS = 40
_CANDIDATES = 3  # for each first centre
_SAME_POINT = 1e-5  # cosine distance
_FINAL_STARTS = 3


def membership(labels: Array, clusters: int | None = None) -> Matrix:
    """A sparse matrix (points x clusters) with a 1 where a point is in a cluster."""
    from scipy import sparse

    shape = None if clusters is None else (len(labels), clusters)
    return sparse.csr_matrix((np.ones(len(labels), np.float32), labels, np.arange(len(labels) + 1)), shape)


def consensus(points: Array, count: int, starts: int) -> Array:
    """The cluster of each point (a row of length 1). Fewer distinct points than `count` give fewer clusters.

    Points are clustered again by where each start put them, so that no unlucky start decides
    (Topchy, Jain and Punch 2003).
    """
    from scipy import sparse

    random = np.random.default_rng(0)
    votes = sparse.hstack([membership(_kmeans(points, count, random)[1]) for _ in range(starts)], "csr")
    votes *= starts**-0.5
    runs = [_kmeans(votes, count, random) for _ in range(_FINAL_STARTS)]
    return max(runs, key=lambda run: run[0])[1]


def _kmeans(points: Matrix, count: int, random: np.random.Generator) -> tuple[float, Array]:
    """The sum of the points' cosines with their centres, and their clusters. Points are dense or sparse."""
    centres, labels = _first_centres(points, count, random), np.zeros(0, int)
    for _ in range(_MOST_STEPS):
        cosines = points @ centres.T
        before, labels = labels, cosines.argmax(axis=1)
        if np.array_equal(before, labels):
            break
        sums = _dense(membership(labels).T @ points)
        lengths = np.linalg.norm(sums, axis=1, keepdims=True)
        np.divide(sums, lengths, out=centres[: len(sums)], where=lengths > 0)
    return float(cosines.max(axis=1).sum()), np.unique(labels, return_inverse=True)[1]


def _first_centres(points: Matrix, count: int, random: np.random.Generator) -> Array:
    """Greedy k-means++ (Arthur and Vassilvitskii 2007): each centre is drawn far from those before it."""
    distances = (_dense(abs(points).sum(axis=1)).ravel() > 0) * 2.0  # a row of zeros is never drawn
    centres: list[Array] = []
    while len(centres) < count and distances.max() > _SAME_POINT:
        drawn = _dense(points[random.choice(len(distances), _CANDIDATES, p=distances / distances.sum())])
        after = np.minimum(distances, np.maximum(1 - (points @ drawn.T).T, 0))  # candidates x points
        best = after.sum(axis=1).argmin()
        centres.append(drawn[best])
        distances = after[best]
    return np.array(centres) if centres else np.zeros((1, points.shape[1]), np.float32)


def _dense(matrix: Matrix) -> Array:
    return matrix.toarray() if hasattr(matrix, "toarray") else np.asarray(matrix)
