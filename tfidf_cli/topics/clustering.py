"""Sorts the rows of a document-term matrix into topics."""

import math

import numpy as np

from tfidf_cli.arrays import Array, owners
from tfidf_cli.topics.kmeans import consensus, membership
from tfidf_cli.vectors.cosines import neighbours
from tfidf_cli.vectors.lsa import lsa, unit_rows
from tfidf_cli.vectors.matrix import Matrix
from tfidf_cli.vectors.near_copies import distinct_rows

NO_TOPIC = -1
_SAMPLE = 10_000  # documents that the topics are learnt from; the rest join the nearest
_DIMENSIONS, _NEIGHBOURS = 40, 30  # at most; a small corpus gets fewer
_NEIGHBOURS_WEIGHT, _SMOOTHING_STEPS = 2, 2
_COUNTS_TRIED = (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 16, 18, 20, 24, 30)
_PATIENCE = 4  # counts tried after the best so far
_LIKENESS_COST = 0.15  # modularity lost if two topics have the same centre
_AS_GOOD = 0.02  # modularity
_STARTS, _STARTS_WHILE_CHOOSING = 12, 4
_POINTS_WHILE_CHOOSING = 4000
_LOOSEST_FIT = 0.25  # of the median in the topic


def cluster(matrix: Matrix, count: int | None, threads: int = 1) -> tuple[Array, Array]:
    """Each row's topic, or NO_TOPIC, and its cosine with the topic's other documents taken together.

    Rows have length 1 or 0. Topics are numbered from 0, largest first.
    """
    # Copies count once, or a stock phrase would have only itself for neighbours.
    firsts, sets = distinct_rows(matrix)
    matrix, copies = matrix[firsts], np.bincount(sets)
    sample = _sample(matrix, copies)
    labels, fit = np.full(len(firsts), NO_TOPIC), np.zeros(len(firsts))
    if len(sample):
        found = _partition(_shared_terms_only(matrix[sample], copies[sample]), count, threads)
        centres = _unit(membership(found).T @ matrix[sample]).T.tocsr()  # terms x topics
        labels = np.asarray((matrix @ centres).argmax(axis=1)).ravel()
        labels[sample] = found
        fit = _fit(matrix, labels, copies)
        for topic in np.unique(labels):
            members = np.flatnonzero(labels == topic)
            # The median is the sample's, since the rest may be mostly empty rows.
            floor = _LOOSEST_FIT * np.median(fit[sample[found == topic]])
            labels[members[fit[members] <= floor]] = NO_TOPIC
    return _by_size(labels[sets]), np.where(labels == NO_TOPIC, 0, fit)[sets]


def _sample(matrix: Matrix, copies: Array) -> Array:
    """Rows that share a term with another document."""
    rows = _at_most(_SAMPLE, np.flatnonzero(np.diff(_shared_terms_only(matrix, copies).indptr)))
    return rows[np.diff(_shared_terms_only(matrix[rows], copies[rows]).indptr) > 0]


def _at_most(count: int, rows: Array) -> Array:
    return (
        rows if len(rows) <= count else np.sort(np.random.default_rng(0).choice(rows, count, replace=False))
    )


def _shared_terms_only(matrix: Matrix, copies: Array) -> Matrix:
    df = np.bincount(matrix.indices, copies[owners(matrix.indptr)], matrix.shape[1])
    return _unit(matrix[:, np.flatnonzero(df > 1)])


def _unit(matrix: Matrix) -> Matrix:
    matrix = matrix.tocsr(copy=True)
    rows = owners(matrix.indptr)
    matrix.data /= np.sqrt(np.bincount(rows, matrix.data**2))[rows]
    return matrix


def _partition(matrix: Matrix, count: int | None, threads: int) -> Array:
    from scipy import sparse

    root = math.isqrt(matrix.shape[0])
    graph = sparse.vstack(list(neighbours(matrix, matrix, min(_NEIGHBOURS, root), threads)), "csr")
    graph = graph + graph.T
    points = _smoothed(lsa(matrix, max(min(_DIMENSIONS, 2 * root), 2 * (count or 0)))[0], graph)
    return consensus(points, count or _best_count(points, graph), _STARTS)


def _smoothed(vectors: Array, graph: Matrix) -> Array:
    """Each vector drawn towards its neighbours', which supply the words that a short text lacks."""
    points = own = unit_rows(vectors)
    degrees = np.maximum(graph.sum(axis=1).A, 1e-12)
    for _ in range(_SMOOTHING_STEPS):
        points = unit_rows(own + _NEIGHBOURS_WEIGHT * (graph @ points) / degrees)
    return points.astype(np.float32)


def _best_count(points: Array, graph: Matrix) -> int:
    some = _at_most(_POINTS_WHILE_CHOOSING, np.arange(len(points)))
    points, graph = points[some], graph[some][:, some]
    if not graph.nnz:
        return min(len(points), _COUNTS_TRIED[-1])  # unrelated texts, each with its copies
    scores: list[float] = []
    for count in _COUNTS_TRIED:
        labels = consensus(points, count, _STARTS_WHILE_CHOOSING)
        # Modularity alone would cut one large subject into halves that say the same.
        centres = unit_rows(membership(labels).T @ points)
        scores.append(modularity(graph, labels) - _LIKENESS_COST * np.triu(centres @ centres.T, 1).max())
        if len(scores) - np.argmax(scores) > _PATIENCE:
            break
    # Of counts that do about as well, the highest: two subjects in one topic cannot be named.
    return _COUNTS_TRIED[np.flatnonzero(np.array(scores) >= max(scores) - _AS_GOOD)[-1]]


def modularity(graph: Matrix, labels: Array) -> float:
    """The share of a symmetric graph's weight inside topics, less what chance gives (Newman 2004)."""
    member = membership(labels)
    between = (member.T @ graph @ member).toarray() / graph.sum()  # topics x topics
    return float(between.trace() - (between.sum(axis=1) ** 2).sum())


def _fit(matrix: Matrix, labels: Array, copies: Array) -> Array:
    """Each row's cosine with the sum of the other rows of its topic. Its copies are one such row."""
    sums = (membership(labels).T @ matrix).tocsr()  # topics x terms
    sums.sort_indices()
    rows = owners(matrix.indptr)
    if not len(rows):
        return np.zeros(len(labels))
    products = matrix.data * np.asarray(sums[labels[rows], matrix.indices]).ravel()
    dots = np.bincount(rows, products, len(labels))
    itself = (np.diff(matrix.indptr) > 0) & (copies == 1)
    squares = sums.multiply(sums).sum(axis=1).A1[labels] - itself * (2 * dots - 1)
    return np.clip(((dots - itself) / np.sqrt(np.maximum(squares, 1e-4))).round(9), 0, 1)


def _by_size(labels: Array) -> Array:
    """Topics numbered by falling size, and then by their first document."""
    placed = labels != NO_TOPIC
    _, firsts, topics, sizes = np.unique(labels[placed], True, True, True)
    labels[placed] = np.argsort(np.lexsort((firsts, -sizes)))[topics]
    return labels
