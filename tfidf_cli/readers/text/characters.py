"""Character-level cleaning: one spelling for look-alikes, and nothing invisible."""

import os
import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from tfidf_cli.documents import HAN

_PLAIN_ASCII = bytes(range(0x20, 0x7F)) + b"\n\t"
# Only the first Han range counts as usual, since NFKC changes some characters of the second.
_UNUSUAL = re.compile(f"[^{HAN[:3]} -~\n\t，。、：；？！“”（）《》]")
_PIECE_CHARACTERS = 50_000  # a rare character then slows only its own piece
_REPLACED_ONE_BY_ONE = 16  # beyond this many kinds of character, one str.translate is faster
_ESCAPE_CODE = re.compile(
    r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]+[0-~]|[0-?@-Zc])"
)
_WIDE = re.compile(r"[^\x00-\u2e7f]")
_SPACED_RUN = re.compile(r" [^\x00-\u2e7f] [^\x00-\u2e7f] [^\x00-\u2e7f]")
_OVERSTRIKE = re.compile(".\x08")
_WIDE_POINT_IN_NAME = re.compile("．(?<=[0-9A-Za-z]．)(?=[0-9a-z])")

# Radicals that PDFs give for ordinary characters and that NFKC leaves, or makes traditional.
_RADICALS = (
    "⺁厂 ⺇几 ⺎兀 ⺒巳 ⺓幺 ⺝月 ⺠民 ⻁虎 ⻄西 ⻅见 ⻆角 ⻉贝 ⻋车 ⻑長 ⻓长 ⻔门 ⻗雨 ⻘青 ⻙韦 "
    "⻚页 ⻛风 ⻜飞 ⻝食 ⻢马 ⻣骨 ⻤鬼 ⻥鱼 ⻦鸟 ⻧卤 ⻨麦 ⻩黄 ⻪黾 ⻬齐 ⻮齿 ⻰龙 ⻱龜 ⻳龟 ⺟母 ⼾户"
)
_LOOK_ALIKES = {pair[0]: pair[1] for pair in _RADICALS.split()} | {"\u2010": "-", "\u2011": "-", "µ": "µ"}
_WIDE_SYMBOLS = "＃＄％＆＊＋－／＝＠＼＿"
_BLANK_LETTERS = "\u034f\u115f\u1160\u3164\uffa0\ufffc\ufffe\uffff"


@lru_cache(maxsize=65536)
def _replacement(character: str) -> str:
    category = unicodedata.category(character)
    if character in _LOOK_ALIKES:
        return _LOOK_ALIKES[character]
    if character in "\v\f\x85\u2028\u2029":
        return "\n"
    if character.isspace() or category == "Co":  # private use: bullets and icons of symbol fonts
        return " "
    if category in ("Cc", "Cf", "Cs") or character in _BLANK_LETTERS:
        return ""
    if category == "Mn" and "VARIATION SELECTOR" in unicodedata.name(character, ""):
        return ""
    is_letter_or_digit = category[0] == "L" or category in ("Nd", "Nl") or "⼀" <= character <= "⿕"
    is_raised = unicodedata.decomposition(character).startswith(("<super>", "<sub>"))
    if (is_letter_or_digit and not is_raised) or character in _WIDE_SYMBOLS:
        return unicodedata.normalize("NFKC", character)
    return character


def unify_line_ends(text: str) -> str:
    if "\r" not in text:
        return text
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def normalise(text: str) -> str:
    """Make look-alikes plain and drop what is invisible. Tabs, spaces and line ends stay in place."""
    text = unify_line_ends(text)
    if len(text) <= _PIECE_CHARACTERS:
        return _normalise_piece(text)
    return "".join(map(_normalise_piece, pieces(text, "\n", _PIECE_CHARACTERS)))


def pieces(text: str, boundary: str, size: int) -> Iterator[str]:
    """Parts of at least `size` characters, each ending after a boundary."""
    start = 0
    while start < len(text):
        end = text.find(boundary, start + size) + 1 or len(text)
        yield text[start:end]
        start = end


def _normalise_piece(text: str) -> str:
    unusual = _unusual_characters(text)
    if not unusual:
        return text
    if "\x1b" in unusual:
        text = _ESCAPE_CODE.sub("", text)
    if "\x08" in unusual:
        text = _OVERSTRIKE.sub("", text)
    if "\xad" in unusual:
        text = text.replace("\xad\n", "")
    changes = {old: new for old in unusual if (new := _replacement(old)) != old}
    if len(changes) > _REPLACED_ONE_BY_ONE:
        text = text.translate(str.maketrans(changes))
    else:
        for old, new in changes.items():
            text = text.replace(old, new)
    if "．" in unusual:
        text = _WIDE_POINT_IN_NAME.sub(".", text)
    accents = "".join(c for c in unusual.union(*changes.values()) if unicodedata.category(c) == "Mn")
    return _composed(text, accents) if accents else text


def _unusual_characters(text: str) -> set[str]:
    """All but plain ASCII and common Chinese, found without a Python step for each character."""
    return set(_UNUSUAL.findall(_without_ascii(text)))


def _without_ascii(text: str) -> str:
    """Shortens English for a search. Text that starts in Chinese would gain nothing, and is left whole."""
    if not text[:3].isascii():
        return text
    return (
        text.encode("utf-8", "surrogatepass").translate(None, _PLAIN_ASCII).decode("utf-8", "surrogatepass")
    )


def _composed(text: str, accents: str) -> str:
    # Composing sorts stacked accents in quadratic time, and no language stacks more than a few.
    if len(text) > 1000:
        accent = f"[{''.join(sorted(accents))}]"
        text = re.sub(f"({accent}{{30}}){accent}+", r"\1", text)
    return unicodedata.normalize("NFC", text)


def join_spaced_han(text: str) -> str:
    """OCR, and letter-spaced headings, put a space after each Chinese character. Spaces are single."""
    if text.isascii() or not (_WIDE.search(_without_ascii(text)) and _SPACED_RUN.search(text)):
        return text
    return "\n".join(map(_joined_line, text.split("\n")))


def _joined_line(line: str) -> str:
    """Text that is already cut into words has many characters side by side, and keeps its spaces."""
    joined, spaces = re.subn(f"(?<=[{HAN}，。、；：？！]) (?=[{HAN}，。、；：？！])", "", line)
    return joined if spaces > 4 * len(re.findall(f"[{HAN}]{{2}}", line)) else line


def one_line(text: str) -> str:
    return " ".join(normalise(text).split())


def printable(name: str) -> str:
    """A file or column name that is safe to print. Different names stay different."""
    if os.sep == "/" and "\\x" in name:
        name = name.replace("\\x", "\\x5cx")
    return name if name.isprintable() else "".join(map(_escaped, name))


def _escaped(character: str) -> str:
    if character.isprintable() or unicodedata.category(character) == "Zs":
        return character
    errors = "surrogateescape" if "\udc80" <= character <= "\udcff" else "surrogatepass"
    return "".join(f"\\x{byte:02x}" for byte in character.encode("utf-8", errors))
