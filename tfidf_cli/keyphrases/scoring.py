"""Scores candidates as a product of named factors. Costly evidence is worked out only for a shortlist."""

from dataclasses import dataclass, field

import numpy as np

from tfidf_cli.analysis import record_format
from tfidf_cli.analysis.records import Batch
from tfidf_cli.analysis.settings import check_choice
from tfidf_cli.analysis.word_classes import Kind
from tfidf_cli.arrays import Array, where_true
from tfidf_cli.documents import TfidfError
from tfidf_cli.keyphrases.evidence import Evidence
from tfidf_cli.keyphrases.model import SHORTLIST, Weights, default_weights
from tfidf_cli.keyphrases.selection import Overlaps, best_first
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

    def _arrays(self) -> dict[str, Array]:
        return {name: column for name, column in vars(self).items() if name != "factors"}

    def take(self, at: Array) -> "Scores":
        factors = {name: factor[at] for name, factor in self.factors.items()}
        return Scores(**{name: column[at] for name, column in self._arrays().items()}, factors=factors)

    def then(self, more: "Scores") -> "Scores":
        """These and more, whose missing factors are 1."""
        ones = np.ones(len(more.rows))
        factors = {name: np.append(own, more.factors.get(name, ones)) for name, own in self.factors.items()}
        return Scores(
            **{n: np.append(own, getattr(more, n)) for n, own in self._arrays().items()}, factors=factors
        )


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
    for name, mark, weight in (
        ("title", record_format.IN_TITLE, weighting.title_weight),
        ("lead", record_format.IN_LEAD, ranking.lead_weight),
    ):
        if weight is not None:
            scores.multiply(name, np.where(e.marked(mark) > 0, float(weight), 1.0))
    return scores


def _tf_by_paragraph(e: Evidence, formula: str, highest: Array) -> Array:
    """Each paragraph's own tf, merged in proportion to the paragraphs' lengths."""
    places, firsts, _ = e.occurrences
    paragraph = np.cumsum(e.kinds == Kind.LINE_END)
    lengths = np.bincount(paragraph, e.batch.token_words >= 0)
    pairs, f = np.unique(places.astype(np.int64) * len(lengths) + paragraph[firsts], return_counts=True)
    places, paragraphs = np.divmod(pairs, len(lengths))
    length = lengths[paragraphs]
    tf = formulas.TF[formula](formulas.TfInputs(f, length, highest[e.document[places]], length))
    return np.bincount(places, tf * length / e.length[places], len(e))


def allowed(batch: Batch, frequencies: Frequencies, variants: Variants, ranking: Ranking) -> Evidence:
    """The candidates that pass --min-df and --max-df, with one standing for its variants."""
    documents = frequencies.documents[batch.candidates.document]
    passes = ranking.weighting.allows(frequencies.candidate_df, documents)
    return Evidence(
        batch, frequencies, variants, where_true(passes & (variants.head == np.arange(len(passes))))
    )


def shortlist(e: Evidence, plain: Array, quick: Array) -> Evidence:
    """`quick` is each row's shortlist factor. The prior leaves out the user's formulas and weights."""
    at = np.arange(len(e))
    if len(e) > SHORTLISTED:
        at = np.sort(best_first(e.batch, e.rows, plain * quick, SHORTLISTED))
    prior = e.log_tfidf[at] + np.log(np.maximum(quick[at], 1e-30), dtype=np.float32)
    return Evidence(e.batch, e.frequencies, e.variants, e.rows[at], prior)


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
            plain.multiply("norm", _norm(plain, batch, norm)[everything.document])
        return plain.take(best_first(batch, plain.rows, plain.values, k))

    weights = ranking.weights or default_weights()
    quick = weights.factors(everything, True, plain.factors).get(SHORTLIST, np.ones(len(everything)))
    e = shortlist(everything, plain.values, quick)
    scores = plain.take(np.searchsorted(everything.rows, e.rows))
    for name, factor in weights.factors(e, False, plain.factors).items():
        scores.multiply(name, factor)
    if ranking.rank == "textrank":
        scores.multiply("textrank", textrank_factor(e, scores.values))
    if norm != "none":
        scores.multiply("norm", _norm(scores, batch, norm)[e.document])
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
