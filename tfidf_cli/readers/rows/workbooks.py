"""Excel and OpenDocument workbooks: every visible sheet that has a text column."""

import io
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import chain, islice
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from tfidf_cli.documents import Problem, TfidfError, Unreadable
from tfidf_cli.readers import hidden as kinds
from tfidf_cli.readers.fields import FieldMap, field_key
from tfidf_cli.readers.formats import OLE
from tfidf_cli.readers.hidden import Hidden
from tfidf_cli.readers.items import Note, Skipped
from tfidf_cli.readers.office.archive import library_errors
from tfidf_cli.readers.options import ReadOptions
from tfidf_cli.readers.rows import headers, prose
from tfidf_cli.readers.rows.hidden_cells import HiddenCells
from tfidf_cli.readers.rows.sheet_sizes import check_zipped
from tfidf_cli.readers.rows.tables import Items, prose_sources, table_sources
from tfidf_cli.readers.rows.xls_sizes import check_xls
from tfidf_cli.readers.text.characters import printable

_Numbered = tuple[int, list[str]]


def read_workbook(name: str, data: bytes, options: ReadOptions) -> Items:
    with library_errors("a workbook"):
        by_place, by_name = (check_xls(data), {}) if data.startswith(OLE) else ([], check_zipped(data))
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        by_name |= dict(zip(workbook.sheet_names, by_place, strict=False))
        hidden = Hidden(options)
        yield from _sheets(name, workbook, by_name, hidden, options)
        if hidden.kinds:
            yield Note(name, hidden=hidden.kinds)


def _sheets(
    name: str, workbook: CalamineWorkbook, cells: dict[str, HiddenCells], hidden: Hidden, options: ReadOptions
) -> Items:
    def rows_of(title: str) -> Iterator[_Numbered]:
        sheet = workbook.get_sheet_by_name(title, load_merged_cells=False)
        return _shown_rows(sheet, cells.get(title) or HiddenCells(), hidden, options)

    def sheet_id(sheet: str) -> str:
        return f"{name}:{printable(sheet)}"

    hidden_sheets: list[str] = []
    nameless: dict[str, list[_Numbered]] = {}  # the top rows of sheets that name no text column
    has_table = False

    def prefix_of(title: str) -> str:
        """The first table is named after the file alone."""
        return sheet_id(title) if has_table else name

    def table(
        title: str, top: list[_Numbered], rest: Iterator[_Numbered], fields: FieldMap, place: int
    ) -> Items:
        nonlocal has_table
        prefix, has_table = prefix_of(title), True
        try:
            yield from table_sources(prefix, fields, chain(top[place + 1 :], rest), options, place)
        except TfidfError as error:
            yield Problem(prefix, str(error))

    for sheet in workbook.sheets_metadata:
        if sheet.typ != SheetTypeEnum.WorkSheet:
            continue
        if sheet.visible != SheetVisibleEnum.Visible and not hidden.is_read:
            hidden_sheets.append(sheet.name)
            continue
        top = _top_of(rows := rows_of(sheet.name))
        if header := _find_header(top, options):
            yield from table(sheet.name, top, rows, *header)
        elif top:
            nameless[sheet.name] = top
    # Beside a table whose text column is known, a sheet of prose is more likely notes about it.
    for title in [] if has_table else list(nameless):
        if guess := prose.header_and_column([row for _, row in nameless[title]], options):
            top, (place, column) = _top_of(rows := rows_of(title)), guess
            yield prose.note_on(prefix_of(title), column)
            yield from table(
                title, top, rows, FieldMap(top[place][1], replace(options, text_fields=(column,))), place
            )
            del nameless[title]
    is_all_prose = not has_table and all(
        headers.filled(row) == 1 for top in nameless.values() for _, row in top
    )
    for title in list(nameless) if is_all_prose else ():
        if (only := prose.only_column([row for _, row in nameless[title]], options)) is not None:
            prefix, has_table = prefix_of(title), True
            yield from prose_sources(prefix, only, rows_of(title), options)
            del nameless[title]
    if nameless and not has_table:
        raise headers.no_header((row for top in nameless.values() for _, row in top), options)
    yield from (Skipped(sheet_id(title), "sheet with no text column") for title in nameless)
    yield from (Skipped(sheet_id(title), "hidden sheet") for title in hidden_sheets)


def _top_of(rows: Iterator[_Numbered]) -> list[_Numbered]:
    return list(islice((row for row in rows if headers.filled(row[1])), headers.HEADER_ROWS))


def _shown_rows(
    sheet: CalamineSheet, cells: HiddenCells, hidden: Hidden, options: ReadOptions
) -> Iterator[_Numbered]:
    """A hidden column is blanked, unless the user has asked for it by name."""
    if sheet.start is None:
        return
    names = (
        *options.text_fields,
        *options.keep_fields,
        *options.optional_fields,
        options.id_field,
        options.title_field,
    )
    wanted = set(map(field_key, filter(None, names)))
    columns = [place for place in range(sheet.width) if sheet.start[1] + place + 1 in cells.columns]
    filled_rows = 0
    rows: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True)
    for number, values in enumerate(rows, 1):
        row = [cell if isinstance(cell, str) else _shown(cell) for cell in values]
        if number in cells.rows and hidden.leaves_out(kinds.ROWS, "".join(row)):
            continue
        # The header is not yet known, but it is among the first rows.
        if columns and (filled_rows := filled_rows + any(row)) <= headers.HEADER_ROWS:
            columns = [place for place in columns if field_key(row[place]) not in wanted]
        for place in columns:
            if hidden.leaves_out(kinds.COLUMNS, row[place]):
                row[place] = ""
        yield number, row


def _shown(value: Any) -> str:
    if isinstance(value, CellError):
        return Unreadable()  # #N/A is no text, but to --where it is not an empty cell either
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
