"""The themes of a whole corpus, and what sets each group of documents apart from the rest."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from tfidf_cli.analysis.records import Batch
from tfidf_cli.analysis.sentences import sentence_spans
from tfidf_cli.arrays import Array, find, run_starts
from tfidf_cli.engine.collection import Collection
from tfidf_cli.engine.tasks import group_name
from tfidf_cli.keyphrases import opinions
from tfidf_cli.keyphrases.scoring import Ranking
from tfidf_cli.keyphrases.selection import ranks_within
from tfidf_cli.keyphrases.votes import VoteCounter, in_group, votes_of
from tfidf_cli.statistics.term_counts import commonest_spelling

_SHORTLIST = 300  # for each group, at least
_VOTES_IN_MEMORY = 2_000_000
_EXAMPLE_REACH = 200  # characters each side of the term
_WHOLE_REVIEW = 160  # characters
_EXAMPLE_WORDS = 25  # the length of a review that makes a good example


@dataclass(slots=True)
class Theme:
    term: str
    score: float
    count: int  # occurrences in the group
    documents: int  # of the group that mention it
    documents_outside: int
    example: str
    key: int = field(repr=False)
    share: float = 0.0  # of the group's documents that mention it
    share_outside: float = 0.0


@dataclass(slots=True)
class Group:
    name: str
    documents: int
    documents_outside: int
    keywords: list[Theme]
    fields: dict[str, str] = field(default_factory=dict)  # its value of each field of `group_by`


class _Counts(NamedTuple):
    """One item for each row of the shortlist."""

    occurrences: Array
    inside: Array  # documents of the group
    everywhere: Array  # documents of the corpus
    signals: Array  # (rows, opinions.SIGNALS): the documents of the corpus in which each holds
    names: list[str]


def groups_of(documents: Collection, ranking: Ranking, fields: Sequence[str] | None, k: int) -> list[Group]:
    """The k themes of each group, in order of first appearance; with no fields, those of the corpus."""
    fields = tuple(dict.fromkeys(fields or ()))
    counter = VoteCounter(_VOTES_IN_MEMORY)
    for votes in documents.map(partial(votes_of, ranking, fields)):
        counter.add(votes)
    shortlist = _Shortlist(documents, fields, counter, max(_SHORTLIST, 5 * k))
    return shortlist.groups(k)


class _Shortlist:
    """The terms that got most votes in each group. They are counted exactly, scored and described."""

    def __init__(self, documents: Collection, fields: Sequence[str], counter: VoteCounter, size: int) -> None:
        self._documents, self._fields, self._counter = documents, fields, counter
        self._opinion = counter.opinion_strength() if fields else 0.0
        votes = counter.totals()
        votes = votes[np.lexsort((votes["key"], -votes["vote"], votes["group"]))]
        votes = votes[ranks_within(votes["group"]) < size]
        self._votes = votes[np.argsort(in_group(votes["key"], votes["group"]))]

    def groups(self, k: int) -> list[Group]:
        votes, counter, counts = self._votes, self._counter, self._count()
        total, sizes = counter.documents, np.array(counter.sizes, int)[votes["group"]]
        outside = counts.everywhere - counts.inside
        share, share_outside = counts.inside / sizes, outside / np.maximum(total - sizes, 1)
        # How much of the term's share of the group the rest cannot account for.
        contrast = np.maximum(share - share_outside, 0) / (share + share_outside)
        # The last factor halves a term that only one document mentions.
        scores = votes["vote"] / sizes * contrast**2 * counts.inside / (counts.inside + 1)
        if self._opinion:
            is_label = self._are_labels(counts.names)
            evidence = counts.signals, counts.everywhere, counts.inside, sizes, contrast, is_label
            scores *= opinions.statement_factor(*evidence) ** self._opinion
        rows = self._choose(scores, counts, k)
        groups = [
            Group(group_name(values), size, total - size, [])
            for values, size in zip(counter.numbers, counter.sizes, strict=True)
        ]
        for group, values in zip(groups, counter.numbers, strict=True):
            group.fields = dict(zip(self._fields, values, strict=True))
        columns = (votes["group"], votes["key"], scores, counts.occurrences, counts.inside, outside)
        for (term, example), number, key, score, count, inside, others, *shares in zip(
            self._describe(rows), *(c[rows].tolist() for c in (*columns, share, share_outside)), strict=True
        ):
            groups[number].keywords.append(Theme(term, score, count, inside, others, example, key, *shares))
        return groups

    def _mentions(self, votes: Array) -> Iterator[tuple[Batch, Array, Array]]:
        """For each batch, the rows of `Batch.terms` that are in `votes`, and their rows there."""
        salted = in_group(votes["key"], votes["group"])
        order = np.argsort(salted)
        salted = salted[order]
        for chunk, batch in self._documents.batches():
            terms, groups = self._counter.spread(chunk.groups(self._fields), batch.terms.document)
            rows = find(salted, in_group(batch.terms.key[terms], groups))
            yield batch, terms[rows >= 0], order[rows[rows >= 0]]

    def _count(self) -> _Counts:
        keys, which = np.unique(self._votes["key"], return_inverse=True)
        occurrences, inside = np.zeros((2, len(which)), np.int64)
        everywhere, signals = np.zeros(len(keys), np.int64), np.zeros((opinions.SIGNALS, len(keys)), np.int64)
        names = np.full(len(keys), "", object)
        for batch, at, rows in self._mentions(self._votes):
            terms = batch.terms
            np.add.at(occurrences, rows, terms.count[at].astype(np.int64))
            np.add.at(inside, rows, 1)
            places = find(keys, terms.key)
            at = np.flatnonzero(places >= 0)
            places = places[at]
            is_new = everywhere[places] == 0
            new, first = np.unique(places[is_new], return_index=True)
            names[new] = batch.named(terms.token[at[is_new][first]], terms.size[at[is_new][first]])
            np.add.at(everywhere, places, 1)
            if self._opinion:
                found = opinions.mention_signals(batch, terms.token[at], terms.size[at])
                for totals, holds in zip(signals, found.T, strict=True):
                    np.add.at(totals, places[holds], 1)
        return _Counts(occurrences, inside, everywhere[which], signals.T[which], names[which].tolist())

    def _are_labels(self, names: list[str]) -> Array:
        """Whether a term is its group's own name. A stem may lack that name's last letters."""
        labels = [
            {value[:end] for value in map(_letters, values) for end in range(-(-len(value) * 3 // 4), 40)}
            for values in self._counter.numbers
        ]
        groups = self._votes["group"].tolist()
        found = (name.replace(" ", "") in labels[group] for name, group in zip(names, groups, strict=True))
        return np.fromiter(found, bool, len(names))

    def _choose(self, scores: Array, counts: _Counts, k: int) -> Array:
        """The rows of each group's best terms, best first, without those that repeat a better one."""
        groups = self._votes["group"]
        order = np.lexsort((self._votes["key"], -scores, groups))
        order = order[scores[order] > 0]
        order = order[ranks_within(groups[order]) < 4 * k + 20]
        rows, current = [], -1
        chosen: list[tuple[str, int]] = []
        for row, group, inside in zip(
            *(c.tolist() for c in (order, groups[order], counts.inside[order])), strict=True
        ):
            if group != current:
                current, chosen = group, []
            if len(chosen) < k and not _repeats(counts.names[row], inside, chosen):
                chosen.append((counts.names[row], inside))
                rows.append(row)
        return np.array(rows, int)

    def _describe(self, chosen: Array) -> Iterator[tuple[str, str]]:
        """Each chosen term's commonest spelling, and a sentence that has it."""
        spelt: Counter[tuple[int, str]] = Counter()
        best, examples = np.full(len(chosen), -np.inf), [""] * len(chosen)
        for batch, at, rows in self._mentions(self._votes[chosen]):
            terms = batch.terms
            firsts, sizes = terms.token[at], terms.size[at]
            spellings = self._documents.surface_forms(batch, firsts, sizes, terms.key[at])
            spelt.update(zip(rows.tolist(), spellings, strict=True))
            merits = self._merits(batch, at)
            order = np.lexsort((-merits, rows))
            order = order[run_starts(rows[order])]
            order = order[merits[order] > best[rows[order]]]
            best[rows[order]] = merits[order]
            columns = (rows[order], terms.document[at[order]], *batch.spans(firsts[order], sizes[order]))
            for row, document, start, end in zip(*(column.tolist() for column in columns), strict=True):
                text = batch.texts[document]
                # One sentence of a short review may be a bare "Unacceptable".
                is_whole = self._opinion >= 0.5 and len(text) <= _WHOLE_REVIEW
                examples[row] = text.replace("\n", " ") if is_whole else _sentence_around(text, start, end)
        counted: list[Counter[str]] = [Counter() for _ in examples]
        for (row, spelling), count in spelt.items():
            counted[row][spelling] = count
        return zip((commonest_spelling("", each) for each in counted), examples, strict=True)

    def _merits(self, batch: Batch, at: Array) -> Array:
        """The best example uses a term most; among reviews it judges it, and is no rant or bare word."""
        terms = batch.terms
        if self._opinion < 0.5:
            return terms.count[at].astype(float)
        is_judged = opinions.mention_signals(batch, terms.token[at], terms.size[at])[:, opinions.JUDGED]
        lengths = np.maximum(batch.header["length"][terms.document[at]], 1)
        return 2.0 * is_judged - 2.0 * (terms.count[at] > 2) - np.abs(np.log(lengths / _EXAMPLE_WORDS))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _repeats(name: str, documents: int, chosen: Sequence[tuple[str, int]]) -> bool:
    """Whether this term and a chosen one lie one inside the other, and are in about as many documents."""
    for other, other_documents in chosen:
        if name in other or other in name:
            short, long = sorted((name, other), key=len)
            is_part = not long.isascii() or f" {short} " in f" {long} "
            if is_part and 2 * min(documents, other_documents) >= max(documents, other_documents):
                return True
    return False


def _sentence_around(text: str, start: int, end: int) -> str:
    offset = max(start - _EXAMPLE_REACH, 0)
    window = text[offset : end + _EXAMPLE_REACH]
    spans = [(a, b) for a, b in _sentences(window) if a < end - offset and b > start - offset]
    return window[spans[0][0] : spans[-1][1]] if spans else ""


@lru_cache(maxsize=256)
def _sentences(text: str) -> list[tuple[int, int]]:
    return list(sentence_spans(text))
