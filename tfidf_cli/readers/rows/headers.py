"""Tell a table's header from the titles above it and the data below."""

import re
from collections.abc import Iterable, Sequence

from tfidf_cli.documents import HAN, TfidfError
from tfidf_cli.readers.fields import FieldMap, missing_fields
from tfidf_cli.readers.options import ReadOptions

HEADER_ROWS = 50  # how far down a header is looked for
ROWS_UNDER_TITLE = 8  # how far below a title its table is looked for

Row = Sequence[str]
_NUMBER = re.compile(r"[-+(]?[$€£¥￥]? ?\d[\d,.:/ -]*(?:e[-+]?\d+)?[%)€]?")
_WORD = re.compile(rf"[{HAN}]{{1,2}}|[^\W\d_{HAN}]+")  # a Chinese word has about two characters
_WORDS_IN_NAME = 3
_SENTENCE_MARK = re.compile(r"[.!?,。！？，]")


def filled(cells: Row) -> int:
    return sum(1 for cell in cells if cell.strip())


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell.strip()))


def word_count(cell: str) -> int:
    """Of its start, which is enough to tell a label from prose."""
    return len(_WORD.findall(cell[:200]))


def is_column_name(cell: str) -> bool:
    return word_count(cell) <= _WORDS_IN_NAME and not _SENTENCE_MARK.search(cell)


def header_fields(cells: Row, above: Row, options: ReadOptions) -> FieldMap | None:
    """A header names the text column. A row that does so under an equally wide row is only data."""
    fields = FieldMap(cells, options)
    if not fields.text:
        return None
    if filled(above) >= filled(cells) > 1 and fields.id is None and fields.title is None:
        return None
    return fields if filled(cells) > 1 or filled(above) <= 1 else None


def may_be_title(cells: Row) -> bool:
    """It is one cell, or narrower than its table."""
    return filled(cells) == 1 or not cells[-1].strip()


def is_title(cells: Row, below: Iterable[Row], options: ReadOptions) -> bool:
    """Whether a row that could be the header, such as "Review", stands above a better one."""
    rows = [row for row in below if filled(row)]
    if rows and filled(cells) == filled(rows[0]) == 1:
        named = FieldMap(rows[0], options).text
        if named and named == FieldMap(cells, options).text:
            return True
    for place, row in enumerate(rows):
        if filled(row) <= filled(cells):
            continue
        if 2 * sum(map(is_number, row)) >= filled(row):
            return False
        fields = FieldMap(row, options)
        if fields.id is not None or fields.title is not None:
            return True
        if any(cell.startswith(" ") or not is_column_name(cell) for cell in row):
            return False  # prose that was typed without quotes
        under = rows[place + 1 :]
        return bool(fields.text) or (len(under) > 1 and all(filled(each) == filled(row) for each in under))
    return False


def no_header(rows: Iterable[Row], options: ReadOptions) -> TfidfError:
    def width(row: Row) -> int:
        # pandas and R leave the name of the index column empty.
        unnamed = next((index for index, cell in enumerate(row) if cell.strip()), 0)
        return filled(row) + min(unnamed, filled(row))

    return TfidfError(missing_fields(options.text_fields, max(rows, key=width, default=[])))
