"""What is known of each distinct spelling, as columns."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from tfidf_cli.analysis.keys import keys_of_runs, shifts_by_length
from tfidf_cli.arrays import Array, bounds_of, code_points, ranges, with_room

_COLUMNS = {
    "key": np.uint64,
    "shift": np.uint64,
    "name_start": np.intp,  # in `points`
    "name_length": np.intp,
    "initial": np.uint16,  # the code point that its name starts with, or the highest that fits
    "length": np.intp,  # of its spelling; 0 for a compound
    "rarity": np.float32,
    "verbness": np.float32,
    "kind": np.uint8,
    "language": np.uint8,
    "spaced": bool,
    "capital": bool,
    "upper": bool,  # all in capitals
    "vague": bool,
}


class Forms:
    """`forms["rarity"]` is a column, indexed by form id. It has spare rows at its end, to grow into."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self.tags: list[str] = []  # jieba's, for Chinese words
        self.points: Array = np.zeros(0, np.uint32)  # the names, end to end
        self._points_used = 0
        self._columns: dict[str, Array] = {name: np.zeros(0, kind) for name, kind in _COLUMNS.items()}

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, column: str) -> Array:
        return self._columns[column]

    def points_of(self, ids: Array) -> Array:
        """The code points of these forms' names, end to end."""
        return self.points.take(ranges(self["name_start"][ids], self["name_length"][ids]))

    def add(self, names: Sequence[str], tags: Sequence[str], **columns: Any) -> None:
        """A column that is not given is zero."""
        new = slice(len(self.names), len(self.names) + len(names))
        if new.stop > len(self._columns["key"]):
            self._columns = {name: with_room(column, new.stop) for name, column in self._columns.items()}
        points, sizes = code_points("".join(names)), np.fromiter(map(len, names), np.intp, len(names))
        bounds, used = bounds_of(sizes), self._points_used
        self.points = with_room(self.points, used + len(points))
        self.points[used : used + len(points)] = points
        columns |= {
            "key": keys_of_runs(points, sizes),
            "shift": shifts_by_length(sizes),
            "name_start": bounds[:-1] + used,
            "name_length": sizes,
            "initial": np.minimum(points[bounds[:-1]], 0xFFFF),
        }
        for name, values in columns.items():
            self._columns[name][new] = values
        self.names += names
        self.tags += tags
        self._points_used += len(points)
