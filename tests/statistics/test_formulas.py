"""Every tf, idf and norm, against arithmetic done here, and the laws that they share."""

from math import hypot, log, sqrt

import numpy as np
import pytest
from pytest import approx
from samples import FRUIT, scores

from tfidf_cli import Corpus, TfidfError
from tfidf_cli.statistics.formulas import IDF, NORM, TF, TfInputs, idf_of

PLAIN = {"rank": "tfidf", "max_words": 1}
# "pear" in the first: f 2, length 6, highest f 3, average length 3; in 2 of 7 documents.
TEXTS = [
    "apple apple apple pear pear plum",
    "pear fig",
    "fig kiwi lime",
    "fig lime",
    "fig",
    "fig kiwi",
    "fig " * 5,
]
EXPECTED_TF = {
    "raw": 2,
    "relative": 1 / 3,
    "log": 1 + log(2),
    "log1p": log(3),
    "sqrt": sqrt(2),
    "augmented": 5 / 6,
    "bm25": 2 / 4.1,
}
EXPECTED_IDF = {  # at df 2, at df 6 and at df 0
    "smooth": (log(8 / 3) + 1, log(8 / 7) + 1, log(8) + 1),
    "classic": (log(3.5), log(7 / 6), log(7)),
    "plus-one": (log(7 / 3), 0, log(7)),
    "lucene5": (log(7 / 3) + 1, 1, log(7) + 1),
    "bm25": (log(3.2), log(16 / 13), log(16)),
    "probabilistic": (log(2.2), 0, log(15)),
    "none": (1, 1, 1),
}


@pytest.mark.parametrize("tf", TF)
def test_tf(tf):
    assert scores(TEXTS, tf=tf, idf="none", **PLAIN)[0]["pear"] == approx(EXPECTED_TF[tf])


@pytest.mark.parametrize("idf", IDF)
def test_idf_of_a_rare_a_common_and_an_unseen_word(idf):
    stats = Corpus(texts=TEXTS, max_words=1).statistics()
    (found,) = scores(["pear fig mango"], stats=stats, tf="raw", idf=idf, rank="tfidf")
    assert [found.get(word, 0) for word in ("pear", "fig", "mango")] == approx(EXPECTED_IDF[idf])


@pytest.mark.parametrize("norm", NORM)
def test_norm(norm):
    expected = {"l2": 2 / hypot(3, 2, 1), "length": 2 / sqrt(6), "none": 2}
    assert scores(TEXTS, tf="raw", idf="none", norm=norm, **PLAIN)[0]["pear"] == approx(expected[norm])


@pytest.mark.parametrize("tf", TF)
@pytest.mark.parametrize("length", [1, 7, 100_000])
def test_tf_is_finite_and_never_falls_with_the_count(tf, length):
    values = TF[tf](TfInputs(np.arange(1, length + 1, dtype=np.uint32), length, length, 50.0))
    assert np.isfinite(values).all() and (values > 0).all() and (np.diff(values) >= 0).all()


@pytest.mark.parametrize("idf", IDF)
@pytest.mark.parametrize("documents", [0, 1, 2, 9, 100_000])
def test_idf_is_finite_and_never_rises_with_df(idf, documents):
    values = idf_of(idf, documents, np.arange(documents + 1))
    assert np.isfinite(values).all() and (values >= 0).all() and (np.diff(values) <= 0).all()


@pytest.mark.parametrize(
    ("bounds", "kept"),
    [
        ({"min_df": 1}, "apple pear plum fig kiwi lime"),
        ({"min_df": 2}, "pear fig kiwi lime"),
        ({"min_df": "3"}, "fig"),
        ({"min_df": "50%"}, "fig"),
        ({"max_df": 2}, "apple pear plum kiwi lime"),
        ({"max_df": 0.85}, "apple pear plum kiwi lime"),
        ({"max_df": "86%"}, "apple pear plum fig kiwi lime"),
        ({"max_df": "100%"}, "apple pear plum fig kiwi lime"),
        ({"min_df": 2, "max_df": 2}, "pear kiwi lime"),
        ({"min_df": 8}, ""),
    ],
)
def test_df_bounds(bounds, kept):
    assert set().union(*scores(TEXTS, **bounds, **PLAIN)) == set(kept.split())
    assert set(Corpus(texts=TEXTS, **bounds).vectors().terms) == set(kept.split())


def test_a_share_is_inclusive_despite_rounding():
    texts = ["kiln"] * 29 + ["clay"] * 71  # 0.29 * 100 is just under 29
    assert list(scores(texts, min_df=0.29, max_df="29%", **PLAIN)[0]) == ["kiln"]


@pytest.mark.parametrize("value", ["1", "1.0", 1, 1.0])
def test_a_bare_one_for_max_df_is_ambiguous(value):
    with pytest.raises(TfidfError, match="ambiguous"):
        Corpus(texts=FRUIT, max_df=value)


@pytest.mark.parametrize("value", ["-1", "2.5", "101%", "many", "nan", "inf", ""])
def test_a_senseless_bound_names_its_option(value):
    with pytest.raises(TfidfError, match="--min-df"):
        Corpus(texts=FRUIT, min_df=value)


def test_crossed_bounds_are_refused():
    with pytest.raises(TfidfError, match="above --max-df"):
        Corpus(texts=FRUIT, min_df=5, max_df=2)
