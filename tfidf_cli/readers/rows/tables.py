"""Tables have a header near the top, then one document a row. CSV and TSV are read here."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from tfidf_cli.documents import Problem, Source, TfidfError
from tfidf_cli.readers import limits
from tfidf_cli.readers.decoding import UNDECODED, UNDECODED_REASON, split_lines
from tfidf_cli.readers.fields import FieldMap, missing_fields
from tfidf_cli.readers.options import ReadOptions

HEADER_ROWS = 50  # how far down a header is looked for
DELIMITERS = ",\t;|"
_HEADER_CHARACTERS = 100_000


def filled(cells: Sequence[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def header_fields(cells: Sequence[str], above: Sequence[str], options: ReadOptions) -> FieldMap | None:
    """A header names the text column. A row that does so under an equally wide row is only data."""
    fields = FieldMap(cells, options)
    if not fields.text:
        return None
    if filled(above) >= filled(cells) > 1 and fields.id is None and fields.title is None:
        return None
    return fields if filled(cells) > 1 or filled(above) <= 1 else None


def no_header(rows: Iterable[Sequence[str]], options: ReadOptions) -> TfidfError:
    return TfidfError(missing_fields(options.text_fields, max(rows, key=filled, default=[])))


def table_sources(
    name: str, fields: FieldMap, rows: Iterable[tuple[int, list[str] | TfidfError]]
) -> Iterator[Source | Problem]:
    if fields.missing:
        raise TfidfError(missing_fields(fields.missing, fields.columns))
    header = list(fields.columns)
    size, last_text = len(header), max(fields.text)
    for number, cells in rows:
        place = f"{name}:{number}"
        if isinstance(cells, TfidfError):
            yield Problem(place, str(cells))
        elif not any(map(str.strip, cells)) or cells == header:  # joined exports repeat the header
            continue
        elif len(cells) == size:
            yield fields.source(cells, place)
        elif len(cells) > last_text and not filled(cells[size:]):
            yield fields.source(cells + [""] * (size - len(cells)), place)
        else:
            yield Problem(place, f"the header has {size} cells and this row has {len(cells)}")


def read_lines(name: str, texts: Iterator[str], options: ReadOptions) -> Iterator[Source | Problem]:
    for number, line in enumerate(split_lines(texts), 1):
        if UNDECODED in line:
            yield Problem(f"{name}:{number}", UNDECODED_REASON)
        elif line.strip():
            yield Source(f"{name}:{number}", "row", line)


def read_tsv(name: str, texts: Iterator[str], options: ReadOptions) -> Iterator[Source | Problem]:
    return read_csv(name, texts, options, "\t" + DELIMITERS)


def read_csv(
    name: str, texts: Iterator[str], options: ReadOptions, delimiters: str = DELIMITERS
) -> Iterator[Source | Problem]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.TEXT_BYTES))
    lines = split_lines(texts)
    top: list[str] = []
    for line in islice(lines, HEADER_ROWS):
        top.append(line[:_HEADER_CHARACTERS] + "\n")
        if header := find_header(top, delimiters, options):
            fields, delimiter = header
            yield from table_sources(name, fields, _rows(lines, len(top), delimiter, len(fields.columns)))
            return
    tables = [_loose_rows(top, delimiter) for delimiter in delimiters]
    if any(filled(row) for row in tables[0]):
        raise no_header(max(tables, key=_regularity), options)


def find_header(top: list[str], delimiters: str, options: ReadOptions) -> tuple[FieldMap, str] | None:
    """The fields and delimiter, if the last of these lines ends a header."""
    for delimiter in delimiters:
        *before, cells = _loose_rows(top, delimiter)
        is_unfinished = bool(cells) and cells[-1].endswith("\n")
        if is_unfinished or (len(cells) == 1 and any(other in cells[0] for other in delimiters)):
            continue
        if fields := header_fields(cells, before[-1] if before else [], options):
            return fields, delimiter
    return None


def _loose_rows(lines: list[str], delimiter: str) -> list[list[str]]:
    return list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))


def _regularity(rows: list[list[str]]) -> int:
    """How many rows have the commonest number of cells, among those that were split at all."""
    sizes = [len(row) for row in rows if len(row) > 1]
    return max(map(sizes.count, sizes), default=0)


class _LineBuffer:
    """Gives lines to the csv module, and takes back those that a stray quote swallowed."""

    def __init__(self, lines: Iterator[str]) -> None:
        self._lines = lines
        self.returned: deque[str] = deque()
        self.taken: list[str] = []  # for the row being read
        self.size = 0

    def __iter__(self) -> "_LineBuffer":
        return self

    def __next__(self) -> str:
        if self.size > limits.TEXT_BYTES:
            raise csv.Error
        line = self.returned.popleft() if self.returned else next(self._lines)
        self.taken.append(line)
        self.size += len(line) + 64  # what a line costs to hold, however short
        return line + "\n"


def _rows(
    lines: Iterator[str], number: int, delimiter: str, columns: int
) -> Iterator[tuple[int, list[str] | TfidfError]]:
    feed = _LineBuffer(lines)
    reader = csv.reader(feed, delimiter=delimiter, skipinitialspace=True, strict=True)
    credit = 0  # how many lines may be read a second time; the cap keeps the time linear
    while True:
        feed.taken, feed.size = [], 0
        is_fresh = not feed.returned
        row: list[str] | TfidfError
        try:
            row = next(reader)
        except StopIteration:
            return
        except csv.Error:
            swallowed = feed.taken[1:]
            credit += 10 * len(swallowed) if is_fresh else -len(swallowed)
            if credit >= 0 or is_fresh:
                feed.returned.extendleft(reversed(swallowed))
                del feed.taken[1:]
                row = _misquoted(feed.taken[0], delimiter, columns)
            else:
                row = TfidfError(f"unbalanced quotes from here to line {number + len(feed.taken)}")
        if any(UNDECODED in line for line in feed.taken):
            row = TfidfError(UNDECODED_REASON)
        elif columns == 1 and isinstance(row, list) and filled(row[1:]):
            row = ["\n".join(feed.taken)]  # a single column is often typed without quotes
        yield number + 1, row
        number += len(feed.taken)


def _misquoted(line: str, delimiter: str, columns: int) -> list[str] | TfidfError:
    """Many exports never quote, so that `"Best" phone` is just text. The cell count tells."""
    cells = line.split(delimiter)
    if len(cells) == columns and (delimiter == "\t" or line.count('"') % 2 == 0):
        return cells
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    if len(cells) == columns and line.count('"') % 2 == 0:
        return cells
    return TfidfError("a quote is not closed, or is not doubled inside a quoted cell")
