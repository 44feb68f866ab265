"""The documents that show what a topic is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from tfidf_cli.analysis.batch import Batch
from tfidf_cli.analysis.sentences import sentence_spans
from tfidf_cli.arrays import Array
from tfidf_cli.engine.collection import Collection
from tfidf_cli.vectors.matrix import Matrix

EXAMPLES = 3
_SHORTLIST = 100
_TOO_ALIKE = 0.5  # the cosine of two examples
_ENOUGH_TERMS = 8  # different content words, below which a text is marked down
_LONGEST = 160  # characters


@dataclass(slots=True)
class Example:
    id: str
    text: str  # all of a short document; of a long one, its title or a passage
    position: int = field(repr=False)  # in the corpus; ids need not be unique


def typical(matrix: Matrix, rows: Array, merit: Array) -> list[int]:
    """The rows of highest merit that have something to say and do not repeat each other."""
    terms = np.diff(matrix.indptr)[rows]
    merit = merit * np.minimum(terms / _ENOUGH_TERMS, 1) ** 2
    # Copies have equal merit, and would fill the shortlist.
    rows = rows[np.unique(-merit, return_index=True)[1][:_SHORTLIST]]
    cosines = (matrix[rows] @ matrix[rows].T).toarray()
    chosen: list[int] = []
    for place in range(len(rows)):
        if len(chosen) < EXAMPLES and not (cosines[place, chosen] > _TOO_ALIKE).any():
            chosen.append(place)
    return rows[chosen].tolist()


def examples_of(documents: Collection, wanted: Mapping[int, Sequence[int]]) -> dict[int, Example]:
    """`wanted` gives each document's position, with the keys of its topic's keywords."""
    found, start = {}, 0
    for batch in documents.batches():
        for position in wanted.keys() & range(start, start + len(batch.ids)):
            text = _excerpt(Batch([batch.records[position - start]]), wanted[position])
            found[position] = Example(batch.ids[position - start], text, position)
        start += len(batch.ids)
    return found


def _excerpt(batch: Batch, keys: Sequence[int]) -> str:
    """Of a batch of one document."""
    text, title = batch.texts[0], batch.titles[0]
    if len(text) <= _LONGEST:
        return " ".join(text.split())
    start, end = 0, len(title)
    if not title:
        terms = batch.terms
        rows = np.flatnonzero(np.isin(terms.key, np.array(keys, np.uint64)))
        places = np.sort(batch.offsets(terms.first_token[rows], terms.size[rows])[0])
        spans = np.array(sentence_spans(text), int).reshape(-1, 2)
        # The passage starts at the sentence that has most keywords in reach.
        reach = places.searchsorted(spans[:, 0] + _LONGEST) - places.searchsorted(spans[:, 0])
        own = places.searchsorted(spans[:, 1]) > places.searchsorted(spans[:, 0])
        start, end = spans[(reach * own).argmax()].tolist()
        end = int(spans[spans[:, 1] <= start + _LONGEST, 1].max(initial=end))
    if end - start <= _LONGEST:
        return " ".join(text[start:end].split())
    ends = batch.tokens.start
    cut = int(ends[(ends > start) & (ends < start + _LONGEST)].max(initial=start + _LONGEST // 2))
    return " ".join(text[start:cut].split()) + "…"
