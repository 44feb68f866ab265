"""A table has a header near the top, then one document a row. CSV files and workbooks share this."""

import re
from collections.abc import Iterable, Iterator

from tfidf_cli.documents import Problem, Source, TfidfError
from tfidf_cli.readers.fields import FieldMap, field_key, missing_fields
from tfidf_cli.readers.items import Item, Skipped
from tfidf_cli.readers.options import ReadOptions
from tfidf_cli.readers.rows.headers import filled, is_column_name, is_number

Rows = Iterable[tuple[int, list[str] | TfidfError]]  # each with its line number
Items = Iterator[Item]

_TOTAL = r"(?:(?:grand|sub)[ -]?)?totals?|sum|average|[合总總小共累] *[计計]|汇总|匯總|总和|總和|平均值?"
_COUNT = r"共? ?[\d,.]+ ?[^\W\d]{0,12}"  # "25 reviews"
_TOTAL_LABEL = re.compile(rf"(?i)(?:{_TOTAL})(?: *[:：]| *[:：(（]? *{_COUNT}[)）]?)?")
_UNIT = re.compile(r"(?:[(\[（].{1,20}[)\]）]|-)?")
_FIGURE = re.compile(rf"{_COUNT}|[-–—/]+")


def table_sources(name: str, fields: FieldMap, rows: Rows, options: ReadOptions, titles: int = 0) -> Items:
    """`titles` is how many rows stood above the header. Exports that were joined repeat both."""
    if fields.missing:
        raise TfidfError(missing_fields(fields.missing, fields.columns))
    size = len(fields.columns)
    # Most rows are known to be data by their first cell, which keeps this loop fast.
    names = "|".join(re.escape(column.strip()[:200]) for column in fields.columns[:1000])
    may_not_be_data = re.compile(rf"(?i)\s*(?:(?:{names}|)\s*\Z|{_TOTAL})").match
    held: list[tuple[int, list[str]]] = []  # titles, if a header comes next
    for place, (number, cells) in enumerate(rows):
        if isinstance(cells, TfidfError):
            yield from (_document(name, fields, *row) for row in held)
            held = []
            yield Problem(f"{name}:{number}", str(cells))
            continue
        if not cells or may_not_be_data(cells[0]):
            if not filled(cells):
                continue
            if again := _header_again(cells, fields, options):
                fields, size, held = again, len(cells), []
                continue
            if _is_totals(cells, fields):
                yield Skipped(f"{name}:{number}", "totals row")
                continue
            if _is_units(cells, fields, place == 0):
                yield Skipped(f"{name}:{number}", "row of units")
                continue
        if titles and size > 1:
            held.append((number, cells))
            while len(held) > (titles if filled(cells) == 1 else 0):
                yield _document(name, fields, *held.pop(0))
        elif len(cells) == size:
            yield fields.source(cells, f"{name}:{number}")
        else:
            yield _document(name, fields, number, cells)
    yield from (_document(name, fields, *row) for row in held)


def _document(name: str, fields: FieldMap, number: int, cells: list[str]) -> Source | Problem:
    place, size = f"{name}:{number}", len(fields.columns)
    if len(cells) > max(fields.text) and not filled(cells[size:]):
        return fields.source(cells + [""] * (size - len(cells)), place)
    return Problem(place, f"the header has {size} cells and this row has {len(cells)}")


def _header_again(cells: list[str], fields: FieldMap, options: ReadOptions) -> FieldMap | None:
    """A later export may spell its header differently, or put the columns in another order."""
    if cells == fields.columns:
        return fields
    keys = [field_key(cell) for cell in cells if cell.strip()]
    known = set(keys).intersection(map(field_key, fields.columns))
    if 2 * len(known) <= len(keys) or (len(keys) == 1 and filled(fields.columns) > 1):
        return None
    again = FieldMap(cells, options)
    return again if again.text and not again.missing else None


def _is_totals(cells: list[str], fields: FieldMap) -> bool:
    """Figures only, after a label such as "Total" or in a row with neither an id nor text."""
    first, *others = (cell.strip() for cell in cells if cell.strip())
    if not all(is_number(cell) or _FIGURE.fullmatch(cell) for cell in others):
        return False
    if _TOTAL_LABEL.fullmatch(first):
        return len(fields.columns) > 1 or any(map(str.isdigit, first))
    return fields.id is not None and is_number(first) and _has_no_id_or_text(cells, fields)


def _is_units(cells: list[str], fields: FieldMap, is_first: bool) -> bool:
    """Such as "kg" or "(1 to 5)" under the names of the other columns."""
    is_marked = all(map(_UNIT.fullmatch, map(str.strip, cells)))
    return _has_no_id_or_text(cells, fields) and (is_marked or (is_first and fields.id is not None))


def _has_no_id_or_text(cells: list[str], fields: FieldMap) -> bool:
    wanted = (fields.id, fields.title, *fields.text)
    return not filled([cells[index] for index in wanted if index is not None and index < len(cells)])


def prose_sources(name: str, column: int, rows: Rows, options: ReadOptions) -> Items:
    """For a table whose only column has no usual name, or no header at all."""
    rows = iter(rows)
    for number, cells in rows:
        if isinstance(cells, TfidfError):
            yield Problem(f"{name}:{number}", str(cells))
        elif filled(cells):
            fields = FieldMap([*[""] * column, "text"], options)
            if is_column_name(cells[column]):
                yield Skipped(f"{name}:{number}", f"taken for the header ({cells[column].strip()!r})")
            else:
                yield from table_sources(name, fields, [(number, cells)], options)
            yield from table_sources(name, fields, rows, options)
