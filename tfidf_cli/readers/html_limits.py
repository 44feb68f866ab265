"""Measure HTML before parsing: building a tree takes time in the square of its depth."""

import re
from collections import Counter

from tfidf_cli.documents import TfidfError
from tfidf_cli.readers import limits
from tfidf_cli.readers.markup_in_text import BLOCK_TAGS, tag_names

_TAG = re.compile(
    r"<(?:!--.*?(?:-->|\Z)|(script|style)\b.*?(?:</\1|\Z)|(/?)([a-z][^\s/<>]*+)([^<>]*+))", re.I | re.S
)
_LONG_TAG = re.compile(rf"<[a-zA-Z][^<>]{{{2 * limits.HTML_ATTRIBUTES},}}+>")
_QUOTED = re.compile("\"[^\"]*\"|'[^']*'")
_NEVER_NESTED = tag_names("a area base br col embed hr img input link meta param source wbr")
# Tags that the next of their kind closes.
_KINDS = {
    "p": "p",
    "li": "li",
    "dd": "dd",
    "dt": "dd",
    "td": "td",
    "th": "td",
    "tr": "tr",
    "option": "option",
}
# Left open, each distinct one of these is copied into every later paragraph.
_FORMATTING_TAGS = tag_names("b big code em font i s small strong tt u")


def check_markup(html: str) -> None:
    brackets = html.count("<")
    limits.check_tag_count(brackets)
    if brackets > limits.HTML_DEPTH and _is_too_deep(html):
        raise TfidfError(f"the markup is nested deeper than the limit of {limits.HTML_DEPTH:,} levels")
    for tag in _LONG_TAG.finditer(html):
        if _QUOTED.sub("", tag[0]).count("=") > limits.HTML_ATTRIBUTES:
            raise TfidfError(f"a tag has more than the limit of {limits.HTML_ATTRIBUTES:,} attributes")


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
