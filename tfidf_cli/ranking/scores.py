"""Scores terms as a product of named factors."""

from dataclasses import dataclass, field

import numpy as np

from tfidf_cli.analysis import records
from tfidf_cli.analysis.records import Batch, Table
from tfidf_cli.analysis.word_classes import Kind
from tfidf_cli.arrays import Array
from tfidf_cli.index.statistics import Frequencies
from tfidf_cli.ranking import formulas
from tfidf_cli.ranking.evidence import Evidence
from tfidf_cli.ranking.occurrences import occurrences
from tfidf_cli.ranking.settings import DEFAULT_IDF, RankSettings
from tfidf_cli.ranking.textrank import textrank_factor
from tfidf_cli.ranking.weights import default_weights


@dataclass
class Scores:
    """For each row of a batch's words or candidates."""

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


def plain_scores(
    batch: Batch,
    table: Table,
    df: Array,
    frequencies: Frequencies,
    settings: RankSettings,
    default_idf: Array | None = None,
) -> Scores:
    """tf x idf of `table`, which is the batch's words or candidates."""
    documents = frequencies.documents[table.document]
    if settings.idf_file:
        idf = settings.idf_file.get(table["key"])
    elif settings.idf or default_idf is None:
        idf = formulas.idf_of(settings.idf or DEFAULT_IDF, documents, df)
    else:
        idf = default_idf
    highest = np.ones(len(batch), np.uint32)
    if settings.tf == "augmented":
        np.maximum.at(highest, batch.candidates.document, batch.candidates["count"])
        np.maximum.at(highest, batch.words.document, batch.words["count"] * batch.words["content"])
    by_document = (batch.header["length"], highest, frequencies.average_length)
    length, most, average = (column[table.document] for column in by_document)
    counts = formulas.TermCounts(table["count"], length, most, average)
    if settings.by_paragraph and table is batch.candidates:
        tf = _tf_by_paragraph(batch, settings.tf, highest)
    else:
        tf = formulas.TF[settings.tf](counts)
    return Scores(settings.allows(df, documents), df, tf, idf, formulas.weigh(tf, idf))


def _tf_by_paragraph(batch: Batch, formula: str, highest: Array) -> Array:
    """Each paragraph's own tf, merged in proportion to the paragraphs' lengths."""
    rows, firsts, _ = occurrences(batch, np.arange(len(batch.candidates)))
    paragraph = np.cumsum(batch.tokens["kind"] == Kind.LINE_END)
    lengths = np.bincount(paragraph, batch.token_words >= 0)
    pairs, f = np.unique(rows * len(lengths) + paragraph[firsts], return_counts=True)
    rows, paragraphs = np.divmod(pairs, len(lengths))
    documents, length = batch.candidates.document[rows], lengths[paragraphs]
    tf = formulas.TF[formula](formulas.TermCounts(f, length, highest[documents], length))
    return np.bincount(rows, tf * length / batch.header["length"][documents], len(batch.candidates))


def keyword_scores(batch: Batch, frequencies: Frequencies, settings: RankSettings) -> Scores:
    """The score of each candidate, before overlap with better keywords."""
    table, df = batch.candidates, frequencies.candidate_df
    evidence = Evidence(batch, frequencies)
    fixed = {
        name: np.where(evidence.marked(mark), float(weight), 1.0)
        for name, mark, weight in (
            ("title", records.IN_TITLE, settings.title_weight),
            ("lead", records.IN_LEAD, settings.lead_weight),
        )
        if weight is not None
    }
    if settings.rank == "tfidf":
        scores = plain_scores(batch, table, df, frequencies, settings)
    else:
        scores = plain_scores(batch, table, df, frequencies, settings, evidence.idf)
        fitted = (settings.weights or default_weights()).log_factors(evidence)
        scores.log_factors = {name: log for name, log in fitted.items() if name not in fixed}
        scores.values = scores.values * np.exp(sum(scores.log_factors.values(), np.zeros(len(df))))
    for name, factor in fixed.items():
        scores.multiply(name, factor)
    if settings.rank == "textrank":
        scores.multiply("textrank", textrank_factor(batch, scores.values, np.flatnonzero(scores.allowed)))
    norm = settings.norm or ("none" if settings.rank == "tfidf" else "l2")
    scores.normalise(norm, table.document, batch.header["length"])
    return scores
