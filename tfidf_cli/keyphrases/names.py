"""The names of words and candidates as code points, so that no string is built for most of them."""

from itertools import pairwise

import numpy as np

from tfidf_cli.analysis.records import Batch
from tfidf_cli.arrays import Array, bounds_of, code_points, is_one_of, ranges, text_of, where_true

_IN_IDENTIFIERS = code_points("_./")


def spelt(batch: Batch, tokens: Array) -> tuple[Array, Array]:
    """These tokens' names end to end, and their bounds. Punctuation has no name."""
    words = batch.token_words[tokens]
    sizes = np.multiply(batch.words["name_length"][words], words >= 0, dtype=np.intp)
    return batch.name_points[ranges(batch.name_bounds[words], sizes)], bounds_of(sizes)


def candidate_names(batch: Batch, rows: Array) -> list[str]:
    sizes = batch.candidates["size"][rows]
    points, bounds = spelt(batch, ranges(batch.candidates["token"][rows], sizes))
    text = text_of(points)
    return [text[start:end].lstrip(" ") for start, end in pairwise(bounds[bounds_of(sizes)].tolist())]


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
