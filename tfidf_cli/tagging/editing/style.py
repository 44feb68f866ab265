"""How a file writes its tags, and the pieces of syntax that YAML and TOML share."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from tfidf_cli.sites.tag_values import SEPARATOR

Span = tuple[int, int]
# What YAML 1.1 and 1.2 both read as text without quotes, also inside [...].
_PLAIN = re.compile(r"(?!(?:y|n|yes|no|on|off|true|false|null)\Z)[^\W\d_](?:[\w .+/-]*[\w.+])?", re.I)
_LINE_END = re.compile(r"\r\n?|\n")
_REST_OF_LINE = re.compile(r"[^\r\n]*")
_COMMA = re.compile(r"[ \t]*,")


@dataclass(frozen=True)
class Style:
    kind: str  # "yaml" or "toml"
    path: tuple[str, ...]  # the key, after that of its table if it is in one
    form: str = "flow"  # "flow" for [a, b]; "block" for one a line; "string" for "a, b"
    quote: str = ""
    separator: str = ", "
    bullet: str = "  - "  # what starts a line of a block, after the key's own indent
    ascii_only: bool = False  # for a file whose encoding lacks a tag's characters

    def item(self, text: str) -> str:
        quote = self.quote or '"' * (self.kind == "toml")
        if text.isprintable() and (text.isascii() or not self.ascii_only):
            if not quote and _PLAIN.fullmatch(text):
                return text
            if quote == "'" and "'" not in text:
                return f"'{text}'"
        return f'"{"".join(map(self._escaped, text))}"'

    def _escaped(self, character: str) -> str:
        if character in '"\\':
            return f"\\{character}"
        if character.isprintable() and (character.isascii() or not self.ascii_only):
            return character
        return f"\\u{ord(character):04x}" if ord(character) < 0x10000 else f"\\U{ord(character):08x}"

    def inline(self, tags: Sequence[str]) -> str:
        """A whole value on one line."""
        if self.form == "string" and self.can_join(tags):
            text = self.separator.join(tags)
            bare = self.kind == "yaml" and not self.quote and all(self.item(tag) == tag for tag in tags)
            return text if bare else self.item(text)
        return f"[{(self.separator if self.form == 'flow' else ', ').join(map(self.item, tags))}]"

    def can_join(self, tags: Sequence[str]) -> bool:
        """Whether the tags would be read back from one string."""
        ambiguous = self.separator.isspace() or len(tags) == 1
        return not any(
            SEPARATOR.search(tag) or tag.startswith("[") or (ambiguous and len(tag.split()) > 1)
            for tag in tags
        )


def quote_of(written: str) -> str:
    return written[0] if written.startswith(("'", '"')) else ""


def separator_of(text: str, at_spaces: bool) -> str:
    """What stands between the tags of a string."""
    found = re.search(f" ?{SEPARATOR.pattern} ?", text.strip().replace("\n", " "))
    return found[0] if found else " " if at_spaces else ", "


def comma_of(block: str, items: Sequence[Span]) -> str:
    return "," if len(items) > 1 and block[items[0][1] : items[1][0]] == "," else ", "


def newline_of(text: str) -> str:
    found = _LINE_END.search(text)
    return found[0] if found else "\n"


def line_start(text: str, at: int) -> int:
    return max(text.rfind("\n", 0, at), text.rfind("\r", 0, at)) + 1


def line_end(text: str, at: int) -> int:
    rest = _REST_OF_LINE.match(text, at)
    return rest.end() if rest else at


def inserted(text: str, at: int, addition: str) -> str:
    return text[:at] + addition + text[at:]


def with_lines(block: str, after: int, lines: Sequence[str], newline: str) -> str:
    """New lines below the last text before `after`, or at the top if there is none."""
    if at := len(block[:after].rstrip()):
        return inserted(block, line_end(block, at), "".join(newline + line for line in lines))
    return "".join(line + newline for line in lines) + block


def extended_list(block: str, span: Span, items: Sequence[Span], tags: Sequence[str], style: Style) -> str:
    """`span` is a list in brackets. If its last item has a line of its own, so has each new one."""
    new = list(map(style.item, tags))
    if not items:
        return inserted(block, span[0] + 1, style.separator.join(new))
    start, end = items[-1]
    indent = block[line_start(block, start) : start]
    if indent.strip():
        return inserted(block, end, "".join(style.separator + item for item in new))
    lines = ",".join(newline_of(block) + indent + item for item in new)
    if line_end(block, end) >= span[1]:
        return inserted(block, end, f",{lines}")
    if _COMMA.match(block, end):
        return inserted(block, line_end(block, end), f"{lines},")
    return inserted(inserted(block, line_end(block, end), lines), end, ",")
