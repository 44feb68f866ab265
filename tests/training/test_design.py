import numpy as np
import pytest

from tfidf_cli.training.design import Design


@pytest.mark.parametrize("seed", range(20))
def test_the_products_equal_those_of_the_dense_matrix(seed):
    rng = np.random.default_rng(seed)
    examples, sizes = rng.integers(1, 2000), rng.integers(1, 40, rng.integers(1, 9)).tolist()
    columns = [(rng.geometric(0.4, examples) % size).astype(np.uint8) for size in sizes]
    dense = np.hstack([np.eye(size)[column] for column, size in zip(columns, sizes, strict=True)])
    design, by_cell, by_example = Design(columns, sizes), rng.random(sum(sizes)), rng.random(examples)
    assert design.by_example(by_cell) == pytest.approx(dense @ by_cell)
    assert design.by_cell(by_example) == pytest.approx(by_example @ dense)
