"""Each preset against the library or the formula that it reproduces."""

import warnings
from math import log

import pytest
from pytest import approx
from samples import FRUIT, TEXTS, assert_refused, jsonl, scored, scores, write_files, write_rows
from sklearn.feature_extraction.text import TfidfVectorizer

from tfidf_cli import Corpus

AWKWARD = [
    *TEXTS,
    "İstanbul and ΟΔΟΣ, Straße and STRASSE: ﬁne ＧＰＵ cafe\u0301 x_y __ 3.14 a I 42",
    "<p>Tags &amp; entities</p> stay <b>as</b> written, ware-\nhouse too",
    "tabs\tand\r\nline ends\rand\u2028separators\x0cand zero\u200bwidth soft\xadhyphen",
    "C++ 和 C# 的 Node.js，GPT-4 占 35.5%，the The THE 臺灣的資料庫 😀😀 ……——",
    "# A heading\n\n```\ncode in a fence\n```\n[link](https://example.org/a?b=c)",
    "\n\n  leading space and 𠀀𠀁 rare characters \x1b[31mred\x1b[0m",
    "a",
    "",
]


@pytest.fixture(params=["strings", "files", "rows"])
def source(request, tmp_path):
    if request.param == "files":
        return {"paths": write_files(tmp_path, {f"{n:02}.txt": text for n, text in enumerate(AWKWARD)})}
    if request.param == "rows":
        return {"paths": write_rows(tmp_path / "rows.jsonl", [{"id": "x", "text": text} for text in AWKWARD])}
    return {"texts": AWKWARD}


@pytest.fixture(scope="module")
def extract_tags(tmp_path_factory):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        import jieba.analyse
    extractor = jieba.analyse.TFIDF()
    extractor.tokenizer = jieba.Tokenizer()
    extractor.tokenizer.tmp_dir = str(tmp_path_factory.mktemp("jieba"))
    return lambda text, k=None: extractor.extract_tags(text, k, withWeight=True)


def sklearn_rows(texts, **options):
    vectorizer = TfidfVectorizer(**options)
    matrix = vectorizer.fit_transform(texts)
    terms = vectorizer.get_feature_names_out()
    return [approx(dict(zip(terms[row.indices], row.data, strict=True))) for row in matrix]


def test_sklearn_cell_for_cell(source):
    corpus = Corpus(**source, preset="sklearn")
    assert scored(corpus) == sklearn_rows(AWKWARD)
    assert list(corpus.vectors().rows()) == sklearn_rows(AWKWARD)
    assert corpus.vectors().terms == list(TfidfVectorizer().fit(AWKWARD).get_feature_names_out())


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({"tf": "log"}, {"sublinear_tf": True}),
        ({"min_df": 2}, {"min_df": 2}),
        ({"max_df": 0.2}, {"max_df": 0.2}),
        ({"norm": "none"}, {"norm": None}),
        ({"stopwords": ["the", "and"]}, {"stop_words": ["the", "and"]}),
    ],
)
def test_sklearn_with_its_usual_options(ours, theirs):
    assert scores(AWKWARD, preset="sklearn", **ours) == sklearn_rows(AWKWARD, **theirs)


def test_sklearn_transform_is_vectors_with_frozen_statistics():
    stats = Corpus(texts=AWKWARD[:3], preset="sklearn").statistics()
    expected = TfidfVectorizer().fit(AWKWARD[:3]).transform(AWKWARD).toarray()
    assert Corpus(texts=AWKWARD, stats=stats).vectors().matrix.toarray() == approx(expected)


def test_jieba_term_for_term(source, extract_tags):
    for found, text in zip(scored(Corpus(**source, preset="jieba")), AWKWARD, strict=True):
        expected = dict(extract_tags(text))
        assert list(found) == list(expected)
        assert found == approx(expected)


@pytest.mark.parametrize(
    "lines",
    [
        "向量数据库 5000 product\n绿茶的茶叶 technical\n冲泡 1\n批量写入\nwood kiln",
        "数据库 0\n沸水 0 n\n茶叶 0\nkiln 0\n杭研 0\n水温 0\n水温 900",
    ],
)
def test_a_dictionary_under_the_jieba_preset_acts_as_in_jieba(extract_tags, tmp_path, monkeypatch, lines):
    import jieba.analyse

    monkeypatch.setattr(jieba.finalseg, "Force_Split_Words", set())
    text = "".join(TEXTS) + "他来到了网易杭研大厦"
    (tmp_path / "words.txt").write_text(lines, "utf-8")
    [found] = scores([text], preset="jieba", user_dict=tmp_path / "words.txt")
    assert not jieba.finalseg.Force_Split_Words
    plain = dict(extract_tags(text))
    oracle = jieba.analyse.TFIDF()
    oracle.tokenizer = jieba.Tokenizer()
    oracle.tokenizer.tmp_dir = str(tmp_path)
    oracle.tokenizer.load_userdict(lines.split("\n"))
    assert found == approx(dict(oracle.extract_tags(text, None, withWeight=True)))
    assert found.keys() != plain.keys()


def test_presets_on_stdin(tfidf, cli, extract_tags):
    text = "\n".join(AWKWARD)

    def found(done):
        assert done.stderr == ""
        return [{k["term"]: k["score"] for k in record["keywords"]} for record in done.records]

    done = tfidf("keywords", "--preset", "jieba", "-k", 20, "-f", "jsonl", stdin=text)
    assert found(done) == [approx(dict(extract_tags(text, 20)))]
    arguments = ("keywords", "--preset", "sklearn", "-k", 999, "-f", "jsonl")
    assert found(cli(*arguments, stdin=text)) == sklearn_rows([text])
    assert found(cli(*arguments, stdin=jsonl({"text": text} for text in AWKWARD))) == sklearn_rows(AWKWARD)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"preset": "lucene"}, 1.1972358),
        ({"preset": "sklearn"}, 0.8467890),
        ({"preset": "sklearn", "tf": "log"}, 0.8030668),
        ({"preset": "textbook"}, 2 / 4 * log(3)),
        ({"preset": "textbook", "tf": "bm25", "idf": "bm25"}, 0.5604739),
    ],
)
def test_reference_values(options, expected):
    assert scores(FRUIT, **options)[0]["apple"] == approx(expected, abs=1e-6)


def test_textbook_counts_every_single_word_without_stemming():
    first, _ = scores(["The cats saw the cat", "a dog"], preset="textbook")
    assert first == approx({"the": 0.4 * log(2), **dict.fromkeys(["cats", "saw", "cat"], 0.2 * log(2))})


@pytest.mark.parametrize("option", ["--rank textrank", "--max-words 2", "--pos n", "--stemmer porter"])
def test_an_option_that_a_preset_would_ignore_is_refused(cli, option):
    assert_refused(cli("keywords", "--preset", "sklearn", *option.split(), stdin="kiln"), option.split()[0])


@pytest.mark.parametrize("preset", ["sklearn", "lucene"])
def test_a_preset_without_a_dictionary_refuses_one(cli, tmp_path, preset):
    (tmp_path / "words.txt").write_text("wood kiln")
    assert_refused(
        cli("keywords", "--preset", preset, "--user-dict", "words.txt", stdin="kiln"), "--user-dict"
    )
