"""Character-level cleaning: one spelling for look-alikes, and nothing invisible."""

import os
import re
import unicodedata

_PLAIN_ASCII = bytes(range(0x20, 0x7F)) + b"\n\t"
# Written as "one, then any more" because re scans much faster for a leading character set.
_UNUSUAL = "[^\n\t -~\u4e00-\u9fff，。、：；？！（）《》【】“”‘’—–…·]"
_UNUSUAL_RUN = re.compile(f"{_UNUSUAL}{_UNUSUAL}*")
_ESCAPE_CODE = re.compile(
    r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]+[0-~]|[0-?@-Zc])"
)
_OVERSTRIKE = re.compile(".\x08")
_WIDE_POINT_IN_NAME = re.compile("．(?<=[0-9A-Za-z]．)(?=[0-9a-z])")

# Radicals that PDFs give for ordinary characters and that NFKC leaves, or makes traditional.
_RADICALS = (
    "⺁厂 ⺇几 ⺎兀 ⺒巳 ⺓幺 ⺝月 ⺠民 ⻁虎 ⻄西 ⻅见 ⻆角 ⻉贝 ⻋车 ⻑長 ⻓长 ⻔门 ⻗雨 ⻘青 ⻙韦 ⻚页 ⻛风 "
    "⻜飞 ⻝食 ⻢马 ⻣骨 ⻤鬼 ⻥鱼 ⻦鸟 ⻧卤 ⻨麦 ⻩黄 ⻪黾 ⻬齐 ⻮齿 ⻰龙 ⻱龜 ⻳龟 ⺟母 ⼾户"
)
_WIDE_SYMBOLS = "＃＄％＆＊＋－／＝＠＼＿"
_BLANK_LETTERS = "\u034f\u115f\u1160\u3164\uffa0\ufffc\ufffe\uffff"


class _Replacements(dict[int, str]):
    """A table for str.translate that works out each character when it first meets it."""

    def __missing__(self, code: int) -> str:
        self[code] = replacement = _replacement(chr(code))
        return replacement


def _replacement(character: str) -> str:
    category = unicodedata.category(character)
    if character in "\n\t":
        return character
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


_REPLACEMENTS = _Replacements({ord(pair[0]): pair[1] for pair in _RADICALS.split()})
_REPLACEMENTS.update({0x2010: "-", 0x2011: "-"})


def unify_line_ends(text: str) -> str:
    if "\r" not in text:
        return text
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def normalise(text: str) -> str:
    """Make look-alikes plain and drop what is invisible. Tabs, spaces and line ends stay in place."""
    text = unify_line_ends(text)
    if text.isascii() and not text.encode().translate(None, _PLAIN_ASCII):
        return text
    if "\x1b" in text:
        text = _ESCAPE_CODE.sub("", text)
    if "\x08" in text:
        text = _OVERSTRIKE.sub("", text)
    if "\xad" in text:
        text = text.replace("\xad\n", "")
    text, changes = _UNUSUAL_RUN.subn(_replace_run, text)
    if not changes:
        return text
    if "．" in text:
        text = _WIDE_POINT_IN_NAME.sub(".", text)
    return unicodedata.normalize("NFC", text)


def _replace_run(run: re.Match[str]) -> str:
    # Composing sorts stacked accents in quadratic time, and no language stacks more than a few.
    text = run[0].translate(_REPLACEMENTS)
    return text if len(text) < 32 else _thin_accents(text)


def _thin_accents(text: str) -> str:
    kept, stacked = [], 0
    for character in text:
        stacked = stacked + 1 if unicodedata.category(character) == "Mn" else 0
        if stacked < 32:
            kept.append(character)
    return "".join(kept)


def one_line(text: str) -> str:
    return " ".join(normalise(text).split())


def printable(name: str) -> str:
    """A file or column name that is safe to print. Different names stay different."""
    if os.sep == "/" and "\\x" in name:
        name = name.replace("\\x", "\\x5cx")
    if name.isprintable():
        return name
    return "".join(_escaped(character) for character in name)


def _escaped(character: str) -> str:
    if character.isprintable() or unicodedata.category(character) == "Zs":
        return character
    errors = "surrogateescape" if "\udc80" <= character <= "\udcff" else "surrogatepass"
    return "".join(f"\\x{byte:02x}" for byte in character.encode("utf-8", errors))
