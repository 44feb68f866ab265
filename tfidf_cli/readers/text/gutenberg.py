"""Project Gutenberg wraps each book in a licence, and marks where the book starts and ends."""

import re
from dataclasses import replace

from tfidf_cli.documents import Document
from tfidf_cli.readers.text.blocks import first_paragraph

# A mark that is further than this from the file's start or end has other text beyond it, such as more books.
_LONGEST_LICENCE = 40_000
_MARK = r"\*\*\* ?{} OF (?:THE|THIS) (?:COPYRIGHTED )?PROJECT GUTENBERG E[^*]{{0,500}}+\*\*\*"
_START, _END = re.compile(_MARK.format("START")), re.compile(_MARK.format("END"))
_OLDER_END = re.compile(r"\nEnd of (?:the |this )?Project Gutenberg[^\n]*\s*\Z", re.I)
_IN_TITLE = re.compile(
    r"^(?:The )?Project Gutenberg(?:'s| e-?(?:book|text),? of) | \| Project Gutenberg$", re.I
)


def without_licence(document: Document) -> Document:
    start = _START.search(document.body, 0, _LONGEST_LICENCE)
    *_, end = None, *_END.finditer(document.body, max(len(document.body) - _LONGEST_LICENCE, 0))
    if not start and not end:
        return document
    book = document.body[start.end() if start else 0 : end.start() if end else None]
    body = _OLDER_END.sub("", book).strip()
    title = "" if _START.match(document.title) else _IN_TITLE.sub("", document.title)
    cut = (start.end() if start else 0) + len(book) - len(book.lstrip())
    layout = document.layout.moved(lambda offset: offset - cut if 0 <= offset - cut <= len(body) else None)
    # The book starts on the last of the pages that started before it.
    layout = layout._replace(
        pages=[*[(0, page) for offset, page in document.layout.pages if offset < cut][-1:], *layout.pages]
    )
    return replace(
        document, title=title, body=body, lead=first_paragraph(body.split("\n", 50)), layout=layout
    )
