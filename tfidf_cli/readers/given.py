"""A program's own strings, rows and data frames as Sources."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from tfidf_cli.documents import Problem, Source, TfidfError
from tfidf_cli.readers.fields import FieldMap, missing_fields
from tfidf_cli.readers.frames import plain_value, rows_of_frame
from tfidf_cli.readers.items import Item
from tfidf_cli.readers.options import ReadOptions
from tfidf_cli.readers.rows import prose
from tfidf_cli.readers.rows.headers import HEADER_ROWS

Text = str | Mapping[str, Any]


def listed(texts: Iterable[Text] | Mapping[str, Text]) -> list[Text]:
    """A mapping is texts or rows by id."""
    if isinstance(texts, str | bytes):
        raise TfidfError("texts takes a list of strings, not one string")
    if isinstance(texts, Mapping):
        return [_row_with_id(key, plain_value(text)) for key, text in texts.items()]
    if not isinstance(texts, list | tuple) and (rows := rows_of_frame(texts)) is not None:
        return rows
    if not isinstance(texts, Iterable):
        raise TfidfError(f"texts takes strings, rows or a data frame, not {type(texts).__name__}")
    return list(texts)


def _row_with_id(key: Any, text: Any) -> Text:
    if isinstance(text, list):
        raise TfidfError(
            f"a mapping gives one text for each id, and {key!r} has a list; for columns, pass a data frame"
        )
    return {**text, "id": key} if isinstance(text, Mapping) else {"id": key, "text": text}


def given_table(texts: Sequence[Text], options: ReadOptions) -> Iterator[Item]:
    """A corpus's texts. Its rows together may show which of their fields is the text."""
    if column := prose.unusual_text_field(texts[:HEADER_ROWS], options):
        yield prose.note_on("texts", column)
        options = replace(options, text_fields=(column,))
    yield from _sources(texts, options)


def one_source(text: Text, options: ReadOptions) -> Source:
    (source,) = _sources([text], options)
    if isinstance(source, Problem):
        raise TfidfError(source.reason)
    return source


def _sources(texts: Iterable[Text], options: ReadOptions) -> Iterator[Source | Problem]:
    """A text without an id is known by its position, from 0. NaN, which marks an empty cell, is empty."""
    map_of = lru_cache(maxsize=100)(lambda columns: FieldMap(columns, options))
    for position, text in enumerate(texts):
        if isinstance(text, str) or (text is not None and plain_value(text) is None):
            yield Source(str(position), "row", text if isinstance(text, str) else "")
        elif not isinstance(text, Mapping):
            yield Problem(str(position), f"expected a string or a mapping, not {type(text).__name__}")
        elif not (fields := map_of(tuple(map(str, text)))).text:
            yield Problem(str(position), missing_fields(options.text_fields, fields.columns))
        else:
            values = list(map(plain_value, text.values()))
            if any(isinstance(values[place], bytes | bytearray) for place in fields.text):
                yield Problem(str(position), "its text is bytes; decode it first")
            else:
                yield fields.source(values, str(position))
