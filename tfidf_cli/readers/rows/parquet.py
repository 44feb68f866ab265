"""Parquet: one document a row, where pyarrow is installed."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, time
from importlib.util import find_spec
from typing import Any

from tfidf_cli.documents import Problem, TfidfError
from tfidf_cli.readers import limits
from tfidf_cli.readers.decoding import decode
from tfidf_cli.readers.fields import FieldMap, missing_fields
from tfidf_cli.readers.frames import plain_value
from tfidf_cli.readers.items import Item
from tfidf_cli.readers.options import ReadOptions
from tfidf_cli.readers.rows import prose
from tfidf_cli.readers.rows.headers import HEADER_ROWS

_ROWS_AT_ONCE = 200


def require_pyarrow() -> None:
    if not find_spec("pyarrow"):
        raise TfidfError("Parquet needs pyarrow; install it with: pip install pyarrow")


def read_parquet(name: str, data: bytes, options: ReadOptions) -> Iterator[Item]:
    """A row without an id is named by its number, from 1."""
    require_pyarrow()
    import pyarrow
    from pyarrow.parquet import ParquetFile

    try:
        file = ParquetFile(pyarrow.BufferReader(data))
        _check_size(file.metadata)
        yield from _rows(name, file, options)
    except (pyarrow.ArrowException, OSError, UnicodeError, OverflowError):
        raise TfidfError("corrupt, or not Parquet") from None


def _check_size(metadata: Any) -> None:
    """A small file can stand for a great many rows, or for very long ones."""
    if metadata.num_rows > limits.PARQUET_ROWS:
        raise TfidfError(f"it has more than the limit of {limits.PARQUET_ROWS:,} rows")
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    if sum(group.total_byte_size for group in groups) > limits.PARQUET_UNPACKED_BYTES:
        raise limits.too_large("its unpacked content", limits.PARQUET_UNPACKED_BYTES)


def _rows(name: str, file: Any, options: ReadOptions) -> Iterator[Item]:
    columns = file.schema_arrow.names
    fields = FieldMap(columns, options)
    if not fields.text:
        top = next(file.iter_batches(HEADER_ROWS), None)
        if column := prose.text_field(top.to_pylist() if top else (), options):
            yield prose.note_on(name, column)
            fields = FieldMap(columns, replace(options, text_fields=(column,)))
    if fields.missing or not fields.text:
        raise TfidfError(missing_fields(fields.missing, columns))

    # Only the columns in use are unpacked, which spares those of embeddings or pictures.
    used = {
        place for place in (*fields.text, fields.title, fields.id, *fields.kept.values()) if place is not None
    }
    number = 0
    for batch in file.iter_batches(_ROWS_AT_ONCE, columns=[columns[place] for place in used]):
        for row in batch.to_pylist():
            number += 1
            try:
                values = {place: _portable(row[columns[place]], options) for place in used}
                yield fields.source([values.get(place) for place in range(len(columns))], f"{name}:{number}")
            except TfidfError as error:
                yield Problem(f"{name}:{number}", str(error))


def _portable(value: Any, options: ReadOptions) -> Any:
    """The value as JSON could hold it. Some writers store text as bytes."""
    if isinstance(value, bytes):
        return decode(value, options.encoding)
    if isinstance(value, list | tuple):
        return [_portable(item, options) for item in value]
    if isinstance(value, dict):
        return {name: _portable(item, options) for name, item in value.items()}
    if isinstance(value, date | time):
        return value.isoformat()
    value = plain_value(value)
    return value if value is None or isinstance(value, str | int | float) else str(value)
