"""JSONL, and JSON arrays, one row at a time."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import Any

from tfidf_cli.documents import Problem, Source, TfidfError
from tfidf_cli.readers import limits
from tfidf_cli.readers.decoding import UNDECODED, UNDECODED_REASON, split_lines
from tfidf_cli.readers.fields import FieldMap, missing_fields, too_deep
from tfidf_cli.readers.items import Item
from tfidf_cli.readers.options import ReadOptions
from tfidf_cli.readers.rows import prose
from tfidf_cli.readers.rows.headers import HEADER_ROWS

_DECODER = json.JSONDecoder(strict=False)  # raw tabs inside strings are common, and harmless
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_BETWEEN_VALUES = re.compile(r"[\s,\ufeff]*")
_MAPS_KEPT = 1000

Numbered = Iterator[tuple[int, Any]]  # a row's number, and its value or the TfidfError that it gave


def read_json(
    name: str, texts: Iterator[str], options: ReadOptions, expects_lines: bool = False
) -> Iterator[Item]:
    """The first line decides between JSONL and JSON, as either is often saved under the other's name."""
    head = ""
    for text in texts:
        head += text
        start = head.lstrip()
        if start.startswith("[") or "\n" in start or len(head) > limits.MB:
            break
    first_line = head.lstrip().partition("\n")[0].strip()
    one_a_line = not first_line.startswith("[") and (
        first_line != "{" if expects_lines else is_json_object(first_line)
    )
    texts = chain([head], texts)
    return _sources(name, _lines(texts) if one_a_line else _Values(texts).numbered(), options)


read_jsonl = partial(read_json, expects_lines=True)


def is_json_object(line: str) -> bool:
    try:
        return isinstance(_DECODER.decode(line), dict)
    except (ValueError, RecursionError):
        return False


def _lines(texts: Iterable[str]) -> Numbered:
    for number, line in enumerate(split_lines(texts), 1):
        if line := line.strip().lstrip("\ufeff\x1a").removesuffix(","):
            try:
                _check_size(line)
                yield number, _checked(_DECODER.decode(line), line)
            except TfidfError as error:
                yield number, error
            except (ValueError, RecursionError) as error:
                yield number, _fault(error)


def _check_size(written: str) -> None:
    """Many tiny values take thirty times their length in memory."""
    if len(written) > limits.JSON_VALUES and sum(map(written.count, "[{,")) > limits.JSON_VALUES:
        raise TfidfError(f"a row has more than the limit of {limits.JSON_VALUES:,} JSON values")


def _fault(error: Exception) -> TfidfError:
    if isinstance(error, RecursionError):
        return too_deep()
    detail = (
        error.msg.removesuffix(" at").removesuffix(" starting")
        if isinstance(error, json.JSONDecodeError)
        else "a number is too long"
    )
    return TfidfError(f"not valid JSON ({detail[0].lower()}{detail[1:]})")


def _checked(value: Any, written: str) -> Any:
    if UNDECODED in written:
        return TfidfError(UNDECODED_REASON)
    if "\\" in written and _SURROGATE_ESCAPE.search(written):
        # Half of an emoji, as left by cutting a string short, cannot be hashed or printed.
        return json.loads(json.dumps(value, ensure_ascii=False).encode(errors="ignore"))
    return value


class _Values:
    """The items of top-level arrays, and any other top-level values, without holding the whole file."""

    def __init__(self, texts: Iterator[str]) -> None:
        self._texts = texts
        self._buffer = ""
        self._position = 0
        self._line = 1  # of the buffer's start

    def numbered(self) -> Numbered:
        number = 0
        in_array = False
        while character := self._peek():
            if character == ("]" if in_array else "["):
                in_array = not in_array
                self._position += 1
            else:
                number += 1
                yield number, self._value()
        if in_array:
            raise TfidfError("the JSON array is not closed; the file may be cut short")

    def _peek(self) -> str:
        while True:
            if gap := _BETWEEN_VALUES.match(self._buffer, self._position):
                self._position = gap.end()
            if self._position < len(self._buffer) or not self._refill():
                return self._buffer[self._position : self._position + 1]

    def _value(self) -> Any:
        while True:
            try:
                value, end = _DECODER.raw_decode(self._buffer, self._position)
                value = _checked(value, self._buffer[self._position : end])
            except json.JSONDecodeError as error:
                line = self._line + error.lineno - 1
                is_cut = error.msg.startswith("Unterminated") or error.pos > len(self._buffer) - 10
                if not (is_cut and self._refill()):
                    raise TfidfError(f"{_fault(error)} at line {line}; reading stopped there") from None
            except (ValueError, RecursionError) as error:
                raise _fault(error) from None
            else:
                self._position = end
                return value

    def _refill(self) -> bool:
        """At least doubles what is unread, so that retrying a long value stays linear."""
        parts = [self._buffer[self._position :]]
        if len(parts[0]) > limits.TEXT_BYTES:
            raise limits.too_large("one JSON value", limits.TEXT_BYTES)
        added = 0
        for text in self._texts:
            parts.append(text)
            added += len(text)
            if added > min(len(parts[0]), limits.TEXT_BYTES - len(parts[0])):
                break
        self._line += self._buffer.count("\n", 0, self._position)
        self._buffer, self._position = "".join(parts), 0
        _check_size(self._buffer)
        return added > 0


def _sources(name: str, numbered: Numbered, options: ReadOptions) -> Iterator[Item]:
    rows = _unwrapped(name, numbered, options)
    top = list(islice(rows, 1))
    # Rows in a pipe are kept waiting only if the first has no text field.
    first = top[0][1] if top else None
    if isinstance(first, TfidfError) or (isinstance(first, dict) and not FieldMap(list(first), options).text):
        top += islice(rows, HEADER_ROWS)
        if column := prose.unusual_text_field(
            [row for _, row in top if not isinstance(row, TfidfError)], options
        ):
            yield prose.note_on(name, column)
            options = replace(options, text_fields=(column,))
    field_maps: dict[tuple[str, ...], FieldMap] = {}
    columns: dict[str, None] = {}
    never_seen: list[str] | None = None  # named fields that no row has had; None until a row is read
    first_textless: Problem | None = None  # held back: if no row has text, one line says so
    textless = 0
    for place, row in chain(top, rows):
        if isinstance(row, str):
            yield Source(place, "row", row, fields=dict.fromkeys(options.keep_fields))
            continue
        if not isinstance(row, dict):
            yield Problem(place, str(row) if isinstance(row, TfidfError) else "a row must be a JSON object")
            continue
        if not row:
            continue
        keys = tuple(row)
        if (fields := field_maps.get(keys)) is None:
            fields = FieldMap(keys, options)
            if len(field_maps) < _MAPS_KEPT:
                field_maps[keys] = fields
                columns.update(dict.fromkeys(keys))
        if not fields.text:
            problem = Problem(place, missing_fields(options.text_fields, keys))
            if never_seen is not None or first_textless is None:
                yield problem
            first_textless = first_textless or problem
            textless += never_seen is None
            continue
        if never_seen is None and textless > 1:
            yield Problem(name, f"{textless - 1:,} more rows before {place} have no text field")
        if never_seen != []:
            never_seen = [field for field in fields.missing if never_seen is None or field in never_seen]
        try:
            source = fields.source(list(row.values()), place)
            if source.fields:
                source.fields = {field: _portable(value) for field, value in source.fields.items()}
            yield source
        except TfidfError as error:
            yield Problem(place, str(error))
    if never_seen:
        yield Problem(name, missing_fields(never_seen, columns))


def _unwrapped(name: str, rows: Numbered, options: ReadOptions) -> Iterator[tuple[str, Any]]:
    """Opens the envelope of an export such as {"total": 2, "data": [row, row]}."""
    is_enveloped = True
    for number, row in rows:
        if is_enveloped and isinstance(row, dict) and (inner := _rows_inside(row, options)):
            prefix = f"{name}:" if number == 1 else f"{name}:{number}."
            yield from ((f"{prefix}{index}", item) for index, item in enumerate(inner, 1))
        else:
            is_enveloped = False
            yield f"{name}:{number}", row


def _rows_inside(envelope: dict[str, Any], options: ReadOptions) -> list[Any]:
    fields = FieldMap(list(envelope), options)
    # An envelope's "message" or "description" is about the export; a row's "text" is the document.
    if fields.text and (
        options.text_fields or fields.columns[fields.text[0]].lower() not in ("message", "description")
    ):
        return []
    values = list(envelope.values())
    values += [inner for value in values if isinstance(value, dict) for inner in value.values()]
    tables = [
        value
        for value in values
        if isinstance(value, list)
        and value
        and isinstance(value[0], dict)
        and (FieldMap(list(value[0]), options).text or prose.unusual_text_field(value[:HEADER_ROWS], options))
    ]
    return tables[0] if len(tables) == 1 else []


def _portable(value: Any, depth: int = 0) -> Any:
    """A kept value that any JSON reader accepts: not too deep, and no NaN."""
    if isinstance(value, list | dict) and depth >= limits.JSON_DEPTH:
        raise too_deep()
    if isinstance(value, list):
        return [_portable(item, depth + 1) for item in value]
    if isinstance(value, dict):
        return {key: _portable(item, depth + 1) for key, item in value.items()}
    return None if isinstance(value, float) and not math.isfinite(value) else value
