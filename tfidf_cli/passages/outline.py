"""Says under which headings, and on which page, a place in a document lies."""

from bisect import bisect_right

from tfidf_cli.documents import Document

LONGEST_HEADING = (
    200  # Every passage repeats its headings, so a paragraph that is styled as one is cut short.
)


class Outline:
    def __init__(self, document: Document) -> None:
        layout, body = document.layout, document.body
        above = {layout.title_level: document.title[:LONGEST_HEADING]} if layout.title_level else {}
        self._starts, self._paths = [], [list(above.values())]
        for start, level in layout.headings:
            above = {outer: text for outer, text in above.items() if outer < level}
            above[level] = body[start : start + LONGEST_HEADING].partition("\n")[0]
            self._starts.append(start)
            self._paths.append(list(above.values()))
        self._page_starts = [start for start, _ in layout.pages]
        self._pages = [number for _, number in layout.pages]

    def headings_at(self, offset: int) -> list[str]:
        """From the outermost. The offset is in the body, and is negative for the title."""
        return self._paths[bisect_right(self._starts, offset)]

    def page_at(self, offset: int) -> int | None:
        return self._pages[max(bisect_right(self._page_starts, offset) - 1, 0)] if self._pages else None
