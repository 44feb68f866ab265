"""Phrases, exclusions and boosts, and the prose in which quotation marks and dashes mean nothing."""

import random
import re
from pathlib import Path

import pytest
from pytest import approx
from samples import CHINESE_NOUNS, NOUNS, assert_refused

from tfidf_cli import Corpus

WINE = ["The red wine went with fish.", "Red paint and white wine.", "A fish swims.", "Wine, red and dry."]


def found(texts, query, **options):
    return sorted(int(hit.id) for hit in Corpus(texts=texts, **options).search(query, 1000))


def ranking(texts, query):
    return [(hit.id, hit.score) for hit in Corpus(texts=texts).search(query)]


@pytest.mark.parametrize("marks", ['""', "“”", "””", '“"', "„“", "「」", "『』", "«»", "＂＂"])
def test_every_kind_of_quotation_mark_makes_a_phrase(marks):
    phrase = f"{marks[0]}red wine{marks[1]}"
    assert found(WINE, phrase) == found(WINE, f"{phrase} fish") == [0]
    assert found(WINE, f"wine -{phrase}") == [1, 3]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("wine -fish", [1, 3]),
        ("-fish wine", [1, 3]),
        ("wine -FISHES, -paint", [3]),
        ("wine -red-wine", [1, 3]),
        ('"red wine" "with fish"', [0]),
        ('"red wine" -fish', []),
        ('"wine" fish', [0, 1, 3]),
        ('"purple wine"', []),
        ('"purple wine" with fish', []),
        ('"" fish "?"', [0, 2]),
        ("which wine is good -fish", [1, 3]),
        ('which wine is good? -"white wine" -dry', [0]),
    ],
)
def test_operators(query, expected):
    assert found(WINE, query) == expected


@pytest.mark.parametrize(
    "query",
    [
        '"red wine',
        'red wine"',
        "red-wine",
        "red - wine",
        "red --wine",
        "red —wine",
        "'red wine'",
        '27" red 32" wine',
    ],
)
def test_what_only_looks_like_an_operator(query):
    assert ranking(WINE, query) == ranking(WINE, "red wine")


def test_a_negative_number_excludes_nothing():
    assert found(["Frost at -5 degrees.", "A kiln."], "frost -5") == [0]


def test_a_boosted_phrase_is_still_required():
    ((number, score),) = ranking(WINE, '"red wine"')
    assert ranking(WINE, '"red wine"^2') == [(number, approx(2 * score))]
    assert found(["绿茶很香。", "茶很绿。"], "香“绿茶”^2") == [0]


@pytest.mark.parametrize(
    ("phrase", "text", "holds"),
    [
        ("red wine", "Two RED wines.", True),
        ("red wine", "It is red. Wine is not.", False),
        ("red wine", "Fired wine, red winery.", False),
        ("red wine", "red\n\nwine", False),
        ("hello world", "Hello, world!", True),
        ("hello, world", "hello world", True),
        ("St Louis", "We met in St. Louis today.", True),
        ("It is red. Wine", "It is red. Wine is not.", True),
        ("real time", "A real-time clock.", True),
        ("to be or not to be", "To be, or not to be.", True),
        ("durable case", "It is a not durable case.", True),
        ("nvidia gpus", "Nvidia GPUs sell.", True),
        ("C++ code", "C code and C++ books.", False),
        ("see example.com now", "Do see example.com now.", True),
        ("据库很", "这个数据库很快。", True),
        ("數據庫", "这个数据库很快。", True),
        ("数据库", "这些数据，库里没有。", False),
        ("数据库", "這個數據庫很快。", True),
        ("数据库", "这些数据 库里没有。", True),
        ("数据库", "这些数据\n\n库里没有。", False),
        ("向量 数据库", "向量数据库很快。", True),
        ("Python 客户端", "用Python客户端写入。", True),
        ("耐用的电池", "这是不耐用的电池。", True),
        ("ウイルスに注意", "コンピューターウイルスに注意してください。", True),
        ("도서관", "도서 목록과 서관.", False),
        ("도서관", "도서관에서 공부합니다.", True),
        ("ดื่มกาแฟ", "ฉันดื่มกาแฟทุกเช้า" * 9, True),
    ],
)
def test_what_a_phrase_matches(phrase, text, holds):
    texts = [f"{text}\n\nkiln", "kiln"]
    assert found(texts, f'"{phrase}"') == [0] * holds
    assert found(texts, f'kiln -"{phrase}"') == [0] * (not holds) + [1]


@pytest.mark.parametrize("options", [{}, {"preset": "lucene"}, {"user_dict": ["kiln glaze", "茶叶水温"]}])
@pytest.mark.parametrize(("words", "space"), [(NOUNS[:5], " "), (CHINESE_NOUNS[:5], "")])
def test_phrases_equal_a_scan_of_the_text(words, space, options):
    chance = random.Random(0)
    texts = [space.join(chance.choices(words, k=9)) for _ in range(60)]
    corpus = Corpus(texts=texts, **options)
    for _ in range(25):
        units = chance.choice(texts).split() if space else chance.choice(texts)
        start = chance.randrange(6)
        phrase = space.join(units[start : start + chance.randint(1, 4)])
        holding = {str(number) for number, text in enumerate(texts) if phrase in text}
        plain = [hit.id for hit in corpus.search(phrase, 100)]
        assert [hit.id for hit in corpus.search(f'"{phrase}"', 7)] == [n for n in plain if n in holding][:7]
        others = [hit.id for hit in corpus.search(words[0], 100) if hit.id not in holding]
        assert [hit.id for hit in corpus.search(f'{words[0]} -"{phrase}"', 100)] == others


def test_a_phrase_follows_synonyms():
    texts = ["A k8s cluster.", "A cluster of k8s."]
    assert found(texts, '"Kubernetes cluster"', synonyms=["Kubernetes, k8s"]) == [0]


@pytest.mark.parametrize(
    "question",
    [
        'What is a "wood burning kiln"?',
        'who makes "wood burning kilns"',
        "什么是“烧柴的窑炉”",
        "what does rm -rf do",
        "why is a kiln -the wood kind- so hot",
        "rm -rf?",
        "what about wood -kiln",
    ],
)
def test_prose_ranks_as_it_does_without_its_marks(question):
    texts = ["A kiln burns wood.", "Then rm -rf deletes all.", "窑炉烧的是柴。"]
    assert ranking(texts, question) == ranking(texts, re.sub('["“”-]', " ", question)) != []


def test_a_phrase_in_a_question_is_required_where_it_can_be():
    assert found(WINE, 'What goes with "red wine"?') == [0]


def test_the_command_says_when_it_did_not_take_a_query_as_written(cli, posts):
    relaxed = cli("search", 'What is a "coal kiln"?', "posts")
    assert relaxed.returncode == 0 and "quotation marks were ignored" in relaxed.stderr
    excluding = cli("search", "--", "-kiln", "posts")
    assert excluding.returncode == 1 and "only excludes" in excluding.stderr


@pytest.mark.parametrize("query", ["-wood potter", "-oak -wood potter", '-"wood kiln" potter', "-5 powdered"])
def test_a_query_may_start_with_a_dash(cli, posts, query):
    done = cli("search", "-k 3", query, "posts", "-fjsonl")
    assert [hit["id"] for hit in done.records[0]["hits"]] == ["posts/glaze.md"]


def test_an_unquoted_exclusion_is_not_taken_for_an_option(cli, posts):
    assert_refused(cli("search", "potter", "-oak", "posts"), "quote the whole query")
    assert not Path("ak").exists()
    assert cli("search", "potter", "posts", "-omy hits.csv", "--exclude", "-old").returncode == 0
    assert Path("my hits.csv").exists()
