"""Fits the weights to documents with known keywords: the shortlist, factors, overlaps and confidence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from tfidf_cli.analysis.batch import Batch
from tfidf_cli.analysis.surface_forms import SurfaceForms
from tfidf_cli.arrays import Booleans, Floats, ranks_within
from tfidf_cli.documents import TfidfError
from tfidf_cli.engine.workers import threaded_map
from tfidf_cli.keyphrases.measuring.evidence import Evidence
from tfidf_cli.keyphrases.model.curves import Curve, levels_for
from tfidf_cli.keyphrases.model.weights import (
    FITTED,
    FITTED_AS,
    SHORTLIST,
    LanguageWeights,
    Weights,
    default_weights,
)
from tfidf_cli.keyphrases.overlaps import OVERLAPS, Overlaps
from tfidf_cli.keyphrases.ranking import Ranking
from tfidf_cli.keyphrases.scoring import best_scores
from tfidf_cli.keyphrases.selection import best_first
from tfidf_cli.keyphrases.shortlist import allowed_rows, shortlist
from tfidf_cli.keyphrases.tfidf import tfidf_scores
from tfidf_cli.keyphrases.variants import Variants
from tfidf_cli.statistics.frequencies import Frequencies
from tfidf_cli.training.calibration import JUDGED, Verdicts, accepted, fit_confidence
from tfidf_cli.training.gold import ACCEPTABLE, POOR, Answers, accuracy, comparable
from tfidf_cli.training.neutral import OVERLAP_CHOICES, neutral_weights
from tfidf_cli.training.regression import KEYWORD, SUBJECT, Examples, fit_curves

FEWEST_DOCUMENTS = 20  # A language is fitted only if it has this many.
FOLDS = 5
_K = 10
_MOST_THREADS = 3  # Each thread holds the evidence of every candidate.
_SAMPLED = 60  # To fit the shortlist, about this many poor candidates of each document are enough.
_WEIGHT_ALONE = 0.5  # Each document is also fitted as if it had no corpus, with this weight.
_HIGHEST_SET_WEIGHT = 10
_SUBJECT_MERIT = 4  # A main subject among the top 3 is worth this many acceptable terms.
# With fewer known keywords than this, the fit is pulled less hard towards the starting weights.
_USUAL_KEYWORDS = 5000


class GoldSet:
    """Holds the documents of one corpus that have known keywords."""

    def __init__(
        self,
        batch: Batch,
        frequencies: Frequencies,
        answers: list[Answers],
        surface_forms: SurfaceForms,
        importance: float = 1.0,
    ) -> None:
        self.batch, self.frequencies, self.answers, self.importance = batch, frequencies, answers, importance
        self.variants, documents = Variants(batch), batch.candidates.document
        self.forms = list(
            map(cache(comparable), surface_forms.of_candidates(batch, np.arange(len(documents))))
        )
        # For each candidate, this says which known keyword it is, or else ACCEPTABLE or POOR.
        self.answer = np.array(
            [
                answers[document].grade(form)
                for form, document in zip(self.forms, documents.tolist(), strict=True)
            ],
            int,
        )
        self.graded = np.array([known.acceptable is not None for known in answers])
        self.counts = np.array([len(known.keywords) for known in answers])
        self.grade = (
            (self.answer != POOR) + (self.answer >= 0) * 1 + ((self.answer == 0) & self.graded[documents])
        )
        self.has_keyword = np.bincount(documents, self.answer >= 0, len(batch)) > 0

    def found(self, ranking: Ranking, k: int = _K) -> list[list[str]]:
        lists: list[list[str]] = [[] for _ in self.answers]
        for row in best_scores(self.batch, self.frequencies, self.variants, ranking, k).rows.tolist():
            lists[self.batch.candidates.document[row]].append(self.forms[row])
        return lists

    def verdicts(self, ranking: Ranking, used: Booleans) -> Verdicts:
        """How the labels judge the keywords that this ranking offers for the used documents."""
        best = best_scores(self.batch, self.frequencies, self.variants, ranking, JUDGED)
        assert best.predictors is not None
        documents = self.batch.candidates.document[best.rows]
        is_accepted = accepted(documents, self.answer[best.rows])
        return Verdicts(best.predictors[used[documents]], is_accepted[used[documents]])

    def usable(self, code: str) -> Booleans:
        """Says, for each document, whether that language's weights can be learnt from it."""
        return self.has_keyword & (FITTED_AS[self.batch.documents.language] == FITTED.index(code))

    def views(self, used: Booleans, ranking: Ranking) -> Iterator[tuple[Evidence, float]]:
        """Yields the used documents' candidates twice, each time with a weight for the fit.

        They are measured first in their corpus, and then as if each document stood alone.
        """
        corpus = self.frequencies
        ones = (np.ones_like(column) for column in (corpus.word_df, corpus.candidate_df))
        alone = Frequencies(np.ones_like(corpus.documents), np.maximum(self.batch.documents.length, 1), *ones)
        rows = allowed_rows(self.batch, corpus, self.variants, ranking.weighting)
        rows = rows[used[self.batch.candidates.document[rows]]]
        yield Evidence(self.batch, corpus, self.variants, rows), 1.0
        yield Evidence(self.batch, alone, self.variants, rows), _WEIGHT_ALONE


@dataclass(frozen=True)
class Tuning:
    weights: Weights
    languages: tuple[str, ...]  # These had enough documents to be fitted.
    documents: list[int]  # This and the next two have one value for each set.
    before: list[float]  # This is F1@10 with the starting weights.
    after: list[float]  # This is F1@10 with the fitted weights, cross-validated.


def tune(sets: Sequence[GoldSet], ranking: Ranking, from_scratch: bool = False, threads: int = 1) -> Tuning:
    if ranking.rank == "tfidf":
        raise TfidfError("tune fits the factors, which --rank tfidf and the presets switch off")
    start = replace(
        ranking, weights=neutral_weights() if from_scratch else ranking.weights or default_weights()
    )
    documents = {code: sum(int(gold.usable(code).sum()) for gold in sets) for code in FITTED}
    codes = tuple(code for code, count in documents.items() if count >= FEWEST_DOCUMENTS)
    if not codes:
        raise TfidfError(
            f"too few labelled documents: tuning needs {FEWEST_DOCUMENTS} in one language with a known "
            f"keyword that occurs in the text, and there are {max(documents.values())}"
        )
    folds = [np.arange(len(gold.batch)) % FOLDS for gold in sets]
    before = [accuracy(gold.answers, gold.found(start), _K).f1 for gold in sets]

    def trial(left_out: int | None) -> tuple[Weights, list[list[list[str]]]]:
        weights = fit(sets, [fold_of != left_out for fold_of in folds], start, codes)
        return weights, [gold.found(replace(start, weights=weights)) for gold in sets if left_out is not None]

    (final, _), *trials = threaded_map(trial, [None, *range(FOLDS)], min(threads, _MOST_THREADS))
    after = []
    for place, (gold, fold_of) in enumerate(zip(sets, folds, strict=True)):
        lists = [found[place] for _, found in trials]
        after.append(
            accuracy(gold.answers, [lists[fold][document] for document, fold in enumerate(fold_of)], _K).f1
        )
    return Tuning(final, codes, [len(gold.answers) for gold in sets], before, after)


@dataclass
class _View:
    """Holds the candidates of one set, measured either in their corpus or with each document alone."""

    gold: GoldSet
    evidence: Evidence
    weight: float
    in_corpus: bool


def fit(
    sets: Sequence[GoldSet], used: Sequence[Booleans], start: Ranking, codes: Sequence[str] = FITTED
) -> Weights:
    """Fits each language's weights. `used` says, for each set, which of its documents to learn from."""
    assert start.weights
    languages = dict(start.weights.languages)
    for code in codes:
        usable = [is_used & gold.usable(code) for gold, is_used in zip(sets, used, strict=True)]
        counts = [int(gold.counts[is_used].sum()) for gold, is_used in zip(sets, usable, strict=True)]
        if not any(counts):
            continue
        # Each set gets the same total weight whatever its size. The weight is capped, so that a few stray
        # documents do not count as much as a whole set.
        usual = float(np.median([count for count in counts if count]))
        views = [
            _View(
                gold, evidence, gold.importance * min(usual / count, _HIGHEST_SET_WEIGHT) * share, share == 1
            )
            for gold, is_used, count in zip(sets, usable, counts, strict=True)
            if count
            for evidence, share in gold.views(is_used, start)
        ]
        languages[code] = _fit_language(
            languages[code], views, start, min(sum(counts) / _USUAL_KEYWORDS, 1) ** 0.5
        )
        # Labels that list no acceptable terms reject too much, so they count only if there are no others.
        judged = [is_used & gold.graded for gold, is_used in zip(sets, usable, strict=True)]
        judged = judged if sum(map(np.count_nonzero, judged)) >= FEWEST_DOCUMENTS else usable
        fitted = replace(start, weights=Weights(languages))
        verdicts = [gold.verdicts(fitted, own) for gold, own in zip(sets, judged, strict=True) if own.any()]
        languages[code] = replace(
            languages[code], confidence=fit_confidence(languages[code].confidence, verdicts)
        )
    return Weights(languages)


def _fit_language(
    start: LanguageWeights, views: list[_View], ranking: Ranking, pull: float
) -> LanguageWeights:
    def tfidf(evidence: Evidence) -> Floats:
        return np.maximum(tfidf_scores(evidence, ranking).values, 1e-3)

    def factor(evidence: Evidence, curves: Sequence[Curve]) -> Floats:
        matrix = levels_for(evidence, curves)
        return np.exp(
            sum((curve.table.take(curve.cells(matrix)) for curve in curves), np.zeros(len(evidence)))
        )

    def fitted(curves: Sequence[Curve], sample: bool) -> list[Curve]:
        parts = [
            _examples(view, tfidf(view.evidence), curves, sample, number) for number, view in enumerate(views)
        ]
        matrix = {name: np.concatenate([part.matrix[name] for part in parts]) for name in parts[0].matrix}
        columns = zip(*(list(vars(part).values())[1:] for part in parts), strict=True)
        return fit_curves(curves, Examples(matrix, *map(np.concatenate, columns)), pull) if curves else []

    shortlist_curves = fitted(start.curves(of_shortlist=True), sample=True)
    for view in views:
        _, view.evidence = shortlist(
            view.evidence, tfidf(view.evidence), factor(view.evidence, shortlist_curves)
        )
    curves = fitted(start.curves(of_shortlist=False), sample=False)
    overlap = _fit_overlap(
        [(view, tfidf(view.evidence) * factor(view.evidence, curves)) for view in views if view.in_corpus],
        start.overlap,
    )
    rest = iter(curves)
    factors = {
        name: tuple(shortlist_curves if name == SHORTLIST else (next(rest) for _ in factor_curves))
        for name, factor_curves in start.factors.items()
    }
    return replace(start, factors=factors, overlap=overlap)


def _examples(view: _View, tfidf: Floats, curves: Sequence[Curve], sample: bool, number: int) -> Examples:
    evidence = view.evidence
    grade, graded, chance = (
        view.gold.grade[evidence.rows],
        view.gold.graded[evidence.document],
        np.ones(len(evidence)),
    )
    if sample:
        chance = np.minimum(_SAMPLED * tfidf**2 / evidence.total_in_document(tfidf**2), 1)
        graded = np.zeros(len(evidence), bool)  # The shortlist only has to hold the keywords.
    taken = np.flatnonzero((np.random.default_rng(0).random(len(evidence)) < chance) | (grade >= KEYWORD))
    matrix = {name: levels[taken] for name, levels in levels_for(evidence, curves).items()}
    documents = evidence.document[taken].astype(np.int64) + (number << 32)
    return Examples(
        matrix,
        np.log(tfidf / chance)[taken],
        grade[taken],
        np.full(len(taken), view.weight),
        graded[taken],
        documents,
    )


def _fit_overlap(scored: Sequence[tuple[_View, Floats]], start: Floats) -> Floats:
    """Chooses the overlap multipliers by one round of coordinate search.

    It maximises the known keywords and acceptable terms among each document's best candidates.
    """
    overlaps = [Overlaps(view.evidence) for view, _ in scored]

    def merit(multipliers: Floats) -> float:
        total = 0.0
        for (view, scores), view_overlaps in zip(scored, overlaps, strict=True):
            evidence, gold = view.evidence, view.gold
            final = scores * view_overlaps.factors(scores, _K, np.tile(multipliers, (len(evidence.batch), 1)))
            top = best_first(evidence.batch, evidence.rows, final, _K)
            documents, answer = evidence.document[top], gold.answer[evidence.rows[top]]
            _, firsts = np.unique(documents * np.int64(1 << 20) + answer, return_index=True)
            firsts = firsts[answer[firsts] >= 0]
            early = ranks_within(documents)[firsts] < gold.counts[documents[firsts]]
            leads = (gold.grade[evidence.rows[top]] == SUBJECT) & (ranks_within(documents) < 3)
            subjects = len(np.unique(documents[leads]))
            total += view.weight * (
                len(firsts) + early.sum() + (answer == ACCEPTABLE).sum() + _SUBJECT_MERIT * subjects
            )
        return total

    best, best_merit = start.copy(), merit(start)
    for place, name in enumerate(OVERLAPS):
        for value in OVERLAP_CHOICES[name]:
            trial = np.where(np.arange(len(best)) == place, value, best)
            if value != best[place] and (trial_merit := merit(trial)) > best_merit:
                best, best_merit = trial, trial_merit
    return best
