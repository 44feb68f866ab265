"""Excel and OpenDocument workbooks: every visible sheet that has a text column."""

import io
from collections.abc import Iterator
from decimal import Decimal
from itertools import chain, islice
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from tfidf_cli.documents import Problem, TfidfError
from tfidf_cli.readers.discovery import Skipped
from tfidf_cli.readers.fields import FieldMap
from tfidf_cli.readers.formats import OLE
from tfidf_cli.readers.office.archive import library_errors
from tfidf_cli.readers.options import ReadOptions
from tfidf_cli.readers.rows import headers
from tfidf_cli.readers.rows.sheet_sizes import check_zipped
from tfidf_cli.readers.rows.tables import Items, prose_sources, table_sources
from tfidf_cli.readers.rows.xls_sizes import check_xls
from tfidf_cli.readers.text.characters import printable

_Numbered = tuple[int, list[str]]


def read_workbook(name: str, data: bytes, options: ReadOptions) -> Items:
    with library_errors("a workbook"):
        (check_xls if data.startswith(OLE) else check_zipped)(data)
        yield from _sheets(name, CalamineWorkbook.from_filelike(io.BytesIO(data)), options)


def _sheets(name: str, workbook: CalamineWorkbook, options: ReadOptions) -> Items:
    def rows_of(sheet: str) -> Iterator[_Numbered]:
        return _rows(workbook.get_sheet_by_name(sheet, load_merged_cells=False))

    def sheet_id(sheet: str) -> str:
        return f"{name}:{printable(sheet)}"

    hidden: list[str] = []
    nameless: dict[str, list[list[str]]] = {}  # the top rows of sheets that name no text column
    has_table = False
    for sheet in workbook.sheets_metadata:
        if sheet.typ != SheetTypeEnum.WorkSheet:
            continue
        if sheet.visible != SheetVisibleEnum.Visible:
            hidden.append(sheet.name)
            continue
        rows = rows_of(sheet.name)
        top = list(islice((row for row in rows if headers.filled(row[1])), headers.HEADER_ROWS))
        if header := _find_header(top, options):
            fields, place = header
            prefix, has_table = sheet_id(sheet.name) if has_table else name, True
            try:
                yield from table_sources(prefix, fields, chain(top[place + 1 :], rows), options, place)
            except TfidfError as error:
                yield Problem(prefix, str(error))
        elif top:
            nameless[sheet.name] = [cells for _, cells in top]
    # Beside a table, a sheet of prose is more likely notes about it.
    is_all_prose = not has_table and all(headers.filled(row) == 1 for top in nameless.values() for row in top)
    for title in list(nameless) if is_all_prose else ():
        if (column := headers.prose_column(nameless[title], options)) is not None:
            prefix, has_table = sheet_id(title) if has_table else name, True
            yield from prose_sources(prefix, column, rows_of(title), options)
            del nameless[title]
    if nameless and not has_table:
        raise headers.no_header(chain.from_iterable(nameless.values()), options)
    yield from (Skipped(sheet_id(title), "sheet with no text column") for title in nameless)
    yield from (Skipped(sheet_id(title), "hidden sheet") for title in hidden)


def _rows(sheet: CalamineSheet) -> Iterator[_Numbered]:
    if sheet.start is not None:
        for number, row in enumerate(sheet.iter_rows(), 1):
            yield number, [cell if isinstance(cell, str) else _shown(cell) for cell in row]


def _shown(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():  # Excel has no other kind of integer
        return str(int(Decimal(repr(value))))
    return str(value)


def _find_header(top: list[_Numbered], options: ReadOptions) -> tuple[FieldMap, int] | None:
    for place, (number, cells) in enumerate(top):
        above = top[place - 1][1] if place and top[place - 1][0] == number - 1 else []
        below = (row for _, row in top[place + 1 : place + 1 + headers.ROWS_UNDER_TITLE])
        fields = headers.header_fields(cells, above, options)
        if fields and not (headers.may_be_title(cells) and headers.is_title(cells, below, options)):
            return fields, place
    return None
