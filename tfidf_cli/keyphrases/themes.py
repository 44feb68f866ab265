"""The themes of a whole corpus, and what sets each group of documents apart from the rest."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from tfidf_cli.analysis.records import Batch, Terms
from tfidf_cli.analysis.sentences import sentence_spans
from tfidf_cli.analysis.surface_forms import SurfaceForms
from tfidf_cli.analysis.word_classes import Kind
from tfidf_cli.arrays import Array, find, run_starts
from tfidf_cli.engine.collection import Collection
from tfidf_cli.engine.tasks import Chunk
from tfidf_cli.keyphrases.extraction import ranked
from tfidf_cli.keyphrases.scoring import Ranking
from tfidf_cli.keyphrases.selection import ranks_within
from tfidf_cli.statistics.frequencies import Frequencies, salts_of
from tfidf_cli.statistics.term_counts import commonest_spelling

_KEYWORDS = 30  # of each document vote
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


def groups_of(documents: Collection, ranking: Ranking, field: str | None, k: int) -> list[Group]:
    """The k themes of each value of `field`, in order of first appearance; with none, of the corpus."""
    counter = ThemeCounter()
    for labels, voters, votes in documents.map(partial(_votes, ranking, field)):
        counter.add(labels, voters, votes)
    return counter.results(
        lambda: ((batch, chunk.labels(field)) for chunk, batch in documents.batches()),
        k,
        documents.surface_forms,
    )


def _votes(
    ranking: Ranking, field: str | None, chunk: Chunk, batch: Batch, frequencies: Frequencies
) -> tuple[list[str], Array, Array]:
    """Each document's group, each vote's document, and the votes."""
    rows, scores = ranked(batch, frequencies, ranking, _KEYWORDS)
    documents, values = batch.candidates.document[rows], np.maximum(scores.values[rows], 1e-9)
    power = _POWER_OVERALL if field is None else _POWER_IN_GROUPS
    strength = (values / values[np.searchsorted(documents, documents)]) ** power
    words = batch.words
    is_verb = (batch.tokens["kind"][batch.word_tokens] == Kind.VERB) & words["content"]
    verbs = np.flatnonzero(is_verb & (field is not None))
    brevity = np.minimum(30 / batch.header["length"][words.document[verbs]], 1)
    votes = np.zeros(len(rows) + len(verbs), _VOTE)
    votes["key"] = np.concatenate((batch.candidates["key"][rows], words["key"][verbs]))
    votes["vote"] = np.concatenate((strength, _VERB_VOTE * words["rarity"][verbs] / 5 * brevity))
    return chunk.labels(field), np.concatenate((documents, words.document[verbs])), votes


class ThemeCounter:
    """Each document votes for its keywords; the best of each group are then counted exactly."""

    def __init__(self) -> None:
        self._sizes: Counter[str] = Counter()
        self._numbers: dict[str, int] = {}
        self._votes = [np.zeros(0, _VOTE)]

    def _groups(self, labels: Sequence[str]) -> Array:
        return np.array([self._numbers.setdefault(label, len(self._numbers)) for label in labels])

    def _salted(self, keys: Array, groups: Array) -> Array:
        return keys ^ salts_of(list(self._numbers))[groups]

    def add(self, labels: Sequence[str], voters: Array, votes: Array) -> None:
        self._sizes.update(labels)
        votes["group"] = self._groups(labels)[voters]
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
        self, again: Callable[[], Iterable[tuple[Batch, Sequence[str]]]], k: int, surface_forms: SurfaceForms
    ) -> list[Group]:
        """`again` goes over the same documents."""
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
        spelt, names, examples = self._describe(votes, order, again(), surface_forms)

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
    ) -> Iterator[tuple[Batch, Terms, Array]]:
        """Every term of every document, with its row in `votes` or -1."""
        salted, salts = self._salted(votes["key"], votes["group"]), salts_of(list(self._numbers))
        for batch, labels in batches:
            terms = batch.terms
            yield batch, terms, find(salted, terms.key ^ salts[self._groups(labels)[terms.document]])

    def _count(
        self, votes: Array, batches: Iterable[tuple[Batch, Sequence[str]]]
    ) -> tuple[Array, Array, Array]:
        keys, which = np.unique(votes["key"], return_inverse=True)
        counts, inside, everywhere = (
            np.zeros(size + 1, np.int64) for size in (len(votes), len(votes), len(keys))
        )
        for _, terms, rows in self._mentions(votes, batches):
            np.add.at(counts, rows, terms.count.astype(np.int64))  # -1 lands in the spare last place
            np.add.at(inside, rows, 1)
            np.add.at(everywhere, find(keys, terms.key), 1)
        return counts[:-1], inside[:-1], everywhere[which]

    def _describe(
        self,
        votes: Array,
        wanted: Array,
        batches: Iterable[tuple[Batch, Sequence[str]]],
        surface_forms: SurfaceForms,
    ) -> tuple[dict[int, Counter[str]], dict[int, str], dict[int, tuple[int, str]]]:
        """Each wanted term's spellings, its name, and a sentence from the document that uses it most."""
        spelt: dict[int, Counter[str]] = defaultdict(Counter)
        names: dict[int, str] = {}
        examples: dict[int, tuple[int, str]] = {}
        for batch, terms, rows in self._mentions(votes, batches):
            at = np.flatnonzero(np.isin(rows, wanted))
            firsts, sizes = terms.token[at], terms.size[at]
            names.update(zip(rows[at].tolist(), batch.named(firsts, sizes), strict=True))
            columns = (rows[at], terms.count[at], terms.document[at], *batch.spans(firsts, sizes))
            for spelling, row, count, document, start, end in zip(
                surface_forms(batch, firsts, sizes, terms.key[at]),
                *(column.tolist() for column in columns),
                strict=True,
            ):
                spelt[row][spelling] += 1
                if count > examples.get(row, (0, ""))[0]:
                    examples[row] = count, _sentence_around(batch.texts[document], start, end)
        return spelt, names, examples


def _scores(votes: Array, inside: Array, outside: Array, sizes: Array, total: int) -> Array:
    """The mean vote, times how much of the term's share of the group the rest cannot account for."""
    share, share_outside = inside / sizes, outside / np.maximum(total - sizes, 1)
    contrast = np.maximum(share - share_outside, 0) / (share + share_outside)
    # The last factor halves a term that only one document mentions.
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
