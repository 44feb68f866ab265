"""Writes rows as an Excel workbook, in which users' text is never a formula or a link."""

import re
import shutil
import struct
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, suppress
from datetime import datetime
from functools import cache
from itertools import chain, count, islice
from tempfile import TemporaryFile, gettempdir
from typing import IO, Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from tfidf_cli.cli.cells import FieldValue, cell_text, width_of
from tfidf_cli.cli.charts import Chart, draw
from tfidf_cli.documents import TfidfError
from tfidf_cli.files import temporary_folder

# Excel's limits. It counts a cell's characters in UTF-16 units.
ROWS_IN_SHEET, CELL_CHARACTERS = 1_048_576, 32_767
ROWS_IN_MEMORY, _CHARACTERS_IN_MEMORY = 50_000, 20_000_000
_ROWS_MEASURED, _NARROWEST, _WIDEST = 2000, 8, 80
# An extra field of the first zip member, where readers/own_files.py looks. A spreadsheet program drops it on
# saving, so a workbook that someone has edited is theirs, and is not overwritten.
_MARK = struct.pack("<2sH", b"tf", 9) + b"tfidf-cli"
# What Excel would show unchanged: it drops leading zeros, and rounds to 15 digits.
_NUMBER = re.compile(r"(?!-0\Z)-?(?=[\d.]{1,15}\Z)(?:0|[1-9]\d*)(?:\.(\d+))?", re.A)
_DATE = re.compile(r"(?!190)(?:19|20)\d\d-\d\d-\d\d([ T]\d\d:\d\d(?::\d\d)?)?", re.A)


class Sheet(NamedTuple):
    name: str
    columns: Sequence[str]
    rows: Iterable[Sequence[Any]]
    shares: Sequence[str] = ()  # the columns that are shown as percentages
    chart: Chart | None = None


def write_workbook(sheets: Sequence[Sheet], file: IO[bytes]) -> list[str]:
    """Returns notes on what did not fit."""
    rows = [iter(sheet.rows) for sheet in sheets]
    tops = [list(islice(each, ROWS_IN_MEMORY)) for each in rows]
    with ExitStack() as stack:
        draft, marked = stack.enter_context(TemporaryFile()), stack.enter_context(TemporaryFile())
        # The library's own temporary files have names, and so outlive a kill. Only a big workbook has them.
        storage: dict[str, Any] = {"in_memory": True}
        if any(map(_is_big, tops)):
            folder = stack.enter_context(temporary_folder())
            storage = {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
        book = xlsxwriter.Workbook(draft, storage)
        book.set_properties({"created": datetime(2000, 1, 1)})  # so that every run gives the same bytes
        writer = _Writer(book)
        for sheet, top, rest in zip(sheets, tops, rows, strict=True):
            writer.add(sheet._replace(rows=chain(top, rest)))
        try:
            book.close()
        except FileCreateError as error:
            raise TfidfError(f"cannot write the workbook's draft in {gettempdir()}: {error}") from error
        _copy_with_mark(draft, marked)
        marked.seek(0)
        shutil.copyfileobj(marked, file)
    return writer.notes()


def _is_big(rows: Sequence[Sequence[Any]]) -> bool:
    characters = sum(len(cell) for row in rows for cell in row if isinstance(cell, str))
    return len(rows) == ROWS_IN_MEMORY or characters > _CHARACTERS_IN_MEMORY


def _copy_with_mark(draft: IO[bytes], target: IO[bytes]) -> None:
    with ZipFile(draft) as old, ZipFile(target, "w") as new:
        for place, member in enumerate(old.infolist()):
            copy = ZipInfo(member.filename)
            copy.compress_type, copy.file_size, copy.create_system = ZIP_DEFLATED, member.file_size, 0
            copy.extra = b"" if place else _MARK
            with old.open(member) as source, new.open(copy, "w") as sink:
                shutil.copyfileobj(source, sink)


class _Writer:
    def __init__(self, book: Any) -> None:
        self._book = book
        self._style = cache(lambda pattern: book.add_format({"num_format": pattern}))
        # The prefix keeps "=1+1" text even after its cell is edited.
        self._text = book.add_format({"quote_prefix": True})
        self._header = book.add_format(
            {"bold": True, "bg_color": "#E8EDF3", "bottom": 1, "quote_prefix": True}
        )
        self._cut = 0
        self._continued: list[str] = []

    def notes(self) -> list[str]:
        notes = [f"a sheet holds {ROWS_IN_SHEET:,} rows; more are on {name!r}" for name in self._continued]
        cut = f"cells cut to Excel's limit of {CELL_CHARACTERS:,} characters: {self._cut:,}; CSV keeps them"
        return notes + [cut] * bool(self._cut)

    def add(self, sheet: Sheet) -> None:
        rows = iter(sheet.rows)
        top = list(islice(rows, _ROWS_MEASURED))
        widths = list(map(_width, zip(sheet.columns, *top, strict=True)))
        fractions = [self._style("0.0%" if name in sheet.shares else "0.0000") for name in sheet.columns]
        rows = chain(top, rows)
        for part in count(1):
            page = self._book.add_worksheet(sheet.name if part == 1 else f"{sheet.name} {part}")
            for place, (name, width) in enumerate(zip(sheet.columns, widths, strict=True)):
                page.set_column(place, place, width)
                page.write_string(0, place, cell_text(name), self._header)
            last = self._fill(page, islice(rows, ROWS_IN_SHEET - 1), fractions)
            page.freeze_panes(1, 0)
            page.autofilter(0, 0, last, len(widths) - 1)
            page.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
            if sheet.chart and last:
                draw(sheet.chart, self._book, page, len(widths), last)
            self._continued += [page.name] * (part > 1)
            if (following := next(rows, None)) is None:
                return
            rows = chain([following], rows)

    def _fill(self, page: Any, rows: Iterable[Sequence[Any]], fractions: Sequence[Any]) -> int:
        """Never the library's `write`, which guesses at formulas and links. Returns the last row's number."""
        number, whole = 0, self._style("0")
        for number, row in enumerate(rows, 1):
            for place, value in enumerate(row):
                if isinstance(value, float):
                    page.write_number(number, place, value, fractions[place])
                elif type(value) is int:
                    page.write_number(number, place, value, whole)
                elif type(value) is bool:
                    page.write_boolean(number, place, value)
                elif type(value) is FieldValue and self._write_typed(page, number, place, value):
                    continue
                elif text := cell_text(value):
                    page.write_string(number, place, self._fitted(text), self._text)
        return number

    def _write_typed(self, page: Any, row: int, place: int, text: str) -> bool:
        """A field of a CSV file is text, but 4.50 and 2024-01-31 should sort as a number and a date."""
        if found := _NUMBER.fullmatch(text):
            pattern = f"0.{'0' * len(found[1])}" if found[1] else "0"
            page.write_number(row, place, float(text), self._style(pattern))
            return True
        if found := _DATE.fullmatch(text):
            with suppress(ValueError):
                pattern = "yyyy-mm-dd" + " hh:mm:ss" * bool(found[1])
                page.write_datetime(row, place, datetime.fromisoformat(text), self._style(pattern))
                return True
        return False

    def _fitted(self, text: str) -> str:
        if not text.isprintable():
            text = text.encode("utf-8", "backslashreplace").decode()  # the undecodable bytes of a file's name
        if len(text) > CELL_CHARACTERS // 2 and len(units := text.encode("utf-16-le")) > 2 * CELL_CHARACTERS:
            self._cut += 1
            return units[: 2 * CELL_CHARACTERS - 2].decode("utf-16-le", "ignore") + "…"
        return text


def _width(column: Sequence[Any]) -> int:
    """`column` starts with its header, which also needs room for the filter's button."""
    texts = {f"{value:.4f}" if isinstance(value, float) else cell_text(value)[:_WIDEST] for value in column}
    return min(max(_NARROWEST, width_of(column[0]) + 4, max(map(width_of, texts)) + 2), _WIDEST)
