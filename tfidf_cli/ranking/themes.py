"""The themes of a whole corpus, and what sets each group of documents apart from the rest."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from tfidf_cli.analysis.records import Batch
from tfidf_cli.analysis.sentences import sentence_spans
from tfidf_cli.analysis.word_classes import Kind
from tfidf_cli.arrays import Array, find, run_starts
from tfidf_cli.index.named_statistics import commonest_spelling
from tfidf_cli.index.statistics import salts_of
from tfidf_cli.ranking.keywords import Speller
from tfidf_cli.ranking.selection import ranks_within

KEYWORDS = 30  # of each document vote
# Between groups, contrast sorts out weak terms, so a vote may be generous: scores are flattened more,
# and an English verb, which is no keyword of a document, can be a group's ("leaks").
_POWER_OVERALL, _POWER_IN_GROUPS = 0.8, 0.3
_VERB_VOTE = 0.4
_SHORTLIST = 300  # for each group, at least
_VOTES_IN_MEMORY = 2_000_000
_EXAMPLE_REACH = 200  # characters each side of the term
_VOTE = np.dtype([("key", "u8"), ("group", "i4"), ("vote", "f8")])


@dataclass(slots=True)
class Theme:
    term: str
    score: float
    count: int  # occurrences in the group
    documents: int  # of the group that mention it
    documents_outside: int
    example: str
    key: int = field(repr=False)


@dataclass(slots=True)
class Group:
    name: str
    documents: int
    documents_outside: int
    keywords: list[Theme]


class Ballot:
    """Each document votes for its keywords; the best of each group are then counted exactly."""

    def __init__(self, grouped: bool) -> None:
        self._grouped = grouped
        self._sizes: Counter[str] = Counter()
        self._numbers: dict[str, int] = {}
        self._votes = [np.zeros(0, _VOTE)]

    def _groups(self, labels: Sequence[str]) -> Array:
        return np.array([self._numbers.setdefault(label, len(self._numbers)) for label in labels])

    def _salted(self, keys: Array, groups: Array) -> Array:
        return keys ^ salts_of(list(self._numbers))[groups]

    def add(self, batch: Batch, labels: Sequence[str], rows: Array, scores: Array) -> None:
        self._sizes.update(labels)
        power = _POWER_IN_GROUPS if self._grouped else _POWER_OVERALL
        documents, values = batch.candidates.document[rows], np.maximum(scores[rows], 1e-9)
        strength = (values / values[np.searchsorted(documents, documents)]) ** power
        words = batch.words
        verbs = np.flatnonzero(
            (batch.tokens["kind"][batch.word_tokens] == Kind.VERB) & words["content"] & self._grouped
        )
        verb_strength = (
            _VERB_VOTE
            * words["rarity"][verbs]
            / 5
            * np.minimum(30 / batch.header["length"][words.document[verbs]], 1)
        )
        votes = np.zeros(len(rows) + len(verbs), _VOTE)
        votes["key"] = np.concatenate((batch.candidates["key"][rows], words["key"][verbs]))
        votes["group"] = self._groups(labels)[np.concatenate((documents, words.document[verbs]))]
        votes["vote"] = np.concatenate((strength, verb_strength))
        self._votes.append(votes)
        if sum(map(len, self._votes[1:])) > max(_VOTES_IN_MEMORY, len(self._votes[0]) // 2):
            self._add_up()

    def _add_up(self) -> Array:
        votes = np.concatenate(self._votes)
        self._votes = []
        salted = self._salted(votes["key"], votes["group"])
        order = np.argsort(salted, kind="stable")
        starts = run_starts(salted[order])
        totals = votes[order[starts]]
        totals["vote"] = np.add.reduceat(votes["vote"][order], starts)
        self._votes = [totals]
        return totals

    def results(
        self, again: Callable[[], Iterable[tuple[Batch, Sequence[str]]]], k: int, speller: Speller
    ) -> list[Group]:
        """`again` goes over the same documents. Groups come in order of first appearance."""
        votes = self._add_up()
        votes = votes[np.lexsort((-votes["vote"], votes["group"]))]
        votes = votes[ranks_within(votes["group"]) < max(_SHORTLIST, 5 * k)]
        votes = votes[np.argsort(self._salted(votes["key"], votes["group"]))]
        counts, inside, everywhere = self._count(votes, again())
        sizes = np.array([self._sizes[label] for label in self._numbers], int)
        total, outside = int(sizes.sum()), everywhere - inside
        scores = _scores(votes["vote"], inside, outside, sizes[votes["group"]], total)
        order = np.lexsort((votes["key"], -scores, votes["group"]))
        order = order[scores[order] > 0]
        order = order[ranks_within(votes["group"][order]) < 4 * k + 20]
        spelt, names, examples = self._describe(votes, order, again(), speller)

        groups = [
            Group(label, size, total - size, [])
            for label, size in zip(self._numbers, sizes.tolist(), strict=True)
        ]
        chosen: dict[int, list[int]] = defaultdict(list)
        for row in order.tolist():
            others = chosen[votes["group"][row]]
            if len(others) < k and not any(
                _repeats(names[row], inside[row], names[o], inside[o]) for o in others
            ):
                others.append(row)
                count, mentions, others_mention = (int(column[row]) for column in (counts, inside, outside))
                term, key = commonest_spelling("", spelt[row]), int(votes["key"][row])
                theme = Theme(
                    term, float(scores[row]), count, mentions, others_mention, examples[row][1], key
                )
                groups[votes["group"][row]].keywords.append(theme)
        return groups

    def _mentions(
        self, votes: Array, batches: Iterable[tuple[Batch, Sequence[str]]]
    ) -> Iterator[tuple[Batch, "Mentions", Array]]:
        """Every term of every document, with its row in `votes` or -1."""
        salted, salts = self._salted(votes["key"], votes["group"]), salts_of(list(self._numbers))
        for batch, labels in batches:
            terms = Mentions(batch)
            yield batch, terms, find(salted, terms.keys ^ salts[self._groups(labels)[terms.documents]])

    def _count(
        self, votes: Array, batches: Iterable[tuple[Batch, Sequence[str]]]
    ) -> tuple[Array, Array, Array]:
        keys, which = np.unique(votes["key"], return_inverse=True)
        counts, inside, everywhere = (
            np.zeros(size + 1, np.int64) for size in (len(votes), len(votes), len(keys))
        )
        for _, terms, rows in self._mentions(votes, batches):
            np.add.at(counts, rows, terms.counts)  # -1 lands in the spare last place
            np.add.at(inside, rows, 1)
            np.add.at(everywhere, find(keys, terms.keys), 1)
        return counts[:-1], inside[:-1], everywhere[which]

    def _describe(
        self, votes: Array, wanted: Array, batches: Iterable[tuple[Batch, Sequence[str]]], speller: Speller
    ) -> tuple[dict[int, Counter[str]], dict[int, str], dict[int, tuple[int, str]]]:
        """Each wanted term's spellings, its name, and a sentence from the document that uses it most."""
        spelt: dict[int, Counter[str]] = defaultdict(Counter)
        names: dict[int, str] = {}
        examples: dict[int, tuple[int, str]] = {}
        for batch, terms, rows in self._mentions(votes, batches):
            at = np.flatnonzero(np.isin(rows, wanted))
            firsts, sizes = terms.firsts[at], terms.sizes[at]
            names.update(zip(rows[at].tolist(), batch.named(firsts, sizes), strict=True))
            columns = (rows[at], terms.counts[at], terms.documents[at], *batch.spans(firsts, sizes))
            for spelling, row, count, document, start, end in zip(
                speller(batch, firsts, sizes, terms.keys[at]),
                *(column.tolist() for column in columns),
                strict=True,
            ):
                spelt[row][spelling] += 1
                if count > examples.get(row, (0, ""))[0]:
                    examples[row] = count, _sentence_around(batch.texts[document], start, end)
        return spelt, names, examples


class Mentions:
    """Each document's words and phrases, once each."""

    def __init__(self, batch: Batch) -> None:
        words, table = batch.words, batch.candidates
        phrase = table["word"] < 0
        self.documents = np.concatenate((words.document, table.document[phrase]))
        self.keys = np.concatenate((words["key"], table["key"][phrase]))
        self.counts = np.concatenate((words["count"], table["count"][phrase])).astype(np.int64)
        self.firsts = np.concatenate((batch.word_tokens, batch.candidate_tokens[phrase]))
        self.sizes = np.concatenate((np.ones(len(words), int), table["size"][phrase]))


def _scores(votes: Array, inside: Array, outside: Array, sizes: Array, total: int) -> Array:
    """The mean vote, times how much of the term's share of the group the rest cannot account for."""
    share, share_outside = inside / sizes, outside / np.maximum(total - sizes, 1)
    contrast = np.maximum(share - share_outside, 0) / (share + share_outside)
    # One document's hobby horse is not a theme.
    return votes / sizes * contrast**2 * inside / (inside + 1)


def _repeats(name: str, documents: int, chosen: str, chosen_documents: int) -> bool:
    """Whether one term is inside the other, and they are in much the same documents."""
    short, long = sorted((name, chosen), key=len)
    inside = f" {short} " in f" {long} " if long.isascii() else short in long
    return inside and min(documents, chosen_documents) >= 0.5 * max(documents, chosen_documents)


def _sentence_around(text: str, start: int, end: int) -> str:
    offset = max(start - _EXAMPLE_REACH, 0)
    window = text[offset : end + _EXAMPLE_REACH]
    spans = [(a, b) for a, b in sentence_spans(window) if a < end - offset and b > start - offset]
    return window[spans[0][0] : spans[-1][1]] if spans else ""
