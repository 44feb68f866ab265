"""Undo hard wrapping: decide which line ends are only the margin, and rejoin the words they split."""

import re

# Marks a hyphen at a line end until `resolve_hyphens` decides on it. Normalised text has none.
LINE_END_HYPHEN = "\xad"
SENTENCE_ENDS = frozenset(".!?:;。！？：；…")
CLOSERS = "\"'”’)）」』]】"

_NARROWEST_MARGIN = 20
_WIDEST_MARGIN = 200
_FULL = 0.8  # of the margin: the line surely reached it
_NEARLY_FULL = 0.6

LIST_ITEM = re.compile(
    r"[-*+–—#>|]+ |[•·▪●○■□◆◇★☆►▶✓✔※①-⑳]|\d{1,3}(?:\.\d{1,3})*[.)] |\d{1,3}(?:\.\d{1,3})+ [A-Z\u4e00-\u9fff]"
    r"|\d{1,3}[、）]|\d{1,2}[.．][\u4e00-\u9fff]|[(（\[](?:\d{1,3}|[a-z一二三四五六七八九十])[)）\]]|[a-z]\) "
    r"|[一二三四五六七八九十]{1,3}、|第[一二三四五六七八九十百\d]+[章节条] "
)
_SENTENCE_STOP = re.compile(r"。|\.(?<=[^\d\s]\.)(?:\s|$)|\.(?<=[\u4e00-\u9fff]\.)")
_CLAUSE_BREAK = re.compile("[，。；、]")
_BROKEN_WORD = re.compile(rf"(?<![\w-])([\w-]*){LINE_END_HYPHEN}([\w-]*)")
_WORD = re.compile(r"[\w-]+")
_EVIDENCE_CHARACTERS = 200_000


def width(line: str) -> int:
    """Columns on screen, near enough: a Chinese character takes three bytes and two columns."""
    return len(line) if line.isascii() else (len(line) + len(line.encode())) // 2


def ends_sentence(line: str) -> bool:
    return line.rstrip(CLOSERS)[-1:] in SENTENCE_ENDS


def is_chinese(character: str) -> bool:
    return "\u2e80" <= character <= "\u9fff" or "\uff00" <= character <= "\uffef" or character > "\U0001ffff"


def append_wrapped(parts: list[str], line: str) -> None:
    """Add a line to the block that `parts` holds, with what the line end stood for."""
    last = parts[-1]
    if last[-1] == "-" and last[-2:-1].isalnum():
        if last[-2].isalpha() and line[0].islower():
            parts[-1] = last[:-1] + LINE_END_HYPHEN
    elif not (is_chinese(last[-1]) or is_chinese(line[0])):
        parts.append(" ")
    parts.append(line)


def unwrap(run: str) -> list[str]:
    """The blocks in a run of lines that has no blank line. Spaces are already single."""
    raw_lines = run.split("\n")
    lines = [line.strip() for line in raw_lines]
    is_prose = ends_sentence(lines[-1]) or _SENTENCE_STOP.search(run) is not None
    if not is_prose and "-\n" not in run:
        return lines
    widths = list(map(len if run.isascii() else width, lines))
    margin = _margin(lines, widths) if is_prose else 0
    shortest_wrapped = min(margin * _NEARLY_FULL, 25) if margin else 25
    blocks = []
    parts = [lines[0]]
    for index in range(1, len(lines)):
        above, line, above_width = lines[index - 1], lines[index], widths[index - 1]
        if "a" <= line[0] <= "z" and line[1:2] != ")" and above[-1] not in SENTENCE_ENDS:
            is_split_word = above[-1] == "-" and above[-2:-1].isalpha()
            reaches_margin = margin > 0 and above_width >= margin * _FULL
            continues = is_split_word or (
                is_prose and above_width >= shortest_wrapped and (reaches_margin or above[-1] < "\u2e80")
            )
        elif not margin or above_width < margin * _NEARLY_FULL or LIST_ITEM.match(line):
            continues = False
        elif raw_lines[index][0] == " " and raw_lines[index - 1][0] != " " and not LIST_ITEM.match(above):
            continues = False  # an indent starts a paragraph
        elif ends_sentence(above):
            # Wrapped only if the next word had no room, and the text wraps elsewhere too.
            continues = above_width + len(line[:20].partition(" ")[0]) * line.isascii() + 1 >= margin
        else:
            continues = above_width >= margin * _FULL or _CLAUSE_BREAK.search(above) is not None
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
    unfinished = [
        size for line, size in zip(lines[:-1], widths, strict=False) if line[-1] not in SENTENCE_ENDS
    ]
    full = sum([size for size in unfinished if size >= margin * _FULL])
    # Wrapping leaves most of the text on full lines that stop in mid-sentence.
    return margin if full * 2 >= sum(widths) - widths[-1] else 0


def resolve_hyphens(text: str) -> str:
    """Drop each marked hyphen (ware-house) unless the nearby text shows a compound (well-known)."""
    if LINE_END_HYPHEN not in text:
        return text
    pieces = []
    start = 0
    while start < len(text):
        end = text.find(" ", start + _EVIDENCE_CHARACTERS) + 1 or len(text)
        pieces.append(_resolve_piece(text[start:end]))
        start = end
    return "".join(pieces)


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
