"""Finds the themes of a whole corpus, and what sets each group of documents apart from the rest."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from tfidf_cli.analysis.mentions import KeyFinder
from tfidf_cli.arrays import Booleans, Floats, Indices, Integers, ranks_within
from tfidf_cli.engine.collection import Collection
from tfidf_cli.fields.groups import GroupField, group_name, in_order, period_place
from tfidf_cli.keyphrases.ranking import Ranking
from tfidf_cli.statistics.term_counts import commonest_spelling
from tfidf_cli.themes import opinions
from tfidf_cli.themes.mentions import Eras, Passage, Wanted, descriptions, recount, tally
from tfidf_cli.themes.votes import BatchVotes, VoteCounter, Votes, in_group, votes_of

_SHORTLIST = 300  # Each group's shortlist has at least this many terms.
_VOTES_IN_MEMORY = 2_000_000


@dataclass(slots=True)
class Theme:
    term: str
    score: float
    count: int  # The term occurs this often in the group.
    documents: int  # This many of the group's documents mention it.
    documents_outside: int
    example: str
    key: int = field(repr=False)
    share: float = 0.0  # This share of the group's documents mention it.
    share_outside: float = 0.0
    name: str = field(default="", repr=False)  # This is the term's normal form.


@dataclass(slots=True)
class Group:
    name: str
    documents: int
    documents_outside: int
    keywords: list[Theme]
    fields: dict[str, str] = field(default_factory=dict)  # This has the value of each `group_by` field.


class _Counts(NamedTuple):
    """Each member has one value for each row of the shortlist."""

    occurrences: Integers
    inside: Integers  # This many documents of the group have the term.
    outside: Integers  # This many of the documents that the group is compared with have it.
    signals: Integers  # For each of `opinions.SIGNALS`, this counts the documents in which it holds.
    sampled: Integers  # The signals were looked for in this many documents.
    names: list[str]


def groups_of(documents: Collection, ranking: Ranking, fields: Sequence[GroupField], k: int) -> list[Group]:
    """Returns the groups in order of time or of first appearance, each with its k best themes.

    With no fields, the whole corpus is one group.
    """
    return groups_by_votes(documents, documents.map(partial(votes_of, ranking, fields)), fields, k)


def groups_by_votes(
    documents: Collection, batches: Iterable[BatchVotes], fields: Sequence[GroupField], k: int
) -> list[Group]:
    counter = VoteCounter(_VOTES_IN_MEMORY)
    for votes in batches:
        counter.add(votes)
    shortlist = _Shortlist(documents, fields, counter, max(_SHORTLIST, 5 * k))
    return shortlist.groups(k)


class _Shortlist:
    """Holds the terms with the most votes in each group, and counts, scores and describes them.

    Each row of the shortlist is one term in one group.
    """

    def __init__(
        self, documents: Collection, fields: Sequence[GroupField], counter: VoteCounter, size: int
    ) -> None:
        self._documents, self._fields, self._counter = documents, fields, counter
        self._opinion = counter.opinion_strength() if fields else 0.0
        self._eras: Indices | None = None
        self._others = counter.documents - np.array(
            counter.sizes, int
        )  # Each group is compared with this many.
        if (place := period_place(fields)) is not None and counter.sizes:
            # An empty name stands for undated documents, and the tilde sorts it last.
            self._eras = np.unique([values[place] or "~" for values in counter.numbers], return_inverse=True)[
                1
            ]
            firsts = [
                min(self._eras[counter.numbers[own]] for own in groups) for groups in documents.memberships()
            ]
            self._others = np.sort(firsts).searchsorted(self._eras)
        votes = counter.totals()
        votes = votes[np.lexsort((votes["key"], -votes["vote"], votes["group"]))]
        votes = votes[ranks_within(votes["group"]) < size]
        self._votes = votes[np.argsort(in_group(votes["key"], votes["group"]))]

    def groups(self, k: int) -> list[Group]:
        # Searching for every mention is slow, so only the terms that may be chosen are recounted.
        counts = self._count()
        finalists = np.sort(self._best(self._scores(counts), k))
        self._votes = self._votes[finalists]
        counts = self._recount(counts, finalists)
        votes, counter = self._votes, self._counter
        scores, outside = self._scores(counts), counts.outside
        _, share, share_outside = self._shares(counts)
        rows = self._choose(scores, counts, k)
        groups = [
            Group(group_name(values), size, others, [])
            for values, size, others in zip(
                counter.numbers, counter.sizes, self._others.tolist(), strict=True
            )
        ]
        for group, values in zip(groups, counter.numbers, strict=True):
            group.fields = {each.written: value for each, value in zip(self._fields, values, strict=True)}
        names = np.array(counts.names, object)
        columns = (votes["group"], votes["key"], scores, counts.occurrences, counts.inside, outside)
        for (term, example), number, key, score, count, inside, others, *rest in zip(
            self._describe(rows),
            *(column[rows].tolist() for column in (*columns, share, share_outside, names)),
            strict=True,
        ):
            groups[number].keywords.append(Theme(term, score, count, inside, others, example, key, *rest))
        return [groups[counter.numbers[values]] for values in in_order(counter.numbers, self._fields)]

    def _shares(self, counts: _Counts) -> tuple[Integers, Floats, Floats]:
        """Returns each row's group size, and the shares of documents with its term inside and outside."""
        sizes = np.array(self._counter.sizes, int)[self._votes["group"]]
        others = np.maximum(self._others[self._votes["group"]], 1)
        return sizes, counts.inside / sizes, counts.outside / others

    def _scores(self, counts: _Counts) -> Floats:
        sizes, share, share_outside = self._shares(counts)
        # The contrast is 1 for a term that only this group mentions, and 0 for one that is at least as common
        # in the other documents.
        contrast = np.maximum(share - share_outside, 0) / (share + share_outside)
        # The last factor halves a term that only one document mentions.
        scores = self._votes["vote"] / sizes * contrast**2 * counts.inside / (counts.inside + 1)
        if self._opinion:
            is_label = self._are_labels(counts.names)
            evidence = counts.signals, counts.sampled, counts.inside, sizes, contrast, is_label
            scores *= opinions.statement_factor(*evidence) ** self._opinion
        return scores

    def _best(self, scores: Floats, k: int) -> Indices:
        """Returns the rows of each group's best terms, best first.

        It returns more than k for each group, because some will be dropped for repeating others.
        """
        groups = self._votes["group"]
        order = np.lexsort((self._votes["key"], -scores, groups))
        order = order[scores[order] > 0]
        return order[ranks_within(groups[order]) < 4 * k + 20]

    def _wanted(self, votes: Votes) -> Wanted:
        salted = in_group(votes["key"], votes["group"])
        order = np.argsort(salted)
        eras = None
        if self._eras is not None:
            eras = Eras(
                self._eras, self._eras[votes["group"]], np.unique(votes["key"], return_inverse=True)[1]
            )
        return Wanted(self._fields, self._counter.numbers, salted[order], order, self._opinion, eras)

    def _count(self) -> _Counts:
        keys, key_of_row = np.unique(self._votes["key"], return_inverse=True)
        occurrences, inside, earlier = np.zeros((3, len(key_of_row)), np.int64)
        everywhere, signals = np.zeros(len(keys), np.int64), np.zeros((opinions.SIGNALS, len(keys)), np.int64)
        names = np.full(len(keys), "", object)
        for found in self._documents.each(partial(tally, self._wanted(self._votes), keys)):
            np.add.at(occurrences, found.rows, found.counts.astype(np.int64))
            np.add.at(inside, found.rows, 1)
            earlier += found.earlier
            is_new = everywhere[found.places] == 0
            names[found.places[is_new]] = np.array(found.normal_forms, object)[is_new]
            everywhere[found.places] += found.documents
            signals[:, found.places] += found.signals
        return _Counts(
            occurrences,
            inside,
            everywhere[key_of_row] - inside if self._eras is None else earlier,
            signals.T[key_of_row],
            everywhere[key_of_row],
            names[key_of_row].tolist(),
        )

    def _recount(self, counts: _Counts, rows: Indices) -> _Counts:
        """Counts these rows again, including the mentions that are not candidates, as a reader would.

        The shortlist must already have been cut down to these rows.
        """
        names = [counts.names[row] for row in rows.tolist()]
        finder = KeyFinder(dict(zip(self._votes["key"].tolist(), names, strict=True)))
        keys, key_of_row = np.unique(self._votes["key"], return_inverse=True)
        occurrences, inside, earlier = np.zeros((3, len(rows)), np.int64)
        everywhere = np.zeros(len(keys), np.int64)
        for found in self._documents.each(partial(recount, self._wanted(self._votes), finder)):
            np.add.at(occurrences, found.rows, found.counts)
            np.add.at(inside, found.rows, 1)
            everywhere += found.documents
            earlier += found.earlier
        outside = everywhere[key_of_row] - inside if self._eras is None else earlier
        return _Counts(occurrences, inside, outside, counts.signals[rows], counts.sampled[rows], names)

    def _are_labels(self, names: list[str]) -> Booleans:
        """Says, for each row, whether its term is the name of its group.

        A term may be a stem, so it may lack the last letters of that name.
        """
        labels = [
            {value[:end] for value in map(_letters, values) for end in range(-(-len(value) * 3 // 4), 40)}
            for values in self._counter.numbers
        ]
        groups = self._votes["group"].tolist()
        found = (name.replace(" ", "") in labels[group] for name, group in zip(names, groups, strict=True))
        return np.fromiter(found, bool, len(names))

    def _choose(self, scores: Floats, counts: _Counts, k: int) -> Indices:
        """Returns the rows of each group's k best terms, best first, without repeats of a better one."""
        groups, order = self._votes["group"], self._best(scores, k)
        rows, current = [], -1
        chosen: list[tuple[str, int]] = []
        for row, group, inside in zip(
            *(column.tolist() for column in (order, groups[order], counts.inside[order])), strict=True
        ):
            if group != current:
                current, chosen = group, []
            if len(chosen) < k and not _repeats(counts.names[row], inside, chosen):
                chosen.append((counts.names[row], inside))
                rows.append(row)
        return np.array(rows, int)

    def _describe(self, chosen: Indices) -> Iterator[tuple[str, str]]:
        """Yields each chosen term's commonest spelling, and a sentence that contains the term."""
        spelt: Counter[tuple[int, str]] = Counter()
        best: dict[int, Passage] = {}
        step = partial(descriptions, self._wanted(self._votes[chosen]), self._documents.surface_forms)
        for spellings, passages in self._documents.each(step):
            spelt.update(spellings)
            best |= {
                row: passage
                for row, passage in passages.items()
                if row not in best or passage.merit > best[row].merit
            }
        counted: list[Counter[str]] = [Counter() for _ in chosen]
        for (row, spelling), count in spelt.items():
            counted[row][spelling] = count
        return ((commonest_spelling("", counts), best[row].example()) for row, counts in enumerate(counted))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _repeats(name: str, documents: int, chosen: Sequence[tuple[str, int]]) -> bool:
    """Says whether this term contains or lies inside a chosen one that is in about as many documents."""
    for other, other_documents in chosen:
        if name in other or other in name:
            short, long = sorted((name, other), key=len)
            is_part = not long.isascii() or f" {short} " in f" {long} "
            if is_part and 2 * min(documents, other_documents) >= max(documents, other_documents):
                return True
    return False
