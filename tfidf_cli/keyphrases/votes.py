"""Each document votes for its keywords, and the votes are added up for each group of documents."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from tfidf_cli.analysis.records import Batch
from tfidf_cli.analysis.word_classes import Kind
from tfidf_cli.arrays import Array, bounds_of, ranges, run_starts
from tfidf_cli.engine.tasks import Chunk
from tfidf_cli.keyphrases import opinions
from tfidf_cli.keyphrases.extraction import ranked
from tfidf_cli.keyphrases.scoring import Ranking
from tfidf_cli.statistics.frequencies import Frequencies

_KEYWORDS = 30  # of each document vote
# Between groups, contrast sorts out weak terms, so a vote may be generous: scores are flattened more,
# and an English verb, which is no keyword of a document, can be a group's ("leaks").
_POWER_OVERALL, _POWER_IN_GROUPS = 0.8, 0.3
_VERB_VOTE = 0.4
_VOTE = np.dtype([("key", "u8"), ("group", "i4"), ("vote", "f8")])
_SALT = np.uint64(0xD1B54A32D192ED03)  # odd, so that no two groups share a multiple

Memberships = Sequence[Sequence[tuple[str, ...]]]  # as `Chunk.groups` gives them


class ChunkVotes(NamedTuple):
    memberships: Memberships
    voters: Array  # each vote's document
    keys: Array
    strengths: Array
    words: int
    personal_words: int


def in_group(keys: Array, groups: Array) -> Array:
    """A key for each term in each group."""
    return keys ^ (groups.astype(np.uint64) * _SALT)


def votes_of(
    ranking: Ranking, fields: Sequence[str], chunk: Chunk, batch: Batch, frequencies: Frequencies
) -> ChunkVotes:
    rows, scores = ranked(batch, frequencies, ranking, _KEYWORDS)
    documents, values = batch.candidates.document[rows], np.maximum(scores.values[rows], 1e-9)
    power = _POWER_IN_GROUPS if fields else _POWER_OVERALL
    strengths = (values / values[np.searchsorted(documents, documents)]) ** power
    words, lengths = batch.words, batch.header["length"]
    is_verb = (batch.tokens["kind"][batch.word_tokens] == Kind.VERB) & words["content"]
    verbs = np.flatnonzero(is_verb & bool(fields))
    brevity = np.minimum(30 / lengths[words.document[verbs]], 1)
    return ChunkVotes(
        chunk.groups(fields),
        np.concatenate((documents, words.document[verbs])),
        np.concatenate((batch.candidates["key"][rows], words["key"][verbs])),
        np.concatenate((strengths, _VERB_VOTE * words["rarity"][verbs] / 5 * brevity)),
        int(lengths.sum()),
        opinions.personal_words(batch) if fields else 0,
    )


def spread(
    numbers: Mapping[tuple[str, ...], int], memberships: Memberships, documents: Array
) -> tuple[Array, Array]:
    """Each place in `documents`, once for each group of its document; and the numbers of those groups."""
    groups = np.array([numbers[values] for own in memberships for values in own], np.int64)
    bounds = bounds_of(list(map(len, memberships)))
    repeats = np.diff(bounds)[documents]
    return np.repeat(np.arange(len(documents)), repeats), groups[ranges(bounds[documents], repeats)]


class VoteCounter:
    def __init__(self, votes_in_memory: int) -> None:
        self._votes_in_memory = votes_in_memory
        self.numbers: dict[tuple[str, ...], int] = {}  # of the groups, in order of first appearance
        self.sizes: list[int] = []  # their documents
        self.documents = self._words = self._personal_words = 0
        self._totals = np.zeros(0, _VOTE)
        self._pending: list[Array] = []

    def add(self, chunk: ChunkVotes) -> None:
        for own in chunk.memberships:
            for values in own:
                if (number := self.numbers.setdefault(values, len(self.sizes))) == len(self.sizes):
                    self.sizes.append(0)
                self.sizes[number] += 1
        self.documents += len(chunk.memberships)
        self._words += chunk.words
        self._personal_words += chunk.personal_words
        rows, groups = spread(self.numbers, chunk.memberships, chunk.voters)
        votes = np.zeros(len(rows), _VOTE)
        votes["key"], votes["group"], votes["vote"] = chunk.keys[rows], groups, chunk.strengths[rows]
        self._pending.append(votes)
        if sum(map(len, self._pending)) > max(self._votes_in_memory, len(self._totals) // 2):
            self.totals()

    def totals(self) -> Array:
        """One row for each term in each group: its key, group and vote."""
        votes = np.concatenate((self._totals, *self._pending))
        self._pending = []
        salted = in_group(votes["key"], votes["group"])
        order = np.argsort(salted, kind="stable")
        starts = run_starts(salted[order])
        self._totals = votes[order[starts]]
        self._totals["vote"] = np.add.reduceat(votes["vote"][order], starts)
        return self._totals

    def opinion_strength(self) -> float:
        return opinions.opinion_strength(self._personal_words, self._words, self.documents)
