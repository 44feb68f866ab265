"""The array helpers agree with the NumPy functions that they stand in for."""

import numpy as np
import pytest

from tfidf_cli.arrays import distinct, find, find_rare, frequency_of, ranges, tallied


@pytest.mark.parametrize("size", [0, 1, 40, 3000])
def test_counting_and_finding(size):
    values = np.random.default_rng(size).integers(0, 60, size).astype(np.uint64)
    kinds, which, counts = np.unique(values, return_inverse=True, return_counts=True)
    assert [column.tolist() for column in tallied(values)] == [kinds.tolist(), counts.tolist()]
    assert frequency_of(values).tolist() == counts[which].tolist()
    assert find(kinds[1::2], values).tolist() == np.where(which % 2, which // 2, -1).tolist()


@pytest.mark.parametrize("size", [0, 1, 40, 3000])
@pytest.mark.parametrize("bits", [3, 14, 64])
def test_numbering_and_finding_hashes(size, bits):
    chance = np.random.default_rng(size)
    keys = chance.choice(chance.integers(0, 1 << bits, 900, np.uint64), size)
    _, *expected = np.unique(keys, return_index=True, return_inverse=True)
    assert [each.tolist() for each in distinct(keys)] == [each.tolist() for each in expected]
    known = np.unique(keys)[::3]
    assert find_rare(known, keys).tolist() == find(known, keys).tolist()


@pytest.mark.parametrize("size", [0, 1, 40, 3000])
def test_ranges(size):
    starts, sizes = np.random.default_rng(size).integers(0, [[1000], [4]], (2, size))
    for own in (sizes, sizes * (np.arange(size) > 1), sizes * 0):
        expected = [n for start, count in zip(starts, own, strict=True) for n in range(start, start + count)]
        assert ranges(starts, own).tolist() == expected
