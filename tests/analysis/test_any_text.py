"""Seeded properties: any input, even none, gives a result or a clear error."""

import random
from math import isfinite

import pytest
from samples import CHINESE_NOUNS, NOUNS, jsonl

from tfidf_cli import Corpus
from tfidf_cli.analysis.settings import PRESETS

PIECES = [
    *NOUNS[:6],
    *CHINESE_NOUNS[:4],
    *[
        "the ",
        " of ",
        "not ",
        "不",
        "的",
        "資料庫",
        "C++",
        "GPT-4",
        "U.S.",
        "3.14",
        "it's",
        "İß",
        "ǅ",
        "e\u0301",
    ],
    *[" "] * 12,
    *["\n", "\n\n", "\r", "\t", "。", "，", ". ", "-", "“", "”", "(", ")", "…", "^2", "#", "@", "_", "·"],
    *[
        "😀",
        "𠀀",
        "ＧＰＵ",
        "ﬁ",
        "™",
        "あ",
        "한",
        "ال",
        "\x1b[1m",
        "\0",
        "\u200b",
        "\xad",
        "\u2028",
        "\ud83d",
    ],
    *["<p>", "</b>", "&amp;", "https://example.org/a", "x" * 300, "茶" * 70],
]
OPTIONS = [
    {},
    {"rank": "textrank", "by_paragraph": True, "tf": "bm25"},
    {"stemmer": "none", "pos": "n", "max_words": 8, "tf": "relative", "norm": "length"},
    {"user_dict": ["C++ kiln", "的茶叶"], "stopwords": ["clay", "!the"]},
    *({"preset": preset} for preset in PRESETS),
]
COMMANDS = [
    *("keywords", "keywords --explain -f table", "keywords --highlight", "keywords --overall -f table"),
    *("keywords --group-by folder", "keywords --rank textrank --by-paragraph --tf augmented"),
    *("keywords --one-spelling --tf bm25", "keywords --preset sklearn", "keywords --idf-by folder"),
    *("similar -f table", "duplicates", "summarize", "tokens -f table", "vectors", "vectors -o m.npz"),
    *("vectors --max-words 2 -o m.mtx", "report -o r.html"),
    *(
        "stats build -o s.json --quiet",
        "stats show s.json",
        "stats export s.json",
        "stats merge s.json -o t.json",
    ),
    *("keywords --stats s.json", "vectors --stats s.json"),
]


def soup(chance):
    return "".join(chance.choices(PIECES, k=chance.randrange(40)))


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("options", OPTIONS, ids=range(len(OPTIONS)))
def test_every_keyword_occurs_in_the_cleaned_text(options, tmp_path):
    chance = random.Random(str(options))
    corpus = Corpus(texts=[soup(chance) for _ in range(150)], **options)
    for found, summary in zip(corpus.keywords(offsets=True), corpus.summaries(), strict=True):
        for keyword in found.keywords:
            assert isfinite(keyword.score) and keyword.score >= 0
            assert len(keyword.offsets) == keyword.count
            if "preset" not in options:  # presets spell terms in their own way
                assert keyword.term in [found.text[start:end] for start, end in keyword.offsets]
        assert all(sentence in found.text for sentence in summary.sentences)
    for query in filter(str.strip, (soup(chance) for _ in range(20))):
        for hit in corpus.search(query, 5):
            assert hit.score > 0 and all(0 <= a <= b <= len(hit.snippet) for a, b in hit.highlights)
    corpus.statistics().save(tmp_path / "s.json")
    frozen = Corpus(texts=["kiln"], stats=tmp_path / "s.json")
    assert set(frozen.vectors().terms) <= set(corpus.vectors().terms)
    assert len(corpus.themes(3)) == 3


def test_any_bytes_give_keywords_or_a_clear_error(cli):
    chance, statuses = random.Random(0), set()
    for _ in range(150):
        data = bytearray(soup(chance).encode(chance.choice(["utf-8", "gb18030", "utf-16"]), "ignore"))
        for _ in range(chance.choice([0, 0, 1, 30])):
            data.insert(chance.randint(0, len(data)), chance.randrange(256))
        done = cli("keywords", "-f", "jsonl", stdin=bytes(data))
        statuses.add(done.returncode)
        assert len(done.stderr.splitlines() if done.returncode else done.records) == 1, data
    assert statuses == {0, 2}


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    "text",
    [
        "",
        " \n\n",
        "。！ ... 42",
        "the of and",
        jsonl([{"text": ""}] * 3),
        "id,text\n",
        jsonl([{"text": ""}, {"text": "kiln"}, {"text": None}]),
    ],
    ids=["nothing", "space", "punctuation", "stop words", "empty rows", "no rows", "one word"],
)
def test_empty_documents_pass_through_every_command(cli, text):
    for command in COMMANDS:
        done = cli(*command.split(), stdin=text)
        assert done.returncode == 0 and "nan" not in done.stdout.lower(), (command, done)
    for scoring in ("bm25", "cosine"):
        assert cli("search", "zeppelin", "--scoring", scoring, stdin=text).returncode == 1


def test_an_empty_document_keeps_its_place(cli):
    rows = jsonl([{"text": ""}, {"text": "kiln"}, {"text": " "}])
    assert [len(r["keywords"]) for r in cli("keywords", "-f", "jsonl", stdin=rows).records] == [0, 1, 0]
    assert cli("keywords", "-f", "jsonl").records == [{"id": "-", "title": "", "keywords": []}]
