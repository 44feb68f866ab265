"""The rows and columns that a sheet does not show. They are noted while the sheet is measured."""

from bisect import bisect_right
from dataclasses import dataclass, field


class Spans:
    """Numbers from 1. A sheet may hide a million rows at once, so they are not listed one by one."""

    def __init__(self) -> None:
        self._spans: list[tuple[int, int]] = []
        self._is_sorted = True

    def add(self, first: int, last: int) -> None:
        self._spans.append((first, last))
        self._is_sorted = False

    def __contains__(self, number: int) -> bool:
        if not self._is_sorted:
            self._spans.sort()
            self._is_sorted = True
        place = bisect_right(self._spans, number, key=lambda span: span[0])
        return place > 0 and number <= self._spans[place - 1][1]


@dataclass
class HiddenCells:
    rows: Spans = field(default_factory=Spans)
    columns: Spans = field(default_factory=Spans)
