"""Plain text, from a file or a row."""

import re
from itertools import islice

from tfidf_cli.documents import Document
from tfidf_cli.readers.formats import load_reader
from tfidf_cli.readers.front_matter.entries import read_below
from tfidf_cli.readers.front_matter.finding import find_fenced
from tfidf_cli.readers.html.tags import has_tags, is_page, only_quotes_tags, unescape_entities, without_tags
from tfidf_cli.readers.options import ReadOptions
from tfidf_cli.readers.text.blocks import could_be_title, first_paragraph, head_length
from tfidf_cli.readers.text.characters import join_spaced_han, normalise, one_line
from tfidf_cli.readers.text.wrapping import resolve_hyphens, unwrap

_SPACES = re.compile("   *")  # two literal spaces are found faster than "  +"
_LINE = re.compile(r"^(?! ?(?:[-=_*~]{3,} ?)?$).+", re.M)
# A ruled line counts as blank. The look-ahead passes over other lines quickly.
_BLANK_LINES = re.compile(r"\n(?=[-=_*~ \n])(?: ?(?:[-=_*~]{3,} ?)?\n)++")


def read_text_file(text: str, options: ReadOptions) -> Document:
    found = find_fenced(text) if options.clean else None
    return read_below(text, found, lambda body, title: read_plain_text(body, options, title))


def read_plain_text(text: str, options: ReadOptions, title: str = "") -> Document:
    if not options.clean:
        return Document(title, text)
    if title:
        title = one_line(_from_html(title, options).text if has_tags(title) else unescape_entities(title))
    if "<" in text and (is_page(text) or has_tags(text)):
        if text.lstrip().startswith("<") or not only_quotes_tags(text):
            return _from_html(text, options, title)
        text = without_tags(text)
    return parse_plain_text(unescape_entities(text), title)


def _from_html(text: str, options: ReadOptions, title: str = "") -> Document:
    reader = load_reader("html.pages:read_html" if is_page(text) else "html.pages:read_fragment")
    return reader(text, options, title)


def parse_plain_text(text: str, title: str = "") -> Document:
    text = normalise(text)
    if "\t" in text:
        text = text.replace("\t", " ")
    text = join_spaced_han(_SPACES.sub(" ", text).strip())
    if "\n" not in text:
        return Document(title, text)
    blocks: list[str] = []
    is_titled = False
    if not title and (head := _head(text)):
        blocks, text, is_titled = [line[0].strip() for line in head], text[head[-1].end() :].strip(), True
    for run in _BLANK_LINES.split(text) if text else ():
        if "\n" in run:
            blocks += unwrap(run)
        else:
            is_titled = is_titled or not blocks  # the first line stands alone
            blocks.append(run.strip())
    if not title and len(blocks) > 1 and could_be_title(blocks[0]):
        heads_prose = not could_be_title(blocks[1]) and text.startswith(blocks[0])
        if is_titled or heads_prose:
            title = blocks.pop(0)
    return Document(title, resolve_hyphens("\n".join(blocks)), first_paragraph(blocks))


def _head(text: str) -> list[re.Match[str]]:
    """A title and its bylines are set aside before unwrapping, which could join them to the text."""
    if not could_be_title(text[: text.index("\n")].strip()):
        return []
    lines = list(islice(_LINE.finditer(text), 6))
    return lines[: head_length([line[0].strip() for line in lines])]
