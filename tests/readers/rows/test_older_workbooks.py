"""XLS and ODS give what XLSX gives, within the same limits."""

import io
import random
import zipfile

import olefile
import pytest
import xlwt
from reader_samples import read_file, rows, workbook

from tfidf_cli.readers import Skipped, limits
from tfidf_cli.readers.rows import xls_sizes

TABLE = [["Export"], ["id", "text"], [1, "A hot kiln."], [2, "绿茶不宜用沸水冲泡。"]]


def xls(*sheets, hidden=()):
    """A sheet is a dictionary of cells by (row, column)."""
    book, saved = xlwt.Workbook(), io.BytesIO()
    for number, cells in enumerate(sheets):
        sheet = book.add_sheet(f"S{number}")
        sheet.visibility = int(number in hidden)
        for place, value in cells.items():
            sheet.write(*place, value)
    book.save(saved)
    return saved.getvalue()


def cells_of(table):
    return {(r, c): value for r, row in enumerate(table) for c, value in enumerate(row)}


def ods(*sheets, manifest=""):
    """A sheet is the XML of its rows."""
    names = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    tables = "".join(f'<table:table table:name="S{n}">{xml}</table:table>' for n, xml in enumerate(sheets))
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", f"<manifest>{manifest}</manifest>")
        body = f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>"
        archive.writestr("content.xml", f"<office:document-content {names}>{body}</office:document-content>")
    return saved.getvalue()


def ods_row(values, rows=1, columns=1):
    cell = f'<table:table-cell table:number-columns-repeated="{columns}"'
    cells = (
        f"{cell}/>"
        if value is None
        else f'{cell} office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        for value in values
    )
    return f'<table:table-row table:number-rows-repeated="{rows}">{"".join(cells)}</table:table-row>'


def test_all_three_formats_agree():
    expected = rows(read_file("a.xlsx", workbook(S0=TABLE)))
    assert [text for _, _, text in expected] == [row[1] for row in TABLE[2:]]
    to_the_last_cell = ods_row([None], 1_048_000, 16_384)  # as LibreOffice saves a formatted sheet
    assert rows(read_file("a.ods", ods("".join(map(ods_row, TABLE)) + to_the_last_cell))) == expected
    *found, hidden = read_file("a.xls", xls(cells_of(TABLE), cells_of(TABLE), hidden=[1]))
    assert (rows(found), hidden) == (expected, Skipped("a.xls:S1", "hidden sheet"))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.ods", ods(ods_row(["x"], 1_000_000, 16_000)), "cells"),
        ("a.ods", ods(ods_row([None], 1_000_000) + ods_row([None, "x"], 1, 8000)), "cells"),
        ("a.ods", ods(*[ods_row(["x"], 3000, 3000)] * 2), "those before it"),
        ("a.ods", ods(ods_row(["x" * 10_000], 1_000_000)), "text of a sheet"),
        ("a.ods", ods(ods_row(['<text:s text:c="2000000000"/>'])), "text of a sheet"),
        ("a.ods", ods("", manifest="<encryption-data/>"), "password"),
        ("a.xls", xls({(0, 0): "text", (65_535, 255): 1}), "cells"),
        ("a.xls", xls({(row, 0): "x" * 32_000 for row in range(20_000)}), "text of a sheet"),
        ("a.xls", xls(cells_of(TABLE))[:1500], "corrupt"),
    ],
    ids=range(9),
)
def test_a_small_file_cannot_ask_for_gigabytes(name, content, cause):
    [problem] = read_file(name, content)
    assert cause in problem.reason and len(content) < limits.MB


def test_shared_strings_are_measured_across_records():
    chance = random.Random(0)
    strings = [f"{n}{chance.choice('a茶') * chance.choice([1, 40, 3000, 9000])}" for n in range(200)]
    stream = olefile.OleFileIO(xls({(n, 0): s for n, s in enumerate(strings)})).openstream("Workbook").read()
    table = [stream[start:end] for kind, start, end in xls_sizes._records(stream, 0) if kind in (0xFC, 0x3C)]
    assert list(xls_sizes._string_sizes(table)) == [len(s) * (1 if s.isascii() else 2) for s in strings]
