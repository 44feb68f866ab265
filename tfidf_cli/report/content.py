"""What a report shows. A `key` names one keyword everywhere, however each document spells it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.topics.model import Topic

Spans = Sequence[tuple[int, int]]  # [start, end) in code points; they may overlap other keywords'


@dataclass(frozen=True)
class Bar:
    """A theme of the corpus, with the number of documents that mention it."""

    key: int
    term: str
    score: float
    documents: int


@dataclass(frozen=True)
class Mark:
    """A keyword of one document."""

    key: int
    term: str
    score: float
    count: int
    offsets: Spans
    confidence: float | None = None


@dataclass(frozen=True)
class Label:
    """What the page calls a document."""

    shown: str
    link: str  # unique, and the same when the report is made again with more documents
    kind: str = "file"  # or "row", where it has an id of its own; or "place", where it has only a number


@dataclass(frozen=True)
class Entry:
    """A document. Its text has one paragraph a line, and starts with the title if there is one."""

    label: Label
    title: str
    text: str
    language: str  # an ISO 639-1 code
    keywords: Sequence[Mark]
    mentions: Mapping[int, Spans]  # of the themes and the topics' keywords, by key
    similar: Sequence[tuple[int, float]]  # a neighbour's position among the entries, and its cosine


@dataclass(frozen=True)
class Group:
    name: str
    members: Sequence[int]  # These are positions in the corpus.


@dataclass(frozen=True)
class Report:
    name: str  # may be empty
    total: int  # documents, of which `entries` are the first
    entries: Sequence[Entry]
    themes: Sequence[Bar]
    topics: Sequence[Topic] = ()
    where: Sequence[str] = ()
    analysis: AnalysisSettings = field(default_factory=AnalysisSettings)
    groups: Sequence[Group] = ()  # Each topic has its shares of these in the same order.
