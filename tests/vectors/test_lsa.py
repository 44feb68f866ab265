"""LSA, against a full SVD."""

import numpy as np
import pytest
from pytest import approx
from scipy import sparse

from tfidf_cli.vectors.lsa import lsa, unit_rows


def themed(documents, terms, themes=6):
    """Sparse counts in which each document draws on one theme's terms."""
    random = np.random.default_rng(1)
    own = random.integers(themes, size=(documents, 1)) == np.arange(terms) % themes
    return sparse.csr_matrix(random.poisson(np.where(own, 0.4, 0.01)).astype(float))


@pytest.mark.parametrize("shape", [(40, 90), (90, 40), (600, 700), (700, 600)])
def test_lsa_equals_a_full_svd_up_to_sign(shape):
    matrix = themed(*shape)
    vectors, components = lsa(matrix, 6)
    left, values, right = np.linalg.svd(matrix.toarray(), full_matrices=False)
    signs = np.sign(right[np.arange(6), abs(right[:6]).argmax(axis=1)])
    assert components == approx(right[:6] * signs[:, None], abs=1e-5)
    assert vectors == approx(left[:, :6] * values[:6] * signs, abs=1e-4)
    assert vectors == approx(matrix @ components.T)


@pytest.mark.parametrize("copies", [2, 300])
def test_there_are_no_more_dimensions_than_the_rank_and_every_run_is_the_same(copies):
    matrix = sparse.vstack([themed(3, 800)] * copies).tocsr()
    vectors, components = lsa(matrix, 10)
    assert components.shape == (3, 800)
    assert vectors @ components == approx(matrix.toarray(), abs=1e-6)
    assert lsa(matrix, 10)[0].tobytes() == vectors.tobytes()


@pytest.mark.parametrize("shape", [(0, 0), (3, 0), (0, 3), (2, 5), (5, 2)])
def test_an_empty_matrix_has_no_dimensions(shape):
    vectors, components = lsa(sparse.csr_matrix(shape), 4)
    assert (vectors.shape, components.shape) == ((shape[0], 0), (0, shape[1]))


def test_unit_rows_leaves_zeros_alone():
    assert unit_rows(np.array([[3.0, 4], [0, 0]])) == approx(np.array([[0.6, 0.8], [0, 0]]))
