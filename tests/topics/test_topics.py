"""tfidf topics, through the command and the library."""

import csv
import io
from collections import Counter
from pathlib import Path

import openpyxl
import pytest
from pytest import approx
from samples import assert_refused, write_rows
from topic_samples import CHINESE, ENGLISH, complaints

from tfidf_cli import Corpus, TfidfError


@pytest.fixture
def rows(cli):
    found = [*complaints(), {"id": "stray", "text": "Zeppelins!", "shop": "south", "tags": []}]
    write_rows(Path("rows.jsonl"), found)
    return found


@pytest.mark.parametrize("kinds", [ENGLISH, CHINESE])
@pytest.mark.parametrize("count", [None, 3])
def test_each_complaint_is_a_topic_named_by_its_subject(kinds, count):
    found = Corpus(texts=complaints(kinds)).topics(count)
    for topic, (kind, (size, subject, _)) in zip(found, kinds.items(), strict=True):
        assert Counter(name.partition("-")[0] for name in topic.ids) == {kind: size}
        first = topic.keywords[0]
        assert (first.term, first.documents, first.documents_outside) == (subject, size, 0)
        assert topic.name.startswith(subject)
        assert not {"bad", "delivery", "time", "太差"} & {keyword.term for keyword in topic.keywords}


def test_the_records_account_for_every_document(tfidf, rows):
    done = tfidf("topics", "rows.jsonl", "-k", 2, "-f", "jsonl")
    assert [(r["topic"], r["documents"]) for r in done.records] == [(1, 60), (2, 40), (3, 20), (0, 1)]
    assert [r["share"] for r in done.records] == approx([60 / 121, 40 / 121, 20 / 121, 1 / 121])
    assert [len(r["keywords"]) for r in done.records] == [2, 2, 2, 0]
    assert sorted(name for r in done.records for name in r["ids"]) == sorted(row["id"] for row in rows)
    texts = {row["id"]: row["text"] for row in rows}
    for record in done.records:
        assert record["examples"]
        assert all(e["id"] in record["ids"] and e["text"] == texts[e["id"]] for e in record["examples"])
    again = tfidf("topics", "rows.jsonl", "-k", 2, "-f", "jsonl", "-j", 1, env={"PYTHONHASHSEED": 7})
    assert (again.stdout, again.returncode, again.stderr) == (done.stdout, 0, "")


@pytest.mark.parametrize(
    ("kinds", "noise"),
    [
        (ENGLISH, ["#battery", "battery battery battery!!!", "Battery charger. " * 9]),
        (CHINESE, ["电池电池电池！！！", "#电池#", "电池，充电器，插座。" * 9]),
    ],
)
def test_shouts_and_bare_tags_are_not_examples(kinds, noise):
    shouts = [{"id": f"noise-{n}", "text": text} for n, text in enumerate(noise * 3)]
    power = Corpus(texts=[*shouts, *complaints(kinds)]).topics(3)[1]
    assert "noise-0" in power.ids
    assert [example.id.partition("-")[0] for example in power.examples] == ["power"] * 3
    assert len({example.text for example in power.examples}) == 3


def test_a_long_document_is_shown_by_its_title_or_by_the_passage_on_its_topic():
    opening = "It was not what they had been, and so it was not what we would have had it be. " * 4
    rows = [row | {"text": opening + row["text"]} for row in complaints()]
    rows = [row | {"title": "Flat battery" * row["id"].startswith("power")} for row in rows]
    late, power, _ = Corpus(texts=rows).topics(3)
    assert "The delivery time is bad" in late.examples[0].text and len(late.examples[0].text) <= 160
    assert power.examples[0].text == "Flat battery"


def test_each_documents_topic_comes_in_input_order(cli, rows):
    done = cli("topics", "rows.jsonl", "--per-document", "--keep-field", "shop", "-f", "csv")
    numbers = {"late": "1", "power": "2", "money": "3", "stray": "0"}
    assert [(r["id"], r["topic"], r["shop"]) for r in csv.DictReader(io.StringIO(done.stdout))] == [
        (row["id"], numbers[row["id"].partition("-")[0]], row["shop"]) for row in rows
    ]


def test_each_groups_share_of_each_topic(cli, rows):
    late = cli("topics", "rows.jsonl", "--group-by", "shop", "-f", "jsonl").records[0]
    assert sorted(late["groups"], key=lambda group: group["group"]) == [
        {"group": "north", "documents": 30, "group_documents": 30, "share": 1},
        {"group": "south", "documents": 30, "group_documents": 91, "share": approx(30 / 91)},
    ]
    done = cli("topics", "rows.jsonl", "--group-by", "shop", "--group-by", "tags", "-f", "csv")
    shares = {(r["topic"], r["group"]): float(r["share"]) for r in csv.DictReader(io.StringIO(done.stdout))}
    assert (shares["2", "south / power"], shares["2", "south / all"]) == approx((1, 40 / 90), abs=1e-5)
    assert "100.0%" in cli("topics", "rows.jsonl", "--group-by", "shop", "-f", "table").stdout


def test_a_workbook_opens_on_a_chart_and_has_each_documents_text(cli, rows):
    cli("topics", "rows.jsonl", "--group-by", "shop", "-o", "out.xlsx")
    book = openpyxl.load_workbook("out.xlsx")
    sheets = {sheet.title: list(sheet.values) for sheet in book}
    sizes = [(name, len(lines) - 1) for name, lines in sheets.items()]
    assert sizes == [("Summary", 4), ("Grid", 4), ("Topics", 4), ("Groups", 8), ("Documents", 121)]
    (chart,) = book.active._charts
    assert (chart.tagname, chart.series[0].val.numRef.f) == ("barChart", "Summary!$D$2:$D$5")
    assert sheets["Summary"][1][2:4] == sheets["Topics"][1][2:4] == (60, approx(60 / 121))
    assert dict(zip(*sheets["Grid"][:2], strict=True))["north"] == 1
    assert sheets["Topics"][1][-1].startswith("delivery time (60), ")
    assert sheets["Documents"][-1] == ("stray", 0, "(no topic)", 0, "Zeppelins!")


def test_a_name_is_the_same_for_every_k_and_does_not_lead_with_the_piles_company():
    rows = [
        row | {"text": "Zorbcast: " * (n % 5 > 0 or "late" in row["id"]) + row["text"]}
        for n, row in enumerate(complaints())
    ]
    corpus = Corpus(texts=rows)
    names = [[topic.name for topic in corpus.topics(top_k=k)] for k in (1, 6, 50)]
    assert names[0] == names[1] == names[2]
    assert [name.partition(",")[0] for name in names[0]] == ["delivery time", "battery", "refund"]


def test_a_pile_in_two_languages_is_sorted_by_subject_within_each():
    rows = [*complaints(), *(row | {"id": f"zh{row['id']}"} for row in complaints(CHINESE))]
    for count in (None, 6):
        kinds = [{name.partition("-")[0] for name in topic.ids} for topic in Corpus(texts=rows).topics(count)]
        assert sorted(map(sorted, kinds)) == [
            [kind] for kind in sorted([*ENGLISH, *(f"zh{kind}" for kind in CHINESE)])
        ]


@pytest.mark.parametrize("texts", [["A kiln."], ["A kiln.", "An anvil."], ["the of", "", "!!!"]])
def test_unrelated_documents_have_no_topics_and_a_note_says_so(cli, texts):
    write_rows(Path("few.jsonl"), [{"text": text} for text in texts])
    done = cli("topics", "few.jsonl", "--topics", 5, "-f", "jsonl")
    assert [(record["topic"], record["share"]) for record in done.records] == [(0, 1)]
    assert done.returncode == 0 and "found 0 topics" in done.stderr


@pytest.mark.parametrize(
    "options",
    [
        {"preset": "sklearn"},
        {"max_words": 3},
        {"min_df": 2, "max_df": "60%"},
        {"idf_by": "shop"},
        {"idf": "classic"},
    ],
)
def test_other_settings_find_the_same_topics(options):
    assert [topic.documents for topic in Corpus(texts=complaints(), **options).topics(3)] == [60, 40, 20]


def test_words_that_the_statistics_lack_still_make_topics():
    statistics = Corpus(texts=["A bad kiln.", "An anvil."]).statistics()
    assert [topic.documents for topic in Corpus(texts=complaints(), stats=statistics).topics()] == [
        60,
        40,
        20,
    ]


def test_wrong_usage(cli, rows):
    assert cli("topics", "rows.jsonl", "--topics", 0).returncode == 2
    assert_refused(cli("topics", "rows.jsonl", "--keep-field", "shop"), "--per-document")
    assert_refused(cli("topics", "rows.jsonl", "--per-document", "--group-by", "shop"), "--group-by")
    assert_refused(cli("topics", "rows.jsonl", "--group-by", "colour"), "colour")
    assert_refused(cli("topics", "rows.jsonl", "-k", 10**6), "--top-k")
    with pytest.raises(TfidfError, match="--topics"):
        Corpus(texts=["A kiln."]).topics(10**6)
