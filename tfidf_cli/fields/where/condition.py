"""Parses and tests one --where expression, and records what it sees of its field for messages."""

import operator
import re
from functools import lru_cache
from typing import Any

from tfidf_cli.documents import TfidfError, Unreadable
from tfidf_cli.fields.folders import FolderPath
from tfidf_cli.fields.values import folded, is_list, items_of
from tfidf_cli.fields.where.comparison import Comparison

_SPELLINGS = str.maketrans({"＝": "=", "＜": "<", "＞": ">", "！": "!", "≤": "<=", "≥": ">=", "≠": "!="})
_EXPRESSION = re.compile(r"(?s)(.*?)([!！]?[=＝<＜>＞≤≥≠]+)(.*)")
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_EXAMPLES = "such as 'stars<=2', 'lang=zh' or 'date>=2024-01-01'"
_VALUES_SHOWN = 6


def _unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" else text


class Condition:
    def __init__(self, expression: str) -> None:
        self.expression = expression
        found = _EXPRESSION.fullmatch(expression)
        self.operator = found[2].translate(_SPELLINGS) if found else ""
        if not found or not found[1].strip() or self.operator not in ("=", "==", "!=", *_ORDERS):
            raise TfidfError(
                f"--where {expression!r} is not a field, one of = != < <= > >=, and a value; "
                f"in a shell, put it in quotes, {_EXAMPLES}"
            )
        self.field, self.value = _unquoted(found[1]), _unquoted(found[3])
        self.excludes, self._is_order = self.operator == "!=", self.operator in _ORDERS
        self._is_quoted, self._folded = self.value != found[3].strip(), folded(self.value)
        compare = _ORDERS.get(self.operator, operator.eq)
        self.comparison = Comparison(self.field, compare, self._folded, self._is_order)
        if self._is_order and self.comparison.kind in (None, "truth value"):
            raise TfidfError(
                f"--where {expression!r}: {self.operator} needs a number, a version, "
                "or a date written as 2024-01-31"
            )
        # Answers are cached, because a table's rows repeat the same few values and all lie in one folder.
        self._items_of_text = lru_cache(maxsize=10_000)(self._fold_items)
        self._in_folder: dict[tuple[str, str], bool] = {}
        self.passed = 0
        self._values: dict[str, None] = {}  # The first few distinct values are kept for messages.
        self._doubts, self._doubtful_value = 0, ""

    def _fold_items(self, value: Any) -> list[str]:
        return [folded(item) for item in items_of(self.field, value)]

    def _items(self, value: Any) -> list[str]:
        return self._items_of_text(value) if type(value) is str else self._fold_items(value)

    def learn(self, value: Any) -> None:
        try:
            for item in self._items(value) if self.comparison.kinds else ():
                self.comparison.learn(item)
        except TfidfError as error:
            raise TfidfError(f"--where {self.expression!r}: {error}") from None

    def verdict(self, value: Any) -> bool | None:
        """Says whether a document with this value passes, or returns None if that cannot be told."""
        if isinstance(value, Unreadable):
            return True if self._folded and folded(value) == self._folded and not self.excludes else None
        if not self._folded:
            return bool(self._items(value)) == self.excludes
        if isinstance(value, FolderPath):
            if (place := (value, value.named)) not in self._in_folder:
                self._in_folder[place] = value.lies_in(self.value)
            return self._in_folder[place] != self.excludes
        answers = [self.comparison.answer(item) for item in self._items(value)]
        if any(answers) or None not in answers:
            return any(answers) != self.excludes
        # The items of a list are text, so the tag "rust" is simply unequal to 2024 and is not an unreadable
        # number. A quoted value asks for the same treatment in any field.
        is_text = (is_list(self.field, value) or self._is_quoted) and not self._is_order
        return self.excludes if is_text else None

    def count(self, value: Any, verdict: bool | None) -> None:
        self.passed += bool(verdict)
        if len(self._values) <= _VALUES_SHOWN:
            self._values.update(dict.fromkeys(items_of(self.field, value)))
        if verdict is None:
            self._doubts += 1
            self._doubtful_value = self._doubtful_value or next(iter(items_of(self.field, value)), "")

    def notes(self) -> list[str]:
        kind = f" as a {self.comparison.kind}" if self.comparison.kind else ""
        note = (
            f"--where {self.expression!r} left out {self._doubts:,} document{'s' * (self._doubts > 1)} "
            f"whose {self.field} cannot be read{kind}, such as {self._doubtful_value[:40]!r}"
        )
        return [note] if self._doubts else []

    def values_seen(self) -> str:
        values = [repr(value[:40]) for value in self._values]
        return ", ".join(values[:_VALUES_SHOWN]) + ", ..." * (len(values) > _VALUES_SHOWN) or "always empty"
