"""An HTML tree as blocks of text: broken at block tags, never at inline ones."""

import re
from collections import Counter
from collections.abc import Collection, Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from tfidf_cli.documents import TfidfError
from tfidf_cli.readers import limits
from tfidf_cli.readers.blocks import Block, flowed
from tfidf_cli.readers.markup_in_text import BLOCK_TAGS, HIDING_TAGS

_UNSEEN_TAGS = HIDING_TAGS | {"head", "noframes", "noscript", "rp", "rt"}
_HEADING_LEVELS = {f"h{level}": level for level in range(1, 7)}
_TAG = re.compile(r"<(/?)([a-zA-Z][^\s/<>]*)")
_NEVER_NESTED = frozenset(
    "a area base br col dd dt embed hr img input li link meta option p param source td th tr track wbr".split()  # noqa: SIM905
)


def parse_tree(html: str) -> LexborHTMLParser:
    _check_limits(html)
    return LexborHTMLParser(html)


def _check_limits(html: str) -> None:
    """Building a tree takes time in the square of its depth, so the depth is estimated first."""
    brackets = html.count("<")
    if brackets <= limits.HTML_DEPTH:
        return
    if brackets > limits.HTML_TAGS:
        raise TfidfError(f"the markup has more than the limit of {limits.HTML_TAGS:,} tags")
    stack: list[str] = []
    open_tags: Counter[str] = Counter()
    for match in _TAG.finditer(html):
        name = match[2].lower()
        if match[1]:
            while open_tags[name]:
                closed = stack.pop()
                open_tags[closed] -= 1
                if closed == name:
                    break
        elif name not in _NEVER_NESTED:
            stack.append(name)
            open_tags[name] += 1
            if len(stack) > limits.HTML_DEPTH:
                raise TfidfError(f"HTML is nested deeper than the limit of {limits.HTML_DEPTH:,} levels")


def raw_blocks(root: LexborNode | None, skip: Collection[str] = ()) -> Iterator[Block]:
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
        if node is None or tag in _UNSEEN_TAGS or tag in skip:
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


def blocks_of(root: LexborNode | None, skip: Collection[str] = ()) -> list[Block]:
    return [
        Block(text, block.heading, block.linked)
        for block in raw_blocks(root, skip)
        if not block.text.isspace() and (text := flowed(block.text))
    ]
