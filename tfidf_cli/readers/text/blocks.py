"""Assemble a Document from the blocks that any reader found."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from tfidf_cli.documents import Document
from tfidf_cli.readers.text.characters import normalise
from tfidf_cli.readers.text.wrapping import CLOSERS, append_wrapped, ends_sentence, width

_TITLE_COLUMNS = 120
_BLOCKS_BEFORE_LEAD = 30
_BYLINE = re.compile(
    r"(?:By|Posted|Published|Updated|Photo|Image) "
    r"|[(（【]?(?:作者|来源|來源|记者|記者|编辑|原标题|图片?)[:：]"
)
_PLACEHOLDER_TITLE = re.compile(
    r"(?:untitled|unknown|unspecified|no title|title|(?:word )?document|(?:powerpoint )?presentation|slide"
    r"|无标题|未命名|标题|文档|幻灯片|\W)*+[\W\d]*|microsoft \w+ - .*"
    r"|.*\.(?:docx?|pdf|dvi|tex|indd|pptx?|rtf|txt|odt|wps|html?)",
    re.I,
)


class Block(NamedTuple):
    text: str
    heading: int = 0  # its level, or 0 for anything else
    linked: float = 0  # the share of its letters that are inside links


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


def metadata_title(stated: str) -> str:
    """The title in a file's properties, unless a program put a file name or a placeholder there."""
    title = flowed(stated)
    return "" if _PLACEHOLDER_TITLE.fullmatch(title) else title


def first_paragraph(lines: Iterable[str]) -> int:
    """The first line that reads as prose, or failing that the first with any text."""
    first = None
    for index, line in enumerate(islice(lines, _BLOCKS_BEFORE_LEAD)):
        if first is None and line:
            first = index
        size = len(line) if len(line) > 200 else width(line)
        if size > 200 or (size >= 16 and ends_sentence(line) and not _BYLINE.match(line)):
            return index
    return first or 0


def assemble(title: str, blocks: Sequence[Block]) -> Document:
    """With no title given, an opening heading or short line is the title."""
    blocks = [block for block in blocks if block.text]
    if not title and blocks:
        opening = blocks[0]
        top_heading = next((block for block in blocks[:5] if block.heading == 1), None)
        if top_heading:
            title = top_heading.text
        elif opening.heading or [could_be_title(block.text) for block in blocks[:2]] == [True, False]:
            title = opening.text
    for index, block in enumerate(blocks[:5]):
        if block.text.casefold() == title.casefold():
            del blocks[index]
            break
    lead = first_paragraph("" if block.heading else block.text for block in blocks)
    return Document(title, "\n".join(block.text for block in blocks), lead)
