"""Compares the values of one field with the value in a condition.

Text such as 2024.10 may be a date, a number or a version. Where that changes the answer, the field's other
values decide what kind of field it is.
"""

import re
from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from tfidf_cli.fields.values import DayOrder, dates_in, number_in, padded, truth_in, version_in

# This matches the last word of a field's name, as in app_version or appVersion, but not in "conversion" or
# "build time".
_VERSION_FIELD = re.compile(
    r"(?:(?:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))(?i:versions?|ver|release|build|firmware|sdk)|版本)"
    r"(?i:[ _.-]?(?:no|number|name|号))?\W*$"
)
_CODE = re.compile(r"0\d+")
_DECIMAL = re.compile(r"\d+\.\d*[1-9]\d*")
# A field is of the kind that fits most of its values, and these weights settle close cases. Versions count
# for less, because nearly every number could be one, and one mistyped price must not turn prices into
# versions. Dates count for more, because numbers seldom look like dates by chance.
_WEIGHTS = {"date": 1.1, "number": 1.0, "version": 0.9}


class Undecided(Exception):
    """The answer depends on values of the field that are yet to be seen."""


class Comparison:
    """Compares values with `wanted` by an operator such as `operator.lt`. All text must be `folded`."""

    def __init__(self, field: str, compare: Callable[[Any, Any], bool], wanted: str, is_order: bool) -> None:
        self._compare, self._wanted, self._is_order = compare, wanted, is_order
        self._version = version_in(wanted)
        is_version = self._version is not None and (wanted.startswith("v") or _VERSION_FIELD.search(field))
        self._number = None if is_version else number_in(wanted)
        self._date = dates_in(wanted).get(None)
        self._truth = {"true": True, "false": False}.get(wanted)
        parsed = {
            "number": self._number,
            "date": self._date,
            "version": self._version,
            "truth value": self._truth,
        }
        # These are the kinds of value that `wanted` can be read as.
        self.kinds = [kind for kind, value in parsed.items() if value is not None]
        self._readings = lru_cache(maxsize=10_000)(self._read)
        self._fits: Counter[str] = Counter()  # This counts the values that can be read as each kind.
        # These are the spellings seen of the wanted decimal, such as 1.1 and 1.10.
        self._spellings: set[str] = set()
        self._day_order = DayOrder()
        self.is_settled = False  # This says whether enough values have been seen to decide the kind.

    @property
    def kind(self) -> str | None:
        """Returns the kind that a value must be for it to be compared, or None if any text will do."""
        return max(self.kinds, key=lambda kind: self._fits[kind] * _WEIGHTS.get(kind, 1), default=None)

    def learn(self, text: str) -> None:
        """Notes which kinds a value fits. A date such as 25/12/2024 also shows that days come first."""
        readings = self._readings(text)
        if not self.is_settled:
            for kind in readings:
                self._fits[kind] += 1
            if not self._is_order and readings.get("number", {}).get(None) and _DECIMAL.fullmatch(text):
                self._spellings.add(text)
        self._day_order.learn(text, readings.get("date", ()))

    def answer(self, text: str) -> bool | None:
        """Says whether the value compares as asked, or returns None if it cannot be compared."""
        if not self._is_order:
            if text == self._wanted:
                return True
            if _CODE.fullmatch(text) or _CODE.fullmatch(self._wanted) or not self.kinds:
                return False
        readings = self._readings(text)
        if (
            len(readings) > 1
            and len({answer for by_order in readings.values() for answer in by_order.values()}) > 1
        ):
            if not self.is_settled:
                raise Undecided
            kind = max(readings, key=lambda kind: self._fits[kind] * _WEIGHTS[kind])
            if kind == "number" and len(self._spellings) > 1:
                return None  # A field that has both 1.1 and 1.10 may well mean two things by them.
            readings = {kind: readings[kind]}
        if not readings:
            # A version can be any text, so 2.0-beta is a different version and not an unreadable value.
            return False if self.kind == "version" and not self._is_order and text[-1:].isalnum() else None
        if "version" in readings and len(readings) == 1 and self.kind != "version":
            if not self.is_settled:
                raise Undecided
            return None  # The value does not fit its field, like 1.2.3 among prices.
        answers = next(iter(readings.values()))
        if self._day_order.is_day_first in answers:
            return answers[self._day_order.is_day_first]
        if len(set(answers.values())) > 1:
            raise Undecided(DayOrder.doubt_about(text))
        return next(iter(answers.values()))

    def _read(self, text: str) -> dict[str, dict[bool | None, bool]]:
        """Returns the answer for each kind that the text can be read as.

        A date has one answer for each possible order of day and month.
        """
        readings: dict[str, dict[bool | None, bool]] = {}
        if self._date and (dates := dates_in(text)):
            # Dates are cut to the precision of the condition, so that date<=2024-01-31 includes all of that
            # day.
            moments = {order: padded(moment)[: len(self._date)] for order, moment in dates.items()}
            readings["date"] = {order: self._compare(moment, self._date) for order, moment in moments.items()}
        kinds: list[tuple[str, Callable[[str], Any], Any]] = [
            ("number", number_in, self._number),
            ("version", version_in, self._version),
            ("truth value", truth_in, self._truth),
        ]
        for kind, read, wanted in kinds:
            if wanted is not None and (value := read(text)) is not None:
                readings[kind] = {None: self._compare(value, wanted)}
        return readings
