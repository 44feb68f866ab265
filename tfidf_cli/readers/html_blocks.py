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


def raw_blocks(root: LexborNode | None, skip: Collection[str] = ()) -> Iterator[tuple[str, str]]:
    """Each block's text as written, with the tag of the heading or <pre> around it, if any."""
    parts: list[str] = []
    pending: list[tuple[LexborNode | None, str]] = [(root, "")]  # None: a block ends here
    while pending:
        node, context = pending.pop()
        tag = (node.tag or "") if node else ""
        if node and tag == "-text":
            parts.append(node.text_content or "")
            continue
        if (node is None or tag in BLOCK_TAGS) and parts:
            yield "".join(parts), context
            parts = []
        if node is None or tag in _UNSEEN_TAGS or tag in skip:
            continue
        if tag in _HEADING_LEVELS or tag == "pre":
            context = tag
        if tag in BLOCK_TAGS:
            pending.append((None, context))
        child = node.last_child
        while child is not None:
            pending.append((child, context))
            child = child.prev
    if parts:
        yield "".join(parts), ""


def blocks_of(root: LexborNode | None, skip: Collection[str] = ()) -> list[Block]:
    blocks = []
    for text, context in raw_blocks(root, skip):
        if not text.isspace():
            lines = text.split("\n") if context == "pre" else [text]
            blocks += [Block(flowed(line), _HEADING_LEVELS.get(context, 0)) for line in lines]
    return [block for block in blocks if block.text]
