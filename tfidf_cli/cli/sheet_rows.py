"""A worksheet's rows as XML (ECMA-376, 18.3.1.73). XlsxWriter takes ten times as long for each cell."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import count
from typing import Any

from xlsxwriter.utility import xl_col_to_name

from tfidf_cli.cli.cells import FieldValue, cell_text

CELL_CHARACTERS = 32_767  # Excel's limit, which it counts in UTF-16 units
TEXT = "General"  # in place of a number format
# What Excel would show unchanged: it drops leading zeros, and rounds to 15 digits.
_NUMBER = re.compile(r"(?!-0\Z)-?(?=[\d.]{1,15}\Z)(?:0|[1-9]\d*)(?:\.(\d+))?", re.A)
_DATE = re.compile(r"(?!190)(?:19|20)\d\d-\d\d-\d\d([ T]\d\d:\d\d(?::\d\d)?)?", re.A)
_DAY_ZERO = datetime(1899, 12, 30)
# Excel reads _x0041_ as A, and XML has no way of its own to write these two non-characters.
_CODED = re.compile("_(?=x[0-9A-Fa-f]{4}_)|[\ufffe\uffff]")


class SheetRows:
    """Text is never a formula or a link. `style` gives the number of a style with that number format."""

    def __init__(self, style: Callable[[str], int]) -> None:
        self._style = style
        self.cut = 0  # cells that were too long

    def xml(self, rows: Sequence[Sequence[Any]], first: int, fractions: Sequence[str]) -> str:
        """`first` is the first row's number, and `fractions` has each column's format for floats."""
        cells = "".join(
            f'<c r="{xl_col_to_name(place)}{{0}}"{{{place + 1}}}' for place in range(len(fractions))
        )
        columns = map(self._column, zip(*rows, strict=True), fractions)
        return "".join(map(f'<row r="{{0}}">{cells}</row>'.format, map(str, count(first)), *columns))

    def _column(self, values: Sequence[Any], fraction: str) -> Iterable[str]:
        """Each cell's element, from after its address."""
        kinds = set(map(type, values))
        if kinds in ({float}, {int}):
            return map(self._number(fraction if float in kinds else "0").format, values)
        if kinds in ({str}, {FieldValue}) and max(map(len, values)) < CELL_CHARACTERS // 12:  # none is cut
            cells = {value: self._cell(value, fraction) for value in dict.fromkeys(values)}
            return map(cells.__getitem__, values)
        return [self._cell(value, fraction) for value in values]

    def _number(self, pattern: str) -> str:
        return f' s="{self._style(pattern)}"><v>{{:.16G}}</v></c>'

    def _cell(self, value: Any, fraction: str) -> str:
        if isinstance(value, float) or type(value) is int:
            return self._number("0" if type(value) is int else fraction).format(value)
        if type(value) is bool:
            return f' t="b"><v>{value:d}</v></c>'
        if type(value) is FieldValue and (typed := self._typed(value)):
            return typed
        if not (text := cell_text(value)):
            return "/>"
        text = self._fitted(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
        text = _CODED.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
        return f' s="{self._style(TEXT)}" t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'

    def _typed(self, text: str) -> str | None:
        """A field of a CSV file is text, but 4.50 and 2024-01-31 should sort as a number and a date."""
        if found := _NUMBER.fullmatch(text):
            return self._number(f"0.{'0' * len(found[1])}" if found[1] else "0").format(float(text))
        if found := _DATE.fullmatch(text):
            with suppress(ValueError):
                days = (datetime.fromisoformat(text) - _DAY_ZERO) / timedelta(days=1)
                return self._number("yyyy-mm-dd" + " hh:mm:ss" * bool(found[1])).format(days)
        return None

    def _fitted(self, text: str) -> str:
        if not text.isprintable():
            text = text.encode("utf-8", "backslashreplace").decode()  # the undecodable bytes of a file's name
        if len(text) > CELL_CHARACTERS // 2 and len(units := text.encode("utf-16-le")) > 2 * CELL_CHARACTERS:
            self.cut += 1
            return units[: 2 * CELL_CHARACTERS - 2].decode("utf-16-le", "ignore") + "…"
        return text
