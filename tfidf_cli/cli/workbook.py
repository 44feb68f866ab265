"""Writes an Excel workbook. XlsxWriter makes all but the rows under the headers, which are then put in."""

import io
import shutil
import struct
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from datetime import datetime
from functools import cache
from itertools import chain, count, islice
from tempfile import TemporaryFile
from typing import IO, Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import xlsxwriter
from xlsxwriter.utility import xl_range

from tfidf_cli.cli.cells import cell_text, width_of
from tfidf_cli.cli.sheet_rows import CELL_CHARACTERS, TEXT, SheetRows

ROWS_IN_SHEET = 1_048_576  # Excel's limit
_ROWS_AT_ONCE = 5000
_ROWS_MEASURED, _NARROWEST, _WIDEST = 2000, 8, 80
# An extra field of the first zip member, where readers/own_files.py looks. A spreadsheet program drops it on
# saving, so a workbook that someone has edited is theirs, and is not overwritten.
_MARK = struct.pack("<2sH", b"tf", 9) + b"tfidf-cli"
_END_OF_ROWS = b"</sheetData>"


class Sheet(NamedTuple):
    name: str
    columns: Sequence[str]
    rows: Iterable[Sequence[Any]]
    shares: Sequence[str] = ()  # the columns that are shown as percentages


class _Body(NamedTuple):
    """The rows of one worksheet."""

    xml: IO[bytes]
    last: int  # row and column, from 0
    last_column: int


def write_workbook(sheets: Sequence[Sheet], file: IO[bytes]) -> list[str]:
    """Returns notes on what did not fit."""
    with ExitStack() as stack:
        draft = io.BytesIO()
        book = xlsxwriter.Workbook(draft, {"in_memory": True})
        book.set_properties({"created": datetime(2000, 1, 1)})  # so that every run gives the same bytes
        writer = _Writer(book, lambda: stack.enter_context(TemporaryFile()))
        for sheet in sheets:
            writer.add(sheet)
        book.close()
        whole = stack.enter_context(TemporaryFile())  # a zip file that is written to a pipe has other bytes
        _assemble(draft, writer.bodies, whole)
        whole.seek(0)
        shutil.copyfileobj(whole, file)
    return writer.notes()


def _assemble(draft: IO[bytes], bodies: Sequence[_Body], target: IO[bytes]) -> None:
    by_name = {f"xl/worksheets/sheet{number}.xml": body for number, body in enumerate(bodies, 1)}
    with ZipFile(draft) as old, ZipFile(target, "w") as new:
        for place, name in enumerate(old.namelist()):
            data, body, member = old.read(name), by_name.get(name), ZipInfo(name)
            member.compress_type, member.create_system = ZIP_DEFLATED, 0
            member.file_size = len(data) + (body.xml.tell() if body else 0)  # which decides on ZIP64
            member.extra = b"" if place else _MARK
            with new.open(member, "w") as sink:
                if body:
                    head, _, tail = data.partition(_END_OF_ROWS)
                    sink.write(head.replace(_dimension(0, body.last_column), _dimension(*body[1:])))
                    body.xml.seek(0)
                    shutil.copyfileobj(body.xml, sink)
                    data = _END_OF_ROWS + tail
                sink.write(data)


def _dimension(last: int, last_column: int) -> bytes:
    return f'<dimension ref="{xl_range(0, 0, last, last_column)}"'.encode()


class _Writer:
    def __init__(self, book: Any, new_file: Callable[[], IO[bytes]]) -> None:
        self._book, self._new_file = book, new_file
        self._header = book.add_format(
            {"bold": True, "bg_color": "#E8EDF3", "bottom": 1, "quote_prefix": True}
        )
        self._rows = SheetRows(cache(self._style))
        self._continued: list[str] = []
        self.bodies: list[_Body] = []

    def _style(self, pattern: str) -> int:
        # The prefix keeps "=1+1" text even after its cell is edited.
        style = self._book.add_format({"quote_prefix": True} if pattern == TEXT else {"num_format": pattern})
        return style._get_xf_index()

    def notes(self) -> list[str]:
        notes = [f"a sheet holds {ROWS_IN_SHEET:,} rows; more are on {name!r}" for name in self._continued]
        limit = f"cells cut to Excel's limit of {CELL_CHARACTERS:,} characters"
        return notes + [f"{limit}: {self._rows.cut:,}; CSV keeps them"] * bool(self._rows.cut)

    def add(self, sheet: Sheet) -> None:
        rows = iter(sheet.rows)
        top = list(islice(rows, _ROWS_MEASURED))
        widths = list(map(_width, zip(sheet.columns, *top, strict=True)))
        fractions = ["0.0%" if name in sheet.shares else "0.0000" for name in sheet.columns]
        rows = chain(top, rows)
        for part in count(1):
            page = self._book.add_worksheet(sheet.name if part == 1 else f"{sheet.name} {part}")
            for place, (name, width) in enumerate(zip(sheet.columns, widths, strict=True)):
                page.set_column(place, place, width)
                page.write_string(0, place, cell_text(name), self._header)
            self.bodies.append(body := self._body(islice(rows, ROWS_IN_SHEET - 1), fractions))
            page.freeze_panes(1, 0)
            page.autofilter(0, 0, body.last, body.last_column)
            page.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
            self._continued += [page.name] * (part > 1)
            if (following := next(rows, None)) is None:
                return
            rows = chain([following], rows)

    def _body(self, rows: Iterator[Sequence[Any]], fractions: Sequence[str]) -> _Body:
        file, written = self._new_file(), 0
        while some := list(islice(rows, _ROWS_AT_ONCE)):
            file.write(self._rows.xml(some, written + 2, fractions).encode())
            written += len(some)
        return _Body(file, written, len(fractions) - 1)


def _width(column: Sequence[Any]) -> int:
    """`column` starts with its header, which also needs room for the filter's button."""
    texts = {f"{value:.4f}" if isinstance(value, float) else cell_text(value)[:_WIDEST] for value in column}
    return min(max(_NARROWEST, width_of(column[0]) + 4, max(map(width_of, texts)) + 2), _WIDEST)
