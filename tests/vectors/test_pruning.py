"""The search among very many documents, with its limits scaled down to a small corpus."""

import numpy as np
import pytest
from sklearn.metrics.pairwise import cosine_similarity

from tfidf_cli import Corpus
from tfidf_cli.vectors import near_copies, pruning


@pytest.fixture
def texts():
    """Each has common words, and words of one of 40 subjects. The last ten nearly copy the first ten."""
    random = np.random.default_rng(0)
    words = np.array([f"zo{a}{b}{c}k" for a in "bdfgklmnpr" for b in "aeiou" for c in "bdfgklmnprtvz"])
    rows = [
        [*random.choice(words[:30], 15), *random.choice(words[30 + 15 * (n % 40) :][:15], 12)]
        for n in range(600)
    ]
    return [" ".join(row) for row in rows + [row[1:] for row in rows[:10]]]


def scale_down(monkeypatch):
    monkeypatch.setattr(near_copies, "EXACT_UP_TO", 100)
    monkeypatch.setattr(pruning, "EXACT_UP_TO", 100)
    monkeypatch.setattr(pruning, "_DOCUMENTS_PER_TERM", 20)


def test_neighbours_have_exact_cosines_and_few_are_missed(texts, monkeypatch):
    scale_down(monkeypatch)
    corpus = Corpus(texts=texts)
    cosines = cosine_similarity(corpus.vectors().matrix)
    np.fill_diagonal(cosines, 0)
    found = list(corpus.similar(5))
    scores = np.array([[other.score for other in each.similar] for each in found])
    places = np.array([[other.position for other in each.similar] for each in found])
    assert scores == pytest.approx(np.take_along_axis(cosines, places, 1))
    assert (np.diff(scores) <= 0).all()
    assert (scores >= np.sort(cosines)[:, -5:-4] - 1e-9).mean() >= 0.95


def test_a_query_follows_its_rare_terms_first(monkeypatch):
    monkeypatch.setattr(pruning, "_DOCUMENTS_PER_QUERY", 2)
    vectors = Corpus(texts=["clay kiln", "clay kiln glaze", *["clay wheel"] * 8]).vectors()
    kept = pruning._most_telling(vectors.matrix[:1], vectors.matrix.T.tocsr())
    assert [vectors.terms[column] for column in kept.indices] == ["kiln"]


def test_the_same_copies_are_found(texts, monkeypatch):
    def groups():
        return [[copy.id for copy in group] for group in Corpus(texts=texts).duplicates()]

    exact = groups()
    scale_down(monkeypatch)
    assert groups() == exact == [[str(n), str(600 + n)] for n in range(10)]
