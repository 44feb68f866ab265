"""A PDF's bookmarks say which lines are headings, and of what level, better than the size of their type."""

import re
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
_HAS_PAGE_NUMBER = re.compile(r"^\d+ | \d+$").search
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
    large, lines = dict(layout.headings), _possible_headings(document)
    marked = {}
    for level, title, page in bookmarks:
        free = [offset for offset in lines.get((page, _letters(title)), ()) if offset not in marked]
        if free:
            marked[max(free, key=large.__contains__)] = level
    if 2 * len(marked) < len(bookmarks):
        return document
    levels = {offset: level + _BELOW_BOOKMARKS for offset, level in large.items()} | marked
    return replace(document, layout=layout._replace(title_level=0, headings=sorted(levels.items())))


def _possible_headings(document: Document) -> dict[tuple[int, str], list[int]]:
    """For a page and the letters of a bookmark, the offsets of the lines that it may stand for."""
    layout, large = document.layout, dict(document.layout.headings)
    whole, opening = defaultdict(list), defaultdict(list)
    offset = 0
    for line in document.body.split("\n"):
        start, page = layout.pages[max(bisect_right(layout.pages, offset, key=lambda each: each[0]) - 1, 0)]
        # A running header names a section beside the page's number, but that section need not start there.
        is_header = offset - start <= _LONGEST_LABEL and offset not in large and _HAS_PAGE_NUMBER(line)
        if len(line) <= _LONGEST_HEADING and not is_header and (letters := _letters(line)):
            for label in range(min(_LONGEST_LABEL + 1, len(letters)) if offset in large else 1):
                whole[page, letters[label:]].append(offset)
            # In a reference manual, a bookmark has only the name that its heading starts with.
            opening[page, _letters(line.partition(" ")[0])].append(offset)
        offset += len(line) + 1
    return {key: offsets for key, offsets in (opening | whole).items() if key[1]}


def _letters(text: str) -> str:
    """Section numbers are left out, because a bookmark often lacks them."""
    return "".join(filter(str.isalpha, normalise(text).casefold()))
