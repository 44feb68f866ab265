"""Document frequencies as scoring sees them: keys and numbers, no text."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from tfidf_cli.analysis.batch import Batch
from tfidf_cli.analysis.candidates import distinct_phrases
from tfidf_cli.arrays import Array, Keys, where_true
from tfidf_cli.lexicon.key_index import KeyIndex
from tfidf_cli.statistics.key_counter import KeyCounter

MOST_PHRASES = 500_000


@lru_cache(maxsize=4096)
def salt_of(part: str) -> int:
    """Mixed into a key so that one table holds the terms of every part (--idf-by)."""
    return int.from_bytes(blake2b(part.encode("utf-8", "replace"), digest_size=8).digest()) if part else 0


def salts_of(parts: Sequence[str]) -> Array:
    return np.array([salt_of(part) for part in parts], np.uint64)


def _salted(keys: Array, documents: Array, parts: Sequence[str]) -> Array:
    return keys ^ salts_of(parts)[documents] if any(parts) else keys


class KeyTable:
    """A number for each of some keys."""

    def __init__(self, keys: Keys, values: Array) -> None:
        """The keys must be sorted."""
        self.keys, self.values, self._index = keys, values, KeyIndex(keys)

    def get(self, wanted: Keys, default: float = 0) -> Array:
        if not len(self.keys):
            return np.full(len(wanted), default)
        places = self._index.find(wanted)
        return np.where(places >= 0, self.values.take(places), default)


@dataclass(frozen=True)
class DocFreqs:
    documents: Mapping[str, int]  # by part; "" is the only part without --idf-by
    lengths: Mapping[str, int]  # words in all, by part
    words: KeyTable
    phrases: KeyTable
    pruned_below: int = 1

    def frequencies(self, batch: Batch, parts: Sequence[str], phrases: bool = True) -> "Frequencies":
        """Without `phrases`, there is no `candidate_df`."""
        words = batch.words
        word_df = self.words.get(_salted(words.key, words.document, parts)).astype(np.int64)
        df = self._of_candidates(batch, parts, word_df) if phrases else word_df[:0]
        documents = np.array([self.documents.get(part, 0) for part in parts])
        lengths = np.array([self.lengths.get(part, 0) for part in parts])
        return Frequencies(documents, np.maximum(lengths, 1) / np.maximum(documents, 1), word_df, df)

    def _of_candidates(self, batch: Batch, parts: Sequence[str], word_df: Array) -> Array:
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
    """What the corpus says of one batch."""

    documents: Array  # (documents,): the N of each one's part
    average_length: Array  # (documents,)
    word_df: Array  # (words,)
    candidate_df: Array  # (candidates,)

    @classmethod
    def of_one(cls, batch: Batch) -> "Frequencies":
        """What counting gives for a corpus of one document, which is the whole batch."""
        word_df, is_phrase = np.ones(len(batch.words), np.int64), batch.candidates.word < 0
        # As in `_of_candidates`, a phrase adds the count of a word with its key, unless phrases are pruned.
        df = KeyTable(np.sort(batch.words.key), word_df).get(batch.candidates.key)
        df = df + is_phrase if np.count_nonzero(is_phrase) <= MOST_PHRASES else np.maximum(df, 1)
        return cls(np.array([1]), np.maximum(batch.documents.length, 1.0), word_df, df)

    def term_df(self, batch: Batch) -> Array:
        """For each row of `Batch.terms`."""
        return np.concatenate((self.word_df, self.candidate_df[batch.terms.phrase_rows]))


class TermKeys(NamedTuple):
    """What one batch adds to the counts: a salted key for each term of each document."""

    documents: Counter[str]  # by part, as are the lengths
    lengths: Counter[str]
    words: Array
    phrases: Array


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
