"""Answers a query from one index: clauses to scores, and scores to the best documents that qualify."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.arrays import Array, Booleans
from tfidf_cli.search import fusion, latent
from tfidf_cli.search.conditions import Condition, all_of
from tfidf_cli.search.indexing.store import StoredIndex
from tfidf_cli.search.matching import Matcher, has_wanted
from tfidf_cli.search.operators import may_have_operators, parse_operators
from tfidf_cli.search.scoring import Explain, Scorer, Scores, SearchSettings, best_first, blend
from tfidf_cli.search.syntax import Clause, Role, parse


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
        self._matcher = Matcher(index, analysis)
        self._settings = SearchSettings()
        self._scorer = Scorer(index.postings, self._settings)

    @cached_property
    def _latent(self) -> latent.LatentSpace:
        return latent.LatentSpace(self.index, self._analysis, self._matcher.analyzer.stop_terms())

    def rank(
        self, query: str, k: int, settings: SearchSettings, fused: Fused | None, among: Booleans | None
    ) -> Ranked:
        """`among` says which documents may be hits, if not all may."""
        if settings is not self._settings:
            self._settings, self._scorer = settings, Scorer(self.index.postings, settings)
        is_sentence, is_prose = self._matcher.analyzer.is_sentence, False
        clauses, notes = parse_operators(query, is_sentence) if may_have_operators(query) else (None, [])
        if clauses is None:
            clauses, is_prose = parse(query, is_sentence)
        ranked = self._rank(clauses, k, fused, among)
        ranked.notes.extend(notes)
        if ranked.documents:
            return ranked
        if clauses and not has_wanted(clauses) and not fused:
            ranked.notes.append("the query only excludes; add a word to look for")
        for role, note in (
            (Role.REQUIRED, "no document has all that is quoted, so the quotation marks were ignored"),
            (Role.EXCLUDED, "the dashes excluded every match, so they were ignored"),
        ):
            if is_prose and not ranked.documents and any(clause.role is role for clause in clauses):
                clauses = [
                    each._replace(role=Role.OPTIONAL) if each.role is role else each for each in clauses
                ]
                ranked = self._rank(clauses, k, fused, among)._replace(notes=[*ranked.notes, note])
        return ranked if ranked.documents or not is_prose else ranked._replace(notes=[])

    def _rank(self, clauses: Sequence[Clause], k: int, fused: Fused | None, among: Booleans | None) -> Ranked:
        # LSA and another engine are there to find documents that have none of the words.
        needs_words = not fused and self._settings.scoring != "hybrid"
        condition = self._matcher.condition(clauses, needs_words)
        if among is not None:
            condition = all_of([Condition(among, among), *filter(None, [condition])])
        scores = self._scores(clauses, condition.may if condition else None, fused)
        values = scores.values * condition.may if condition else scores.values
        documents = best_first(values, k)
        if condition and not condition.surely[documents].all():
            documents = self._matcher.first_meeting(condition, best_first(values, len(values)), k)
        return Ranked(documents.tolist(), values[documents].tolist(), scores.explainer(documents), [])

    def _scores(self, clauses: Sequence[Clause], allowed: Array | None, fused: Fused | None) -> Scores:
        is_bm25 = self._settings.scoring in ("bm25", "hybrid")
        weights, shown = self._matcher.terms(clauses, is_bm25 and not self._analysis.preset)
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
