"""tfidf vectors, and the analyzer for scikit-learn."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from samples import POSTS, TEXTS, assert_refused
from scipy import io, sparse
from sklearn.feature_extraction.text import TfidfVectorizer

from tfidf_cli import Analyzer, Corpus


def test_every_file_format_holds_the_same_matrix(tfidf, cli, posts):
    assert tfidf("vectors", "posts", "-o", "m.npz").returncode == 0
    matrix = sparse.load_npz("m.npz").toarray()
    with np.load("m.npz") as saved:
        terms, ids = saved["terms"].tolist(), saved["ids"].tolist()
    assert ids == [f"posts/{name}" for name in POSTS] and len(set(terms)) == matrix.shape[1]
    assert np.linalg.norm(matrix, axis=1) == approx(1)

    cli("vectors", "posts", "-o", "m.mtx")
    labels = json.loads(Path("m.labels.json").read_text("utf-8"))
    assert io.mmread("m.mtx", spmatrix=False).toarray() == approx(matrix)
    assert (labels["terms"], labels["ids"]) == (terms, ids)

    records = cli("vectors", "posts").records
    assert [record["id"] for record in records] == ids
    assert [[record["vector"].get(term, 0) for term in terms] for record in records] == matrix.tolist()


def test_an_unknown_extension_is_refused(cli, posts):
    assert_refused(cli("vectors", "posts", "-o", "m.csv"), ".npz")


@pytest.mark.parametrize("options", [{}, {"max_words": 4}, {"min_df": 2}])
def test_frozen_statistics_fix_the_columns(tmp_path, options):
    corpus = Corpus(texts=TEXTS, **options)
    corpus.statistics().save(tmp_path / "s.json")
    new = Corpus(texts=[TEXTS[2], "A zeppelin."], stats=tmp_path / "s.json", **options).vectors()
    assert new.terms == corpus.vectors().terms
    assert list(new.rows()) == [approx(list(corpus.vectors().rows())[2]), {}]


def test_a_fitted_vectorizer_pickles_with_its_word_lists(tmp_path):
    (tmp_path / "stop.txt").write_text("kiln\n")
    vectorizer = TfidfVectorizer(analyzer=Analyzer(stopwords=tmp_path / "stop.txt"))
    matrix = vectorizer.fit_transform(TEXTS)
    (tmp_path / "stop.txt").unlink()
    copy = pickle.loads(pickle.dumps(vectorizer))
    assert copy.transform(TEXTS).toarray() == approx(matrix.toarray())
    assert sorted(copy.analyzer("The kilns, the bowls, a bowl, 绿茶")) == ["bowl", "bowl", "绿茶"]


@pytest.mark.parametrize("options", [{}, {"max_words": 1}, {"max_words": 2}, {"max_words": 4}])
def test_saved_statistics_remember_whether_vectors_have_phrases(tmp_path, options):
    texts = ["The heat pump is new.", "A heat pump needs a large radiator."]
    trained = Corpus(texts=texts, **options)
    trained.statistics().save(tmp_path / "s.json")
    terms = Corpus(texts=texts, stats=tmp_path / "s.json").vectors().terms
    assert terms == trained.vectors().terms
    assert ("heat pump" in terms) == (options.get("max_words", 1) > 1)
