"""A corpus's document-term matrix, and its files."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from tfidf_cli.analysis.batch import Batch
from tfidf_cli.arrays import Array, bounds_of, find
from tfidf_cli.documents import TfidfError
from tfidf_cli.engine.collection import Collection
from tfidf_cli.files import FilePath, write_atomically
from tfidf_cli.lexicon.keys import keys_of
from tfidf_cli.statistics.formulas import NORM, weigh
from tfidf_cli.statistics.frequencies import Frequencies
from tfidf_cli.statistics.term_counts import commonest_spelling, df_of
from tfidf_cli.statistics.weighting import Weighting

Matrix = Any  # scipy.sparse.csr_matrix; SciPy is imported on first use
MATRIX_EXTENSIONS = (".npz", ".mtx")


@dataclass(frozen=True)
class Vectors:
    matrix: Matrix  # scipy.sparse.csr_matrix: documents x terms
    terms: list[str]
    ids: list[str]
    fields: list[dict[str, Any]]
    titles: list[str] = field(repr=False)

    def rows(self) -> Iterator[dict[str, float]]:
        for start, end in pairwise(self.matrix.indptr.tolist()):
            terms = map(self.terms.__getitem__, self.matrix.indices[start:end].tolist())
            yield dict(zip(terms, self.matrix.data[start:end].tolist(), strict=True))

    def save(self, path: FilePath) -> None:
        save_matrix(path, self.matrix, self.terms, self.ids)


def save_matrix(path: FilePath, matrix: Matrix, terms: list[str], ids: list[str], **more: Any) -> None:
    """A .npz holds `terms`, `ids` and `more` too; a .mtx has its labels in `labels_path(path)`."""
    extension = Path(path).suffix.lower()
    if extension not in MATRIX_EXTENSIONS:
        raise TfidfError(f"{path}: a matrix is saved as .npz or .mtx")
    with write_atomically(path) as file:
        if extension == ".npz":
            layout = {name: getattr(matrix, name) for name in ("data", "indices", "indptr", "shape")}
            labels: dict[str, Any] = {"terms": np.array(terms, str), "ids": np.array(ids, str)}
            signature: dict[str, Any] = {"tfidf-cli": 1}  # first, where written_by_tfidf looks
            # Reduced vectors are dense, and compress slowly and hardly at all.
            save = np.savez if more else np.savez_compressed
            save(file, **signature, format=b"csr", **layout, **labels, **more)
            return
        from scipy.io import mmwrite

        mmwrite(file, matrix, "tfidf-cli", symmetry="general")
        with write_atomically(labels_path(path)) as beside:
            content = {"format": "tfidf-labels", "version": 1, "terms": terms, "ids": ids}
            beside.write(json.dumps(content, ensure_ascii=False).encode("utf-8", "backslashreplace"))


def labels_path(path: FilePath) -> Path:
    return Path(path).with_suffix(".labels.json")


class VectorSpace:
    """The columns that a corpus's statistics define, in order of the terms' names."""

    def __init__(self, corpus: Collection) -> None:
        self._corpus = corpus
        settings = corpus.settings
        whole = corpus.statistics(settings.phrases_in_vectors).whole()
        terms = dict(whole.phrases) if settings.phrases_in_vectors else {}
        terms |= {name: whole.words[name] for name in whole.content}
        names = sorted(terms)
        if not settings.idf_by:
            df = np.array([df_of(terms[name]) for name in names])
            allowed = settings.weighting.allows(df, np.array(whole.documents))
            names = [name for name, kept in zip(names, allowed.tolist(), strict=True) if kept]
        self._keys: Array = keys_of(names)
        preferred = corpus.surface_forms.preferred_in(settings.analysis.main_language)
        self.terms = [
            preferred.get(key) or commonest_spelling(name, terms[name])
            for key, name in zip(self._keys.tolist(), names, strict=True)
        ]

    def vectors(self, documents: Collection, norm: str) -> Vectors:
        settings = self._corpus.settings
        phrases = settings.phrases_in_vectors
        task, titles = partial(cells_of, settings.weighting, phrases), []

        def batches() -> Iterator[Cells]:
            for cells in documents.map(task, self._corpus.doc_freqs(phrases), phrases):
                titles.extend(cells.titles)
                yield cells

        return Vectors(
            matrix_of(batches(), self._keys, norm), self.terms, *documents.ids_and_fields(), titles
        )


@dataclass(frozen=True)
class Cells:
    """The non-zero cells of a batch's rows, before they are normalised."""

    documents: Array  # (cells,), as are keys and values
    keys: Array
    values: Array
    lengths: Array  # (documents,), as are the titles
    titles: list[str]


def cells_of(weighting: Weighting, phrases: bool, batch: Batch, frequencies: Frequencies) -> Cells:
    terms = batch.terms if phrases else batch.word_terms
    rows = np.flatnonzero(terms.in_vectors(phrases))
    rows = rows[np.argsort(terms.document[rows], kind="stable")]
    documents, keys = terms.document[rows], terms.key[rows]
    df = (frequencies.term_df(batch) if phrases else frequencies.word_df)[rows]
    total = frequencies.documents[documents]
    tf = weighting.tf_of(batch, frequencies, documents, terms.count[rows])
    values = weigh(tf, weighting.idf_of(keys, df, total))
    kept = weighting.allows(df, total) & (values != 0)
    return Cells(documents[kept], keys[kept], values[kept], batch.documents.length, batch.titles)


def matrix_of(batches: Iterable[Cells], column_keys: Array, norm: str) -> Matrix:
    """A term that has no column is left out, also of the norm."""
    from scipy import sparse

    order = np.argsort(column_keys).astype(np.int32)
    sorted_keys = column_keys[order]
    values, columns, sizes = [np.zeros(0)], [np.zeros(0, np.int32)], [np.zeros(0, int)]
    for cells in batches:
        places = find(sorted_keys, cells.keys)
        documents, weights = cells.documents[places >= 0], cells.values[places >= 0]
        values.append(weights * NORM[norm](weights, documents, cells.lengths)[documents])
        columns.append(order[places[places >= 0]])
        sizes.append(np.bincount(documents, minlength=len(cells.lengths)))
    bounds = bounds_of(np.concatenate(sizes))
    shape = (len(bounds) - 1, len(column_keys))
    matrix = sparse.csr_matrix((np.concatenate(values), np.concatenate(columns), bounds), shape)
    matrix.sort_indices()
    return matrix
