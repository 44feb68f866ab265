"""Scores terms as a product of named factors."""

from dataclasses import dataclass, field

import numpy as np

from tfidf_cli.analysis import records
from tfidf_cli.analysis.occurrences import occurrences
from tfidf_cli.analysis.records import Batch
from tfidf_cli.analysis.settings import check_choice
from tfidf_cli.analysis.word_classes import Kind
from tfidf_cli.arrays import Array
from tfidf_cli.documents import TfidfError
from tfidf_cli.keyphrases.features import Features
from tfidf_cli.keyphrases.model import Weights, default_weights
from tfidf_cli.keyphrases.textrank import textrank_factor
from tfidf_cli.statistics import formulas
from tfidf_cli.statistics.frequencies import Frequencies
from tfidf_cli.statistics.weighting import Weighting, check_weight

RANKS = ("factors", "tfidf", "textrank")


@dataclass(frozen=True)
class Ranking:
    """The settings of the keyword score."""

    weighting: Weighting
    rank: str = "factors"
    lead_weight: float | None = None
    by_paragraph: bool = False
    weights: Weights | None = None

    def __post_init__(self) -> None:
        check_choice("rank", self.rank, RANKS)
        check_weight("lead-weight", self.lead_weight)
        if self.weights and self.rank == "tfidf":
            raise TfidfError("--weights sets the factors, which --rank tfidf and the presets switch off")


@dataclass
class Scores:
    """Every array has one value for each candidate of a batch."""

    allowed: Array
    df: Array
    tf: Array
    idf: Array
    values: Array
    log_factors: dict[str, Array] = field(default_factory=dict)
    factors: dict[str, Array] = field(default_factory=dict)

    def multiply(self, name: str, factor: Array) -> None:
        self.factors[name] = factor
        self.values = self.values * factor

    def normalise(self, norm: str, documents: Array, lengths: Array) -> None:
        if norm != "none":
            self.multiply(
                "norm", formulas.NORM[norm](self.values * self.allowed, documents, lengths)[documents]
            )

    def factors_of(self, rows: Array) -> dict[str, Array]:
        fitted = {name: np.exp(log[rows].astype(float)) for name, log in self.log_factors.items()}
        return fitted | {name: factor[rows] for name, factor in self.factors.items()}


def plain_scores(features: Features, ranking: Ranking) -> Scores:
    """tf x idf of each candidate."""
    batch, table, weighting = features.batch, features.batch.candidates, ranking.weighting
    df = features.frequencies.candidate_df
    blended = ranking.rank != "tfidf" and not (weighting.idf or weighting.idf_file)
    idf = features.idf if blended else weighting.idf_of(table["key"], df, features.documents)
    if ranking.by_paragraph:
        tf = _tf_by_paragraph(batch, weighting.tf, weighting.highest_counts(batch))
    else:
        tf = weighting.tf_of(batch, features.frequencies, table.document, table["count"])
    return Scores(weighting.allows(df, features.documents), df, tf, idf, formulas.weigh(tf, idf))


def _tf_by_paragraph(batch: Batch, formula: str, highest: Array) -> Array:
    """Each paragraph's own tf, merged in proportion to the paragraphs' lengths."""
    rows, firsts, _ = occurrences(batch, np.arange(len(batch.candidates)))
    paragraph = np.cumsum(batch.tokens["kind"] == Kind.LINE_END)
    lengths = np.bincount(paragraph, batch.token_words >= 0)
    pairs, f = np.unique(rows * len(lengths) + paragraph[firsts], return_counts=True)
    rows, paragraphs = np.divmod(pairs, len(lengths))
    documents, length = batch.candidates.document[rows], lengths[paragraphs]
    tf = formulas.TF[formula](formulas.TfInputs(f, length, highest[documents], length))
    return np.bincount(rows, tf * length / batch.header["length"][documents], len(batch.candidates))


def keyword_scores(batch: Batch, frequencies: Frequencies, ranking: Ranking) -> Scores:
    """The score of each candidate, before overlap with better keywords."""
    table, df = batch.candidates, frequencies.candidate_df
    features = Features(batch, frequencies)
    fixed = {
        name: np.where(features.marked(mark), float(weight), 1.0)
        for name, mark, weight in (
            ("title", records.IN_TITLE, ranking.weighting.title_weight),
            ("lead", records.IN_LEAD, ranking.lead_weight),
        )
        if weight is not None
    }
    scores = plain_scores(features, ranking)
    if ranking.rank != "tfidf":
        fitted = (ranking.weights or default_weights()).log_factors(features)
        scores.log_factors = {name: log for name, log in fitted.items() if name not in fixed}
        scores.values = scores.values * np.exp(sum(scores.log_factors.values(), np.zeros(len(df))))
    for name, factor in fixed.items():
        scores.multiply(name, factor)
    if ranking.rank == "textrank":
        scores.multiply("textrank", textrank_factor(batch, scores.values, np.flatnonzero(scores.allowed)))
    norm = ranking.weighting.norm or ("none" if ranking.rank == "tfidf" else "l2")
    scores.normalise(norm, table.document, batch.header["length"])
    return scores
