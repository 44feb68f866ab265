"""The rules of a page's style sheets that show or hide elements."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.S)
_BLOCK_EDGE = re.compile(r"([^{}]*+)([{}]|\Z)")
_DECLARATION = re.compile(r"(?:^|;)\s*+(display|visibility)\s*+:\s*+([\w-]++)\s*+(!\s*important)?", re.I)
_SELECTOR = re.compile(r"(?:[^,()\[\]]++|\([^()]*+\)|\[[^\[\]]*+\])++")
_LONGEST_SELECTOR = 1000  # characters
_HIDING_VALUES = ("none", "hidden", "collapse")
# These say what happens under the pointer, or to a part of an element that is not its text.
_PASSING_STATE = re.compile(r"::|:(?:hover|focus|active|target|before|after|first-l)")
_FOR_EVERY_SCREEN = re.compile(
    r"\s*(?:@layer\b.*|(?:@media\s+)?(?:only\s+)?(?:screen|all)(?:\s*,.*)?|)\s*", re.I | re.S
)


class Rule(NamedTuple):
    """Where rules disagree about a property of an element, that with the highest `rank` wins."""

    selector: str
    property: str
    hides: bool
    rank: tuple[int, ...]


def inline_rules(style: str) -> Iterator[Rule]:
    """Those of a `style` attribute, which outrank any selector."""
    for name, value, important in _DECLARATION.findall(_COMMENT.sub("", style)):
        yield Rule("", name.lower(), value.lower() in _HIDING_VALUES, (bool(important), 1))


def rules_in(sheet: str, media: str = "") -> Iterator[Rule]:
    """What is hidden only on some screens is seen on the others, so such a rule can show but not hide."""
    around: list[str] = [media]
    conditions = int(not _FOR_EVERY_SCREEN.fullmatch(media))
    for text, edge in _BLOCK_EDGE.findall(_COMMENT.sub("", sheet)):
        if edge == "{":
            conditions += len(around) > 1 and not _FOR_EVERY_SCREEN.fullmatch(around[-1])
            around.append(text.rpartition(";")[2].strip())
        elif len(around) > 1:
            selectors = around.pop()
            is_for_paper = "print" in around[-1] and "screen" not in around[-1]
            for rule in () if is_for_paper else inline_rules(text):
                if not (rule.hides and conditions):
                    yield from _for_each_selector(selectors, rule)
            conditions -= len(around) > 1 and not _FOR_EVERY_SCREEN.fullmatch(around[-1])


def _for_each_selector(selectors: str, rule: Rule) -> Iterator[Rule]:
    for selector in map(str.strip, _SELECTOR.findall(selectors)):
        if 0 < len(selector) <= _LONGEST_SELECTOR and not _PASSING_STATE.search(selector):
            # Its specificity: the numbers of ids, of classes and their like, and of tag names.
            counts = (
                len(re.findall(pattern, selector)) for pattern in ("#", r"[.\[:]", r"(?:^|[\s>+~])[a-zA-Z]")
            )
            yield rule._replace(selector=selector, rank=(rule.rank[0], 0, *counts))
