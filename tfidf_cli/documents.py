"""The values that pass from readers to everything else."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

Value = TypeVar("Value")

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


class Layout(NamedTuple):
    """A document's structure. Each sequence holds pairs of an offset in the body and a value, in order."""

    title_level: int = 0  # The title is a heading of this level, or with 0 it is no heading.
    headings: Sequence[tuple[int, int]] = ()  # A heading of this level starts here.
    pages: Sequence[tuple[int, int]] = ()  # The page or slide of this number starts here.
    # This line goes on with the table or listing of the line above (1), or even with its row (2).
    bonds: Sequence[tuple[int, int]] = ()
    code: Sequence[tuple[int, int]] = ()  # This many characters of the body are code.
    # The rest is not in the body. It gives no keywords, but it can be searched for.
    omitted_code: Sequence[tuple[int, str]] = ()  # The file has this code block above this line.
    metadata: str = ""  # These are the values of the front matter, one a line.
    title_offset: int | None = None  # The title was taken from above this line, if it was in the body.

    def moved(self, new_offset: Callable[[int], int | None]) -> "Layout":
        """The layout of an edited body. What has no new offset is dropped."""

        def each_moved(pairs: Sequence[tuple[int, Value]]) -> list[tuple[int, Value]]:
            return [(new, value) for offset, value in pairs if (new := new_offset(offset)) is not None]

        return self._replace(
            headings=each_moved(self.headings),
            pages=each_moved(self.pages),
            bonds=each_moved(self.bonds),
            code=each_moved(self.code),
            omitted_code=each_moved(self.omitted_code),
            title_offset=None if self.title_offset is None else new_offset(self.title_offset),
        )


class Citation(NamedTuple):
    """Where a passage lies in its document."""

    heading: list[str]  # These are the headings above it, from the outermost.
    lines: list[int] | None  # These are its first and last line in the source, from 1.
    page: int | None
    passages: int  # Its document has this many.


NO_LAYOUT = Layout()


@dataclass(frozen=True, slots=True)
class Document:
    """Clean text. The body has one block (paragraph, heading, list item, cell) a line."""

    title: str
    body: str
    lead: int = 0  # This line of the body is the first paragraph.
    unread: str = ""  # This says what part of the file gave no text, and why.
    hidden: tuple[str, ...] = ()  # These kinds of text were left out, because the file does not show them.
    layout: Layout = field(default=NO_LAYOUT, compare=False)  # The same text in another format is equal.
    citation: Citation | None = None  # Only a passage has one.

    @classmethod
    def of_text(cls, text: str, title_length: int, layout: Layout) -> "Document":
        """The document that has this `text`."""
        return cls(text[:title_length], text[title_length + bool(title_length) :], layout=layout)

    @property
    def omissions(self) -> str:
        """Has `unread` and each of `hidden` on a line of its own. It is empty if the whole file was read."""
        return "\n".join((self.unread, *self.hidden))

    @property
    def text(self) -> str:
        """The text that every offset refers to."""
        return f"{self.title}\n{self.body}" if self.title else self.body
