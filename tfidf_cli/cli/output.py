"""Writes records as JSON, JSONL, CSV or TSV, or hands them to a table."""

import csv
import io
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import IO, Any

from tfidf_cli.cli.cells import as_json, cell_text, spreadsheet_cell
from tfidf_cli.documents import TfidfError
from tfidf_cli.files import write_atomically

FORMATS = ("table", "tsv", "csv", "json", "jsonl")
Record = dict[str, Any]

_BY_EXTENSION = {".tsv": "tsv", ".csv": "csv", ".json": "json", ".jsonl": "jsonl", ".ndjson": "jsonl"}
_NOT_TEXT = (".xlsx", ".xls", ".docx", ".pdf", ".html", ".npz", ".mtx")


@dataclass(frozen=True)
class View:
    """How one command's records look as rows."""

    columns: Sequence[str]
    rows: Callable[[Record], Iterable[Sequence[Any]]]
    table: Callable[[Iterable[Record]], Iterable[Any]]  # rich renderables


def kept_names(fields: Iterable[str], taken: Iterable[str]) -> dict[str, str]:
    """A kept field keeps its name in the output, unless the output already uses that name."""
    return {name: f"source_{name}" if name in taken else name for name in fields}


def with_fields(record: Record, fields: Mapping[str, Any]) -> Record:
    return (
        record | {new: fields[name] for name, new in kept_names(fields, record).items()} if fields else record
    )


def format_for(chosen: str | None, path: str | None) -> str:
    """`chosen` is None where the extension, or the kind of stream, should decide."""
    if path is None:
        return chosen or ("table" if sys.stdout.isatty() else "tsv")
    extension = Path(path).suffix.lower()
    if not chosen and extension in _NOT_TEXT:
        raise TfidfError(
            f"cannot write {extension} here; use .csv (which Excel opens), .tsv, .json or .jsonl"
        )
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


def write(records: Iterable[Record], view: View, file_format: str, stream: IO[str], flush: bool) -> None:
    if flush:
        records = _flushing(records, stream)
    if file_format == "table":
        from tfidf_cli.cli.tables import show

        show(view.table(records), stream)
    elif file_format == "jsonl":
        stream.writelines(f"{as_json(record)}\n" for record in records)
    elif file_format == "json":
        stream.write("[")
        stream.writelines(f"{',' * bool(place)}\n{as_json(record)}" for place, record in enumerate(records))
        stream.write("\n]\n")
    else:
        writer = csv.writer(stream, "excel" if file_format == "csv" else "excel-tab", lineterminator="\n")
        writer.writerow(map(spreadsheet_cell, view.columns))
        writer.writerows(map(spreadsheet_cell, row) for record in records for row in view.rows(record))


def _flushing(records: Iterable[Record], stream: IO[str]) -> Iterator[Record]:
    for record in records:
        yield record
        stream.flush()


def kept_cells(record: Record, keep_fields: Sequence[str]) -> list[str]:
    """Kept fields are a record's last keys."""
    return [cell_text(value) for value in list(record.values())[len(record) - len(keep_fields) :]]


def flat_view(
    columns: Sequence[str], rows: Callable[[Record], Iterable[Sequence[Any]]], keep_fields: Sequence[str] = ()
) -> View:
    """For a command whose table is its CSV rows, with the first column said once."""
    columns = (*columns, *kept_names(keep_fields, columns).values())

    def table(records: Iterable[Record]) -> Iterable[Any]:
        from tfidf_cli.cli.tables import headed, tables

        names = [
            {"id": "Document", "query_id": "Query"}.get(name, name.replace("_", " ").capitalize())
            for name in columns
        ]
        groups = groupby((row for record in records for row in rows(record)), key=lambda row: row[0])
        return tables(
            names, (line for first, own in groups for line in headed(first, (row[1:] for row in own), 0))
        )

    return View(columns, rows, table)
