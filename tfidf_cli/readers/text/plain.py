"""Plain text, from a file or a row."""

import re

from tfidf_cli.documents import Document
from tfidf_cli.readers.formats import load_reader
from tfidf_cli.readers.html.tags import has_tags, is_page, unescape_entities
from tfidf_cli.readers.options import ReadOptions
from tfidf_cli.readers.text.blocks import could_be_title, first_paragraph
from tfidf_cli.readers.text.characters import normalise, one_line
from tfidf_cli.readers.text.wrapping import resolve_hyphens, unwrap

_SPACES = re.compile("  +")
_BLANK_LINES = re.compile(r"\n(?: ?(?:[-=_*~]{3,} ?)?\n)+")  # a ruled line counts as blank


def read_plain_text(text: str, options: ReadOptions, title: str = "") -> Document:
    if not options.clean:
        return Document(title, text)
    if title:
        title = one_line(_from_html(title, options).text if has_tags(title) else unescape_entities(title))
    if "<" in text and (is_page(text) or has_tags(text)):
        return _from_html(text, options, title)
    return parse_plain_text(unescape_entities(text), title)


def _from_html(text: str, options: ReadOptions, title: str = "") -> Document:
    reader = load_reader("html.pages:read_html" if is_page(text) else "html.pages:read_fragment")
    return reader(text, options, title)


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
