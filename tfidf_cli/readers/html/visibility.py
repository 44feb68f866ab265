"""Removes the elements that a browser would not draw."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from tfidf_cli.documents import TfidfError
from tfidf_cli.readers import hidden as kinds
from tfidf_cli.readers import limits
from tfidf_cli.readers.hidden import Hidden
from tfidf_cli.readers.html.styles import Rule, inline_rules, rules_in
from tfidf_cli.readers.html.tree import parse_tree, raw_blocks

# The browser's own rules, which any other outranks. A search of the page opens what is "until-found".
_BUILT_IN = Rule('[hidden]:not([hidden="until-found"]), dialog:not([open]), datalist', "display", True, (-1,))
_NAMES = re.compile(r"""\b(?:class|id)\s*=\s*("[^"]*"|'[^']*'|[^\s>]+)""", re.I)
_NAME_IN_SELECTOR = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|[.#]([\w-]++)(?!\\)")


def visible_tree(html: str, hidden: Hidden, linked_sheets: Sequence[str] = ()) -> LexborHTMLParser:
    tree = parse_tree(html)
    if hidden.is_read or not tree.body:
        return tree
    sheets = [(sheet, "") for sheet in linked_sheets]
    sheets += [
        (node.text(), node.attributes.get("media") or "") for node in tree.css("style:not(noscript style)")
    ]
    unseen = _unseen(tree, _rules_for(html, sheets))
    for node, text in _outermost(tree, unseen) if unseen else ():
        hidden.leaves_out(kinds.TEXT, text)
        node.decompose()
    return tree


def _rules_for(html: str, sheets: Sequence[tuple[str, str]]) -> list[Rule]:
    """Most of a site's rules are for classes that this page does not have, and each costs a search."""
    rules = [rule for sheet, media in sheets for rule in rules_in(sheet, media)]
    if not any(rule.hides for rule in rules):
        return [_BUILT_IN]
    names = {"", *(name for value in _NAMES.findall(html) for name in value.strip("\"'").split())}
    rules = [rule for rule in rules if names.issuperset(_NAME_IN_SELECTOR.findall(rule.selector))]
    if len(rules) * html.count("<") > limits.HTML_RULES_BY_TAGS:
        raise TfidfError("it has too many style rules for its size to tell what is shown; try --read-hidden")
    return [_BUILT_IN, *rules]


def _unseen(tree: LexborHTMLParser, rules: Sequence[Rule]) -> set[int]:
    """The `mem_id` of each element for which a rule that hides it wins."""
    matches = [
        (node.mem_id, rule)
        for node in tree.css("[style]")
        for rule in inline_rules(node.attributes["style"] or "")
    ]
    for rule in rules:
        with suppress(SelectolaxError):  # a browser too passes over a selector that it does not know
            matches += ((node.mem_id, rule) for node in tree.css(rule.selector))
    # The sort is stable, so the later of two equal rules wins.
    winners = {(node, rule.property): rule for node, rule in sorted(matches, key=lambda match: match[1].rank)}
    return {node for (node, _), rule in winners.items() if rule.hides}


def _outermost(tree: LexborHTMLParser, unseen: set[int]) -> Iterator[tuple[LexborNode, str]]:
    """The elements to remove, with their text.

    Some sites, WeChat among them, hide the whole article until a script has laid it out. So an element is
    kept if it holds most of the page's text and a script names it. The body is always kept.
    """
    assert tree.body
    scripts = "".join(node.text() for node in tree.css("script"))
    page_size = len(_text_of(tree.body)) if scripts else 0
    pending = list(tree.body.iter())
    while pending:
        node = pending.pop()
        if node.mem_id in unseen:
            text = _text_of(node)
            if not (node.id and 2 * len(text) > page_size and node.id in scripts):
                yield node, text
                continue
        pending += node.iter()


def _text_of(node: LexborNode) -> str:
    return "".join(block.text.strip() for block in raw_blocks(node))
