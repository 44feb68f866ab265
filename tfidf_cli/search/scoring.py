"""Scores every document for a query's terms, from postings alone."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tfidf_cli.analysis.settings import check_choice
from tfidf_cli.arrays import Array
from tfidf_cli.documents import TfidfError
from tfidf_cli.statistics import formulas

if TYPE_CHECKING:  # every command imports this module, for its options
    from tfidf_cli.search.postings import Postings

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
_PAGES_IN_MEMORY = 1000
_LEAST_ROOM = 100  # postings that a remembered term counts as, since it may keep a page alive
_FEWEST_DENSE = 200  # postings
_FIRST_DOCUMENT, _NO_WEIGHT = np.zeros(1, np.int32), np.zeros(1)  # so that there is always a posting to add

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


@dataclass(slots=True)
class Weighed:
    """One query term. The arrays have one value for each document that has it, in document order."""

    documents: Array
    postings: Array
    tf: Array
    idf: float
    is_dense: bool  # whether the next two have a value for every document, which is quicker for a common term
    weights: Array  # tf x idf
    boosted: Array  # weights x boost
    boost: float = 1.0


class Scorer:
    def __init__(self, postings: "Postings", settings: SearchSettings) -> None:
        self._postings, self._settings = postings, settings
        self._tf, self._idf, self._norm = SCORINGS[settings.scoring]
        self._lengths, self._titles = postings.lengths, postings.title_lengths
        self._average_length = self._lengths.sum() / max(len(self._lengths), 1)
        self._average_title = self._titles.sum() / max(np.count_nonzero(self._titles), 1)
        # NumPy's cost is mostly by the call, so tf is worked out for a whole page, and terms are remembered.
        self._page_tf = lru_cache(_PAGES_IN_MEMORY)(lambda page: self.tf_of(page.postings))
        self._idfs = formulas.idf_of(
            self._idf, postings.documents, np.arange(postings.documents + 1)
        )  # by df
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
        for page, _, df in self._postings.everything() if self._norm == "l2" else ():
            weights = formulas.weigh(self.tf_of(page.postings), formulas.idf_of(self._idf, len(squares), df))
            np.add.at(squares, page.postings[0], weights**2)
        return formulas.NORM[self._norm](np.sqrt(squares), np.arange(len(squares)), self._lengths)

    def weighed(self, forms: Forms) -> Weighed:
        return self._known.get(forms) or self._weigh(forms)

    def _weigh(self, forms: Forms) -> Weighed:
        places = self._postings.places(forms[0]) if len(forms) == 1 else []
        if len(places) == 1:
            page, own = places[0]
            postings, tf = page.postings[:, own], self._page_tf(page)[own]
        elif places:
            postings = np.concatenate([page.postings[:, own] for page, own in places], axis=1)
            tf = np.concatenate([self._page_tf(page)[own] for page, own in places])
        else:
            postings = self._postings.of(forms)
            tf = self.tf_of(postings) if postings.size else np.zeros(0)
        documents, idf, total = postings[0], self._idfs[len(tf)], len(self._lengths)
        weights = formulas.weigh(tf, idf)
        if is_dense := len(tf) > _FEWEST_DENSE and len(tf) > total / 4:
            weights = np.bincount(documents, weights, total)
        self._room -= max(len(tf), _LEAST_ROOM)
        if self._room < 0:
            self._known, self._room = {}, _POSTINGS_IN_MEMORY
        self._known[forms] = known = Weighed(documents, postings, tf, float(idf), is_dense, weights, weights)
        return known

    def score(self, query: dict[Forms, float], shown: dict[Forms, str]) -> Scores:
        """`query` has each term's weight."""
        if self._norm == "l2":
            terms = zip(query.items(), map(self.weighed, query), strict=True)
            query = {forms: formulas.weigh(own, term.idf) for (forms, own), term in terms if len(term.tf)}
            length = math.hypot(*query.values())
            query = {forms: weight / length for forms, weight in query.items()}
        found, documents, weights, dense = [], [_FIRST_DOCUMENT], [_NO_WEIGHT], []
        for forms, weight in query.items():
            term = self._known.get(forms) or self._weigh(forms)
            found.append(term)
            if weight != term.boost:  # a term mostly comes with the weight that it had last time
                term.boost, term.boosted = weight, term.weights * weight
            if term.is_dense:
                dense.append(term.boosted)
            else:
                documents.append(term.documents)
                weights.append(term.boosted)
        total = len(self._lengths)
        values: Array = np.bincount(np.concatenate(documents), np.concatenate(weights), total)[:total]
        for each in dense:
            values += each
        norms = self._norms
        if self._norm != "none":
            values *= norms

        def explain(document: int) -> dict[Forms | str, Match]:
            matches: dict[Forms | str, Match] = {}
            norm = float(norms[document])
            for (forms, weight), term in zip(query.items(), found, strict=True):
                place, df = term.documents.searchsorted(document), len(term.documents)
                if place < df and term.documents[place] == document:
                    count, tf = int(term.postings[1, place]), float(term.tf[place])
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
    least = 0
    if k < len(values):
        parted = values.copy()
        parted.partition(-k)
        least = parted[-k]
    documents = (values >= least if least > 0 else values > 0).nonzero()[0]
    return documents[(-values[documents]).argsort(kind="stable")[:k]]
