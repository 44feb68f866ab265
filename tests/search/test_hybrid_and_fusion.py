"""--scoring hybrid and --fuse."""

import json
import random
from math import prod
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from samples import FRUIT, assert_refused, jsonl, write_rows

from tfidf_cli import Corpus, TfidfError
from tfidf_cli.search import latent

SUBJECTS = [
    "car automobile engine wheel brake road",
    "bread flour oven yeast dough crust",
    "violin cello bow tune",
]
_CHANCE = random.Random(0)
TEXTS = [" ".join(_CHANCE.sample(SUBJECTS[number % 3].split(), 3)) for number in range(15)]


def ids(hits):
    return [hit.id for hit in hits]


@pytest.mark.parametrize("most_fitted", [10**6, 25])
def test_hybrid_finds_documents_without_the_word_but_on_its_subject(monkeypatch, most_fitted):
    monkeypatch.setattr(latent, "_MOST_POSTINGS_FITTED", most_fitted)
    corpus = Corpus(texts=TEXTS)
    exact, hybrid = corpus.search("engine", 99), corpus.search("engine", 99, scoring="hybrid")
    assert set(ids(hybrid[: len(exact)])) == set(ids(exact)) and len(hybrid) > len(exact)
    assert all(int(hit.id) % 3 == 0 for hit in hybrid)
    last = hybrid[-1]
    assert (last.snippet, last.highlights) == (TEXTS[int(last.id)], [])
    assert [match.term for match in last.explain] == ["(LSA)"]


def test_hybrid_adds_no_unrelated_document_to_a_small_corpus():
    corpus = Corpus(Path(__file__).parents[2] / "sample_corpus")
    found = {
        query: [Path(hit.id).stem for hit in corpus.search(query, scoring="hybrid")]
        for query in ("yeast", "melatonin")
    }
    assert found == {"yeast": ["sourdough", "kimchi"], "melatonin": ["sleep"]}


def test_hybrid_obeys_the_operators_and_invents_nothing():
    corpus = Corpus(texts=TEXTS)
    assert all("wheel" not in hit.snippet for hit in corpus.search("engine -wheel", scoring="hybrid"))
    assert set(ids(corpus.search('"engine"', scoring="hybrid"))) == set(ids(corpus.search("engine")))
    assert corpus.search("zeppelin", scoring="hybrid") == []


@pytest.mark.parametrize("texts", [[], [""], ["kiln"], ["kiln", "clay"], ["kiln"] * 9, ["kiln", "", "?"]])
def test_hybrid_on_next_to_nothing(texts):
    assert ids(Corpus(texts=texts).search("kiln", scoring="hybrid")) == ids(
        Corpus(texts=texts).search("kiln")
    )


def test_the_vectors_are_cached(tmp_path, monkeypatch):
    path = write_rows(tmp_path / "rows.jsonl", [{"text": text} for text in TEXTS])
    expected = Corpus(path).search("engine", scoring="hybrid")
    monkeypatch.delattr(latent, "fit")
    assert Corpus(path).search("engine", scoring="hybrid") == expected


def test_fused_scores():
    corpus = Corpus(texts=FRUIT)
    ours = {hit.id: hit.score for hit in corpus.search("pear")}
    fused = corpus.search("pear", fuse={"2": 0.9, "zeppelin": 5, "0": -0.3}, fuse_weight=0.25)
    expected = {"1": 0.75, "0": 0.75 * ours["0"] / ours["1"] + 0.25 / 2, "2": 0.25}
    assert {hit.id: hit.score for hit in fused} == approx(expected)
    assert fused.unknown_ids == ["zeppelin"]


def test_the_ends_of_the_weight_give_each_ranking():
    corpus, theirs = Corpus(texts=FRUIT), [("2", 3.0), ("0", 1.0)]
    assert ids(corpus.search("pear", fuse=theirs, fuse_weight=0)) == ids(corpus.search("pear"))
    assert ids(corpus.search("pear", fuse=theirs, fuse_weight=1)) == ["2", "0"]
    assert ids(corpus.search("zeppelin", fuse=theirs)) == ["2", "0"]
    assert ids(corpus.search("zeppelin -kiwi", fuse=theirs)) == ["0"]
    assert ids(corpus.search('"apple pear"', fuse=theirs)) == ["0"]


@pytest.mark.parametrize(
    "theirs",
    [
        ["2", "0"],
        np.array([2, 0]),
        [(0, np.float32(1)), (2, 3), (2, 0.5)],
        [{"id": "2", "score": 1e308}, {"id": "0", "score": -1e308}],
        Corpus(texts=["pear fig", "plum", "pear"], stemmer="none"),
    ],
    ids=range(5),
)
def test_the_shapes_of_hits_to_fuse_with(theirs):
    corpus, theirs = Corpus(texts=FRUIT), theirs.search("pear") if isinstance(theirs, Corpus) else theirs
    assert corpus.search("pear", fuse=theirs) == corpus.search("pear", fuse={"2": 1, "0": 0})


@pytest.mark.parametrize(
    "bad", [{"fuse": "hits.jsonl"}, {"fuse": {"0": float("nan")}}, {"fuse": [None]}, {"fuse_weight": 2}]
)
def test_bad_hits_are_refused(bad):
    with pytest.raises(TfidfError):
        Corpus(texts=FRUIT).search("pear", **bad)


def test_an_explanation_of_both_blends_adds_up():
    found = Corpus(texts=TEXTS).search("engine", scoring="hybrid", fuse=["1", "0"])
    assert {match.term for hit in found for match in hit.explain} == {"engine", "(LSA)", "(fused)"}
    for hit in found:
        assert sum(prod((m.tf, m.idf, m.query_weight, m.norm)) for m in hit.explain) == approx(hit.score)


def test_the_command_fuses_and_reports_what_does_not_fit(cli, posts):
    write_rows(Path("q.jsonl"), [{"id": 7, "text": "honey"}, {"id": "b", "text": "wood"}])
    hits = [{"id": "posts/tea.txt", "score": 0.8}, {"id": "gone.txt", "score": 0.7}]
    write_rows(Path("theirs.jsonl"), [{"query_id": 7, "hits": hits}, {"query_id": "x", "hits": []}])
    done = cli(
        "search",
        "--queries",
        "q.jsonl",
        "posts",
        "--fuse",
        "theirs.jsonl",
        "--fuse-weight",
        0.6,
        "-f",
        "jsonl",
    )
    found = [[hit["id"] for hit in record["hits"]] for record in done.records]
    assert (done.returncode, found) == (0, [["posts/tea.txt", "posts/bees.txt"], ["posts/kiln.txt"]])
    assert [line.rpartition(": ")[2] for line in done.stderr.splitlines()] == ["gone.txt", "b", "x"]
    assert_refused(cli("search", "honey", "posts", "--fuse", "theirs.jsonl"), "2 queries")
    piped = cli(
        "search", "honey", "posts", "--fuse", "-", "--explain", stdin=jsonl([{"query_id": "q", "hits": hits}])
    )
    assert "(fused): 0.25 = 1 × 0.25" in piped.stdout


@pytest.mark.parametrize("name", ["hits.json", "hits.jsonl"])
def test_our_own_output_can_be_fused(cli, posts, name):
    cli("search", "honey", "posts", "-o", name)
    done = cli("search", "zeppelin", "posts", "--fuse", name, "-f", "jsonl")
    assert (done.stderr, done.records[0]["hits"][0]["id"]) == ("", "posts/bees.txt")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("id,score\na,1\n", "not valid JSON"),
        (json.dumps({"id": "a", "score": 1}), "expected"),
        (json.dumps({"hits": [{"id": "a", "score": "high"}]}), "finite number"),
        (json.dumps({"hits": [{"score": 1}]}), "needs an id"),
        (jsonl([{"query_id": 1, "hits": []}] * 2), "twice"),
    ],
)
def test_a_bad_file_is_refused(cli, posts, content, cause):
    Path("theirs.jsonl").write_text(content)
    assert_refused(cli("search", "honey", "posts", "--fuse", "theirs.jsonl"), "theirs.jsonl:", cause)
