"""Array helpers for groups that lie end to end in one flat array."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def bounds_of(sizes: Any) -> Array:
    """Where each group starts, and where the last one ends."""
    bounds = np.zeros(len(sizes) + 1, np.int64)
    bounds[1:] = sizes
    return bounds.cumsum(out=bounds)


def owners(bounds: Array) -> Array:
    """The group of each element."""
    return np.arange(len(bounds) - 1).repeat(bounds[1:] - bounds[:-1])


def run_starts(values: Array) -> Array:
    """Where each run of equal values starts."""
    starts = np.ones(len(values), bool)
    starts[1:] = values[1:] != values[:-1]
    return starts.nonzero()[0]


def ranges(starts: Array, sizes: Array) -> Array:
    """The concatenation of range(start, start + size) for each pair."""
    bounds = bounds_of(sizes)
    return np.arange(bounds[-1]) + (starts - bounds[:-1]).repeat(sizes)


def before(values: Array) -> Array:
    """Each element's left neighbour. Every document ends in a line break, so wrapping is harmless."""
    return np.concatenate((values[-1:], values[:-1]))


def after(values: Array) -> Array:
    """Each element's right neighbour."""
    return np.concatenate((values[1:], values[:1]))


def sum_by_key(keys: Array, values: Array) -> tuple[Array, Array]:
    """The distinct keys, sorted, and the sum of the values of each."""
    order = np.argsort(keys, kind="stable")
    keys = keys[order]
    starts = run_starts(keys)
    return keys[starts], np.add.reduceat(values[order], starts, dtype=values.dtype)


def find(sorted_keys: Array, wanted: Array) -> Array:
    """The position of each wanted key, or -1."""
    found = np.full(len(wanted), -1)
    if len(sorted_keys):
        order = wanted.argsort()  # a binary search in key order stays in the processor's cache
        wanted = wanted[order]
        places = np.minimum(sorted_keys.searchsorted(wanted), len(sorted_keys) - 1)
        found[order] = np.where(sorted_keys[places] == wanted, places, -1)
    return found


def code_points(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def text_of(points: Array) -> str:
    return points.astype(np.uint32, copy=False).tobytes().decode("utf-32-le", "surrogatepass")


def highest_by(groups: Array, values: Array, size: int, initial: float = 0) -> Array:
    """The highest of each group's values. `groups` has each value's group, in any order."""
    result = np.full(size, initial, values.dtype)
    np.maximum.at(result, groups, values)
    return result


def where_true(flags: Array) -> Array:
    """As np.flatnonzero, without the overhead that would add up over one short text."""
    return flags.nonzero()[0]


def is_one_of(values: Array, few: Array) -> Array:
    """As np.isin, which is slow to start, for a handful of choices."""
    return (few[:, None] == values).any(axis=0)
