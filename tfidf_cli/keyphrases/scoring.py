"""Scores candidates as a product of named factors. Costly evidence is worked out only for a shortlist."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from tfidf_cli.analysis.records import Batch
from tfidf_cli.analysis.settings import check_choice
from tfidf_cli.analysis.word_classes import Kind
from tfidf_cli.arrays import Array, where_true
from tfidf_cli.documents import TfidfError
from tfidf_cli.keyphrases.evidence import Evidence
from tfidf_cli.keyphrases.model import SHORTLIST, Weights, default_weights
from tfidf_cli.keyphrases.selection import Overlaps, best_first, best_of
from tfidf_cli.keyphrases.textrank import textrank_factor
from tfidf_cli.keyphrases.variants import Variants
from tfidf_cli.statistics import formulas
from tfidf_cli.statistics.frequencies import Frequencies
from tfidf_cli.statistics.weighting import Weighting, check_weight

SHORTLISTED = 80  # candidates of each document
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
    """Every array has one value for each of `rows`, which are candidates of a batch."""

    rows: Array
    count: Array
    df: Array
    tf: Array
    idf: Array
    values: Array
    factors: dict[str, Array] = field(default_factory=dict)

    def multiply(self, name: str, factor: Array) -> None:
        self.factors[name] = factor
        self.values = self.values * factor

    def multiply_all(self, names: Sequence[str], factors: Array) -> None:
        """`factors` is (names, rows)."""
        self.factors.update(zip(names, factors, strict=True))
        self.values = self.values * np.multiply.reduce(factors)

    def _columns(self) -> tuple[Array, ...]:
        return self.rows, self.count, self.df, self.tf, self.idf, self.values

    def take(self, at: Array) -> "Scores":
        rows, count, df, tf, idf, values = [column[at] for column in self._columns()]
        return Scores(rows, count, df, tf, idf, values, {name: own[at] for name, own in self.factors.items()})

    def then(self, more: "Scores") -> "Scores":
        """These and more, whose missing factors are 1."""
        ones = np.ones(len(more.rows))
        factors = {name: np.append(own, more.factors.get(name, ones)) for name, own in self.factors.items()}
        rows, count, df, tf, idf, values = map(np.append, self._columns(), more._columns())
        return Scores(rows, count, df, tf, idf, values, factors)


def plain_scores(e: Evidence, ranking: Ranking) -> Scores:
    """tf x idf, times the weights that the user gave to the title and the lead."""
    batch, weighting = e.batch, ranking.weighting
    blended = ranking.rank != "tfidf" and not (weighting.idf or weighting.idf_file)
    idf = e.idf if blended else weighting.idf_of(batch.candidates["key"][e.rows], e.df, e.documents)
    if ranking.by_paragraph:
        tf = _tf_by_paragraph(e, weighting.tf, weighting.highest_counts(batch))
    else:
        tf = weighting.tf_of(batch, e.frequencies, e.document, e.count)
    scores = Scores(e.rows, e.count, e.df, tf, idf, formulas.weigh(tf, idf))
    for name, weight in (("title", weighting.title_weight), ("lead", ranking.lead_weight)):
        if weight is not None:
            scores.multiply(name, np.where(e.count_of(f"in_{name}") > 0, float(weight), 1.0))
    return scores


def _tf_by_paragraph(e: Evidence, formula: str, highest: Array) -> Array:
    """Each paragraph's own tf, merged in proportion to the paragraphs' lengths."""
    places, firsts = e.occurrences.places, e.occurrences.firsts
    paragraph = np.cumsum(e.batch.tokens["kind"] == Kind.LINE_END)
    lengths = np.bincount(paragraph, e.batch.token_words >= 0)
    pairs, f = np.unique(places.astype(np.int64) * len(lengths) + paragraph[firsts], return_counts=True)
    places, paragraphs = np.divmod(pairs, len(lengths))
    length = lengths[paragraphs]
    tf = formulas.TF[formula](formulas.TfInputs(f, length, highest[e.document[places]], length))
    return np.bincount(places, tf * length / e.length[places], len(e))


def allowed(batch: Batch, frequencies: Frequencies, variants: Variants, ranking: Ranking) -> Evidence:
    """The candidates that pass --min-df and --max-df, with one standing for its variants."""
    rows, weighting = variants.heads, ranking.weighting
    if weighting.min_df or weighting.max_df:
        documents = frequencies.documents[batch.candidates.document[rows]]
        rows = rows[weighting.allows(frequencies.candidate_df[rows], documents)]
    return Evidence(batch, frequencies, variants, rows)


def shortlist(e: Evidence, plain: Array, quick: Array) -> Evidence:
    """`quick` is each row's shortlist factor. The prior leaves out the user's formulas and weights."""
    at = best_of(e.batch, e.rows, plain * quick, SHORTLISTED)
    return e.shortlisted(at, quick[at])


def _norm(scores: Scores, batch: Batch, name: str) -> Array:
    """One multiplier for each document."""
    return formulas.NORM[name](scores.values, batch.candidates.document[scores.rows], batch.header["length"])


def best_scores(
    batch: Batch, frequencies: Frequencies, variants: Variants, ranking: Ranking, k: int
) -> Scores:
    """Each document's k best candidates, best first."""
    everything = allowed(batch, frequencies, variants, ranking)
    plain = plain_scores(everything, ranking)
    norm = ranking.weighting.norm or ("none" if ranking.rank == "tfidf" else "l2")
    if ranking.rank == "tfidf" or not len(everything):
        if norm != "none":
            plain.multiply("norm", everything.spread(_norm(plain, batch, norm)))
        return plain.take(best_first(batch, plain.rows, plain.values, k))

    weights = ranking.weights or default_weights()
    first, second = weights.stages(tuple(plain.factors))
    levels = first.matrix.of(everything)
    quick = first.factors(everything, levels)[0]
    e = shortlist(everything, plain.values, quick)
    scores = plain.take(e.among)
    scores.multiply_all(second.names, second.factors(e, second.matrix.of(e, levels)))
    if ranking.rank == "textrank":
        scores.multiply("textrank", textrank_factor(e, scores.values))
    if norm != "none":
        scores.multiply("norm", e.spread(_norm(scores, batch, norm)))
    scores.multiply(
        "overlap", Overlaps(e).factors(scores.values, k, weights.overlap(batch.header["language"]))
    )
    if k > SHORTLISTED and len(e) < len(everything):
        scores = _with_the_rest(scores, e, plain, quick)
    return scores.take(best_first(batch, scores.rows, scores.values, k))


def _with_the_rest(scores: Scores, e: Evidence, plain: Scores, quick: Array) -> Scores:
    """The other candidates follow in the order of their quick scores, scaled to lie below the shortlist."""
    at = where_true(~np.isin(plain.rows, e.rows))
    rest, documents = plain.take(at), e.batch.candidates.document[plain.rows[at]]
    lowest, highest = np.full(len(e.batch), np.inf), np.full(len(e.batch), 1e-30)
    np.minimum.at(lowest, e.document, scores.values)
    np.maximum.at(highest, documents, rest.values * quick[at])
    rest.multiply(SHORTLIST, quick[at] * (0.5 * lowest[documents] / highest[documents]))
    scores.multiply(SHORTLIST, np.ones(len(e)))
    both = scores.then(rest)
    return both.take(np.argsort(both.rows))
