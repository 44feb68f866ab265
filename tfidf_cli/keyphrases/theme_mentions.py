"""The steps that find a shortlist of themes in a chunk: to count them, and to describe them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tfidf_cli.analysis.mentions import KeyFinder
from tfidf_cli.analysis.records import Batch
from tfidf_cli.analysis.sentences import sentence_spans
from tfidf_cli.analysis.surface_forms import SurfaceForms
from tfidf_cli.arrays import Array, find_hashes, run_starts
from tfidf_cli.engine.tasks import Chunk
from tfidf_cli.keyphrases import opinions
from tfidf_cli.keyphrases.votes import in_group, spread

_EXAMPLE_REACH = 200  # characters each side of the term
_WHOLE_REVIEW = 160  # characters
_EXAMPLE_WORDS = 25  # the length of a review that makes a good example


@dataclass(frozen=True)
class Wanted:
    """Rows of a shortlist, each a term in a group."""

    fields: Sequence[str]
    numbers: Mapping[tuple[str, ...], int]  # of the groups
    salted: Array  # (rows,): sorted, from `in_group`
    order: Array  # (rows,): the row of each
    opinion: float

    def mentions(self, chunk: Chunk, batch: Batch) -> tuple[Array, Array]:
        """The rows of `Batch.terms` that are wanted, and their rows in the shortlist."""
        return self.rows_of(chunk, batch.terms.document, batch.terms.key)

    def rows_of(self, chunk: Chunk, documents: Array, keys: Array) -> tuple[Array, Array]:
        """Which of these pairs of a document and a key are wanted, and their rows in the shortlist."""
        pairs, groups = spread(self.numbers, chunk.groups(self.fields), documents)
        rows = find_hashes(self.salted, in_group(keys[pairs], groups))
        return pairs[rows >= 0], self.order[rows[rows >= 0]]


class Tally(NamedTuple):
    rows: Array  # of the shortlist, one for each document of the group that has the term
    counts: Array  # (rows,)
    places: Array  # among the keys, once each
    documents: Array  # (places,), in any group
    signals: Array  # (opinions.SIGNALS, places)
    names: list[str]  # (places,)


def tally(wanted: Wanted, keys: Array, chunk: Chunk, batch: Batch) -> Tally:
    """`keys` are those of the shortlist's terms, sorted."""
    terms = batch.terms
    inside, rows = wanted.mentions(chunk, batch)
    found = find_hashes(keys, terms.key)
    at = np.flatnonzero(found >= 0)
    places, first, which = np.unique(found[at], return_index=True, return_inverse=True)
    signals = np.zeros((opinions.SIGNALS, len(places)), np.int64)
    if wanted.opinion:
        holding = opinions.mention_signals(batch, terms.token[at], terms.size[at])
        for totals, holds in zip(signals, holding.T, strict=True):
            np.add.at(totals, which[holds], 1)
    names = batch.named(terms.token[at[first]], terms.size[at[first]])
    return Tally(rows, terms.count[inside], places, np.bincount(which), signals, names)


class Recount(NamedTuple):
    rows: Array  # of the shortlist, one for each document of the group that mentions the term
    counts: Array  # (rows,)
    documents: Array  # (keys,): in any group


def recount(wanted: Wanted, finder: KeyFinder, chunk: Chunk, batch: Batch) -> Recount:
    """As `tally`, but with the mentions that are no candidates: negated ones, and those in longer words."""
    documents, places, counts = finder.counts(batch)
    at, rows = wanted.rows_of(chunk, documents, finder.keys[places])
    return Recount(rows, counts[at], np.bincount(places, minlength=len(finder.keys)))


class Passage(NamedTuple):
    """The text around a mention."""

    merit: float
    text: str
    span: tuple[int, int] | None  # of the mention, or None if the whole text is the example

    def example(self) -> str:
        if not self.span:
            return self.text.replace("\n", " ")
        spans = [(a, b) for a, b in _sentences(self.text) if a < self.span[1] and b > self.span[0]]
        return self.text[spans[0][0] : spans[-1][1]] if spans else ""


def descriptions(
    wanted: Wanted, surface_forms: SurfaceForms, chunk: Chunk, batch: Batch
) -> tuple[Counter[tuple[int, str]], dict[int, Passage]]:
    """The documents that have each row in each spelling, and each row's best passage."""
    terms = batch.terms
    at, rows = wanted.mentions(chunk, batch)
    firsts, sizes = terms.token[at], terms.size[at]
    spelt = Counter(zip(rows.tolist(), surface_forms(batch, firsts, sizes, terms.key[at]), strict=True))
    merits = _merits(batch, at, wanted.opinion)
    order = np.lexsort((-merits, rows))
    order = order[run_starts(rows[order])]
    columns = (
        rows[order],
        merits[order],
        terms.document[at[order]],
        *batch.spans(firsts[order], sizes[order]),
    )
    passages = {}
    for row, merit, document, start, end in zip(*(column.tolist() for column in columns), strict=True):
        text, offset = batch.texts[document], max(start - _EXAMPLE_REACH, 0)
        # One sentence of a short review may be a bare "Unacceptable".
        if wanted.opinion >= 0.5 and len(text) <= _WHOLE_REVIEW:
            passages[row] = Passage(merit, text, None)
        else:
            passages[row] = Passage(
                merit, text[offset : end + _EXAMPLE_REACH], (start - offset, end - offset)
            )
    return spelt, passages


def _merits(batch: Batch, at: Array, opinion: float) -> Array:
    """The best example uses a term most; among reviews it judges it, and is no rant or bare word."""
    terms = batch.terms
    if opinion < 0.5:
        return terms.count[at].astype(float)
    is_judged = opinions.mention_signals(batch, terms.token[at], terms.size[at])[:, opinions.JUDGED]
    lengths = np.maximum(batch.header["length"][terms.document[at]], 1)
    return 2.0 * is_judged - 2.0 * (terms.count[at] > 2) - np.abs(np.log(lengths / _EXAMPLE_WORDS))


@lru_cache(maxsize=256)
def _sentences(text: str) -> list[tuple[int, int]]:
    return list(sentence_spans(text))
