import pickle
import random
import threading

import pytest
from samples import jsonl, prose, write_files

from tfidf_cli import Corpus, TfidfError
from tfidf_cli.engine import intake
from tfidf_cli.search.indexing import building, segments
from tfidf_cli.statistics import spool


def ids(hits):
    return sorted(hit.id.rpartition("/")[2] for hit in hits)


@pytest.mark.parametrize("options", [{}, {"passages": True, "passage_size": 12}, {"where": "draft!=true"}])
@pytest.mark.parametrize("is_on_disk", [False, True])
def test_a_refreshed_corpus_equals_a_new_one(tmp_path, monkeypatch, options, is_on_disk):
    monkeypatch.setattr(intake, "_BATCH_DOCUMENTS", 4)
    monkeypatch.setattr(segments, "WORDS_IN_SEGMENT", 90)
    monkeypatch.setattr(spool, "BYTES_IN_MEMORY", 1 if is_on_disk else 10**8)
    chance = random.Random(1)

    def post():
        draft = chance.choice(["true", "false", "false"])
        return f"---\ndraft: {draft}\nshelf: {chance.randrange(2)}\n---\n{prose(chance)}"

    write_files(tmp_path, {f"{n:02}.md": post() for n in range(0, 30, 2)})
    corpus = Corpus(tmp_path, **options)
    query = prose(chance, 6)
    for _ in range(8):
        corpus.search(query, where="shelf=1")
        for path in (tmp_path / f"{n:02}.md" for n in chance.sample(range(30), 3)):
            path.unlink() if path.exists() and chance.random() < 0.4 else path.write_text(post(), "utf-8")
        assert corpus.refresh()
        new = Corpus(tmp_path, no_cache=True, **options)
        assert corpus.search(query, 50) == new.search(query, 50) != []
        assert corpus.search(query, 50, where="shelf=1") == new.search(query, 50, where="shelf=1") != []
        assert list(corpus.keywords()) == list(new.keywords())
        assert len(corpus) == len(new) == corpus.ledger.documents


def test_refresh_says_what_changed_and_works_only_on_that(tmp_path, monkeypatch):
    monkeypatch.setattr(intake, "_BATCH_DOCUMENTS", 5)
    monkeypatch.setattr(segments, "WORDS_IN_SEGMENT", 150)
    chance = random.Random(0)
    write_files(tmp_path, {f"{n:03}.txt": prose(chance) for n in range(200)})
    corpus = Corpus(tmp_path)
    assert not corpus.refresh() and not corpus.search("zebra") and not corpus.refresh()
    counted, count_terms = [], building.count_terms
    monkeypatch.setattr(
        building, "count_terms", lambda s, batch: counted.extend(batch.ids) or count_terms(s, batch)
    )
    write_files(tmp_path, {"050.txt": "A zebra.", "new.txt": "Two zebras."})
    (tmp_path / "051.txt").unlink()
    changes = corpus.refresh()
    assert [changes.added, changes.edited, changes.deleted] == [
        [str(tmp_path / name)] for name in ("new.txt", "050.txt", "051.txt")
    ]
    assert corpus.ledger.analysed == 2 and 0 < len(counted) < 60
    assert ids(corpus.search("zebra")) == ["050.txt", "new.txt"]


def test_only_the_new_rows_of_a_table_are_analysed(tmp_path):
    rows = [{"text": f"Pot number {n}."} for n in range(50)]
    corpus = Corpus(write_files(tmp_path, {"a.jsonl": jsonl(rows)}))
    assert len(corpus) == 50
    write_files(tmp_path, {"a.jsonl": jsonl([*rows, {"text": "A zebra."}])})
    corpus.refresh()
    assert (len(corpus), corpus.ledger.analysed, ids(corpus.search("zebra"))) == (51, 1, ["a.jsonl:51"])


@pytest.mark.parametrize("is_opened_from_the_cache", [False, True])
def test_threads_search_one_whole_state_or_the_next(tmp_path, is_opened_from_the_cache):
    def write(number):
        write_files(tmp_path, {f"{name}.txt": f"The kiln is at stage{number}." for name in "abc"})

    write(0)
    if is_opened_from_the_cache:
        Corpus(tmp_path).search("kiln")
    corpus, done, seen = Corpus(tmp_path), threading.Event(), []
    corpus.search("kiln")

    def search():
        while not done.is_set():
            try:
                seen.append([hit.snippet for hit in corpus.search("kiln")])
            except Exception as error:
                seen.append(error)

    threads = [threading.Thread(target=search) for _ in range(2)]
    for thread in threads:
        thread.start()
    for number in range(1, 6):
        write(number)
        corpus.refresh()
    done.set()
    for thread in threads:
        thread.join()
    assert seen and all(isinstance(snippets, list) and len(snippets) == 3 for snippets in seen)
    assert is_opened_from_the_cache or all(len(set(snippets)) == 1 for snippets in seen)
    assert ids(corpus.search("stage5")) == ["a.txt", "b.txt", "c.txt"]


def test_an_earlier_hit_keeps_its_text(tmp_path):
    corpus = Corpus(write_files(tmp_path, {"a.txt": "An old kiln."}), passages=True)
    (hit,) = corpus.search("kiln")
    write_files(tmp_path, {"a.txt": "A new oven."})
    corpus.refresh()
    assert hit.text == "An old kiln."


def test_all_files_may_go_and_come_back(tmp_path):
    corpus = Corpus(write_files(tmp_path, {"a.txt": "A kiln."}) / "a.txt")
    assert corpus.search("kiln")
    (tmp_path / "a.txt").unlink()
    assert corpus.refresh().deleted and not corpus.search("kiln") and len(corpus) == 0
    write_files(tmp_path, {"a.txt": "A kiln again."})
    assert corpus.refresh().added and corpus.search("kiln")


def test_a_bad_file_leaves_the_corpus_as_it_was_unless_problems_are_heard(tmp_path):
    write_files(tmp_path, {"a.txt": "A kiln."})
    problems = []
    strict, lenient = Corpus(tmp_path), Corpus(tmp_path, on_problem=problems.append)
    assert strict.search("kiln") and lenient.search("kiln")
    write_files(tmp_path, {"b.txt": "Another kiln.", "c.pdf": "%PDF-1.4 broken"})
    with pytest.raises(TfidfError, match=r"c\.pdf"):
        strict.refresh()
    lenient.refresh()
    assert not lenient.refresh()
    assert (len(strict.search("kiln")), len(lenient.search("kiln")), len(problems)) == (1, 2, 1)


def test_removed_text_leaves_the_cache(tmp_path, cache_dir):
    corpus = Corpus(write_files(tmp_path, {"a.txt": "A kiln.", "secret-plan.txt": "A zebra."}))
    corpus.search("kiln")

    def is_cached():
        return any(b"secret-plan" in path.read_bytes() for path in cache_dir.glob("*.tfidf-cache"))

    assert is_cached()
    (tmp_path / "secret-plan.txt").unlink()
    corpus.refresh()
    assert not is_cached()


ROWS = [{"id": n, "text": "A kiln." + " A pot." * n, "stars": n % 5, "lang": "en"} for n in range(20)]


@pytest.mark.parametrize("where", ["stars<=1", ["stars>1", "stars!=3"], ("lang=en",)])
@pytest.mark.parametrize("passages", [False, True])
def test_where_filters_one_query_and_changes_no_score(where, passages):
    corpus = Corpus(texts=ROWS, passages=passages)
    allowed = {each.id for each in Corpus(texts=ROWS, where=where, passages=passages).informativeness()}
    assert (
        corpus.search("kiln", 3, where=where)
        == [hit for hit in corpus.search("kiln", 50) if hit.id in allowed][:3]
    )


def test_where_by_folder_and_its_mistakes(tmp_path):
    corpus = Corpus(write_files(tmp_path, {"old/a.txt": "A kiln.", "new/b.txt": "A kiln."}))
    assert ids(corpus.search("kiln", where="folder=new")) == ["b.txt"]
    assert corpus.search("kiln", where="folder=other") == []
    for where, message in (("colour!=red", "colour"), ("nonsense", "nonsense"), (3, "where")):
        with pytest.raises(TfidfError, match=message):
            corpus.search("kiln", where=where)


def test_len_and_repr(tmp_path):
    corpus = Corpus(write_files(tmp_path, {"a.txt": "One pot. Two pots."}), passages=True, passage_size=2)
    assert corpus and repr(corpus) == f"<Corpus of {str(tmp_path)!r}: passages not loaded>"
    assert len(corpus) == len(pickle.loads(pickle.dumps(corpus))) == 2
    assert repr(corpus).endswith(": 2 passages>")
