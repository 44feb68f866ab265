"""HTML pages and fragments."""

from tfidf_cli.documents import Document
from tfidf_cli.readers.blocks import Block, assemble
from tfidf_cli.readers.characters import one_line
from tfidf_cli.readers.html_blocks import blocks_of, parse_tree
from tfidf_cli.readers.markup_in_text import escape_stray_brackets


def parse_page(html: str, mode: str, title: str = "") -> Document:
    tree = parse_tree(html)
    node = tree.css_first("title")
    title = title or (one_line(node.text()) if node else "")
    if mode == "main":
        import trafilatura

        if text := trafilatura.extract(html, include_comments=False):
            return assemble(title, [Block(one_line(line)) for line in text.split("\n")])
    return assemble(title, blocks_of(tree.body))


def parse_fragment(text: str, title: str = "") -> Document:
    return assemble(title, blocks_of(parse_tree(escape_stray_brackets(text)).body))
