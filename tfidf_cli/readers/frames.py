"""The rows of a pandas, Polars or Arrow data frame or series. None of those libraries is needed."""

from decimal import Decimal
from typing import Any

from tfidf_cli.readers.fields import FieldMap
from tfidf_cli.readers.options import ReadOptions


def rows_of_frame(data: Any) -> list[Any] | None:
    """None if it is no frame or series. pandas' labels are the ids, so that results join back to it."""
    import narwhals

    frame = narwhals.from_native(data, allow_series=True, pass_through=True)
    if isinstance(frame, narwhals.LazyFrame):
        frame = frame.collect()
    if isinstance(frame, narwhals.Series):
        rows = [item if isinstance(item, dict) else {"text": item} for item in frame.to_list()]
    elif isinstance(frame, narwhals.DataFrame):
        rows = frame.rows(named=True)
    else:
        return None
    index = narwhals.maybe_get_index(frame)
    if index is None or not rows or FieldMap(list(map(str, rows[0])), ReadOptions()).id is not None:
        return rows
    named = [index.name] if isinstance(index.name, str) else []
    return [{**dict.fromkeys([*named, "id"], label), **row} for label, row in zip(index, rows, strict=True)]


def plain_value(value: Any) -> Any:
    """None for each library's mark of a missing value, and Python's own types for NumPy's."""
    if isinstance(value, str):
        return value
    if type(value).__name__ == "datetime64":
        value = value.astype("datetime64[us]")  # at a finer unit, it would become a count of nanoseconds
    if type(value).__module__ == "numpy":
        value = value.tolist()
    if isinstance(value, list):
        return list(map(plain_value, value))
    is_not_a_number = isinstance(value, float | Decimal) and value != value
    return None if is_not_a_number or type(value).__name__ in ("NAType", "NaTType") else value
