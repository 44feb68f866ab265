"""Puts a document's code blocks back where its file has them."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import replace
from itertools import accumulate

from tfidf_cli.documents import Document, Layout


def with_code(document: Document) -> Document:
    """Keywords are taken from prose alone, but a passage or a snippet must show the code beside it."""
    layout = document.layout
    if not layout.omitted_code:
        return document
    prose = f"{document.body}\n" if document.body else ""
    parts: list[str] = []
    spans, passed, added = [], 0, 0
    for offset, code in layout.omitted_code:
        parts += prose[passed:offset], code, "\n"
        spans.append((offset + added, len(code)))
        passed, added = offset, added + len(code) + 1
    body = "".join((*parts, prose[passed:]))[:-1]
    moved = layout.moved(new_offset := offsets_with_code(layout))
    if layout.title_offset is not None:  # The title stays above any code that comes before the same line.
        moved = moved._replace(title_offset=new_offset(layout.title_offset - 1) + 1)
    return replace(document, body=body, layout=moved._replace(code=spans, omitted_code=()))


def offsets_with_code(layout: Layout) -> Callable[[int], int]:
    """Gives the offset that a place in the body has once the code is back."""
    offsets = [offset for offset, _ in layout.omitted_code]
    added = [0, *accumulate(len(code) + 1 for _, code in layout.omitted_code)]
    return lambda offset: offset + added[bisect_right(offsets, offset)]
