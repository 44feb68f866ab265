"""Builds the design matrix for a model that is a sum of look-up tables.

The matrix has one row for each example, with a 1 at the cell that the example uses in each table.
"""

from collections.abc import Iterable

import numpy as np
from scipy import sparse

from tfidf_cli.arrays import Floats, Indices

_EXAMPLES_PER_COMBINATION = 12


class Design:
    """A design matrix that is stored as the product of two sparse ones, for speed.

    Few combinations of cells occur, so several tables are summed once for each combination and then looked up
    as one table.
    """

    def __init__(self, columns: Iterable[Indices], sizes: Iterable[int]) -> None:
        """For each table, `columns` has every example's cell in it, and `sizes` has its number of cells."""
        # Each group joins several tables. It has the number of each example's combination of cells, and the
        # cells of each combination.
        groups: list[tuple[Indices, Indices]] = []
        first = 0
        for column, size in zip(columns, sizes, strict=True):
            if groups:
                numbers, cells = groups[-1]
                pairs = numbers * size + column
                occurs = np.zeros(len(cells) * size, bool)
                occurs[pairs] = True
                found = occurs.nonzero()[0]
            if groups and len(found) * _EXAMPLES_PER_COMBINATION <= len(column):
                places = np.empty(len(occurs), np.intp)
                places[found] = np.arange(len(found))
                groups[-1] = places[pairs], np.column_stack((cells[found // size], first + found % size))
            else:
                groups.append((column.astype(np.intp), first + np.arange(size)[:, None]))
            first += size
        starts = np.cumsum([0, *(len(cells) for _, cells in groups)])
        chosen = np.stack([numbers for numbers, _ in groups], axis=1) + starts[:-1]
        self._combinations = _ones(chosen, starts[-1])
        self._cells = sparse.vstack([_ones(cells, first) for _, cells in groups], "csr")
        self._transposes = self._cells.T, self._combinations.T

    def by_example(self, by_cell: Floats) -> Floats:
        """Returns, for each example, the sum of the values of its cells."""
        return self._combinations @ (self._cells @ by_cell)

    def by_cell(self, by_example: Floats) -> Floats:
        """Returns, for each cell, the sum of the values of the examples that use it."""
        cells, combinations = self._transposes
        return cells @ (combinations @ by_example)


def _ones(columns: Indices, width: int) -> sparse.csr_array:
    """Returns a matrix with ones in the given columns of each row. Its indices have 32 bits, for speed."""
    ends = np.arange(0, columns.size + 1, columns.shape[1], dtype=np.int32)
    ones = np.ones(columns.size, np.float32)
    return sparse.csr_array((ones, columns.ravel().astype(np.int32), ends), (len(columns), width))
