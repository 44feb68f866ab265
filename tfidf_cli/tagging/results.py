"""What `Corpus.tags` returns."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from tfidf_cli.training.gold import Accuracy


@dataclass(frozen=True, slots=True)
class Reason:
    similar: list[str]  # the ids of the most similar documents that have the tag
    mentions: int
    in_title: bool
    snippet: str  # the text around its first mention


@dataclass(slots=True)
class Tag:
    term: str
    score: float
    new: bool  # whether no document has it yet
    explain: Reason | None = field(default=None, repr=False)


@dataclass(slots=True)
class DocumentTags:
    id: str
    tags: list[Tag]
    existing: list[str]
    fields: dict[str, Any] = field(repr=False)  # those named in keep_fields
    written: bool = False
    not_written: str = ""  # why the file was left alone


@dataclass(frozen=True)
class Learned:
    """The suggestions, before they are paired with their documents."""

    tags: list[list[Tag]]  # of each document that was asked about
    tagged: int
    site_tags: int
    accuracy: Accuracy | None


@dataclass(frozen=True)
class Tagging:
    documents: list[DocumentTags]
    field: str  # where the tags are
    tagged: int  # the documents that were learned from
    site_tags: int
    # Of each tagged document's three best suggestions, made without its own tags; None with too few.
    accuracy: Accuracy | None

    def __iter__(self) -> Iterator[DocumentTags]:
        return iter(self.documents)
