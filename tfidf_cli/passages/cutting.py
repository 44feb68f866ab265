"""Chooses where a body is cut.

It is always cut at headings and pages. A section that is still too long is cut between paragraphs. A
paragraph, table or listing that is too long by itself is cut between rows or lines, then between cells, and
last between sentences.
"""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise

from tfidf_cli.analysis.sentences import sentence_spans
from tfidf_cli.documents import HAN, Document

Span = tuple[int, int]

# These scripts have no spaces, so their words are estimated: Chinese and kana, and then Thai.
_IDEOGRAPHS = re.compile(f"[{HAN}\u3040-\u30ff]+")
_THAI = re.compile("[\u0e00-\u0e7f]+")
_IDEOGRAPHS_IN_WORD, _THAI_LETTERS_IN_WORD = 1.7, 4
_SPACED_WORD = re.compile(r"[^\W_]\S*")
# A line that starts in lower case, below one that has no closing mark, goes on with that line's sentence.
_LINE_START = re.compile(r"\n(?P<is_wrapped>(?<=[\w,]\n))?\s*+(?=\S)")
_PARAGRAPHS, _ROWS, _CELLS, _SENTENCES = range(4)
# A paragraph is mostly about one thing, so two share a passage only if one has less than this of the size.
_SHORT = 0.25
_TOLERANCE = 1.1  # A paragraph that is this little too long is better whole than in halves.


def word_count(text: str) -> float:
    if text.isascii():
        return len(text.split())
    ideographs, thai = (sum(map(len, script.findall(text))) for script in (_IDEOGRAPHS, _THAI))
    spaced = _SPACED_WORD.findall(_THAI.sub(" ", _IDEOGRAPHS.sub(" ", text)))
    return len(spaced) + ideographs / _IDEOGRAPHS_IN_WORD + thai / _THAI_LETTERS_IN_WORD


class Cutter:
    def __init__(self, document: Document, size: int) -> None:
        self._body, self._layout, self._size = document.body, document.layout, size
        self._code_starts = [start for start, _ in self._layout.code]
        self._heading_levels = dict(self._layout.headings)
        # For paragraphs, rows and cells in turn, this has the offsets at which one starts.
        self._starts: list[list[int]] = [[], [], []]
        bonds = dict(self._layout.bonds)
        for line in _LINE_START.finditer(self._body):
            start = self._body.rfind("\n", 0, line.end()) + 1
            if start in bonds or self._is_inside_code(start):
                self._starts[bonds.get(start, _ROWS)].append(start)
            elif not self._goes_on(line, start):
                self._starts[_PARAGRAPHS].append(start)

    def _is_inside_code(self, offset: int) -> bool:
        """Whether a code block starts before this offset, and ends after it."""
        block = bisect_left(self._code_starts, offset) - 1
        return block >= 0 and offset < sum(self._layout.code[block])

    def _goes_on(self, line: re.Match[str], start: int) -> bool:
        if line["is_wrapped"] is None or not self._body[line.end()].islower():
            return False
        return not self._is_inside_code(line.start() - 1) and not self._is_inside_code(start + 1)

    def passages(self) -> Iterator[tuple[int, Span]]:
        """The span of each passage, with the offset at which the text below its headings starts."""
        for start, content, end in self._sections():
            spans = list(self._pieces((content, end), _PARAGRAPHS))
            yield content, (start, spans[0][1])
            yield from ((span[0], span) for span in spans[1:])

    def _sections(self) -> Iterator[tuple[int, int, int]]:
        """Where each starts, where its content starts, and where it ends.

        A heading that has only a subheading below it stays with that subheading's text.
        """
        levels, page_starts = self._heading_levels, self._page_starts()
        start = 0
        for first, end in pairwise([*sorted({0, *levels, *page_starts}), len(self._body)]):
            content = first
            if first in levels:
                content = self._body.find("\n", first, end) + 1 or end
                if content == end and levels.get(end, 0) > levels[first] and end not in page_starts:
                    continue
            yield start, content, end
            start = end

    def _page_starts(self) -> set[int]:
        """A sentence that runs over the end of a page stays with the page on which it starts."""
        if not self._layout.pages:
            return set()
        starts = sorted({*self._sentence_starts((0, len(self._body))), *self._heading_levels})
        places = (bisect_left(starts, offset) for offset, _ in self._layout.pages[1:])
        return {starts[place] for place in places if place < len(starts)}

    def _sentence_starts(self, span: Span) -> list[int]:
        text = self._body[slice(*span)]
        wrapped = {
            line.end()
            for line in _LINE_START.finditer(text)
            if line["is_wrapped"] is not None and text[line.end()].islower()
        }
        return [span[0] + start for start, _ in sentence_spans(text)[1:] if start not in wrapped]

    def _parts(self, span: Span, kind: int) -> list[Span]:
        start, end = span
        if kind == _SENTENCES:
            cuts = [] if self._is_inside_code(start + 1) else self._sentence_starts(span)
        else:
            starts = self._starts[kind]
            cuts = starts[bisect_right(starts, start) : bisect_left(starts, end)]
        return list(pairwise([start, *cuts, end]))

    def _pieces(self, span: Span, kind: int) -> Iterator[Span]:
        """Neighbouring parts are put together while they fit.

        Those of one block give pieces of equal size.
        """
        most, left = self._size * _TOLERANCE, math.inf
        if kind > _PARAGRAPHS:
            left = word_count(self._body[slice(*span)])
            if left <= most or kind > _SENTENCES:
                yield span
                return
        first, held = span[0], 0.0
        for start, end in self._parts(span, kind):
            words = word_count(self._body[start:end])
            stands_alone = kind == _PARAGRAPHS and min(held, words) >= self._size * _SHORT
            aim = left / math.ceil(left / self._size) if most < left < math.inf else math.inf
            if held and (stands_alone or held + words > most or held + words / 2 > aim):
                yield from self._pieces((first, start), kind + 1)
                first, held, left = start, 0, left - held
            held += words
        yield from self._pieces((first, span[1]), kind + 1)
