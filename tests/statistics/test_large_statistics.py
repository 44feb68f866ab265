"""A large statistics file is parsed in slices, and what is derived from it is cached."""

import json
import pickle
import re
from pathlib import Path

import pytest
from samples import TEXTS, assert_refused

from tfidf_cli import Corpus, CorpusStatistics, Extractor
from tfidf_cli.cache import statistics as cached_statistics
from tfidf_cli.statistics import json_blocks
from tfidf_cli.statistics.reading import StatisticsFile

DATA = Path(__file__).parent.parent / "data"
ROWS = [
    {"text": text, "kind": kind}
    for text in (*TEXTS, "Words, words and phrases.", "The Kilns of k8s. A café in Zürich. Acme 窑变釉色")
    for kind in ("news", "comment")
]


@pytest.fixture(autouse=True)
def every_file_is_large(monkeypatch):
    monkeypatch.setattr(cached_statistics, "LARGE_BYTES", 0)
    monkeypatch.setattr(json_blocks, "_SLICE_BYTES", 20)


@pytest.fixture
def saved(tmp_path):
    lists = {"synonyms": ["Kubernetes, k8s"], "stopwords": ["Acme", "!the"], "user_dict": ["窑变釉色 9"]}
    Corpus(texts=ROWS, idf_by="kind", **lists).statistics().save(tmp_path / "s.json")
    return tmp_path / "s.json"


def results(stats, **options):
    corpus = Corpus(texts=ROWS, stats=stats, one_spelling=True, **options)
    return list(corpus.keywords(explain=True)), corpus.vectors().terms


def cached(cache_dir):
    return [path for path in cache_dir.rglob("*") if path.is_file()]


def test_the_first_and_later_runs_give_what_a_whole_parse_gives(saved, monkeypatch):
    paths = [saved, DATA / "statistics-v1.json", DATA / "statistics-v1-accents.json"]
    expected = [results(CorpusStatistics.load(path)) for path in paths]
    assert list(map(results, paths)) == expected
    with monkeypatch.context() as patch:
        patch.delattr(StatisticsFile, "slices")
        assert list(map(results, paths)) == expected
    one = pickle.loads(pickle.dumps(Extractor(stats=saved, one_spelling=True)))
    assert [one.keywords(row, explain=True) for row in ROWS] == [each.keywords for each in expected[0][0]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("indent", ["as written", None, 0, 2])
def test_any_layout_gives_the_same(saved, indent, newline, encoding):
    expected, text = results(saved), saved.read_text("utf-8")
    text = text if indent == "as written" else json.dumps(json.loads(text), indent=indent)
    saved.write_text(text, encoding, newline=newline)
    assert results(saved) == expected


def test_a_term_that_an_editor_spread_over_lines_is_read(saved):
    expected, text = results(saved), saved.read_text("utf-8")
    spread = re.sub(r'(?m)^("[^"]+": \{"[^"]+": \d+,) ', "\\1\n", text)
    saved.write_text(spread, "utf-8")
    assert spread != text and results(saved) == expected


def test_a_file_that_is_replaced_is_read_anew(saved):
    before = results(saved)
    Corpus(texts=TEXTS[:2]).statistics().save(saved, replace=True)
    assert before != results(saved) == results(CorpusStatistics.load(saved))


def test_the_derived_form_is_private_optional_and_goes_with_its_file(saved, cache_dir, cli, posts):
    expected = results(saved, no_cache=True)
    assert cached(cache_dir) == []
    results(saved)
    (stored,) = cached(cache_dir)
    assert b"Kilns" in stored.read_bytes() and stored.stat().st_mode & 0o077 == 0
    stored.write_bytes(stored.read_bytes().replace(b"Kilns", b"Kilnz"))
    assert results(saved) == expected
    saved.unlink()
    assert cli("keywords", "posts").returncode == 0
    assert not stored.exists()


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[: len(text) // 2],
        lambda text: text.replace('"version": 1', '"version": 99'),
        lambda text: text.replace('"words": {\n', '"words": {\n"x": 999,\n'),
        lambda text: text.replace('"words": {\n', '"words": {\n"x": NaN,\n'),
        lambda text: text.replace('"words": {\n', '"words": {\n"x" 1,\n'),
        lambda text: text.replace('"length": ', '"length": NaN, "x": '),
        lambda text: text.replace('"dropped_words"', '"x"'),
    ],
)
def test_damage_is_named(saved, cli, posts, damage):
    saved.write_text(damage(saved.read_text("utf-8")), "utf-8")
    assert_refused(cli("keywords", "posts", "--stats", saved), "s.json")
