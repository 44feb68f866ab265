"""Plain text, from a file or a row."""

import re

from tfidf_cli.documents import Document
from tfidf_cli.readers.blocks import could_be_title, first_paragraph
from tfidf_cli.readers.characters import normalise
from tfidf_cli.readers.wrapping import resolve_hyphens, unwrap

_SPACES = re.compile("  +")
_BLANK_LINES = re.compile(r"\n(?: ?(?:[-=_*~]{3,} ?)?\n)+")  # a ruled line counts as blank


def parse_plain_text(text: str, title: str = "") -> Document:
    text = normalise(text)
    if "\t" in text:
        text = text.replace("\t", " ")
    if "  " in text:
        text = _SPACES.sub(" ", text)
    text = text.strip()
    if "\n" not in text:
        return Document(title, text)
    blocks: list[str] = []
    stands_alone = False
    for run in _BLANK_LINES.split(text):
        if "\n" in run:
            blocks += unwrap(run)
        else:
            stands_alone = stands_alone or not blocks
            blocks.append(run.strip())
    if not title and len(blocks) > 1 and could_be_title(blocks[0]):
        heads_prose = not could_be_title(blocks[1]) and text.startswith(blocks[0])
        if stands_alone or heads_prose:
            title = blocks.pop(0)
    return Document(title, resolve_hyphens("\n".join(blocks)), first_paragraph(blocks))
