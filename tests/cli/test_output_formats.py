"""The shapes of tables, CSV, TSV and JSON, and text that must not be obeyed."""

import csv
import io
import json
import unicodedata
from pathlib import Path

import pytest
from pytest import approx
from samples import POSTS, assert_refused, jsonl, scored, write_files

from tfidf_cli import Corpus
from tfidf_cli.cli.output import FORMATS


def table_of(text, delimiter=","):
    return list(csv.DictReader(io.StringIO(text), delimiter=delimiter))


def columns(text):
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)


def test_every_format_says_the_same(tfidf, cli, posts):
    records = tfidf("keywords", "posts", "-f", "jsonl").records
    assert [(r["id"], r["title"]) for r in records[::3]] == [
        ("posts/bees.txt", "Keeping bees"),
        ("posts/tea.txt", "绿茶的冲泡"),
    ]
    assert [{k["term"]: k["score"] for k in r["keywords"]} for r in records] == scored(Corpus(posts), 10)
    assert json.loads(cli("keywords", "posts", "-f", "json").stdout) == records
    rows = table_of(tfidf("keywords", "posts").stdout, "\t")
    assert rows == table_of(cli("keywords", "posts", "-f", "csv").stdout)
    assert list(rows[0]) == ["id", "rank", "term", "score", "count"]
    assert [(r["id"], int(r["rank"]), r["term"], float(r["score"]), int(r["count"])) for r in rows] == [
        (r["id"], rank, k["term"], approx(k["score"], rel=1e-5), k["count"])
        for r in records
        for rank, k in enumerate(r["keywords"], 1)
    ]


@pytest.mark.parametrize("name", ["tsv", "csv", "json", "jsonl"])
def test_the_extension_picks_the_format_and_only_csv_gets_a_mark(cli, posts, name):
    cli("keywords", "posts", "-o", f"out.{name.upper()}")
    expected = "\ufeff" * (name == "csv") + cli("keywords", "posts", "-f", name).stdout
    assert Path(f"out.{name.upper()}").read_text("utf-8") == expected


@pytest.mark.parametrize(("name", "delimiter"), [("csv", ","), ("tsv", "\t")])
def test_no_cell_is_a_formula(cli, name, delimiter):
    formulas, harmless = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "＝1"], ["-5", "+1.5e3", 'a,"b"', "a=b"]
    rows = jsonl({"id": "=id", "text": "A kiln.", "=note": note} for note in formulas + harmless)
    table = table_of(cli("keywords", "--keep-field", "=note", "-f", name, stdin=rows).stdout, delimiter)
    assert [row["'=note"] for row in table] == [f"'{note}" for note in formulas] + harmless
    assert {row["id"] for row in table} == {"'=id"}


def test_the_id_of_stdin_is_not_taken_for_a_formula(cli):
    assert cli("keywords", stdin="A kiln.").stdout.splitlines()[1].startswith("-\t1\tkiln\t")


def test_kept_fields_are_exact_in_json_and_never_hide_a_result(cli):
    row = {"id": 10**20, "text": "A kiln.", "meta": {"a": [1, None]}, "keywords": "=mine\x1b\u2028"}
    done = cli(
        "keywords", "--keep-field", "meta", "--keep-field", "keywords", "-f", "jsonl", stdin=jsonl([row])
    )
    (record,) = done.records
    assert (record["id"], record["meta"], record["source_keywords"]) == (
        str(10**20),
        row["meta"],
        row["keywords"],
    )
    assert record["keywords"][0]["term"] == "kiln"


def test_json_output_is_strict_json(cli):
    done = cli(
        "keywords", "--keep-field", "x", "-f", "jsonl", stdin='{"text": "A kiln.", "x": [NaN, 1e999]}\n'
    )
    assert done.records[0]["x"] == [None, None]


@pytest.mark.parametrize("name", [name for name in FORMATS if name not in ("xlsx", "parquet")])
@pytest.mark.parametrize(
    "command", ["keywords", "search kiln", "summarize", "tokens", "similar", "keywords --overall"]
)
@pytest.mark.parametrize("preset", [[], ["--preset", "sklearn"]])
def test_escape_codes_and_markup_come_out_as_plain_text(cli, name, command, preset):
    text = "A \x1b[31m kiln\x1b]0;title\x07 and [/bold] \x9b2J clay."
    rows = jsonl([{"id": "[red]\x1b[2J:smile:", "text": text}] * 2)
    done = cli(*command.split(), *preset, "-f", name, stdin=rows)
    assert done.returncode == 0 and "clay" in done.stdout
    assert not set(done.stdout) & set("\x1b\x07\x9b")
    assert "--overall" in command or ("[red]" in done.stdout and ":smile:" in done.stdout)


def test_escape_codes_in_a_file_name_are_shown_in_errors(cli):
    done = cli("keywords", "--stats", "\x1b[2J\n.json", stdin="kiln")
    assert_refused(done, "\\x1b[2J")


def test_a_table_lines_up_with_chinese(cli):
    lines = cli("keywords", "-f", "table", stdin=POSTS["vectors.txt"]).stdout.splitlines()
    assert len(lines) > 5 and any("Python" in line for line in lines)
    assert len({columns(line) for line in lines}) == 1


def test_output_is_utf8_under_any_locale(tfidf, cli, posts):
    write_files(posts, {"绿茶.txt": "绿茶"})
    plain = {"LC_ALL": "C", "LANG": "C", "PYTHONIOENCODING": "ascii"}
    no_utf8_mode = plain | {"PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    assert tfidf("keywords", "posts/tea.txt", env=no_utf8_mode) == cli("keywords", "posts/tea.txt")
    done = tfidf("search", "绿茶", "posts", env=plain)
    assert done == cli("search", "绿茶", "posts") and "posts/绿茶.txt" in done.stdout


def test_offsets_point_into_the_cleaned_text(cli):
    text = "😀 Kilns\n\n<p>A <b>kiln</b>，窑里的绿茶。</p><p>Two ＫＩＬＮＳ. 綠茶</p>"
    (record,) = cli("keywords", "--offsets", "-f", "jsonl", stdin=text).records
    found = [[record["text"][start:end] for start, end in k["offsets"]] for k in record["keywords"]]
    assert ["Kilns", "kiln", "KILNS"] in found and ["绿茶", "綠茶"] in found
    assert list(map(len, found)) == [keyword["count"] for keyword in record["keywords"]]


def test_highlight_needs_a_format_that_can_show_it(cli):
    assert "A kiln is hot." in cli("keywords", "--highlight", stdin="A kiln is hot.").stdout
    assert_refused(cli("keywords", "--offsets", "-f", "csv", stdin="A kiln."), "--offsets")
