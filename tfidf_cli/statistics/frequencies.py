"""Document frequencies as scoring sees them: keys and numbers, no text."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from hashlib import blake2b
from typing import Any, NamedTuple

import numpy as np

from tfidf_cli.analysis.records import Batch
from tfidf_cli.arrays import Array
from tfidf_cli.statistics.key_counter import KeyCounter

MOST_PHRASES = 500_000
_FEW_KEYS = 4096  # a binary search for these is quicker than building any index


@lru_cache(maxsize=4096)
def salt_of(part: str) -> int:
    """Mixed into a key so that one table holds the terms of every part (--idf-by)."""
    return int.from_bytes(blake2b(part.encode("utf-8", "replace"), digest_size=8).digest()) if part else 0


def salts_of(parts: Sequence[str]) -> Array:
    return np.array([salt_of(part) for part in parts], np.uint64)


@dataclass(frozen=True)
class KeyTable:
    keys: Array  # sorted
    values: Array

    def __reduce__(self) -> tuple[Any, ...]:
        return KeyTable, (self.keys, self.values)

    @cached_property
    def _bucket_starts(self) -> tuple[Array, np.uint64]:
        """Keys are spread evenly, so their top bits say almost exactly where each one is."""
        bits = len(self.keys).bit_length() + 1
        shift = np.uint64(64 - bits)
        sizes = np.bincount((self.keys >> shift).view(np.int64), minlength=1 << bits)
        return np.minimum(np.cumsum(sizes) - sizes, len(self.keys) - 1).astype(np.int32), shift

    def _places(self, wanted: Array) -> Array:
        starts, shift = self._bucket_starts
        places = starts.take((wanted >> shift).view(np.int64))
        behind = np.flatnonzero(self.keys.take(places) < wanted)
        places[behind] += 1
        behind = behind[self.keys.take(places[behind], mode="clip") < wanted[behind]]
        places[behind] = np.searchsorted(self.keys, wanted[behind])
        return places

    def get(self, wanted: Array, default: float = 0) -> Array:
        if not len(self.keys):
            return np.full(len(wanted), default)
        places = self.keys.searchsorted(wanted) if len(wanted) < _FEW_KEYS else self._places(wanted)
        found = self.keys.take(places, mode="clip") == wanted
        return np.where(found, self.values.take(places, mode="clip"), default)


@dataclass(frozen=True)
class DocFreqs:
    documents: Mapping[str, int]  # by part; "" is the only part without --idf-by
    lengths: Mapping[str, int]  # words in all, by part
    words: KeyTable
    phrases: KeyTable
    pruned_below: int = 1

    def frequencies(self, batch: Batch, parts: Sequence[str], phrases: bool = True) -> "Frequencies":
        """Without `phrases`, there is no `candidate_df`."""
        salts, words = salts_of(parts), batch.words
        word_df = self.words.get(words["key"] ^ salts[words.document]).astype(np.int64)
        df = self._of_candidates(batch, salts, word_df) if phrases else word_df[:0]
        documents = np.array([self.documents.get(part, 0) for part in parts])
        lengths = np.array([self.lengths.get(part, 0) for part in parts])
        return Frequencies(documents, np.maximum(lengths, 1) / np.maximum(documents, 1), word_df, df)

    def _of_candidates(self, batch: Batch, salts: Array, word_df: Array) -> Array:
        candidates = batch.candidates
        df = word_df[candidates["word"] + batch.words.bounds[candidates.document]]
        phrases = np.flatnonzero(candidates["word"] < 0)
        keys = candidates["key"][phrases] ^ salts[candidates.document[phrases]]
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

    def term_df(self, batch: Batch) -> Array:
        """For each row of `Batch.terms`."""
        return np.concatenate((self.word_df, self.candidate_df[batch.terms.phrases]))


class TermKeys(NamedTuple):
    """What one batch adds to the counts: a salted key for each term of each document."""

    documents: Counter[str]  # by part, as are the lengths
    lengths: Counter[str]
    words: Array
    phrases: Array


def term_keys(batch: Batch, parts: Sequence[str], phrases: bool = True) -> TermKeys:
    lengths: Counter[str] = Counter()
    for part, length in zip(parts, batch.header["length"].tolist(), strict=True):
        lengths[part] += length
    salts = salts_of(parts)
    words = batch.words["key"] ^ salts[batch.words.document]
    if not phrases:
        return TermKeys(Counter(parts), lengths, words, words[:0])
    documents, keys = batch.distinct_phrases()
    return TermKeys(Counter(parts), lengths, words, keys ^ salts[documents])


class DocFreqCounter:
    def __init__(self, folder: str | None = None) -> None:
        self._documents: Counter[str] = Counter()
        self._lengths: Counter[str] = Counter()
        self._words, self._phrases = KeyCounter(folder), KeyCounter(folder)

    def add(self, batch: Batch, parts: Sequence[str]) -> None:
        """For a batch that is about to be ranked, and so needs its candidates in any case."""
        _ = batch.candidates
        self.add_keys(term_keys(batch, parts))

    def add_keys(self, keys: TermKeys) -> None:
        self._documents.update(keys.documents)
        self._lengths.update(keys.lengths)
        self._words.add(keys.words)
        self._phrases.add(keys.phrases)

    def finish(self) -> DocFreqs:
        words = KeyTable(*self._words.totals()[:2])
        keys, df, floor = self._phrases.totals(MOST_PHRASES)
        return DocFreqs(dict(self._documents), dict(self._lengths), words, KeyTable(keys, df), floor)
