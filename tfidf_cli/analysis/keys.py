"""Terms as 64-bit keys, which need no shared vocabulary between workers, runs or files.

A term's name is its words' normal forms, with a space before each word that is not Chinese.
Its key is a polynomial hash of the name, so a phrase's key follows from its words' keys, and
数据 + 库 has the key of 数据库. A space counts as zero, so a leading one changes nothing.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from tfidf_cli.arrays import Array, bounds_of, code_points, ranges

_BASE = np.uint64(0x9E3779B97F4A7C13)
_INVERSE = np.uint64(pow(int(_BASE), -1, 1 << 64))
_NAMES_AT_ONCE = 50_000
_USUAL_LENGTH = 1000  # characters


def _powers(highest: int, base: np.uint64 = _BASE) -> Array:
    """From the power 0 to `highest`, or further."""
    return _usual_powers(base) if highest <= _USUAL_LENGTH else powers_of(base, highest)


def powers_of(base: np.uint64, highest: int) -> Array:
    """From the power 0 to `highest`, modulo 2**64."""
    return np.concatenate((np.ones(1, np.uint64), np.cumprod(np.full(highest, base))))


@cache
def _usual_powers(base: np.uint64) -> Array:
    return powers_of(base, _USUAL_LENGTH)


def _running_sums(values: Array) -> Array:
    """From 0, and modulo 2**64."""
    return bounds_of(values.view(np.int64)).view(np.uint64)


def keys_of(names: Sequence[str]) -> Array:
    keys = np.zeros(len(names), np.uint64)
    for first in range(0, len(names), _NAMES_AT_ONCE):
        some = names[first : first + _NAMES_AT_ONCE]
        sizes = np.fromiter(map(len, some), np.int64, len(some))
        keys[first : first + len(some)] = keys_of_runs(code_points("".join(some)), sizes)
    return keys


def keys_of_spans(points: Array, starts: Array, sizes: Array) -> Array:
    """As `keys_of`, for pieces of a text that are not made into strings."""
    return keys_of_runs(points[ranges(starts, sizes)], sizes)


def keys_of_runs(points: Array, sizes: Array) -> Array:
    """As `keys_of`, for names that lie end to end."""
    bounds = bounds_of(sizes)
    exponents = bounds[1:].repeat(sizes) - np.arange(bounds[-1])
    terms = (points ^ np.uint32(ord(" "))) * _powers(sizes.max(initial=0))[exponents]
    sums = _running_sums(terms)[bounds]
    return sums[1:] - sums[:-1]


def shifts_by_length(sizes: Array) -> Array:
    """key(a + b) == key(a) * shift(b) + key(b)."""
    return _powers(int(sizes.max(initial=0)))[sizes]


def keys_of_phrases(keys: Array, shifts: Array, ids: Array, firsts: Array, sizes: Array) -> Array:
    """The key of each run of tokens. `ids` has each token's row in `keys` and `shifts`."""
    result, longer = keys[ids[firsts]], np.arange(len(firsts))
    for place in range(1, int(sizes.max(initial=0))):
        longer = longer[sizes[longer] > place]
        following = ids[firsts[longer] + place]
        result[longer] = result[longer] * shifts[following] + keys[following]
    return result


def keys_of_parts(points: Array, places: Array, starts: Array, ends: Array) -> Array:
    """The key of each points[start:end]. Names lie end to end; `places` counts from 0 within each."""
    highest = int(places.max(initial=0)) + 1
    sums = _running_sums((points ^ np.uint32(ord(" "))) * _powers(highest, _INVERSE)[places])
    return (sums[ends] - sums[starts]) * _powers(highest)[places[ends - 1] + 1]
