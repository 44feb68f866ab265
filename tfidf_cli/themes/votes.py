"""Each document votes for its keywords, and the votes are added up for each group of documents."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tfidf_cli.analysis.batch import Batch
from tfidf_cli.arrays import Floats, Indices, Keys, bounds_of, ranges, run_starts
from tfidf_cli.fields.groups import GroupField, memberships
from tfidf_cli.keyphrases.extraction import BestCandidates
from tfidf_cli.keyphrases.ranking import Ranking
from tfidf_cli.lexicon.word_classes import WordClass
from tfidf_cli.statistics.frequencies import Frequencies
from tfidf_cli.themes import opinions

VOTING_KEYWORDS = 30  # This many keywords of each document get its vote.
# When groups are compared, weak terms drop out because they set no group apart, so votes can be more
# generous. Scores are raised to a lower power, which evens them out. An English verb such as "leaks" also
# gets a vote, so it can be a keyword of a group though it is never a keyword of a document.
_POWER_OVERALL, _POWER_IN_GROUPS = 0.8, 0.3
_VERB_VOTE = 0.4
_VOTE = np.dtype([("key", "u8"), ("group", "i4"), ("vote", "f8")])
_SALT = np.uint64(0xD1B54A32D192ED03)  # It is odd, so no two groups have the same multiple of it.

Memberships = Sequence[Sequence[tuple[str, ...]]]  # This has each document's groups.
Votes = NDArray[np.void]  # Each element is a _VOTE.


class BatchVotes(NamedTuple):
    memberships: Memberships
    # These three have one value for each vote.
    documents: Indices
    keys: Keys
    strengths: Floats
    # These two count the batch's running words, to tell whether its documents are reviews.
    words: int
    personal_words: int


def in_group(keys: Keys, groups: Indices) -> Keys:
    """Returns one key for each pair of a term and a group, which differs from group to group."""
    return keys ^ (groups.astype(np.uint64) * _SALT)


def votes_of(
    ranking: Ranking,
    fields: Sequence[GroupField],
    batch: Batch,
    frequencies: Frequencies,
    best: BestCandidates | None = None,
) -> BatchVotes:
    """A caller that has ranked the batch already gives `best`, with VOTING_KEYWORDS for each document."""
    best = best or BestCandidates(batch, frequencies, ranking, VOTING_KEYWORDS)
    documents, strengths = batch.candidates.document[best.rows], np.maximum(best.strengths(), 1e-9)
    # Each document's best keyword gets one whole vote.
    strengths = strengths / strengths[documents.searchsorted(documents)]
    strengths **= _POWER_IN_GROUPS if fields else _POWER_OVERALL

    words, lengths = batch.words, batch.documents.length
    is_verb = (batch.tokens.word_class[batch.example_tokens] == WordClass.VERB) & words.is_content
    verbs = np.flatnonzero(is_verb & bool(fields))
    # A verb says more if it is rare, and if its document is short.
    brevity = np.minimum(30 / lengths[words.document[verbs]], 1)
    return BatchVotes(
        memberships(batch.fields, fields),
        np.concatenate((documents, words.document[verbs])),
        np.concatenate((batch.candidates.key[best.rows], words.key[verbs])),
        np.concatenate((strengths, _VERB_VOTE * words.rarity[verbs] / 5 * brevity)),
        int(lengths.sum()),
        opinions.personal_words(batch) if fields else 0,
    )


def once_for_each_group(
    numbers: Mapping[tuple[str, ...], int], groups_of: Memberships, documents: Indices
) -> tuple[Indices, Indices]:
    """Repeats each position in `documents` once for each group that its document is in.

    It returns the repeated positions, and the number of the group for each of them.
    """
    groups = np.array(
        [numbers[values] for document_groups in groups_of for values in document_groups], np.int64
    )
    bounds = bounds_of(list(map(len, groups_of)))
    repeats = np.diff(bounds)[documents]
    return np.arange(len(documents)).repeat(repeats), groups[ranges(bounds[documents], repeats)]


class VoteCounter:
    def __init__(self, votes_in_memory: int) -> None:
        self._votes_in_memory = votes_in_memory
        self.numbers: dict[tuple[str, ...], int] = {}  # Groups are numbered in order of first appearance.
        self.sizes: list[int] = []  # This has each group's number of documents.
        self.documents = self._words = self._personal_words = 0
        self._totals = np.zeros(0, _VOTE)
        self._pending: list[Votes] = []

    def add(self, batch: BatchVotes) -> None:
        for document_groups in batch.memberships:
            for values in document_groups:
                if (number := self.numbers.setdefault(values, len(self.sizes))) == len(self.sizes):
                    self.sizes.append(0)
                self.sizes[number] += 1
        self.documents += len(batch.memberships)
        self._words += batch.words
        self._personal_words += batch.personal_words
        rows, groups = once_for_each_group(self.numbers, batch.memberships, batch.documents)
        votes = np.zeros(len(rows), _VOTE)
        votes["key"], votes["group"], votes["vote"] = batch.keys[rows], groups, batch.strengths[rows]
        self._pending.append(votes)
        if sum(map(len, self._pending)) > max(self._votes_in_memory, len(self._totals) // 2):
            self.totals()

    def totals(self) -> Votes:
        """Adds up the votes. The result has a key, a group and a vote for each term in each group."""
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
