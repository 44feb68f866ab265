"""Terms as 64-bit keys, which need no shared vocabulary between workers, runs or files.

A term's normal form is its words, folded and stemmed, with a space before each word of a spaced script.
Its key is a polynomial hash of that form: the sum of each character times a power of one number, modulo
2**64. So a phrase's key follows from its words' keys, and 数据 + 库 has the key of 数据库. A space counts as
zero, so a leading one changes nothing.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from tfidf_cli.arrays import CodePoints, Indices, Integers, Keys, where_true
from tfidf_cli.lexicon.strings import Strings

_BASE = 0x9E3779B97F4A7C13
_INVERSE = pow(_BASE, -1, 1 << 64)
_SPACE = np.uint32(ord(" "))
_KEPT_POWERS = 1 << 17
_STRINGS_AT_ONCE = 10_000  # Hashing takes 24 bytes for each character, so long lists are hashed in pieces.


def keys_of(strings: Sequence[str]) -> Keys:
    keys = np.empty(len(strings), np.uint64)
    for first in range(0, len(strings), _STRINGS_AT_ONCE):
        some = slice(first, first + _STRINGS_AT_ONCE)
        keys[some] = keys_of_strings(Strings.of(strings[some]))
    return keys


def keys_of_strings(strings: Strings) -> Keys:
    return keys_of_spans(strings.points, strings.bounds[:-1], strings.bounds[1:])


def keys_of_spans(points: CodePoints, starts: Indices, ends: Indices) -> Keys:
    """The key of each `points[start:end]`. The spans may overlap.

    Character i is divided by the i-th power of the base, so one running sum serves every span. Multiplying
    a span's sum by the power at its end then leaves a key that does not depend on where the span stood.
    """
    sums = np.zeros(len(points) + 1, np.uint64)
    np.multiply(points ^ _SPACE, _powers(_INVERSE, len(points))[:-1], out=sums[1:])
    np.add.accumulate(sums, out=sums)
    return (sums[ends] - sums[starts]) * _powers(_BASE, len(points))[ends]


def shifts_for(lengths: Integers) -> Keys:
    """The multipliers that make room for strings of these lengths: key(a + b) == key(a) * shift + key(b)."""
    return _powers(_BASE, int(lengths.max(initial=0)))[lengths]


def keys_of_phrases(keys: Keys, shifts: Keys, words: Indices, firsts: Indices, sizes: Integers) -> Keys:
    """The key of each run of tokens. `words` has each token's position in `keys` and `shifts`."""
    result = keys[words[firsts]]
    for place in range(1, int(sizes.max(initial=0))):
        longer = where_true(sizes > place)
        following = words[firsts[longer] + place]
        result[longer] = result[longer] * shifts[following] + keys[following]
    return result


def _powers(base: int, highest: int) -> Keys:
    """The powers from 0 to `highest`."""
    return _kept_powers(base)[: highest + 1] if highest <= _KEPT_POWERS else _multiplied_out(base, highest)


@cache
def _kept_powers(base: int) -> Keys:
    return _multiplied_out(base, _KEPT_POWERS)


def _multiplied_out(base: int, highest: int) -> Keys:
    factors = np.full(highest + 1, base, np.uint64)
    factors[0] = 1
    return np.multiply.accumulate(factors, out=factors)
