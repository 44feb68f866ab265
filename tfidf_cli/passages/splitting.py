"""Turns a Document into its passages, each of which is a Document with a citation."""

from bisect import bisect_left, bisect_right

from tfidf_cli.documents import Citation, Document, Layout, Source
from tfidf_cli.passages.code import with_code
from tfidf_cli.passages.cutting import Cutter, Span
from tfidf_cli.passages.outline import LONGEST_HEADING, Outline
from tfidf_cli.passages.source_lines import SourceLines
from tfidf_cli.readers import ReadOptions
from tfidf_cli.readers.text.blocks import first_paragraph


def passages_of(document: Document, source: Source, reading: ReadOptions, size: int) -> list[Document]:
    """Their texts, one after another, are the document's text with its code blocks. There is at least one."""
    document = with_code(document)
    body, layout, outline = document.body, document.layout, Outline(document)
    levels, source_lines = dict(layout.headings), SourceLines.of(source, reading)
    cuts = list(Cutter(document, size).passages())
    if layout.title_level and 0 < levels.get(0, 0) <= layout.title_level:
        cuts.insert(0, (0, (0, 0)))  # The title heads an empty section.

    # A row's title has a field of its own, and so is on none of the lines of its text.
    title_lines = (
        source_lines.of_title(document) if source_lines and document.title and not source.title else []
    )

    passages: list[Document] = []
    for content, (start, end) in cuts:
        title = "" if passages else document.title
        if not title and start in levels:
            title = body[start:end].partition("\n")[0]
            text_start = start + len(title) + 1
        else:
            text_start = start
        text = body[text_start:end].rstrip()
        # A section is cited by its last heading, which lies just before its content.
        place = content - 1 if content > start or not end else start
        lines = source_lines.holding(own) if source_lines and (own := body[start:end].rstrip()) else None
        if source_lines and not passages:
            lines = [min(both), max(both)] if (both := [*title_lines, *(lines or ())]) else [1, 1]
        citation = Citation(outline.headings_at(place), lines, outline.page_at(place), len(cuts))
        # A search for "install windows" should also find the later passages under those headings.
        context = dict.fromkeys((document.title[:LONGEST_HEADING], *citation.heading))
        shown = {title, *body[start:content].split("\n")}
        metadata = "\n".join(
            filter(None, (*(c for c in context if c not in shown), "" if passages else layout.metadata))
        )
        own_layout = Layout(code=_code_in(layout, (text_start, end)), metadata=metadata)
        lead = first_paragraph(text.split("\n", 50))
        unread, hidden = ("", ()) if passages else (document.unread, document.hidden)
        passages.append(Document(title, text, lead, unread, hidden, own_layout, citation))
    return passages


def _code_in(layout: Layout, span: Span) -> list[tuple[int, int]]:
    """The code that lies in the span, as offsets from its start and lengths."""
    start, end = span
    first, last = bisect_right(layout.code, start, key=sum), bisect_left(layout.code, (end, 0))
    clipped = (
        (max(offset, start), min(offset + length, end - 1)) for offset, length in layout.code[first:last]
    )
    return [(offset - start, stop - offset) for offset, stop in clipped]
