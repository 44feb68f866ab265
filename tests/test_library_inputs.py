"""What a program passes either works or raises."""

import pickle

import numpy as np
import pandas
import polars
import pyarrow
import pytest
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfVectorizer

from tfidf_cli import Analyzer, Corpus, Extractor, TfidfError, keywords
from tfidf_cli.lexicon.sources import opencc_settings_file

COLUMNS = {
    "text": ["A kiln.", None, "An anvil."],
    "stars": [1.0, 2.0, float("nan")],
    "tags": [["a"], [], ["b", "c"]],
}


def read(texts, **options):
    return [(each.id, each.text, *each.fields.values()) for each in Corpus(texts=texts, **options).keywords()]


@pytest.mark.parametrize(
    "make",
    [
        pandas.DataFrame,
        polars.DataFrame,
        polars.LazyFrame,
        pyarrow.table,
        lambda columns: pyarrow.table(columns).to_pandas(),
    ],
)
def test_a_data_frame_gives_its_rows(make):
    assert read(make(COLUMNS), keep_fields=["stars", "tags"]) == [
        ("0", "A kiln.", 1, ["a"]),
        ("1", "", 2, []),
        ("2", "An anvil.", None, ["b", "c"]),
    ]
    assert read(make(COLUMNS), where="tags=c") == [("2", "An anvil.")]


@pytest.mark.parametrize("make", [pandas.Series, polars.Series, lambda texts: pyarrow.chunked_array([texts])])
def test_a_column_gives_its_texts(make):
    assert read(make(COLUMNS["text"])) == [("0", "A kiln."), ("1", ""), ("2", "An anvil.")]


def test_the_labels_of_pandas_are_the_ids_unless_a_column_has_them():
    frame = pandas.DataFrame(COLUMNS, index=[7, 8, 9]).iloc[[2, 0]]
    assert read(frame) == read(frame["text"]) == [("9", "An anvil."), ("7", "A kiln.")]
    assert read(frame.assign(ID=["x", "y"])) == [("x", "An anvil."), ("y", "A kiln.")]


@pytest.mark.parametrize(
    "missing", [float("nan"), np.float32("nan"), pandas.NA, pandas.NaT, np.datetime64("NaT", "ns")]
)
def test_a_missing_value_is_empty(missing):
    assert read([missing, {"title": missing, "text": "A kiln.", "id": missing}]) == [
        ("0", ""),
        ("1", "A kiln."),
    ]
    assert keywords({"text": missing}) == Analyzer()(missing) == []


def test_a_mapping_may_give_a_row_for_each_id():
    assert read({"a": {"text": "A kiln.", "owner": "zeppelin"}}) == [("a", "A kiln.")]


@pytest.mark.parametrize("texts", [COLUMNS, [{"text": b"A kiln."}], b"A kiln.", 5])
def test_texts_of_another_shape_are_refused(texts):
    with pytest.raises(TfidfError):
        read(texts)


@pytest.mark.parametrize(
    "options",
    [
        {"synonyms": {"kiln": ["oven"]}},
        {"synonyms": [["kiln", "oven"]]},
        {"user_dict": {"wood kiln": 5}},
        {"stopwords": pandas.DataFrame({"word": ["kiln"]})},
        {"stopwords": b"kiln"},
        {"replace_stopwords": "false"},
        {"max_words": "2"},
        {"max_words": True},
        {"title_weight": "2"},
        {"text_fields": 0},
        {"stats": {}},
        {"top_k": 2.5},
        {"explain": "no"},
    ],
    ids=str,
)
def test_an_option_of_the_wrong_type_is_refused_by_name(options):
    with pytest.raises(TfidfError, match=f"{next(iter(options))} takes"):
        keywords("A kiln.", **options)


@pytest.mark.parametrize(
    "call",
    [
        lambda corpus: Corpus(pandas.DataFrame(COLUMNS)),
        lambda corpus: Corpus(texts=["a"], where={"stars": 1}),
        lambda corpus: corpus.search(["kiln"]),
        lambda corpus: corpus.search("kiln", k1="1"),
        lambda corpus: corpus.tags(write="no"),
        lambda corpus: list(corpus.similar(to="A kiln.")),
        lambda corpus: corpus.topics(2.5),
        lambda corpus: corpus.duplicates("0.9"),
    ],
)
def test_an_argument_of_the_wrong_type_is_refused(call):
    with pytest.raises(TfidfError, match="takes"):
        call(Corpus(texts=["A kiln."]))


@pytest.mark.parametrize("make", [set, iter, np.array, pandas.Series])
def test_any_collection_of_strings_is_a_word_list(make):
    extractor = Extractor(stopwords=make(["kiln", "oven"]), max_words=np.int64(2))
    assert [each.term for each in extractor.keywords("A kiln and an anvil.", np.int64(3))] == ["anvil"]


@pytest.mark.parametrize("job", ["themes", "topics", "duplicates", "tags", "report"])
def test_a_corpus_pickles_after_use(posts, job):
    corpus = Corpus(posts, jobs=2)
    result, hits = getattr(corpus, job)(), corpus.search("kiln")
    copy = pickle.loads(pickle.dumps(corpus))
    assert getattr(copy, job)() == result and copy.search("kiln") == hits


def test_an_analyzers_options_can_be_changed_after_a_clone_and_a_pickle(tmp_path):
    (path := tmp_path / "stop.txt").write_text("anvil")
    vectorizer = TfidfVectorizer(analyzer=Analyzer(stopwords=path, max_words=2))
    assert vectorizer.get_params()["analyzer__stopwords"] is path
    changed = clone(vectorizer).set_params(analyzer__max_words=1)
    path.unlink()
    loaded = pickle.loads(pickle.dumps(clone(vectorizer))).set_params(analyzer__stemmer="none")
    text = "Wood kilns, and an anvil."
    assert changed.analyzer(text) == ["wood", "kiln"]
    assert set(vectorizer.analyzer(text)) == {"wood", "kiln", "wood kiln"}
    assert set(loaded.analyzer(text)) == {"wood", "kilns", "wood kilns"}


def test_a_wrong_parameter_changes_nothing():
    analyzer = Analyzer(stemmer="none")
    with pytest.raises(TfidfError, match="unknown option 'stemer'"):
        analyzer.set_params(stemmer="porter", stemer="x")
    assert analyzer("kilns") == ["kilns"] and repr(analyzer) == "Analyzer(stemmer='none')"


def test_files_in_the_working_directory_do_not_change_the_analysis(tfidf, tmp_path):
    expected = tfidf("tokens", stdin="數據庫需要備份 kilns").stdout
    for name in ("t2s.json", "t2s", "dict.txt", "idf.txt", "jieba.cache"):
        (tmp_path / name).write_text("{}")
    for name in ("TSPhrases.ocd2", "TSCharacters.ocd2"):  # real dictionaries, but for the other direction
        (tmp_path / name).write_bytes(
            next(opencc_settings_file().parent.rglob("STCharacters.ocd2")).read_bytes()
        )
    assert tfidf("tokens", stdin="數據庫需要備份 kilns").stdout == expected
    assert "数据库" in expected
