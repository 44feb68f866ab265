"""Tables for people. They are laid out here, in one pass: rich takes a hundred times as long."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, zip_longest
from typing import IO, Any, NamedTuple

from tfidf_cli.cli.cells import Percent, cell_text, plain, width_of

_ROWS_ON_A_PAGE = 500  # a table is laid out whole before any of it is printed
_WIDTH_IN_A_FILE = 110
_GAP = "   "
_NARROWEST = 4
# Each style's terminal codes, with and without colour.
_HEADER, _HEADING, _MARKED = ("1", "1"), ("36", ""), ("1;4;33", "1;4")
# What a line may end after: a word, or a wide character with the punctuation that must not start a line.
_WIDE = "\u2e80-\ua4cf\uf900-\uffef\U00020000-\U0003ffff"
_PIECE = re.compile(f"(?:[{_WIDE}]|[^ {_WIDE}]+)[，。、；：！？）》」”]? *| +")


class Styled(NamedTuple):
    text: str
    style: tuple[str, str] = ("", "")
    spans: Sequence[tuple[int, int]] = ()  # where the style applies: in order, and apart


class Table(NamedTuple):
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]


def tables(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> Iterator[Table]:
    rows = iter(rows)
    while page := list(islice(rows, _ROWS_ON_A_PAGE)):
        yield Table(columns, page)


def headed(heading: Any, rows: Iterable[Sequence[Any]], width: int) -> Iterator[Sequence[Any]]:
    """The rows with `heading` before the first; a heading without rows still gets a line."""
    for place, row in enumerate(list(rows) or [[None] * width]):
        yield (None if place else _all(cell_text(heading), _HEADING), *row)


def highlighted(text: str, spans: Iterable[Sequence[int]]) -> Styled:
    parts, marks, done, size = [], [], 0, 0
    for start, end in sorted(map(tuple, spans)):
        if end > done:
            before, marked = _shown(text[done:start]), _shown(text[max(start, done) : end])
            parts += [before, marked]
            marks.append((size + len(before), size := size + len(before) + len(marked)))
            done = end
    return Styled("".join(parts) + _shown(text[done:]), _MARKED, marks)


def show(items: Iterable[Table | Styled | str], stream: IO[str]) -> None:
    from rich.console import Console

    console = Console(file=stream)  # it knows the terminal's width, and whether colour is wanted
    width = console.width if stream.isatty() or "COLUMNS" in os.environ else _WIDTH_IN_A_FILE
    codes = None if console.legacy_windows or not console.color_system else int(console.no_color)
    for item in items:
        if isinstance(item, Table):
            lines: Iterable[str] = _table_lines(item, width, codes)
        else:
            text = Styled(_shown(item)) if isinstance(item, str) else item
            lines = (line for line, _ in _lines(text, width, codes))
        stream.write("".join([f"{line.rstrip(' ')}\n" for line in lines]))


def _shown(text: str) -> str:
    return "\n".join(map(plain, text.split("\n")))


def _all(text: str, style: tuple[str, str]) -> Styled:
    return Styled(text, style, [(0, len(text))])


def _cell(value: Any) -> Styled:
    if isinstance(value, float):
        return Styled(f"{value:.1%}" if isinstance(value, Percent) else f"{value:.3f}")
    return value if isinstance(value, Styled) else Styled(cell_text(value))


def _table_lines(table: Table, width: int, codes: int | None) -> Iterator[str]:
    is_number = [
        any(isinstance(row[place], int | float) and type(row[place]) is not bool for row in table.rows)
        for place in range(len(table.columns))
    ]
    rows = [[_all(plain(name), _HEADER) for name in table.columns]]
    rows += [list(map(_cell, row)) for row in table.rows]
    wanted = [
        max(width_of(line) for text in {cell.text for cell in column} for line in text.split("\n"))
        for column in zip(*rows, strict=True)
    ]
    widths = _fitted(wanted, is_number, width - len(_GAP) * (len(wanted) - 1))
    for number, row in enumerate(rows):
        cells = [_lines(cell, room, codes) for cell, room in zip(row, widths, strict=True)]
        for parts in zip_longest(*cells, fillvalue=("", 0)):
            yield _GAP.join(
                [
                    " " * (room - size) + text if right else text + " " * (room - size)
                    for (text, size), room, right in zip(parts, widths, is_number, strict=True)
                ]
            )
        if number == 0:
            yield "─" * (sum(widths) + len(_GAP) * (len(widths) - 1))


def _fitted(wanted: Sequence[int], is_number: Sequence[bool], room: int) -> list[int]:
    """Numbers and narrow columns get what they want, and the others share what is left."""
    widths = list(wanted)
    flexible = sorted((place for place, fixed in enumerate(is_number) if not fixed), key=wanted.__getitem__)
    room -= sum(size for size, fixed in zip(wanted, is_number, strict=True) if fixed)
    for done, place in enumerate(flexible):
        widths[place] = min(wanted[place], max(room // (len(flexible) - done), _NARROWEST))
        room -= widths[place]
    return widths


def _lines(cell: Styled, room: int, codes: int | None) -> list[tuple[str, int]]:
    """The lines of the text, each with its width on the screen."""
    text, code = cell.text, "" if codes is None else cell.style[codes]
    if not code and "\n" not in text and (size := width_of(text)) <= room:
        return [(text, size)]
    spans, lines = list(reversed(cell.spans)) if code else [], []
    for start, end in _breaks(text, room):
        line = text[start:end].rstrip(" ")
        parts, done, end = [], start, start + len(line)
        while spans and spans[-1][0] < end:
            first, last = max(spans[-1][0], start), min(spans[-1][1], end)
            if first < last:
                parts += [text[done:first], f"\x1b[{code}m{text[first:last]}\x1b[0m"]
                done = last
            if spans[-1][1] > end:
                break  # it goes on in the next line
            spans.pop()
        lines.append(("".join(parts) + text[done:end], width_of(line)))
    return lines


def _breaks(text: str, room: int) -> Iterator[tuple[int, int]]:
    """Where each line starts and ends. Only a word that is longer than a line is cut."""
    at = 0
    for paragraph in text.split("\n"):
        start, used = at, 0
        for piece in _PIECE.findall(paragraph):
            for part in piece if len(piece) > room // 2 and width_of(piece.rstrip(" ")) > room else (piece,):
                size = width_of(part)
                if used and used + size > room and used + width_of(part.rstrip(" ")) > room and part != " ":
                    yield start, at
                    start, used = at, 0
                at += len(part)
                used += size
        yield start, at
        at += 1
