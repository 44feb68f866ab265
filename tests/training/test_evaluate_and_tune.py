"""Scoring and fitting the ranking on documents with known keywords."""

import json
import random
from pathlib import Path

import pytest
from pytest import approx
from samples import NOUNS, assert_refused, jsonl, write_rows

# Words rank in the order written: of 5 known keywords, 2 are found by place 5 and a third at place 7.
LABELLED = [
    {
        "text": "kilns, clay, anvil, saddle, rudder, falcon, barrel",
        "keywords": ["Kiln", "barrel", "zeppelin"],
    },
    {"text": "绿茶，铁路", "keywords": "绿茶；森林"},
    {"text": "quarry"},
]
BARE = ("--rank", "tfidf", "-f", "jsonl")


def tagged_by_last_word(count):
    """A habit that the shipped weights do not expect."""
    chance = random.Random(0)
    lists = [chance.sample(NOUNS, 20) for _ in range(count)]
    return [{"text": " ".join(f"It is a {noun}." for noun in own), "keywords": own[-3:]} for own in lists]


def test_figures_worked_out_by_hand(tfidf):
    at_5 = {"k": 5, "precision": 100 * 2 / 10, "recall": 100 * 2 / 5, "f1": 200 * 2 / 15, "documents": 2}
    at_10 = {"k": 10, "precision": 100 * 3 / 20, "recall": 100 * 3 / 5, "f1": 200 * 3 / 25, "documents": 2}
    at_15 = {"k": 15, "precision": 100 * 3 / 30, "recall": 100 * 3 / 5, "f1": 200 * 3 / 35, "documents": 2}
    assert tfidf("evaluate", *BARE, stdin=jsonl(LABELLED)).records == list(map(approx, (at_5, at_10, at_15)))


def test_the_log_gains_a_line_for_each_run(cli):
    write_rows(Path("rows.jsonl"), LABELLED)
    printed = [
        cli("evaluate", "rows.jsonl", *BARE, "--tf", tf, "--log", "log.jsonl").records
        for tf in ("raw", "log")
    ]
    entries = list(map(json.loads, Path("log.jsonl").read_text().splitlines()))
    assert [entry["figures"] for entry in entries] == printed
    assert [entry["settings"]["tf"] for entry in entries] == ["raw", "log"]


@pytest.mark.parametrize("command", ["evaluate", "tune -o w.json"])
@pytest.mark.parametrize(
    "text", ["A kiln.", '{"text": "A kiln."}', '{"text": "A kiln.", "keywords": []}', ""]
)
def test_documents_without_labels_are_refused(cli, command, text):
    assert_refused(cli(*command.split(), stdin=text), "no labelled documents")


@pytest.mark.parametrize("command", ["evaluate", "tune -o w.json"])
def test_a_missing_file_is_one_line(cli, command):
    assert_refused(cli(*command.split(), "rows.jsonl"), "rows.jsonl", "no such file")


def test_tuning_learns_a_habit_and_the_weights_are_used(tfidf, cli):
    write_rows(Path("rows.jsonl"), tagged_by_last_word(60))
    done = tfidf("tune", "rows.jsonl", "-o", "w.json", "-f", "jsonl")
    (figures,) = done.records
    assert done.stderr == "" and figures["documents"] == 60
    assert figures["after"] > figures["before"] + 10

    def f1(*options):
        return cli("evaluate", "rows.jsonl", "-f", "jsonl", *options).records[1]["f1"]

    assert f1() == approx(figures["before"])
    assert f1("--weights", "w.json") > f1() + 10


def test_too_few_documents_to_tune(cli):
    assert_refused(cli("tune", "-o", "w.json", stdin=jsonl(tagged_by_last_word(5))), "too few")
    assert not Path("w.json").exists()


@pytest.mark.parametrize(
    "text",
    [
        "",
        "{}",
        '{"format": "tfidf-weights", "version": 1}',
        '{"format": "tfidf-weights", "version": 1, "en": 3, "zh": []}',
        '{"format": "tfidf-weights", "version": 99}',
    ],
)
def test_a_bad_weights_file_is_named(cli, text):
    Path("w.json").write_text(text)
    assert_refused(cli("keywords", "--weights", "w.json", stdin="kiln"), "w.json")


def test_forms_and_acceptable_terms_worked_out_by_hand(cli):
    row = {
        "text": "clay, anvil, saddle, kiln, oven, rudder",
        "keyword_forms": [["oven", "kilns"], ["anvil"], ["zeppelin"]],
        "acceptable": ["clay"],
    }
    figures = cli("evaluate", *BARE, stdin=jsonl([row])).records[0]
    # The top 3 has the anvil and not the subject; the saddle, the rudder and the repeated oven are poor.
    assert [figures[name] for name in ("recall", "match", "subject", "poor")] == approx(
        [200 / 3, 100 / 3, 0, 50]
    )


def test_a_blog_s_tags_are_its_labels(cli):
    Path("posts").mkdir()
    for name, front in (
        ("a", "tags: [kiln, glaze]\ntopics: [oboe]"),
        ("b", "tags: []"),
        ("c", "draft: true"),
    ):
        Path(f"posts/{name}.md").write_text(f"---\n{front}\n---\nThe kiln is hot.\n")
    figures = cli("evaluate", "posts", *BARE).records[0]
    assert (figures["documents"], figures["recall"]) == (1, 50)
    assert cli("evaluate", "posts", *BARE, "--tag-field", "topics").records[0]["recall"] == 0
