"""Values as text that a terminal or a spreadsheet shows and does not obey."""

import json
import re
from typing import Any

_TERMINAL_CODES = "\x7f-\x9f\u2028-\u202e\u2066-\u2069"
_UNSAFE_IN_JSON = re.compile(f"[{_TERMINAL_CODES}]")
_UNSAFE = re.compile(f"[\x00-\x1f{_TERMINAL_CODES}]")
_FORMULA = re.compile(r"(?!-\Z)\s*[-=+@＝＋－＠]|[\t\r]")  # a lone "-" is the id of stdin
_PLAIN_NUMBER = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def plain(text: str) -> str:
    """Text that a terminal shows and does not obey, on one line."""
    if text.isprintable():
        return text
    return _UNSAFE.sub(lambda found: " " if found[0] in "\t\n\r" else ascii(found[0])[1:-1], text)


def as_json(value: Any) -> str:
    return _UNSAFE_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", _encode(value))


def cell_text(value: Any) -> str:
    return plain(value) if isinstance(value, str) else "" if value is None else as_json(value)


def spreadsheet_cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.6g}"
    if type(value) is int:
        return str(value)
    text = cell_text(value)
    return f"'{text}" if _FORMULA.match(text) and not _PLAIN_NUMBER.fullmatch(text) else text
