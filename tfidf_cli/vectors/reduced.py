"""A corpus's LSA vectors, and their files."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from tfidf_cli.arrays import Array
from tfidf_cli.documents import TfidfError
from tfidf_cli.engine.settings import Settings
from tfidf_cli.files import FilePath
from tfidf_cli.vectors.lsa import lsa
from tfidf_cli.vectors.matrix import Vectors, save_matrix

MOST_DIMENSIONS = 2000


@dataclass(frozen=True)
class ReducedVectors:
    matrix: Array  # documents x dimensions
    components: Array  # dimensions x terms; a sparse vector times its transpose is a reduced one
    terms: list[str]
    ids: list[str]
    fields: list[dict[str, Any]]

    def rows(self) -> Iterator[list[float]]:
        return (row.tolist() for row in self.matrix)

    def save(self, path: FilePath) -> None:
        """In the formats of `Vectors.save`, so that one loader reads both. A .npz holds `components` too."""
        from scipy import sparse

        save_matrix(path, sparse.csr_matrix(self.matrix), self.terms, self.ids, components=self.components)


def check_dimensions(dimensions: int, settings: Settings) -> None:
    if not 1 <= dimensions <= MOST_DIMENSIONS:
        raise TfidfError(f"--dimensions must be from 1 to {MOST_DIMENSIONS:,}")
    if settings.frozen:
        # Vectors made with one statistics file promise to be comparable, and these would not be.
        raise TfidfError(
            "--dimensions cannot be used with --stats: the dimensions are learnt from the documents, so they "
            "would differ from run to run. Reduce all the documents in one run, or multiply the sparse "
            "vectors by the components in an earlier .npz file"
        )


def reduced(vectors: Vectors, dimensions: int) -> ReducedVectors:
    """Dimensions that a small corpus cannot fill are zero."""
    matrix, components = lsa(vectors.matrix, dimensions)
    if missing := dimensions - len(components):
        matrix, components = (
            np.pad(matrix, ((0, 0), (0, missing))),
            np.pad(components, ((0, missing), (0, 0))),
        )
    return ReducedVectors(matrix, components, vectors.terms, vectors.ids, vectors.fields)
