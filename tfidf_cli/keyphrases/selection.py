"""Picks each document's best candidates by score. `rows` are candidates of a batch, in rising order."""

import numpy as np

from tfidf_cli.analysis.batch import Batch
from tfidf_cli.arrays import Floats, Indices, ranks_within, sizes_of, where_true


def best_first(batch: Batch, rows: Indices, scores: Floats, k: int) -> Indices:
    """The positions in `rows` of each document's k best, with the best first."""
    return _in_order(batch, rows, scores, best_of(batch, rows, scores, k))


def best_of(batch: Batch, rows: Indices, scores: Floats, k: int) -> Indices:
    """The positions in `rows` of each document's k best, in rising order."""
    if len(rows) <= k:
        return np.arange(len(rows))
    documents, bounds = batch.candidates.document[rows], rows.searchsorted(batch.candidates.bounds)
    sizes = sizes_of(bounds)
    wanted = np.minimum(sizes, k)
    # Sorting by several columns is slow, so one number holds the document and the high bits of the score.
    # That works because positive floating-point numbers are in the same order as their bits.
    rough_order = (documents << 43) - (np.maximum(scores.astype(float, copy=False).view(np.int64), 0) >> 20)
    last_wanted = np.sort(rough_order)[bounds[:-1] + wanted - 1].repeat(sizes)
    is_chosen = rough_order < last_wanted
    # The candidates that tie for a document's last places are put in their exact order.
    tied = _in_order(batch, rows, scores, where_true(rough_order == last_wanted))
    places_left = wanted - np.bincount(documents.compress(is_chosen), minlength=len(sizes))
    is_chosen[tied[ranks_within(documents[tied]) < places_left[documents[tied]]]] = True
    return where_true(is_chosen)


def _in_order(batch: Batch, rows: Indices, scores: Floats, positions: Indices) -> Indices:
    """These positions by document, with the best first. A tie goes to the earlier, and then to the longer."""
    candidates, rows = batch.candidates, rows[positions]
    keys = (-candidates.size[rows], candidates.earliest[rows], -scores[positions], candidates.document[rows])
    return positions[np.lexsort(keys)]
