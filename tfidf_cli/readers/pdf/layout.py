"""From a PDF's positioned lines to blocks: no running headers, and paragraphs whole again."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from tfidf_cli.documents import HAN, Document
from tfidf_cli.readers.text.blocks import Block, assemble, flowed
from tfidf_cli.readers.text.paging import with_pages
from tfidf_cli.readers.text.wrapping import ends_sentence, resolve_hyphens, unwrap

_MARGIN_SHARE = 0.15  # of the page's height, at the top and at the bottom
_LARGER = 1.15  # type this much larger than the body is a heading
_PARAGRAPH_GAP = 1.2  # times the usual distance between lines
_TITLE_CHARACTERS = 200
_ROMAN = r"(?=[ivxl])(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3})"
_NUMBER = re.compile(rf"\d+|\b{_ROMAN}\b")
_PAGE_NUMBER = re.compile(
    r"[-–—(\[ ]*(?:page|p\.|第)? ?# ?[页頁]?[ ,，]*(?:(?:/|of|/? ?共) ?# ?[页頁]?)?[-–—)\] ]*"
)
_DOT_LEADER = re.compile(r"(?: ?[.·…]){5,}+ ?\d*")
# pdfium takes the stretch in a justified Chinese line for spaces.
_SPACE_IN_CHINESE = re.compile(f"(?<=[{HAN}]) (?=[{HAN}])")


class Line(NamedTuple):
    text: str
    y: float  # of the baseline, upwards
    size: float
    x: float = 0  # of its middle
    is_upright: bool = True
    is_mapped: bool = True  # its font says which letters it draws


class Page(NamedTuple):
    lines: list[Line]
    bottom: float
    top: float


def _body_size(pages: list[Page]) -> float:
    sizes: Counter[float] = Counter()
    for page in pages:
        for line in page.lines:
            sizes[line.size] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=0)


def _leading(lines: list[Line]) -> float:
    """The usual distance from one line to the next, in units of the type's size."""
    steps = Counter(
        round((above.y - line.y) / line.size, 1)
        for above, line in pairwise(lines)
        if line.size == above.size > 0 and above.y - line.y >= line.size and not ends_sentence(above.text)
    )
    return max(steps, key=steps.__getitem__, default=1.5)


def without_running_lines(pages: list[Page]) -> list[Page]:
    """Drop page numbers, and lines that recur at one height in the margins."""
    largest = _body_size(pages) * _LARGER
    margins = list(map(_margin_lines, pages))
    recurrences = Counter(pattern for margin in margins for pattern in set(margin.values()))
    enough = 2 if len(pages) <= 5 else 3
    kept_pages = []
    for page, margin in zip(pages, margins, strict=True):
        running = {
            line
            for line, pattern in margin.items()
            if _PAGE_NUMBER.fullmatch(pattern.text)
            or (recurrences[pattern] >= enough and line.size <= largest and len(margin) < len(page.lines))
        }
        kept_pages.append(page._replace(lines=[line for line in page.lines if line not in running]))
    return kept_pages


def _margin_lines(page: Page) -> dict[Line, Line]:
    """The outermost one or two lines at each end of a page, if a gap sets them off, with numbers masked."""
    heights = sorted({line.y for line in page.lines})
    margin = (page.top - page.bottom) * _MARGIN_SHARE
    gap = min((line.size for line in page.lines), default=0) * 1.8
    outer: set[float] = set()
    for inward, edge in ((heights[:3], page.bottom), (heights[:-4:-1], page.top)):
        for count, y in enumerate(inward[:2], 1):
            is_set_off = count == len(inward) or abs(inward[count] - y) > gap
            if abs(y - edge) <= margin and is_set_off:
                outer.update(inward[:count])
                break
    lines = [line for line in page.lines if line.y in outer]
    return {line: Line(_NUMBER.sub("#", line.text.lower()), line.y, line.size) for line in lines}


def lay_out(pages: list[Page], title: str) -> Document:
    heading_size = _body_size(pages) * _LARGER
    levels = _heading_levels(pages)
    blocks: list[Block] = []
    largest = heading_size
    largest_text = ""
    first_page = set(next((page.lines for page in pages if page.lines), []))
    for run in _runs(pages):
        text = "\n".join(filter(None, map(_tidied, run)))
        if run[0].size > heading_size and len(text) <= _TITLE_CHARACTERS:
            has_words = sum(map(str.isalpha, text)) > 1  # A large "!" or initial is an ornament.
            blocks.append(Block(flowed(text), levels[round(run[0].size)] * has_words))
            if run[0].size > largest and run[0] in first_page and has_words:
                largest, largest_text = run[0].size, blocks[-1].text
        elif text:
            blocks += map(Block, unwrap(text))
    texts = resolve_hyphens("\n".join(block.text for block in blocks)).split("\n")
    resolved = [block._replace(text=text) for block, text in zip(blocks, texts, strict=False)]
    shown = [_DOT_LEADER.sub("", "\n".join(line.text for line in page.lines)) for page in pages]
    return with_pages(assemble(title or largest_text, resolved), shown)


def _heading_levels(pages: list[Page]) -> dict[int, int]:
    """The larger the type, the higher the heading. Level 1 is not used, because it would claim the title.

    A size that only the cover has ranks last, or the cover's lines would head every section.
    """
    later = {round(line.size) for page in pages[1:] for line in page.lines}
    sizes = {round(line.size) for page in pages for line in page.lines}
    return {
        size: level
        for level, size in enumerate(sorted(sizes, key=lambda size: (size not in later, -size)), 2)
    }


def _tidied(line: Line) -> str:
    text = " ".join(_DOT_LEADER.sub(" ", line.text).split())
    spaces = len(_SPACE_IN_CHINESE.findall(text))
    return _SPACE_IN_CHINESE.sub("", text) if spaces * 3 >= len(text) else text


def _runs(pages: list[Page]) -> Iterator[list[Line]]:
    """Lines of one size with no gap between them. A sentence carries a run over a page or column end."""
    run: list[Line] = []
    for page in pages:
        leading = _leading(page.lines)
        for index, line in enumerate(page.lines):
            if run:
                above = run[-1]
                step = above.y - line.y
                if index == 0 or step < -line.size:
                    is_apart = ends_sentence(above.text)
                else:
                    is_apart = step > line.size * leading * _PARAGRAPH_GAP
                if is_apart or max(line.size, above.size) > min(line.size, above.size) * _LARGER:
                    yield run
                    run = []
            run.append(line)
    if run:
        yield run
