"""Finds and numbers the substrings of a text without copying each one out: they are known by a hash.

A substring is a line break, a Chinese word or mark, or what lies between those and spaces. A language then
cuts each distinct one into tokens, once.
"""

import os
import re
from functools import cache
from itertools import chain, pairwise

import numpy as np

from tfidf_cli.analysis.keys import powers_of
from tfidf_cli.analysis.languages.chinese import Chinese, is_han, simplified
from tfidf_cli.arrays import (
    Array,
    bounds_of,
    character_table,
    code_points,
    run_sizes,
    run_starts,
    sorting,
    text_of,
    where_true,
    with_room,
)
from tfidf_cli.documents import HAN

_SPACE, _LINE_END = np.uint32(ord(" ")), np.uint32(ord("\n"))
_IS_WIDE_MARK = character_table("，。、；：！？（）【】《》「」“”…—")
# The words of a few runs at a time reuse the same memory, which stays in the processor's cache.
_SOME_RUNS = re.compile(".{1,2000}[^ ]*", re.S).findall
_SLOT_BITS = 20
_BLOCK = 1 << 15  # characters, whose sums stay in the processor's cache
_LONGEST_HASHED = 64  # characters; far longer substrings can be made to collide whatever the base is
# Drawn afresh, so that nobody can write a text whose words are taken for those of later texts.
_BASE = int.from_bytes(os.urandom(8)) & ~7 | 3


def cut(text: str, chinese: Chinese) -> tuple[str, Array, Array, Array]:
    """The text in simplified script, its code points, and where its substrings start and end."""
    points = code_points(text)
    filled, cuts = points != _SPACE, np.zeros(len(points) + 1, bool)
    apart = (points == _LINE_END) | ~filled
    if points.max(initial=0) >= ord(HAN[0]) and (han := is_han(points)).any():
        apart |= _IS_WIDE_MARK.take(points, mode="clip")
        # The segmenter sees only Chinese, with a space after each run, so it cannot cut a Latin word.
        shown = han.copy()
        shown[1:] |= han[:-1]
        at = where_true(shown)
        runs = points.take(at)
        runs[where_true(~han.take(at))] = _SPACE
        written = text_of(runs)
        plain = simplified(written)
        words = chain.from_iterable(map(chinese.segmenter.cut, _SOME_RUNS(plain)))
        cuts[at.take(bounds_of(np.fromiter(map(len, words), np.intp))[:-1])] = True
        if plain != written:
            points, changed = points.copy(), where_true(code_points(plain) != runs)
            points[at[changed]] = code_points(plain)[changed]
            text = text_of(points)
    cuts[:-1] |= apart
    cuts[1:] |= apart
    cuts[0] = cuts[-1] = True
    return text, points, where_true(cuts[:-1] & filled), where_true(cuts[1:] & filled) + 1


class Substrings:
    """A direct-mapped cache: each slot has the last substring whose hash led to it.

    One that has lost its slot is new again, and gets another number.
    """

    def __init__(self) -> None:
        self._slots = np.zeros(1 << _SLOT_BITS, np.int32)
        self._hashes: Array = np.zeros(1, np.uint64)  # by number
        self._count = 0

    def __call__(
        self, text: str, points: Array, starts: Array, ends: Array
    ) -> tuple[Array, list[str], list[str]]:
        """The number of each text[start:end]; and the new ones in order: the others, then the Chinese."""

        def written(which: Array) -> list[str]:
            return [text[a:b] for a, b in zip(starts[which].tolist(), ends[which].tolist(), strict=True)]

        sizes = ends - starts
        hashes = _hashes(points, starts, ends) + sizes.view(np.uint64)
        if len(long := where_true(sizes > _LONGEST_HASHED)):
            hashes.view(np.int64)[long] = list(map(hash, written(long)))
        slots = (hashes >> np.uint64(64 - _SLOT_BITS)).view(np.int64)
        numbers = self._slots.take(slots).astype(np.intp)
        missed = where_true(self._hashes.take(numbers) != hashes)
        if not len(missed):
            return numbers, [], []
        order, ordered = sorting(hashes[missed])
        missed, firsts = missed[order], run_starts(ordered)
        new, fresh = missed[firsts], np.empty(len(firsts), np.intp)
        is_chinese = is_han(points[starts[new]])
        others, chinese = where_true(~is_chinese), where_true(is_chinese)
        fresh[np.concatenate((others, chinese))] = np.arange(self._count, self._count + len(new))
        numbers[missed] = fresh.repeat(run_sizes(firsts, len(missed)))
        self._count += len(fresh)
        self._hashes = with_room(self._hashes, self._count)
        self._slots[slots[new]], self._hashes[fresh] = fresh, hashes[new]
        return numbers, written(new[others]), written(new[chinese])


def _hashes(points: Array, starts: Array, ends: Array) -> Array:
    """Polynomial, so that each is the difference of two running sums. Long ones mean nothing."""
    (powers, inverses), hashes = _powers(), np.empty(len(starts), np.uint64)
    offsets = range(0, len(points) + _BLOCK, _BLOCK)
    for offset, (first, last) in zip(offsets, pairwise(starts.searchsorted(offsets).tolist()), strict=False):
        block = points[offset : offset + _BLOCK + _LONGEST_HASHED]
        sums = np.zeros(len(block) + 1, np.uint64)
        np.multiply(block, powers[1 : len(sums)], out=sums[1:])
        np.add.accumulate(sums, out=sums)
        own = starts[first:last] - offset
        hashes[first:last] = sums.take(ends[first:last] - offset, mode="clip") - sums.take(own)
        hashes[first:last] *= inverses.take(own)
    return hashes


@cache
def _powers() -> tuple[Array, Array]:
    """Those of the base and of its inverse."""
    highest = _BLOCK + _LONGEST_HASHED
    return powers_of(np.uint64(_BASE), highest), powers_of(np.uint64(pow(_BASE, -1, 1 << 64)), highest)
