"""-o X.xlsx, read back with openpyxl."""

import io
import subprocess
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest
from pytest import approx
from samples import COMMAND, assert_refused, jsonl

from tfidf_cli.cli import workbook


def rows_of(sheet):
    return [list(row) for row in sheet.iter_rows(values_only=True)]


def kept(cli, values):
    """The cells that hold these values of a kept field."""
    rows = jsonl({"text": "A kiln.", "note": value} for value in values)
    done = cli("keywords", "-k", 1, "--keep-field", "note", "-o", "out.xlsx", stdin=rows)
    assert done.returncode == 0
    return openpyxl.load_workbook("out.xlsx").active["F"][1:], done.stderr


@pytest.mark.parametrize(
    "command", ["keywords", "keywords --overall", "search kiln", "summarize", "tokens", "similar"]
)
def test_a_workbook_says_what_the_tsv_says(cli, posts, command):
    assert cli(*command.split(), "posts", "-o", "out.XLSX").returncode == 0
    sheet = openpyxl.load_workbook(io.BytesIO(Path("out.XLSX").read_bytes())).active
    lines = [line.split("\t") for line in cli(*command.split(), "posts").stdout.splitlines()]
    assert (sheet.title, sheet.freeze_panes) == (command.split()[0].capitalize(), "A2")
    assert len(lines) > 1
    for row, line in zip(rows_of(sheet), lines, strict=True):
        for name, value, text in zip(lines[0], row, line, strict=True):
            if name in ("rank", "score", "count") and text != name:
                assert value == approx(float(text), rel=1e-5)
            elif not isinstance(value, int | float):
                assert (value or "") == text


@pytest.mark.parametrize("in_memory", [2, 100])
def test_users_text_is_never_a_formula_a_link_or_markup(cli, monkeypatch, in_memory):
    monkeypatch.setattr(workbook, "ROWS_IN_MEMORY", in_memory)
    texts = ["=1+1", "{=A1}", "+A1", "@SUM(A1)", "http://localhost/x", "<r><t>a</t></r>", "#N/A", "a & <b>"]
    cells, _ = kept(cli, texts)
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in cells] == [(t, "s", None) for t in texts]
    assert all(cell.quotePrefix for cell in cells)


def test_a_field_is_a_number_or_date_only_where_excel_would_show_it_unchanged(cli):
    texts = ["007", "110101199003071234", "1e5", "+5", "2024-02-30", "1-2", "５"]
    cells, _ = kept(cli, [5, "2", "19.90", -1.5, "2024-01-31", *texts])
    assert [cell.value for cell in cells] == [5, 2, 19.9, -1.5, datetime(2024, 1, 31), *texts]
    assert [cell.number_format for cell in cells[:3]] == ["0", "0", "0.00"]


def test_columns_are_as_wide_as_their_text_within_reason(cli):
    widths = []
    for text in ("a" * 20, "茶" * 20, "a" * 900):
        widths.append(kept(cli, [text])[0][0].parent.column_dimensions["F"].width)
    assert widths == approx([22, 42, 80], abs=1)


def test_a_cell_past_excels_limit_is_cut_and_that_is_said(cli):
    (long, whole), said = kept(cli, ["😀" * 20_000, "a" * 32_767])
    assert (long.value, len(whole.value)) == ("😀" * 16_383 + "…", 32_767)
    assert "32,767 characters: 1;" in said


@pytest.mark.parametrize(("documents", "sizes"), [(6, [4, 4]), (7, [4, 4, 2])])
def test_rows_past_excels_limit_go_on_further_sheets(cli, monkeypatch, documents, sizes):
    monkeypatch.setattr(workbook, "ROWS_IN_SHEET", 4)
    rows = jsonl({"id": f"d{number}", "text": "A kiln."} for number in range(documents))
    assert "'Keywords 2'" in cli("keywords", "-o", "out.xlsx", stdin=rows).stderr
    sheets = list(map(rows_of, openpyxl.load_workbook("out.xlsx")))
    assert list(map(len, sheets)) == sizes
    assert [row[0] for sheet in sheets for row in sheet[1:]] == [f"d{n}" for n in range(documents)]


def test_no_results_give_a_header(cli, posts):
    assert cli("search", "zeppelin", "posts", "-o", "out.xlsx").returncode == 1
    assert rows_of(openpyxl.load_workbook("out.xlsx").active) == [
        ["query_id", "rank", "id", "score", "snippet", "heading", "lines", "page"]
    ]


def test_a_file_and_a_pipe_get_the_same_bytes_with_no_trace_of_the_time(cli, posts):
    cli("keywords", "posts", "-o", "out.xlsx")
    piped = subprocess.run([*COMMAND, "keywords", "posts", "-f", "xlsx"], capture_output=True, check=True)
    assert piped.stdout == Path("out.xlsx").read_bytes()
    assert openpyxl.load_workbook("out.xlsx").properties.modified.year == 2000


def test_an_old_excel_format_is_refused_before_any_reading(cli):
    assert_refused(cli("keywords", "missing", "-o", "out.xls"), "use .xlsx")


def test_our_workbook_is_replaced_and_not_read_until_someone_edits_it(cli, posts):
    expected = cli("keywords", "posts").stdout
    for _ in range(2):
        assert cli("keywords", "posts", "-o", "posts/out.xlsx").returncode == 0
    assert cli("keywords", "posts").stdout == expected
    openpyxl.load_workbook("posts/out.xlsx").save("posts/out.xlsx")
    assert_refused(cli("keywords", "posts", "-o", "posts/out.xlsx"), "out.xlsx")
