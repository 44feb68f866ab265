"""Finds keys in a large sorted array of them."""

from functools import cached_property
from typing import Any

import numpy as np

from tfidf_cli.arrays import FEW, Indices, Keys, bounds_of, find, where_true


class KeyIndex:
    """Keys are spread evenly, so their top bits say almost exactly where each one is.

    That spares a binary search, which in a large array waits for memory at every step.
    """

    def __init__(self, keys: Keys) -> None:
        self.keys = keys
        self._shift = np.uint64(63 - len(keys).bit_length())

    def __reduce__(self) -> tuple[Any, ...]:
        return KeyIndex, (self.keys,)

    @cached_property
    def _bucket_starts(self) -> Indices:
        """For each value of the top bits, the position of the first key that has those or higher ones."""
        buckets = 1 << (64 - int(self._shift))
        return bounds_of(np.bincount((self.keys >> self._shift).view(np.int64), minlength=buckets)).astype(
            np.int32
        )

    def find(self, wanted: Keys) -> Indices:
        """The position of each wanted key, or -1."""
        if len(wanted) < FEW or not len(self.keys):
            return find(self.keys, wanted)
        places = self._bucket_starts.take((wanted >> self._shift).view(np.int64)).astype(np.intp)
        # Most keys are first in their bucket, and nearly all the others are second.
        behind = where_true(self.keys.take(places, mode="clip") < wanted)
        places[behind] += 1
        behind = behind[self.keys.take(places[behind], mode="clip") < wanted[behind]]
        places[behind] = self.keys.searchsorted(wanted[behind])
        return np.where(self.keys.take(places, mode="clip") == wanted, places, -1)
