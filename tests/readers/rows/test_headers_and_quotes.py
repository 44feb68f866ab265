"""Which rows of a table are documents, and where each one ends."""

import csv
import io
import random

import pytest
from reader_samples import read_file, workbook

from tfidf_cli.documents import Source
from tfidf_cli.readers import Skipped

HEADER, FIRST, SECOND = ["id", "text", "stars"], ["1", "A hot kiln.", "5"], ["2", "A dry bowl.", "4"]
TEXTS = [FIRST[1], SECOND[1]]


def delimited(table, delimiter=","):
    written = io.StringIO()
    csv.writer(written, delimiter=delimiter).writerows(table)
    return written.getvalue()


def texts(items):
    return [i.content if isinstance(i, Source) else i.reason for i in items if not isinstance(i, Skipped)]


@pytest.fixture(params=["csv", "padded csv", "semicolons", "tsv", "xlsx"])
def read(request):
    def read(table, **options):
        width = max(map(len, table))
        content = {
            "csv": delimited(table),
            "padded csv": delimited([row + [""] * (width - len(row)) for row in table]),
            "semicolons": delimited(table, ";"),
            "tsv": delimited(table, "\t"),
            "xlsx": workbook(Data=table),
        }[request.param]
        return read_file(
            f"a.{request.param if request.param in ('tsv', 'xlsx') else 'csv'}", content, **options
        )

    return read


@pytest.mark.parametrize("above", [[["Review"]], [["评论"], []], [["Review"], ["Exported in May"], []]])
def test_a_title_that_names_a_text_column_is_not_the_header(read, above):
    assert texts(read([*above, HEADER, FIRST, SECOND])) == TEXTS
    assert texts(read([*above, *(row[1:] for row in (HEADER, FIRST, SECOND))])) == TEXTS
    [problem] = texts(read([*above, ["no", "remark", "stars"], FIRST, SECOND]))
    assert problem.endswith("the columns are: no, remark, stars")


def test_a_header_of_one_cell_is_still_a_header(read):
    assert texts(read([["Review"], [TEXTS[0]], [TEXTS[1]]])) == TEXTS
    assert texts(read([["Review"], ["text"], [TEXTS[0]]])) == TEXTS[:1]
    assert texts(read([["", "Review"], ["0", "content"], ["1", "text"]])) == ["content", "text"]


def test_unquoted_commas_under_a_single_column_are_not_a_header():
    lines = ["Good, content", "Cheap, fast", "Slow, loud"]
    assert texts(read_file("a.csv", "\n".join(["Review", *lines]))) == lines


@pytest.mark.parametrize(
    "again",
    [
        [HEADER, SECOND],
        [["ID ", "Text", "STARS"], SECOND],
        [HEADER[::-1], SECOND[::-1]],
        [["text", "id"], [SECOND[1], "2"]],
        [["Export for June"], [], HEADER, SECOND],
    ],
)
def test_joined_exports_repeat_their_header(read, again):
    found = read([["Export for May"], HEADER, FIRST, *again])
    assert [(item.id, item.content) for item in found] == [("1", TEXTS[0]), ("2", TEXTS[1])]


@pytest.mark.parametrize("header", ["id,text", '"id","text"'])
def test_joined_exports_repeat_their_byte_order_mark(header):
    joined = b"".join(f"{header}\r\n{n},{text}\r\n".encode("utf-8-sig") for n, text in enumerate(TEXTS))
    assert texts(read_file("a.csv", joined)) == TEXTS


@pytest.mark.parametrize(
    "totals",
    [
        ["Total", "", "9"],
        ["", "Grand Total:", "4.5"],
        ["合计", "共2条", "9"],
        ["TOTAL", "2", "-"],
        ["", "", "9"],
    ],
)
def test_a_totals_row_is_skipped_and_named(read, totals):
    *found, skipped = read([HEADER, FIRST, SECOND, totals])
    assert texts(found) == TEXTS
    assert (skipped.id[-2:], skipped.reason) == (":4", "totals row")


@pytest.mark.parametrize("unit", ["(1 to 5)", "-", "points"])
def test_a_row_of_units_is_skipped(read, unit):
    assert texts(read([HEADER, ["", "", unit], FIRST, SECOND])) == TEXTS


def test_rows_that_resemble_totals_or_headers_are_documents(read):
    table = [
        ["3", "Total", "1"],
        ["total", "Total waste of clay.", "1"],
        ["text", "A kiln.", "2"],
        ["4", "", "5"],
    ]
    assert texts(read([HEADER, *table])) == [row[1] for row in table]
    assert texts(read([["Title"], HEADER[1:], ["Alone"], FIRST[1:], ["Last"]])) == ["Alone", TEXTS[0], "Last"]


def test_the_only_column_is_read_if_it_is_prose(read):
    prose = ["The kiln is hot, and dry.", "这款手机的电池很耐用"]
    header, *found = read([["English text"], *([text] for text in prose)])
    assert texts(found) == prose and "header" in header.reason
    assert texts(read([[text] for text in prose])) == prose
    for table in ([["sku"], ["A-1"], ["B-2"]], [["url"], ["https://a.example/b/c"]]):
        assert "no text field" in texts(read(table))[0]
    assert "no field 'x'" in texts(read([["English text"], [prose[0]]], text_fields=("x",)))[0]


def test_the_columns_of_a_pandas_export_are_listed(read):
    [problem] = texts(read([["", "title", "detail"], ["0", "Kilns", "Hot."]]))
    assert problem.endswith("the columns are: title, detail")


def sentences(chance, pieces):
    return ["".join(chance.choices(pieces, k=chance.randint(1, 5))) + chance.choice('x."') for _ in range(30)]


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("columns", ["text", "id text", "text id", "id text stars"])
def test_tsv_that_never_quotes_loses_no_row(seed, columns):
    chance, names = random.Random(seed), columns.split()
    written = [chance.choice(["", "", '"']) + "A " + text for text in sentences(chance, ["kiln ", "a, "])]
    rows = [[text if name == "text" else str(n) for name in names] for n, text in enumerate(written)]
    found = texts(read_file("a.tsv", "\n".join(map("\t".join, [names, *rows]))))
    assert [text.strip('"') for text in found] == [text.strip('"') for text in written]


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("columns", ["text", "id text", "text id", "id text stars"])
@pytest.mark.parametrize("delimiter", ",\t")
def test_what_a_spreadsheet_quotes_is_read_back_exactly(seed, columns, delimiter):
    chance, names = random.Random(seed), columns.split()
    written = ["A " + text for text in sentences(chance, ["kiln ", "a,", '"', "\n", "\n\n", "\n\tcode "])]
    rows = [[text if name == "text" else str(n) for name in names] for n, text in enumerate(written)]
    name = "a.csv" if delimiter == "," else "a.tsv"
    assert texts(read_file(name, delimited([names, *rows], delimiter))) == written


def test_quotes_that_span_two_cells_of_a_row_are_text():
    [source] = read_file("a.tsv", 'text\treply\tid\n"Go, he said.\tWe went."\t7\n')
    assert (source.id, source.content) == ("7", '"Go, he said.')
