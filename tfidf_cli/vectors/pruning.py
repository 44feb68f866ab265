"""Nearest neighbours among very many documents, in a time that grows only in step with their number.

Nearly all the work of an exact search goes on common terms, which add little to a cosine. So each document
looks only at those that stress its most telling terms, and the likeliest of them get their exact cosine.
"""

from collections.abc import Iterator

import numpy as np

from tfidf_cli.arrays import Array, bounds_of, owners, ranks_within
from tfidf_cli.engine.workers import threaded_map
from tfidf_cli.vectors.cosines import (
    best_in_block,
    blocks,
    own_rows,
    pair_cosines,
    product_sizes,
    without_cells,
)
from tfidf_cli.vectors.matrix import Matrix

EXACT_UP_TO = 50_000  # This many documents are compared with each other in full.
_DOCUMENTS_PER_TERM = 3_000
_DOCUMENTS_PER_QUERY = 15_000
_SPARE_CANDIDATES = 90


def is_too_large(queries: Matrix, corpus: Matrix) -> bool:
    return queries.shape[0] * corpus.shape[0] > EXACT_UP_TO**2


def likely_neighbours(
    queries: Matrix,
    corpus: Matrix,
    k: int,
    threads: int,
    itself: Array | None = None,
) -> Iterator[Matrix]:
    """As `cosines.neighbours`. It may miss a neighbour, but every cosine that it gives is exact."""
    from scipy import sparse

    by_term, own = _heaviest(corpus.T.tocsr()), own_rows(queries, corpus, itself)
    telling = _most_telling(queries, by_term)

    def of_block(block: slice) -> Matrix:
        found = best_in_block(telling[block] @ by_term, k + _SPARE_CANDIDATES, own[block])
        cosines = pair_cosines(queries[block], owners(found.indptr), corpus, found.indices)
        return best_in_block(
            sparse.csr_matrix((cosines, found.indices, found.indptr), found.shape), k, own[block]
        )

    return threaded_map(of_block, blocks(product_sizes(telling, by_term)), threads)


def _heaviest(by_term: Matrix) -> Matrix:
    """Each term keeps the documents in which it weighs most."""
    terms = owners(by_term.indptr)
    order = np.lexsort((-by_term.data, terms))
    return without_cells(by_term, order[ranks_within(terms) >= _DOCUMENTS_PER_TERM])


def _most_telling(queries: Matrix, by_term: Matrix) -> Matrix:
    """Each query keeps the terms that promise most for their cost, until they lead to enough documents."""
    sizes = np.diff(by_term.indptr)
    promise = by_term.sum(axis=1).A1 / np.maximum(sizes, 1) ** 1.5
    rows = owners(queries.indptr)
    order = np.lexsort((-queries.data * promise[queries.indices], rows))
    spent = bounds_of(sizes[queries.indices[order]])
    return without_cells(queries, order[spent[:-1] - spent[queries.indptr[rows]] >= _DOCUMENTS_PER_QUERY])
