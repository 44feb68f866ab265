"""Records, with the candidates and terms that follow from their tokens."""

from functools import cached_property

import numpy as np

from tfidf_cli.analysis.candidates import Candidates, candidate_words, phrase_occurrences
from tfidf_cli.analysis.compression import AnyRecords
from tfidf_cli.analysis.grouping import in_document
from tfidf_cli.arrays import Array, run_starts, sorting


class Batch(AnyRecords):
    @cached_property
    def candidates(self) -> Candidates:
        return Candidates(self)

    @cached_property
    def terms(self) -> "Terms":
        return Terms(self, phrases=True)

    @cached_property
    def word_terms(self) -> "Terms":
        """As `terms`, for a job that reads no phrases."""
        return Terms(self, phrases=False)

    def distinct_phrases(self) -> tuple[Array, Array]:
        """The document and key of each phrase of `candidates`, at a fraction of their cost."""
        if "candidates" in vars(self):
            rows = np.flatnonzero(self.candidates["word"] < 0)
            return self.candidates.document[rows], self.candidates["key"][rows]
        firsts, _, keys = phrase_occurrences(self)
        # A phrase that its document also writes as one word counts as that word.
        words = candidate_words(self)
        documents = np.concatenate((self.words.document[words], self.tokens.document[firsts]))
        keys = np.concatenate((self.words["key"][words], keys))
        order, combined = sorting(in_document(documents, keys))
        rows = order[run_starts(combined)]
        rows = rows.compress(rows >= len(words))
        return documents[rows], keys[rows]

    @property
    def candidate_tokens(self) -> Array:
        """The row in `tokens` at which each candidate is shown."""
        return self.candidates["token"]


class Terms:
    """Each document's words and phrases, once each: the rows of `Batch.words`, then the phrases."""

    def __init__(self, batch: Batch, phrases: bool) -> None:
        words = batch.words
        self.phrases = rows = np.zeros(0, int)  # rows in `Batch.candidates`
        self.document, self.key, self.count = words.document, words["key"], words["count"]
        self.token, self.size = batch.word_tokens, np.ones(len(words), int)  # where it is shown
        if phrases:
            table = batch.candidates
            self.phrases = rows = np.flatnonzero(table["word"] < 0)
            self.document = np.concatenate((self.document, table.document[rows]))
            self.key = np.concatenate((self.key, table["key"][rows]))
            self.count = np.concatenate((self.count, table["count"][rows]))
            self.token = np.concatenate((self.token, batch.candidate_tokens[rows]))
            self.size = np.concatenate((self.size, table["size"][rows]))
        self.is_phrase = np.arange(len(self.key)) >= len(words)
        self._content = np.concatenate((words["content"], np.zeros(len(rows), bool)))

    def in_vectors(self, phrases: bool) -> Array:
        return self._content | (self.is_phrase & phrases)
