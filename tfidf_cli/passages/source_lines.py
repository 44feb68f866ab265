"""Finds the lines of a source file that hold a piece of its clean text.

Parsers give no positions, but cleaning only drops text and changes marks. So the clean text's letters and
digits are all in the source, in the same order, and can be looked for there.
"""

import html
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from copy import copy
from itertools import accumulate, pairwise, takewhile
from typing import NamedTuple

from tfidf_cli.documents import HAN, Document, Source
from tfidf_cli.readers import ReadOptions, normalise
from tfidf_cli.readers.decoding import decode
from tfidf_cli.readers.formats import FORMATS
from tfidf_cli.readers.front_matter.finding import find_fenced, find_in_markdown
from tfidf_cli.readers.text.characters import unify_line_ends

_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_ASCII_MARKS = bytes(code for code in range(128) if not chr(code).isalnum())
# Markup may stand between any two of these, but seldom inside one.
_WORD = re.compile(
    rf"[{HAN}\u0e00-\u0e7f\u3040-\u30ff\uac00-\ud7a3]|\d+|[^\W\d_{HAN}\u0e00-\u0e7f\u3040-\u30ff\uac00-\ud7a3]+"
)
_HTML_MARKUP = re.compile(
    r"<(?:!--.*?(?:-->|\Z)|(script|style)\b.*?(?:</\1>|\Z)|/?[a-z][^<>]*+>)", re.I | re.S
)
_NEAR = 200  # A link's address, or the like, has up to this many letters.
_FAR = 20_000  # A comment or a menu has up to this many.
_LINES_OF_MARKUP = 3  # Between two lines of clean text, a blank line and a code fence take this many.


def _plain(text: str) -> str:
    return normalise(html.unescape(text)).casefold()


def _letters(text: str) -> str:
    if text.isascii() and "&" not in text and text.isprintable():  # This is ten times as quick.
        return text.encode().translate(None, _ASCII_MARKS).decode().lower()
    return _NOT_ALPHANUMERIC.sub("", _plain(text))


class _Line(NamedTuple):
    text: str
    letters: str


def _lines_of(text: str) -> list[_Line]:
    return [_Line(line, _letters(line)) for line in text.split("\n")]


class SourceLines:
    """Pieces must be asked for in their order in the document."""

    def __init__(self, text: str, body_start: int = 0) -> None:
        self._lines = unify_line_ends(text).split("\n")
        letters = list(map(_letters, self._lines))
        self._letters, self._ends = "".join(letters), list(accumulate(map(len, letters)))
        self._line = unify_line_ends(text[:body_start]).count("\n") - 1  # This is the last line passed.
        self._passed = self._ends[self._line] if self._line >= 0 else 0
        self._absent: frozenset[str] = frozenset()  # These words are nowhere in the rest of the source.

    @classmethod
    def of(cls, source: Source, options: ReadOptions) -> "SourceLines | None":
        """It is None for a format that is not made of lines of text. A row's lines are those of its text."""
        kind = FORMATS.get(source.format)
        if kind and (kind.signature or kind.own_encoding):
            return None
        text = source.content if isinstance(source.content, str) else decode(source.content, options.encoding)
        if source.format == "html":
            text = _HTML_MARKUP.sub(lambda markup: "\n" * markup[0].count("\n"), unify_line_ends(text))
        found = (
            kind and options.clean and (find_in_markdown if kind.name == "markdown" else find_fenced)(text)
        )
        return cls(text, found.body if found else 0)

    def from_the_top(self) -> "SourceLines":
        """A copy that has passed nothing, not even the front matter."""
        lines = copy(self)
        lines._line, lines._passed, lines._absent = -1, 0, frozenset()
        return lines

    def skip(self, text: str) -> None:
        self._skip_lines(_lines_of(text))

    def _skip_lines(self, lines: list[_Line]) -> None:
        for line, letters in lines:
            found = self._letters.find(letters, self._passed, self._passed + len(letters) + _NEAR)
            if found < 0:
                earliest = self._passed
                # Some of its words may be in a long comment above the line, and then the others are missed.
                if not self._skip_words(_WORD.findall(_plain(line))):
                    found = self._letters.find(letters, earliest, self._passed + len(letters) + _FAR)
            if found >= 0:
                self._passed = found + len(letters)

    def _skip_words(self, words: Iterable[str]) -> bool:
        """Returns whether it found them all.

        A word that markup has split is not where it should be, and must not be taken from further on. So a
        word is taken from far off only if the next word is not near either.
        """
        has_all = True
        for word, following in pairwise([*words, ""]):
            found = self._near(word)
            if found < 0 and word not in self._absent and not (following and self._near(following) >= 0):
                found = self._letters.find(word, self._passed)
                if found < 0:
                    self._absent |= {word}
            if found >= 0:
                self._passed = found + len(word)
            has_all &= found >= 0
        return has_all

    def _near(self, word: str) -> int:
        return self._letters.find(word, self._passed, self._passed + len(word) + _NEAR)

    def holding(self, text: str) -> list[int]:
        """The first and last line, from 1, of the next piece."""
        earliest, lines = self._passed, _lines_of(text)
        self._skip_lines(lines)
        if self._passed > earliest:
            # The earliest match may start in what was dropped, such as a menu. Going back finds the latest.
            start = self._start_of(lines, self._passed, earliest)
            first, last = (bisect_right(self._ends, letter) for letter in (start, self._passed - 1))
            first = self._past_marks(reversed(list(_without_letters(lines))), first, -1)
            last = self._past_marks(reversed(list(_without_letters(reversed(lines)))), last, 1)
        else:
            first = self._past_marks(lines[:1], self._line, 1)
            last = self._past_marks(lines[1:], first, 1)
        self._line = last
        return [max(first, 0) + 1, max(first, last, 0) + 1]

    def of_title(self, document: Document) -> list[int]:
        """The lines of a title, which is near the top of the body, or in the front matter or a
        page's head.
        """
        if document.layout.title_offset is None:
            return self.from_the_top().holding(document.title)
        lines = copy(self)
        lines.skip(document.body[: document.layout.title_offset])
        return lines.holding(document.title)

    def _start_of(self, lines: list[_Line], end: int, earliest: int) -> int:
        for line, letters in reversed(lines):
            if (found := self._letters.rfind(letters, max(earliest, end - len(letters) - _NEAR), end)) >= 0:
                end = found
                continue
            for word in reversed(_WORD.findall(_plain(line))):
                if (found := self._letters.rfind(word, earliest, end)) >= 0:
                    end = found
        return end

    def _past_marks(self, lines: Iterable[_Line], line: int, step: int) -> int:
        """Moves on over lines that have only marks, such as the braces that close a code block."""
        for marks in filter(None, (each.text.strip() for each in lines)):
            near = range(line + step, line + step * (_LINES_OF_MARKUP + 2), step)
            line = next(
                (n for n in near if 0 <= n < len(self._lines) and marks in _plain(self._lines[n])), line
            )
        return line


def _without_letters(lines: Iterable[_Line]) -> Iterator[_Line]:
    """The opening lines that have no letter or digit."""
    return takewhile(lambda line: not line.letters, lines)
