"""Finds where each page or slide starts in a document's body."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tfidf_cli.documents import Document

_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


def with_pages(document: Document, pages: Sequence[str]) -> Document:
    """`pages` has the text that each page gave, before its lines were joined.

    Joining lines changes spaces and hyphens, but no letter or digit, so those are counted. The count runs
    from the end, because the title may have been taken from the start.
    """
    backwards, passed, starts = document.body[::-1], 0, []
    for number, text in reversed(list(enumerate(pages, 1))):
        if letters := len(_NOT_ALPHANUMERIC.sub("", text)):
            # A page starts right after the last letter of the page before it.
            page = re.compile(rf"(?:[\W_]*+[^\W_]){{0,{letters}}}+[\W_]*+").match(backwards, passed)
            assert page
            passed = page.end()
            starts.append((len(backwards) - passed, number))
    return replace(document, layout=document.layout._replace(pages=starts[::-1]))
