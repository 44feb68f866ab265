"""One self-contained HTML page for browsing a corpus. This file gathers what it shows."""

from functools import partial
from itertools import chain

import numpy as np

from tfidf_cli.analysis.languages import CODES
from tfidf_cli.analysis.records import Batch
from tfidf_cli.arrays import Array
from tfidf_cli.engine.collection import Collection
from tfidf_cli.engine.tasks import Chunk
from tfidf_cli.keyphrases.extraction import extract
from tfidf_cli.keyphrases.scoring import Ranking
from tfidf_cli.keyphrases.themes import groups_of
from tfidf_cli.report.content import Bar, Entry, Mark
from tfidf_cli.report.limits import MAX_DOCUMENTS
from tfidf_cli.report.page import render
from tfidf_cli.statistics.frequencies import Frequencies
from tfidf_cli.vectors.matrix import VectorSpace
from tfidf_cli.vectors.similarity import nearest

_THEMES, _NEIGHBOURS = 50, 5


def report_of(documents: Collection, ranking: Ranking, space: VectorSpace, top_k: int) -> str:
    themes = [theme for group in groups_of(documents, ranking, None, _THEMES) for theme in group.keywords]
    matrix = space.vectors(documents, "l2").matrix
    listed = matrix[:MAX_DOCUMENTS]
    neighbours = nearest(listed, listed, _NEIGHBOURS, documents.settings.jobs)
    keywords = extract(documents, ranking, top_k, offsets=True)
    facts = chain.from_iterable(documents.map(partial(_facts, np.array([t.key for t in themes], np.uint64))))
    entries = (
        Entry(
            found.id,
            found.title,
            found.text,
            language,
            [Mark(k.key, k.term, k.score, k.count, k.offsets or ()) for k in found.keywords],
            mentioned,
            similar,
        )
        for similar, found, (language, mentioned) in zip(neighbours, keywords, facts, strict=False)
    )
    bars = [Bar(theme.key, theme.term, theme.score, theme.documents) for theme in themes]
    return render(bars, entries, matrix.shape[0], ", ".join(documents.paths))


def _facts(
    themes: Array, chunk: Chunk, batch: Batch, frequencies: Frequencies
) -> list[tuple[str, list[int]]]:
    """Each document's language, and the keys of the themes that it mentions."""
    facts: list[tuple[str, list[int]]] = [(CODES[language], []) for language in batch.header["language"]]
    for row in np.flatnonzero(np.isin(batch.terms.key, themes)).tolist():
        facts[batch.terms.document[row]][1].append(int(batch.terms.key[row]))
    return facts
