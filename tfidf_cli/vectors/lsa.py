"""Latent semantic analysis (Deerwester et al. 1990): a truncated SVD of the document-term matrix."""

import numpy as np

from tfidf_cli.arrays import Array
from tfidf_cli.vectors.matrix import Matrix

_EXACT_UP_TO = 500  # documents or terms, whichever are fewer
_SPARE_DIMENSIONS = 15
_ITERATIONS = 5
_NEGLIGIBLE = 1e-6  # of the largest singular value


def lsa(matrix: Matrix, dimensions: int) -> tuple[Array, Array]:
    """The vectors (documents x d) and components (d x terms) of a sparse matrix (documents x terms).

    d is `dimensions`, or the matrix's rank if that is lower. The strongest dimension comes first.
    The vectors are `matrix @ components.T`, which also folds in a query or a new document.
    """
    matrix = matrix.astype(np.float64, copy=False)
    by_document = matrix.shape[0] < matrix.shape[1]
    wide = matrix if by_document else matrix.T
    directions, singular_values = _left_singular_vectors(wide, dimensions)
    columns = matrix.T @ (directions / singular_values) if by_document else directions  # terms x d
    if columns.size:
        # A singular vector's sign is arbitrary, so its heaviest term is made positive.
        columns *= np.where(columns.max(axis=0) >= -columns.min(axis=0), 1, -1)
    return matrix @ columns, columns.T


def unit_rows(vectors: Array) -> Array:
    """Rows of length 1, whose dot products are cosines. A row of zeros stays so."""
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors / np.where(lengths > 1e-9, lengths, np.inf)


def _left_singular_vectors(wide: Matrix, count: int) -> tuple[Array, Array]:
    """Randomised subspace iteration (Halko, Martinsson and Tropp 2011, algorithm 4.4).

    SciPy's `svds` is not used: on a matrix of low rank it restarts from an unseeded random vector.
    """
    from scipy import linalg

    rows, width = wide.shape[0], count + _SPARE_DIMENSIONS
    if not wide.count_nonzero():
        return np.zeros((rows, 0)), np.zeros(0)
    if rows <= max(_EXACT_UP_TO, 2 * width):
        squares, directions = np.linalg.eigh((wide @ wide.T).toarray())
    else:
        basis = np.random.default_rng(0).standard_normal((rows, width))
        for _ in range(_ITERATIONS):
            # LU keeps the columns apart as QR would, at less cost.
            basis = wide @ (wide.T @ linalg.lu(basis, permute_l=True, check_finite=False)[0])
        basis = linalg.qr(basis, mode="economic", check_finite=False)[0]
        projected = wide.T @ basis
        squares, rotation = np.linalg.eigh(projected.T @ projected)
        directions = basis @ rotation
    kept = np.flatnonzero(squares > _NEGLIGIBLE**2 * squares[-1])[::-1][:count]
    return np.ascontiguousarray(directions[:, kept]), np.sqrt(squares[kept])
