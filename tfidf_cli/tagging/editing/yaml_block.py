"""Finds the tags in YAML front matter by the parser's positions, and splices new ones in."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import yaml

from tfidf_cli.documents import TfidfError
from tfidf_cli.sites.tag_values import split
from tfidf_cli.tagging.editing import style as syntax
from tfidf_cli.tagging.editing.style import Span, Style


class YamlBlock:
    def __init__(self, block: str, path: tuple[str, ...]) -> None:
        self._block, self._path = block, path
        try:
            node = yaml.compose(block, yaml.BaseLoader)
        except (yaml.YAMLError, RecursionError) as error:
            mark = getattr(error, "problem_mark", None)
            place = f" (its line {mark.line + 1})" if mark else ""
            raise TfidfError(f"its front matter is not valid YAML{place}") from None
        # The deepest part of the path that is there: its key and its value.
        self._key: Any = None
        self._value: Any = node
        self._depth = 0
        for name in path:
            entries = self._value.value if isinstance(self._value, yaml.MappingNode) else []
            found = [entry for entry in entries if entry[0].value == name]
            if len(found) > 1:
                raise TfidfError(f"its front matter has {name!r} twice")
            if not found:
                break
            self._depth += 1
            self._key, self._value = found[0]

    def _span(self, node: Any) -> Span:
        return node.start_mark.index, node.end_mark.index

    def style(self, at_spaces: bool) -> Style | None:
        """None if the block has no tags to show a style."""
        node, block = self._value, self._block
        if self._depth < len(self._path) or isinstance(node, yaml.MappingNode):
            return None
        if isinstance(node, yaml.ScalarNode):
            if len(split(node.value, at_spaces)) < 2:
                return None
            separator = syntax.separator_of(node.value, at_spaces)
            return Style("yaml", self._path, "string", syntax.quote_of(node.style or ""), separator)
        items = [item for item in node.value if isinstance(item, yaml.ScalarNode) and item.value]
        if not items:
            return None
        # One bare item shows that the others are quoted only because they must be.
        quote = min(syntax.quote_of(item.style or "") for item in items)
        if node.flow_style:
            return Style(
                "yaml", self._path, "flow", quote, syntax.comma_of(block, list(map(self._span, items)))
            )
        start = items[-1].start_mark.index
        bullet = block[syntax.line_start(block, start) + self._key.start_mark.column : start]
        return Style("yaml", self._path, "block", quote, bullet=bullet if bullet.strip() == "-" else "  - ")

    def edits(self, old: Sequence[str], new: Sequence[str], style: Style, newline: str) -> Iterator[str]:
        """Blocks that may have the new tags. The caller checks which one does."""
        block, node = self._block, self._value
        if self._depth < len(self._path):
            yield from self._with_new_key(new, style, newline)
            return
        start, end = self._span(node)
        indent = " " * self._key.start_mark.column
        if isinstance(node, yaml.SequenceNode) and node.flow_style:
            style = style if style.form == "flow" else replace(style, separator=", ")
            yield syntax.extended_list(block, (start, end), list(map(self._span, node.value)), new, style)
        elif isinstance(node, yaml.SequenceNode):
            bullet = " " * node.start_mark.column + style.bullet.lstrip()
            lines = [bullet + style.item(tag) for tag in new]
            yield syntax.with_lines(block, self._span(node.value[-1])[1], lines, newline)
        elif isinstance(node, yaml.ScalarNode) and node.style not in ("|", ">"):
            if style.form == "block":
                start = len(block[:start].rstrip(" \t")) if start < end else start
                lines = [indent + style.bullet + style.item(tag) for tag in (*old, *new)]
                yield syntax.with_lines(block[:start] + block[end:], start, lines, newline)
            else:
                yield block[:start] + " " * (start == end) + style.inline([*old, *new]) + block[end:]

    def _with_new_key(self, tags: Sequence[str], style: Style, newline: str) -> Iterator[str]:
        key = Style("yaml", (), ascii_only=style.ascii_only).item
        *tables, name = map(key, self._path[self._depth :])
        if style.form == "block":
            lines = [f"{name}:", *(style.bullet + style.item(tag) for tag in tags)]
        else:
            lines = [f"{name}: {style.inline(tags)}"]
        for table in reversed(tables):
            lines = [f"{table}:", *(f"  {line}" for line in lines)]
        siblings = self._value.value if isinstance(self._value, yaml.MappingNode) else []
        column = siblings[0][0].start_mark.column if siblings else 2 * self._depth
        lines = [" " * column + line for line in lines]
        if self._key:
            yield syntax.with_lines(self._block, self._span(self._key)[1], lines, newline)
            return
        yield syntax.with_lines(self._block, len(self._block), lines, newline)
        yield self._block + "".join(line + newline for line in lines)  # blank lines may belong to a text
