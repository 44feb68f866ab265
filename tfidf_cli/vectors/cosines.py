"""Nearest neighbours by cosine, a block of rows at a time. Every row given has length 1 or 0."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from tfidf_cli.arrays import Array, bounds_of, owners, ranks_within
from tfidf_cli.engine.workers import threaded_map
from tfidf_cli.vectors.matrix import Matrix

ROUNDING = 1e-9
_CELLS_IN_BLOCK = 2_000_000


def blocks(costs: Array) -> list[slice]:
    """Runs of rows whose costs, in cells held at once, add up to about one block."""
    starts = np.unique(bounds_of(costs)[:-1] // _CELLS_IN_BLOCK, return_index=True)[1]
    return [slice(*ends) for ends in pairwise([*starts.tolist(), len(costs)])]


def product_sizes(queries: Matrix, by_term: Matrix) -> Array:
    """For each query, an upper bound on the documents that share a term with it."""
    running = bounds_of(np.diff(by_term.indptr)[queries.indices])
    return np.minimum(np.diff(running[queries.indptr]), by_term.shape[1])


def neighbours(
    queries: Matrix, corpus: Matrix, k: int, threads: int = 1, itself: Array | None = None
) -> Iterator[Matrix]:
    """For each block of queries, a sparse matrix (block x corpus) of each query's k highest cosines.

    A row's entries are stored best first, and in the corpus's order where they tie. `itself` gives the
    row of the corpus that each query is, or -1: a document is not its own neighbour.
    """
    by_term, own = corpus.T.tocsr(), own_rows(queries, corpus, itself)
    return threaded_map(
        lambda block: best_in_block(queries[block] @ by_term, k, own[block]),
        blocks(product_sizes(queries, by_term)),
        threads,
    )


def own_rows(queries: Matrix, corpus: Matrix, itself: Array | None) -> Array:
    if itself is not None:
        return itself
    return np.arange(corpus.shape[0]) if queries is corpus else np.full(queries.shape[0], -1)


def best_in_block(product: Matrix, k: int, itself: Array) -> Matrix:
    """The k highest cosines of each row, best first, without the column that `itself` has for the row."""
    from scipy import sparse

    columns, cosines = product.indices, product.data
    kept = [np.zeros(0, int)]
    for own, (start, end) in zip(itself.tolist(), pairwise(product.indptr.tolist()), strict=True):
        kept.append(start + _highest(cosines[start:end], columns[start:end], k + (own >= 0)))
    places = np.concatenate(kept)
    rows = product.indptr.searchsorted(places, "right") - 1
    other = (columns[places] != itself[rows]) & (cosines[places] >= ROUNDING)
    rows, places = rows[other], places[other]
    order = np.lexsort((columns[places], -cosines[places], rows))
    places = places[order][ranks_within(rows) < k]
    bounds = bounds_of(np.minimum(np.bincount(rows, minlength=product.shape[0]), k))
    return sparse.csr_matrix((np.minimum(cosines[places], 1), columns[places], bounds), product.shape)


def _highest(values: Array, columns: Array, k: int) -> Array:
    """The places of the k highest values, in any order. The lowest columns win a tie."""
    if len(values) <= k:
        return np.arange(len(values))
    floor = np.partition(values, -k)[-k]
    places = (values >= floor).nonzero()[0]
    if len(places) > k:
        places = places[np.argpartition(np.where(values[places] > floor, -1, columns[places]), k)[:k]]
    return places


def term_products(left: Matrix, rows: Array, right: Matrix, others: Array) -> Iterator[Matrix]:
    """Sparse blocks (pairs x terms) of what each term adds to the cosine of left[row] and right[other]."""
    for block in blocks(np.diff(left.indptr)[rows] + np.diff(right.indptr)[others]):
        yield left[rows[block]].multiply(right[others[block]])


def pair_cosines(left: Matrix, rows: Array, right: Matrix, others: Array) -> Array:
    """The cosine of each left[row] and right[other].

    Terms are added in the same order as in a matrix product, so that both ways give the same last digit.
    """
    ones = np.ones(left.shape[1])
    sums = (products @ ones for products in term_products(left, rows, right, others))
    return np.concatenate((np.zeros(0), *sums))


def without_cells(matrix: Matrix, places: Array) -> Matrix:
    """`places` are positions in `matrix.data`."""
    rest = matrix.copy()
    rest.data[places] = 0
    rest.eliminate_zeros()
    return rest


def shared_terms(queries: Matrix, corpus: Matrix, found: Matrix, most: int) -> Iterator[list[int]]:
    """For each entry of a block from `neighbours`, the columns that add most to its cosine."""
    for products in term_products(queries, owners(found.indptr), corpus, found.indices):
        starts, pairs, values = products.indptr[:-1], owners(products.indptr), products.data
        best = np.zeros((len(starts), most), int)
        for rank in range(most):
            highest = np.flatnonzero(values == np.maximum.reduceat(values, starts)[pairs])
            firsts = highest[highest.searchsorted(starts)]
            best[:, rank], values[firsts] = products.indices[firsts], 0
        for columns, size in zip(best.tolist(), np.diff(products.indptr).tolist(), strict=True):
            yield columns[:size]
