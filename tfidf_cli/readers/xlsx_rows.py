"""Excel workbooks: every visible sheet that has a text column."""

import io
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from tfidf_cli.documents import Problem, Source, TfidfError
from tfidf_cli.readers.characters import printable
from tfidf_cli.readers.discovery import Skipped
from tfidf_cli.readers.fields import Layout
from tfidf_cli.readers.office import office_file
from tfidf_cli.readers.options import ReadOptions
from tfidf_cli.readers.tables import HEADER_ROWS, filled, header_layout, no_header, table_sources
from tfidf_cli.readers.xlsx_limits import check_workbook

_Rows = Iterator[tuple[int, list[str]]]


def read_xlsx(name: str, data: bytes, options: ReadOptions) -> Iterator[Source | Skipped | Problem]:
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
            layout, top = _find_header(rows, options)
            if layout:
                prefix = sheet_id if has_table else name
                has_table = True
                try:
                    yield from table_sources(prefix, layout, rows)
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


def _find_header(rows: _Rows, options: ReadOptions) -> tuple[Layout | None, list[list[str]]]:
    top: list[list[str]] = []
    above_number = 0
    for number, cells in islice((row for row in rows if filled(row[1])), HEADER_ROWS):
        if layout := header_layout(cells, top[-1] if top and above_number == number - 1 else [], options):
            return layout, top
        top.append(cells)
        above_number = number
    return None, top
