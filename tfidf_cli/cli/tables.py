"""Tables for people. Every cell is a Text, so that rich never reads users' text as markup."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import IO, Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from tfidf_cli.cli.cells import cell_text, plain

_ROWS_ON_A_PAGE = 500  # a table is laid out whole before any of it is printed
_WIDTH_IN_A_FILE = 110


def show(renderables: Iterable[Any], stream: IO[str]) -> None:
    console = Console(file=stream, markup=False, emoji=False, highlight=False)
    if not stream.isatty() and "COLUMNS" not in os.environ:
        console.width = _WIDTH_IN_A_FILE
    for renderable in renderables:
        # Written here, since rich would end a closed pipe with its own exit code.
        with console.capture() as captured:
            console.print(renderable)
        stream.writelines(f"{line.rstrip(' ')}\n" for line in captured.get().removesuffix("\n").split("\n"))


def _cell(value: Any) -> Text:
    return (
        value
        if isinstance(value, Text)
        else Text(f"{value:.3f}" if isinstance(value, float) else cell_text(value))
    )


def tables(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> Iterator[Table]:
    rows = iter(rows)
    while page := list(islice(rows, _ROWS_ON_A_PAGE)):
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for place, column in enumerate(columns):
            is_number = any(type(row[place]) in (int, float) for row in page)
            table.add_column(
                _cell(column), justify="right" if is_number else "left", overflow="fold", no_wrap=is_number
            )
        for row in page:
            table.add_row(*map(_cell, row))
        yield table


def headed(heading: Any, rows: Iterable[Sequence[Any]], width: int) -> Iterator[Sequence[Any]]:
    """The rows with `heading` before the first; a heading without rows still gets a line."""
    for place, row in enumerate(list(rows) or [[None] * width]):
        yield (None if place else Text(cell_text(heading), "cyan"), *row)


def highlighted(text: str, spans: Iterable[Sequence[int]]) -> Text:
    shown = Text()
    done = 0
    for start, end in sorted(map(tuple, spans)):
        if end > done:
            shown.append(_lines(text[done:start]))
            shown.append(_lines(text[max(start, done) : end]), "bold underline yellow")
            done = end
    return shown.append(_lines(text[done:]))


def _lines(text: str) -> str:
    return "\n".join(map(plain, text.split("\n")))
