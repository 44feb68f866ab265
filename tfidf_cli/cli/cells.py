"""Values as text that a terminal or a spreadsheet shows and does not obey."""

import json
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from tfidf_cli.fields.labels import HeadingPath

_TERMINAL_CODES = "\x7f-\x9f\u2028-\u202e\u2066-\u2069"
_UNSAFE_IN_JSON = re.compile(f"[{_TERMINAL_CODES}]")
_UNSAFE = re.compile(f"[\x00-\x1f{_TERMINAL_CODES}]")
_FORMULA = re.compile(r"(?!-\Z)\s*[-=+@＝＋－＠]|[\t\r]")  # a lone "-" is the id of stdin
_PLAIN_NUMBER = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
# Among cells that each follow a line feed: the start of one that `_FORMULA` might match.
_DOUBTFUL_START = re.compile(r"\n[-=+@＝＋－＠ ]")


class Percent(float):
    """A share from 0 to 1, which a table shows as a percentage."""


class FieldValue(str):
    """The text of an input's field, which a workbook may store as the number or date that it spells."""

    value: Any  # This is the field as it was read, which a data frame takes.

    @classmethod
    def of(cls, value: Any) -> "FieldValue":
        cell = cls(cell_text(" > ".join(value) if isinstance(value, HeadingPath) else value))
        cell.value = value
        return cell


def width_of(text: str) -> int:
    """In a terminal's columns, of which a Chinese character takes two."""
    return len(text) if text.isascii() else _wide_width(text)


@lru_cache(maxsize=20_000)
def _wide_width(text: str) -> int:
    from rich.cells import cell_len

    return cell_len(text)


def plain(text: str) -> str:
    """Text that a terminal shows and does not obey, on one line."""
    if text.isprintable():
        return text
    return _UNSAFE.sub(lambda found: " " if found[0] in "\t\n\r" else ascii(found[0])[1:-1], text)


def as_json(value: Any) -> str:
    text = _encode(value)
    if text.isascii() and "\x7f" not in text:
        return text
    return _UNSAFE_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def cell_text(value: Any) -> str:
    return plain(value) if isinstance(value, str) else "" if value is None else as_json(value)


def spreadsheet_cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.6g}"
    if type(value) is int:
        return str(value)
    text = cell_text(value)
    return f"'{text}" if _FORMULA.match(text) and not _PLAIN_NUMBER.fullmatch(text) else text


def delimited(rows: Sequence[Sequence[Any]], delimiter: str) -> str:
    """Lines of CSV or TSV."""
    return delimited_columns(zip(*rows, strict=True), delimiter)


def delimited_columns(given: Iterable[Sequence[Any]], delimiter: str) -> str:
    """A column is checked as a whole, which spares most cells a call of their own."""
    patterns: list[str] = []
    columns: list[Iterable[Any]] = []
    for column in given:
        kinds = set(map(type, column))
        patterns.append("%.6g" if kinds == {float} else "%s")
        is_ready = kinds in ({float}, {int}) or (kinds <= {str, FieldValue} and _harmless(column, delimiter))
        if is_ready:
            columns.append(column)
        elif kinds == {bool} or kinds <= {str, FieldValue}:  # whose equal values are written alike
            cells = {value: _quoted(spreadsheet_cell(value), delimiter) for value in set(column)}
            columns.append(map(cells.__getitem__, column))
        else:
            columns.append([_quoted(spreadsheet_cell(value), delimiter) for value in column])
    return "".join(map(f"{delimiter.join(patterns)}\n".__mod__, zip(*columns, strict=True)))


def _harmless(texts: Sequence[str], delimiter: str) -> bool:
    text = "".join(texts)
    if delimiter in text or '"' in text or not text.isprintable():
        return False
    return not _DOUBTFUL_START.search("\n".join(("", *texts)))


def _quoted(text: str, delimiter: str) -> str:
    """As RFC 4180 says. A cell has no line ends."""
    return '"' + text.replace('"', '""') + '"' if delimiter in text or '"' in text else text
