"""Writes records as JSON, JSONL, CSV or TSV, or hands them to a table or a workbook."""

import io
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from itertools import chain, groupby, islice
from pathlib import Path
from typing import IO, Any

from tfidf_cli.cli.cells import FieldValue, Percent, as_json, delimited, plain
from tfidf_cli.cli.charts import Chart
from tfidf_cli.documents import TfidfError
from tfidf_cli.fields.labels import CITATION_FIELDS, DOCUMENT, document_of, kept_names
from tfidf_cli.files import write_atomically
from tfidf_cli.readers.own_files import JSON_MARK
from tfidf_cli.readers.short_paths import ShortPaths

FORMATS = ("table", "tsv", "csv", "json", "jsonl", "xlsx", "parquet")
PLACE = "Place"  # This column of a table has a citation in words.
Record = dict[str, Any]

_BY_EXTENSION = {f".{name}": name for name in FORMATS if name != "table"} | {".ndjson": "jsonl"}
_NOT_WRITTEN = (".xls", ".xlsm", ".ods", ".docx", ".pdf", ".html", ".npz", ".mtx")
_NOT_FOR_A_TERMINAL = "a workbook cannot be shown on a terminal; give -o FILE.xlsx"
_RECORDS_AT_ONCE, _ROWS_AT_ONCE = 100, 5000
DELIMITERS = {"csv": ",", "tsv": "\t"}
TEXT_FORMATS = ("json", "jsonl", *DELIMITERS)


@dataclass(frozen=True)
class View:
    """How one command's records look as rows."""

    columns: Sequence[str]
    rows: Callable[[Record], Iterable[Sequence[Any]]]
    table: Callable[[Iterable[Record]], Iterable[Any]]  # what `tables.show` takes
    shares: Sequence[str] = ()  # the columns that hold a share from 0 to 1
    sheet: str = ""  # its name in a workbook, if not the command's
    more_sheets: Sequence["View"] = ()  # other views of the same records, which only a workbook has room for
    chart: Chart | None = None

    def all_rows(self, records: Iterable[Record]) -> Iterator[Sequence[Any]]:
        return chain.from_iterable(map(self.rows, records))


class _WithFields(Record):
    """A record that also has its document's fields apart, under their own names, for its rows."""

    __slots__ = ("fields",)
    fields: Mapping[str, Any]


def with_fields(record: Record, fields: Mapping[str, Any]) -> Record:
    if not fields:
        return record
    whole = _WithFields(record | {new: fields[name] for name, new in kept_names(fields, record).items()})
    whole.fields = fields
    return whole


def field_columns(keep_fields: Iterable[str], is_cited: bool, in_table: bool = False) -> tuple[str, ...]:
    """The names of the kept fields, and then those of a passage's citation.

    A table has one column for that.
    """
    if not is_cited:
        return tuple(keep_fields)
    return (*kept_names(keep_fields, CITATION_FIELDS).values(), *((PLACE,) if in_table else CITATION_FIELDS))


def field_columns_of(results: Sequence[Any]) -> tuple[str, ...]:
    """As `field_columns`, for the library's results, which have an `id` and `fields`."""
    names = dict.fromkeys(name for result in results for name in result.fields)
    is_cited = "heading" in names and results[0].fields.get(DOCUMENT) == document_of(results[0].id)
    return field_columns([name for name in names if not (is_cited and name in CITATION_FIELDS)], is_cited)


def place_of(citation: Mapping[str, Any]) -> str:
    """Such as "Install > Windows, lines 40-58"."""
    first, last = citation.get("lines") or (0, 0)
    lines = f"lines {first}-{last}" if first < last else f"line {first}" * bool(first)
    page = f"page {citation['page']}" if citation.get("page") else ""
    return ", ".join(filter(None, (" > ".join(citation.get("heading") or ()), lines, page)))


def format_for(chosen: str | None, path: str | None) -> str:
    """`chosen` is None where the extension, or the kind of stream, should decide."""
    if path is None:
        if chosen == "xlsx" and sys.stdout.isatty():
            raise TfidfError(_NOT_FOR_A_TERMINAL)
        if chosen == "parquet" and sys.stdout.isatty():
            raise TfidfError("Parquet cannot be shown on a terminal; give -o FILE.parquet")
        return chosen or ("table" if sys.stdout.isatty() else "tsv")
    extension = Path(path).suffix.lower()
    if not chosen and extension in _NOT_WRITTEN:
        raise TfidfError(f"cannot write {extension} here; use .xlsx, .csv, .tsv, .json, .jsonl or .parquet")
    return chosen or _BY_EXTENSION.get(extension, "tsv")


@contextmanager
def text_output(path: str | None, mark_encoding: bool = False) -> Iterator[IO[str]]:
    if path is None:
        yield sys.stdout
        sys.stdout.flush()
        return
    with write_atomically(path) as file:
        # Without a byte-order mark, Excel reads the file in the system's legacy encoding.
        text = io.TextIOWrapper(
            file, "utf-8-sig" if mark_encoding else "utf-8", "backslashreplace", newline=""
        )
        try:
            yield text
        finally:
            text.detach()


def write(
    records: Iterable[Record],
    view: View,
    file_format: str,
    stream: IO[str],
    flush: bool,
    marked: bool = False,
) -> None:
    if file_format == "table":
        from tfidf_cli.cli.tables import show

        show(view.table(_flushing(records, stream) if flush else records), stream)
        return
    records = iter(records)
    groups = iter(lambda: list(islice(records, 1 if flush else _RECORDS_AT_ONCE)), [])
    write_pieces(
        (text_of(some, view, file_format) for some in groups), view, file_format, stream, flush, marked
    )


def text_of(records: Iterable[Record], view: View, file_format: str) -> str:
    """A piece for `write_pieces`: one or more records, in one of TEXT_FORMATS."""
    if file_format == "jsonl":
        return "".join([f"{as_json(record)}\n" for record in records])
    if file_format == "json":
        return ",".join([f"\n{as_json(record)}" for record in records])
    rows = view.all_rows(records)
    groups = iter(lambda: list(islice(rows, _ROWS_AT_ONCE)), [])
    return "".join([delimited(some, DELIMITERS[file_format]) for some in groups])


def write_pieces(
    pieces: Iterable[str], view: View, file_format: str, stream: IO[str], flush: bool, marked: bool = False
) -> None:
    """The pieces of a table are written as they are. `marked` JSON says that it is a result."""
    is_array, mark = file_format == "json", JSON_MARK * marked
    if is_array or file_format in DELIMITERS:
        stream.write(f"[{mark}" if is_array else delimited([view.columns], DELIMITERS[file_format]))
    for place, piece in enumerate(pieces):
        if file_format == "jsonl" and not place:
            piece = piece.replace("\n", f"{mark}\n", 1)
        stream.write(f",{piece}" if is_array and place else piece)
        if flush:
            stream.flush()
    if is_array:
        stream.write("\n]\n")


def write_workbook(
    records: Iterable[Record], view: View, path: str | None, name: str, paths: ShortPaths
) -> list[str]:
    """Returns notes on what Excel's limits changed. `name` is for a sheet that has none."""
    from tfidf_cli.cli import workbook

    records = list(records) if view.more_sheets else records
    sheets = [
        workbook.Sheet(
            each.sheet or name,
            list(map(paths.shortened, each.columns)),  # A grid has a column for each folder.
            _with_short_paths(each, records, paths),
            list(map(paths.shortened, each.shares)),
            each.chart,
        )
        for each in (view, *view.more_sheets)
    ]
    with nullcontext(sys.stdout.buffer) if path is None else write_atomically(path) as file:
        if file.isatty():
            raise TfidfError(_NOT_FOR_A_TERMINAL)
        notes = workbook.write_workbook(sheets, file)
        file.flush()
    return notes


def _with_short_paths(view: View, records: Iterable[Record], paths: ShortPaths) -> Iterable[Sequence[Any]]:
    if paths.is_empty:
        return view.all_rows(records)
    return (
        [type(cell)(paths.shortened(cell)) if isinstance(cell, str) else cell for cell in row]
        for row in view.all_rows(records)
    )


def _flushing(records: Iterable[Record], stream: IO[str]) -> Iterator[Record]:
    for record in records:
        yield record
        stream.flush()


def kept_cells(record: Record, columns: Sequence[str]) -> list[str]:
    """`columns` is what `field_columns` gave."""
    fields = getattr(record, "fields", {})
    return [
        FieldValue.of(fields.get(name)) if name != PLACE or name in fields else plain(place_of(fields))
        for name in columns
    ]


def flat_view(
    columns: Sequence[str],
    rows: Callable[[Record], Iterable[Sequence[Any]]],
    keep_fields: Sequence[str] = (),
    shares: Sequence[str] = (),
) -> View:
    """For a command whose table is its CSV rows, with the first column said once."""
    columns = (*columns, *kept_names(keep_fields, columns).values())

    def with_percentages(row: Sequence[Any]) -> Sequence[Any]:
        cells = zip(columns, row, strict=True)
        return [Percent(value) if name in shares and value is not None else value for name, value in cells]

    def table(records: Iterable[Record]) -> Iterable[Any]:
        from tfidf_cli.cli.tables import headed, tables

        names = [
            {"id": "Document", "query_id": "Query"}.get(name, name.replace("_", " ").capitalize())
            for name in columns
        ]
        lines = chain.from_iterable(map(rows, records))
        groups = groupby(map(with_percentages, lines) if shares else lines, key=lambda row: row[0])
        return tables(
            names, (line for first, own in groups for line in headed(first, (row[1:] for row in own), 0))
        )

    return View(columns, rows, table, shares)
