"""Each document's best keywords, with their spelling, explanation and offsets."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, pairwise, repeat
from typing import Any

import numpy as np

from tfidf_cli.analysis.analyzer import analyzer_for
from tfidf_cli.analysis.batch import Batch
from tfidf_cli.analysis.surface_forms import SurfaceForms
from tfidf_cli.arrays import Floats, Indices, bounds_of, ranks_within, where_true
from tfidf_cli.documents import Document, TfidfError
from tfidf_cli.engine.collection import Collection, Task
from tfidf_cli.fields.labels import kept_fields
from tfidf_cli.keyphrases.model.confidence import chances
from tfidf_cli.keyphrases.model.weights import default_weights
from tfidf_cli.keyphrases.ranking import Ranking
from tfidf_cli.keyphrases.scoring import best_scores
from tfidf_cli.keyphrases.variants import Variants
from tfidf_cli.statistics.frequencies import Frequencies

# A score is like odds, so the best keyword's dwarfs the rest. This power evens them out.
_STRENGTH_POWER = 0.6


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
    key: int = field(repr=False)  # This is the same for every spelling of the term.
    explain: Explanation | None = field(default=None, repr=False)
    offsets: list[tuple[int, int]] | None = field(default=None, repr=False)
    # This is the chance that a careful reader would accept it. Bare tf x idf gives none.
    confidence: float | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        """Workers send back many keywords, and this unpickles far sooner than a dataclass's state."""
        return Keyword, (
            self.term,
            self.score,
            self.count,
            self.key,
            self.explain,
            self.offsets,
            self.confidence,
        )


@dataclass(slots=True)
class DocumentKeywords:
    id: str
    title: str
    keywords: list[Keyword]
    fields: dict[str, Any] = field(repr=False)  # These are those that keep_fields names, and a citation.
    text: str = field(repr=False)  # This is the cleaned text, which offsets refer to.


class BestCandidates:
    """The k best candidates of each document of a batch, with the best first."""

    def __init__(self, batch: Batch, frequencies: Frequencies, ranking: Ranking, k: int) -> None:
        self._batch, self._variants = batch, Variants(batch, join=ranking.rank != "tfidf")
        self._scores = best_scores(batch, frequencies, self._variants, ranking, k)
        self.rows: Indices = self._scores.rows  # These are rows of `batch.candidates`.
        self._weights = ranking.weights

    def top(self, k: int) -> "BestCandidates":
        """The first k of each document, for their strengths."""
        fewer = copy(self)
        fewer._scores = self._scores.take(
            where_true(ranks_within(self._batch.candidates.document[self.rows]) < k)
        )
        fewer.rows = fewer._scores.rows
        return fewer

    def confidences(self) -> Floats | None:
        """They are rounded, so that --min-confidence compares the figure that the user sees."""
        if self._scores.predictors is None:
            return None
        languages = self._batch.documents.language[self._batch.candidates.document[self.rows]]
        coefficients = (self._weights or default_weights()).confidence(languages)
        return chances(self._scores.predictors, coefficients).round(3)

    def strengths(self) -> Floats:
        """How strongly each stands for its document, for features that add keywords up.

        Overlap is left out.
        """
        return (self._scores.values / self._scores.factors.get("overlap", 1)) ** _STRENGTH_POWER

    def keywords(
        self, surface_forms: SurfaceForms, explain: bool = False, offsets: bool = False
    ) -> list[list[Keyword]]:
        """One list for each document."""
        batch, scores = self._batch, self._scores
        columns = scores.values, scores.count, batch.candidates.key[self.rows]
        terms, confidences = surface_forms.of_candidates(batch, self.rows), self.confidences()
        nothing = repeat(None)
        keywords = list(
            map(
                Keyword,
                terms,
                *(column.tolist() for column in columns),
                nothing,
                nothing,
                nothing if confidences is None else confidences.tolist(),
            )
        )
        if explain:
            self._explain(keywords)
        if offsets:
            self._locate(keywords)
        bounds = batch.candidates.document[self.rows].searchsorted(np.arange(len(batch) + 1))
        return [keywords[start:end] for start, end in pairwise(bounds.tolist())]

    def _explain(self, keywords: list[Keyword]) -> None:
        scores = self._scores
        columns = (column.tolist() for column in (scores.tf, scores.df, scores.idf, *scores.factors.values()))
        for keyword, tf, df, idf, *factors in zip(keywords, *columns, strict=True):
            keyword.explain = Explanation(
                keyword.count, tf, df, idf, dict(zip(scores.factors, factors, strict=True))
            )

    def _locate(self, keywords: list[Keyword]) -> None:
        occurrences = self._variants.occurrences.of(self.rows)
        order = np.lexsort((occurrences.first, occurrences.candidate))
        firsts, lasts = occurrences.first[order], occurrences.last[order]
        starts, ends = self._batch.offsets(firsts, lasts - firsts + 1)
        spans = list(zip(starts.tolist(), ends.tolist(), strict=True))
        for keyword, (start, end) in zip(
            keywords, pairwise(bounds_of(self._scores.count).tolist()), strict=True
        ):
            keyword.offsets = spans[start:end]


def extract(
    documents: Collection, ranking: Ranking, k: int, explain: bool = False, offsets: bool = False
) -> Iterator[DocumentKeywords]:
    """Each document's k best keywords, in input order."""
    return chain.from_iterable(documents.stream(_task(documents, ranking, k, explain, offsets)))


def keywords_among(documents: Collection, ranking: Ranking, document: Document, k: int) -> list[Keyword]:
    """The keywords of one document, by the frequencies of a corpus that need not have it."""
    if documents.settings.idf_by:
        raise TfidfError(
            "with idf_by, use keywords(), because one text alone belongs to no part of the corpus"
        )
    batch = analyzer_for(documents.settings.analysis).analyze([document])
    frequencies = documents.doc_freqs().frequencies(batch, [""])
    batch.ids, batch.fields = [""], [{}]
    return keywords_in(ranking, documents.surface_forms, (), k, False, False, batch, frequencies)[0].keywords


def printed(
    documents: Collection,
    ranking: Ranking,
    k: int,
    explain: bool,
    offsets: bool,
    as_text: Callable[[list[DocumentKeywords]], str],
) -> Iterator[str]:
    """As `extract`, but the workers also turn each batch's keywords into text."""
    return documents.stream(partial(_as_text, as_text, _task(documents, ranking, k, explain, offsets)))


def _task(
    documents: Collection, ranking: Ranking, k: int, explain: bool, offsets: bool
) -> Task[list[DocumentKeywords]]:
    keep_fields = documents.settings.reading.keep_fields
    return partial(keywords_in, ranking, documents.surface_forms, keep_fields, k, explain, offsets)


def _as_text(
    as_text: Callable[[list[DocumentKeywords]], str],
    task: Task[list[DocumentKeywords]],
    batch: Batch,
    frequencies: Frequencies,
) -> str:
    return as_text(task(batch, frequencies))


def keywords_in(
    ranking: Ranking,
    surface_forms: SurfaceForms,
    keep_fields: Sequence[str],
    k: int,
    explain: bool,
    offsets: bool,
    batch: Batch,
    frequencies: Frequencies,
) -> list[DocumentKeywords]:
    keywords = BestCandidates(batch, frequencies, ranking, k).keywords(surface_forms, explain, offsets)
    if least := ranking.min_confidence:
        keywords = [[each for each in own if (each.confidence or 0) >= least] for own in keywords]
    return list(
        map(DocumentKeywords, batch.ids, batch.titles, keywords, kept_fields(batch, keep_fields), batch.texts)
    )
