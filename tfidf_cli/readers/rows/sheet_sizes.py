"""Measure a workbook before calamine opens it.

Calamine allocates the whole rectangle around a sheet's cells, and copies a shared or repeated string into
every cell that uses it, so a file of a few kilobytes can ask for gigabytes and abort the process.
"""

import re
from array import array
from functools import lru_cache
from xml.parsers import expat

from tfidf_cli.documents import TfidfError
from tfidf_cli.readers import limits
from tfidf_cli.readers.office.archive import ENCRYPTED, linked_part, links_of, office_file, unpack
from tfidf_cli.readers.rows.hidden_cells import HiddenCells

_XML_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*<|\xff\xfe|\xfe\xff")
_XML_DEPTH = 256


def check_zipped(data: bytes) -> dict[str, HiddenCells]:
    """XLSX and ODS. Returns what each sheet hides, by its name."""
    parts: dict[str, _Part] = {}
    with office_file(data, "a workbook") as archive:
        names = {name.lower() for name in archive.namelist()}
        if "xl/workbook.bin" in names:
            raise TfidfError("a binary workbook, which tfidf does not read; save it as .xlsx")
        if "content.xml" in names and b"encryption-data" in archive.open("META-INF/manifest.xml").read(
            limits.MB
        ):
            raise TfidfError(ENCRYPTED)
        string_sizes = array("q")
        for member in sorted(
            archive.infolist(), key=lambda part: "sharedstrings" not in part.filename.lower()
        ):
            part: _Part | None = _OdsContent() if member.filename.lower() == "content.xml" else None
            for index, chunk in enumerate(unpack(archive, member)):
                if index == 0 and _XML_START.match(chunk) and not member.filename.endswith((".vml", ".svg")):
                    part = part or _XlsxPart(string_sizes)
                if part:
                    part.parser.Parse(chunk)
                    parts[member.filename.lower()] = part
    if isinstance(content := parts.get("content.xml"), _OdsContent):
        return content.sheets
    links = {name: part for name, part in parts.items() if isinstance(part, _XlsxPart)}
    found = {}
    for name, book in links.items():
        for sheet, link in book.sheet_links.items():
            target = links[links_of(name)].targets.get(link, "")
            if own := parts.get(linked_part(name, target)):
                found[sheet] = own.hidden
    return found


class SheetSize:
    """What calamine holds at once: one sheet of an XLSX file, or all sheets of the other formats."""

    def __init__(self) -> None:
        self._rows = self._columns = self._earlier_cells = self._text = 0

    def next_sheet(self) -> None:
        self._earlier_cells += self._rows * self._columns
        self._rows = self._columns = 0

    def reach(self, row: int, column: int) -> None:
        """Both count from 1."""
        if row > self._rows or column > self._columns:
            self._rows, self._columns = max(self._rows, row), max(self._columns, column)
            if self._earlier_cells + self._rows * self._columns > limits.SHEET_CELLS:
                raise TfidfError(
                    f"a sheet spans {self._rows:,} rows by {self._columns:,} columns, "
                    + "and with those before it, " * bool(self._earlier_cells)
                    + f"more than the limit of {limits.SHEET_CELLS:,} cells; save it as CSV"
                )

    def add_text(self, size: int) -> None:
        self._text += size
        if self._text > limits.UNPACKED_BYTES:
            raise limits.too_large("the text of a sheet", limits.UNPACKED_BYTES)


def check_string_count(count: int) -> None:
    if count > limits.SHEET_CELLS:
        raise TfidfError(f"the workbook has more than the limit of {limits.SHEET_CELLS:,} strings")


class _Part:
    """Follows one XML file of the archive."""

    def __init__(self) -> None:
        self.parser = expat.ParserCreate()
        self.parser.buffer_text = True
        self.parser.StartElementHandler = self._enter
        self.parser.EndElementHandler = self._leave
        self.parser.CharacterDataHandler = self._text
        self._size, self.hidden = SheetSize(), HiddenCells()
        self._depth = self._row = self._column = 0

    def _enter(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > _XML_DEPTH:
            raise expat.ExpatError
        self._start(tag.rpartition(":")[2], attributes)

    def _leave(self, tag: str) -> None:
        self._depth -= 1

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        raise NotImplementedError

    def _text(self, text: str) -> None:
        raise NotImplementedError


@lru_cache(maxsize=20_000)
def _column_number(letters: str) -> int:
    number = 0
    for letter in letters[:8].upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return number


def _is_hidden(attributes: dict[str, str], size: str) -> bool:
    """A filter hides rows in the same way as the Hide command does."""
    return attributes.get("hidden") in ("1", "true") or float(attributes.get(size) or 1) == 0


class _XlsxPart(_Part):
    """A sheet, the shared strings, or something of no concern."""

    def __init__(self, string_sizes: "array[int]") -> None:
        super().__init__()
        self._string_sizes = string_sizes
        self._in_string = self._is_shared = False
        self.sheet_links: dict[str, str] = {}  # the id of the link to each sheet, by the sheet's name
        self.targets: dict[str, str] = {}  # of links, by their ids

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "c":
            self._is_shared = attributes.get("t") == "s"
            if reference := attributes.get("r"):
                letters = reference.rstrip("0123456789")
                self._column, self._row = _column_number(letters), int(reference[len(letters) :])
            else:
                self._column += 1
        elif tag in ("v", "is"):
            self._size.reach(self._row, self._column)
        elif tag == "row":
            self._row, self._column = int(attributes.get("r", self._row + 1)), 0
            if _is_hidden(attributes, "ht"):
                self.hidden.rows.add(self._row, self._row)
        elif tag == "col" and _is_hidden(attributes, "width"):
            self.hidden.columns.add(int(attributes["min"]), int(attributes["max"]))
        elif tag == "sheet" and "sheetId" in attributes:
            links = (value for name, value in attributes.items() if name.endswith(":id"))
            self.sheet_links[attributes.get("name", "")] = next(links, "")
        elif tag == "Relationship":
            self.targets[attributes.get("Id", "")] = attributes.get("Target", "")
        elif tag == "si":
            self._in_string = True
            self._string_sizes.append(0)
            check_string_count(len(self._string_sizes))

    def _text(self, text: str) -> None:
        if self._in_string:
            self._string_sizes[-1] += len(text.encode())
        elif self._is_shared and text.strip().isdecimal() and int(text) < len(self._string_sizes):
            self._size.add_text(self._string_sizes[int(text)])


class _OdsContent(_Part):
    """Rows, cells and spaces repeat by a count. Sheets often end with a million repeats of an empty row."""

    def __init__(self) -> None:
        super().__init__()
        self._row_copies = self._copies = 1
        self._declared_columns = 0
        self.sheets: dict[str, HiddenCells] = {}

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        def count(name: str) -> int:
            return max(int(attributes.get(name, 1)), 1)

        is_hidden = attributes.get("table:visibility") in ("collapse", "filter")
        if tag in ("table-cell", "covered-table-cell"):
            self._column += count("table:number-columns-repeated")
            values = [value for name, value in attributes.items() if "value" in name or "formula" in name]
            self._copies = self._row_copies * count("table:number-columns-repeated") if values else 1
            if values:
                self._size.reach(self._row, self._column)
                self._size.add_text(self._copies * max(map(len, values)))
        elif tag == "table-row":
            self._row_copies = count("table:number-rows-repeated")
            self._row, self._column = self._row + self._row_copies, 0
            if is_hidden:
                self.hidden.rows.add(self._row - self._row_copies + 1, self._row)
        elif tag == "table-column":
            first = self._declared_columns + 1
            self._declared_columns += count("table:number-columns-repeated")
            if is_hidden:
                self.hidden.columns.add(first, self._declared_columns)
        elif tag == "table":
            self._size.next_sheet()
            self._row = self._declared_columns = 0
            self.hidden = self.sheets[attributes.get("table:name", "")] = HiddenCells()
        elif tag == "s":
            self._size.add_text(self._copies * count("text:c"))

    def _text(self, text: str) -> None:
        self._size.add_text(self._copies * len(text.encode()))
