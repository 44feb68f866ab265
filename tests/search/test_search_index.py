"""Segments, the cached index, and hits that are made when they are read."""

import copy
import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import pytest
from samples import NOUNS, TEXTS, many_rows, many_texts, write_files, write_rows

from tfidf_cli import Corpus, TfidfError
from tfidf_cli.cache import folder as cache
from tfidf_cli.engine import intake
from tfidf_cli.engine.collection import Collection
from tfidf_cli.search import scoring
from tfidf_cli.search.indexing import building, segments, store
from tfidf_cli.search.snippets import Excerpts


@pytest.fixture
def built(monkeypatch):
    """The number of documents of each segment that is built, with segments and chunks made small."""
    sizes, pack = [], building.pack_segment
    monkeypatch.setattr(segments, "WORDS_IN_SEGMENT", 200)
    monkeypatch.setattr(segments, "POSTINGS_IN_PAGE", 100)
    monkeypatch.setattr(intake, "_BATCH_DOCUMENTS", 7)
    for module in (store, building):
        monkeypatch.setattr(module, "DOCUMENTS_IN_BLOCK", 16)
    monkeypatch.setattr(
        building,
        "pack_segment",
        lambda parts: sizes.append(sum(len(p.languages) for p in parts)) or pack(parts),
    )
    return sizes


def test_a_change_rebuilds_only_the_postings_near_it(tmp_path, built):
    chance, query = random.Random(0), 'kiln^2 茶叶 zeppelin -"clay is near"'
    write_files(tmp_path, {f"{n:03}.txt": text for n, text in enumerate(many_texts(200))})
    Corpus(tmp_path).search(query)
    assert sum(built) == 200 and len(built) > 10
    for step in range(6):
        path = chance.choice(sorted(tmp_path.iterdir()))
        if step % 3:
            path.with_stem(path.stem + "a" * (step % 3 - 1)).write_text(f"A zeppelin, number {step}.")
        else:
            path.unlink()
        built.clear()
        found = Corpus(tmp_path).search(query, 300)
        assert sum(built) < 50
        assert (
            found == Corpus(tmp_path, no_cache=True).search(query, 300) == Corpus(tmp_path).search(query, 300)
        )


@pytest.mark.parametrize("name", scoring.SCORINGS)
def test_segments_and_forgetting_terms_change_no_score(name, request, monkeypatch):
    texts = [*many_texts(40), "", "kiln " * 70_000, *many_texts(40)]

    def scores():
        corpus = Corpus(texts=texts)
        return [
            {hit.id: hit.score for hit in corpus.search(f"{word} 茶叶", 99, scoring=name)}
            for word in NOUNS[:3]
        ]

    expected = scores()
    request.getfixturevalue("built")
    monkeypatch.setattr(scoring, "_BYTES_IN_MEMORY", 1)
    assert scores() == [pytest.approx(each) for each in expected]


def test_the_task_and_its_result_pickle(monkeypatch):
    expected, run, tasks = Corpus(texts=TEXTS).search("kiln 绿茶"), Collection.each, []

    def through_pickle(self, task, *rest, **how):
        tasks.append(task)
        return (
            pickle.loads(pickle.dumps(each))
            for each in run(self, pickle.loads(pickle.dumps(task)), *rest, **how)
        )

    monkeypatch.setattr(Collection, "each", through_pickle)
    assert Corpus(texts=TEXTS).search("kiln 绿茶") == expected and tasks


def test_an_index_follows_where(tmp_path):
    path = write_rows(
        tmp_path / "rows.jsonl", [{"id": f"r{n}", "text": f"kiln {n}", "stars": n} for n in range(3)]
    )
    for where, ids in [((), "r0 r1 r2"), ("stars>0", "r1 r2"), ("stars<1", "r0"), ((), "r0 r1 r2")]:
        assert [hit.id for hit in Corpus(path, where=where).search("kiln")] == ids.split()


def test_a_snippet_is_made_once_and_only_when_it_is_read(monkeypatch):
    made, snippet = [], Excerpts.best
    monkeypatch.setattr(Excerpts, "best", lambda *given: made.append(1) or snippet(*given))
    first, *_ = Corpus(texts=TEXTS).search("kiln")
    assert first.id and first.score and first.explain and first.fields == {} and first.title and not made
    assert "kiln" in first.snippet and first.highlights and len(made) == 1


def test_hits_are_plain_values():
    def search():
        return Corpus(texts=[{"title": "Kilns", "text": "A kiln.", "shelf": 3}], keep_fields="shelf").search(
            "kiln"
        )

    assert pickle.loads(pickle.dumps(search())) == copy.deepcopy(search()) == search() == list(search())
    assert list(asdict(search()[0]))[:7] == [
        "id",
        "score",
        "title",
        "snippet",
        "highlights",
        "explain",
        "fields",
    ]
    assert "snippet='A kiln.'" in repr(search()[0]) and not hasattr(search()[0], "body")
    (renamed,) = search()
    renamed.title = "Ovens"
    assert (renamed.snippet, renamed.title, renamed.fields) == ("A kiln.", "Ovens", {"shelf": 3})


def test_a_hit_is_read_after_another_run_has_changed_the_cache(posts):
    expected = Corpus(posts).search("beehive")[0].snippet
    (hit,), (gone,) = Corpus(posts).search("beehive"), Corpus(posts).search("wood")
    write_files(posts, {"bees.txt": expected + " Bees hum."})
    (posts / "kiln.txt").unlink()
    Corpus(posts).search("glaze")
    with pytest.raises(TfidfError, match=r"kiln\.txt"):
        _ = gone.snippet
    assert hit.id.endswith("bees.txt") and hit.explain


def test_a_hit_is_read_after_the_cache_is_cleared(posts):
    expected = Corpus(posts).search("beehive")
    found = Corpus(posts).search("beehive")
    cache.clear()
    assert found == expected


def test_threads_share_a_corpus(tmp_path):
    path = write_rows(tmp_path / "rows.jsonl", many_rows(100))
    expected = [Corpus(path).search(word) for word in NOUNS[:8]]
    corpus = Corpus(path)
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(lambda word: copy.deepcopy(corpus.search(word)), NOUNS[:8])) == expected
