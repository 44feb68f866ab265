"""A corpus's document-term matrix, and its files."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from tfidf_cli.analysis.keys import keys_of
from tfidf_cli.arrays import Array
from tfidf_cli.documents import TfidfError
from tfidf_cli.files import FilePath, write_atomically
from tfidf_cli.index.named_statistics import commonest_spelling, df_of
from tfidf_cli.pipeline.collection import Collection
from tfidf_cli.ranking.vectors import Matrix, cells_of, matrix_of

MATRIX_EXTENSIONS = (".npz", ".mtx")


@dataclass(frozen=True)
class Vectors:
    matrix: Matrix  # scipy.sparse.csr_matrix: documents x terms
    terms: list[str]
    ids: list[str]
    fields: list[dict[str, Any]]

    def rows(self) -> Iterator[dict[str, float]]:
        for start, end in pairwise(self.matrix.indptr.tolist()):
            terms = map(self.terms.__getitem__, self.matrix.indices[start:end].tolist())
            yield dict(zip(terms, self.matrix.data[start:end].tolist(), strict=True))

    def save(self, path: FilePath) -> None:
        """A .npz holds `terms` and `ids` too; a .mtx has them in `labels_path(path)`."""
        extension, matrix = Path(path).suffix.lower(), self.matrix
        if extension not in MATRIX_EXTENSIONS:
            raise TfidfError(f"{path}: a matrix is saved as .npz or .mtx")
        with write_atomically(path) as file:
            if extension == ".npz":
                layout = {name: getattr(matrix, name) for name in ("data", "indices", "indptr", "shape")}
                labels: dict[str, Any] = {"terms": np.array(self.terms, str), "ids": np.array(self.ids, str)}
                signature: dict[str, Any] = {"tfidf-cli": 1}  # first, where written_by_tfidf looks
                np.savez_compressed(file, **signature, format=b"csr", **layout, **labels)
                return
            from scipy.io import mmwrite

            mmwrite(file, matrix, "tfidf-cli", symmetry="general")
            with write_atomically(labels_path(path)) as beside:
                content = {"format": "tfidf-labels", "version": 1, "terms": self.terms, "ids": self.ids}
                beside.write(json.dumps(content, ensure_ascii=False).encode("utf-8", "backslashreplace"))


def labels_path(path: FilePath) -> Path:
    return Path(path).with_suffix(".labels.json")


class Space:
    """The columns that a corpus's statistics define, in order of the terms' names."""

    def __init__(self, corpus: Collection) -> None:
        self._corpus = corpus
        settings = corpus.settings
        whole = corpus.named(settings.phrases_in_vectors).whole()
        terms = dict(whole.phrases) if settings.phrases_in_vectors else {}
        terms |= {name: whole.words[name] for name in whole.content}
        names = sorted(terms)
        if not settings.idf_by:
            df = np.array([df_of(terms[name]) for name in names])
            allowed = settings.ranking.allows(df, np.array(whole.documents))
            names = [name for name, kept in zip(names, allowed.tolist(), strict=True) if kept]
        self._keys: Array = keys_of(names)
        preferred = corpus.speller.preferred
        self.terms = [
            preferred.get(key) or commonest_spelling(name, terms[name])
            for key, name in zip(self._keys.tolist(), names, strict=True)
        ]

    def vectors(self, documents: Collection, norm: str) -> Vectors:
        settings = self._corpus.settings
        cells = documents.map(
            lambda chunk, batch, frequencies: cells_of(
                batch, frequencies, settings.ranking, settings.phrases_in_vectors
            ),
            self._corpus.statistics,
        )
        matrix = matrix_of(cells, self._keys, norm)
        ids: list[str] = []
        fields: list[dict[str, Any]] = []
        for chunk in documents.chunks:
            ids += chunk.ids
            fields += documents.kept_fields(chunk)
        return Vectors(matrix, self.terms, ids, fields)
