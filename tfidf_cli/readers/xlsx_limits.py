"""Measure a workbook before calamine loads it.

Calamine allocates the whole rectangle around a sheet's cells and copies a shared string into every
cell that uses it, so a file of a few kilobytes can ask for gigabytes and abort the process.
"""

import re
from array import array
from functools import lru_cache
from xml.parsers import expat
from zipfile import ZipFile

from tfidf_cli.documents import TfidfError
from tfidf_cli.readers import limits
from tfidf_cli.readers.office import unpack

_XML_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*<|\xff\xfe|\xfe\xff")
_XML_DEPTH = 256


def check_workbook(archive: ZipFile) -> None:
    archive.getinfo("[Content_Types].xml")  # calamine would also open other zipped formats, unmeasured
    string_sizes = array("q")
    for member in sorted(
        archive.infolist(), key=lambda member: "sharedstrings" not in member.filename.lower()
    ):
        parser = None
        for index, chunk in enumerate(unpack(archive, member)):
            if index == 0 and _XML_START.match(chunk) and not member.filename.endswith((".vml", ".svg")):
                parser = _Meter(string_sizes).parser
            if parser:
                parser.Parse(chunk)


@lru_cache(maxsize=20_000)
def _column_number(letters: str) -> int:
    number = 0
    for letter in letters[:8].upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return number


class _Meter:
    """Follows one XML part: a sheet, the shared strings, or something of no concern."""

    def __init__(self, string_sizes: "array[int]") -> None:
        self.parser = expat.ParserCreate()
        self.parser.buffer_text = True
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = self._end
        self.parser.CharacterDataHandler = self._text
        self._string_sizes = string_sizes
        self._depth = self._row = self._column = self._rows = self._columns = self._text_size = 0
        self._in_string = self._is_shared = False

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > _XML_DEPTH:
            raise expat.ExpatError
        tag = tag.rpartition(":")[2]
        if tag == "c":
            self._is_shared = attributes.get("t") == "s"
            if reference := attributes.get("r"):
                letters = reference.rstrip("0123456789")
                self._column, self._row = _column_number(letters), int(reference[len(letters) :])
            else:
                self._column += 1
        elif tag in ("v", "is"):
            self._rows, self._columns = max(self._rows, self._row), max(self._columns, self._column)
            if self._rows * self._columns > limits.SHEET_CELLS:
                raise TfidfError(
                    f"a sheet spans {self._rows:,} rows by {self._columns:,} columns, more than the limit "
                    f"of {limits.SHEET_CELLS:,} cells; save it as CSV"
                )
        elif tag == "row":
            self._row, self._column = int(attributes.get("r", self._row + 1)), 0
        elif tag == "si":
            self._in_string = True
            self._string_sizes.append(0)
            if len(self._string_sizes) > limits.SHEET_CELLS:
                raise TfidfError(f"the workbook has more than the limit of {limits.SHEET_CELLS:,} strings")

    def _end(self, tag: str) -> None:
        self._depth -= 1

    def _text(self, text: str) -> None:
        if self._in_string:
            self._string_sizes[-1] += len(text.encode())
        elif self._is_shared and text.strip().isdecimal() and int(text) < len(self._string_sizes):
            self._text_size += self._string_sizes[int(text)]
            if self._text_size > limits.UNPACKED_BYTES:
                raise limits.too_large("the text of a sheet", limits.UNPACKED_BYTES)
