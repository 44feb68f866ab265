"""Document frequencies as scoring sees them: keys and numbers, no text."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from hashlib import blake2b

import numpy as np

from tfidf_cli.analysis.records import Batch
from tfidf_cli.arrays import Array, sum_by_key
from tfidf_cli.statistics.key_counter import KeyCounter

MOST_PHRASES = 500_000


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

    @cached_property
    def _bucket_starts(self) -> tuple[Array, np.uint64]:
        """Keys are spread evenly, so their top bits say almost exactly where each one is."""
        bits = len(self.keys).bit_length() + 1
        shift = np.uint64(64 - bits)
        sizes = np.bincount((self.keys >> shift).view(np.int64), minlength=1 << bits)
        return np.minimum(np.cumsum(sizes) - sizes, len(self.keys) - 1).astype(np.int32), shift

    def get(self, wanted: Array, default: float = 0) -> Array:
        if not len(self.keys):
            return np.full(len(wanted), default)
        starts, shift = self._bucket_starts
        places = starts.take((wanted >> shift).view(np.int64))
        behind = np.flatnonzero(self.keys.take(places) < wanted)
        places[behind] += 1
        behind = behind[self.keys.take(places[behind], mode="clip") < wanted[behind]]
        places[behind] = np.searchsorted(self.keys, wanted[behind])
        found = self.keys.take(places, mode="clip") == wanted
        return np.where(found, self.values.take(places, mode="clip"), default)


@dataclass(frozen=True)
class DocFreqs:
    documents: Mapping[str, int]  # by part; "" is the only part without --idf-by
    lengths: Mapping[str, int]  # words in all, by part
    words: KeyTable
    phrases: KeyTable
    pruned_below: int = 1

    @cached_property
    def _terms(self) -> KeyTable:
        """A phrase in one document may be a single word in another."""
        keys = np.concatenate((self.words.keys, self.phrases.keys))
        return KeyTable(*sum_by_key(keys, np.concatenate((self.words.values, self.phrases.values))))

    def frequencies(self, batch: Batch, parts: Sequence[str]) -> "Frequencies":
        salts = salts_of(parts)
        words, candidates = batch.words, batch.candidates
        word_df = self.words.get(words["key"] ^ salts[words.document]).astype(np.int64)
        df = word_df[candidates["word"] + words.bounds[candidates.document]]
        phrases = np.flatnonzero(candidates["word"] < 0)
        found = self._terms.get(candidates["key"][phrases] ^ salts[candidates.document[phrases]])
        df[phrases] = np.maximum(found, 1) if self.pruned_below > 1 else found
        documents = np.array([self.documents.get(part, 0) for part in parts])
        lengths = np.array([self.lengths.get(part, 0) for part in parts])
        return Frequencies(documents, np.maximum(lengths, 1) / np.maximum(documents, 1), word_df, df)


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


class DocFreqCounter:
    def __init__(self, folder: str | None = None) -> None:
        self._documents: Counter[str] = Counter()
        self._lengths: Counter[str] = Counter()
        self._words, self._phrases = KeyCounter(folder), KeyCounter(folder)

    def add(self, batch: Batch, parts: Sequence[str]) -> None:
        self._documents.update(parts)
        for part, length in zip(parts, batch.header["length"].tolist(), strict=True):
            self._lengths[part] += length
        salts = salts_of(parts)
        self._words.add(batch.words["key"] ^ salts[batch.words.document])
        candidates = batch.candidates
        self._phrases.add((candidates["key"] ^ salts[candidates.document])[candidates["word"] < 0])

    def finish(self) -> DocFreqs:
        words = KeyTable(*self._words.totals()[:2])
        keys, df, floor = self._phrases.totals(MOST_PHRASES)
        return DocFreqs(dict(self._documents), dict(self._lengths), words, KeyTable(keys, df), floor)
