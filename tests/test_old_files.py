"""Files that the first release wrote, which every later one must open whole."""

import json
import pickle
from math import log
from pathlib import Path

from pytest import approx
from samples import scores

from tfidf_cli import Analyzer, Corpus, CorpusStatistics, keywords
from tfidf_cli.keyphrases.model.weights import Weights
from tfidf_cli.keyphrases.model.weights_v1 import MEASUREMENTS_V1
from tfidf_cli.statistics.term_counts import df_of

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
    old, new = (json.loads(path.read_text("utf-8")) for path in (WEIGHTS, tmp_path / "w.json"))
    for (language, factor, name, *label), weight in leaves(
        {code: old[code] for code in ("en", "zh")}
    ).items():
        if label or factor == "overlap":
            assert leaves(new)[language, factor, name, *label] == weight
        else:
            (low, high), measured = (
                new[language][factor][f"v1_{name} * v1_length"],
                MEASUREMENTS_V1[f"v1_{name}"],
            )
            assert [
                (b - a) / (measured.high - measured.low) for a, b in zip(low, high, strict=True)
            ] == approx(weight, abs=1e-5)
    assert Weights.load(tmp_path / "w.json").to_json() == Weights.load(WEIGHTS).to_json()


def test_old_weights_give_the_factors_that_they_gave():
    weights = json.loads(WEIGHTS.read_text("utf-8"))["en"]
    row = {"title": "The kiln", "text": "It is a kiln. It is a saddle."}
    (found,) = Corpus(texts=[row], weights=WEIGHTS).keywords(explain=True)
    factors = next(keyword.explain.factors for keyword in found.keywords if keyword.term == "kiln")
    title = weights["title"]["word_in_title"][0] + weights["title"]["words_in_title"][0]
    assert log(factors["title"]) == approx(title, abs=1e-4)
    assert log(factors["word_class"]) == approx(weights["word_class"]["alone"]["noun"], abs=1e-4)


def test_old_statistics_merge_with_new_ones(tmp_path):
    rows = [{"text": "The Bank of England has a kiln.", "kind": "news"}]
    Corpus(texts=rows, stats=STATISTICS).statistics().save(tmp_path / "new.json")
    old = CorpusStatistics.load(STATISTICS).parts["news"]
    for order in ([STATISTICS, tmp_path / "new.json"], [tmp_path / "new.json", STATISTICS]):
        both = CorpusStatistics.merge(order).parts["news"]
        assert (both.documents, df_of(both.words["kiln"])) == (
            old.documents + 1,
            df_of(old.words["kiln"]) + 1,
        )
        assert "bank of england" in both.phrases


def test_accented_terms_of_old_statistics_are_still_found():
    stats = STATISTICS.with_name("statistics-v1-accents.json")
    (found,) = Corpus(texts=["A café in Zürich."], stats=stats, rank="tfidf").keywords(explain=True)
    assert {k.term: k.explain.df for k in found.keywords} == {"café": 3, "Zürich": 1}
    assert len(next(Corpus(texts=["A café in Zürich."], stats=stats).vectors().rows())) == 2


def test_weights_still_rank():
    text = "It is a kiln. It is a saddle. It is a barrel."
    (found,) = scores([text], weights=WEIGHTS)
    assert found.keys() == {"kiln", "saddle", "barrel"} and [found] != scores([text])


ANALYSED = "Acme runs k8s clusters. 窑变釉色很美，电池不耐用。"


def test_a_pickled_analyzer_keeps_its_options_and_word_lists():
    options = {"user_dict": ["窑变釉色"], "stopwords": ["Acme"], "synonyms": ["Kubernetes, k8s"]}
    options["language"] = "en"
    old = pickle.loads(STATISTICS.with_name("analyzer-v1.pickle").read_bytes())
    assert old.__getstate__()["reading"] == {"html": "whole", "clean": True, "read_hidden": False}
    assert (
        old.__getstate__() == Analyzer(max_words=2, html="whole", stemmer="porter", **options).__getstate__()
    )
    terms = [
        "run",
        "kubernet",
        "kubernet cluster",
        "cluster",
        "窑变釉色",
        "美",
        "电池",
        "电池不耐用",
        "不耐用",
    ]
    assert old(ANALYSED) == terms


def test_a_new_pickle_names_no_class_but_the_analyzer():
    analyzer = Analyzer(max_words=2, synonyms=["Kubernetes, k8s"])
    pickled = pickle.dumps(analyzer)
    assert pickled.count(b"tfidf_cli") == 1
    assert pickle.loads(pickled)(ANALYSED) == analyzer(ANALYSED)


def test_an_experiment_log_is_added_to(cli, tmp_path):
    old = STATISTICS.with_name("experiments-v1.jsonl").read_text("utf-8")
    (tmp_path / "log.jsonl").write_text(old, "utf-8")
    (tmp_path / "tagged.jsonl").write_text('{"text": "The kiln fires the glaze.", "keywords": ["kiln"]}')
    assert cli("evaluate", "tagged.jsonl", "--log", "log.jsonl").returncode == 0
    first, second = (tmp_path / "log.jsonl").read_text("utf-8").splitlines(keepends=True)
    assert first == old and json.loads(second).keys() == json.loads(old).keys()


def test_weights_of_version_2_lose_nothing(tmp_path):
    old = WEIGHTS.with_name("weights-v2.json")
    Weights.load(old).save(tmp_path / "w.json")
    assert lost(old, tmp_path / "w.json") == {}


def test_weights_of_version_2_rank_and_take_the_shipped_confidence():
    text = "The kiln fires the glaze. A kiln needs clay."
    old, shipped = (
        keywords(text, explain=True, **options)
        for options in ({"weights": WEIGHTS.with_name("weights-v2.json")}, {})
    )
    assert old[0].term == "kiln" and old[0].explain.factors != shipped[0].explain.factors
    assert old[0].confidence == approx(shipped[0].confidence, abs=0.05)


def test_weights_of_version_3_lose_nothing(tmp_path):
    old = WEIGHTS.with_name("weights-v3.json")
    Weights.load(old).save(tmp_path / "w.json")
    assert lost(old, tmp_path / "w.json") == {}


def test_spellings_that_old_statistics_count_apart_are_added_up(tmp_path):
    # Version 0.2.0 wrote it, from three texts: two with "colour" and one with "color", and so on.
    old = STATISTICS.with_name("statistics-v1-spellings.json")
    text = "The color chart. The US. An organisation."
    found = {k.term: k.explain.df for k in keywords(text, 20, stats=old, rank="tfidf", explain=True)}
    assert found == {"color": 3, "chart": 2, "color chart": 2, "US": 2, "organisation": 2}
    Corpus(texts=["A colour."]).statistics().save(tmp_path / "new.json")
    both = CorpusStatistics.merge([old, tmp_path / "new.json"]).parts[""]
    assert both.words["color"] == {"color": 1, "colour": 3} and "colour" not in both.words
