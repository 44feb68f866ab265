"""Files that the first release wrote, which every later one must open whole."""

import json
from math import log
from pathlib import Path

from pytest import approx
from samples import scores

from tfidf_cli import CorpusStatistics
from tfidf_cli.ranking.weights import Weights

# Written by `tfidf stats build --idf-by kind`, with word lists, and by `tfidf tune`.
STATISTICS = Path(__file__).parent / "data" / "statistics-v1.json"
WEIGHTS = STATISTICS.with_name("weights-v1.json")


def leaves(value, path=()):
    if not isinstance(value, dict):
        return {path: value}
    return {place: leaf for key in value for place, leaf in leaves(value[key], (*path, key)).items()}


def lost(old, new):
    """What the old file says and the new one does not."""
    before, after = (leaves(json.loads(path.read_text("utf-8")) | {"version": 0}) for path in (old, new))
    return {place: leaf for place, leaf in before.items() if after.get(place, "missing") != leaf}


def test_statistics_lose_nothing(tmp_path):
    CorpusStatistics.load(STATISTICS).save(tmp_path / "s.json")
    assert lost(STATISTICS, tmp_path / "s.json") == {}


def test_statistics_still_score_with_their_counts_and_word_lists():
    rows = [{"text": "kiln, k8s, Acme, anvil", "kind": "news"}, {"text": "窑变釉色", "kind": "comment"}]
    assert scores(rows, stats=STATISTICS, rank="tfidf") == [
        approx({"kiln": 1, "Kubernetes": 1 + log(3 / 2), "anvil": 1 + log(3)}),
        approx({"窑变釉色": 1}),
    ]


def test_weights_lose_nothing(tmp_path):
    Weights.load(WEIGHTS).save(tmp_path / "w.json")
    assert lost(WEIGHTS, tmp_path / "w.json") == {}


def test_weights_still_rank():
    text = "It is a kiln. It is a saddle. It is a barrel."
    (found,) = scores([text], weights=WEIGHTS)
    assert found.keys() == {"kiln", "saddle", "barrel"} and [found] != scores([text])
