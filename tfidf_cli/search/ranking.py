"""Answers a query from one index: clauses to scores, and scores to the best documents that qualify."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.arrays import Array
from tfidf_cli.search import fusion, latent
from tfidf_cli.search.indexing.store import StoredIndex
from tfidf_cli.search.indexing.terms import Forms
from tfidf_cli.search.phrases import Passages, Phrase
from tfidf_cli.search.queries import QueryAnalyzer
from tfidf_cli.search.scoring import Explain, Scorer, Scores, SearchSettings, best_first, blend
from tfidf_cli.search.syntax import Clause, Role, parse

# "What" and "how" are rare in documents, so their idf overrates them. A short query means its every word.
_LONG_QUERY, _STOP_WORD_WEIGHT = 5, 0.5
_MOST_READ_AT_ONCE = 256  # documents, to look for a phrase in


class Condition(NamedTuple):
    phrase: Phrase
    required: bool  # else it is excluded
    candidates: Array  # (documents,): whether each may hold it


class Fused(NamedTuple):
    scores: dict[str, float]  # by id
    weight: float


class Ranked(NamedTuple):
    documents: list[int]
    scores: list[float]
    explain: Explain
    notes: list[str]


class Ranker:
    def __init__(self, index: StoredIndex, analysis: AnalysisSettings) -> None:
        self.index, self._analysis = index, analysis
        self._analyzer = QueryAnalyzer(analysis, index.postings.languages, index.postings.has)
        self._settings = SearchSettings()
        self._scorer = Scorer(index.postings, self._settings)

    @cached_property
    def _latent(self) -> latent.LatentSpace:
        return latent.LatentSpace(self.index, self._analysis, self._analyzer.stop_terms())

    def rank(self, query: str, k: int, settings: SearchSettings, fused: Fused | None) -> Ranked:
        if settings is not self._settings:
            self._settings, self._scorer = settings, Scorer(self.index.postings, settings)
        clauses, is_prose = parse(query, self._analyzer.is_sentence)
        ranked = self._rank(clauses, k, fused)
        if ranked.documents:
            return ranked
        if clauses and all(clause.role is Role.EXCLUDED for clause in clauses) and not fused:
            ranked.notes.append("the query only excludes; add a word to look for")
        for role, note in (
            (Role.REQUIRED, "no document has all that is quoted, so the quotation marks were ignored"),
            (Role.EXCLUDED, "the dashes excluded every match, so they were ignored"),
        ):
            if is_prose and not ranked.documents and any(clause.role is role for clause in clauses):
                clauses = [
                    each._replace(role=Role.OPTIONAL) if each.role is role else each for each in clauses
                ]
                ranked = self._rank(clauses, k, fused)._replace(notes=[*ranked.notes, note])
        return ranked if ranked.documents or not is_prose else ranked._replace(notes=[])

    def _rank(self, clauses: Sequence[Clause], k: int, fused: Fused | None) -> Ranked:
        strict = [clause for clause in clauses if clause.role is not Role.OPTIONAL]
        allowed, conditions = self._conditions(strict) if strict else (None, [])
        scores = self._scores(clauses, allowed, fused)
        values = scores.values if allowed is None else scores.values * allowed
        documents = self._qualifying(values, k, conditions) if conditions else best_first(values, k)
        return Ranked(documents.tolist(), values[documents].tolist(), scores.explainer(documents), [])

    def _scores(self, clauses: Sequence[Clause], allowed: Array | None, fused: Fused | None) -> Scores:
        weights: dict[Forms, float] = {}
        shown: dict[Forms, str] = {}
        for text, role, boost in clauses:
            for forms, spelling in self._analyzer.terms(text) if boost and role is not Role.EXCLUDED else ():
                if forms in weights:
                    weights[forms] += boost
                else:
                    weights[forms] = boost
                    shown[forms] = spelling
        if (
            len(weights) >= _LONG_QUERY
            and self._settings.scoring in ("bm25", "hybrid")
            and not self._analysis.preset
        ):
            stop_words = self._analyzer.stop_words
            for forms, spelling in shown.items():
                if spelling in stop_words:
                    weights[forms] *= _STOP_WORD_WEIGHT
        scores = self._scorer.score(weights, shown)
        if self._settings.scoring == "hybrid" and self.index.postings.documents:
            similarity = self._latent.similarity(weights, scores.values * (1 if allowed is None else allowed))
            scores = blend(scores, allowed, latent.LSA, similarity, self._latent.weight)
        if fused:
            known = {name: score for name, score in fused.scores.items() if name in self.index.by_id}
            other = np.zeros(len(scores.values))
            for name, value in zip(known, fusion.scaled(np.array([*known.values()])), strict=True):
                other[self.index.by_id[name]] = value
            scores = blend(scores, allowed, fusion.FUSED, other, fused.weight)
        return scores

    def _conditions(self, clauses: Sequence[Clause]) -> tuple[Array | None, list[Condition]]:
        """The documents that the postings allow, and the phrases that must be looked for in their text."""
        allowed, conditions = None, []
        for text, role in dict.fromkeys(clause[:2] for clause in clauses):
            phrase, required = Phrase(text, self._analyzer), role is Role.REQUIRED
            if phrase.is_empty:
                continue
            candidates = phrase.candidates(self.index.postings)
            if required or phrase.is_one_term:
                allowed = (candidates == required) & (True if allowed is None else allowed)
            if not phrase.is_one_term and candidates.any():
                conditions.append(Condition(phrase, required, candidates))
        return allowed, conditions

    def _qualifying(self, values: Array, k: int, conditions: Sequence[Condition]) -> Array:
        waiting, size = best_first(values, len(values)), min(k, _MOST_READ_AT_ONCE)
        in_doubt = np.logical_or.reduce([candidates for _, _, candidates in conditions])
        passed: list[int] = []
        while len(waiting) and len(passed) < k:
            some, waiting, size = waiting[:size], waiting[size:], min(2 * size, _MOST_READ_AT_ONCE)
            read = some[in_doubt[some]].tolist()
            passages = Passages(self.index.batch(read), self._analysis) if read else None
            failed = {
                document
                for place, document in enumerate(read)
                if passages
                and any(
                    may[document] and phrase.is_in(passages, place) != wanted
                    for phrase, wanted, may in conditions
                )
            }
            passed += [document for document in some.tolist() if document not in failed]
        return np.array(passed[:k], int)
