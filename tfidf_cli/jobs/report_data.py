"""Gathers what the report page shows."""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from tfidf_cli import report
from tfidf_cli.analysis.records import Batch
from tfidf_cli.jobs.matrix import Space
from tfidf_cli.jobs.results import DocumentKeywords
from tfidf_cli.pipeline.collection import Collection
from tfidf_cli.ranking.similarity import nearest
from tfidf_cli.ranking.themes import Mentions, Theme

_THEMES, _NEIGHBOURS = 50, 5


def report_of(
    documents: Collection,
    themes_of: Callable[[int], list[Theme]],
    keywords: Iterator[DocumentKeywords],
    space: Space,
) -> str:
    themes = themes_of(_THEMES)
    theme_keys = np.array([theme.key for theme in themes], np.uint64)
    matrix = space.vectors(documents, "l2").matrix
    listed = matrix[: report.MAX_DOCUMENTS]

    def facts() -> Iterator[tuple[str, list[int]]]:
        for chunk in documents.chunks:
            batch = Batch(chunk.records)
            terms = Mentions(batch)
            mentioned: list[list[int]] = [[] for _ in chunk.ids]
            for row in np.flatnonzero(np.isin(terms.keys, theme_keys)).tolist():
                mentioned[terms.documents[row]].append(int(terms.keys[row]))
            yield from zip(
                ("zh" if is_chinese else "en" for is_chinese in batch.is_chinese), mentioned, strict=True
            )

    neighbours = nearest(listed, listed, _NEIGHBOURS, documents.settings.jobs)
    entries = (
        report.Entry(
            found.id,
            found.title,
            found.text,
            language,
            [report.Mark(k.key, k.term, k.score, k.count, k.offsets or ()) for k in found.keywords],
            mentioned,
            similar,
        )
        for similar, found, (language, mentioned) in zip(neighbours, keywords, facts(), strict=False)
    )
    shown = [report.Theme(theme.key, theme.term, theme.score, theme.documents) for theme in themes]
    return report.render(
        shown, islice(entries, report.MAX_DOCUMENTS), matrix.shape[0], ", ".join(documents.paths)
    )
