"""Sorting the rows of a matrix into topics, on rows whose themes are known."""

import numpy as np
import pytest
from pytest import approx
from scipy import sparse
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import normalize

from tfidf_cli.topics import clustering
from tfidf_cli.topics.clustering import NO_TOPIC, cluster, modularity, without_loose
from tfidf_cli.topics.merging import merged


def planted(sizes, seed=0):
    """Each row has 8 of its theme's 40 terms, and 4 of 40 that all themes use."""
    random, themes = np.random.default_rng(seed), np.repeat(np.arange(len(sizes)), sizes)
    random.shuffle(themes)
    counts = np.zeros((len(themes), 40 * (len(sizes) + 1)))
    for row, theme in enumerate(themes):
        counts[row, 40 * (theme + 1) + random.choice(40, 8, replace=False)] = 1
        counts[row, random.choice(40, 4, replace=False)] = 1
    return sparse.csr_matrix(normalize(counts)), themes


@pytest.mark.parametrize("sizes", [(60, 40), (90, 50, 20), (70, 60, 50, 40, 30, 25, 20)])
@pytest.mark.parametrize("given", [True, False])
def test_planted_themes_are_found_largest_first(sizes, given):
    matrix, themes = planted(sizes)
    assert cluster(matrix, len(sizes) if given else None)[0].tolist() == themes.tolist()


def test_rows_outside_the_sample_join_their_theme(monkeypatch):
    monkeypatch.setattr(clustering, "_SAMPLE", 100)
    matrix, themes = planted((300, 200, 100))
    assert adjusted_rand_score(themes, cluster(matrix, None)[0]) == 1


def test_fit_is_the_cosine_with_the_rest_of_the_topic():
    matrix, _ = planted((30, 20))
    labels, fit = cluster(matrix, 2)
    rows = matrix.toarray()
    rest = normalize(
        [rows[labels == label].sum(axis=0) - row for label, row in zip(labels, rows, strict=True)]
    )
    assert fit == approx((rows * rest).sum(axis=1))


@pytest.mark.parametrize("copies", [1, 500])
def test_empty_and_unrelated_rows_fit_nowhere_however_many_copies_there_are(copies):
    matrix, themes = planted((60, 40))
    strays = sparse.csr_matrix(np.repeat([[0.6, 0.8], [0, 0]], copies, axis=0))
    labels, _ = cluster(sparse.block_diag((matrix, strays), "csr"), 2)
    assert labels.tolist() == [*themes, *[NO_TOPIC] * 2 * copies]


@pytest.mark.parametrize("count", [None, 3, 50])
def test_a_few_texts_in_many_copies_are_each_a_topic(count):
    matrix = sparse.csr_matrix(np.repeat(np.eye(3), (2, 9, 5), axis=0))
    assert cluster(matrix, count)[0].tolist() == [2] * 2 + [0] * 9 + [1] * 5


@pytest.mark.parametrize("seed", range(40))
def test_any_small_matrix_gives_numbered_topics(seed):
    random = np.random.default_rng(seed)
    shape = random.integers(1, 12, 2)
    matrix = sparse.csr_matrix(normalize(random.random(shape) < random.random()))
    count = int(random.integers(15)) or None
    labels, fit = cluster(matrix, count)
    sizes = np.bincount(labels[labels >= 0]).tolist()
    assert sizes == sorted(sizes, reverse=True) and 0 not in sizes and len(sizes) <= (count or 30)
    assert ((fit > 0) == (labels >= 0)).all() and fit.max() <= 1


def test_modularity_of_two_triangles_joined_by_an_edge():
    graph = sparse.csr_matrix((np.ones(7), ([0, 0, 1, 3, 3, 4, 2], [1, 2, 2, 4, 5, 5, 3])), (6, 6))
    assert modularity(graph + graph.T, np.array([0, 0, 0, 1, 1, 1])) == approx(6 / 7 - 1 / 2)


def test_topics_that_differ_only_in_their_main_word_are_merged():
    matrix, themes = planted((120, 60, 60))
    labels = np.where((themes == 0) & (np.arange(len(themes)) % 2 == 0), 3, themes)
    matrix = normalize(sparse.hstack((matrix, sparse.csr_matrix(np.eye(4)[labels])), "csr"))
    assert adjusted_rand_score(themes, merged(matrix, labels)) == 1
    assert merged(matrix, themes).tolist() == themes.tolist()


def test_a_loose_member_leaves_its_topic_unless_it_has_one_of_its_words():
    labels, fit = np.zeros(5, int), np.array([0.5, 0.5, 0.5, 0.1, 0.1])
    assert without_loose(labels, fit, np.array([0, 0, 0, 0, 1], bool)).tolist() == [0, 0, 0, NO_TOPIC, 0]
