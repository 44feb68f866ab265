"""Counts 64-bit keys exactly, in a bounded amount of memory."""

from collections.abc import Iterator

import numpy as np

from tfidf_cli.arrays import Integers, Keys, Numbers, sum_by_key, tallied
from tfidf_cli.statistics.spool import Spool

KEYS_IN_MEMORY = 8_000_000
_SLICE_STARTS = np.arange(1, 128, dtype=np.uint64) << np.uint64(57)


class KeyCounter:
    """Counts keys, and writes the sorted counts to disk whenever too many keys are in memory.

    The counts on disk are added up for one slice of the key range at a time, so that they are never all in
    memory together.
    """

    def __init__(self, folder: str | None = None) -> None:
        self._pending: list[Keys] = [np.zeros(0, np.uint64)]
        self._pending_size = 0
        self._runs: Spool[tuple[Keys, Integers]] = Spool(folder, bytes_in_memory=1)

    def add(self, keys: Keys) -> None:
        self._pending.append(keys)
        self._pending_size += len(keys)
        if self._pending_size >= KEYS_IN_MEMORY:
            self._spill()

    def _count_pending(self) -> tuple[Keys, Integers]:
        keys, counts = tallied(np.concatenate(self._pending))
        self._pending, self._pending_size = self._pending[:1], 0
        return keys, counts.astype(np.uint32)

    def _spill(self) -> None:
        keys, counts = self._count_pending()
        cuts = np.searchsorted(keys, _SLICE_STARTS)
        for piece in zip(np.split(keys, cuts), np.split(counts, cuts), strict=True):
            self._runs.append(piece)

    def _slices(self) -> Iterator[tuple[Keys, Integers]]:
        if not len(self._runs):
            yield self._count_pending()
            return
        self._spill()
        slice_count = len(_SLICE_STARTS) + 1
        for number in range(slice_count):
            pieces = [self._runs[place] for place in range(number, len(self._runs), slice_count)]
            yield sum_by_key(*(np.concatenate(column) for column in zip(*pieces, strict=True)))

    def totals(self, most: int | None = None) -> tuple[Keys, Integers, int]:
        """Returns the sorted keys, the count of each key, and the lowest count that was kept.

        The rarest keys are dropped until no more than `most` are left.
        """
        keys, counts, floor = np.zeros(0, np.uint64), np.zeros(0, np.uint32), 1
        for more_keys, more_counts in self._slices():
            keys, counts = np.concatenate((keys, more_keys)), np.concatenate((counts, more_counts))
            floor = max(floor, lowest_kept(counts, most))
            if floor > 1:
                keys, counts = keys[counts >= floor], counts[counts >= floor]
        self._runs.close()
        return keys, counts, floor


def lowest_kept(counts: Numbers, most: int | None) -> int:
    """Returns the lowest threshold that no more than `most` of the counts reach."""
    if most is None or len(counts) <= most:
        return 1
    return int(np.sort(counts)[-most - 1]) + 1
