"""Documents as sparse rows of tf x idf."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from tfidf_cli.analysis.records import Batch
from tfidf_cli.arrays import Array, bounds_of, find
from tfidf_cli.index.statistics import Frequencies
from tfidf_cli.ranking.formulas import NORM
from tfidf_cli.ranking.scores import plain_scores
from tfidf_cli.ranking.settings import RankSettings

Matrix = Any  # scipy.sparse.csr_matrix; SciPy is imported on first use


@dataclass(frozen=True)
class Cells:
    """The non-zero cells of a batch's rows, before they are normalised."""

    documents: Array
    keys: Array
    values: Array
    lengths: Array


def cells_of(batch: Batch, frequencies: Frequencies, settings: RankSettings, phrases: bool) -> Cells:
    words, candidates = batch.words, batch.candidates
    sources = [(words, frequencies.word_df, words["content"])]
    if phrases:
        sources.append((candidates, frequencies.candidate_df, candidates["word"] < 0))
    columns = []
    for table, df, wanted in sources:
        scores = plain_scores(batch, table, df, frequencies, settings)
        kept = wanted & scores.allowed & (scores.values != 0)
        columns.append((table.document[kept], table["key"][kept], scores.values[kept]))
    documents, keys, values = map(np.concatenate, zip(*columns, strict=True))
    order = np.argsort(documents, kind="stable")
    return Cells(documents[order], keys[order], values[order], batch.header["length"])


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
