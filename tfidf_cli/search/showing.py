"""Shows one hit: its snippet, and where in its file that lies."""

from bisect import bisect_right
from collections.abc import Callable, Mapping
from copy import copy
from functools import cached_property
from itertools import accumulate
from math import fsum
from typing import Any, NamedTuple

from tfidf_cli.analysis.batch import Batch
from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.documents import Document
from tfidf_cli.passages.code import offsets_with_code, with_code
from tfidf_cli.passages.outline import Outline
from tfidf_cli.passages.source_lines import SourceLines
from tfidf_cli.search.indexing.asides import analysed_asides, asides_of
from tfidf_cli.search.snippets import Excerpts, Snippet

# This gives the lines of the file that a document came from, if it still has them.
LinesOf = Callable[[Batch], SourceLines | None]


class Chosen(NamedTuple):
    snippet: Snippet
    is_aside: bool


class ShownDocument:
    """One document of the index, ready to be shown for any query."""

    def __init__(self, batch: Batch, settings: AnalysisSettings, lines_of: LinesOf) -> None:
        self.batch, self._settings, self._lines_of = batch, settings, lines_of
        self._asides = asides_of(batch.layouts[0])
        self._aside_starts = [0, *accumulate(len(text) + 1 for text in self._asides[:-1])]

    @cached_property
    def _excerpts(self) -> Excerpts:
        return Excerpts(self.batch, self._settings)

    @cached_property
    def _excerpts_of_asides(self) -> Excerpts:
        return Excerpts(analysed_asides(self.batch, self._settings)[1], self._settings)

    def snippet(self, worth: Mapping[str, float]) -> Chosen:
        """It is from the prose, unless the code or the front matter shows more of the query.

        A passage has its code in its text, and its asides are only its context, so those are not shown.
        """
        own = self._excerpts.best(worth)
        if self._asides and not self.batch.citations[0] and own.merit < fsum(worth.values()):
            other = self._excerpts_of_asides.best(worth, self._aside_starts)
            if other.merit > own.merit:
                return Chosen(other, True)
        return Chosen(own, False)

    @cached_property
    def _whole(self) -> tuple[Document, Outline, SourceLines | None]:
        document = with_code(self.batch.as_documents()[0])
        return document, Outline(document), None if document.layout.pages else self._lines_of(self.batch)

    def place_of(self, chosen: Chosen) -> dict[str, Any]:
        """The heading, lines and page of a snippet of a whole document."""
        (document, outline, lines), (snippet, is_aside) = self._whole, chosen
        offsets = (*snippet.span, snippet.anchor)
        if not is_aside:
            body_start, moved = (
                len(document.text) - len(document.body),
                offsets_with_code(self.batch.layouts[0]),
            )
            start, end, anchor = (
                moved(offset - body_start) for offset in (offsets[0], offsets[1] - 1, offsets[2])
            )
            end += 1
        elif (block := bisect_right(self._aside_starts, snippet.anchor) - 1) < len(document.layout.code):
            start, end, anchor = (
                each - self._aside_starts[block] + document.layout.code[block][0] for each in offsets
            )
        else:
            value = self._excerpts_of_asides.text[snippet.anchor : snippet.span[1]].partition("\n")[0]
            return {"heading": [], "lines": lines and lines.from_the_top().holding(value), "page": None}
        found = None
        if lines and start < 0:
            found = lines.of_title(document)
            if end > 0:
                found[1] = max(found[1], copy(lines).holding(document.body[:end].rstrip())[1])
        elif lines:
            (lines := copy(lines)).skip(document.body[:start])
            found = lines.holding(document.body[start:end].rstrip())
        return {"heading": list(outline.headings_at(anchor)), "lines": found, "page": outline.page_at(anchor)}
