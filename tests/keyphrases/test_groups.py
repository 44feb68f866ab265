"""keywords --overall and --group-by."""

from pathlib import Path

import pytest
from samples import assert_refused, jsonl, write_files

REVIEWS = {
    "水壶": ["水壶不耐用，包装很好。", "用了一个月就坏，不耐用。", "真的不耐用。", "包装完整，就是不耐用。"],
    "背包": ["背包很耐用，包装很好。", "拉链卡住了。", "拉链不顺，包装一般。"],
}
CSV = "产品,内容\n" + "".join(f"{product},{text}\n" for product, texts in REVIEWS.items() for text in texts)


def test_a_complaint_keeps_its_negation(tfidf, tmp_path):
    (tmp_path / "reviews.csv").write_bytes(CSV.encode("gbk"))
    records = tfidf("keywords", "reviews.csv", "--group-by", "产品", "-f", "jsonl").records
    kettle, bag = map({record["group"]: record for record in records}.get, REVIEWS)
    best = kettle["keywords"][0]
    assert (kettle["documents"], kettle["documents_outside"]) == (4, 3)
    assert (best["term"], best["documents"], best["documents_outside"]) == ("不耐用", 4, 0)
    assert best["example"] in REVIEWS["水壶"]
    assert "耐用" not in [theme["term"] for theme in kettle["keywords"]]
    assert ("拉链", 2, 0) in [
        (k["term"], k["documents"], k["documents_outside"]) for k in bag["keywords"][:3]
    ]


def test_groups_by_folder_count_documents_inside_and_outside(cli):
    files = {f"site/pots/{n}.txt": "A kiln in the garden." for n in range(4)}
    files |= {f"site/bees/{n}.txt": "A hive in the garden." for n in range(3)}
    write_files(Path(), files | {"site/bees/3.txt": "A hive by the kiln."})
    records = cli("keywords", "site", "--group-by", "folder", "-k", 1, "-f", "jsonl").records
    found = {
        r["group"]: [(k["term"], k["documents"], k["documents_outside"]) for k in r["keywords"]]
        for r in records
    }
    assert found == {"site/bees": [("hive", 4, 0)], "site/pots": [("kiln", 4, 1)]}


def test_overall_prefers_what_many_documents_are_about(cli):
    texts = ["A kiln and an anvil.", "A kiln and a saddle.", "The kilns and a rudder, a kiln.", "A falcon."]
    (record,) = cli("keywords", "--overall", "-f", "jsonl", stdin=jsonl({"text": t} for t in texts)).records
    best = record["keywords"][0]
    assert (record["documents"], best["term"], best["documents"], best["count"]) == (4, "kiln", 3, 4)


def test_one_document_is_a_group_too(cli):
    (record,) = cli(
        "keywords", "--group-by", "kind", "-f", "jsonl", stdin='{"text": "A kiln.", "kind": 1}'
    ).records
    assert (record["group"], record["keywords"][0]["term"]) == ("1", "kiln")


@pytest.mark.parametrize("text", [CSV, '{"text": "A kiln."}\n', "A kiln."], ids=["csv", "jsonl", "text"])
def test_an_unknown_field_is_named(cli, text):
    assert_refused(cli("keywords", "--group-by", "colour", stdin=text), "colour")


@pytest.mark.parametrize("grouping", [["--overall"], ["--group-by", "sku"]])
def test_a_kept_field_is_refused_rather_than_dropped(cli, grouping):
    done = cli("keywords", *grouping, "--keep-field", "sku", stdin="sku,text\na,A kiln.\nb,An anvil.\n")
    assert_refused(done, "--keep-field")
