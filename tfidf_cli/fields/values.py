"""Reads a field's value as a number, a version, a date, a truth value or a list."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any

from tfidf_cli.documents import TfidfError
from tfidf_cli.readers import as_text

# A moment has the year, month, day, hour, minute and second, as far as they are given. A time zone is not
# applied.
Moment = tuple[int, ...]

# These fields are lists even in a table, where one cell holds all of their items.
_LIST_FIELDS = ("tags", "keywords", "标签", "关键词")
_ITEM_SEPARATOR = re.compile("[,;|，；、]")
_NUMBER = re.compile(
    r"(?P<sign>[-+]?)[$€£¥]? ?(?:(?P<grouped>[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?)"
    r"|(?P<plain>(?:\d+(?:[.,]\d*)?|\.\d+)(?:e[-+]?\d{1,3})?))"
    r" ?(?:[%€元星分]|(?:/|out of) ?(?:5|10))?(?: ?stars?)?"
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<m>{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"
# An hour on a 12-hour clock is the first such hour from the start of its period. An evening runs past
# midnight.
_CHINESE_PERIODS = {"凌晨": 0, "早上": 0, "上午": 0, "中午": 6, "下午": 12, "晚上": 16}
_PERIOD_STARTS = {"a": 0, "p": 12, **_CHINESE_PERIODS}
_CLOCK = (
    rf"(?:(?:[ t,_-]|at|@|(?:星期|周)[一二三四五六日天])*(?P<period>{'|'.join(_CHINESE_PERIODS)})? ?"
    r"(?P<h>\d\d?)[:时点](?P<min>\d\d)分?(?::?(?P<s>\d\d)(?:[.,]\d+)?秒?)? ?(?:(?P<half>[ap])\.?m\b\.?)?"
    r" ?(?:[a-z]{1,5})? ?(?:[-+]\d\d?(?::?\d\d)?)?(?: \(?[a-z ]{2,40}\)?)?)?"
)
_VERSION = re.compile(r"v?(\d{1,9}(?:\.\d{1,9})*)")
_TRUTHS = {
    **dict.fromkeys(("true", "t", "yes", "y", "on", "1", "是"), True),
    **dict.fromkeys(("false", "f", "no", "n", "off", "0", "否"), False),
}
_DATES = [
    re.compile(day + _CLOCK)
    for day in (
        r"(?P<y>\d{4}) ?[-/.年] ?(?P<m>\d\d?) ?(?:[-/.月] ?(?P<d>\d\d?) ?[日号]?|月)?",
        r"(?P<y>(?:19|20)\d\d)(?:(?P<m>\d\d)(?P<d>\d\d)|年)?",
        rf"(?:[a-z]+, )?{_MONTH} (?:(?P<d>\d\d?)(?:st|nd|rd|th)?,? )?(?P<y>\d{{4}})",
        rf"(?:[a-z]+, )?(?P<d>\d\d?)(?:st|nd|rd|th)?[ -]{_MONTH},?[ -](?P<y>\d{{4}}|\d\d)",
        r"(?P<either>(?P<m>\d\d?)[-/.](?P<d>\d\d?))[-/.](?P<y>\d{4}|\d\d)",
    )
]


def is_list(name: str, value: Any) -> bool:
    return isinstance(value, list | tuple | set) or name.casefold() in _LIST_FIELDS


def items_of(name: str, value: Any) -> list[str]:
    """Returns the items of a list, or the one value of any other field. An empty value has no items."""
    if isinstance(value, str) and is_list(name, value):
        value = _ITEM_SEPARATOR.split(value)
    if not isinstance(value, list | tuple | set):
        return [text] if (text := as_text(value).strip()) else []
    items = sorted(value, key=str) if isinstance(value, set) else value
    return list(dict.fromkeys(text for item in items if (text := as_text(item).strip())))


def folded(text: str) -> str:
    """Returns the text without differences of case, character width or spacing, ready to be compared."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def number_in(text: str) -> Decimal | None:
    """Reads folded text as a number. A Decimal is exact, so rounding never makes two long ids equal."""
    if not (found := _NUMBER.fullmatch(text)):
        return None
    digits = found["grouped"].replace(",", "") if found["grouped"] else found["plain"].replace(",", ".")
    return Decimal(found["sign"] + digits)


def version_in(text: str) -> tuple[int, ...] | None:
    """Returns the numbers of a version such as v1.10.2, without any zeros at the end."""
    if not (found := _VERSION.fullmatch(text)):
        return None
    return tuple(map(int, re.sub(r"(?:\.0+)+\Z", "", found[1]).split(".")))


def truth_in(text: str) -> bool | None:
    return _TRUTHS.get(text)


def dates_in(text: str) -> dict[bool | None, Moment]:
    """Returns each valid way to read folded text as a date.

    For a date such as 1/5/2024, the key says whether the day is read first. For any other it is None.
    """
    found = next(filter(None, (pattern.fullmatch(text) for pattern in _DATES)), None)
    if not found:
        return {}
    parts = found.groupdict()
    if parts["m"] in _MONTHS:
        parts["m"] = _MONTHS.index(parts["m"]) + 1
    numbers = [int(parts[name]) for name in ("y", "m", "d", "h", "min", "s") if parts[name] is not None]
    if parts["h"] and not parts["d"]:
        return {}
    if len(parts["y"]) == 2:
        # POSIX strptime chooses the century in the same way.
        numbers[0] += 1900 if numbers[0] >= 69 else 2000
    readings: dict[bool | None, Moment] = {None: tuple(numbers)}
    if parts.get("either"):
        readings = {False: tuple(numbers), True: (numbers[0], numbers[2], numbers[1], *numbers[3:])}
    period = parts["half"] or parts["period"]
    checked = {order: _on_the_calendar(moment, period) for order, moment in readings.items()}
    return {order: moment for order, moment in checked.items() if moment}


class DayOrder:
    """Whether a field writes the day or the month first.

    A date such as 25/12/2024 shows it for all the others.
    """

    def __init__(self) -> None:
        self.is_day_first: bool | None = None

    def learn(self, text: str, orders: Iterable[bool | None]) -> None:
        """`orders` are the keys of the text's `dates_in`."""
        if len(orders := list(orders)) == 1 and orders != [None]:
            if self.is_day_first not in (None, orders[0]):
                raise TfidfError(
                    f"some dates have the day first and some the month, such as {text!r}; "
                    "write them as 2024-01-31"
                )
            self.is_day_first = orders[0]

    @staticmethod
    def doubt_about(text: str) -> str:
        return f"cannot tell whether {text!r} has the day or the month first; write the dates as 2024-01-31"


def padded(moment: Moment) -> Moment:
    """Returns the first second of the given year, month or day."""
    return moment + (1, 1, 1, 0, 0, 0)[len(moment) :]


def _on_the_calendar(moment: Moment, period: str | None) -> Moment | None:
    """Returns the moment on a 24-hour clock, or None if there is no such moment."""
    try:
        exact = datetime(*padded(moment))  # type: ignore[arg-type]
        if period:
            start = _PERIOD_STARTS[period]
            exact = exact.replace(hour=0) + timedelta(hours=start + (exact.hour - start) % 12)
    except (ValueError, OverflowError):
        return None
    return exact.timetuple()[: len(moment)]
