"""Types for NumPy arrays, and helpers for groups of values that lie end to end in one flat array.

Such groups are described by their `bounds`: group n is `values[bounds[n] : bounds[n + 1]]`.
"""

from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Booleans = NDArray[np.bool]
Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Numbers = NDArray[np.number[Any] | np.bool]
Indices = Integers  # Positions in another array.
Keys = NDArray[np.uint64]  # Hashes that stand for terms or spellings.
CodePoints = NDArray[np.uint32]  # The characters of a text, as Unicode numbers them.
Array = NDArray[Any]  # For code that works whatever the elements are.

# For fewer elements than this, as one short text has, the method with the fewest steps is the quickest.
FEW = 1000

Element = TypeVar("Element", bound=np.generic)


def bounds_of(sizes: Numbers | Sequence[int]) -> Indices:
    """Where each group of these sizes starts, and where the last one ends."""
    bounds = np.zeros(len(sizes) + 1, np.intp)
    bounds[1:] = sizes
    return np.add.accumulate(bounds, out=bounds)


def sizes_of(bounds: Indices) -> Integers:
    return bounds[1:] - bounds[:-1]


def owners(bounds: Indices) -> Indices:
    """The number of the group that each element lies in."""
    return np.arange(len(bounds) - 1).repeat(sizes_of(bounds))


def ranges(starts: Indices, sizes: Integers) -> Indices:
    """The numbers of `range(start, start + size)` for each pair, end to end."""
    bounds = bounds_of(sizes)
    return np.arange(bounds[-1]) + (starts - bounds[:-1]).repeat(sizes)


def run_starts(values: Array) -> Indices:
    """Where each run of equal values starts."""
    return where_true(_differs_from_previous(values))


def _differs_from_previous(values: Array) -> Booleans:
    differs = np.empty(len(values), bool)
    differs[:1], differs[1:] = True, values[1:] != values[:-1]
    return differs


def run_sizes(starts: Indices, total: int) -> Integers:
    """The size of each run, where the last one ends at `total`."""
    ends = np.empty(len(starts), np.intp)
    ends[:-1], ends[-1:] = starts[1:], total
    return ends - starts


def ranks_within(groups: Integers) -> Integers:
    """For each element of a sorted array, how many equal elements come before it."""
    return np.arange(len(groups)) - groups.searchsorted(groups)


def distinct(keys: Array) -> tuple[Indices, Indices]:
    """Where each distinct 64-bit key first occurs, in order of key; and each key's number among those."""
    order, keys = _stably_sorted(keys)
    is_new = _differs_from_previous(keys)
    numbers = np.empty(len(keys), np.intp)
    numbers[order] = bounds_of(is_new[1:])
    return order.compress(is_new), numbers


def _stably_sorted(keys: Array) -> tuple[Indices, Array]:
    """The order that sorts the keys and keeps equal ones as they were, and the keys in that order.

    Grouping is a tenth of a run, and `sort` is three times as quick as `argsort`. So each key's lowest bits
    make way for its position, and the rare keys that differ only in those bits are put right afterwards.
    """
    if len(keys) < FEW:
        order = keys.argsort(kind="stable")
        return order, keys[order]
    low_bits = keys.dtype.type((1 << len(keys).bit_length()) - 1)
    order = (np.sort(keys & ~low_bits | np.arange(len(keys), dtype=keys.dtype)) & low_bits).view(np.int64)
    keys = keys.take(order)
    if (keys[1:] < keys[:-1]).any():
        corrected = keys.argsort(kind="stable")
        return order[corrected], keys[corrected]
    return order, keys


def tallied(values: NDArray[Element]) -> tuple[NDArray[Element], Integers]:
    """The distinct values, sorted, and how often each occurs."""
    values = np.sort(values)
    starts = run_starts(values)
    return values[starts], run_sizes(starts, len(values))


def frequency_of(values: Array) -> Integers:
    """For each 64-bit value, how many are equal to it."""
    _, numbers = distinct(values)
    return np.bincount(numbers)[numbers]


def sum_by_key(keys: Keys, values: NDArray[Element]) -> tuple[Keys, NDArray[Element]]:
    """The distinct keys, sorted, and the sum of the values of each."""
    order = np.argsort(keys, kind="stable")
    keys = keys[order]
    starts = run_starts(keys)
    return keys[starts], np.add.reduceat(values[order], starts, dtype=values.dtype)


def highest_by(groups: Indices, values: NDArray[Element], size: int, initial: float = 0) -> NDArray[Element]:
    """The highest value in each of `size` groups. `groups` has each value's group, in any order."""
    result = np.full(size, initial, values.dtype)
    np.maximum.at(result, groups, values)
    return result


def find(sorted_keys: Array, wanted: Array) -> Indices:
    """The position of each wanted key, or -1."""
    if not len(sorted_keys):
        return np.full(len(wanted), -1)
    places = sorted_keys.searchsorted(wanted)
    return np.where(sorted_keys.take(places, mode="clip") == wanted, places, -1)


def find_rare(sorted_keys: Array, wanted: Array) -> Indices:
    """As `find`, for 64-bit keys of which most are absent.

    A table of the low bits that occur rules most of them out, which spares their binary searches.
    """
    if len(wanted) < FEW:
        return find(sorted_keys, wanted)
    low_bits = (16 << len(sorted_keys).bit_length()) - 1
    occurs = np.zeros(low_bits + 1, bool)
    occurs[sorted_keys.view(np.int64) & low_bits] = True
    likely = where_true(occurs[wanted.view(np.int64) & low_bits])
    places = np.full(len(wanted), -1)
    places[likely] = find(sorted_keys, wanted[likely])
    return places


def is_one_of(values: Array, choices: Array) -> Booleans:
    """Whether each value is one of a handful of choices."""
    return (choices[:, None] == values).any(axis=0)


def where_true(flags: Array) -> Indices:
    return flags.nonzero()[0]


def before(values: NDArray[Element]) -> NDArray[Element]:
    """Each element's left neighbour. The first gets the last, which among tokens is always a line end."""
    return np.concatenate((values[-1:], values[:-1]))


def after(values: NDArray[Element]) -> NDArray[Element]:
    """Each element's right neighbour. The last gets the first."""
    return np.concatenate((values[1:], values[:1]))
