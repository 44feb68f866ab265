"""Sorts the rows of a document-term matrix into topics."""

import numpy as np

from tfidf_cli.arrays import Array, owners
from tfidf_cli.topics.embedding import at_most, embedded, shared_terms_only, unit_length
from tfidf_cli.topics.kmeans import consensus, membership
from tfidf_cli.topics.merging import merged
from tfidf_cli.vectors.lsa import unit_rows
from tfidf_cli.vectors.matrix import Matrix
from tfidf_cli.vectors.near_copies import distinct_rows

NO_TOPIC = -1
_SAMPLE = 10_000  # documents that the topics are learnt from; the rest join the nearest
_DIMENSIONS, _NEIGHBOURS = 40, 30  # at most; a small corpus gets fewer
_FEWEST_IN_LANGUAGE, _LEAST_SHARE_OF_LANGUAGE = 4, 0.02
_COUNTS_TRIED = (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 16, 18, 20, 24, 30)
_PATIENCE = 4  # counts tried after the best so far
_LIKENESS_COST = 0.15  # modularity lost if two topics have the same centre
_AS_GOOD = 0.02  # modularity
_STARTS, _STARTS_WHILE_CHOOSING = 12, 4
_POINTS_WHILE_CHOOSING = 4000
_LOOSEST_FIT = 0.25  # of the median in the topic
_LOOSE_WITHOUT_A_WORD = 0.5  # of the median in all topics


def cluster(
    matrix: Matrix, count: int | None, threads: int = 1, languages: Array | None = None
) -> tuple[Array, Array]:
    """Each row's topic, or NO_TOPIC, and its cosine with the topic's other documents taken together.

    Rows have length 1 or 0. Topics are numbered from 0, largest first.
    """
    labels, fit = np.full(matrix.shape[0], NO_TOPIC), np.zeros(matrix.shape[0])
    piles = _by_language(np.zeros(len(labels), int) if languages is None else languages, count)
    for rows, own_count in zip(piles, _shared_out(count, list(map(len, piles))), strict=True):
        own, fit[rows] = _cluster_pile(matrix[rows] if len(piles) > 1 else matrix, own_count, threads)
        labels[rows] = np.where(own == NO_TOPIC, NO_TOPIC, own + labels.max() + 1)
    return by_size(labels), fit


def _by_language(languages: Array, count: int | None) -> list[Array]:
    """Two languages share no words, so a mixed pile would be divided by language, which says nothing.

    Each language is therefore sorted by itself. One that has few documents stays with the commonest.
    """
    numbers, sizes = np.unique(languages, return_counts=True)
    order = np.argsort(-sizes, kind="stable")
    least = max(_FEWEST_IN_LANGUAGE, _LEAST_SHARE_OF_LANGUAGE * len(languages))
    others = [number for number in numbers[order[1:]] if sizes[numbers == number] >= least]
    others = others[: count - 1] if count else others
    return [np.flatnonzero(~np.isin(languages, others)), *(np.flatnonzero(languages == n) for n in others)]


def _shared_out(count: int | None, sizes: list[int]) -> list[int | None]:
    """Each pile gets one topic, and the others go by size."""
    if not count:
        return [None] * len(sizes)
    counts = np.ones(len(sizes), int)
    for _ in range(count - len(sizes)):
        counts[np.argmax(np.array(sizes) / (counts + 0.5))] += 1
    return counts.tolist()


def _cluster_pile(matrix: Matrix, count: int | None, threads: int) -> tuple[Array, Array]:
    # Copies count once, or a stock phrase would have only itself for neighbours.
    firsts, sets = distinct_rows(matrix)
    matrix, copies = matrix[firsts], np.bincount(sets)
    sample = _sample(matrix, copies)
    labels, fit = np.full(len(firsts), NO_TOPIC), np.zeros(len(firsts))
    if len(sample):
        found = _partition(shared_terms_only(matrix[sample], copies[sample]), count, threads)
        centres = unit_length(membership(found).T @ matrix[sample]).T.tocsr()  # terms x topics
        labels = np.asarray((matrix @ centres).argmax(axis=1)).ravel()
        labels[sample] = found
        fit = fit_of(matrix, labels, copies)
        for topic in np.unique(labels):
            members = np.flatnonzero(labels == topic)
            # The median is the sample's, since the rest may be mostly empty rows.
            floor = _LOOSEST_FIT * np.median(fit[sample[found == topic]])
            labels[members[fit[members] <= floor]] = NO_TOPIC
    return labels[sets], np.where(labels == NO_TOPIC, 0, fit)[sets]


def _sample(matrix: Matrix, copies: Array) -> Array:
    """Rows that share a term with another document."""
    rows = at_most(_SAMPLE, np.flatnonzero(np.diff(shared_terms_only(matrix, copies).indptr)))
    return rows[np.diff(shared_terms_only(matrix[rows], copies[rows]).indptr) > 0]


def _partition(matrix: Matrix, count: int | None, threads: int) -> Array:
    points, graph = embedded(matrix, _DIMENSIONS, _NEIGHBOURS, threads, fewest_dimensions=2 * (count or 0))
    labels = consensus(points, count or _best_count(points, graph), _STARTS)
    return labels if count else merged(matrix, labels)


def _best_count(points: Array, graph: Matrix) -> int:
    some = at_most(_POINTS_WHILE_CHOOSING, np.arange(len(points)))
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


def fit_of(matrix: Matrix, labels: Array, copies: Array) -> Array:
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
    return np.clip((dots - itself) / np.sqrt(np.maximum(squares, 1e-4)), 0, 1).round(9)


def without_loose(labels: Array, fit: Array, has_word: Array) -> Array:
    """A member that has none of its topic's words, and fits worse than most members do, would swell
    a share.
    """
    placed = labels != NO_TOPIC
    floor = _LOOSE_WITHOUT_A_WORD * np.median(fit[placed]) if placed.any() else 0
    return np.where(has_word | (fit >= floor), labels, NO_TOPIC)


def by_size(labels: Array) -> Array:
    """Topics numbered by falling size, and then by their first document."""
    placed = labels != NO_TOPIC
    _, firsts, topics, sizes = np.unique(labels[placed], True, True, True)
    labels[placed] = np.argsort(np.lexsort((firsts, -sizes)))[topics]
    return labels
