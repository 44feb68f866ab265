"""Which groups of --group-by a document is in. A group may be a period, as with date:month."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

from tfidf_cli.documents import TfidfError
from tfidf_cli.fields.values import DayOrder, Moment, dates_in, folded, items_of, padded

# A date must have this many of its year, month and day to lie in one period of each kind.
PERIODS = {"day": 3, "week": 3, "month": 2, "quarter": 2, "year": 1}

Values = tuple[str, ...]  # A group has one value for each field. That of a document without one is empty.


class GroupField(NamedTuple):
    written: str  # This is as the user gave it, such as "date:month".
    field: str
    period: str = ""
    is_day_first: bool | None = None

    @classmethod
    def of(cls, written: str) -> "GroupField":
        field, _, period = written.rpartition(":")
        return (
            cls(written, field, period.lower())
            if field and period.lower() in PERIODS
            else cls(written, written)
        )

    def values_of(self, fields: Mapping[str, Any]) -> list[str]:
        """A field that holds a list puts the document in one group for each item."""
        items = items_of(self.field, fields.get(self.field))
        if self.period:
            items = list(
                dict.fromkeys(
                    filter(None, (_period_of(item, self.period, self.is_day_first) for item in items))
                )
            )
        return items or [""]


def memberships(fields: Iterable[Mapping[str, Any]], grouping: Sequence[GroupField]) -> list[list[Values]]:
    """Each document's groups, from its fields."""
    return [list(product(*(each.values_of(own) for each in grouping))) for own in fields]


def group_name(values: Sequence[str]) -> str:
    return " / ".join(values)


def period_place(grouping: Sequence[GroupField]) -> int | None:
    """Which of the fields is a period, if any is."""
    return next((place for place, each in enumerate(grouping) if each.period), None)


def in_order(groups: Iterable[Values], grouping: Sequence[GroupField]) -> list[Values]:
    """Periods are in order of time, with undated documents last.

    Other values keep the order that they have.
    """
    groups, place = list(groups), period_place(grouping)
    if place is None:
        return groups
    others = {own: rank for rank, own in enumerate(dict.fromkeys(g[:place] + g[place + 1 :] for g in groups))}
    return sorted(groups, key=lambda g: (others[g[:place] + g[place + 1 :]], not g[place], g[place]))


def with_day_order(
    group_field: GroupField, fields: Iterable[Mapping[str, Any]]
) -> tuple[GroupField, list[str]]:
    """Learns from all of a period's dates whether the day comes first. It also gives notes on the others."""
    order, texts = (
        DayOrder(),
        Counter(item for own in fields for item in items_of(group_field.field, own.get(group_field.field))),
    )
    try:
        for text in texts:
            order.learn(text, dates_in(folded(text)))
        periods = {text: _period_of(text, group_field.period, order.is_day_first) for text in texts}
    except TfidfError as error:
        raise TfidfError(f"--group-by {group_field.written}: {error}") from None
    unread = [text for text, period in periods.items() if not period]
    fault = f"{group_field.field} gives no {group_field.period}, such as {unread[0][:40]!r}" if unread else ""
    if unread and len(unread) == len(periods):
        raise TfidfError(f"--group-by {group_field.written}: {fault}; write the dates as 2024-01-31")
    count = sum(texts[text] for text in unread)
    notes = [f"in {count:,} document{'s' * (count > 1)}, {fault}; the last group has those"] if unread else []
    return group_field._replace(is_day_first=order.is_day_first), notes


@lru_cache(maxsize=10_000)
def _period_of(text: str, period: str, is_day_first: bool | None) -> str:
    """It is empty if the text is no date, or too rough a date. Names sort in order of time."""
    names = {order: _name_of(moment, period) for order, moment in dates_in(folded(text)).items()}
    if is_day_first in names:
        return names[is_day_first]
    if len(set(names.values())) > 1:
        raise TfidfError(DayOrder.doubt_about(text))
    return next(iter(names.values()), "")


def _name_of(moment: Moment, period: str) -> str:
    if len(moment) < PERIODS[period]:
        return ""
    day = date(*padded(moment)[:3])
    if period == "week":
        return "{:04}-W{:02}".format(*day.isocalendar())
    if period == "quarter":
        return f"{day.year:04}-Q{(day.month + 2) // 3}"
    return "-".join(day.isoformat().split("-")[: PERIODS[period]])
