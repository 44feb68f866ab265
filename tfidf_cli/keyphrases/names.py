"""The names of words and candidates as code points, so that no string is built for most of them."""

from itertools import pairwise

import numpy as np

from tfidf_cli.analysis.records import Batch
from tfidf_cli.arrays import Array, bounds_of, code_points, is_one_of, ranges, text_of, where_true
from tfidf_cli.keyphrases.lazy import lazy

_IN_IDENTIFIERS = code_points("_./")


class Names:
    """The names of a batch's words lie end to end in `points`. `starts` and `sizes` are by word."""

    def __init__(self, batch: Batch) -> None:
        self._batch, self.points = batch, code_points("".join(batch.names))
        self.sizes = np.zeros(len(batch.words) + 1, np.intp)  # the last is for punctuation, which has no name
        self.sizes[:-1] = batch.words["name_length"]
        self.starts = bounds_of(self.sizes[:-1])

    def of_tokens(self, tokens: Array) -> tuple[Array, Array]:
        """These tokens' names end to end, and their bounds."""
        words = self._batch.token_words[tokens]
        sizes = self.sizes[words]
        return self.points[ranges(self.starts[words], sizes)], bounds_of(sizes)

    def of_candidates(self, rows: Array) -> list[str]:
        table = self._batch.candidates
        sizes = table["size"][rows]
        points, bounds = self.of_tokens(ranges(table["token"][rows], sizes))
        text = text_of(points)
        return [text[start:end].lstrip(" ") for start, end in pairwise(bounds[bounds_of(sizes)].tolist())]

    def initials(self, tokens: Array) -> Array:
        """The first letter of each token's name, which follows a space."""
        return self.points[1:].take(self.starts[self._batch.token_words[tokens]], mode="clip")

    @lazy
    def is_identifier(self) -> Array:
        """By word: whether it has _ . or / inside it, as max_size and setup.py have."""
        points, starts, found = self.points, self.starts, np.zeros(len(self._batch.words), bool)
        if len(before := where_true(is_one_of(points[1:-1], _IN_IDENTIFIERS))):
            words = starts[:-1].searchsorted(before + 1, "right") - 1
            found[words[(points[before] != ord(" ")) & (before + 2 < starts[words + 1])]] = True
        return found
