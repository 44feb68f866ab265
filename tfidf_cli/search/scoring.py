"""Scores every document for a query's terms, from postings alone."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from tfidf_cli.analysis.settings import check_choice
from tfidf_cli.arrays import Array
from tfidf_cli.documents import TfidfError
from tfidf_cli.search.postings import Postings
from tfidf_cli.statistics import formulas

# Each scoring's tf, idf and norm.
SCORINGS = {
    "bm25": ("bm25", "bm25", "none"),
    "hybrid": ("bm25", "bm25", "none"),  # which latent.py then blends with LSA
    "tfidf": ("raw", "smooth", "none"),
    "cosine": ("raw", "smooth", "l2"),
    "classic": ("sqrt", "smooth", "length"),
}
TITLE_WEIGHT = 2.0
_POSTINGS_IN_MEMORY = 5_000_000

Forms = tuple[str, ...]


@dataclass(frozen=True)
class SearchSettings:
    scoring: str = "bm25"
    k1: float = formulas.K1
    b: float = formulas.B
    title_weight: float = TITLE_WEIGHT

    def __post_init__(self) -> None:
        check_choice("scoring", self.scoring, tuple(SCORINGS))
        if not (0 <= self.k1 <= 1000 and 0 <= self.b <= 1):
            raise TfidfError("--k1 must be from 0 to 1000, and --b from 0 to 1")


@dataclass(frozen=True, slots=True)
class Match:
    """One share of a score: tf x idf x query_weight x norm."""

    term: str
    count: int
    tf: float
    df: int
    idf: float
    query_weight: float
    norm: float
    score: float


# A document's shares, by the forms of the query term or by the name of another source of score.
Explain = Callable[[int], dict[Forms | str, Match]]


class Scores(NamedTuple):
    values: Array  # (documents,)
    explainer: Callable[[Array], Explain]  # for these documents only, so that a kept hit holds little


class Weighed(NamedTuple):
    """One query term. The arrays have one value for each document that has it, in document order."""

    documents: Array
    counts: Array
    tf: Array
    idf: float
    weights: Array  # tf x idf
    dense: Array | None  # (documents,): `weights` with zeros between, which is quicker for a common term


class Scorer:
    def __init__(self, postings: Postings, settings: SearchSettings) -> None:
        self._postings, self._settings = postings, settings
        self._tf, self._idf, self._norm = SCORINGS[settings.scoring]
        self._lengths, self._titles = postings.lengths, postings.title_lengths
        self._average_length = self._lengths.sum() / max(len(self._lengths), 1)
        self._average_title = self._titles.sum() / max(np.count_nonzero(self._titles), 1)
        self._known: dict[Forms, Weighed] = {}
        self._room = _POSTINGS_IN_MEMORY

    def tf_of(self, postings: Array) -> Array:
        """The title is scored again as a text of its own, so that a long body cannot drown it."""
        settings, formula = self._settings, formulas.TF[self._tf]
        counts = partial(formulas.TfInputs, k1=settings.k1, b=settings.b)
        document, count, title_count = postings
        tf = formula(counts(count, self._lengths[document], 1, self._average_length))
        titled = title_count.nonzero()[0]
        if len(titled):
            in_title = formula(
                counts(title_count[titled], self._titles[document[titled]], 1, self._average_title)
            )
            tf[titled] = np.maximum(tf[titled] + (settings.title_weight - 1) * in_title, 0)
        return tf

    @cached_property
    def _norms(self) -> Array:
        squares = np.zeros(len(self._lengths))
        for postings, _, df in self._postings.everything() if self._norm == "l2" else ():
            weights = formulas.weigh(self.tf_of(postings), formulas.idf_of(self._idf, len(squares), df))
            np.add.at(squares, postings[0], weights**2)
        return formulas.NORM[self._norm](np.sqrt(squares), np.arange(len(squares)), self._lengths)

    def weighed(self, terms: Sequence[Forms]) -> list[Weighed]:
        """Terms are remembered, and the new ones are weighed together: NumPy's cost is mostly by the call."""
        if self._room < 0:
            self._known, self._room = {}, _POSTINGS_IN_MEMORY
        if new := [forms for forms in terms if forms not in self._known]:
            lists, total = list(map(self._postings.of, new)), len(self._lengths)
            postings, df = np.concatenate(lists, axis=1), [own.shape[1] for own in lists]
            tf, idf = self.tf_of(postings), formulas.idf_of(self._idf, total, np.array(df))
            documents, weights = postings[0].astype(np.intp), formulas.weigh(tf, idf.repeat(df))
            start = 0
            for forms, size, own_idf in zip(new, df, idf.tolist(), strict=True):
                own = slice(start, start := start + size)
                dense = np.bincount(documents[own], weights[own], total) if size > total / 4 else None
                self._known[forms] = Weighed(
                    documents[own], postings[1, own], tf[own], own_idf, weights[own], dense
                )
            self._room -= start + 20 * len(new)
        return [self._known[forms] for forms in terms]

    def score(self, query: dict[Forms, float], shown: dict[Forms, str]) -> Scores:
        """`query` has each term's weight."""
        found = [
            (forms, term, query[forms])
            for forms, term in zip(query, self.weighed(list(query)), strict=True)
            if len(term.documents)
        ]
        if self._norm == "l2":
            length = math.hypot(*(formulas.weigh(weight, term.idf) for _, term, weight in found))
            found = [
                (forms, term, formulas.weigh(weight, term.idf) / length) for forms, term, weight in found
            ]
        sparse = [(term, weight) for _, term, weight in found if term.dense is None]
        values: Array = np.zeros(len(self._lengths))
        if sparse:
            documents = np.concatenate([term.documents for term, _ in sparse])
            weights = np.concatenate([term.weights if w == 1 else term.weights * w for term, w in sparse])
            values = np.bincount(documents, weights, len(values))
        for _, term, weight in found:
            if term.dense is not None:
                values += term.dense if weight == 1 else term.dense * weight
        norms = self._norms
        if self._norm != "none":
            values *= norms

        def explain(document: int) -> dict[Forms | str, Match]:
            matches: dict[Forms | str, Match] = {}
            norm = float(norms[document])
            for forms, term, weight in found:
                place, df = term.documents.searchsorted(document), len(term.documents)
                if place < df and term.documents[place] == document:
                    count, tf = int(term.counts[place]), float(term.tf[place])
                    share = formulas.weigh(tf, term.idf) * weight * norm
                    matches[forms] = Match(shown[forms], count, tf, df, term.idf, weight, norm, share)
            return matches

        return Scores(values, lambda documents: explain)


def blend(scores: Scores, allowed: Array | None, name: str, other: Array, weight: float) -> Scores:
    """(1 - weight) x score / best score + weight x other, where `other` (documents,) is from 0 to 1."""
    best = float((scores.values if allowed is None else scores.values[allowed]).max(initial=0))
    scale = (1 - weight) / (best or 1)

    def explainer(documents: Array) -> Explain:
        explain_own = scores.explainer(documents)
        others = dict(zip(documents.tolist(), other[documents].tolist(), strict=True))

        def explain(document: int) -> dict[Forms | str, Match]:
            matches = {
                key: replace(match, norm=match.norm * scale, score=match.score * scale)
                for key, match in explain_own(document).items()
            }
            if value := others[document]:
                matches[name] = Match(name, 0, value, 0, 1.0, weight, 1.0, value * weight)
            return matches

        return explain

    return Scores(scores.values * scale + other * weight, explainer)


def best_first(values: Array, k: int) -> Array:
    """The k documents of highest score above 0. A tie goes to the earlier document."""
    least = np.partition(values, -k)[-k] if k < len(values) else 0
    documents = (values >= least if least > 0 else values > 0).nonzero()[0]
    return documents[(-values[documents]).argsort(kind="stable")[:k]]
