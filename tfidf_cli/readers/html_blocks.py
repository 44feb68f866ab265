"""An HTML tree as blocks of text: broken at block tags, never at inline ones."""

from collections.abc import Callable, Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from tfidf_cli.readers.blocks import Block, flowed
from tfidf_cli.readers.html_limits import check_markup
from tfidf_cli.readers.markup_in_text import BLOCK_TAGS, HIDING_TAGS

_Test = Callable[[LexborNode], bool]

_HEADING_LEVELS = {f"h{level}": level for level in range(1, 7)}


def parse_tree(html: str) -> LexborHTMLParser:
    check_markup(html)
    return LexborHTMLParser(html)


def raw_blocks(root: LexborNode | None, skip: _Test | None = None) -> Iterator[Block]:
    """Each block with its white space as written. Every line of a <pre> is a block."""
    parts: list[str] = []
    linked = 0
    # Node, the heading or <pre> around it, whether it is in a link. No node: a block ends here.
    pending: list[tuple[LexborNode | None, str, bool]] = [(None, "", False), (root, "", False)]
    part_context = ""
    while pending:
        node, context, in_link = pending.pop()
        tag = "" if node is None else node.tag or ""
        if node is not None and tag == "-text":
            parts.append(node.text_content or "")
            linked += _letter_count(parts[-1]) if in_link else 0
            part_context = context
            continue
        if (node is None or tag in BLOCK_TAGS) and parts:
            text = "".join(parts)
            share = linked / _letter_count(text) if linked else 0
            for line in text.split("\n") if part_context == "pre" else [text]:
                yield Block(line, _HEADING_LEVELS.get(part_context, 0), share)
            parts, linked = [], 0
        if node is None or tag in HIDING_TAGS or (skip and skip(node)):
            continue
        if tag in _HEADING_LEVELS or tag == "pre":
            context = tag
        elif tag == "a":
            in_link = _leads_elsewhere(node.attributes.get("href"), context)
        if tag in BLOCK_TAGS:
            pending.append((None, context, in_link))
        child = node.last_child
        while child is not None:
            pending.append((child, context, in_link))
            child = child.prev


def _leads_elsewhere(target: str | None, context: str) -> bool:
    """Headings often link to themselves."""
    return target is not None and not (context in _HEADING_LEVELS and target.startswith("#"))


def _letter_count(text: str) -> int:
    return sum(map(str.isalpha, text))


def blocks_of(root: LexborNode | None, skip: _Test | None = None) -> list[Block]:
    return [
        Block(text, block.heading, block.linked)
        for block in raw_blocks(root, skip)
        if not block.text.isspace() and (text := flowed(block.text))
    ]
