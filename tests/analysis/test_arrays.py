"""The array helpers agree with the NumPy functions that they stand in for."""

import numpy as np
import pytest

from tfidf_cli.analysis.keys import keys_of
from tfidf_cli.arrays import find, frequency_of, tallied


@pytest.mark.parametrize("size", [0, 1, 40, 3000])
def test_counting_and_finding(size):
    values = np.random.default_rng(size).integers(0, 60, size).astype(np.uint64)
    distinct, which, counts = np.unique(values, return_inverse=True, return_counts=True)
    assert [column.tolist() for column in tallied(values)] == [distinct.tolist(), counts.tolist()]
    assert frequency_of(values).tolist() == counts[which].tolist()
    assert find(distinct[1::2], values).tolist() == np.where(which % 2, which // 2, -1).tolist()


def test_a_key_does_not_depend_on_the_length_of_other_names():
    assert keys_of(["kiln", "x" * 5000])[0] == keys_of(["kiln"])[0]
