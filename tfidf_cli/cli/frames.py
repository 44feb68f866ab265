"""Results as a data frame or a Parquet file. The columns are the CSV's, and come from the same views."""

import sys
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from tfidf_cli.cli.cells import FieldValue
from tfidf_cli.cli.output import Record, View
from tfidf_cli.documents import TfidfError
from tfidf_cli.files import write_atomically
from tfidf_cli.readers.own_files import PARQUET_MARK

LIBRARIES = ("pandas", "polars", "pyarrow")
# For the class of a result, this names the function of its command that gives the records and their view.
_TABULATORS = {
    "DocumentKeywords": "keywords.tabulated",
    "Keyword": "keywords.tabulated_keywords",
    "Group": "keywords.tabulated_groups",
    "Theme": "keywords.tabulated_themes",
    "Hit": "search.tabulated",
    "Similar": "similar.tabulated",
    "Neighbour": "similar.tabulated_neighbours",
    "Copy": "similar.tabulated_copies",
    "Summary": "summarize.tabulated",
    "Topic": "topic_views.tabulated",
    "Informativeness": "informativeness.tabulated",
    "DocumentTags": "tag.tabulated",
    "Token": "tokens.tabulated",
    "Evaluation": "evaluate.tabulated",
}


def to_frame(results: Any, library: str | None = None) -> Any:
    """What a method of Corpus returned, as a frame of pandas, Polars or pyarrow.

    Without `library`, it is the first of these that is installed.
    """
    import narwhals

    library = library or next(filter(find_spec, LIBRARIES), None)
    if library not in LIBRARIES or not find_spec(library):
        lack = f"cannot use {library!r}" if library else "found no library"
        raise TfidfError(f"to_frame {lack}; it needs one of these installed: {', '.join(LIBRARIES)}")
    listed = list(results) if isinstance(results, Iterable) else [results]
    kind = "Hit" if type(results).__name__ == "Hits" else _class_of(listed)
    columns: dict[str, list[Any]] = {}
    if kind:
        if kind not in _TABULATORS:
            raise TfidfError(f"to_frame takes the results of a Corpus, not {kind}")
        module, _, function = _TABULATORS[kind].partition(".")
        columns = _columns(*getattr(import_module(f"tfidf_cli.cli.{module}"), function)(listed))
    return narwhals.from_dict(columns, backend=import_module(library)).to_native()


def _class_of(results: Sequence[Any]) -> str:
    """It is empty if there are no results. Copies come in lists, and tokens in pairs of an id and a list."""
    if not results:
        return ""
    if isinstance(first := results[0], tuple) and isinstance(first[-1], list):
        return "Token"
    return type(first[0] if type(first) is list and first else first).__name__


def write_parquet(records: Iterable[Record], view: View, path: str | None) -> None:
    import pyarrow
    from pyarrow.parquet import write_table

    table = pyarrow.table(_columns(records, view), metadata={PARQUET_MARK: ""})
    with nullcontext(sys.stdout.buffer) if path is None else write_atomically(path) as file:
        write_table(table, file)


def _columns(records: Iterable[Record], view: View) -> dict[str, list[Any]]:
    rows = list(view.all_rows(records))
    return {name: _typed([row[place] for row in rows]) for place, name in enumerate(view.columns)}


def _typed(cells: list[Any]) -> list[Any]:
    """A kept field has the values that were read, unless they are of several types, which no column
    can be.
    """
    if not any(isinstance(cell, FieldValue) for cell in cells[:1]):
        return cells
    values = [getattr(cell, "value", str(cell)) for cell in cells]
    values = [list(value) if isinstance(value, list) else value for value in values]
    items = [
        item for value in values for item in (value if type(value) is list else [value]) if item is not None
    ]
    kinds = set(map(type, items))
    is_uniform = (len(kinds) <= 1 or kinds == {int, float}) and kinds.isdisjoint({list, dict})
    is_uniform &= len({type(value) is list for value in values if value is not None}) <= 1
    is_uniform &= all(abs(item) < 2**63 for item in items if type(item) is int)
    return (
        values
        if is_uniform
        else [None if value is None else str(cell) for cell, value in zip(cells, values, strict=True)]
    )
