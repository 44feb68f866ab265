"""A PDF's bookmarks say which lines are headings, and of what level, better than the size of their type."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import pypdfium2

from tfidf_cli.documents import Document
from tfidf_cli.readers.text.characters import normalise

_MOST_BOOKMARKS = 50_000
_LONGEST_HEADING = 200
_LONGEST_LABEL = 10  # A heading may start with this many letters that its bookmark lacks, as in "Appendix A".
_BELOW_BOOKMARKS = 100  # A large line that has no bookmark ranks below all that have one.


class Bookmark(NamedTuple):
    level: int
    title: str
    page: int  # This counts from 1.


def bookmarks_in(pdf: pypdfium2.PdfDocument) -> list[Bookmark]:
    found = []
    for entry in islice(pdf.get_toc(), _MOST_BOOKMARKS):
        with suppress(UnicodeError):
            if (target := entry.get_dest()) and (index := target.get_index()) is not None:
                found.append(Bookmark(entry.level + 1, entry.get_title(), index + 1))
    return found


def with_bookmarks(document: Document, bookmarks: Sequence[Bookmark]) -> Document:
    """Bookmarks are used only if most of them name a line of their page."""
    layout = document.layout
    if not bookmarks or not layout.pages:
        return document
    # For a page and the letters of a title, this has the offsets of the lines that may be its heading.
    lines: dict[tuple[int, str], list[int]] = defaultdict(list)
    large, offset = dict(layout.headings), 0
    for line in document.body.split("\n"):
        if len(line) <= _LONGEST_HEADING:
            page = layout.pages[max(bisect_right(layout.pages, offset, key=lambda start: start[0]) - 1, 0)][1]
            letters = _letters(line)
            for label in range(min(_LONGEST_LABEL + 1, len(letters)) if offset in large else bool(letters)):
                lines[page, letters[label:]].append(offset)
        offset += len(line) + 1
    marked = {}
    for level, title, page in bookmarks:
        free = [offset for offset in lines.get((page, _letters(title)), ()) if offset not in marked]
        if free:
            marked[max(free, key=large.__contains__)] = level
    if 2 * len(marked) < len(bookmarks):
        return document
    levels = {offset: level + _BELOW_BOOKMARKS for offset, level in large.items()} | marked
    return replace(document, layout=layout._replace(title_level=0, headings=sorted(levels.items())))


def _letters(text: str) -> str:
    """Section numbers are left out, because a bookmark often lacks them."""
    return "".join(filter(str.isalpha, normalise(text).casefold()))
