"""The table and CSV writers on random cells, against rich's widths and the csv module."""

import csv
import io
import random
import re

import pytest
from rich.cells import cell_len

from tfidf_cli.cli.cells import Percent, delimited, spreadsheet_cell
from tfidf_cli.cli.tables import highlighted, show, tables

PIECES = ["kiln", "绿茶", "，", " ", "supercalifragilistic" * 2, "é", "😀", "-", "=", '"', ",", "%s", "\t"]


def shown(items):
    stream = io.StringIO()
    show(items, stream)
    return stream.getvalue()


@pytest.mark.parametrize("width", [30, 57, 110])
def test_a_table_fits_and_loses_nothing(monkeypatch, width):
    monkeypatch.setenv("COLUMNS", str(width))
    chance = random.Random(width)
    for _ in range(100):
        text = "".join(chance.choices(PIECES, k=chance.randrange(60)))
        _, _, *lines = shown(tables(["N", "Text"], [(Percent(0.315), text)])).splitlines()
        assert max(map(cell_len, lines)) <= width
        assert "".join("".join(lines).split()) == "31.5%" + "".join(text.split())


def test_a_mark_that_is_wrapped_goes_on_in_the_next_line(monkeypatch):
    for name, value in {"COLUMNS": "12", "FORCE_COLOR": "1", "TERM": "xterm", "NO_COLOR": ""}.items():
        monkeypatch.setenv(name, value)
    text = shown([highlighted("\x07 a heat pump\nis a pump", [(4, 13), (9, 13), (19, 23)])])
    assert re.findall(r"\x1b\[1;4;33m(.*?)\x1b", text) == ["heat", "pump", "pump"]


@pytest.mark.parametrize("delimiter", ",\t")
def test_whole_columns_come_out_as_single_cells_would(delimiter):
    chance = random.Random(1)
    makers = [chance.random, lambda: chance.randrange(9), lambda: chance.choice([None, True, 1.5, "a"])]
    makers += [lambda: "".join(chance.choices(PIECES, k=chance.randrange(3)))] * 3
    for _ in range(500):
        columns = chance.choices(makers, k=3)
        rows = [[make() for make in columns] for _ in range(chance.randint(1, 3))]
        expected = io.StringIO()
        writer = csv.writer(expected, delimiter=delimiter, lineterminator="\n")
        writer.writerows(map(spreadsheet_cell, row) for row in rows)
        assert delimited(rows, delimiter) == expected.getvalue()
