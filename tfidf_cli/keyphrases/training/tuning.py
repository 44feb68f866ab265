"""Fits the factors' weights to documents with known keywords.

The model is a softmax over each document's candidates, with log(tf x idf) as a fixed offset and a
penalty for leaving the starting weights.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tfidf_cli.analysis.languages import CODES
from tfidf_cli.analysis.records import Batch
from tfidf_cli.analysis.surface_forms import SurfaceForms
from tfidf_cli.analysis.word_classes import Kind
from tfidf_cli.arrays import Array, run_starts
from tfidf_cli.documents import TfidfError
from tfidf_cli.keyphrases.extraction import ranked
from tfidf_cli.keyphrases.features import CLASS_MEASURES, MEASURES, NO_CLASS, Features
from tfidf_cli.keyphrases.model import LARGEST_WEIGHT, LanguageWeights, Weights, default_weights
from tfidf_cli.keyphrases.scoring import Ranking, keyword_scores, plain_scores
from tfidf_cli.keyphrases.selection import OVERLAPS, select
from tfidf_cli.keyphrases.training.gold import Answers, accuracy, comparable
from tfidf_cli.keyphrases.training.softmax import fit_softmax
from tfidf_cli.statistics.frequencies import Frequencies

FEWEST_DOCUMENTS = 20  # of a language
FOLDS = 5
_K = 10
_SAMPLED_CANDIDATES = 40_000  # of a set, and at least 60 a document
_WEIGHT_ALONE = 0.3  # each document is also seen without its corpus
_HIGHEST_SET_WEIGHT, _FEW_KEYWORDS = 3, 100
# Whatever the data, a sign that a reader would find absurd is ruled out.
_NEVER_HURTS = (
    *("only_in_title", "words_in_title", "in_lead", "opens_paragraph"),
    *("in_heading", "whole", "long_form", "listed"),
    *("repeated", "repeated_phrase", "free_repeats", "first_free_repeats"),
)
_LOWEST = dict.fromkeys(_NEVER_HURTS, 0.0) | {"word_in_title": 0.15, "phrase_in_title": 0.15}
_NEVER_HELPS = (
    *("log_first", "outside_prose", "everywhere"),
    *("never_starts", "never_ends", "broken_inside", "cuts_a_name", "bound"),
)
# Tags that were copied from titles would otherwise put every word of a headline first.
_HIGHEST = dict.fromkeys(_NEVER_HELPS, 0.0) | {"only_in_title": 1.0}
# Tagged data seldom has dictionary entries, boilerplate or every word class, so these start from judgement.
_ASSUMED = {"listed": 1.5, "everywhere": -2.0}
_SELDOM_ENDS_A_KEYWORD = (
    *(Kind.ADVERB, Kind.VERB, Kind.VERB_OR_NOUN, Kind.PARTICIPLE, Kind.ADJECTIVE, Kind.GENERIC_MODIFIER),
    *(Kind.ZH_GENERIC_VERB, Kind.ZH_CIRCUMSTANCE),
)
# F1 rewards a list of near repeats, so the mildest choices are still firm enough to read well.
_OVERLAP_CHOICES = {
    "fragment": (0.15,),
    "head": (0.6, 0.4, 0.2),
    "part": (0.8, 0.6, 0.4),
    "extension": (1.0, 0.8, 0.6),
    "shared_word": (1.0, 0.9, 0.7),
    "foreign": (0.3,),
    "crowding": (0.05,),
}


@dataclass
class GoldSet:
    """One corpus: the documents that have known keywords."""

    batch: Batch
    frequencies: Frequencies
    answers: list[Answers]
    surface_forms: SurfaceForms
    importance: float = 1.0

    def __post_init__(self) -> None:
        table = self.batch.candidates
        self.forms = list(map(comparable, self.surface_forms.candidates(self.batch, np.arange(len(table)))))
        wanted = [frozenset().union(*answers) for answers in self.answers]
        self.correct = np.array(
            [f in wanted[n] for f, n in zip(self.forms, table.document, strict=True)], bool
        )
        self.fold = np.arange(len(self.batch)) % FOLDS

    def found(self, ranking: Ranking) -> list[list[str]]:
        lists: list[list[str]] = [[] for _ in self.answers]
        for row in ranked(self.batch, self.frequencies, ranking, _K)[0].tolist():
            lists[self.batch.candidates.document[row]].append(self.forms[row])
        return lists

    def alone(self) -> Frequencies:
        corpus = self.frequencies
        ones = (np.ones_like(column) for column in (corpus.word_df, corpus.candidate_df))
        return Frequencies(np.ones_like(corpus.documents), np.maximum(self.batch.header["length"], 1), *ones)


@dataclass(frozen=True)
class Tuning:
    weights: Weights
    languages: tuple[str, ...]  # those that had enough documents to be fitted
    documents: list[int]  # these three have one value for each set
    before: list[float]  # F1@10 with the starting weights
    after: list[float]  # cross-validated


def neutral_weights() -> Weights:
    weights = LanguageWeights.zero()
    weights.measures[:] = np.array([_ASSUMED.get(name, 0.0) for name in MEASURES])[:, None]
    for name in ("alone", "last"):
        weights.classes[list(CLASS_MEASURES).index(name), list(_SELDOM_ENDS_A_KEYWORD)] = -1.0
    return Weights(dict.fromkeys(CODES, weights))


def tune(sets: Sequence[GoldSet], ranking: Ranking, from_scratch: bool = False) -> Tuning:
    if ranking.rank == "tfidf":
        raise TfidfError("tune fits the factors, which --rank tfidf and the presets switch off")
    start = neutral_weights() if from_scratch else ranking.weights or default_weights()
    samples = {language: _Sample(sets, ranking, language) for language in CODES}
    usable = {
        language: sample for language, sample in samples.items() if sample.documents >= FEWEST_DOCUMENTS
    }
    if not usable:
        most = max(sample.documents for sample in samples.values())
        raise TfidfError(
            f"too few labelled documents: tuning needs {FEWEST_DOCUMENTS} in one language with a known "
            f"keyword that occurs in the text, and there are {most}"
        )

    def fitted(held_out: int | None) -> Ranking:
        weights = dict(start.languages)
        for language, sample in usable.items():
            weights[language] = sample.fit(start.languages[language], held_out)
            trial = replace(ranking, weights=Weights(weights))
            weights[language] = replace(
                weights[language], overlap=_fit_overlap(sets, trial, language, held_out)
            )
        return replace(ranking, weights=Weights(weights))

    by_fold = [fitted(fold) for fold in range(FOLDS)]
    before, after = [], []
    for gold in sets:
        before.append(accuracy(gold.answers, gold.found(replace(ranking, weights=start)), _K).f1)
        lists = [gold.found(trial) for trial in by_fold]
        after.append(accuracy(gold.answers, [lists[fold][n] for n, fold in enumerate(gold.fold)], _K).f1)
    final = fitted(None).weights
    assert final
    return Tuning(final, tuple(usable), [len(gold.answers) for gold in sets], before, after)


def _in_language(gold: GoldSet, language: str) -> Array:
    return gold.batch.header["language"] == CODES.index(language)


def _fit_overlap(sets: Sequence[GoldSet], ranking: Ranking, language: str, held_out: int | None) -> Array:
    """One round of coordinate search on the number of known keywords found."""
    trials = []
    for gold in sets:
        used = (_in_language(gold, language) & (gold.fold != held_out))[gold.batch.candidates.document]
        if used.any():
            scores = keyword_scores(gold.batch, gold.frequencies, ranking)
            trials.append((gold, scores.values, np.flatnonzero(used & scores.allowed)))

    def merit(choice: dict[str, float]) -> float:
        total = 0.0
        for gold, values, rows in trials:
            multipliers = np.tile([choice[name] for name in OVERLAPS], (len(gold.batch), 1))
            hits = gold.correct[select(gold.batch, values, rows, _K, multipliers)[0]].sum()
            total += gold.importance * hits / max(gold.correct.sum(), _FEW_KEYWORDS)
        return total

    best = {name: choices[0] for name, choices in _OVERLAP_CHOICES.items()}
    best_merit = merit(best)
    for name, choices in _OVERLAP_CHOICES.items():
        for value in choices[1:]:
            if (trial_merit := merit(best | {name: value})) <= best_merit:
                break
            best[name], best_merit = value, trial_merit
    return np.array([best[name] for name in OVERLAPS])


class _Sample:
    """The known keywords of one language's documents, and a weighted sample of their other candidates."""

    def __init__(self, sets: Sequence[GoldSet], ranking: Ranking, language: str) -> None:
        useful = [
            _in_language(gold, language)
            & (np.bincount(gold.batch.candidates.document, gold.correct, len(gold.batch)) > 0)
            for gold in sets
        ]
        self.documents = sum(int(documents.sum()) for documents in useful)
        correct = [
            gold.correct[used[gold.batch.candidates.document]].sum()
            for gold, used in zip(sets, useful, strict=True)
        ]
        # Sets count alike whatever their size, but a few stray documents do not become a set.
        usual = np.median([count for count in correct if count] or [0])
        parts = []
        for gold, used, count in zip(sets, useful, correct, strict=True):
            if count:
                weight = gold.importance * min(usual / count, _HIGHEST_SET_WEIGHT)
                parts.append(_rows(gold, used, gold.frequencies, ranking, weight))
                parts.append(_rows(gold, used, gold.alone(), ranking, weight * _WEIGHT_ALONE))
        self._columns = [np.concatenate(column) for column in zip(*parts, strict=True)]

    def fit(self, start: LanguageWeights, held_out: int | None) -> LanguageWeights:
        used = self._columns[-1] != held_out
        features, offset, target, opens = (column[used] for column in self._columns[:-1])
        prior = np.concatenate((start.measures.ravel(), start.classes[:, :NO_CLASS].ravel()))
        fitted = (
            fit_softmax(features, offset, target, np.flatnonzero(opens), prior, _bounds(len(prior))).round(2)
            + 0.0
        )
        classes = np.pad(fitted[start.measures.size :].reshape(-1, NO_CLASS), ((0, 0), (0, 1)))
        return LanguageWeights(fitted[: start.measures.size].reshape(-1, 2), classes, start.overlap)


def _bounds(size: int) -> tuple[Array, Array]:
    """For the pairs of MEASURES, then the classes."""
    low, high = np.full(size, -LARGEST_WEIGHT, float), np.full(size, LARGEST_WEIGHT, float)
    for row, name in enumerate(MEASURES):
        low[2 * row : 2 * row + 2] = _LOWEST.get(name, -LARGEST_WEIGHT)
        high[2 * row : 2 * row + 2] = _HIGHEST.get(name, LARGEST_WEIGHT)
    return low, high


def _rows(
    gold: GoldSet, used: Array, frequencies: Frequencies, ranking: Ranking, weight: float
) -> tuple[Array, ...]:
    """Features, offset, target, whether the row opens a document, and fold."""
    batch, table = gold.batch, gold.batch.candidates
    features = Features(batch, frequencies)
    plain = plain_scores(features, ranking).values
    plain = np.maximum(plain, 1e-3)
    per_document = max(_SAMPLED_CANDIDATES / used.sum(), 60)
    chance = np.minimum(per_document * plain / np.bincount(table.document, plain)[table.document], 1)
    chance[gold.correct] = 1
    rows = np.flatnonzero(used[table.document] & (np.random.default_rng(0).random(len(table)) < chance))
    documents = table.document[rows]
    length_scale = features.length_scale[documents].astype(np.float32)
    measured = [features.measure(name)[rows] for name in MEASURES]
    columns = [(values * share)[:, None] for values in measured for share in (1 - length_scale, length_scale)]
    one_hot = np.eye(NO_CLASS + 1, NO_CLASS, dtype=np.float32)
    columns += [one_hot[features.measure(name)[rows]] for name in CLASS_MEASURES]
    opens = np.zeros(len(rows), bool)
    opens[run_starts(documents)] = True
    offset = np.log(plain / chance)[rows]
    return (
        np.hstack(columns, dtype=np.float32),
        offset,
        gold.correct[rows] * weight,
        opens,
        gold.fold[documents],
    )
