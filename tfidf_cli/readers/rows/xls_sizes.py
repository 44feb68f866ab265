"""Measure an XLS workbook, for the reason given in sheet_sizes.py. The records are those of [MS-XLS]."""

import io
from collections.abc import Iterator
from itertools import accumulate
from struct import unpack_from

from tfidf_cli.documents import TfidfError
from tfidf_cli.readers.office.archive import ENCRYPTED, read_stream
from tfidf_cli.readers.rows.hidden_cells import HiddenCells
from tfidf_cli.readers.rows.sheet_sizes import SheetSize, check_string_count

_EOF, _FILE_PASS, _CONTINUE, _BOUND_SHEET, _SST, _DIMENSIONS = 0x0A, 0x2F, 0x3C, 0x85, 0xFC, 0x200
_MUL_RK, _LABEL_SST, _BOF, _ROW, _COLUMNS = 0xBD, 0xFD, 0x809, 0x208, 0x7D
_CELLS = {0x06, 0xD6, 0x203, 0x204, 0x205, 0x27E, _MUL_RK, _LABEL_SST}  # each starts with its row and column
_MOST_ROWS, _MOST_COLUMNS = 65_536, 256


def check_xls(data: bytes) -> list[HiddenCells]:
    """Returns what each sheet hides. A fault in the file may be raised as any exception."""
    import olefile

    with olefile.OleFileIO(io.BytesIO(data), raise_defects=olefile.DEFECT_INCORRECT) as container:
        entry = "Workbook" if container.exists("Workbook") else "Book"
        stream = read_stream(container, entry, len(data))
    starts: list[int] = []
    table, owner = [], 0
    for kind, start, end in _records(stream, 0):
        owner = owner if kind == _CONTINUE else kind
        if kind == _FILE_PASS:
            raise TfidfError(ENCRYPTED)
        if kind == _BOUND_SHEET:
            starts += unpack_from("<I", stream, start)
        elif owner == _SST:
            table.append(stream[start:end])
    string_sizes, size = list(_string_sizes(table)), SheetSize()
    hidden = {first: HiddenCells() for first in starts}
    for first in sorted(starts):
        if first < end:
            raise ValueError("sheets overlap")
        size.next_sheet()
        for kind, start, end in _records(stream, first):
            if kind in _CELLS:
                row, column = unpack_from("<HH", stream, start)
                size.reach(row + 1, column + ((end - start) // 6 - 1 if kind == _MUL_RK else 1))
                if kind == _LABEL_SST:
                    size.add_text(string_sizes[unpack_from("<I", stream, start + 6)[0]])
            elif kind == _DIMENSIONS:  # calamine reserves room for what this claims
                top, bottom, left, right = unpack_from("<IIHH" if end - start > 10 else "<4H", stream, start)
                if not (top <= bottom <= _MOST_ROWS and left <= right <= _MOST_COLUMNS + 1):
                    raise ValueError("impossible dimensions")
            elif kind == _ROW and stream[start + 12] & 0x20:
                row = unpack_from("<H", stream, start)[0]
                hidden[first].rows.add(row + 1, row + 1)
            elif kind == _COLUMNS:
                left, right, width, _, flags = unpack_from("<5H", stream, start)
                if flags & 1 or not width:
                    hidden[first].columns.add(left + 1, right + 1)
    return [hidden[first] for first in starts]


def _records(stream: bytes, start: int) -> Iterator[tuple[int, int, int]]:
    """Each record's type and the span of its data, to the end of the globals or of a sheet."""
    depth = 0  # a chart is nested in its sheet
    while start < len(stream):
        kind, length = unpack_from("<HH", stream, start)
        start += 4 + length
        yield kind, start - length, start
        depth += (kind == _BOF) - (kind == _EOF)
        if kind == _EOF and depth <= 0:
            return


def _string_sizes(records: list[bytes]) -> Iterator[int]:
    """Of the shared strings, in bytes. A string that runs into the next record repeats its flags there."""
    table, ends = b"".join(records), accumulate(map(len, records))
    place, end = 8, 0
    if table:
        check_string_count(unpack_from("<I", table, 4)[0])
    while place + 3 <= len(table):
        left, flags = unpack_from("<HB", table, place)
        place, extra, size = place + 3, 0, 0
        if flags & 8:  # runs of formatting
            place, extra = place + 2, 4 * unpack_from("<H", table, place)[0]
        if flags & 4:  # phonetic text
            place, extra = place + 4, extra + unpack_from("<I", table, place)[0]
        while left:
            while end < place:
                end = next(ends)
            if place == end:
                flags, place = table[place], place + 1
                continue
            width = 1 + (flags & 1)
            count = min(left, -((place - end) // width))
            left, place, size = left - count, place + count * width, size + count * width
        place += extra
        yield size
