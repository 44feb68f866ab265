"""Scores every document for a query's terms, from postings alone."""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tfidf_cli.analysis.settings import check_choice
from tfidf_cli.arrays import Array
from tfidf_cli.documents import TfidfError
from tfidf_cli.search.indexing.terms import OR, Forms
from tfidf_cli.search.memo import Memo
from tfidf_cli.statistics import formulas

if TYPE_CHECKING:  # every command imports this module, for its options
    from tfidf_cli.search.indexing.postings import Postings
    from tfidf_cli.search.indexing.segments import Page

# Each scoring's tf, idf and norm.
SCORINGS = {
    "bm25": ("bm25", "bm25", "none"),
    "hybrid": ("bm25", "bm25", "none"),  # which latent.py then blends with LSA
    "tfidf": ("raw", "smooth", "none"),
    "cosine": ("raw", "smooth", "l2"),
    "classic": ("sqrt", "smooth", "length"),
}
TITLE_WEIGHT = 2.0
_BYTES_IN_MEMORY = 100_000_000
_BYTES_OF_ENTRY = 200  # what a remembered term takes besides its postings
_PAGES_IN_MEMORY = 1000
_FEWEST_DENSE = 400  # postings
_POSTING = np.dtype([("document", np.int32), ("count", np.int32), ("tf", np.float64)])
_POSTING_BYTES = _POSTING.itemsize
_NO_POSTING = bytes(_POSTING_BYTES)  # adds 0 to the first document, so that the sums are always floats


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
Explain = Callable[[int], dict[Forms, Match]]


class Scores(NamedTuple):
    values: Array  # (documents,)
    explainer: Callable[[Array], Explain]  # for these documents only, so that a kept hit holds little


class Scorer:
    def __init__(self, postings: "Postings", settings: SearchSettings) -> None:
        self._postings, self._settings = postings, settings
        self._tf, self._idf, self._norm = SCORINGS[settings.scoring]
        self._lengths, self._titles = postings.lengths, postings.title_lengths
        self._average_length = self._lengths.sum() / max(len(self._lengths), 1)
        self._average_title = self._titles.sum() / max(np.count_nonzero(self._titles), 1)
        self._idfs = formulas.idf_of(self._idf, postings.documents, np.arange(postings.documents + 1)).data
        # NumPy's cost is mostly by the call, so tf is worked out for a whole page, a term's postings are
        # bytes cut from pages, and those of a whole query are weighed at once.
        self._packed_pages: Memo[Page, memoryview] = Memo(
            lambda page: self._packed(page.postings), _PAGES_IN_MEMORY
        )
        self._known = Memo(self._postings_of, _BYTES_IN_MEMORY, lambda own: len(own) + _BYTES_OF_ENTRY)
        self._shares = Memo(self._shares_of, _BYTES_IN_MEMORY, lambda shares: shares.nbytes)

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

    def _packed(self, postings: Array) -> memoryview:
        packed = np.empty(postings.shape[1], _POSTING)
        packed["document"], packed["count"], packed["tf"] = postings[0], postings[1], self.tf_of(postings)
        return packed.data

    def _postings_of(self, forms: Forms) -> bytes:
        """A query term's postings, each a _POSTING, in document order."""
        if OR in forms:
            return bytes(self._packed(self._postings.of(forms.split(OR))))
        pages = self._packed_pages
        return b"".join([pages[page][start:end] for page, start, end in self._postings.places(forms)])

    def _shares_of(self, term: tuple[Forms, float]) -> Array:
        """(documents,): the share of each score that a term of this weight has."""
        forms, weight = term
        postings = np.frombuffer(self._known[forms], _POSTING)
        shares = formulas.weigh(postings["tf"], np.array(self._idfs[len(postings)] * weight))
        return np.bincount(postings["document"], shares, len(self._lengths))

    def idf_of(self, forms: Forms) -> float:
        return self._idfs[len(self._known[forms]) // _POSTING_BYTES]

    def score(self, query: dict[Forms, float], shown: dict[Forms, str]) -> Scores:
        """`query` has each term's weight."""
        if self._norm == "l2":
            held = (forms for forms in query if self._known[forms])
            query = {forms: formulas.weigh(query[forms], self.idf_of(forms)) for forms in held}
            length = math.hypot(*query.values())
            query = {forms: weight / length for forms, weight in query.items()}
        total, idfs = len(self._lengths), self._idfs
        dense_from = max(_FEWEST_DENSE, total // 4)
        found = list(map(self._known.__getitem__, query))
        sparse, sizes, factors, dense = [_NO_POSTING], [1], [0.0], []
        for (forms, weight), own in zip(query.items(), found, strict=True):
            if (df := len(own) // _POSTING_BYTES) > dense_from:  # a whole row is then quicker to add
                dense.append(self._shares[forms, weight])
            else:
                sparse.append(own)
                sizes.append(df)
                factors.append(idfs[df] * weight)
        postings = np.frombuffer(b"".join(sparse), _POSTING)
        shares = formulas.weigh(postings["tf"], np.array(factors).repeat(sizes))
        values: Array = np.bincount(postings["document"], shares, total)[:total]
        for each in dense:
            values += each
        norms = self._norms
        if self._norm != "none":
            values *= norms

        def explain(document: int) -> dict[Forms, Match]:
            matches: dict[Forms, Match] = {}
            norm = float(norms[document])
            for (forms, weight), own in zip(query.items(), found, strict=True):
                df = len(own) // _POSTING_BYTES
                documents = memoryview(own).cast("i")[:: _POSTING_BYTES // 4]
                if (place := bisect_left(documents, document)) < df and documents[place] == document:
                    _, count, tf = np.frombuffer(own, _POSTING).item(place)
                    share = formulas.weigh(tf, idfs[df] * weight) * norm
                    matches[forms] = Match(shown[forms], count, tf, df, idfs[df], weight, norm, share)
            return matches

        return Scores(values, lambda documents: explain)


def blend(scores: Scores, allowed: Array | None, name: str, other: Array, weight: float) -> Scores:
    """(1 - weight) x score / best score + weight x other, where `other` (documents,) is from 0 to 1."""
    best = float((scores.values if allowed is None else scores.values[allowed]).max(initial=0))
    scale = (1 - weight) / (best or 1)

    def explainer(documents: Array) -> Explain:
        explain_own = scores.explainer(documents)
        others = dict(zip(documents.tolist(), other[documents].tolist(), strict=True))

        def explain(document: int) -> dict[Forms, Match]:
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
