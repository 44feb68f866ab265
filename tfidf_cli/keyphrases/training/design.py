"""The design matrix of a sum of look-up tables: a row for each example, with a 1 at each of its cells."""

from collections.abc import Iterable

import numpy as np
from scipy import sparse

from tfidf_cli.arrays import Array

_EXAMPLES_PER_COMBINATION = 12


class Design:
    """Few combinations of cells occur, so several tables are summed once for each and looked up as one."""

    def __init__(self, columns: Iterable[Array], sizes: Iterable[int]) -> None:
        """For each table: every example's cell in it, and its number of cells."""
        groups: list[tuple[Array, Array]] = []  # each example's combination, and each combination's cells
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

    def by_example(self, by_cell: Array) -> Array:
        """The sum of the values of each example's cells."""
        return self._combinations @ (self._cells @ by_cell)

    def by_cell(self, by_example: Array) -> Array:
        """The sum of the values of each cell's examples."""
        cells, combinations = self._transposes
        return cells @ (combinations @ by_example)


def _ones(columns: Array, width: int) -> sparse.csr_array:
    """`columns` is (rows, ones in a row). Narrow indices are quicker to go over."""
    ends = np.arange(0, columns.size + 1, columns.shape[1], dtype=np.int32)
    ones = np.ones(columns.size, np.float32)
    return sparse.csr_array((ones, columns.ravel().astype(np.int32), ends), (len(columns), width))
