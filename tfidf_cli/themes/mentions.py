"""Finds shortlisted themes in a batch, in order to count them and to describe them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tfidf_cli.analysis.batch import Batch
from tfidf_cli.analysis.mentions import KeyFinder
from tfidf_cli.analysis.sentences import sentence_spans
from tfidf_cli.analysis.surface_forms import SurfaceForms
from tfidf_cli.arrays import Floats, Indices, Integers, Keys, find_rare, run_starts
from tfidf_cli.fields.groups import GroupField, memberships
from tfidf_cli.themes import opinions
from tfidf_cli.themes.votes import in_group, once_for_each_group

_EXAMPLE_REACH = 200  # An example is cut from this many characters on each side of the term.
_WHOLE_REVIEW = 160  # A review of up to this many characters is quoted whole.
_EXAMPLE_WORDS = 25  # A review of about this many words makes the best example.


@dataclass(frozen=True)
class Wanted:
    """The rows of a shortlist, each of which is a term in a group."""

    fields: Sequence[GroupField]
    group_numbers: Mapping[tuple[str, ...], int]
    sorted_keys: Keys  # These come from `in_group`.
    rows: Indices  # This has the row of each of those keys.
    opinion: float  # This says how much the documents are like reviews, from 0 to 1.
    eras: "Eras | None" = None

    def among_terms(self, batch: Batch) -> tuple[Indices, Indices]:
        """Returns the rows of `Batch.terms` that are wanted, and the shortlist row of each."""
        return self.among(batch, batch.terms.document, batch.terms.key)

    def among(self, batch: Batch, documents: Indices, keys: Keys) -> tuple[Indices, Indices]:
        """Returns the positions of the wanted (document, key) pairs, and the shortlist row of each."""
        pairs, groups = once_for_each_group(
            self.group_numbers, memberships(batch.fields, self.fields), documents
        )
        places = find_rare(self.sorted_keys, in_group(keys[pairs], groups))
        return pairs[places >= 0], self.rows[places[places >= 0]]


class Eras(NamedTuple):
    """Where the groups are periods, each is compared with the time before it, and not with all the others."""

    of_group: Indices  # This is the rank of each group's period. Undated groups rank last.
    of_row: Indices
    key_of_row: Indices  # This is the place of each row's term among the shortlist's sorted keys.

    def earlier(self, wanted: Wanted, batch: Batch, documents: Indices, places: Indices) -> Integers:
        """For each row, how many documents of earlier periods have its term.

        `documents` and `places` have one value for each of the shortlist's terms in each document.
        """
        groups_of = memberships(batch.fields, wanted.fields)
        first = np.array(
            [min(self.of_group[wanted.group_numbers[own]] for own in groups) for groups in groups_of]
        )
        eras = self.of_group.max() + 1
        mentions = np.sort(places * eras + first[documents])
        return mentions.searchsorted(self.key_of_row * eras + self.of_row) - mentions.searchsorted(
            self.key_of_row * eras
        )


class Tally(NamedTuple):
    # These two have one value for each document that has a wanted term and is in that row's group.
    rows: Indices
    counts: Integers
    # The rest have one value for each of the shortlist's terms that the batch has, in any group.
    places: Indices  # This is its position among the shortlist's keys.
    documents: Integers
    signals: Integers  # This has a row for each of `opinions.SIGNALS`.
    normal_forms: list[str]
    earlier: Integers | int  # This is what `Eras.earlier` gives, or 0 without periods.


def tally(wanted: Wanted, keys: Keys, batch: Batch) -> Tally:
    """Counts the shortlisted terms in one batch. `keys` has the key of each such term, sorted."""
    terms = batch.terms
    in_their_groups, rows = wanted.among_terms(batch)
    place_of_term = find_rare(keys, terms.key)
    found = np.flatnonzero(place_of_term >= 0)
    places, firsts, place_numbers = np.unique(place_of_term[found], return_index=True, return_inverse=True)
    signals = np.zeros((opinions.SIGNALS, len(places)), np.int64)
    if wanted.opinion:
        holding = opinions.mention_signals(batch, terms.first_token[found], terms.size[found])
        for totals, holds in zip(signals, holding.T, strict=True):
            np.add.at(totals, place_numbers[holds], 1)
    normal_forms = batch.normal_forms_of_runs(terms.first_token[found[firsts]], terms.size[found[firsts]])
    earlier = (
        wanted.eras.earlier(wanted, batch, terms.document[found], place_of_term[found]) if wanted.eras else 0
    )
    counts = terms.count[in_their_groups]
    return Tally(rows, counts, places, np.bincount(place_numbers), signals, normal_forms, earlier)


class Recount(NamedTuple):
    rows: Indices  # These two are as in a Tally.
    counts: Integers
    documents: Integers  # For each of the finder's keys, this counts the documents of any group that have it.
    earlier: Integers | int


def recount(wanted: Wanted, finder: KeyFinder, batch: Batch) -> Recount:
    """Counts like `tally`, but includes mentions that are not candidates.

    Those are the negated mentions and the ones inside longer words.
    """
    documents, places, counts = finder.counts(batch)
    in_their_groups, rows = wanted.among(batch, documents, finder.keys[places])
    earlier = wanted.eras.earlier(wanted, batch, documents, places) if wanted.eras else 0
    return Recount(rows, counts[in_their_groups], np.bincount(places, minlength=len(finder.keys)), earlier)


class Passage(NamedTuple):
    """The text around a mention."""

    merit: float
    text: str
    span: tuple[int, int] | None  # This locates the mention. It is None if the whole text is the example.

    def example(self) -> str:
        if not self.span:
            return self.text.replace("\n", " ")
        spans = [
            (start, end)
            for start, end in _sentences(self.text)
            if start < self.span[1] and end > self.span[0]
        ]
        return self.text[spans[0][0] : spans[-1][1]] if spans else ""


def descriptions(
    wanted: Wanted, surface_forms: SurfaceForms, batch: Batch
) -> tuple[Counter[tuple[int, str]], dict[int, Passage]]:
    """Counts the documents that use each spelling of each row's term, and finds each row's best passage."""
    terms = batch.terms
    found, rows = wanted.among_terms(batch)
    firsts, sizes = terms.first_token[found], terms.size[found]
    spelt = Counter(
        zip(rows.tolist(), surface_forms.of_runs(batch, firsts, sizes, terms.key[found]), strict=True)
    )
    merits = _merits(batch, found, wanted.opinion)
    order = np.lexsort((-merits, rows))
    order = order[run_starts(rows[order])]
    columns = (
        rows[order],
        merits[order],
        terms.document[found[order]],
        *batch.offsets(firsts[order], sizes[order]),
    )
    passages = {}
    for row, merit, document, start, end in zip(*(column.tolist() for column in columns), strict=True):
        text, offset = batch.texts[document], max(start - _EXAMPLE_REACH, 0)
        # A short review is quoted whole, because one sentence of it may be just "Unacceptable".
        if wanted.opinion >= 0.5 and len(text) <= _WHOLE_REVIEW:
            passages[row] = Passage(merit, text, None)
        else:
            passages[row] = Passage(
                merit, text[offset : end + _EXAMPLE_REACH], (start - offset, end - offset)
            )
    return spelt, passages


def _merits(batch: Batch, found: Indices, opinion: float) -> Floats:
    """Returns, for each found term, how good an example its document would be.

    The best example is the document that uses the term most often. Among reviews, it is one of middling
    length that passes a judgement on the term.
    """
    terms = batch.terms
    if opinion < 0.5:
        return terms.count[found].astype(float)
    is_judged = opinions.mention_signals(batch, terms.first_token[found], terms.size[found])[
        :, opinions.JUDGED
    ]
    lengths = np.maximum(batch.documents.length[terms.document[found]], 1)
    return 2.0 * is_judged - 2.0 * (terms.count[found] > 2) - np.abs(np.log(lengths / _EXAMPLE_WORDS))


@lru_cache(maxsize=256)
def _sentences(text: str) -> list[tuple[int, int]]:
    return list(sentence_spans(text))
