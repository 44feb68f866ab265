"""A table with one plain column of prose is read, whatever that column is called."""

import csv
import io
import json
from pathlib import Path

import pytest
from reader_samples import workbook
from samples import assert_refused, jsonl

from tfidf_cli import Corpus

ENGLISH = [
    ["No.", "What went wrong, in your own words?", "Received via", "Firm"],
    ["1", "The lid is loose, and the kettle leaks at the base.", "Call to our customer care", "Ash and Sons"],
    ["2", "The zipper broke on the first day of the trip", "Call to our customer care", "Elm Ltd"],
    ["3", "Nobody came to collect the parcel", "Call to our customer care", "Oak Ltd"],
]
CHINESE = [
    ["工单", "用户反馈"],
    ["1", "水壶底部一直漏水，盖子也很松"],
    ["2", "拉链第一天就坏了"],
    ["3", "没有人上门取件，电话也打不通"],
]


def delimited(table, delimiter=","):
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(table)
    return text.getvalue()


def as_rows(table):
    return [dict(zip(table[0], row, strict=True)) for row in table[1:]]


FORMS = {
    "a.csv": lambda table: delimited([["Complaints of March"], [], *table], ";").encode(),
    "a.tsv": lambda table: delimited(table, "\t").encode(),
    "download": lambda table: delimited(table).encode(),
    "a.xlsx": lambda table: workbook(Rows=[["Complaints of March"], *table]),
    "a.jsonl": lambda table: jsonl(as_rows(table)).encode(),
    "a.json": lambda table: json.dumps({"total": 3, "data": as_rows(table)}).encode(),
}


@pytest.mark.parametrize("name", FORMS)
@pytest.mark.parametrize("table", [ENGLISH, CHINESE], ids=["English", "Chinese"])
def test_the_column_is_read_and_named(cli, name, table):
    Path(name).write_bytes(FORMS[name](table))
    done = cli("keywords", name, "--offsets", "-f", "jsonl")
    assert [record["text"] for record in done.records] == [row[1] for row in table[1:]]
    assert done.returncode == 0 and f"took the column {table[0][1]!r}" in done.stderr


def test_a_long_title_is_no_rival():
    rows = [{"title": row[1], "detail": row[1] + " again"} for row in ENGLISH[1:]]
    assert [each.text for each in Corpus(texts=rows).keywords()] == [
        f"{row['title']}\n{row['detail']}" for row in rows
    ]


def test_the_library_notes_its_choice():
    corpus = Corpus(texts=as_rows(CHINESE))
    assert len(list(corpus.keywords())) == 3 and "用户反馈" in corpus.ledger.notes[0]


@pytest.mark.parametrize(
    "table",
    [
        [["Pros", "Cons"], *([row[1], row[1]] for row in ENGLISH[1:])],
        [["No.", "Firm"], *([row[0], row[3]] for row in ENGLISH[1:])],
        ENGLISH[1:],
    ],
    ids=["two columns of prose", "none", "no header"],
)
def test_where_no_column_is_plainly_the_text_the_user_must_choose(cli, table):
    Path("a.csv").write_text(delimited(table))
    assert_refused(cli("keywords", "a.csv"), "--text-field")


def test_a_faulty_first_line_costs_no_other_row(cli):
    Path("a.jsonl").write_text("// exported\n" + jsonl(as_rows(ENGLISH)))
    done = cli("keywords", "a.jsonl", "-f", "jsonl")
    assert len(done.records) == 3 and "a.jsonl:1: not valid JSON" in done.stderr
