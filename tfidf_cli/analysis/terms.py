"""Each document's terms: all its distinct words, and its candidates that are phrases."""

import numpy as np

from tfidf_cli.analysis.candidates import Candidates
from tfidf_cli.analysis.tables import WordTable
from tfidf_cli.arrays import Booleans, Indices, Integers, Keys, where_true


class Terms:
    """Each array has one value for each term. The rows of `Batch.words` come first, and then the phrases."""

    def __init__(self, words: WordTable, example_tokens: Indices, candidates: Candidates | None) -> None:
        self.document: Indices = words.document
        self.key: Keys = words.key
        self.count: Integers = words.count
        # The term is shown as the run of `size` tokens that starts at `first_token`.
        self.first_token: Indices = example_tokens
        self.size: Integers = np.ones(len(words), np.intp)
        # This has one value for each phrase: its row among the candidates.
        self.phrase_rows: Indices = np.zeros(0, np.intp)
        if candidates is not None:
            self.phrase_rows = rows = where_true(candidates.word < 0)
            self.document = np.concatenate((self.document, candidates.document[rows]))
            self.key = np.concatenate((self.key, candidates.key[rows]))
            self.count = np.concatenate((self.count, candidates.count[rows]))
            self.first_token = np.concatenate((self.first_token, candidates.first_token[rows]))
            self.size = np.concatenate((self.size, candidates.size[rows]))
        self.is_phrase: Booleans = np.arange(len(self.key)) >= len(words)
        self._is_content_word = np.concatenate((words.is_content, np.zeros(len(self.phrase_rows), bool)))

    def in_vectors(self, with_phrases: bool) -> Booleans:
        return self._is_content_word | (self.is_phrase & with_phrases)
