"""Finds the tags in TOML front matter, and splices new ones in.

tomllib gives no positions, so the block is cut into tokens once it is known to be valid.
"""

import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tfidf_cli.documents import TfidfError
from tfidf_cli.sites.tag_values import split
from tfidf_cli.tagging.editing import style as syntax
from tfidf_cli.tagging.editing.style import Span, Style

_TOKEN = re.compile(
    r'"""(?:[^"\\]|\\.|""?(?!"))*+"{3,5}|' + r"'''.*?'{3,5}|"  # strings of several lines
    r""""(?:[^"\\]|\\.)*+"|'[^']*'|#[^\r\n]*|[^\s\[\]{}=,#"']+|\S""",
    re.S,
)
_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")


class TomlBlock:
    def __init__(self, block: str, path: tuple[str, ...]) -> None:
        self._block, self._path = block, path
        try:
            tomllib.loads(block)
        except (ValueError, RecursionError):
            raise TfidfError("its front matter is not valid TOML") from None
        self._value: list[Span] = []  # the tokens of the tags' value
        self._headers: dict[tuple[str, ...], Span] = {}
        self._top_end = 0  # where the last entry before the first table ends
        self._tokens = [found.span() for found in _TOKEN.finditer(block) if found[0][0] != "#"]
        at, table = 0, tuple[str, ...]()
        while at < len(self._tokens):
            if self._text(at) == "[":
                end = self._after_value(at)
                table = self._key(at, end)
                self._headers.setdefault(table, (self._tokens[at][0], self._tokens[end - 1][1]))
                at = end
            else:
                at = self._entry(at, table)
                self._top_end = self._top_end if table else self._tokens[at - 1][1]

    def _text(self, at: int) -> str:
        return self._block[slice(*self._tokens[at])] if at < len(self._tokens) else ""

    def _key(self, first: int, end: int) -> tuple[str, ...]:
        parts = (self._text(at) for at in range(first, end))
        names = (name for part in parts for name in ([part[1:-1]] if part[0] in "\"'" else part.split(".")))
        return tuple(name for name in names if name not in ("", "[", "]"))

    def _entry(self, first: int, table: tuple[str, ...]) -> int:
        """Reads `key = value`, and returns the token after it."""
        equals = next(at for at in range(first, len(self._tokens)) if self._text(at) == "=")
        path, end = table + self._key(first, equals), self._after_value(equals + 1)
        if path == self._path:
            self._value = self._tokens[equals + 1 : end]
        elif self._text(equals + 1) == "{" and path == self._path[:-1]:
            at = equals + 2
            while at < end - 1:
                at = self._entry(at, path) + 1
        return end

    def _after_value(self, at: int) -> int:
        depth = 0
        while True:
            depth += (self._text(at) in ("[", "{")) - (self._text(at) in ("]", "}"))
            at += 1
            if not depth:
                return at + bool(re.match(r"\d\d:", self._text(at)))  # a date's time may follow a space

    def _items(self) -> list[Span]:
        return [span for span in self._value[1:-1] if self._block[slice(*span)] != ","]

    def style(self, at_spaces: bool) -> Style | None:
        """None if the block has no tags to show a style."""
        block, items = self._block, self._items()
        if items:
            quote = syntax.quote_of(block[slice(*items[0])])
            return Style("toml", self._path, "flow", quote, syntax.comma_of(block, items))
        written = block[slice(*self._value[0])] if self._value else ""
        if len(split(written[1:-1], at_spaces)) < 2:
            return None
        separator = syntax.separator_of(written, at_spaces)
        return Style("toml", self._path, "string", syntax.quote_of(written), separator)

    def edits(self, old: Sequence[str], new: Sequence[str], style: Style, newline: str) -> Iterator[str]:
        """Blocks that may have the new tags. The caller checks which one does."""
        block = self._block
        if self._value:
            start, end = self._value[0][0], self._value[-1][1]
            if block[start] == "[":
                style = style if style.form == "flow" else replace(style, separator=", ")
                yield syntax.extended_list(block, (start, end), self._items(), new, style)
            else:
                yield block[:start] + style.inline([*old, *new]) + block[end:]
            return
        quoted = replace(style, quote='"').item
        *tables, name = (key if _BARE_KEY.fullmatch(key) else quoted(key) for key in self._path)
        entry = f"{name} = {style.inline(new)}"
        if header := self._headers.get(self._path[:-1]):
            yield syntax.with_lines(block, header[1], [entry], newline)
        elif tables:
            yield syntax.with_lines(block, len(block), [f"[{'.'.join(tables)}]", entry], newline)
        yield syntax.with_lines(block, self._top_end, [".".join([*tables, entry])], newline)
