"""Each document's best keywords, with their spelling, explanation and offsets."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import chain, pairwise
from typing import Any

import numpy as np

from tfidf_cli.analysis.records import Batch
from tfidf_cli.analysis.surface_forms import SurfaceForms
from tfidf_cli.arrays import Array, bounds_of
from tfidf_cli.engine.collection import Collection
from tfidf_cli.engine.tasks import Chunk, Result, Task
from tfidf_cli.keyphrases.scoring import Ranking, Scores, best_scores
from tfidf_cli.keyphrases.variants import Variants
from tfidf_cli.statistics.frequencies import Frequencies

# A score is like odds, so the best keyword's dwarfs the rest. This evens them out for voting.
_VOTING_POWER = 0.6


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

    def __reduce__(self) -> tuple[Any, ...]:
        """Several times as quick to unpickle as a dataclass's state."""
        return Keyword, (self.term, self.score, self.count, self.key, self.explain, self.offsets)


@dataclass(slots=True)
class DocumentKeywords:
    id: str
    title: str
    keywords: list[Keyword]
    fields: dict[str, Any] = field(repr=False)  # those named in keep_fields
    text: str = field(repr=False)  # the cleaned text, which offsets refer to


@dataclass(frozen=True)
class Ranked:
    best: Scores  # of those that were chosen
    variants: Variants

    @cached_property
    def values(self) -> Array:
        """For each candidate of the batch: its vote if it was chosen, else 0."""
        best, values = self.best, np.zeros(len(self.variants.count))
        values[best.rows] = (best.values / best.factors.get("overlap", 1)) ** _VOTING_POWER
        return values


def extract(
    documents: Collection, ranking: Ranking, k: int, explain: bool = False, offsets: bool = False
) -> Iterator[DocumentKeywords]:
    """Each document's k best keywords, in input order."""
    return chain.from_iterable(documents.stream(_task(documents, ranking, k, explain, offsets)))


def printed(
    documents: Collection,
    ranking: Ranking,
    k: int,
    explain: bool,
    offsets: bool,
    as_text: Callable[[list[DocumentKeywords]], str],
) -> Iterator[str]:
    """As `extract`, but the workers turn each chunk's keywords into text."""
    return documents.printed(partial(_as_text, as_text, _task(documents, ranking, k, explain, offsets)))


def _task(
    documents: Collection, ranking: Ranking, k: int, explain: bool, offsets: bool
) -> Task[list[DocumentKeywords]]:
    keep = documents.settings.reading.keep_fields
    return partial(_of_chunk, ranking, documents.surface_forms, keep, k, explain, offsets)


def _as_text(as_text: Callable[[Result], str], task: Task[Result], *given: Any) -> str:
    return as_text(task(*given))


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


def ranked(batch: Batch, frequencies: Frequencies, ranking: Ranking, k: int) -> tuple[Array, Ranked]:
    """The rows of each document's k best candidates, best first, and their scores."""
    variants = Variants(batch, join=ranking.rank != "tfidf")
    best = best_scores(batch, frequencies, variants, ranking, k)
    return best.rows, Ranked(best, variants)


def keywords_of(
    batch: Batch,
    rows: Array,
    scores: Ranked,
    surface_forms: SurfaceForms,
    explain: bool = False,
    offsets: bool = False,
) -> list[list[Keyword]]:
    """Takes what `ranked` returns."""
    table, best = batch.candidates, scores.best
    columns = (best.values, best.count, table["key"][rows])
    found = list(
        map(Keyword, surface_forms.candidates(batch, rows), *(column.tolist() for column in columns))
    )
    if explain:
        factors = best.all_factors()
        numbers = (column.tolist() for column in (best.tf, best.df, best.idf, *factors.values()))
        for keyword, tf, df, idf, *values in zip(found, *numbers, strict=True):
            keyword.explain = Explanation(keyword.count, tf, df, idf, dict(zip(factors, values, strict=True)))
    if offsets:
        mentions = scores.variants.occurrences.of(rows)
        order = np.lexsort((mentions.firsts, mentions.places))
        firsts, lasts = mentions.firsts[order], mentions.lasts[order]
        spans = list(
            zip(*(column.tolist() for column in batch.spans(firsts, lasts - firsts + 1)), strict=True)
        )
        for keyword, (start, end) in zip(found, pairwise(bounds_of(best.count).tolist()), strict=True):
            keyword.offsets = spans[start:end]
    bounds = table.document[rows].searchsorted(np.arange(len(batch) + 1))
    return [found[start:end] for start, end in pairwise(bounds.tolist())]
