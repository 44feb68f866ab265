"""Excel workbooks: every visible sheet that has a text column."""

import io
import re
from array import array
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from itertools import islice
from typing import Any
from xml.parsers import expat
from zipfile import ZipFile

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from tfidf_cli.documents import Problem, Source, TfidfError
from tfidf_cli.readers import limits
from tfidf_cli.readers.discovery import Skipped
from tfidf_cli.readers.fields import FieldMap
from tfidf_cli.readers.office.archive import office_file, unpack
from tfidf_cli.readers.options import ReadOptions
from tfidf_cli.readers.rows.tables import HEADER_ROWS, filled, header_fields, no_header, table_sources
from tfidf_cli.readers.text.characters import printable

_Rows = Iterator[tuple[int, list[str]]]
_XML_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*<|\xff\xfe|\xfe\xff")
_XML_DEPTH = 256


def read_workbook(name: str, data: bytes, options: ReadOptions) -> Iterator[Source | Skipped | Problem]:
    passed_over: list[Skipped] = []
    top_rows: list[list[str]] = []
    has_table = False
    with office_file(data, "an Excel workbook") as archive:
        check_workbook(archive)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for sheet in workbook.sheets_metadata:
            sheet_id = f"{name}:{printable(sheet.name)}"
            if sheet.typ != SheetTypeEnum.WorkSheet:
                continue
            if sheet.visible != SheetVisibleEnum.Visible:
                passed_over.append(Skipped(sheet_id, "hidden sheet"))
                continue
            rows = _rows(workbook.get_sheet_by_name(sheet.name, load_merged_cells=False))
            fields, top = _find_header(rows, options)
            if fields:
                prefix = sheet_id if has_table else name
                has_table = True
                try:
                    yield from table_sources(prefix, fields, rows)
                except TfidfError as error:
                    yield Problem(prefix, str(error))
            elif any(map(filled, top)):
                passed_over.append(Skipped(sheet_id, "sheet with no text column"))
                top_rows += top
    if top_rows and not has_table:
        raise no_header(top_rows, options)
    yield from passed_over


def _rows(sheet: CalamineSheet) -> _Rows:
    if sheet.start is not None:
        for number, row in enumerate(sheet.iter_rows(), 1):
            yield number, [cell if isinstance(cell, str) else _shown(cell) for cell in row]


def _shown(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():  # Excel has no other kind of integer
        return str(int(Decimal(repr(value))))
    return str(value)


def _find_header(rows: _Rows, options: ReadOptions) -> tuple[FieldMap | None, list[list[str]]]:
    top: list[list[str]] = []
    above_number = 0
    for number, cells in islice((row for row in rows if filled(row[1])), HEADER_ROWS):
        if fields := header_fields(cells, top[-1] if top and above_number == number - 1 else [], options):
            return fields, top
        top.append(cells)
        above_number = number
    return None, top


def check_workbook(archive: ZipFile) -> None:
    """Calamine allocates the whole rectangle around a sheet's cells, and copies a shared string into
    every cell that uses it, so a file of a few kilobytes can ask for gigabytes and abort the process."""
    archive.getinfo("[Content_Types].xml")  # calamine would also open other zipped formats, unmeasured
    string_sizes = array("q")
    for member in sorted(archive.infolist(), key=lambda part: "sharedstrings" not in part.filename.lower()):
        parser = None
        for index, chunk in enumerate(unpack(archive, member)):
            if index == 0 and _XML_START.match(chunk) and not member.filename.endswith((".vml", ".svg")):
                parser = _SheetSize(string_sizes).parser
            if parser:
                parser.Parse(chunk)


@lru_cache(maxsize=20_000)
def _column_number(letters: str) -> int:
    number = 0
    for letter in letters[:8].upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return number


class _SheetSize:
    """Follows one XML part: a sheet, the shared strings, or something of no concern."""

    def __init__(self, string_sizes: "array[int]") -> None:
        self.parser = expat.ParserCreate()
        self.parser.buffer_text = True
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = self._end
        self.parser.CharacterDataHandler = self._text
        self._string_sizes = string_sizes
        self._depth = self._row = self._column = self._rows = self._columns = self._text_size = 0
        self._in_string = self._is_shared = False

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > _XML_DEPTH:
            raise expat.ExpatError
        tag = tag.rpartition(":")[2]
        if tag == "c":
            self._is_shared = attributes.get("t") == "s"
            if reference := attributes.get("r"):
                letters = reference.rstrip("0123456789")
                self._column, self._row = _column_number(letters), int(reference[len(letters) :])
            else:
                self._column += 1
        elif tag in ("v", "is"):
            self._rows, self._columns = max(self._rows, self._row), max(self._columns, self._column)
            if self._rows * self._columns > limits.SHEET_CELLS:
                raise TfidfError(
                    f"a sheet spans {self._rows:,} rows by {self._columns:,} columns, more than the limit "
                    f"of {limits.SHEET_CELLS:,} cells; save it as CSV"
                )
        elif tag == "row":
            self._row, self._column = int(attributes.get("r", self._row + 1)), 0
        elif tag == "si":
            self._in_string = True
            self._string_sizes.append(0)
            if len(self._string_sizes) > limits.SHEET_CELLS:
                raise TfidfError(f"the workbook has more than the limit of {limits.SHEET_CELLS:,} strings")

    def _end(self, tag: str) -> None:
        self._depth -= 1

    def _text(self, text: str) -> None:
        if self._in_string:
            self._string_sizes[-1] += len(text.encode())
        elif self._is_shared and text.strip().isdecimal() and int(text) < len(self._string_sizes):
            self._text_size += self._string_sizes[int(text)]
            if self._text_size > limits.UNPACKED_BYTES:
                raise limits.too_large("the text of a sheet", limits.UNPACKED_BYTES)
