"""Finds where a text's front matter starts and ends."""

import json
import re
from contextlib import suppress
from typing import NamedTuple

from tfidf_cli.readers import limits
from tfidf_cli.readers.text.characters import unify_line_ends

_KINDS = {"---": "yaml", "+++": "toml", ";;;": "json"}
_OPENING = re.compile(
    r"\ufeff?\s*+(?:(---|\+\+\+|;;;)(yaml|toml|json)?(?:[ \t]++(?:#[^\r\n]*)?)?(?:\r\n?|\n))?"
)
_CLOSING = re.compile(r"(?<![^\r\n])(---+|\+\+\+|;;;|\.\.\.)[ \t]*(?:\r\n?|\n|\Z)")
_KEY = re.compile(r"""(?<![^\r\n])[{ \t]*+[\w"'][\w"' .-]{0,80}+[:=]""")
_USUAL_KEY = re.compile(r'(?<![^\r\n])"?(?:title|date|tags|categories|layout)"? *[:=]')
_PROSE_LINE = re.compile(r"""(?<![^\r\n])(?![\w"'-]+ *:|- )[^\s#\]}]""")
_JSON_OBJECT = re.compile(r'\{\s*"')

# Python-Markdown's meta-data extension, which Pelican and MkDocs use, reads `Key: value` lines. An
# indented line adds to the key above it, and any other line ends the header.
_REST_OF_LINE = r"[^\r\n]*+(?:\r\n?|\n|\Z)"
_HEADER = re.compile(
    rf"\ufeff?(?:---(?=\s){_REST_OF_LINE})?"
    rf"((?: {{0,3}}[A-Za-z0-9_-]++:{_REST_OF_LINE}(?:(?: {{4}}|\t)[ \t]*+\S{_REST_OF_LINE})*+)++)"
)
_HEADER_LINE = re.compile(r"^(?: {0,3}([A-Za-z0-9_-]+):|[ \t])(.*)", re.M)
_KEYS_OF_A_POST = {"date", "modified", "tags", "category", "slug", "status", "summary", "author", "authors"}


class FrontMatter(NamedTuple):
    """`text[start:end]` is the metadata without its fence lines, and `text[body:]` is what follows."""

    kind: str  # "yaml", "toml", "json", or "header" for lines of `Key: value`
    start: int
    end: int
    body: int

    def block(self, text: str) -> str:
        return unify_line_ends(text[self.start : self.end])


def find_front_matter(text: str) -> FrontMatter | None:
    """YAML, TOML or JSON. The text may have any line ends, and a byte-order mark."""
    text = text[: limits.FRONT_MATTER_CHARACTERS]
    opening = _OPENING.match(text)
    assert opening  # every part of the pattern is optional
    start, fence = opening.end(), opening[1]
    if not fence and _JSON_OBJECT.match(text, start):
        with suppress(ValueError, RecursionError):
            end = json.JSONDecoder(strict=False).raw_decode(text, start)[1]
            return FrontMatter("json", start, end, end)
        return None
    for closing in _CLOSING.finditer(text, start):
        mark = "---" if closing[1] == "..." else closing[1][:3]
        if not fence or mark == fence:
            found = FrontMatter(opening[2] or _KINDS[mark], start, closing.start(), closing.end())
            return found if _is_metadata(text[start : found.end], bool(fence)) else None
    return None


def _is_metadata(block: str, has_opening: bool) -> bool:
    """In Markdown "---" is also a rule, or the underline of a heading. Hexo may omit the opening one."""
    if not has_opening:
        return bool(_KEY.match(block) and _USUAL_KEY.search(block)) and not _PROSE_LINE.search(block)
    return not block.strip() or bool((_USUAL_KEY if block[0] in "\r\n" else _KEY).search(block))


def find_fenced(text: str) -> FrontMatter | None:
    """For a web page or plain text, where only an opening fence tells front matter from content."""
    opening = _OPENING.match(text)
    return find_front_matter(text) if opening and opening[1] else None


def find_in_markdown(text: str) -> FrontMatter | None:
    """Front matter of any form. Prose may start with "Note:", so a header needs a title and a usual key."""
    if found := find_front_matter(text):
        return found
    header = find_header(text)
    if header and not text[: header.start].strip("\ufeff"):
        keys = header_entries(header.block(text)).keys()
        return header if "title" in keys and keys & _KEYS_OF_A_POST else None
    return None


def find_header(text: str) -> FrontMatter | None:
    """The lines that Python-Markdown takes for metadata."""
    found = _HEADER.match(text, 0, limits.FRONT_MATTER_CHARACTERS)
    return FrontMatter("header", found.start(1), found.end(), found.end()) if found else None


def header_entries(block: str) -> dict[str, list[str]]:
    """Each key in lower case, with a value for each of its lines."""
    entries: dict[str, list[str]] = {}
    name = ""
    for key, value in _HEADER_LINE.findall(block):
        name = key.lower() or name
        entries.setdefault(name, []).append(value.strip())
    return entries
