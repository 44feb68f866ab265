"""The steps from a batch's candidates to each document's best keywords, in order."""

import numpy as np

from tfidf_cli.analysis.batch import Batch
from tfidf_cli.arrays import Floats, highest_by, where_true
from tfidf_cli.keyphrases.measuring.evidence import Evidence
from tfidf_cli.keyphrases.model import confidence
from tfidf_cli.keyphrases.model.weights import SHORTLIST, default_weights
from tfidf_cli.keyphrases.overlaps import Overlaps
from tfidf_cli.keyphrases.ranking import Ranking
from tfidf_cli.keyphrases.scores import Scores
from tfidf_cli.keyphrases.selection import best_first
from tfidf_cli.keyphrases.shortlist import SHORTLISTED, allowed_rows, contenders, shortlist
from tfidf_cli.keyphrases.textrank import textrank_factor
from tfidf_cli.keyphrases.tfidf import tfidf_scores
from tfidf_cli.keyphrases.variants import Variants
from tfidf_cli.statistics import formulas
from tfidf_cli.statistics.frequencies import Frequencies


def best_scores(
    batch: Batch, frequencies: Frequencies, variants: Variants, ranking: Ranking, k: int
) -> Scores:
    """Each document's k best candidates, best first."""
    rows = allowed_rows(batch, frequencies, variants, ranking.weighting)
    if ranking.rank == "tfidf" or not len(rows):
        evidence = Evidence(batch, frequencies, variants, rows)
        scores = tfidf_scores(evidence, ranking)
        _normalise(scores, evidence, ranking.weighting.norm or "none")
        return scores.take(best_first(batch, scores.rows, scores.values, k))
    evidence = Evidence(batch, frequencies, variants, contenders(batch, frequencies, variants, rows))
    scores = _shortlist_scores(evidence, ranking, k)
    document_of, before_overlap = batch.candidates.document, scores.values / scores.factors["overlap"]
    l2 = formulas.NORM["l2"](before_overlap, document_of[scores.rows], batch.documents.length)
    if k > SHORTLISTED:
        scores = _with_the_rest(scores, Evidence(batch, frequencies, variants, rows), ranking)
    best = scores.take(best_first(batch, scores.rows, scores.values, k))
    documents = document_of[best.rows]
    best.predictors = confidence.predictors(batch, documents, best.values * l2[documents])
    return best


def _shortlist_scores(evidence: Evidence, ranking: Ranking, k: int) -> Scores:
    weights = ranking.weights or default_weights()
    scores, shortlist_factor = _rough_scores(evidence, ranking)
    positions, evidence = shortlist(evidence, scores.values, shortlist_factor)
    scores = scores.take(positions)
    for name, factor in weights.factors(evidence, of_shortlist=False, given=tuple(scores.factors)).items():
        scores.multiply(name, factor)
    if ranking.rank == "textrank":
        scores.multiply("textrank", textrank_factor(evidence, scores.values))
    _normalise(scores, evidence, ranking.weighting.norm or "l2")
    multipliers = weights.overlap(evidence.batch.documents.language)
    scores.multiply("overlap", Overlaps(evidence).factors(scores.values, k, multipliers))
    return scores


def _rough_scores(evidence: Evidence, ranking: Ranking) -> tuple[Scores, Floats]:
    """Each candidate's tf x idf, and its shortlist factor, which needs only cheap measurements."""
    scores, weights = tfidf_scores(evidence, ranking), ranking.weights or default_weights()
    return scores, weights.factors(evidence, of_shortlist=True, given=tuple(scores.factors))[SHORTLIST]


def _normalise(scores: Scores, evidence: Evidence, norm: str) -> None:
    if norm != "none":
        by_document = formulas.NORM[norm](scores.values, evidence.document, evidence.batch.documents.length)
        scores.multiply("norm", evidence.spread(by_document))


def _with_the_rest(shortlisted: Scores, everything: Evidence, ranking: Ranking) -> Scores:
    """Adds the other candidates in the order of their rough scores, scaled to lie below the shortlist."""
    scores, factor = _rough_scores(everything, ranking)
    others = where_true(~np.isin(scores.rows, shortlisted.rows))
    rest, factor = scores.take(others), factor[others]
    document_of, count = everything.batch.candidates.document, len(everything.batch)
    lowest_shortlisted = -highest_by(document_of[shortlisted.rows], -shortlisted.values, count, -np.inf)
    highest_other = highest_by(document_of[rest.rows], rest.values * factor, count, 1e-30)
    documents = document_of[rest.rows]
    rest.multiply(SHORTLIST, factor * (0.5 * lowest_shortlisted[documents] / highest_other[documents]))
    shortlisted.multiply(SHORTLIST, np.ones(len(shortlisted.rows)))
    both = shortlisted.followed_by(rest)
    return both.take(np.argsort(both.rows))
