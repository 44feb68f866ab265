"""Finds a table's text by what its cells hold, where no column has a usual name."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from tfidf_cli.readers.fields import FieldMap
from tfidf_cli.readers.items import Note
from tfidf_cli.readers.options import ReadOptions
from tfidf_cli.readers.rows.headers import Row, filled, is_number, word_count

_WORDS_IN_PROSE = 3
_AVERAGE_WORDS = 4  # beside other columns; names and addresses are shorter
_LEAD = 3  # the text has this many times the words of any other column of prose, or the choice is the user's


def _words_of_prose(cell: str) -> int:
    """An address or a file name has several words, but no spaces between them."""
    words = word_count(cell)
    return words if words >= _WORDS_IN_PROSE and (" " in cell.strip() or not cell.isascii()) else 0


def only_column(rows: Sequence[Row], options: ReadOptions) -> int | None:
    """The only column in use, if it is mostly prose and the user has named no other."""
    used = {(index, cell) for row in rows for index, cell in enumerate(row) if cell.strip()}
    columns = {index for index, _ in used}
    if len(columns) != 1 or options.text_fields:
        return None
    prose = sum(_words_of_prose(cell) > 0 for _, cell in used)
    return columns.pop() if prose and 2 * prose >= len(used) - 1 else None


def text_field(rows: Iterable[Mapping[str, Any]], options: ReadOptions) -> str | None:
    """The field that is plainly the prose of these rows. A label that many rows repeat counts once."""
    cells: dict[str, set[str]] = defaultdict(set)
    for row in () if options.text_fields else rows:
        for name, cell in row.items():
            if isinstance(cell, str) and cell.strip():
                cells[str(name)].add(cell)
    # A column that is called the title is read as that, and so is no rival for the text.
    names = list(cells)
    if (title := FieldMap(names, options).title) is not None and (rest := _plain_prose(cells, names[title])):
        return rest
    return _plain_prose(cells, None)


def _plain_prose(cells: Mapping[str, set[str]], left_out: str | None) -> str | None:
    sizes = Counter({name: sum(map(_words_of_prose, own)) for name, own in cells.items() if name != left_out})
    prose = [name for name, size in sizes.most_common() if size >= _AVERAGE_WORDS * len(cells[name])]
    if not prose or any(sizes[prose[0]] < _LEAD * sizes[other] for other in prose[1:]):
        return None
    return prose[0] if prose[0].strip() and sizes[prose[0]] == max(sizes.values()) else None


def unusual_text_field(rows: Sequence[Any], options: ReadOptions) -> str | None:
    """As `text_field`, for rows that may each have other fields, if none of them has a usual one."""
    if all(isinstance(row, Mapping) and not FieldMap(list(map(str, row)), options).text for row in rows):
        return text_field(rows, options)
    return None


def header_and_column(rows: Sequence[Row], options: ReadOptions) -> tuple[int, str] | None:
    """Which row is the header of a table of several columns, and its name for the text."""
    widest = max(map(filled, rows), default=0)
    # A title above the table is narrower. pandas and R leave the name of the index column empty.
    place = next((place for place, row in enumerate(rows) if filled(row) >= max(widest - 1, 2)), None)
    if place is None or any(map(is_number, rows[place])):
        return None
    header = rows[place]
    name = text_field((dict(zip(header, row, strict=False)) for row in rows[place + 1 :]), options)
    # A first row of data is no header. A survey's header may be a whole question, but no statement.
    is_name = name and (
        word_count(name) <= _AVERAGE_WORDS + 1 or name.rstrip().endswith(("?", "？", ":", "："))
    )
    return (place, name) if name and is_name and not name.rstrip().endswith((".", "。", "!", "！")) else None


def note_on(table: str, column: str) -> Note:
    return Note(table, f"took the column {column.strip()[:80]!r} for the text; --text-field names another")
