"""Each document's best keywords, with their spelling, explanation and offsets."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, pairwise
from typing import Any

import numpy as np

from tfidf_cli.analysis.occurrences import occurrences
from tfidf_cli.analysis.records import Batch
from tfidf_cli.analysis.surface_forms import SurfaceForms
from tfidf_cli.arrays import Array
from tfidf_cli.engine.collection import Collection
from tfidf_cli.engine.tasks import Chunk
from tfidf_cli.keyphrases.model import default_weights
from tfidf_cli.keyphrases.scoring import Ranking, Scores, keyword_scores
from tfidf_cli.keyphrases.selection import select
from tfidf_cli.statistics.frequencies import Frequencies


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


@dataclass(slots=True)
class DocumentKeywords:
    id: str
    title: str
    keywords: list[Keyword]
    fields: dict[str, Any] = field(repr=False)  # those named in keep_fields
    text: str = field(repr=False)  # the cleaned text, which offsets refer to


def extract(
    documents: Collection, ranking: Ranking, k: int, explain: bool = False, offsets: bool = False
) -> Iterator[DocumentKeywords]:
    """Each document's k best keywords, in input order."""
    keep = documents.settings.reading.keep_fields
    task = partial(_of_chunk, ranking, documents.surface_forms, keep, k, explain, offsets)
    return chain.from_iterable(documents.stream(task))


def _of_chunk(
    ranking: Ranking,
    surface_forms: SurfaceForms,
    keep: Sequence[str],
    k: int,
    explain: bool,
    offsets: bool,
    chunk: Chunk,
    batch: Batch,
    frequencies: Frequencies,
) -> list[DocumentKeywords]:
    found = keywords_of(batch, *ranked(batch, frequencies, ranking, k), surface_forms, explain, offsets)
    return list(map(DocumentKeywords, chunk.ids, batch.titles, found, chunk.kept(keep), batch.texts))


def ranked(batch: Batch, frequencies: Frequencies, ranking: Ranking, k: int) -> tuple[Array, Scores]:
    """The rows of each document's k best candidates, best first, and the final scores."""
    scores = keyword_scores(batch, frequencies, ranking)
    plain = ranking.rank == "tfidf"
    multipliers = None if plain else (ranking.weights or default_weights()).overlap(batch.header["language"])
    rows, overlap = select(batch, scores.values, np.flatnonzero(scores.allowed), k, multipliers)
    if not plain:
        scores.multiply("overlap", overlap)
    return rows, scores


def keywords_of(
    batch: Batch,
    rows: Array,
    scores: Scores,
    surface_forms: SurfaceForms,
    explain: bool = False,
    offsets: bool = False,
) -> list[list[Keyword]]:
    table = batch.candidates
    columns = (scores.values, table["count"], table["key"])
    found = list(
        map(Keyword, surface_forms.candidates(batch, rows), *(column[rows].tolist() for column in columns))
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
