"""keywords --overall and --group-by."""

import random
import re
from pathlib import Path

import openpyxl
import pytest
from samples import assert_refused, jsonl, write_files

from tfidf_cli import Corpus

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


def terms(rows, **options):
    return {g.name: [k.term for k in g.keywords] for g in Corpus(texts=rows, **options).groups(20)}


def test_tables_carry_the_size_and_shares_after_the_released_columns(cli):
    header, first = cli("keywords", "--group-by", "产品", "-f", "csv", stdin=CSV).stdout.splitlines()[:2]
    assert header.startswith("group,rank,term,score,count,documents,documents_outside,example,")
    assert header.endswith(",share,share_outside,group_documents") and first.endswith(",1,0,4")
    table = cli("keywords", "--group-by", "产品", "-f", "table", stdin=CSV).stdout
    assert re.search(r"拉链 +2 +66\.7% +0\.0%", table) and "背包 (3)" in table
    cli("keywords", "--group-by", "产品", "-o", "out.xlsx", stdin=CSV)
    share = openpyxl.load_workbook("out.xlsx")["Groups"]["I2"]
    assert (share.value, share.number_format) == (1, "0.0%")


def test_a_list_puts_a_document_in_a_group_for_each_item():
    rows = [("A kiln.", ["pots", "fire"]), ("A kiln and clay.", ["pots"]), ("A hive.", [])]
    groups = Corpus(texts=[{"text": text, "tags": tags} for text, tags in rows], group_by="tags").groups()
    assert [(g.name, g.documents, g.documents_outside) for g in groups] == [
        ("pots", 2, 1),
        ("fire", 1, 2),
        ("", 1, 2),
    ]
    assert [(k.term, k.documents, k.documents_outside) for k in groups[1].keywords] == [("kiln", 1, 1)]


def test_counts_in_many_groups_agree_with_a_plain_count():
    chance = random.Random(3)
    nouns = ["kiln", "anvil", "saddle", "rudder", "falcon", "hive", "ladder"]
    rows = [{"text": ". ".join(chance.sample(nouns, 2)), "g": chance.randrange(400)} for _ in range(2500)]
    groups = Corpus(texts=rows, group_by="g").groups(2)
    assert len(groups) == len({row["g"] for row in rows})
    for group in groups[::20]:
        assert group.keywords
        for theme in group.keywords:
            places = [str(row["g"]) == group.name for row in rows if theme.term in row["text"]]
            assert (theme.documents, theme.documents_outside) == (sum(places), places.count(False))
            assert theme.share == theme.documents / group.documents and theme.term in theme.example


def reviews(chance, product, openings, complaints, shared):
    texts = (chance.choice(openings) + chance.choice(complaints + shared) for _ in range(80))
    return [{"product": product, "text": text} for text in texts]


def test_among_reviews_complaints_come_before_the_thing_reviewed():
    chance, shared = random.Random(1), ["客服不理我。", "物流太慢了。"]
    rows = reviews(chance, "A", ["这个行李箱，", "行李箱到了，"], ["轮子很吵。", "拉杆不结实。"], shared)
    rows += reviews(chance, "B", ["我住的民宿，", "这家民宿，"], ["蚊子太多了。", "被子很潮湿。"], shared)
    found = terms(rows, group_by="product")
    assert "轮子" in found["A"][:2] and re.search("拉杆|不结实", "".join(found["A"][:2]))
    assert found["A"][-1] == "行李箱"
    assert "潮湿" in "".join(found["B"][:3]) and found["B"][-1] == "民宿"


def test_among_reviews_a_name_gives_way_but_a_dominant_complaint_does_not():
    chance, shared = random.Random(2), ["my refund is so late.", "the driver was very rude."]
    openings = ["I rode with Zephyr and ", "I left from Denver and ", "I am sorry, but "]
    rows = reviews(chance, "one", openings, ["the toilet was clogged."] * 6, shared)
    rows += reviews(chance, "two", ["I am sorry, but "], ["the heater was broken."], shared)
    found = terms(rows, group_by="product")["one"]
    assert set(found[:2]) == {"toilet", "clogged"}


def test_among_news_a_name_is_a_theme_like_any_other():
    texts = {"a": "The council of Denver met on the budget.", "b": "The council of Oslo met on the budget."}
    rows = [{"desk": desk, "text": text} for desk, text in texts.items() for _ in range(40)]
    assert terms(rows, group_by="desk") == {"a": ["Denver"], "b": ["Oslo"]}


def test_several_fields_make_a_group_of_each_combination(cli):
    rows = "shop,year,text\na,2023,A kiln.\na,2024,An anvil.\nb,2023,A hive.\na,2023,Two kilns.\n"
    command = ("keywords", "--group-by", "shop", "--group-by", "year", "-k", 1)
    records = cli(*command, "-f", "jsonl", stdin=rows).records
    assert [(r["group"], r["documents"]) for r in records] == [
        ("a / 2023", 2),
        ("a / 2024", 1),
        ("b / 2023", 1),
    ]
    assert records[2]["fields"] == {"shop": "b", "year": "2023"}
    lines = cli(*command, "-f", "csv", stdin=rows).stdout.splitlines()
    assert lines[0].endswith(",group_documents,shop,year") and lines[1].endswith(",2,a,2023")


@pytest.mark.parametrize(
    ("term", "texts", "count"),
    [
        (
            "parking",
            ["The parking is dear.", "Parking is tight.", "No parking here.", "It has no parking."],
            4,
        ),
        ("屏幕", ["屏幕很差。", "屏幕碎了。", "螢幕？是屏幕。", "大屏幕太暗。"], 4),
        ("快递", ["快递很慢。", "快递员不错。", "快递给我打了电话。"], 3),
        ("和服", ["和服很美。", "这件和服太贵。", "产品和服务都好。"], 2),
        ("WHO", ["The WHO met.", "A report by the WHO.", "Nobody knows who met."], 2),
    ],
)
def test_a_themes_documents_are_those_that_a_reader_would_count(term, texts, count):
    (theme,) = (each for each in Corpus(texts=texts).themes(20) if each.term.upper() == term.upper())
    assert (theme.documents, theme.share) == (count, count / len(texts))


def test_a_negated_mention_in_another_group_counts_as_outside():
    rows = [{"text": "The sauna is hot.", "hotel": "a"}] * 3 + [{"text": "There is no sauna.", "hotel": "b"}]
    rows += [{"text": "The lift is slow.", "hotel": "b"}] * 3
    (sauna,) = (
        each for each in Corpus(texts=rows, group_by="hotel").groups()[0].keywords if each.term == "sauna"
    )
    assert (sauna.documents, sauna.documents_outside) == (3, 1)
