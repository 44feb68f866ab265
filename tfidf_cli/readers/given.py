"""A program's own strings and rows as Sources."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from tfidf_cli.documents import Problem, Source, TfidfError
from tfidf_cli.readers.fields import FieldMap, missing_fields
from tfidf_cli.readers.options import ReadOptions

Text = str | Mapping[str, Any]


def listed(texts: Iterable[Text] | Mapping[str, str]) -> list[Text]:
    """A mapping is texts by id."""
    if isinstance(texts, str):
        raise TfidfError("texts takes a list of strings, not one string")
    if isinstance(texts, Mapping):
        return [{"id": key, "text": text} for key, text in texts.items()]
    return list(texts)


def given_sources(texts: Iterable[Text], options: ReadOptions) -> Iterator[Source | Problem]:
    """A text without an id is known by its position, from 0."""
    map_of = lru_cache(maxsize=100)(lambda columns: FieldMap(columns, options))
    for position, text in enumerate(texts):
        if isinstance(text, str):
            yield Source(str(position), "row", text)
        elif not isinstance(text, Mapping):
            yield Problem(str(position), f"expected a string or a mapping, not {type(text).__name__}")
        elif (fields := map_of(tuple(map(str, text)))).text:
            yield fields.source(list(text.values()), str(position))
        else:
            yield Problem(str(position), missing_fields(options.text_fields, fields.columns))
