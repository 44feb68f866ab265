"""HTML pages and fragments."""

import re
import warnings

from selectolax.lexbor import LexborHTMLParser, LexborNode

from tfidf_cli.documents import Document
from tfidf_cli.readers.blocks import Block, assemble
from tfidf_cli.readers.html_blocks import blocks_of, parse_tree, raw_blocks
from tfidf_cli.readers.markup_in_text import escape_stray_brackets
from tfidf_cli.readers.page_clutter import without_clutter
from tfidf_cli.readers.page_titles import page_title
from tfidf_cli.readers.plain_text import parse_plain_text
from tfidf_cli.readers.wrapping import ends_sentence, width

_PAGE_TAG = re.compile(r"<(?:html|head|body|title|!doctype)\b", re.I)
_LAYOUT_TAG = re.compile(r"<(?:p|div|br|li|td|h[1-6]|section|article|blockquote)\b", re.I)
_AROUND_ARTICLE = ("nav", "aside", "footer", "button")
# Outside these bounds trafilatura guesses, drops deep text, or takes more than linear time.
_ARTICLE_COLUMNS = 400
_ARTICLE_DEPTH = 200
_ARTICLE_TAGS = 40_000


def parse_html(html: str, mode: str, title: str = "") -> Document:
    if not _PAGE_TAG.search(html):
        return parse_fragment(html, title)
    tree = parse_tree(html)
    title = title or page_title(tree)
    blocks = _main_blocks(tree, html.count("<")) if mode == "main" else []
    return assemble(title, blocks or blocks_of(tree.body))


def parse_fragment(text: str, title: str = "") -> Document:
    body = parse_tree(escape_stray_brackets(text)).body
    if text.lstrip().startswith("<") and _LAYOUT_TAG.search(text):
        return assemble(title, blocks_of(body))
    # Plain text with some tags in it: its own line ends still count.
    return parse_plain_text("\n\n".join(block.text for block in raw_blocks(body)), title)


def _main_blocks(tree: LexborHTMLParser, tags: int) -> list[Block]:
    blocks = blocks_of(tree.body, skip=_AROUND_ARTICLE)
    unlinked = [block for block in blocks if not _is_link(block)]
    is_long = sum(width(block.text) for block in unlinked) >= _ARTICLE_COLUMNS
    if is_long and tags <= _ARTICLE_TAGS and not _is_too_deep(tree.root):
        links = {_letters(block) for block in blocks if _is_link(block)} - set(map(_letters, unlinked))
        if article := without_clutter([block for block in _article(tree) if _letters(block) not in links]):
            return article
    return without_clutter(unlinked)


def _article(tree: LexborHTMLParser) -> list[Block]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # its network libraries warn on import
        import trafilatura

        html = trafilatura.extract(tree.html, output_format="html", include_comments=False)
    return blocks_of(LexborHTMLParser(html).body) if html else []


def _is_link(block: Block) -> bool:
    return block.linked > (0.9 if ends_sentence(block.text) else 0.5) and block.heading != 1


def _letters(block: Block) -> str:
    return "".join(filter(str.isalnum, block.text[:200]))


def _is_too_deep(root: LexborNode | None) -> bool:
    level = [root] if root else []
    for _ in range(_ARTICLE_DEPTH):
        level = [child for node in level for child in node.iter()]
    return bool(level)
