"""Each keyword's confidence: where it is shown, what it filters, and how it is fitted."""

import csv
import io
import json
import random

import numpy as np
import pytest
from samples import NOUNS, many_texts
from sklearn.linear_model import LogisticRegression

from tfidf_cli import Corpus, TfidfError, keywords
from tfidf_cli.cli.keywords import _listed
from tfidf_cli.cli.tables import Screen
from tfidf_cli.training.calibration import Verdicts, fit_confidence

TEXT = (
    "The heat pump warms the house. A heat pump needs large radiators, and the installer checked the loft, "
    "the pipes, the meter, the door and a shelf before lunch on a wet day."
)


def confidences(text=TEXT, k=15, **options):
    return [keyword.confidence for keyword in keywords(text, k, **options)]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("rank", ["factors", "textrank"])
def test_it_is_a_chance_that_falls_down_the_list(seed, rank):
    for found in Corpus(texts=many_texts(20, seed, sentences=40), rank=rank).keywords(100):
        own = [keyword.confidence for keyword in found.keywords]
        assert own == sorted(own, reverse=True) and 0 <= own[-1] < own[0] <= 1


def test_it_depends_neither_on_the_length_of_the_list_nor_on_the_norm():
    assert confidences(k=3) == confidences(k=100)[:3]
    assert confidences(norm="none") == confidences(norm="length") == confidences()


@pytest.mark.parametrize("options", [{"rank": "tfidf"}, {"preset": "sklearn"}])
def test_bare_tfidf_has_none_and_refuses_the_option(options):
    assert set(confidences(**options)) == {None}
    with pytest.raises(TfidfError, match="needs a confidence"):
        keywords(TEXT, min_confidence=0, **options)


@pytest.mark.parametrize("least", [-0.1, 70, float("nan")])
def test_the_least_confidence_must_be_a_chance(least):
    with pytest.raises(TfidfError, match=r"min.confidence"):
        keywords(TEXT, min_confidence=least)


def test_the_option_keeps_exactly_those_that_reach_it(cli):
    every = cli("keywords", "-f", "jsonl", stdin=TEXT).records[0]["keywords"]
    least = every[3]["confidence"]
    assert (
        cli("keywords", "-f", "jsonl", "--min-confidence", str(least), stdin=TEXT).records[0]["keywords"]
        == every[:4]
    )
    assert cli("keywords", "-f", "jsonl", "--min-confidence", "1", stdin=TEXT).records[0]["keywords"] == []
    assert cli("keywords", "--overall", "--min-confidence", "0.5", stdin=TEXT).returncode == 2
    assert "confidence" not in cli("keywords", "-f", "jsonl", "--rank", "tfidf", stdin=TEXT).stdout


def test_csv_has_it_only_under_explain_and_after_the_other_columns(cli, tmp_path):
    (tmp_path / "rows.jsonl").write_text(json.dumps({"text": TEXT, "kind": "a"}))
    command = "keywords", "rows.jsonl", "--keep-field", "kind", "-f", "csv"
    assert cli(*command).stdout.splitlines()[0] == "id,rank,term,score,count,kind"
    header, first, *_ = csv.reader(io.StringIO(cli(*command, "--explain").stdout))
    assert header[5:] == ["tf", "df", "idf", "factors", "kind", "confidence"]
    assert float(first[-1]) == confidences()[0]
    assert f"{confidences()[0]:.0%} sure" in cli("keywords", "rows.jsonl", "--explain", "-f", "table").stdout


def test_a_terminal_dims_the_doubtful_ones():
    entries = [
        {"term": "kiln\x1b", "confidence": 0.6},
        {"term": "lunch", "confidence": 0.59},
        {"term": "day", "confidence": 0.1},
    ]
    assert Screen(80, 0).laid_out(_listed(entries)) == "kiln\\x1b, \x1b[2mlunch, day\x1b[0m\n"
    assert Screen(80, 0).laid_out(_listed([{"term": "kiln"}])) == "kiln\n"


def test_the_fit_agrees_with_scikit_learn():
    chance = np.random.default_rng(0)
    predictors = np.column_stack((np.ones(20_000), chance.normal(size=(20_000, 3))))
    is_accepted = chance.logistic(size=20_000) < predictors @ [0.3, 0.8, -1.1, 0.2]
    expected = LogisticRegression(fit_intercept=False).fit(predictors, is_accepted).coef_[0]
    assert fit_confidence(np.zeros(4), [Verdicts(predictors, is_accepted)]) == pytest.approx(
        expected, abs=0.01
    )


@pytest.mark.parametrize("accepted", [2, 8])
def test_tuning_makes_it_as_strict_as_the_labels(accepted):
    chance, rows = random.Random(accepted), []
    for _ in range(60):
        nouns = chance.sample(NOUNS, 10)
        text = " ".join(f"It is a {noun}." for noun in nouns[:1] + nouns)
        rows.append(
            {"text": text, "keywords": nouns[:1], "acceptable": chance.sample(nouns[1:], accepted - 1)}
        )
    found = Corpus(texts=rows, weights=Corpus(texts=rows).tune().weights).keywords()
    mean = np.mean([keyword.confidence for document in found for keyword in document.keywords])
    assert mean == pytest.approx(accepted / 10, abs=0.04)
