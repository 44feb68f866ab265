"""tfidf search: scores against references, matching, queries and the cached index."""

import os
from math import log, prod
from pathlib import Path

import bm25s
import pytest
from pytest import approx
from samples import FRUIT, TEXTS, assert_refused, many_texts, write_files, write_rows
from sklearn.feature_extraction.text import TfidfVectorizer

from tfidf_cli import Corpus
from tfidf_cli.engine import intake, snapshot
from tfidf_cli.search.scoring import SCORINGS

ENGLISH = [
    text.lower().replace(".", "") for n in range(1, 9) for text in many_texts(5, n, sentences=n, chinese=0)
]
QUERIES = ["kiln", "clay anvil rudder", "the falcon", "kiln kiln glaze"]


def hits(texts, query, **options):
    return {int(hit.id): hit.score for hit in Corpus(texts=texts).search(query, 100, **options)}


def positive(scores):
    return approx({number: float(score) for number, score in enumerate(scores) if score}, rel=1e-5)


@pytest.mark.parametrize("query", QUERIES)
@pytest.mark.parametrize(("k1", "b"), [(1.2, 0.75), (2.0, 0.0), (0.5, 1.0)])
def test_bm25_equals_bm25s(query, k1, b):
    reference = bm25s.BM25(k1=k1, b=b, method="lucene")
    reference.index([text.split() for text in ENGLISH], show_progress=False)
    assert hits(ENGLISH, query, k1=k1, b=b) == positive(reference.get_scores(query.split()))


@pytest.mark.parametrize("query", QUERIES)
def test_cosine_equals_scikit_learn(query):
    vectorizer = TfidfVectorizer(analyzer=str.split)
    cosines = vectorizer.fit_transform(ENGLISH) @ vectorizer.transform([query]).T
    assert hits(ENGLISH, query, scoring="cosine") == positive(cosines.toarray().ravel())


@pytest.mark.parametrize(
    ("scoring", "expected"),
    [("bm25", 0.5604739), ("classic", 1.1972358), ("cosine", 0.8467890), ("tfidf", 2 * (log(2) + 1))],
)
def test_reference_values(scoring, expected):
    assert hits(FRUIT, "apple", scoring=scoring) == {0: approx(expected, abs=1e-6)}


@pytest.mark.parametrize("scoring", SCORINGS)
def test_an_explanation_adds_up(scoring):
    found = Corpus(texts=TEXTS).search("kiln^2 glaze 绿茶", scoring=scoring)
    assert len(found) >= 3
    for hit in found:
        assert sum(prod((m.tf, m.idf, m.query_weight, m.norm)) for m in hit.explain) == approx(hit.score)


@pytest.mark.parametrize(
    ("query", "options", "weight"),
    [
        ("What kiln burns wood best", {}, 0.5),
        ("what kiln", {}, 1),
        ("what kiln burns wood best", {"preset": "lucene"}, 1),
    ],
)
def test_a_stop_word_counts_half_in_a_long_query(query, options, weight):
    (hit,) = Corpus(texts=["What a kiln."], **options).search(query)
    assert [match.query_weight for match in hit.explain] == [weight, 1]


def test_a_boost_multiplies_its_term():
    apple, fig = hits(FRUIT, "apple"), hits(FRUIT, "fig")
    assert hits(FRUIT, "apple^2.5 fig") == approx({0: 2.5 * apple[0], **fig})
    assert hits(FRUIT, "apple^0 fig") == fig


@pytest.mark.parametrize(("weight", "ids"), [(None, ["1", "0"]), (1, ["0", "1"]), (0, ["0"])])
def test_title_weight(weight, ids):
    rows = [{"title": "clay", "text": "kiln"}, {"title": "kiln", "text": "clay"}]
    assert [hit.id for hit in Corpus(texts=rows, title_weight=weight).search("kiln")] == ids


@pytest.mark.parametrize(
    ("query", "text", "marked"),
    [
        ("数据", "这个数据库很快。", "数据库"),
        ("茶", "他爱喝绿茶。", "绿茶"),
        ("鐵路", "这条铁路很长。", "铁路"),
        ("铁路", "這條鐵路很長。", "鐵路"),
        ("ＫＩＬＮ", "Two kilns.", "kilns"),
        ("c++", "We write C++ here.", "C++"),
        ("2019", "Built in 2019.", "2019"),
        ("the", "The end.", "The"),
        ("kiln", "Some filler words. " * 40 + "A kiln at last. " + "More of them. " * 40, "kiln"),
    ],
    ids=range(9),
)
def test_what_a_query_finds_is_marked_in_the_snippet(query, text, marked):
    (hit,) = Corpus(texts=[text, "Nothing else, 别无其它。"], pos="n").search(query)
    assert [hit.snippet[start:end] for start, end in hit.highlights] == [marked]
    assert len(hit.snippet) < 200


def test_exit_codes(tfidf, cli, posts):
    found = tfidf("search", "beehive", "posts", "-f", "jsonl")
    (record,) = found.records
    assert (found.returncode, record["query_id"], record["hits"][0]["id"]) == (0, "1", "posts/bees.txt")
    missed = tfidf("search", "zeppelin", "posts", "-f", "jsonl")
    assert (missed.returncode, missed.records) == (1, [{"query_id": "1", "hits": []}])
    assert cli("search", "?!", "posts").returncode == 1
    assert_refused(cli("search", " ", "posts"), "empty")
    assert_refused(cli("search", "kiln", "posts", "--b", 2), "--b")


def test_a_batch_of_queries(cli, posts):
    write_rows(
        Path("q.jsonl"),
        [{"id": 7, "text": "honey"}, {"id": "b", "text": "zeppelin"}, {"id": "c", "text": ""}],
    )
    done = cli("search", "--queries", "q.jsonl", "posts", "-f", "jsonl")
    assert_refused(done, "c: the query is empty")
    found = [(record["query_id"], [hit["id"] for hit in record["hits"]]) for record in done.records]
    assert found == [("7", ["posts/bees.txt"]), ("b", []), ("c", [])]
    Path("q.txt").write_text("honey\nzeppelin\n")
    assert len(cli("search", "--queries", "q.txt", "posts", "-f", "jsonl").records) == 2


def test_missing_queries_leave_the_old_output(cli, posts):
    cli("search", "kiln", "posts", "-o", "out.csv")
    old = Path("out.csv").read_bytes()
    assert_refused(cli("search", "--queries", "q.jsonl", "posts", "-o", "out.csv"), "q.jsonl")
    assert Path("out.csv").read_bytes() == old


def test_queries_and_documents_cannot_share_stdin(cli):
    assert_refused(cli("search", "--queries", "-", stdin='{"text": "kiln"}\n'), "stdin")


@pytest.mark.parametrize("scoring", SCORINGS)
def test_a_cached_index_reads_no_document(posts, monkeypatch, scoring):
    Corpus(posts).search("clay")
    expected = Corpus(posts, no_cache=True).search("kiln 绿茶", scoring=scoring)
    monkeypatch.delattr(intake, "digest_of")
    assert Corpus(posts).search("kiln 绿茶", scoring=scoring) == expected


def test_an_edit_within_one_tick_of_the_clock_is_noticed(posts, monkeypatch):
    path, real_stat = str(posts / "kiln.txt"), os.stat
    frozen = os.stat(path)
    monkeypatch.setattr(snapshot, "_CLOCK_TICK_NS", 10**12)
    monkeypatch.setattr(os, "stat", lambda name, **how: frozen if name == path else real_stat(name, **how))
    assert not Corpus(posts).search("coal")
    write_files(posts, {"kiln.txt": "A coal kiln."})
    assert Corpus(posts).search("coal")


def test_a_cached_index_follows_the_ids_and_fields_asked_for(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = write_rows(tmp_path / "rows.jsonl", [{"text": "kiln", "url": "u"}])
    asked = [(path, {}), ("rows.jsonl", {}), (path, {"id_field": "url"}), (path, {"keep_fields": "url"})]
    found = [
        (hit.id, hit.fields) for name, options in asked for hit in Corpus(name, **options).search("kiln")
    ]
    assert found == [(f"{path}:1", {}), ("rows.jsonl:1", {}), ("u", {}), (f"{path}:1", {"url": "u"})]
