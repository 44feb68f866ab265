"""Array helpers for groups that lie end to end in one flat array."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
_FEW = 1000


def bounds_of(sizes: Any) -> Array:
    """Where each group starts, and where the last one ends."""
    bounds = np.zeros(len(sizes) + 1, np.int64)
    bounds[1:] = sizes
    return np.add.accumulate(bounds, out=bounds)  # cumsum takes five times as long to start


def owners(bounds: Array) -> Array:
    """The group of each element."""
    return np.arange(len(bounds) - 1).repeat(bounds[1:] - bounds[:-1])


def run_starts(values: Array) -> Array:
    """Where each run of equal values starts."""
    starts = np.empty(len(values), bool)
    starts[:1], starts[1:] = True, values[1:] != values[:-1]
    return starts.nonzero()[0]


def run_sizes(starts: Array, total: int) -> Array:
    """The size of each run, where the last one ends at `total`."""
    sizes = np.empty(len(starts), np.intp)
    sizes[:-1], sizes[-1:] = starts[1:], total
    return sizes - starts


def tallied(values: Array) -> tuple[Array, Array]:
    """The distinct values, sorted, and how often each occurs. np.unique is slow to start."""
    values = np.sort(values)
    starts = run_starts(values)
    return values[starts], run_sizes(starts, len(values))


def sorting(keys: Array) -> tuple[Array, Array]:
    """The stable order of 64-bit hashes, and the hashes in that order.

    A sort is three times as quick as an argsort, so each key's place travels in its lowest bits.
    """
    if len(keys) > _FEW:
        mask = np.uint64((1 << len(keys).bit_length()) - 1)
        packed = keys & ~mask
        packed |= np.arange(len(keys), dtype=np.uint64)
        packed.sort()
        order = np.bitwise_and(packed, mask, out=packed).view(np.int64)
        keys = keys[order]
        if not (keys[1:] < keys[:-1]).any():
            return order, keys
        mended = keys.argsort(kind="stable")  # some keys differ only in those bits
        return order[mended], keys[mended]
    order = keys.argsort(kind="stable")
    return order, keys[order]


def frequency_of(values: Array) -> Array:
    """For each value, how many are equal to it."""
    order, counts = values.argsort(), np.empty(len(values), np.intp)
    sizes = run_sizes(run_starts(values[order]), len(values))
    counts[order] = sizes.repeat(sizes)
    return counts


def ranges(starts: Array, sizes: Array) -> Array:
    """The concatenation of range(start, start + size) for each pair."""
    bounds = bounds_of(sizes)
    offsets = starts - bounds[:-1]
    if len(starts) <= _FEW:
        return np.arange(bounds[-1]) + offsets.repeat(sizes)
    # A running sum of steps is twice as quick as `repeat` over many short groups.
    steps = np.ones(bounds[-1] + 1, np.int64)
    steps[0] = offsets[0]
    np.add.at(steps, bounds[1:-1], offsets[1:] - offsets[:-1])
    return np.add.accumulate(steps, out=steps)[:-1]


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
    if not len(sorted_keys):
        return np.full(len(wanted), -1)
    if len(wanted) <= _FEW:
        places = sorted_keys.searchsorted(wanted)
    else:
        order = wanted.argsort()  # a binary search in key order stays in the processor's cache
        places = np.empty_like(order)
        places[order] = sorted_keys.searchsorted(wanted[order])
    return np.where(sorted_keys.take(places, mode="clip") == wanted, places, -1)


def find_hashes(sorted_keys: Array, wanted: Array) -> Array:
    """As `find`, for 64-bit hashes of which few are there. A bitmap of their low bits rules out the rest."""
    if len(wanted) <= _FEW:
        return find(sorted_keys, wanted)
    mask = (16 << len(sorted_keys).bit_length()) - 1
    bitmap = np.zeros(mask + 1, bool)
    bitmap[sorted_keys.view(np.int64) & mask] = True
    likely, places = where_true(bitmap.take(wanted.view(np.int64) & mask)), np.full(len(wanted), -1)
    places[likely] = find(sorted_keys, wanted[likely])
    return places


def with_room(values: Array, size: int) -> Array:
    """These values with zeros behind them, if need be, to at least that size. Doubling keeps growth cheap."""
    if size <= len(values):
        return values
    room = np.zeros(2 * size, values.dtype)
    room[: len(values)] = values
    return room


def code_points(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def character_table(listed: str) -> Array:
    """Whether each code point below 2**16 is one of these."""
    table = np.zeros(1 << 16, bool)
    table[code_points(listed)] = True
    return table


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
