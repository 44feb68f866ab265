"""--where, on rows and front matter."""

import csv
import io
import operator
import random
from datetime import date, datetime, timedelta
from pathlib import Path

import pytest
from samples import assert_refused, jsonl, write_files

from tfidf_cli import Corpus, TfidfError
from tfidf_cli.cli.main import tfidf as root

REVIEWS = "id,stars,lang,text\na,1,en,A kiln.\nb,2,zh,水壶漏水\nc,10,en,An anvil.\nd,,en,A saddle.\n"


def kept(values, *where):
    """The positions of the values that pass."""
    rows = [{"text": "kiln", "f": value} for value in values]
    return [int(each.id) for each in Corpus(texts=rows, where=where).keywords()]


def ids(done):
    assert done.returncode == 0, done.stderr
    return [record["id"] for record in done.records]


@pytest.mark.parametrize(
    ("where", "values", "expected"),
    [
        ("f<=2", [1, "2", "10", 2.5, None, "", "2.0", "２", "-3"], [0, 1, 6, 7, 8]),
        ("f>1000", ["1,200", "999", "$1,000.50", "4,5", "1e4"], [0, 2, 4]),
        ("f<3", ["2星", "2.0 out of 5 stars", "4/5", "1 star", "2万"], [0, 1, 3]),
        ("f=5", [5.0, "5", "5.0", "5s", "15"], [0, 1, 2]),
        ("f=12345678901234567891", ["12345678901234567890", "12345678901234567891"], [1]),
        (" f == 'New York' ", ["new  york", "New Yorker", "ＮＥＷ York"], [0, 2]),
        ("f＝中文", ["中文", "英文"], [0]),
        ("f=a=b", ["a=b", "a"], [0]),
        ("f!=true", [True, False, None, "TRUE", "yes", "false", 1], [1, 2, 5]),
        ("f=false", [True, False, "No", None], [1, 2]),
        ("f=no", ["no", "false", "en"], [0]),
        ("f=rust", [["Go", "Rust"], ["trust"], [], "rust", "go, rust"], [0, 3]),
        ("f!=rust", [["Go", "Rust"], ["go"], []], [1, 2]),
        ("f=", ["", None, "x", []], [0, 1, 3]),
        ("f!=", ["", None, "x", 0], [2, 3]),
        ("f>=2024-02-01", ["2024/1/5", "2024/10/1", "2024年2月1日", "20240301", "Jan 9, 2025"], [1, 2, 3, 4]),
        ("f<=2024-01-31", ["2024-01-31T23:59:00+08:00", datetime(2024, 2, 1), date(2023, 1, 1)], [0, 2]),
        ("f>2024-01-31", ["2024-01-31 15:00", "Thu, 01 Feb 2024 08:00:00 GMT", "5-Mar-24"], [1, 2]),
        ("f>2024-01-31 12:30", ["2024-01-31 1:00 PM", "2024-01-31 12:45 AM", "2024-01-31"], [0]),
        ("f=2024-03", ["2024-03-09", "2024-04-01", "March 2024"], [0, 2]),
        ("f>=2024", ["2023-12-31", "2024-01-01", 2025], [1, 2]),
        ("f>=2024-03-01", ["1/5/2024", "4/2/2024", "12/25/2024"], [1, 2]),
        ("f>=2024-03-01", ["1/5/2024", "4/2/2024", "25/12/2024"], [0, 2]),
        ("f>=2024-01-01", ["1/5/2024", "4/2/2023"], [0]),
    ],
)
def test_values_are_compared_as_what_they_are(where, values, expected):
    assert kept(values, where) == expected


def test_dates_agree_with_python_however_they_are_written():
    chance = random.Random(1)
    days = [datetime(2023, 1, 1) + timedelta(chance.uniform(0, 700)) for _ in range(60)]
    for style in ("%Y-%m-%d %H:%M", "%m/%d/%Y", "%d.%m.%Y", "%B %d, %Y", "%d %b %Y", "%m/%d/%y %I:%M %p"):
        sign, compare = chance.choice([("<", operator.lt), (">=", operator.ge), ("<=", operator.le)])
        limit = sorted(days)[30].date()
        expected = [place for place, day in enumerate(days) if compare(day.date(), limit)]
        assert kept([day.strftime(style) for day in days], f"f{sign}{limit}") == expected


@pytest.mark.parametrize("values", [["1/5/2024", "4/2/2024"], ["25/12/2024", "12/25/2024"]])
def test_the_order_of_day_and_month_is_never_guessed(values):
    with pytest.raises(TfidfError, match=r"the day .*the month"):
        kept(values, "f>=2024-03-01")


def test_all_conditions_hold_and_statistics_are_those_of_what_is_left(cli):
    done = cli("keywords", "--where", "Stars<=2", "--where", "lang=en", "-f", "jsonl", stdin=REVIEWS)
    assert done.stdout == cli("keywords", "-f", "jsonl", stdin="id,text\na,A kiln.\n").stdout
    assert (ids(done), done.stderr) == (["a"], "")


@pytest.mark.parametrize("command", ["keywords", "summarize", "tokens", "similar"])
def test_every_command_filters(cli, command):
    assert ids(cli(command, "--where", "lang=en", "-f", "jsonl", stdin=REVIEWS)) == ["a", "c", "d"]


def test_a_cell_of_tags_is_a_list(cli):
    rows = 'id,tags,text\na,"go, rust",A kiln.\nb,trust,A kiln.\n'
    assert ids(cli("keywords", "--where", "tags=rust", "-f", "jsonl", stdin=rows)) == ["a"]


@pytest.mark.parametrize(
    ("where", "words"),
    [
        (["strs<=2"], ["'strs'", "id, stars, lang"]),
        (["drafft!=true"], ["no document has a field 'drafft'"]),
        (["lang=fr"], ["none of the 4 documents", "'en', 'zh'"]),
        (["lang=zh", "stars>5"], ["1 for 'lang=zh'", "1 for 'stars>5'"]),
        (["stars"], ["in quotes"]),
        (["stars=<2"], ["one of = !="]),
        (["stars<=two"], ["needs a number"]),
        (["stars>2024-13-01"], ["needs a number"]),
    ],
)
@pytest.mark.parametrize("kind", ["csv", "jsonl"])
def test_a_filter_that_cannot_work_says_why_and_writes_nothing(cli, where, words, kind):
    text = REVIEWS if kind == "csv" else jsonl(csv.DictReader(io.StringIO(REVIEWS)))
    options = [part for each in where for part in ("--where", each)]
    assert_refused(cli("keywords", *options, "-o", "out.csv", stdin=text), *words)
    assert not Path("out.csv").exists()


def test_values_that_cannot_be_compared_are_counted(cli):
    done = cli("keywords", "--where", "stars<=2", "-f", "jsonl", stdin=REVIEWS + "e,N/A,en,A hive.\n")
    assert ids(done) == ["a", "b"]
    assert "left out 1 document whose stars cannot be read as a number, such as 'N/A'" in done.stderr


def test_folder_is_a_field_by_its_path_or_its_own_name(cli):
    write_files(Path(), {"site/pots/a.txt": "A kiln.", "site/bees/b.txt": "A hive."})
    for where in ("folder=site/bees", "folder=bees", "folder!=pots"):
        assert ids(cli("keywords", "site", "--where", where, "-f", "jsonl")) == ["site/bees/b.txt"]


def test_a_real_column_named_folder_comes_first(cli):
    Path("mail.csv").write_text("id,Folder,text\na,in/x,A kiln.\nb,out/x,A hive.\nc,,An anvil.\n")
    done = cli("keywords", "mail.csv", "--group-by", "folder", "-f", "jsonl")
    assert [record["group"] for record in done.records] == ["in/x", "out/x", ""]
    assert ids(cli("keywords", "mail.csv", "--where", "folder=out/x", "-f", "jsonl")) == ["b"]
    assert set(Corpus("mail.csv", idf_by="folder").statistics().parts) == {"in/x", "out/x", ""}


def test_front_matter_is_filtered_and_other_files_have_no_fields(cli):
    posts = {
        "site/a.md": "---\ndate: 2024-03-05\ntags: [Go, Rust]\n---\nA kiln.",
        "site/b.md": "+++\ndate = 2023-11-30T10:00:00Z\ndraft = true\n+++\nA hive.",
        "site/c.txt": "An anvil.",
    }
    write_files(Path(), posts)
    for where, names in {
        "draft!=true": "ac",
        "date>=2024-01-01": "a",
        "tags=rust": "a",
        "date<2024": "b",
    }.items():
        assert [name[5] for name in ids(cli("keywords", "site", "--where", where, "-f", "jsonl"))] == [*names]
    assert_refused(cli("keywords", "site", "--where", "author=x"), "no document has a field 'author'")


def test_a_filtered_run_leaves_the_other_documents_in_the_cache(tmp_path):
    (path := tmp_path / "reviews.csv").write_text(REVIEWS, "utf-8")
    analysed = []
    for where in ((), "lang=zh", ()):
        corpus = Corpus(path, where=where)
        list(corpus.keywords())
        analysed.append(corpus.ledger.analysed)
    assert analysed == [4, 0, 0]


def test_a_search_is_never_answered_from_another_filter_s_index(tmp_path):
    (path := tmp_path / "rows.csv").write_text("id,lang,text\na,en,A kiln.\nb,fr,A kiln.\n")
    for where, expected in [("lang=en", "a"), ("lang=fr", "b"), ((), "ab"), ("lang=en", "a")]:
        assert [hit.id for hit in Corpus(path, where=where).search("kiln")] == [*expected]


def test_every_command_that_reads_documents_takes_it():
    for command in (*root.commands.values(), *root.commands["stats"].commands.values()):
        names = {parameter.name for parameter in command.params}
        assert ("where" in names) == ("text_fields" in names), command.name


def test_a_kept_field_that_no_front_matter_has_is_pointed_out(cli):
    write_files(Path(), {"site/a.md": "---\nauthor: Li\n---\nA kiln.", "site/b.md": "A hive."})
    done = cli("keywords", "site", "--keep-field", "author", "--keep-field", "autor", "-f", "jsonl")
    assert len(ids(done)) == 2
    assert "no document has a field 'autor'" in done.stderr and "'author'" not in done.stderr


@pytest.mark.parametrize(
    ("where", "values", "expected"),
    [
        ("f!=5", [4, "N/A", "five", None, 5], [0, 3]),
        ("f!='5'", [4, "N/A", 5], [0, 1]),
        ("f!=2024", [["rust"], ["2024", "go"]], [0]),
        ("f!=true", ["on", "off", "true,", "maybe", None], [1, 4]),
        ("f!=2024-03-05", ["2024-03-06", "spring", "2024-03-05 25:00"], [0]),
        ("f=007", ["7", "007", 7], [1]),
        ("f=7", ["7", "007", 7], [0, 2]),
        ("f!=02134", ["2134", "02134", "SW1"], [0, 2]),
        ("f=4.5", ["4.50", "3.25", "4.05"], [0]),
        ("f<=4.5", ["4.25", "4.75", *["5"] * 20, "1.2.3"], [0]),
        ("f=3.10", ["3.1", "3.10", "3.9"], [1]),
        ("f!=3.10", ["3.1", "3.10", "3.9"], [2]),
        ("f>=3.9", ["3.10", "3.8", "3.11.2", "v4"], [0, 2, 3]),
        ("f>=v3.9", ["3.10", "3.8"], [0]),
        ("f!=1.2.3", ["1.2.3", "v1.2.3", "1.2.4-beta"], [2]),
        ("f<2025", ["20241231", "20250101"], [0]),
        ("f<2025", ["20241231", "1500", "310", "99000"], [1, 2]),
        ("f<2024.10", ["2024.9", "2024.11"], [0]),
        (
            "f>2024-03-05 14:00",
            ["2024年3月5日 星期二 下午3:00", "2024年3月5日 9时30分", "3/15/2024 9:00 a.m. PST"],
            [0, 2],
        ),
        (
            "f=2024-01-05 13:30",
            ["2024年1月5日 中午1:30", "2024年1月5日 凌晨1:30", "2024/1/5 下午13:30"],
            [0, 2],
        ),
        ("f=2024-01-05 11:45", ["2024年1月5日 中午11:45", "2024年1月5日 晚上11:45"], [0]),
        (
            "f=2024-01-05 12:10",
            ["2024年1月5日 中午12:10", "2024/1/5 上午12:10", "2024-01-05 12:10 pm"],
            [0, 2],
        ),
        (
            "f=2025-01-01",
            ["2024年12月31日 晚上12:30", "2024年12月31日 晚上11:59", "9999-12-31 晚上12:00"],
            [0],
        ),
        (
            "f=2024-03-05",
            ["March 5, 2024 at 10:00 PM", "2024-03-05 10:00:00 GMT+8", "2024-03-05T23:00:00.5Z"],
            [0, 1, 2],
        ),
    ],
)
def test_what_only_looks_like_a_number_or_cannot_be_compared(where, values, expected):
    assert kept(values, where) == expected


@pytest.mark.parametrize("name", ["conversion", "CONVERSION", "build time", "version share", "turnover"])
def test_a_name_that_only_has_such_a_word_in_it_is_a_number(name):
    rows = [{"text": "kiln", name: value} for value in ("0.25", "0.6")]
    assert [each.id for each in Corpus(texts=rows, where=f"{name}<0.5").keywords()] == ["0"]


def test_a_field_that_is_called_a_version_needs_no_other_evidence():
    rows = [{"text": "kiln", "App Version": value} for value in ("2.9", "2.10", "2.1")]
    for where, expected in {"app version>2.9": "1", "app version!=2.1": "01"}.items():
        assert [each.id for each in Corpus(texts=rows, where=where).keywords()] == [*expected]


@pytest.mark.parametrize(
    "head",
    [
        "---\ntitle: Plans\n  status: secret\n---",
        "---\ntitle: Plans\nstatus：secret\n---",
        "---\nstatus: secret\nstatus: open\n---",
        "---\nstatus:secret # for now\ntitle: Plans\n---",
        '---\ntitle: "Plans\nstatus: secret"\n---',
        "--\ntitle: Plans\nstatus: secret\n---",
        "---\ntitle: Plans\n\nstatus: secret\n+++",
        "<!-- a note -->\n---\nstatus: secret\n---",
        "+++\nstatus = secret # for now\n+++",
        '{"title": "Plans" "x": 1, "status": "secret"}',
        "---\nparams:\n  page:\n    status: secret\n---",
    ],
)
@pytest.mark.parametrize("name", ["b.md", "b.html"])
def test_a_field_in_faulty_front_matter_keeps_its_post_out_and_is_counted(cli, head, name):
    posts = {
        "a.md": "---\ntitle: a: b\nstatus: open\n---\nA kiln.",
        name: f"{head}\n\nA hive.",
        "c.md": "A saw.",
    }
    write_files(Path(), posts)
    done = cli("keywords", ".", "--where", "status!=secret", "-f", "jsonl")
    assert ids(done) == ["a.md", "c.md"]
    assert "left out 1 document whose status cannot be read" in done.stderr


def test_a_pelican_header_has_fields(cli):
    write_files(
        Path(), {f"{name}.md": f"Title: A\nStatus: {name}\n\nA kiln." for name in ("draft", "published")}
    )
    assert ids(cli("keywords", ".", "--where", "status!=draft", "-f", "jsonl")) == ["published.md"]


def test_a_folder_includes_its_subfolders_but_not_the_folders_above_the_input(cli, tmp_path):
    write_files(Path("pots/site"), {"pots/old/a.txt": "A kiln.", "potsherds/b.txt": "A hive."})
    site = tmp_path / "pots/site"
    for folder in ("pots/old", "./pots/site/pots/", "site/pots", site / "pots"):
        for sign, expected in (("=", "a.txt"), ("!=", "b.txt")):
            found = ids(cli("keywords", site, "--where", f"folder{sign}{folder}", "-f", "jsonl"))
            assert [Path(name).name for name in found] == [expected]
