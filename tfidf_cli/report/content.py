"""What a report shows. A `key` names one keyword everywhere, however each document spells it."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Bar:
    """A theme of the corpus, with the number of documents that mention it."""

    key: int
    term: str
    score: float
    documents: int


@dataclass(frozen=True)
class Mark:
    """A keyword of one document. Offsets are [start, end) in code points, and may overlap other marks'."""

    key: int
    term: str
    score: float
    count: int
    offsets: Sequence[tuple[int, int]]


@dataclass(frozen=True)
class Entry:
    """A document. Its text has one paragraph a line, and starts with the title if there is one."""

    id: str
    title: str
    text: str
    language: str  # "zh" or "en"
    keywords: Sequence[Mark]
    themes: Sequence[int]  # keys of the themes that it mentions
    similar: Sequence[tuple[int, float]]  # a neighbour's position among the entries, and its cosine
