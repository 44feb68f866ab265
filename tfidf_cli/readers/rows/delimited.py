"""CSV, TSV, and one document a line."""

import csv
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

from tfidf_cli.documents import Problem, Source, TfidfError
from tfidf_cli.readers import limits
from tfidf_cli.readers.decoding import UNDECODED, UNDECODED_REASON, split_lines
from tfidf_cli.readers.fields import FieldMap
from tfidf_cli.readers.options import ReadOptions
from tfidf_cli.readers.rows import headers, prose
from tfidf_cli.readers.rows.headers import filled
from tfidf_cli.readers.rows.tables import Items, Rows, prose_sources, table_sources

DELIMITERS = ",\t;|"
_HEADER_CHARACTERS = 100_000
_LINES_FOR_QUOTING = 2000  # how far ahead a one-column file is searched for a sign that it never quotes


def read_lines(name: str, texts: Iterator[str], options: ReadOptions) -> Iterator[Source | Problem]:
    for number, line in enumerate(split_lines(texts), 1):
        if UNDECODED in line:
            yield Problem(f"{name}:{number}", UNDECODED_REASON)
        elif line.strip():
            yield Source(f"{name}:{number}", "row", line)


def read_tsv(name: str, texts: Iterator[str], options: ReadOptions) -> Items:
    return read_csv(name, texts, options, "\t" + DELIMITERS)


def read_csv(name: str, texts: Iterator[str], options: ReadOptions, delimiters: str = DELIMITERS) -> Items:
    csv.field_size_limit(max(csv.field_size_limit(), limits.TEXT_BYTES))
    lines = _LineBuffer(split_lines(texts))
    top: list[str] = []
    while len(top) < headers.HEADER_ROWS and lines.peek(1):
        top.append(lines.returned.popleft())
        if not (header := _find_header(top, delimiters, options)):
            continue
        fields, delimiter = header
        if headers.may_be_title(fields.columns) and any(
            headers.is_title(
                fields.columns, _loose_rows(lines.peek(headers.ROWS_UNDER_TITLE), each, False), options
            )
            for each in delimiters
        ):
            continue
        titles = sum(map(bool, map(filled, _loose_rows(top, delimiter)))) - 1
        rows = _rows(lines, len(top), delimiter, len(fields.columns))
        yield from table_sources(name, fields, rows, options, titles)
        return
    tables = {each: [row for row in _loose_rows(top, each) if filled(row)] for each in delimiters}
    delimiter = max(tables, key=lambda each: _regularity(tables[each]))
    if not (table := tables[delimiter]):
        return
    # Prose that was typed without quotes splits at its commas, but not regularly.
    has_names = len(table[0]) > 1 and all(map(headers.is_column_name, table[0]))
    is_one_column = not has_names and 2 * _regularity(table) <= len(table)
    if is_one_column and prose.only_column([[" ".join(row)] for row in table], options) is not None:
        lines.returned.extendleft(reversed(top))
        yield from prose_sources(name, 0, _rows(lines, 0, delimiters[0], 1), options)
    elif not is_one_column and (guess := prose.header_and_column(table, options)):
        yield prose.note_on(name, guess[1])
        again = (f"{line}\n" for line in chain(top, lines.returned, lines.unread))
        yield from read_csv(name, again, replace(options, text_fields=(guess[1],)), delimiter)
    else:
        raise headers.no_header(table, options)


def _find_header(top: list[str], delimiters: str, options: ReadOptions) -> tuple[FieldMap, str] | None:
    """The fields and delimiter, if the last of these lines ends a header."""
    for delimiter in delimiters:
        *before, cells = _loose_rows(top, delimiter)
        is_unfinished = bool(cells) and cells[-1].endswith("\n")
        if is_unfinished or (len(cells) == 1 and any(other in cells[0] for other in delimiters)):
            continue
        if fields := headers.header_fields(cells, before[-1] if before else [], options):
            return fields, delimiter
    return None


def _loose_rows(lines: list[str], delimiter: str, trim: bool = True) -> list[list[str]]:
    starts = (line[:_HEADER_CHARACTERS] + "\n" for line in lines)
    return list(csv.reader(starts, delimiter=delimiter, skipinitialspace=trim))


def _regularity(rows: list[list[str]]) -> int:
    """How many rows have the commonest number of cells, among those that were split at all."""
    sizes = [len(row) for row in rows if len(row) > 1]
    return max(map(sizes.count, sizes), default=0)


class _LineBuffer:
    """Gives lines to the csv module, and takes back those that a stray quote swallowed."""

    def __init__(self, lines: Iterator[str]) -> None:
        self.unread = lines
        self.returned: deque[str] = deque()  # come before the unread ones
        self.taken: list[str] = []  # for the row being read
        self.size = 0

    def peek(self, count: int) -> list[str]:
        size = 0
        for line in islice(self.unread, max(count - len(self.returned), 0)):
            self.returned.append(line)
            if (size := size + len(line)) > limits.TEXT_BYTES:
                break
        return list(islice(self.returned, count))

    def __iter__(self) -> "_LineBuffer":
        return self

    def __next__(self) -> str:
        if self.size > limits.TEXT_BYTES:
            raise csv.Error
        line = self.returned.popleft() if self.returned else next(self.unread)
        self.taken.append(line)
        self.size += len(line) + 64  # what a line costs to hold, however short
        return line + "\n"


def _rows(feed: _LineBuffer, number: int, delimiter: str, columns: int) -> Rows:
    reader = csv.reader(feed, delimiter=delimiter, skipinitialspace=True, strict=True)
    returned, unread, spaced = feed.returned, feed.unread, delimiter + " "
    credit = 0  # how many lines may be read a second time; the cap keeps the time linear
    furthest = number  # the last line that the csv module has seen
    never_quotes: bool | None = None  # of a single column, once that is known
    while (line := returned.popleft() if returned else next(unread, None)) is not None:
        number += 1
        line = line.removeprefix("\ufeff")  # where files were joined
        row: list[str] | TfidfError
        if '"' not in line and UNDECODED not in line:
            row = line.split(delimiter)
            if columns == 1 and filled(row[1:]):
                row = [line]  # a single column is often typed without quotes
            elif spaced in line or line.startswith(" "):
                row = [cell.lstrip(" ") for cell in row]
            yield number, row
            continue
        returned.appendleft(line)
        feed.taken, feed.size = [], 0
        try:
            row = next(reader)
            if columns > 1:
                is_stray = _are_rows(feed.taken, row, delimiter, columns)
            else:
                if never_quotes is None and len(feed.taken) > 1:
                    never_quotes = _has_bare_quote(feed.peek(_LINES_FOR_QUOTING), delimiter)
                elif len(feed.taken) == 1 and _has_bare_quote(feed.taken, delimiter):
                    never_quotes = True
                is_stray = (
                    bool(never_quotes) and len(feed.taken) > 1 and not any('""' in s for s in feed.taken)
                )
            if is_stray:
                raise csv.Error
        except csv.Error:
            swallowed = feed.taken[1:]
            is_fresh, furthest = number > furthest, max(furthest, number + len(swallowed))
            credit += 10 * len(swallowed) if is_fresh else -len(swallowed)
            if credit >= 0 or is_fresh:
                returned.extendleft(reversed(swallowed))
                del feed.taken[1:]
                row = _misquoted(line, delimiter, columns)
            else:
                row = TfidfError(f"unbalanced quotes from here to line {number + len(swallowed)}")
        if any(UNDECODED in each for each in feed.taken):
            row = TfidfError(UNDECODED_REASON)
        elif columns == 1 and isinstance(row, list) and filled(row[1:]):
            row = ["\n".join(feed.taken)]
        yield number, row
        number += len(feed.taken) - 1


def _are_rows(lines: list[str], row: list[str], delimiter: str, columns: int) -> bool:
    """Whether what was read as one row is whole rows, joined by quotes that are only text."""
    if len(row) == columns and (len(lines) == 1 or delimiter != "\t"):
        return False  # commas are common in a quoted cell, but tabs are not
    if len(lines) == 1:
        return delimiter == "\t" and lines[0].count("\t") == columns - 1
    first, *others = (line.split(delimiter) for line in lines if line.strip())
    # A line of a quoted cell may be indented with a tab, as code is.
    whole = sum(len(cells) == columns and (bool(cells[0]) or not first[0]) for cells in others)
    return len(first) == columns and 2 * whole > len(others)


def _has_bare_quote(lines: list[str], delimiter: str) -> bool:
    """A program that quotes cells quotes every cell that has a quote in it."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    start = 0
    try:
        for _ in reader:
            if '"' in lines[start] and not lines[start].lstrip().startswith('"'):
                return True
            start = reader.line_num
    except csv.Error as error:
        return "end of data" not in str(error)  # the lines may stop inside a cell
    return False


def _misquoted(line: str, delimiter: str, columns: int) -> list[str] | TfidfError:
    """Many exports never quote, so that `"Best" phone` is just text. The cell count tells."""
    cells = line.split(delimiter)
    if len(cells) == columns and (delimiter == "\t" or line.count('"') % 2 == 0):
        return cells
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    if len(cells) == columns and line.count('"') % 2 == 0:
        return cells
    return TfidfError("a quote is not closed, or is not doubled inside a quoted cell")
