"""Records, with the candidates and terms that follow from their tokens."""

from functools import cached_property

import numpy as np

from tfidf_cli.analysis.candidates import Candidates
from tfidf_cli.analysis.record_format import Records
from tfidf_cli.arrays import Array


class Batch(Records):
    @cached_property
    def candidates(self) -> Candidates:
        return Candidates(self)

    @cached_property
    def terms(self) -> "Terms":
        return Terms(self)

    @property
    def candidate_tokens(self) -> Array:
        """The row in `tokens` at which each candidate is shown."""
        return self.candidates["token"]


class Terms:
    """Each document's words and phrases, once each: the rows of `Batch.words`, then the phrases."""

    def __init__(self, batch: Batch) -> None:
        words, table = batch.words, batch.candidates
        self.phrases = phrases = np.flatnonzero(table["word"] < 0)  # rows in `Batch.candidates`
        self.is_phrase = np.arange(len(words) + len(phrases)) >= len(words)
        self.document = np.concatenate((words.document, table.document[phrases]))
        self.key = np.concatenate((words["key"], table["key"][phrases]))
        self.count = np.concatenate((words["count"], table["count"][phrases]))
        self.token = np.concatenate((batch.word_tokens, batch.candidate_tokens[phrases]))  # where it is shown
        self.size = np.concatenate((np.ones(len(words), int), table["size"][phrases]))
        self._content = np.concatenate((words["content"], np.zeros(len(phrases), bool)))

    def in_vectors(self, phrases: bool) -> Array:
        return self._content | (self.is_phrase & phrases)
