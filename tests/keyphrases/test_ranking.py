"""What holds for keyword lists whatever the weights: order, explanations and position weights."""

from math import prod

import pytest
from pytest import approx
from samples import TEXTS, many_texts, scores

from tfidf_cli import Corpus, TfidfError, keywords
from tfidf_cli.keyphrases.ranking import RANKS
from tfidf_cli.statistics.formulas import IDF, NORM, TF

ROW = {"title": "The kiln", "text": "There is a glaze on the kiln and on the bowl.\n\nThere is an anvil."}


@pytest.mark.parametrize("rank", RANKS)
@pytest.mark.parametrize("by_paragraph", [False, True])
@pytest.mark.parametrize("norm", [None, *NORM])
@pytest.mark.parametrize("weights", [{}, {"title_weight": 3, "lead_weight": 0.5}])
def test_an_explanation_multiplies_out(rank, by_paragraph, norm, weights):
    corpus = Corpus(texts=TEXTS, rank=rank, by_paragraph=by_paragraph, norm=norm, **weights)
    for document in corpus.keywords(explain=True):
        assert document.keywords
        for keyword in document.keywords:
            why = keyword.explain
            assert why.tf * why.idf * prod(why.factors.values()) == approx(keyword.score, rel=1e-5)
            assert why.count == keyword.count


def test_the_command_explains_in_json_and_in_a_table(tfidf, cli, posts):
    for record in tfidf("keywords", "posts", "--explain", "-f", "jsonl").records:
        best = record["keywords"][0]
        why = best["explain"]
        assert why["tf"] * why["idf"] * prod(why["factors"].values()) == approx(best["score"], rel=1e-5)
    header = cli("keywords", "posts", "--explain", "-f", "table").stdout.splitlines()[1]
    assert header.split() == ["#", "Keyword", "Score", "Count", "Why"]


@pytest.mark.parametrize("rank", RANKS)
@pytest.mark.parametrize("seed", range(3))
def test_a_shorter_list_is_a_prefix_of_a_longer_one(rank, seed):
    corpus = Corpus(texts=[*TEXTS, *many_texts(30, seed, sentences=25)], rank=rank)
    longest = [found.keywords for found in corpus.keywords(40)]
    for k in (1, 5, 10):
        assert [found.keywords for found in corpus.keywords(k)] == [own[:k] for own in longest]
    for own in longest:
        assert [k.score for k in own] == sorted((k.score for k in own), reverse=True)


def test_a_tie_goes_to_the_term_that_comes_first():
    found = keywords("plum, apple, zebra, kiwi", rank="tfidf")
    assert len({keyword.score for keyword in found}) == 1
    assert [keyword.term for keyword in found] == ["plum", "apple", "zebra", "kiwi"]


def test_title_and_lead_weights_multiply_the_bare_score():
    (found,) = scores([ROW], rank="tfidf", tf="raw", idf="none", title_weight=5, lead_weight=3)
    assert found == approx({"kiln": 2 * 5 * 3, "glaze": 3, "bowl": 3, "anvil": 1})


@pytest.mark.parametrize("weight", [1, 4])
def test_a_given_weight_replaces_the_fitted_factor(weight):
    (found,) = Corpus(texts=[ROW], title_weight=weight, lead_weight=weight).keywords(explain=True)
    factors = {k.term: (k.explain.factors["title"], k.explain.factors["lead"]) for k in found.keywords}
    assert [factors[term] for term in ("kiln", "glaze", "anvil")] == [(weight, weight), (1, weight), (1, 1)]


@pytest.mark.parametrize("weight", [-1, float("nan"), float("inf")])
def test_a_senseless_weight_is_refused(weight):
    with pytest.raises(TfidfError, match="--title-weight"):
        Corpus(texts=TEXTS, title_weight=weight)


def test_tf_and_idf_swap_the_factor_that_they_name():
    (found,) = Corpus(texts=[ROW], tf="raw", idf="none").keywords(explain=True)
    assert {(k.explain.tf / k.count, k.explain.idf) for k in found.keywords} == {(1, 1)}


def test_paragraphs_are_merged_by_length():
    text = "kiln, kiln, kiln, kiln, clay, clay.\n\nkiln, anvil."
    (found,) = scores([text], rank="tfidf", tf="sqrt", idf="none", by_paragraph=True)
    assert found == approx({"kiln": 0.75 * 2 + 0.25, "clay": 0.75 * 2**0.5, "anvil": 0.25})


@pytest.mark.parametrize(("tf", "idf"), list(zip(TF, IDF, strict=True)))
@pytest.mark.parametrize("max_words", [1, 3])
def test_plain_score_matrix_cell_and_explanation_agree(tf, idf, max_words):
    texts = many_texts(12, chinese=0)
    corpus = Corpus(texts=texts, rank="tfidf", tf=tf, idf=idf, norm="none", max_words=max_words)
    for found, row in zip(corpus.keywords(explain=True), corpus.vectors().rows(), strict=True):
        assert found.keywords
        for keyword in found.keywords:
            assert keyword.score == approx(row.get(keyword.term, 0))
            assert keyword.score == approx(keyword.explain.tf * keyword.explain.idf)
