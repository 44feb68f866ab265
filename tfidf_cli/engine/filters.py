"""--where: which documents a run is about, by the fields of their row or front matter."""

import operator
import os
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from tfidf_cli.documents import Source, TfidfError
from tfidf_cli.engine.field_values import dates_in, folded, items_of, number_in, padded
from tfidf_cli.engine.tasks import FolderPath, LeftOut

_SPELLINGS = str.maketrans({"＝": "=", "＜": "<", "＞": ">", "！": "!", "≤": "<=", "≥": ">=", "≠": "!="})
_EXPRESSION = re.compile(r"(?s)(.*?)([!！]?[=＝<＜>＞≤≥≠]+)(.*)")
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_TRUTHS = {"true": ("true", "yes", "y", "1", "是"), "false": ("false", "no", "n", "0", "否")}
_EXAMPLES = "such as 'stars<=2', 'lang=zh' or 'date>=2024-01-01'"
_VALUES_SHOWN = 6


class _DayOrMonth(Exception):
    """The answer depends on whether 1/5/2024 is in January or in May, and no value has told yet."""


def _unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" else text


class Condition:
    """One expression, and what it has seen of its field in this pass over the input."""

    def __init__(self, expression: str) -> None:
        self.expression = expression
        found = _EXPRESSION.fullmatch(expression)
        self._operator = found[2].translate(_SPELLINGS) if found else ""
        if not found or not found[1].strip() or self._operator not in ("=", "==", "!=", *_ORDERS):
            raise TfidfError(
                f"--where {expression!r} is not a field, one of = != < <= > >=, and a value; "
                f"in a shell, put it in quotes, {_EXAMPLES}"
            )
        self.field, self._text = _unquoted(found[1]), folded(_unquoted(found[3]))
        self.excludes = self._operator == "!="
        self._number, self._date = number_in(self._text), dates_in(self._text).get(None)
        if self._operator in _ORDERS and self._number is None and self._date is None:
            raise TfidfError(
                f"--where {expression!r}: {self._operator} needs a number, or a date written as 2024-01-31"
            )
        self._answer = lru_cache(maxsize=10_000)(self._compare)
        self._day_first: bool | None = None
        self.values: dict[str, None] = {}  # the first few, for messages
        self.passed = 0
        self.incomparable, self.incomparable_example = 0, ""

    def learn(self, value: Any) -> None:
        """A date such as 25/12/2024 tells how the field's other dates are written."""
        for item in items_of(self.field, value) if self._date and value else ():
            if item[:4].isdigit() or len(orders := list(dates_in(folded(item)))) != 1 or orders == [None]:
                continue
            if self._day_first not in (None, orders[0]):
                raise TfidfError(
                    f"--where {self.expression!r}: some dates have the day first and some the month, "
                    f"such as {item!r}; write them as 2024-01-31"
                )
            self._day_first = orders[0]

    def answers(self, value: Any) -> dict[str, bool | None]:
        """For each item of the value: whether it compares as asked, or None if it cannot be compared."""
        items = [value, os.path.basename(value)] if isinstance(value, FolderPath) else value
        return {item: self._answer(item) for item in items_of(self.field, items)}

    def holds(self, answers: dict[str, bool | None]) -> bool:
        if len(self.values) <= _VALUES_SHOWN:
            self.values.update(dict.fromkeys(answers))
        if answers and all(answer is None for answer in answers.values()):
            self.incomparable += 1
            self.incomparable_example = self.incomparable_example or next(iter(answers))
        verdict = (any(answers.values()) if self._text else not answers) != self.excludes
        self.passed += verdict
        return verdict

    def _compare(self, item: str) -> bool | None:
        text, compare = folded(item), _ORDERS.get(self._operator, operator.eq)
        if self._number is not None and (number := number_in(text)) is not None:
            return compare(number, self._number)
        if self._date and (readings := dates_in(text)):
            if self._day_first in readings:
                readings = {None: readings[self._day_first]}
            # As precise as the condition is, so that date<=2024-01-31 has all of that day.
            found = {compare(padded(moment)[: len(self._date)], self._date) for moment in readings.values()}
            if len(found) > 1:
                raise _DayOrMonth(
                    f"--where {self.expression!r}: cannot tell whether {item!r} has the day or the month "
                    "first; write the dates as 2024-01-31"
                )
            return found.pop()
        return None if self._operator in _ORDERS else text in _TRUTHS.get(self._text, (self._text,))

    def note(self) -> str:
        kind = "date" if self._number is None else "number"
        return (
            f"--where {self.expression!r} left out {self.incomparable:,} "
            f"document{'s' * (self.incomparable > 1)} whose {self.field} is not a {kind}, "
            f"such as {self.incomparable_example[:40]!r}"
        )


class Filter:
    """All of the conditions must hold."""

    def __init__(self, expressions: Sequence[str]) -> None:
        self.conditions = [Condition(expression) for expression in expressions]
        self._seen = self._kept = 0

    def applied(self, sources: Iterable[Source | None]) -> Iterator[Source | LeftOut | None]:
        """In input order. Documents wait only while the way in which dates are written is unknown."""
        waiting: deque[Source] = deque()
        doubt = ""
        for source in sources:
            if source is None:
                yield None
                continue
            waiting.append(source)
            for condition in self.conditions:
                condition.learn(source.fields.get(condition.field))
            try:
                while waiting:
                    is_kept = self._keeps(waiting[0])
                    yield waiting.popleft() if is_kept else LeftOut(waiting.popleft())
            except _DayOrMonth as error:
                doubt = str(error)
        if waiting:
            raise TfidfError(doubt)

    def _keeps(self, source: Source) -> bool:
        answers = [condition.answers(source.fields.get(condition.field)) for condition in self.conditions]
        is_kept = all(list(map(Condition.holds, self.conditions, answers)))  # each one counts what it sees
        self._seen += 1
        self._kept += is_kept
        return is_kept

    def notes(self) -> list[str]:
        return [condition.note() for condition in self.conditions if condition.incomparable]

    def check_something_is_left(self) -> None:
        if self._kept or not self._seen:
            return
        start = f"none of the {self._seen:,} documents" if self._seen > 1 else "no document"
        for condition in self.conditions:
            if not condition.passed:
                values = [repr(value[:40]) for value in condition.values]
                listed = ", ".join(values[:_VALUES_SHOWN]) + ", ..." * (len(values) > _VALUES_SHOWN)
                raise TfidfError(
                    f"{start} matches --where {condition.expression!r}; "
                    f"{condition.field} is {listed or 'always empty'}"
                )
        counts = ", ".join(f"{each.passed:,} for {each.expression!r}" for each in self.conditions)
        raise TfidfError(f"{start} matches every --where at once ({counts})")
