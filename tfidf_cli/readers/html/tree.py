"""Parse HTML within the limits, and cut the tree into blocks of text at its block tags."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import count

from selectolax.lexbor import LexborHTMLParser, LexborNode

from tfidf_cli.documents import TfidfError
from tfidf_cli.readers import limits
from tfidf_cli.readers.html.tags import BLOCK_TAGS, HIDING_TAGS, tag_names
from tfidf_cli.readers.text.blocks import Block, flowed

_Test = Callable[[LexborNode], bool]

_HEADING_LEVELS = {f"h{level}": level for level in range(1, 7)}
# Only the outermost table or listing counts in `Block.within`, and only that table's own rows.
_GROUP_DEPTHS = {"table": 0, "pre": 0, "tr": 1}
_TAG = re.compile(
    r"<(?:!--.*?(?:-->|\Z)|(script|style)\b.*?(?:</\1|\Z)|(/?)([a-z][^\s/<>]*+)([^<>]*+))", re.I | re.S
)
_LONG_TAG = re.compile(rf"<[a-zA-Z][^<>]{{{2 * limits.HTML_ATTRIBUTES},}}+>")
_QUOTED = re.compile("\"[^\"]*\"|'[^']*'")
_NEVER_NESTED = tag_names("a area base br col embed hr img input link meta param source wbr")
# Tags that the next of their kind closes.
_KINDS = {name: name for name in ("p", "li", "dd", "td", "tr", "option")} | {"dt": "dd", "th": "td"}
# Left open, each distinct one of these is copied into every later paragraph.
_FORMATTING_TAGS = tag_names("b big code em font i s small strong tt u")


def raw_blocks(
    root: LexborNode | None, skip: _Test | None = None, is_code: _Test | None = None
) -> Iterator[Block]:
    """Each block with its white space as written. Every line of a <pre> is a block, unless it `is_code`."""
    parts: list[str] = []
    linked, numbers = 0, count()
    # Node, the heading or <pre> around it, whether it is in a link, and its `Block.within`.
    # No node: a block ends here.
    pending: list[tuple[LexborNode | None, str, bool, tuple[int, ...]]] = [
        (None, "", False, ()),
        (root, "", False, ()),
    ]
    part_context, part_within = "", tuple[int, ...]()
    while pending:
        node, context, in_link, within = pending.pop()
        tag = "" if node is None else node.tag or ""
        if node is not None and tag == "-text":
            parts.append(node.text_content or "")
            linked += _letter_count(parts[-1]) if in_link else 0
            part_context, part_within = context, within
            continue
        if (node is None or tag in BLOCK_TAGS) and parts:
            text = "".join(parts)
            share = linked / _letter_count(text) if linked else 0
            for line in text.split("\n") if part_context == "pre" else [text]:
                yield Block(line, _HEADING_LEVELS.get(part_context, 0), share, part_within)
            parts, linked = [], 0
        if node is None or tag in HIDING_TAGS or (skip and skip(node)):
            continue
        if tag == "pre" and is_code and is_code(node):
            yield Block(node.text(), is_code=True)
            continue
        if _GROUP_DEPTHS.get(tag) == len(within):
            within = (*within, next(numbers))
        if tag in _HEADING_LEVELS or tag == "pre":
            context = tag
        elif tag == "a":
            target = node.attributes.get("href")  # a heading's link to itself does not count
            in_link = target is not None and not (context in _HEADING_LEVELS and target.startswith("#"))
        if tag in BLOCK_TAGS:
            pending.append((None, context, in_link, within))
        child = node.last_child
        while child is not None:
            pending.append((child, context, in_link, within))
            child = child.prev


def _letter_count(text: str) -> int:
    return sum(map(str.isalpha, text))


def blocks_of(root: LexborNode | None, skip: _Test | None = None) -> list[Block]:
    return [
        Block(text, block.heading, block.linked, block.within)
        for block in raw_blocks(root, skip)
        if not block.text.isspace() and (text := flowed(block.text))
    ]


def parse_tree(html: str) -> LexborHTMLParser:
    """Building a tree takes time in the square of its depth, so measure the depth first."""
    brackets = html.count("<")
    limits.check_tag_count(brackets)
    if brackets > limits.HTML_DEPTH and _is_too_deep(html):
        raise TfidfError(f"the markup is nested deeper than the limit of {limits.HTML_DEPTH:,} levels")
    for tag in _LONG_TAG.finditer(html):
        if _QUOTED.sub("", tag[0]).count("=") > limits.HTML_ATTRIBUTES:
            raise TfidfError(f"a tag has more than the limit of {limits.HTML_ATTRIBUTES:,} attributes")
    return LexborHTMLParser(html)


class _OpenTags:
    """A rough model of the parser's stack: blocks, each with the inline tags open inside it."""

    def __init__(self) -> None:
        self.depth = 0
        self._blocks: list[tuple[str, Counter[str]]] = [("", Counter())]
        self._open_blocks: Counter[str] = Counter()

    def open(self, name: str) -> None:
        if name in BLOCK_TAGS and self._blocks[-1][0] == "p":
            self._pop()
        if name == "tr" and self._blocks[-1][0] == "td":
            self._pop()
        if self._blocks[-1][0] == _KINDS.get(name):
            self._pop()
        self.depth += 1
        if name in BLOCK_TAGS:
            self._blocks.append((_KINDS.get(name, name), Counter()))
            self._open_blocks[self._blocks[-1][0]] += 1
        else:
            self._blocks[-1][1][name] += 1

    def close(self, name: str) -> None:
        name = _KINDS.get(name, name)
        inline = self._blocks[-1][1]
        if self._open_blocks[name]:
            while self._pop() != name:
                pass
        elif inline[name]:
            inline[name] -= 1
            self.depth -= 1

    def _pop(self) -> str:
        name, inline = self._blocks.pop()
        self._open_blocks[name] -= 1
        self.depth -= 1 + inline.total()
        return name


def _is_too_deep(html: str) -> bool:
    tags = _OpenTags()
    formatting: dict[tuple[str, str], None] = {}
    for _, is_closing, written_name, attributes in map(re.Match.groups, _TAG.finditer(html)):
        name = (written_name or "").lower()
        if not name or name in _NEVER_NESTED or (attributes.endswith("/") and name not in BLOCK_TAGS):
            continue
        if is_closing:
            tags.close(name)
            if name in _FORMATTING_TAGS and formatting:
                formatting.popitem()
        else:
            tags.open(name)
            if name in _FORMATTING_TAGS:
                formatting[name, attributes] = None
            if max(tags.depth, len(formatting)) > limits.HTML_DEPTH:
                return True
    return False
