"""Undo hard wrapping: decide which line ends are only the margin, and rejoin the words they split."""

import math
import re
from itertools import count
from string import ascii_lowercase, ascii_uppercase

from tfidf_cli.documents import HAN
from tfidf_cli.readers.text.characters import pieces

# Marks a hyphen at a line end until `resolve_hyphens` decides on it. Normalised text has none.
LINE_END_HYPHEN = "\xad"
SENTENCE_ENDS = frozenset(".!?:;。！？：；…")
CLOSERS = "\"'”’)）」』]】"

_NARROWEST_MARGIN = 20
_WIDEST_MARGIN = 200
_CLAUSE_COLUMNS = 25
_FULL = 0.8  # of the margin: the line surely reached it
_NEARLY_FULL = 0.6

_LOWER_CASE, _UPPER_CASE = frozenset(ascii_lowercase), frozenset(ascii_uppercase)
_NOT_LATIN = r"[^\x00-\xff]"  # compiles in a hundredth of the time of the Chinese range
_CHINESE = re.compile(f"[{HAN}\u2e80-\u33ff\uff00-\uffef]")  # with its punctuation and full-width forms
_LIST_ITEM = re.compile(
    r"[-*+–—#$>|]+ |[•·▪●○■□◆◇★☆►▶✓✔※①-⑳]|[a-z]\) |[(（\[](?:\d{1,3}|[a-z一二三四五六七八九十])[)）\]]"
    rf"|\d{{1,3}}(?:(?:\.\d{{1,3}})*[.)] |(?:\.\d{{1,3}})+ (?:[A-Z]|{_NOT_LATIN})|[、）]|[.．]{_NOT_LATIN})"
    r"|[一二三四五六七八九十]{1,3}、|第[一二三四五六七八九十百\d]+[章节条] "
)
_SENTENCE_STOP = re.compile(rf"。|\.(?<=[^\d\s]\.)(?:\s|$)|\.(?<={_NOT_LATIN}\.)")
_CLAUSE_BREAK = re.compile("[，。；、]")
_BROKEN_WORD = re.compile(rf"(?<![\w-])([\w-]*){LINE_END_HYPHEN}([\w-]*)")
_WORD = re.compile(r"[\w-]+")
_EVIDENCE_CHARACTERS = 200_000


def width(line: str) -> int:
    """Columns on screen, near enough: a Chinese character takes three bytes and two columns."""
    return len(line) if line.isascii() else (len(line) + len(line.encode())) // 2


def ends_sentence(line: str) -> bool:
    return line.rstrip(CLOSERS)[-1:] in SENTENCE_ENDS


def append_wrapped(parts: list[str], line: str) -> None:
    """Add a line to the block that `parts` holds, with what the line end stood for."""
    last = parts[-1]
    if last[-1] == "-" and last[-2:-1].isalnum():
        if last[-2].isalpha() and line[0].islower():
            parts[-1] = last[:-1] + LINE_END_HYPHEN
    elif max(last[-1], line[0]) < "\u2e80" or not _CHINESE.search(last[-1] + line[0]):
        parts.append(" ")
    parts.append(line)


def unwrap(run: str) -> list[str]:
    """The blocks in a run of lines that has no blank line. Spaces are already single."""
    written = run.split("\n")
    lines = list(map(str.strip, written))
    is_prose = ends_sentence(lines[-1]) or _SENTENCE_STOP.search(run) is not None
    if not is_prose and "-\n" not in run:
        return lines
    is_latin = width(run) < len(run) * 1.05
    widths = list(map(len if is_latin else width, lines))
    margin = _margin(lines, widths) if is_prose else 0
    never = 3 * len(run)  # wider than any line
    full, nearly_full = math.ceil(margin * _FULL) or never, math.ceil(margin * _NEARLY_FULL) or never
    # A lower-case word is evidence enough in English, even where the margin is unclear.
    wide_enough = min(nearly_full, _CLAUSE_COLUMNS) if is_prose else never
    blocks = []
    parts = [lines[0]]
    for index, above, line, above_width in zip(count(), lines, lines[1:], widths, strict=False):
        end, start = above[-1], line[0]
        if start in _LOWER_CASE and end < "\u2e80" and end not in SENTENCE_ENDS and line[1:2] != ")":
            if end != "-" and above_width >= wide_enough:
                parts += (" ", line)
                continue
            continues = end == "-" and above[-2:-1].isalpha()
        elif above_width < nearly_full or (start not in _UPPER_CASE and _LIST_ITEM.match(line)):
            continues = False
        elif written[index + 1][0] == " " and written[index][0] != " " and not _LIST_ITEM.match(above):
            continues = False  # an indent starts a paragraph
        elif ends_sentence(above):
            next_word = len(line[:20].partition(" ")[0]) if is_latin else 0
            continues = above_width + 1 + next_word >= margin
        else:
            continues = above_width >= full or bool(_CHINESE.match(line) and _CLAUSE_BREAK.search(above))
        if continues:
            append_wrapped(parts, line)
        else:
            blocks.append("".join(parts))
            parts = [line]
    blocks.append("".join(parts))
    return blocks


def _margin(lines: list[str], widths: list[int]) -> int:
    """The width at which these lines were wrapped, or 0 if they were not."""
    margin = sorted(widths)[len(widths) * 9 // 10]
    if not _NARROWEST_MARGIN <= margin <= _WIDEST_MARGIN:
        return 0
    full = math.ceil(margin * _FULL)
    pairs = zip(lines, widths[:-1], strict=False)
    cut_off = sum([size for line, size in pairs if size >= full and line[-1] not in SENTENCE_ENDS])
    # Wrapping leaves most of the text on full lines that stop in mid-sentence.
    return margin if cut_off * 2 >= sum(widths) - widths[-1] else 0


def resolve_hyphens(text: str) -> str:
    """Drop each marked hyphen (ware-house) unless the nearby text shows a compound (well-known)."""
    if LINE_END_HYPHEN not in text:
        return text
    return "".join(map(_resolve_piece, pieces(text, " ", _EVIDENCE_CHARACTERS)))


def _resolve_piece(text: str) -> str:
    if LINE_END_HYPHEN not in text:
        return text
    words = set(_WORD.findall(text.replace(LINE_END_HYPHEN, "_").lower()))

    def resolve(match: re.Match[str]) -> str:
        left, right = match[1].lower(), match[2].lower()
        is_compound = left + right not in words and (
            f"{left}-{right}" in words or "-" in left or (len(left) > 2 and left in words and right in words)
        )
        return match[1] + "-" * is_compound + match[2]

    return _BROKEN_WORD.sub(resolve, text).replace(LINE_END_HYPHEN, "")
