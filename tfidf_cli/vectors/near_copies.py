"""Groups of near copies, by cosine. Every row given has length 1 or 0."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from tfidf_cli.arrays import Array, owners
from tfidf_cli.engine.workers import threaded_map
from tfidf_cli.vectors.cosines import ROUNDING, blocks, pair_cosines, product_sizes, without_cells
from tfidf_cli.vectors.matrix import Matrix
from tfidf_cli.vectors.pruning import likely_neighbours

# With more likely pairs than this share of a block, one product is quicker than a check of each pair.
_CROWDED = 0.1
EXACT_UP_TO = 150_000  # Up to this many distinct documents, finding every link is the quicker way.
_LINKS_EACH = 50

Links = tuple[Array, Array, Array]  # These are the two rows of each close pair, and their cosine.


def distinct_rows(matrix: Matrix) -> tuple[Array, Array]:
    """The first row of each set of equal rows, and for every row the number of its set."""
    numbers: dict[bytes, int] = {}
    # Rounded, since the same weights added in another order give a norm that differs in its last bit.
    cells = np.column_stack((matrix.indices.astype(np.int32), matrix.data.astype(np.float32).view(np.int32)))
    rows = (cells[start:end].tobytes() for start, end in pairwise(matrix.indptr.tolist()))
    sets = np.array([numbers.setdefault(row, len(numbers)) for row in rows], int)
    return np.unique(sets, return_index=True)[1], sets


def near_copies(matrix: Matrix, threshold: float, threads: int) -> list[list[tuple[int, float]]]:
    """Groups linked by cosines of at least `threshold`; each member comes with its highest cosine."""
    firsts, sets = distinct_rows(matrix)
    distinct = matrix[firsts]
    group, closest = _linked(distinct, threshold, threads)
    closest[(np.bincount(sets) > 1) & (np.diff(distinct.indptr) > 0)] = 1
    rows = np.flatnonzero(closest[sets])
    groups: dict[int, list[tuple[int, float]]] = {}
    for row, number, cosine in zip(
        rows.tolist(), group[sets[rows]].tolist(), closest[sets[rows]].tolist(), strict=True
    ):
        groups.setdefault(number, []).append((row, cosine))
    return list(groups.values())


def _linked(matrix: Matrix, threshold: float, threads: int) -> tuple[Array, Array]:
    """Each row's group, and its highest cosine with another row, or 0 if that is under the threshold."""
    from scipy.sparse import coo_matrix, csgraph

    count, find_links = matrix.shape[0], _likely_links if matrix.shape[0] > EXACT_UP_TO else _all_links
    group, closest = np.arange(count), np.zeros(count)
    for rows, columns, cosines in find_links(matrix, threshold, threads):
        np.maximum.at(closest, rows, cosines)
        np.maximum.at(closest, columns, cosines)
        new = group[rows] != group[columns]
        if new.any():
            graph = coo_matrix((cosines[new], (group[rows[new]], group[columns[new]])), (count, count))
            group = csgraph.connected_components(graph, directed=False)[1][group]
    return group, closest


def _likely_links(matrix: Matrix, threshold: float, threads: int) -> Iterator[Links]:
    """Some links from each row are enough to hold a group together."""
    start = 0
    for found in likely_neighbours(matrix, matrix, _LINKS_EACH, threads):
        close = found.data >= threshold - ROUNDING
        yield start + owners(found.indptr)[close], found.indices[close], found.data[close]
        start += found.shape[0]


def _all_links(matrix: Matrix, threshold: float, threads: int) -> Iterator[Links]:
    count, lowest = matrix.shape[0], threshold - ROUNDING
    rare, left_out = _without_commonest_terms(matrix, 0.6 * threshold)
    by_term = matrix.T.tocsr()

    def links(block: slice) -> Links:
        # What the common terms can add is at most their norm, so few pairs need the exact cosine.
        partial = (rare[block] @ by_term).tocoo()
        rows, columns = partial.row + block.start, partial.col
        likely = (partial.data + left_out[rows] >= lowest) & (columns > rows)
        rows, columns = rows[likely], columns[likely]
        if len(rows) > _CROWDED * count * partial.shape[0]:
            cosines = (matrix[block] @ by_term).toarray()[rows - block.start, columns]
        else:
            cosines = pair_cosines(matrix, rows, matrix, columns)
        close = cosines >= lowest
        return rows[close], columns[close], np.minimum(cosines[close], 1)

    return threaded_map(links, blocks(product_sizes(rare, by_term)), threads)


def _without_commonest_terms(matrix: Matrix, most_norm: float) -> tuple[Matrix, Array]:
    rows = owners(matrix.indptr)
    df = np.bincount(matrix.indices, minlength=matrix.shape[1])
    order = np.lexsort((-df[matrix.indices], rows))
    running = np.concatenate(([0], np.cumsum(matrix.data[order] ** 2)))
    dropped = order[running[1:] - running[matrix.indptr[rows]] < most_norm**2]
    rare = without_cells(matrix, dropped)
    return rare, np.sqrt(np.bincount(rows[dropped], matrix.data[dropped] ** 2, matrix.shape[0]))
