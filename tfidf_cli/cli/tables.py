"""Tables for people. They are laid out here, in one pass: rich takes a hundred times as long."""

import os
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, islice, zip_longest
from operator import add
from typing import IO, Any, NamedTuple

from tfidf_cli.cli.cells import Percent, cell_text, plain, width_of

_ROWS_ON_A_PAGE = 500  # a table is laid out whole before any of it is printed
_WIDTH_IN_A_FILE = 110
_GAP = "   "
_NARROWEST = 4
_WORDS_REMEMBERED = 50_000
# Each style's terminal codes, with and without colour.
_HEADER, _HEADING, _MARKED, _DIM = ("1", "1"), ("36", ""), ("1;4;33", "1;4"), ("2", "2")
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


def heading(value: Any) -> Styled:
    return _all(cell_text(value), _HEADING)


def headed(title: Any, rows: Iterable[Sequence[Any]], width: int) -> Iterator[Sequence[Any]]:
    """The rows with `title` before the first; a title without rows still gets a line."""
    for place, row in enumerate(list(rows) or [[None] * width]):
        yield (None if place else heading(title), *row)


def highlighted(text: str, spans: Iterable[Sequence[int]]) -> Styled:
    parts, marks, done, size = [], [], 0, 0
    for start, end in sorted(map(tuple, spans)):
        if end > done:
            before, marked = _shown(text[done:start]), _shown(text[max(start, done) : end])
            parts += [before, marked]
            marks.append((size + len(before), size := size + len(before) + len(marked)))
            done = end
    return Styled("".join(parts) + _shown(text[done:]), _MARKED, marks)


def dimmed_from(text: str, start: int) -> Styled:
    """`text` must be `plain` already."""
    return Styled(text, _DIM, [(start, len(text))]) if start < len(text) else Styled(text)


class Screen(NamedTuple):
    width: int
    codes: int | None  # the place of its codes in a style, or None if it takes none

    @classmethod
    def of(cls, stream: IO[str]) -> "Screen":
        from rich.console import Console

        console = Console(file=stream)  # it knows the terminal's width, and whether colour is wanted
        return cls(
            console.width if stream.isatty() or "COLUMNS" in os.environ else _WIDTH_IN_A_FILE,
            None if console.legacy_windows or not console.color_system else int(console.no_color),
        )

    def laid_out(self, item: Table | Styled | str) -> str:
        if isinstance(item, Table):
            lines: Iterable[str] = _table_lines(item, *self)
        else:
            text = Styled(_shown(item)) if isinstance(item, str) else item
            lines = (line for line, _ in _lines(text, *self))
        return "".join([f"{line.rstrip(' ')}\n" for line in lines])


def show(items: Iterable[Table | Styled | str], stream: IO[str]) -> None:
    for text in map(Screen.of(stream).laid_out, items):
        stream.write(text)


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
        for parts in zip_longest(*cells, fillvalue=("", "")):
            yield _GAP.join(
                [
                    (text.rjust if right else text.ljust)(len(text) + room - width_of(bare))
                    for (text, bare), room, right in zip(parts, widths, is_number, strict=True)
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


def _lines(cell: Styled, room: int, codes: int | None) -> list[tuple[str, str]]:
    """The lines of the text, each with its terminal codes and without."""
    text, code = cell.text, "" if codes is None else cell.style[codes]
    if not code and "\n" not in text and width_of(text) <= room:
        return [(text, text)]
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
        lines.append(("".join(parts) + text[done:end], line))
    return lines


def _breaks(text: str, room: int) -> Iterator[tuple[int, int]]:
    """Where each line starts and ends. Only a word that is longer than a line is cut."""
    at = 0
    for paragraph in text.split("\n"):
        parts = _PIECE.findall(paragraph)
        if max(map(_inked_width, parts), default=0) > room:
            parts = [part for piece in parts for part in _cut(piece, room)]
        offsets = list(accumulate(map(len, parts), initial=at))
        starts = list(accumulate(map(_width, parts), initial=0))  # in columns, as if on one line
        ends = list(map(add, starts, map(_inked_width, parts)))
        first = 0
        while True:
            # A line has at least one part that takes room, and a lone space does not start one.
            last = max(bisect_right(ends, starts[first] + room), bisect_right(starts, starts[first]))
            while last < len(parts) and parts[last] == " ":
                last += 1
            yield offsets[first], offsets[min(last, len(parts))]
            if last >= len(parts):
                break
            first = last
        at = offsets[-1] + 1


def _cut(piece: str, room: int) -> Iterable[str]:
    return piece if len(piece) > room // 2 and _inked_width(piece) > room else (piece,)


_width = lru_cache(_WORDS_REMEMBERED)(width_of)


@lru_cache(_WORDS_REMEMBERED)
def _inked_width(part: str) -> int:
    return width_of(part.rstrip(" "))
