"""Each document's best keywords, with their spelling, explanation and offsets."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from tfidf_cli.analysis.records import Batch
from tfidf_cli.arrays import Array
from tfidf_cli.index.statistics import Frequencies
from tfidf_cli.ranking.occurrences import occurrences
from tfidf_cli.ranking.scores import Scores, keyword_scores
from tfidf_cli.ranking.selection import select
from tfidf_cli.ranking.settings import RankSettings
from tfidf_cli.ranking.weights import default_weights


@dataclass(frozen=True, slots=True)
class Explanation:
    """The score is tf x idf x every factor."""

    count: int
    tf: float
    df: int
    idf: float
    factors: dict[str, float]


@dataclass(slots=True)
class Keyword:
    term: str
    score: float
    count: int
    key: int = field(repr=False)  # the same for every spelling of the term
    explain: Explanation | None = field(default=None, repr=False)
    offsets: list[tuple[int, int]] | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Speller:
    """How terms are shown: as their document writes them, unless the user chose a spelling."""

    by_name: bool = False  # the presets show a term as their reference does
    preferred: Mapping[int, str] = field(default_factory=dict)  # synonyms and vocabulary, by key
    commonest: Mapping[int, str] = field(default_factory=dict)  # the corpus's, by key

    def __call__(self, batch: Batch, firsts: Array, sizes: Array, keys: Array) -> list[str]:
        if self.by_name:
            return batch.named(firsts, sizes)
        terms = batch.written(firsts, sizes)
        if self.preferred:
            self._respell_words(batch, firsts, sizes, terms)
        for chosen in (self.commonest, self.preferred):
            if chosen:
                terms = list(map(chosen.get, keys.tolist(), terms))
        return terms

    def _respell_words(self, batch: Batch, firsts: Array, sizes: Array, terms: list[str]) -> None:
        """So that "k8s cluster" is shown as "Kubernetes cluster". Right to left keeps offsets valid."""
        starts = batch.tokens["start"]
        for place in reversed(range(int(sizes.max(initial=0)))):
            longer = np.flatnonzero(sizes > place)
            tokens = firsts[longer] + place
            keys = batch.words["key"][batch.token_words[tokens]].tolist()
            for number, token, key in zip(longer.tolist(), tokens.tolist(), keys, strict=True):
                if key in self.preferred:
                    start = int(starts[token] - starts[firsts[number]])
                    end = start + int(batch.tokens["length"][token])
                    terms[number] = terms[number][:start] + self.preferred[key] + terms[number][end:]

    def candidates(self, batch: Batch, rows: Array) -> list[str]:
        table = batch.candidates
        return self(batch, batch.candidate_tokens[rows], table["size"][rows], table["key"][rows])

    def words(self, batch: Batch, rows: Array) -> list[str]:
        return self(batch, batch.word_tokens[rows], np.ones(len(rows), int), batch.words["key"][rows])


def ranked(batch: Batch, frequencies: Frequencies, settings: RankSettings, k: int) -> tuple[Array, Scores]:
    """The rows of each document's k best candidates, best first, and the final scores."""
    scores = keyword_scores(batch, frequencies, settings)
    plain = settings.rank == "tfidf"
    multipliers = None if plain else (settings.weights or default_weights()).overlap(batch.is_chinese)
    rows, overlap = select(batch, scores.values, np.flatnonzero(scores.allowed), k, multipliers)
    if not plain:
        scores.multiply("overlap", overlap)
    return rows, scores


def keywords_of(
    batch: Batch, rows: Array, scores: Scores, speller: Speller, explain: bool = False, offsets: bool = False
) -> list[list[Keyword]]:
    table = batch.candidates
    columns = (scores.values, table["count"], table["key"])
    found = list(
        map(Keyword, speller.candidates(batch, rows), *(column[rows].tolist() for column in columns))
    )
    if explain:
        factors = scores.factors_of(rows)
        numbers = (scores.tf[rows], scores.df[rows], scores.idf[rows], *factors.values())
        for keyword, tf, df, idf, *values in zip(
            found, *(column.tolist() for column in numbers), strict=True
        ):
            keyword.explain = Explanation(keyword.count, tf, df, idf, dict(zip(factors, values, strict=True)))
    if offsets:
        spans: dict[int, list[tuple[int, int]]] = {row: [] for row in rows.tolist()}
        found_rows, firsts, sizes = occurrences(batch, rows)
        for row, start, end in zip(
            *(c.tolist() for c in (found_rows, *batch.spans(firsts, sizes))), strict=True
        ):
            spans[row].append((start, end))
        for keyword, own in zip(found, spans.values(), strict=True):
            keyword.offsets = own
    bounds = np.searchsorted(table.document[rows], np.arange(len(batch) + 1))
    return [found[start:end] for start, end in pairwise(bounds.tolist())]
