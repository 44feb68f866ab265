"""Nearest neighbours and near copies by cosine, a block of rows at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tfidf_cli.arrays import Array, owners
from tfidf_cli.engine.parallel import threaded_map
from tfidf_cli.vectors.matrix import Matrix, Vectors

DUPLICATE_THRESHOLD = 0.9
_SHARED_TERMS = 5
_CELLS_IN_BLOCK = 4_000_000
_ROUNDING = 1e-9
_PAIRS_AT_ONCE = 10_000


@dataclass(slots=True)
class Neighbour:
    id: str
    score: float
    terms: list[str]  # the shared terms that count most
    position: int = field(repr=False)  # in the corpus; ids need not be unique


@dataclass(slots=True)
class Similar:
    id: str
    similar: list[Neighbour]
    fields: dict[str, Any] = field(repr=False)


@dataclass(slots=True)
class Copy:
    id: str
    score: float  # its highest cosine with another of its group
    fields: dict[str, Any] = field(repr=False)


def similar(queries: Vectors, corpus: Vectors, k: int, threads: int) -> Iterator[Similar]:
    for row, found in enumerate(nearest(queries.matrix, corpus.matrix, k, threads)):
        shared = shared_terms(
            queries.matrix, row, corpus.matrix, [other for other, _ in found], _SHARED_TERMS
        )
        neighbours = [
            Neighbour(corpus.ids[other], score, [corpus.terms[column] for column in columns], other)
            for (other, score), columns in zip(found, shared, strict=True)
        ]
        yield Similar(queries.ids[row], neighbours, queries.fields[row])


def duplicates(corpus: Vectors, threshold: float, threads: int) -> list[list[Copy]]:
    groups = near_copies(corpus.matrix, threshold, threads)
    return [[Copy(corpus.ids[row], score, corpus.fields[row]) for row, score in group] for group in groups]


def _blocks(rows: int, columns: int) -> Iterator[slice]:
    step = max(_CELLS_IN_BLOCK // max(columns, 1), 1)
    return (slice(start, min(start + step, rows)) for start in range(0, rows, step))


def nearest(queries: Matrix, corpus: Matrix, k: int, threads: int) -> Iterator[list[tuple[int, float]]]:
    """For each query row, the corpus's rows by falling cosine. A document is not its own neighbour."""
    by_term = corpus.T.tocsr()

    def of_block(block: slice) -> list[list[tuple[int, float]]]:
        found = []
        for row, cosines in enumerate((queries[block] @ by_term).toarray(), block.start):
            if queries is corpus:
                cosines[row] = 0
            floor = np.partition(cosines, -k)[-k] if len(cosines) > k else 0
            best = np.flatnonzero(cosines >= max(floor, _ROUNDING))
            best = best[np.argsort(-cosines[best], kind="stable")[:k]]
            found.append(list(zip(best.tolist(), np.minimum(cosines[best], 1).tolist(), strict=True)))
        return found

    for found in threaded_map(of_block, _blocks(queries.shape[0], corpus.shape[0]), threads):
        yield from found


def shared_terms(query: Matrix, row: int, corpus: Matrix, others: list[int], most: int) -> list[list[int]]:
    """For each of the others, the columns that add most to its cosine with the query's row."""
    own = slice(query.indptr[row], query.indptr[row + 1])
    columns, weights = query.indices[own], query.data[own]
    shared = []
    for other in others:
        theirs = slice(corpus.indptr[other], corpus.indptr[other + 1])
        places = np.minimum(columns.searchsorted(corpus.indices[theirs]), len(columns) - 1)
        products = weights[places] * corpus.data[theirs] * (columns[places] == corpus.indices[theirs])
        best = (-products).argsort(kind="stable")[:most]
        shared.append(columns[places[best[products[best] > 0]]].tolist())
    return shared


def near_copies(matrix: Matrix, threshold: float, threads: int) -> list[list[tuple[int, float]]]:
    """Groups linked by cosines of at least `threshold`; each member comes with its highest cosine."""
    from scipy.sparse import coo_matrix, csgraph

    count = matrix.shape[0]
    rare, left_out = _without_commonest_terms(matrix, 0.6 * threshold)
    by_term = matrix.T.tocsr()

    def links(block: slice) -> tuple[Array, Array, Array]:
        # What the common terms can add is at most their norm, so few pairs need the exact cosine.
        partial = (rare[block] @ by_term).tocoo()
        rows, columns = partial.row + block.start, partial.col
        likely = (partial.data + left_out[rows] >= threshold - _ROUNDING) & (columns > rows)
        rows, columns = rows[likely], columns[likely]
        cosines = np.zeros(len(rows))
        for start in range(0, len(rows), _PAIRS_AT_ONCE):
            some = slice(start, start + _PAIRS_AT_ONCE)
            cosines[some] = matrix[rows[some]].multiply(matrix[columns[some]]).sum(axis=1).A1
        close = cosines >= threshold - _ROUNDING
        return rows[close], columns[close], np.minimum(cosines[close], 1)

    group, closest = np.arange(count), np.zeros(count)
    for rows, columns, cosines in threaded_map(links, _blocks(count, count), threads):
        if len(rows):
            np.maximum.at(closest, np.concatenate((rows, columns)), np.tile(cosines, 2))
            graph = coo_matrix((cosines, (group[rows], group[columns])), (count, count))
            group = csgraph.connected_components(graph, directed=False)[1][group]
    groups: dict[int, list[tuple[int, float]]] = {}
    for row in np.flatnonzero(closest).tolist():
        groups.setdefault(group[row], []).append((row, float(closest[row])))
    return list(groups.values())


def _without_commonest_terms(matrix: Matrix, most_norm: float) -> tuple[Matrix, Array]:
    rows = owners(matrix.indptr)
    df = np.bincount(matrix.indices, minlength=matrix.shape[1])
    order = np.lexsort((-df[matrix.indices], rows))
    running = np.concatenate(([0], np.cumsum(matrix.data[order] ** 2)))
    dropped = order[running[1:] - running[matrix.indptr[rows]] < most_norm**2]
    rare = matrix.copy()
    rare.data[dropped] = 0
    rare.eliminate_zeros()
    return rare, np.sqrt(np.bincount(rows[dropped], matrix.data[dropped] ** 2, matrix.shape[0]))
