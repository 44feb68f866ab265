"""One text at a time: Extractor, and keywords() in a loop."""

import io
import os
import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from samples import TEXTS, many_texts

from tfidf_cli import Corpus, Extractor, TfidfError, extractor, keywords
from tfidf_cli.analysis.tokenizing.user_lists import UserLists

ROWS = [*TEXTS, "", "the of", {"title": "The kiln", "text": "Clay goes into kilns.  It is ＨＯＴ."}]
LISTS = {"user_dict": ["沸水冲泡"], "stopwords": ["clay", "!the"], "synonyms": ["oven, kiln"]}


def terms(found):
    return [keyword.term for keyword in found]


def aged(path, text):
    """Written long ago, as most word lists are."""
    path.write_text(text, "utf-8")
    os.utime(path, (1e9, 1e9))
    return path


@pytest.fixture
def preparations(monkeypatch):
    calls, resolve = [], extractor.settings_for
    monkeypatch.setattr(extractor, "settings_for", lambda options: calls.append(options) or resolve(options))
    return calls


@pytest.mark.parametrize(
    "options",
    [{}, LISTS, {"rank": "tfidf", "tf": "bm25"}, {"preset": "sklearn"}, {"one_spelling": True}],
    ids=str,
)
def test_a_text_gives_what_a_corpus_gives(options):
    wanted = {"explain": True, "offsets": True}
    alone = Extractor(**options)
    for row in ROWS:
        assert alone.document(row, **wanted) == next(Corpus(texts=[row], **options).keywords(**wanted))
    options = options | {"stats": Corpus(texts=TEXTS, **options).statistics()}
    batch = [found.keywords for found in Corpus(texts=ROWS, **options).keywords(**wanted)]
    assert [Extractor(**options).keywords(row, **wanted) for row in ROWS] == batch
    assert [keywords(row, **wanted, **options) for row in ROWS] == batch


def test_a_row_picks_its_part_of_the_statistics():
    rows = [{"text": "kiln", "kind": "a"}, {"text": "kiln", "kind": "a"}, {"text": "anvil", "kind": "b"}]
    one = Extractor(stats=Corpus(texts=rows, idf_by="kind").statistics())
    assert [one.keywords({"text": "kiln", "kind": k}, explain=True)[0].explain.df for k in "ab"] == [2, 0]
    with pytest.raises(TfidfError, match="kind"):
        one.keywords("kiln")


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (lambda: Extractor(topk=3), "topk"),
        (lambda: Extractor(where="stars<2"), "where"),
        (lambda: Extractor(stats="missing.json"), "missing.json"),
        (lambda: keywords("kiln", stopwords="missing.txt"), "missing.txt"),
        (lambda: keywords(None), "NoneType"),
        (lambda: keywords({"colour": "red"}), "colour"),
        (lambda: keywords("kiln", 0), "top-k"),
    ],
)
def test_a_fault_in_a_call_is_named(call, named):
    with pytest.raises(TfidfError, match=named):
        call()


def test_threads_share_one_and_a_pickle_needs_no_files(tmp_path):
    texts = many_texts(60, seed=5)
    Corpus(texts=texts, **LISTS).statistics().save(tmp_path / "s.json")
    one = Extractor(stats=tmp_path / "s.json", one_spelling=True)
    (tmp_path / "s.json").unlink()
    with ThreadPoolExecutor(4) as threads:
        found = list(threads.map(one.keywords, texts))
    assert found == list(map(pickle.loads(pickle.dumps(one)).keywords, texts))


class OnlyOurExtractor(pickle.Unpickler):
    def find_class(self, module, name):
        assert (module, name) == ("tfidf_cli.extractor", "Extractor")
        return Extractor


def test_a_pickle_holds_options_and_names_no_inner_class(tmp_path):
    files = {
        "stopwords": aged(tmp_path / "stop.txt", "clay"),
        "idf_file": aged(tmp_path / "idf.txt", "kiln 9\nglaze 2\n"),
        "weights": aged(
            tmp_path / "w.json", (Path(__file__).parent / "data/weights-v1.json").read_text("utf-8")
        ),
    }
    one = Extractor(
        stats=Corpus(texts=TEXTS, stopwords=["clay"]).statistics(), one_spelling=True, tf="raw", **files
    )
    expected = [one.keywords(row, explain=True) for row in ROWS]
    for path in files.values():
        path.unlink()
    copy = OnlyOurExtractor(io.BytesIO(pickle.dumps(one))).load()
    assert [copy.keywords(row, explain=True) for row in ROWS] == expected


def test_many_extractors_take_turns_without_preparing_again(monkeypatch):
    many = [Extractor(stopwords=[f"word{number}"]) for number in range(20)]
    first = [one.keywords("kiln") for one in many]
    monkeypatch.delattr(UserLists, "__init__")
    assert [one.keywords("kiln") for one in many] == first


def test_a_loop_prepares_once(tmp_path, preparations):
    path = aged(tmp_path / "stop.txt", "kiln")
    for _ in range(3):
        assert terms(keywords("kiln, anvil", stopwords=path, user_dict=["big data"])) == ["anvil"]
        assert terms(keywords("kiln, anvil", stopwords=iter(["anvil", str(tmp_path)]))) == ["kiln"]
    assert len(preparations) == 2


def test_a_changed_list_is_noticed():
    stopwords = ["kiln"]
    assert terms(keywords("kiln, clay", stopwords=stopwords)) == ["clay"]
    stopwords[0] = "clay"
    assert terms(keywords("kiln, clay", stopwords=stopwords)) == ["kiln"]


@pytest.mark.parametrize("given", [str, lambda path: [path], lambda path: (path,), lambda path: {path}])
def test_a_changed_or_deleted_file_is_noticed(tmp_path, given):
    path = tmp_path / "stop.txt"
    for stopped, left in [("kiln", "clay"), ("clay", "kiln")] * 10:
        path.write_text(stopped)
        assert terms(keywords("kiln, clay", stopwords=given(path))) == [left]
    assert terms(keywords("kiln, clay", stopwords=given(aged(path, "kiln")))) == ["clay"]
    assert terms(keywords("kiln, clay", stopwords=given(aged(path, "clay\n")))) == ["kiln"]
    path.unlink()
    with pytest.raises(TfidfError, match=r"stop\.txt"):
        keywords("kiln, clay", stopwords=given(path))


def test_equal_numbers_with_other_meanings_are_kept_apart():
    assert keywords("kiln", min_df=1)
    with pytest.raises(TfidfError, match="ambiguous"):
        keywords("kiln", min_df=1.0)


FRENCH = "Les bagnoles sont dans la rue, et il y a une bagnole qui est sur le pont de la ville."


def test_a_synonym_is_shown_as_the_user_spelt_it_in_any_language():
    found = terms(keywords(FRENCH, synonyms=["Voitures électriques, bagnole"]))
    assert "Voitures électriques" in found and not any("bagnole" in term for term in found)


@pytest.mark.parametrize("entry", ["Windows 11", "Area 51", "华为 Mate 60"])
def test_a_dictionary_term_may_end_in_a_number(entry):
    assert entry in [each.term for each in keywords(f"We tried {entry} at work.", user_dict=[entry])]


def test_a_frequency_after_a_latin_term_is_still_a_frequency():
    assert keywords("We use of note daily.", 1, user_dict=["of note 300"])[0].term == "of note"
