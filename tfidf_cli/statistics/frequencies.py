"""Holds document frequencies in the form that scoring uses, which has keys and numbers but no text."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from tfidf_cli.analysis.batch import Batch
from tfidf_cli.analysis.candidates import distinct_phrases
from tfidf_cli.arrays import Array, Floats, Indices, Integers, Keys, where_true
from tfidf_cli.lexicon.key_index import KeyIndex
from tfidf_cli.statistics.key_counter import KeyCounter

MOST_PHRASES = 500_000


@lru_cache(maxsize=4096)
def salt_of(part: str) -> int:
    """Returns a number to mix into a part's keys, so that one table can hold every part of --idf-by."""
    return int.from_bytes(blake2b(part.encode("utf-8", "replace"), digest_size=8).digest()) if part else 0


def salts_of(parts: Sequence[str]) -> Keys:
    return np.array([salt_of(part) for part in parts], np.uint64)


def _salted(keys: Keys, documents: Indices, parts: Sequence[str]) -> Keys:
    """Mixes each key with the salt of its document's part. `parts` has one label for each document."""
    return keys ^ salts_of(parts)[documents] if any(parts) else keys


class KeyTable:
    """A table that looks up a number by its key. The numbers may be integers or floats."""

    def __init__(self, keys: Keys, values: Array) -> None:
        """The keys must be sorted, and `values` has one number for each key."""
        self.keys, self.values, self._index = keys, values, KeyIndex(keys)

    def get(self, wanted: Keys, default: float = 0) -> Array:
        """Returns one number for each wanted key, which is `default` if the table lacks the key."""
        if not len(self.keys):
            return np.full(len(wanted), default)
        places = self._index.find(wanted)
        return np.where(places >= 0, self.values.take(places), default)


@dataclass(frozen=True)
class DocFreqs:
    """The document frequencies of a whole corpus."""

    documents: Mapping[str, int]  # This counts each part's documents. Without --idf-by, the only part is "".
    lengths: Mapping[str, int]  # This has the total number of words in each part.
    words: KeyTable
    phrases: KeyTable
    pruned_below: int = 1

    def frequencies(self, batch: Batch, parts: Sequence[str], phrases: bool = True) -> "Frequencies":
        """Looks up the terms of a batch. If `phrases` is false, `candidate_df` is left empty."""
        words = batch.words
        word_df = self.words.get(_salted(words.key, words.document, parts)).astype(np.int64)
        df = self._of_candidates(batch, parts, word_df) if phrases else word_df[:0]
        documents = np.array([self.documents.get(part, 0) for part in parts])
        lengths = np.array([self.lengths.get(part, 0) for part in parts])
        return Frequencies(documents, np.maximum(lengths, 1) / np.maximum(documents, 1), word_df, df)

    def _of_candidates(self, batch: Batch, parts: Sequence[str], word_df: Integers) -> Integers:
        """Returns one document frequency for each candidate, given one for each row of `Batch.words`."""
        candidates = batch.candidates
        df = word_df[candidates.word]
        phrases = where_true(candidates.word < 0)
        keys = _salted(candidates.key[phrases], candidates.document[phrases], parts)
        # A phrase in one document may be a single word in another.
        found = self.phrases.get(keys) + self.words.get(keys)
        df[phrases] = np.maximum(found, 1) if self.pruned_below > 1 else found
        return df


@dataclass(frozen=True)
class Frequencies:
    """The corpus's counts for the documents and terms of one batch."""

    documents: Integers  # For each document, this is the number of documents in its part of the corpus.
    average_length: Floats  # For each document, this is the average length of those in its part.
    word_df: Integers  # This has one document frequency for each row of `Batch.words`.
    candidate_df: Integers  # This has one document frequency for each row of `Batch.candidates`.

    @classmethod
    def of_one(cls, batch: Batch) -> "Frequencies":
        """Returns the counts for a batch whose one document is the whole corpus, without counting."""
        word_df, is_phrase = np.ones(len(batch.words), np.int64), batch.candidates.word < 0
        # As in `_of_candidates`, a phrase adds the count of a word with its key, unless phrases are pruned.
        df = KeyTable(np.sort(batch.words.key), word_df).get(batch.candidates.key)
        df = df + is_phrase if np.count_nonzero(is_phrase) <= MOST_PHRASES else np.maximum(df, 1)
        return cls(np.array([1]), np.maximum(batch.documents.length, 1.0), word_df, df)

    def term_df(self, batch: Batch) -> Integers:
        """Returns one document frequency for each row of `Batch.terms`."""
        return np.concatenate((self.word_df, self.candidate_df[batch.terms.phrase_rows]))


class TermKeys(NamedTuple):
    """Holds what one batch adds to the counts, with one salted key for each term of each document."""

    documents: Counter[str]  # This and `lengths` have one total for each part.
    lengths: Counter[str]
    words: Keys
    phrases: Keys


def term_keys(batch: Batch, parts: Sequence[str], phrases: bool = True) -> TermKeys:
    lengths: Counter[str] = Counter()
    for part, length in zip(parts, batch.documents.length.tolist(), strict=True):
        lengths[part] += length
    words = _salted(batch.words.key, batch.words.document, parts)
    if not phrases:
        return TermKeys(Counter(parts), lengths, words, words[:0])
    documents, keys = distinct_phrases(batch.documents, batch.tokens, batch.words, batch.token_words)
    return TermKeys(Counter(parts), lengths, words, _salted(keys, documents, parts))


class DocFreqCounter:
    def __init__(self, folder: str | None = None) -> None:
        self._documents: Counter[str] = Counter()
        self._lengths: Counter[str] = Counter()
        self._words, self._phrases = KeyCounter(folder), KeyCounter(folder)

    def add_keys(self, keys: TermKeys) -> None:
        self._documents.update(keys.documents)
        self._lengths.update(keys.lengths)
        self._words.add(keys.words)
        self._phrases.add(keys.phrases)

    def finish(self) -> DocFreqs:
        words = KeyTable(*self._words.totals()[:2])
        keys, df, floor = self._phrases.totals(MOST_PHRASES)
        return DocFreqs(dict(self._documents), dict(self._lengths), words, KeyTable(keys, df), floor)
