"""The names of words and candidates as code points, so that no string is built for most of them."""

import numpy as np

from tfidf_cli.analysis.records import Batch
from tfidf_cli.arrays import Array, code_points, is_one_of, where_true

_IN_IDENTIFIERS = code_points("_./")


def candidate_names(batch: Batch, rows: Array) -> list[str]:
    return batch.named(batch.candidates["token"][rows], batch.candidates["size"][rows])


def initials(batch: Batch, tokens: Array) -> Array:
    """The first letter of each token's name, which follows a space."""
    return batch.name_points.take(batch.name_bounds[batch.token_words[tokens]] + 1, mode="clip")


def is_identifier(batch: Batch) -> Array:
    """By word: whether it has _ . or / inside it, as max_size and setup.py have."""
    points, bounds, found = batch.name_points, batch.name_bounds, np.zeros(len(batch.words), bool)
    if len(before := where_true(is_one_of(points[1:-1], _IN_IDENTIFIERS))):
        words = bounds[:-1].searchsorted(before + 1, "right") - 1
        found[words[(points[before] != ord(" ")) & (before + 2 < bounds[words + 1])]] = True
    return found
