"""The values that pass from readers to everything else."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

# Chinese characters, as ranges for a regular expression's [...].
HAN = "\u3400-\u9fff\U00020000-\U0003ffff"


class TfidfError(Exception):
    """A fault that the user can mend. The message is one line and names the cause."""


class Unreadable(str):
    """A field as it is written, where a syntax error leaves its value in doubt."""


@dataclass(frozen=True, slots=True)
class Problem:
    """An input that could not be read. The rest of the run goes on."""

    id: str
    reason: str

    def __str__(self) -> str:
        return f"{self.id}: {self.reason}"


@dataclass(slots=True)
class Source:
    """One document before parsing. It is cheap to obtain, to hash and to send to a worker.

    `format`, `content` and `title` alone decide the Document, so they are the cache key.
    """

    id: str
    format: str
    content: bytes | str  # This is a whole file's bytes, or a row's text.
    title: str = ""  # Only a row has a title before it is parsed.
    fields: Mapping[str, Any] = field(default_factory=dict)  # These are the fields that the run needs.
    path: str | None = None  # The cache erases the document when this file is deleted or edited.


@dataclass(frozen=True, slots=True)
class Document:
    """Clean text. The body has one block (paragraph, heading, list item, cell) a line."""

    title: str
    body: str
    lead: int = 0  # This line of the body is the first paragraph.
    unread: str = ""  # This says what part of the file gave no text, and why.
    hidden: tuple[str, ...] = ()  # These kinds of text were left out, because the file does not show them.

    @property
    def omissions(self) -> str:
        """Has `unread` and each of `hidden` on a line of its own. It is empty if the whole file was read."""
        return "\n".join((self.unread, *self.hidden))

    @property
    def text(self) -> str:
        """The text that every offset refers to."""
        return f"{self.title}\n{self.body}" if self.title else self.body
