import json

import pytest
from reader_samples import CHINESE, read_file, rows, workbook

from tfidf_cli.readers import Skipped, sources

CLEAN = [("1", "Kiln", "Hot, dry; clay"), ("2", "冷链", CHINESE)]
RECORDS = [{"id": int(number), "title": title, "text": text} for number, title, text in CLEAN]
JSONL = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)
CSV = f'id,title,text\n1,Kiln,"Hot, dry; clay"\n2,冷链,{CHINESE}\n'
TSV = f"id\ttitle\ttext\n1\tKiln\tHot, dry; clay\n2\t冷链\t{CHINESE}"
TABLE = [["id", "title", "text"], *[list(record.values()) for record in RECORDS]]
SAVED_FORMS = {
    "plain.csv": CSV,
    "gbk.csv": CSV.replace("\n", "\r\n").encode("gbk"),
    "bom.csv": CSV.encode("utf-8-sig"),
    "mac.csv": CSV.replace("\n", "\r"),
    "semicolons.csv": f'sep=;\nid;title;text\n1;Kiln;"Hot, dry; clay"\n2;冷链;{CHINESE}\n',
    "titled.csv": "Export of reviews,,\n,,\n" + CSV.replace("\n2", "\n\n,,\nid,title,text\n2"),
    "spaced.csv": CSV.replace("id,title,text", " ID , Title, CONTENT ").replace(',"', ', "'),
    "chinese.csv": CSV.replace("id,title,text", "编号,标 题,正文"),
    "fenced.csv": f"```csv\n{CSV}```\n",
    "fenced.json": f"```json\n{json.dumps(RECORDS)}\n```",
    "plain.tsv": TSV,
    "utf16.tsv": TSV.encode("utf-16"),
    "table.dat": CSV,
    "plain.jsonl": JSONL,
    "utf16.jsonl": JSONL.replace("\n", "\r\n\r\n").encode("utf-16"),
    "lines.json": JSONL,
    "array.json": json.dumps(RECORDS),
    "array.jsonl": json.dumps(RECORDS, indent=2),
    "array.dat": json.dumps(RECORDS, indent=2),
    "envelope.json": json.dumps({"message": "ok", "data": {"items": RECORDS}}, indent=2),
    "plain.xlsx": workbook(Data=TABLE),
    "titled.xlsx": workbook(Data=[[], [None, "Export"], [], *[[None, *row] for row in TABLE]]),
    "renamed.csv": workbook(Data=TABLE),
}


@pytest.mark.parametrize("name", SAVED_FORMS)
def test_a_file_as_people_save_it_equals_a_clean_one(name):
    assert rows(read_file(name, SAVED_FORMS[name])) == CLEAN


@pytest.mark.parametrize("size", [16, 17, 23, 61])
@pytest.mark.parametrize("name", ["plain.csv", "gbk.csv", "utf16.jsonl", "array.json", "array.dat"])
def test_chunk_boundaries_do_not_matter(name, size, monkeypatch):
    monkeypatch.setattr(sources, "_CHUNK_BYTES", size)
    assert rows(read_file(name, SAVED_FORMS[name])) == CLEAN


def test_chinese_after_a_long_ascii_start_decides_the_encoding():
    filler = "a" * 1_500_000
    items = read_file("a.csv", f"text\n{filler}\n{CHINESE * 30_000}\n".encode("gbk"))
    assert [item.content for item in items] == [filler, CHINESE * 30_000]


def test_excel_unicode_text_is_a_table_when_a_field_is_named():
    assert rows(read_file("a.txt", TSV.encode("utf-16"), text_fields=("text",))) == CLEAN


def test_a_row_without_an_id_is_named_by_its_line():
    assert rows(read_file("a.csv", 'text,n\n"one\ntwo",1\n\nthree,2\n')) == [
        ("a.csv:2", "", "one\ntwo"),
        ("a.csv:5", "", "three"),
    ]
    assert rows(read_file("a.txt", "one\n\ntwo", input_format="lines")) == [
        ("a.txt:1", "", "one"),
        ("a.txt:3", "", "two"),
    ]
    assert rows(read_file("a.xlsx", workbook(Data=[[], [], ["text"], ["one"]]))) == [("a.xlsx:4", "", "one")]
    assert rows(read_file("a.json", '["one", "two"]')) == [("a.json:1", "", "one"), ("a.json:2", "", "two")]


def test_named_fields_are_joined_and_kept():
    record = {"Key": 7, "Review Pros": "good", "cons": ["slow", "loud"], "stars": 4.5, "tags": ["a"]}
    [source] = read_file(
        "a.jsonl",
        json.dumps(record),
        text_fields=("review_pros", "CONS"),
        id_field="key",
        keep_fields=("Stars", "tags"),
    )
    assert (source.id, source.content) == ("7", "good\n\nslow\n\nloud")
    assert source.fields == {"Stars": 4.5, "tags": ["a"]}


def test_a_title_used_as_the_text_is_not_counted_twice():
    assert rows(read_file("a.csv", "id,title\n1,Kiln\n", text_fields=("title",))) == [("1", "", "Kiln")]


@pytest.mark.parametrize("name", ["plain.csv", "plain.jsonl", "plain.xlsx"])
@pytest.mark.parametrize("options", [{"text_fields": ("x",)}, {"keep_fields": ("x",)}, {"id_field": "x"}])
def test_a_missing_field_lists_the_columns_once(name, options):
    [problem] = [row for row in rows(read_file(name, SAVED_FORMS[name], **options)) if isinstance(row, str)]
    assert problem.endswith("no field 'x'; the columns are: id, title, text")


def test_a_cell_that_says_text_is_not_a_header():
    assert rows(read_file("a.csv", "kind;words\nimage;a cat\ntext;a dog\nimage;a hen\n")) == [
        "a.csv: no text field (name it with --text-field); the columns are: kind, words"
    ]


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.csv", b'id,text\n1,one\n2,"never closed\n3,three\n', "a.csv:3: a quote is not closed"),
        ("a.csv", b"id,text\n1,one\n2,too,many\n3,three\n", "a.csv:3: the header has 2 cells"),
        ("a.csv", b"id,text\n1,one\n2,\xff\n3,three\n", "a.csv:3: has bytes"),
        ("a.jsonl", b'{"text":"one"}\n{"text":\n{"text":"three"}', "a.jsonl:2: not valid JSON"),
        ("a.jsonl", b'{"text":"one"}\n{"x":1}\n{"text":"three"}', "a.jsonl:2: no text field"),
        ("a.json", b'[{"text":"one"}, 2, {"text":"three"}]', "a.json:2: a row must be"),
    ],
)
def test_a_bad_row_is_reported_and_the_rest_go_on(name, content, reason):
    first, problem, last = read_file(name, content, encoding="utf-8")
    assert (first.content, last.content) == ("one", "three")
    assert str(problem).startswith(reason)


def test_a_json_array_cut_short_keeps_its_rows_and_says_so():
    source, problem = read_file("a.json", '[{"text": "one"},\n{"text": "tw')
    assert source.content == "one"
    assert "line 2" in problem.reason


def test_unquoted_exports_keep_their_quotes_and_commas():
    assert rows(read_file("a.tsv", 'id\ttext\n1\t"Best" phone\n2\t"So good\n3\tfine')) == [
        ("1", "", '"Best" phone'),
        ("2", "", '"So good'),
        ("3", "", "fine"),
    ]
    assert rows(read_file("a.csv", "text\nHot, dry\n")) == [("a.csv:2", "", "Hot, dry")]


def test_empty_text_is_still_a_document():
    assert rows(read_file("a.jsonl", '{"id": 1, "text": null}')) == [("1", "", "")]
    assert rows(read_file("a.csv", "id,text\n1,\n")) == [("1", "", "")]


def test_values_that_cannot_be_printed_are_mended():
    [source] = read_file("a.jsonl", r'{"id": "a\ud83d", "text": "b\ud83d", "n": NaN}', keep_fields=("n",))
    assert (source.id, source.content, source.fields) == ("a", "b", {"n": None})


def test_long_numeric_ids_keep_their_digits():
    assert (
        read_file("a.xlsx", workbook(Data=[["id", "text"], [202401020000123, "a"]]))[0].id
        == "202401020000123"
    )
    assert read_file("a.jsonl", '{"id": 1234567890123456789, "text": "a"}')[0].id == "1234567890123456789"


def test_every_sheet_is_read_or_accounted_for():
    first, second, notes = read_file(
        "a.xlsx", workbook(Notes=[["Read me"]], May=[["text"], ["one"]], June=[["text"], ["two"]], Empty=[])
    )
    assert rows([first, second]) == [("a.xlsx:2", "", "one"), ("a.xlsx:June:2", "", "two")]
    assert notes == Skipped("a.xlsx:Notes", "sheet with no text column")
