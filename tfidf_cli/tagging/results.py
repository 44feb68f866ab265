"""What `Corpus.tags` returns."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from tfidf_cli.documents import TfidfError
from tfidf_cli.files import FilePath, write_atomically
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
    spellings: list[str]  # of the tags that the site has
    accuracy: Accuracy | None


@dataclass(frozen=True)
class Tagging:
    documents: list[DocumentTags]
    field: str  # where the tags are
    tagged: int  # the documents that were learned from
    site_tags: int
    # Of each tagged document's three best suggestions, made without its own tags; None with too few.
    accuracy: Accuracy | None
    spellings: Sequence[str] = ()  # These are the tags that the site has.

    def __iter__(self) -> Iterator[DocumentTags]:
        return iter(self.documents)

    def save_vocabulary(self, path: FilePath) -> None:
        """Writes the suggested tags, the commonest first, and then the site's other ones, as a list
        for the option `vocabulary`.
        """
        check_new(path)
        uses = Counter(tag.term for each in self for tag in each.tags)
        with write_atomically(path) as file:
            file.write(
                "".join(
                    f"{tag}\n" for tag in dict.fromkeys([*dict(uses.most_common()), *self.spellings])
                ).encode()
            )


def check_new(path: FilePath) -> None:
    """A list that a person has edited must not be lost to running the same command again."""
    if os.path.isfile(path) and os.path.getsize(path):
        raise TfidfError(f"{path} exists, and may have been edited; delete it, or choose another name")
