import random

import pytest
from samples import assert_refused, write_files

from tfidf_cli import Corpus, TfidfError


def found(query, **texts):
    return [hit.id for hit in Corpus(texts=texts).search(query, 100)]


POST = """\
---
title: Six bowls
description: A first try at raku
extra: {glazes: [tenmoku, 青瓷]}
password: hunter2
draft: false
---

Two cracked.

## Backups

Run this nightly.

```sh
rsync --archive photos/
```

{% highlight ruby %}
puts *shards_left*
{% endhighlight %}

Then sleep.
"""


@pytest.mark.parametrize(
    ("query", "marked", "heading", "lines"),
    [
        ("rsync", "rsync", ["Backups"], [16, 16]),
        ('"archive photos"', "archive", ["Backups"], [16, 16]),
        ("shards", "shards", ["Backups"], [20, 20]),
        ("raku", "raku", [], [3, 3]),
        ("tenmoku", "tenmoku", [], [4, 4]),
        ('"青瓷"', "青瓷", [], [4, 4]),
        ("sleep", "sleep", ["Backups"], [23, 23]),
    ],
)
def test_code_and_front_matter_are_found_and_a_hit_says_where(tmp_path, query, marked, heading, lines):
    write_files(tmp_path, {"a.md": POST, "b.md": "Water the beans."})
    for _ in ("built", "opened from the cache"):
        (hit,) = Corpus(tmp_path).search(query)
        assert hit.snippet[slice(*hit.highlights[0])].startswith(marked)
        assert (hit.heading, hit.lines, hit.page, hit.text) == (heading, lines, None, None)
    assert len(Corpus(tmp_path, passages=True).search(query)) == 1


def test_they_give_no_keywords_and_a_password_is_not_found(tmp_path):
    corpus = Corpus(write_files(tmp_path, {"a.md": POST}))
    terms = " ".join(keyword.term for keyword in next(corpus.keywords(100)).keywords)
    assert not [word for word in ("rsync", "raku", "shards") if word in terms]
    assert not corpus.search("hunter2 false")


def test_a_hit_in_a_file_that_has_changed_since_gives_no_wrong_lines(tmp_path):
    corpus = Corpus(write_files(tmp_path, {"a.md": POST}), no_cache=True)
    (hit,) = corpus.search("sleep")
    write_files(tmp_path, {"a.md": "\n\n" + POST})
    assert (hit.heading, hit.lines) == (["Backups"], None)


def test_a_kept_field_keeps_its_name_and_column(cli, tmp_path):
    write_files(tmp_path, {"a.csv": "text,page\nA kiln.,cover\n"})
    header, row = cli("search", "kiln", "a.csv", "--keep-field", "page").stdout.splitlines()
    assert (header.split("\t")[5:], row.split("\t")[5]) == (["page", "heading", "lines"], "cover")


@pytest.mark.parametrize(
    ("word", "has_it", "shares_a_character"),
    [
        ("云原生", "云原生架构让部署更加灵活。", "医生说明了原因，天上有云。"),
        ("鸿蒙", "手机装了鸿蒙系统。", "蒙古草原上有鸿雁。"),
        ("大众", "一汽大众发布了新车。", "很大的观众席。"),
        ("數據", "这个数据库很快。", "据说有数百人。"),
        ("红茶做法", "红茶要用开水。", "红色的茶杯。"),
    ],
)
def test_a_text_that_shares_only_a_character_is_a_hit_only_if_none_has_the_word(
    word, has_it, shares_a_character
):
    assert found(word, word=has_it, character=shares_a_character) == ["word"]
    assert found(word, character=shares_a_character, other="今晚下雨。") == ["character"]


def test_a_word_of_one_character_still_finds_its_texts():
    assert set(found("红茶 猫", tea="红茶很香。", cat="猫在睡觉。", red="红色的花。")) == {"tea", "cat"}


def test_a_word_outranks_its_characters_across_two_words():
    kimono = "她穿了一件和服。" + "第二天她坐火车去了海边，又沿着山路走到灯塔。" * 4
    assert found("和服", service="产品和服务都很好。", kimono=kimono, rain="今天下雨。")[0] == "kimono"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("iPhone15", "iPhone 15"), ("PS5", "PS 5"), ("gpt4", "GPT-4"), ("wifi", "Wi-Fi"),
        ("emails", "e-mail"),
        ("12000", "12,000"), ("1250000.5", "1,250,000.5"), ("2.4.1", "v2.4.1"), ("401k", "401(k)"),
        ("802.11ax", "802.11 ax"), ("16GB", "16 GB"), ("child", "children"), ("mice", "mouse"),
        ("grandchildren", "grandchild"), ("criteria", "criterion"), ("oeufs", "œufs"), ("Caesar", "Cæsar"),
    ],
)  # fmt: skip
def test_usual_spellings_find_each_other(one, other):
    for query, written in ((one, other), (other, one)):
        texts = {"wanted": f"We saw the {written} there.", "other": "Water the beans."}
        assert found(query, **texts) == found(f"{query} AND saw", **texts) == ["wanted"], query


@pytest.mark.parametrize(
    ("query", "text"), [("mp3", "Take 3 eggs."), ("omen", "Oman is dry."), ("401k", "Room 401.")]
)
def test_a_part_of_a_spelling_finds_nothing(query, text):
    assert found(query, text=text) == []


@pytest.mark.parametrize(("acronym", "word"), [("AIDS", "aid"), ("SARS", "SAR"), ("TIPS", "tips")])
def test_an_acronym_comes_before_the_word_whose_plural_it_spells(acronym, word):
    texts = {
        "word": f"More {word}, and {word} again.",
        "acronym": f"A long report was written on {acronym} last year.",
    }
    assert found(acronym, **texts) == ["acronym", "word"]


WORDS = ["kiln", "glaze", "clay", "陶瓷", '"red wine"']


def expression(chance, depth):
    """A query, and the same in Python."""
    if not depth:
        word = chance.choice(WORDS)
        return word, f"({word.strip(chr(34))!r} in text)"
    (left, left_code), (right, right_code) = (expression(chance, chance.randrange(depth)) for _ in range(2))
    operator, code = chance.choice([("AND", "and"), ("OR", "or"), ("NOT", "and not"), ("AND NOT", "and not")])
    return f"({left} {operator} {right})", f"({left_code} {code} {right_code})"


def test_operators_agree_with_pythons():
    chance = random.Random(0)
    parts = ["kiln", "glaze", "clay", "陶瓷", "red wine", "wine and red", "瓷陶"]
    texts = {str(n): ". ".join(chance.sample(parts, chance.randint(1, 4))) for n in range(60)}
    corpus = Corpus(texts=texts)
    for _ in range(150):
        query, code = expression(chance, 3)
        expected = {name for name, text in texts.items() if eval(code, {"text": text})}
        assert {hit.id for hit in corpus.search(query[1:-1], 100)} == expected, query


TEXTS = {"both": "kiln glaze", "kiln": "kiln", "oven": "oven glaze", "gate": "an AND gate does not work"}


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("kiln AND glaze OR oven", {"both", "oven"}),
        ("kiln OR oven NOT glaze", {"kiln"}),
        ("NOT glaze AND kiln", {"kiln"}),
        ("kiln and glaze", {"both", "kiln", "oven", "gate"}),
        ("AND gate", {"gate"}),
        ("oven OR", {"oven"}),
        ("(oven OR gate", {"oven", "gate"}),
        ("oven) AND glaze", {"oven"}),
        ("kil* AND gla*", {"both"}),
        ("glaze -ki*", {"oven"}),
    ],
)
def test_how_operators_are_read(query, expected):
    assert set(found(query, **TEXTS)) == expected


def test_an_operator_needs_no_spaces_in_chinese():
    assert found("红茶AND牛奶", both="红茶加牛奶。", tea="红茶很香。") == ["both"]


def test_capitals_in_a_sentence_are_emphasis_and_a_note_says_so():
    hits = Corpus(texts=TEXTS).search("why does it NOT work")
    assert [hit.id for hit in hits] == ["gate"] and "NOT" in hits.notes[0]
    assert "only excludes" in Corpus(texts=TEXTS).search("NOT kiln").notes[0]


@pytest.mark.parametrize("query", ["(" * 500 + "a AND b", "a OR " * 2000 + "b"])
def test_a_query_past_the_limits_is_refused(query):
    with pytest.raises(TfidfError, match="more than"):
        found(query, **TEXTS)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("config*", {"a", "b"}),
        ("Configurat*", {"a"}),
        ("kube*", {"c"}),
        ("caf*", {"d"}),
        ("zz*", set()),
        ("数据*", {"e"}),
    ],
)
def test_a_prefix_finds_the_words_that_start_so(query, expected):
    texts = {
        "a": "A configuration.",
        "b": "A configmap.",
        "c": "Use kubectl.",
        "d": "Café open.",
        "e": "数据库",
    }
    assert set(found(query, **texts)) == expected


@pytest.mark.parametrize(
    ("language", "query", "stop_word"),
    [("es", "¿Cuántos hornos tiene la fábrica vieja?", "Cuántos"),
     ("fr", "Combien de fours a cette usine ?", "Combien"),
     ("de", "Wann wurde der alte Ofen gebaut?", "Wann")],
)  # fmt: skip
def test_the_stop_words_of_other_languages_count_half(language, query, stop_word):
    (hit,) = Corpus(texts=[query], language=language).search(query)
    weights = {match.term: match.query_weight for match in hit.explain}
    assert weights[stop_word] == 0.5 and max(weights.values()) == 1


def test_fuse_reads_a_trec_run(cli, tmp_path):
    run = "1 Q0 my oven.txt 1 9e-1 dense\r\n1\tQ0\tkiln.txt\t2\t-0.2\tdense\r\n\r\n"
    write_files(
        tmp_path, {"kiln.txt": "A kiln.", "my oven.txt": "An oven.", "a.run": run, "b.run": run + "1 Q0 x\n"}
    )
    search = ["search", "kiln", "kiln.txt", "my oven.txt", "-f", "jsonl", "--fuse"]
    hits = cli(*search, "a.run").records[0]["hits"]
    assert [(hit["id"], hit["score"]) for hit in hits] == [("kiln.txt", 0.875), ("my oven.txt", 0.25)]
    assert_refused(cli(*search, "b.run"), "b.run:4", "TREC")
