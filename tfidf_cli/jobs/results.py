"""What the library returns for each document."""

from dataclasses import dataclass, field
from typing import Any

from tfidf_cli.ranking.gold import Accuracy
from tfidf_cli.ranking.keywords import Keyword


@dataclass(slots=True)
class DocumentKeywords:
    id: str
    title: str
    keywords: list[Keyword]
    fields: dict[str, Any] = field(repr=False)  # those named in keep_fields
    text: str = field(repr=False)  # the cleaned text, which offsets refer to


@dataclass(slots=True)
class Summary:
    id: str
    sentences: list[str]
    fields: dict[str, Any] = field(repr=False)


@dataclass(slots=True)
class Neighbour:
    id: str
    score: float
    terms: list[str]  # the shared terms that count most
    position: int = field(repr=False)  # in the corpus; ids need not be unique


@dataclass(slots=True)
class Similar:
    id: str
    similar: list[Neighbour]
    fields: dict[str, Any] = field(repr=False)


@dataclass(slots=True)
class Copy:
    id: str
    score: float  # its highest cosine with another of its group
    fields: dict[str, Any] = field(repr=False)


@dataclass(frozen=True)
class Evaluation:
    documents: int
    at: dict[int, Accuracy]
