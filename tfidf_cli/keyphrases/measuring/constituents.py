"""The words that candidates are made of."""

from functools import cached_property

import numpy as np

from tfidf_cli.analysis.batch import Batch
from tfidf_cli.arrays import (
    Array,
    Booleans,
    Floats,
    Indices,
    Integers,
    Numbers,
    bounds_of,
    is_one_of,
    where_true,
)
from tfidf_cli.lexicon.strings import code_points
from tfidf_cli.lexicon.word_classes import is_content

_INSIDE_IDENTIFIERS = code_points("_./")


class Constituents:
    """Unless it says otherwise, each array has one value for each word of each candidate, end to end."""

    def __init__(self, batch: Batch, first_tokens: Indices, sizes: Integers) -> None:
        self._batch, self._sizes = batch, sizes
        self.bounds = bounds_of(sizes)  # Each candidate's words start here.
        self.candidate: Indices = np.arange(len(sizes)).repeat(sizes)
        self.token: Indices = np.arange(self.bounds[-1]) + (first_tokens - self.bounds[:-1])[self.candidate]
        # This is a row of `batch.words`. A stop word inside a name counts as the name's last word.
        self.word: Indices = batch.token_words[self.token]
        stop_words = where_true(~is_content(batch.tokens.word_class[self.token]))
        self.word[stop_words] = self.word[self.bounds[self.candidate[stop_words] + 1] - 1]

    @cached_property
    def count(self) -> Floats:
        """How often the document has the word."""
        return self._batch.words.count[self.word].astype(np.float32)

    @cached_property
    def rarity(self) -> Floats:
        return self._batch.words.rarity[self.word].astype(np.float32)

    def is_identifier(self) -> Booleans:
        """Whether the word has _ . or / inside it, as max_size and setup.py have."""
        points, bounds = self._batch.normal_forms.points, self._batch.normal_forms.bounds
        marks = where_true(is_one_of(points[1:-1], _INSIDE_IDENTIFIERS)) + 1
        words = bounds[:-1].searchsorted(marks, "right") - 1
        found = np.zeros(len(self._batch.words), bool)
        found[words[(points[marks - 1] != ord(" ")) & (marks + 1 < bounds[words + 1])]] = True
        return found[self.word]

    # These three turn a value for each word into a value for each candidate.

    def highest(self, values: Floats) -> Floats:
        return self._reduced(np.maximum, values)

    def lowest(self, values: Floats) -> Floats:
        return self._reduced(np.minimum, values)

    def mean(self, values: Numbers) -> Floats:
        return np.bincount(self.candidate, values) / self._sizes

    def _reduced(self, choose: np.ufunc, values: Array) -> Array:
        result = values[self.bounds[:-1]]
        choose.at(result, self.candidate, values)
        return result
