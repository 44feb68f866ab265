"""tfidf vectors --dimensions"""

from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from samples import assert_refused, many_texts, write_rows
from scipy import io, sparse
from sklearn.decomposition import TruncatedSVD

from tfidf_cli import Corpus

TEXTS = many_texts(40)


@pytest.fixture
def rows(cli):
    write_rows(Path("rows.jsonl"), [{"text": text} for text in TEXTS])


def test_reduced_vectors_equal_scikit_learns():
    corpus = Corpus(texts=TEXTS)
    expected = TruncatedSVD(5, algorithm="arpack", random_state=0).fit_transform(corpus.vectors().matrix)
    assert corpus.vectors(5).matrix == approx(expected, abs=1e-8)


def test_every_format_has_the_same_vectors(cli, rows):
    expected = Corpus(texts=TEXTS).vectors(dimensions=4).matrix
    records = cli("vectors", "rows.jsonl", "--dimensions", 4).records
    assert np.array([record["vector"] for record in records]) == approx(expected)
    for name, load in (("out.npz", sparse.load_npz), ("out.mtx", io.mmread)):
        cli("vectors", "rows.jsonl", "--dimensions", 4, "-o", name)
        assert load(name).toarray() == approx(expected)


def test_saved_components_put_a_later_document_in_the_same_space(cli, rows):
    cli("stats", "build", "rows.jsonl", "-o", "stats.json")
    cli("vectors", "rows.jsonl", "--dimensions", 4, "-o", "lsa.npz")
    cli("vectors", "--stats", "stats.json", "-o", "new.npz", stdin=TEXTS[7])
    folded = sparse.load_npz("new.npz") @ np.load("lsa.npz")["components"].T
    assert folded == approx(sparse.load_npz("lsa.npz")[7].toarray())
    assert_refused(cli("vectors", "rows.jsonl", "--stats", "stats.json", "--dimensions", 4), "--stats")


def test_dimensions_that_a_small_corpus_cannot_fill_are_zero():
    matrix = Corpus(texts=["A kiln.", "A kiln and an anvil.", ""]).vectors(5).matrix
    assert matrix.shape == (3, 5) and not matrix[:, 2:].any()
    assert np.linalg.norm(matrix, axis=1) == approx([1, 1, 0])
