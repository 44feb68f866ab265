"""Ranks documents for a query, from postings alone."""

import math
import re
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np

from tfidf_cli.analysis.analyzer import analyse
from tfidf_cli.analysis.keys import keys_of
from tfidf_cli.analysis.records import Batch
from tfidf_cli.analysis.settings import AnalysisSettings, check_choice
from tfidf_cli.arrays import Array
from tfidf_cli.documents import Document, TfidfError
from tfidf_cli.search.postings import Postings
from tfidf_cli.search.terms import search_terms
from tfidf_cli.statistics import formulas

# Each scoring's tf, idf and norm.
SCORINGS = {
    "bm25": ("bm25", "bm25", "none"),
    "tfidf": ("raw", "smooth", "none"),
    "cosine": ("raw", "smooth", "l2"),
    "classic": ("sqrt", "smooth", "length"),
}
TITLE_WEIGHT = 2.0
_BOOSTED = re.compile(r'("[^"]+"|[^\s^]+)\^(\d{1,6}(?:\.\d+)?)(?![\d.])')
_LONGEST_QUERY = 100_000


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
    """One query term's share of a score: tf x idf x query_weight x norm."""

    term: str
    count: int
    tf: float
    df: int
    idf: float
    query_weight: float
    norm: float
    score: float


@dataclass
class QueryTerm:
    name: str
    shown: str
    weight: float = 0.0


@dataclass
class Ranked:
    document: int
    score: float
    matches: dict[str, Match] = field(default_factory=dict)  # by the term's name


def parse_query(query: str, analysis: AnalysisSettings) -> list[QueryTerm]:
    if len(query) > _LONGEST_QUERY:
        raise TfidfError(f"the query is longer than {_LONGEST_QUERY:,} characters")
    pieces = [(_BOOSTED.sub(" ", query), 1.0)] + [
        (text, float(boost)) for text, boost in _BOOSTED.findall(query)
    ]
    batch = Batch(analyse([Document("", " ".join(text.split())) for text, _ in pieces], analysis))
    shown = batch.written(batch.word_tokens, np.ones(len(batch.words), int))
    terms: dict[str, QueryTerm] = {}
    for row in np.argsort(batch.word_tokens).tolist():
        names = [batch.names[row]] if analysis.preset else search_terms(batch.names[row])
        for name in names:
            term = terms.setdefault(
                name, QueryTerm(name, shown[row] if name == batch.names[row].lstrip(" ") else name)
            )
            term.weight += int(batch.words["count"][row]) * pieces[batch.words.document[row]][1]
    return [term for term in terms.values() if term.weight]


class Searcher:
    def __init__(self, postings: Postings, settings: SearchSettings) -> None:
        self._postings, self._settings = postings, settings
        self._tf, self._idf, self._norm = SCORINGS[settings.scoring]
        self._lengths = postings.lengths
        self._titles = postings.title_lengths
        self._average_length = self._lengths.sum() / max(len(self._lengths), 1)
        self._average_title = self._titles.sum() / max(np.count_nonzero(self._titles), 1)

    def _tf_of(self, postings: Array) -> Array:
        """The title is scored again as a text of its own, so that a long body cannot drown it."""
        settings, formula = self._settings, formulas.TF[self._tf]
        counts = partial(formulas.TfInputs, k1=settings.k1, b=settings.b)
        tf = formula(counts(postings["count"], self._lengths[postings["document"]], 1, self._average_length))
        titled = np.flatnonzero(postings["title_count"])
        f, length = postings["title_count"][titled].astype(float), self._titles[postings["document"][titled]]
        tf[titled] += (settings.title_weight - 1) * formula(counts(f, length, 1, self._average_title))
        return np.maximum(tf, 0)

    @cached_property
    def _norms(self) -> Array:
        squares = np.zeros(len(self._lengths))
        for postings, df in self._postings.everything() if self._norm == "l2" else ():
            weights = formulas.weigh(self._tf_of(postings), formulas.idf_of(self._idf, len(squares), df))
            squares += np.bincount(postings["document"], weights**2, len(squares))
        return formulas.NORM[self._norm](np.sqrt(squares), np.arange(len(squares)), self._lengths)

    def search(self, terms: list[QueryTerm], k: int) -> list[Ranked]:
        """Best first; a tie goes to the earlier document."""
        lists = map(self._postings.of, keys_of([term.name for term in terms]).tolist())
        found = [(term, postings) for term, postings in zip(terms, lists, strict=True) if len(postings)]
        idfs = formulas.idf_of(
            self._idf, len(self._lengths), np.array([len(postings) for _, postings in found])
        )
        weights = np.array([term.weight for term, _ in found])
        if self._norm == "l2":
            weights = formulas.weigh(weights, idfs)
            weights /= math.hypot(*weights) or 1
        scores = np.zeros(len(self._lengths))
        for (_, postings), idf, weight in zip(found, idfs, weights, strict=True):
            scores[postings["document"]] += formulas.weigh(self._tf_of(postings), idf) * weight
        scores *= self._norms
        matching = np.flatnonzero(scores > 0)
        best = matching[np.argsort(-scores[matching], kind="stable")[:k]]
        is_hit = np.zeros(len(scores), bool)
        is_hit[best] = True
        hits = {document: Ranked(document, float(scores[document])) for document in best.tolist()}
        for (term, postings), idf, weight in zip(found, idfs.tolist(), weights.tolist(), strict=True):
            own = postings[is_hit[postings["document"]]]
            for (document, count, _), tf in zip(own.tolist(), self._tf_of(own).tolist(), strict=True):
                norm = float(self._norms[document])
                share = formulas.weigh(tf, idf) * weight * norm
                hits[document].matches[term.name] = Match(
                    term.shown, count, tf, len(postings), idf, weight, norm, share
                )
        return list(hits.values())
