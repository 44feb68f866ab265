"""Scores candidates as a product of named factors. Costly evidence is worked out only for a shortlist."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from tfidf_cli.analysis import record_format as marks
from tfidf_cli.analysis.records import Batch
from tfidf_cli.analysis.settings import check_choice
from tfidf_cli.analysis.word_classes import Kind
from tfidf_cli.arrays import Array, where_true
from tfidf_cli.documents import TfidfError
from tfidf_cli.keyphrases.evidence import Evidence
from tfidf_cli.keyphrases.model import SHORTLIST, Stage, Weights, default_weights
from tfidf_cli.keyphrases.selection import Overlaps, best_first, best_of
from tfidf_cli.keyphrases.textrank import textrank_factor
from tfidf_cli.keyphrases.variants import Variants
from tfidf_cli.statistics import formulas
from tfidf_cli.statistics.frequencies import Frequencies
from tfidf_cli.statistics.weighting import Weighting, check_weight

SHORTLISTED = 80  # candidates of each document
_CROWDED = 2 * SHORTLISTED  # repeated candidates
_STANDS_OUT = marks.IN_TITLE | marks.IN_LEAD | marks.IN_HEADING | marks.CAPITAL | marks.LISTED
_GIVEN = ("title", "lead")  # the factors that the user may set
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
    # The fitted factors are needed one by one only to explain a score, so they stay logarithms.
    fitted: Sequence[str] = ()
    logs: Array | None = None  # (fitted, rows)

    def multiply(self, name: str, factor: Array) -> None:
        self.factors[name] = factor
        self.values = self.values * factor

    def multiply_by_fitted(self, names: Sequence[str], logs: Array) -> None:
        self.fitted, self.logs = names, logs
        self.values = self.values * np.exp(np.add.reduce(logs, dtype=float))

    def all_factors(self) -> dict[str, Array]:
        """In the order in which they were applied."""
        given = {name: own for name, own in self.factors.items() if name in _GIVEN}
        fitted = () if self.logs is None else np.exp(self.logs, dtype=float)
        return given | dict(zip(self.fitted, fitted, strict=True)) | self.factors

    def _columns(self) -> tuple[Array, ...]:
        return self.rows, self.count, self.df, self.tf, self.idf, self.values

    def take(self, at: Array) -> "Scores":
        rows, count, df, tf, idf, values = [column[at] for column in self._columns()]
        factors = {name: own[at] for name, own in self.factors.items()}
        logs = None if self.logs is None else self.logs.take(at, axis=1)
        return Scores(rows, count, df, tf, idf, values, factors, self.fitted, logs)

    def then(self, more: "Scores") -> "Scores":
        """These and more, whose missing factors are 1."""
        ones = np.ones(len(more.rows))
        factors = {name: np.append(own, more.factors.get(name, ones)) for name, own in self.factors.items()}
        logs = None if self.logs is None else np.pad(self.logs, ((0, 0), (0, len(ones))))
        rows, count, df, tf, idf, values = map(np.append, self._columns(), more._columns())
        return Scores(rows, count, df, tf, idf, values, factors, self.fitted, logs)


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
    for name, weight in zip(_GIVEN, (weighting.title_weight, ranking.lead_weight), strict=True):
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


def _allowed_rows(batch: Batch, frequencies: Frequencies, variants: Variants, ranking: Ranking) -> Array:
    rows, weighting = variants.heads, ranking.weighting
    if not (weighting.min_df or weighting.max_df):
        return rows
    documents = frequencies.documents[batch.candidates.document[rows]]
    return rows[weighting.allows(frequencies.candidate_df[rows], documents)]


def allowed(batch: Batch, frequencies: Frequencies, variants: Variants, ranking: Ranking) -> Evidence:
    """The candidates that pass --min-df and --max-df, with one standing for its variants."""
    return Evidence(batch, frequencies, variants, _allowed_rows(batch, frequencies, variants, ranking))


def _contenders(batch: Batch, frequencies: Frequencies, variants: Variants, rows: Array) -> Array:
    """Where repeated terms could fill the shortlist twice over, one plain mention stands no chance."""
    if len(rows) <= _CROWDED:
        return rows
    table, is_repeated = batch.candidates, variants.count[rows] > 1
    repeated = rows.compress(is_repeated)
    documents = table.document[repeated]
    # Boilerplate, which over half of the other documents have, is no rival.
    is_rival = 2 * frequencies.candidate_df[repeated] <= frequencies.documents[documents] + 1
    is_crowded = np.bincount(documents, is_rival, len(batch)) >= _CROWDED
    if not is_crowded.any():
        return rows
    stands_out = (batch.tokens["marks"] & _STANDS_OUT | batch.tokens["spans"]).astype(bool)
    return rows.compress(is_repeated | (stands_out[table["token"]] | ~is_crowded[table.document])[rows])


def shortlist(e: Evidence, plain: Array, quick: Array) -> Evidence:
    """`quick` is each row's shortlist factor. The prior leaves out the user's formulas and weights."""
    at = best_of(e.batch, e.rows, plain * quick, SHORTLISTED)
    return e.shortlisted(at, quick[at])


def _norm(scores: Scores, batch: Batch, name: str) -> Array:
    """One multiplier for each document."""
    return formulas.NORM[name](scores.values, batch.candidates.document[scores.rows], batch.header["length"])


def _factor(stage: Stage, e: Evidence, levels: Array) -> Array:
    """That of a stage which has only one."""
    return np.exp(stage.logs(e, levels)[0], dtype=float)


def best_scores(
    batch: Batch, frequencies: Frequencies, variants: Variants, ranking: Ranking, k: int
) -> Scores:
    """Each document's k best candidates, best first."""
    rows = _allowed_rows(batch, frequencies, variants, ranking)
    is_bare = ranking.rank == "tfidf" or not len(rows)
    contenders = rows if is_bare else _contenders(batch, frequencies, variants, rows)
    wide = Evidence(batch, frequencies, variants, contenders)
    plain = plain_scores(wide, ranking)
    norm = ranking.weighting.norm or ("none" if ranking.rank == "tfidf" else "l2")
    if is_bare:
        if norm != "none":
            plain.multiply("norm", wide.spread(_norm(plain, batch, norm)))
        return plain.take(best_first(batch, plain.rows, plain.values, k))

    weights = ranking.weights or default_weights()
    quick, full = weights.stages(tuple(plain.factors))
    levels = quick.matrix.of(wide)
    e = shortlist(wide, plain.values, _factor(quick, wide, levels))
    scores = plain.take(e.among)
    scores.multiply_by_fitted(full.names, full.logs(e, full.matrix.of(e, levels)))
    if ranking.rank == "textrank":
        scores.multiply("textrank", textrank_factor(e, scores.values))
    if norm != "none":
        scores.multiply("norm", e.spread(_norm(scores, batch, norm)))
    scores.multiply(
        "overlap", Overlaps(e).factors(scores.values, k, weights.overlap(batch.header["language"]))
    )
    if k > SHORTLISTED:
        if len(wide) < len(rows):
            wide = Evidence(batch, frequencies, variants, rows)
            plain, levels = plain_scores(wide, ranking), quick.matrix.of(wide)
        scores = _with_the_rest(scores, e, plain, _factor(quick, wide, levels))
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
