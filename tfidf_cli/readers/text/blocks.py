"""Assemble a Document from the blocks that any reader found."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from tfidf_cli.documents import Document, Layout
from tfidf_cli.readers.text.characters import join_spaced_han, normalise
from tfidf_cli.readers.text.wrapping import CLOSERS, append_wrapped, ends_sentence, width

_TITLE_COLUMNS = 120
_BLOCKS_BEFORE_LEAD = 30
_TITLE_SHOWN_WITHIN = 20_000  # characters
_WORD = re.compile(r"[^\W_]+")
_BYLINE_COLUMNS = 80
_MOST_BYLINES = 3
_BYLINE = re.compile(
    r"(?:[Bb]y|BY|Written by) [A-Z]|(?:Posted|Published|Updated|Last updated|Photo|Image)[ :]"
    r"|(?:Author|Date|Source):|(?:本报)?[记記]者 "
    r"|[(（【]?(?:作者|来源|來源|记者|記者|编辑|原标题|图片?|文|(?:发布)?(?:时间|日期)) ?[:：/|]"
)
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
_DATE = re.compile(
    rf"(?<!\w)(?:\d{{4}} ?[-/.年] ?\d\d? ?(?:[-/.月] ?\d\d? ?日?|月)|\d\d?[-/.]\d\d?[-/.]\d{{4}}"
    rf"|(?:\d\d?\w{{0,2}} )?{_MONTH}(?: \d\d?\w{{0,2}})?,? \d{{4}})"
    r"(?:(?:,| at)? ?\d\d?:[\d:]+(?: ?[ap]\.?m\.?)?)?(?!\w)"
)
_CLAUSE = re.compile(r"[，。]|\b[a-z]{2,} (?:\S+ )?[a-z]{2,}\b|[.!?]$")
_PLACEHOLDER_TITLE = re.compile(
    r"(?:untitled|anonymous|unknown|unspecified|no title|title|(?:word )?document"
    r"|(?:powerpoint )?presentation|slide|无标题|未命名|标题|文档|幻灯片|\W)*+[\W\d]*|microsoft \w+ - .*"
    r"|.*\.(?:docx?|pdf|dvi|tex|indd|pptx?|rtf|txt|odt|wps|html?)",
    re.I,
)


class Block(NamedTuple):
    text: str
    heading: int = 0  # its level, or 0 for anything else
    linked: float = 0  # the share of its letters that are inside links
    within: tuple[int, ...] = ()  # numbers that tell its table or listing, and then its row, from others
    is_code: bool = False  # it is a whole code block, which is set aside from the body


def flowed(text: str) -> str:
    """One clean line from markup, where a line end is only a space (and nothing in Chinese)."""
    lines = [line for raw in normalise(text).split("\n") if (line := " ".join(raw.split()))]
    parts = lines[:1]
    for line in lines[1:]:
        if parts[-1].endswith("-"):
            parts.append(line if parts[-1][-2:-1].isalnum() else f" {line}")
        else:
            append_wrapped(parts, line)
    return "".join(parts)


def could_be_title(line: str) -> bool:
    return (
        len(line) <= _TITLE_COLUMNS
        and width(line) <= _TITLE_COLUMNS
        and not line.rstrip(CLOSERS).endswith((".", "。", ",", "，", ";", "；", ":", "："))
        and any(map(str.isalpha, line))
    )


def metadata_title(stated: str, lines: Iterable[str]) -> str:
    """The title in a file's properties, if its text shows it. Many are left over from a template."""
    title = flowed(stated[:1000])
    if not title or _PLACEHOLDER_TITLE.fullmatch(title):
        return ""
    shown = "".join(_WORD.findall("".join(lines)[:_TITLE_SHOWN_WITHIN].casefold()))
    words = _WORD.findall(title.casefold())
    return title if sum(len(word) for word in words if word in shown) >= 0.8 * sum(map(len, words)) else ""


def is_byline(line: str) -> bool:
    """A line that says who wrote the text or when: a label, or a date with no more than names around it."""
    if len(line) > _BYLINE_COLUMNS or width(line) > _BYLINE_COLUMNS:
        return False
    rest, dates = _DATE.subn("|", line)
    return bool(_BYLINE.match(line)) or (dates > 0 and not _CLAUSE.search(rest))


def head_length(lines: Sequence[str]) -> int:
    """How many of the opening lines are a title and its bylines, or 0 if there is no byline."""
    length = 0
    if len(lines) > 2 and could_be_title(lines[0]):
        for index, line in enumerate(lines[1 : _MOST_BYLINES + 2], 2):
            if is_byline(line):
                length = index
            elif not could_be_title(line) or width(line) > _BYLINE_COLUMNS // 2:  # not a bare name either
                break
    # In a log or a chat the first line is dated too, and so is every other.
    return length if 0 < length <= _MOST_BYLINES + 1 and not _DATE.match(lines[0]) else 0


def first_paragraph(lines: Iterable[str]) -> int:
    """The first line that reads as prose, or failing that the first with any text."""
    first = None
    for index, line in enumerate(islice(lines, _BLOCKS_BEFORE_LEAD)):
        size = len(line) if len(line) > 200 else width(line)
        if size > 200 or (
            size >= 16 and ends_sentence(line) and not (_BYLINE.match(line) or is_byline(line))
        ):
            return index
        if first is None and line and not is_byline(line):
            first = index
    return first or 0


def assemble(title: str, blocks: Sequence[Block]) -> Document:
    """With no title given, an opening heading or short line is the title."""
    blocks = [block if block.is_code else _without_han_spaces(block) for block in blocks if block.text]
    prose = [block for block in blocks if not block.is_code]
    title, title_level, title_offset = join_spaced_han(title) or _opening_title(prose), 0, None
    for place, block in enumerate(prose[:5]):
        if block.text.casefold() == title.casefold():
            title_level, title_offset = block.heading, sum(len(above.text) + 1 for above in prose[:place])
            prose.remove(block)
            blocks.remove(block)
            break
    lead = first_paragraph("" if block.heading else block.text for block in prose)
    body = "\n".join(block.text for block in prose)
    return Document(title, body, lead, layout=_layout_of(blocks, title_level, title_offset))


def _without_han_spaces(block: Block) -> Block:
    text = join_spaced_han(block.text)
    return block if text == block.text else block._replace(text=text)


def _opening_title(blocks: Sequence[Block]) -> str:
    if top_heading := next((block for block in blocks[:5] if block.heading == 1), None):
        return top_heading.text
    lines = [block.text for block in blocks[:6]]
    if blocks and (
        blocks[0].heading or [*map(could_be_title, lines[:2])] == [True, False] or head_length(lines)
    ):
        return lines[0]
    return ""


def _layout_of(blocks: Sequence[Block], title_level: int, title_offset: int | None) -> Layout:
    headings, bonds, omitted_code = [], [], []
    offset, above = 0, Block("")
    for block in blocks:
        if block.is_code:
            omitted_code.append((offset, block.text))
            continue
        if block.heading:
            headings.append((offset, block.heading))
        elif block.within and block.within[:1] == above.within[:1]:
            bonds.append((offset, len(block.within) if block.within == above.within else 1))
        offset, above = offset + len(block.text) + 1, block
    return Layout(title_level, headings, bonds=bonds, omitted_code=omitted_code, title_offset=title_offset)
