"""tfidf stats build, show, merge and export, and the files that they read and write."""

import json
import random
from contextlib import suppress
from math import log
from pathlib import Path

import pytest
from pytest import approx
from samples import FRUIT, TEXTS, assert_refused, jsonl, scores, write_files

from tfidf_cli import Corpus, CorpusStatistics, TfidfError


def content(path):
    return json.loads(Path(path).read_text("utf-8"))


def test_build_then_show(tfidf):
    built = tfidf("stats", "build", "-o", "s.json", stdin=jsonl({"text": text} for text in FRUIT))
    assert (built.returncode, built.stdout) == (0, "")
    (shown,) = tfidf("stats", "show", "s.json", "-k", 2, "-f", "jsonl").records
    expected = {"documents": 3, "vocabulary": 6, "total_length": 9, "average_length": 3, "shortest": 2}
    assert shown.items() >= expected.items()
    assert shown["commonest_words"] == {"fig": 2, "pear": 2}


def test_a_common_word_is_suggested_as_a_stop_word_only_if_it_cannot_be_a_keyword():
    nouns = ("kiln", "anvil", "barrel", "saddle", "chisel", "rudder")
    corpus = Corpus(texts=[f"Acme creates the {noun} for pottery. 写代码。" for noun in nouns])
    suggested = corpus.statistics().overview().suggested_stopwords
    assert sorted(suggested) == ["creates", "写"]
    assert not {keyword.term for each in corpus.keywords(100) for keyword in each.keywords} & set(suggested)


def test_building_again_updates_the_file(cli, posts):
    assert "5 newly analysed" in cli("stats", "build", "posts", "-o", "s.json").stderr
    write_files(posts, {"new.txt": "An anvil."})
    assert "6 documents, 1 newly analysed" in cli("stats", "build", "./posts/", "-o", "s.json").stderr
    assert content("s.json")["parts"][""]["words"]["anvil"] == 1


@pytest.mark.parametrize(("first", "second"), [("posts", "posts/tea.txt"), ("posts", "-"), ("-", "-")])
def test_statistics_of_other_input_need_replace(cli, posts, first, second):
    cli("stats", "build", first, "-o", "s.json", stdin="An anvil.")
    before = content("s.json")
    assert_refused(cli("stats", "build", second, "-o", "s.json", stdin="A kiln."), "--replace")
    assert content("s.json") == before
    assert cli("stats", "build", second, "-o", "s.json", "--replace", stdin="A kiln.").returncode == 0
    assert content("s.json") != before


@pytest.mark.parametrize("text", ['{"mine": 1}', 'Notes on "format": "tfidf-statistics" and more.'])
def test_another_file_is_never_replaced(cli, posts, text):
    Path("mine.json").write_text(text)
    assert_refused(cli("stats", "build", "posts", "-o", "mine.json", "--replace"), "not a statistics file")
    assert Path("mine.json").read_text() == text


def test_a_vanished_folder_leaves_its_statistics(cli, posts):
    cli("stats", "build", "posts", "-o", "s.json")
    posts.rename("elsewhere")
    assert_refused(cli("stats", "build", "posts", "-o", "s.json"), "posts")
    assert content("s.json")["parts"][""]["documents"] == 5


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[: len(text) // 2],
        lambda text: "",
        lambda text: "[]",
        lambda text: text.replace('"version": 1', '"version": 99'),
        lambda text: text.replace('"documents": 5', '"documents": -5'),
        lambda text: text.replace('"documents": 5', '"documents": 1'),
        lambda text: text.replace('"parts"', '"ports"'),
        lambda text: text.replace('"snowball"', '"hail"'),
        lambda text: text.replace('"kiln": 2', '"kiln": {"kiln": 3, "Kiln": -1}'),
    ],
)
def test_a_damaged_file_is_named(cli, posts, damage):
    cli("stats", "build", "posts", "-o", "s.json")
    Path("s.json").write_text(damage(Path("s.json").read_text("utf-8")), "utf-8")
    for command in ("keywords posts --stats", "stats show", "stats export", "stats merge -o m.json"):
        assert_refused(cli(*command.split(), "s.json"), "s.json")


def test_any_wrong_value_gives_keywords_or_a_clear_error(tmp_path):
    path, chance, refused = tmp_path / "s.json", random.Random(1), 0
    Corpus(texts=FRUIT).statistics().save(path)
    sound = path.read_text()
    for _ in range(400):
        damaged = table = json.loads(sound)
        key = chance.choice(list(table))
        if chance.random() < 0.7:
            key = chance.choice(["parts", "settings"])
        while isinstance(table[key], dict) and table[key] and chance.random() < 0.85:
            table = table[key]
            key = chance.choice(list(table))
        table[key] = chance.choice([None, -1, 0, 2.0, 1.5, True, "x", "", [], [1], {}, {"x": "y"}, 10**30])
        path.write_text(json.dumps(damaged))
        refused += 1
        with suppress(TfidfError):
            stats = CorpusStatistics.load(path)
            assert stats.overview().documents >= 0 and "nan" not in stats.idf_text()
            assert all(score > 0 for score in scores(FRUIT, stats=stats, one_spelling=True)[0].values())
            refused -= 1
    assert 200 < refused < 400


def test_merged_shards_equal_one_build(cli, posts):
    names = sorted(f"posts/{path.name}" for path in posts.iterdir())
    for name, paths in {"a.json": names[:2], "b.json": names[2:], "whole.json": names}.items():
        cli("stats", "build", *paths, "-o", name)
    assert cli("stats", "merge", "b.json", "a.json", "-o", "both.json").returncode == 0
    assert cli("stats", "merge", "a.json", "b.json", "-o", "a.json").returncode == 0
    assert Path("both.json").read_bytes() == Path("a.json").read_bytes() == Path("whole.json").read_bytes()


def test_merge_refuses_other_settings_a_repeat_and_another_target(cli, posts):
    cli("stats", "build", "posts/tea.txt", "-o", "a.json")
    cli("stats", "build", "posts/kiln.txt", "-o", "b.json", "--stemmer", "none")
    assert_refused(cli("stats", "merge", "a.json", "b.json", "-o", "c.json"), "stemmer")
    assert_refused(cli("stats", "merge", "a.json", "./a.json", "-o", "c.json"), "twice")
    assert_refused(cli("stats", "merge", "a.json", "-o", "b.json"), "--replace")
    assert not Path("c.json").exists()


@pytest.mark.filterwarnings("ignore")
def test_jieba_loads_an_exported_file(cli, posts):
    from jieba.analyse.tfidf import IDFLoader

    write_files(posts, {"odd.txt": "Node.js on Windows 11, C++ and a big data lake."})
    Path("terms.txt").write_text("big data\n")
    cli("stats", "build", "posts", "-o", "s.json", "--user-dict", "terms.txt")
    assert cli("stats", "export", "s.json", "-o", "idf.txt", "--idf", "classic").returncode == 0
    table, _ = IDFLoader("idf.txt").get_idf()
    assert [table[word] for word in ("绿茶", "kiln", "Python")] == approx([log(6), log(3), log(6)])


def test_an_exported_file_gives_the_scores_of_its_corpus(tmp_path):
    (tmp_path / "idf.txt").write_text(Corpus(texts=TEXTS).statistics().idf_text(), "utf-8")
    options = {"rank": "tfidf", "max_words": 1}
    expected = scores(TEXTS, **options)
    assert scores(TEXTS, idf_file=tmp_path / "idf.txt", **options) == list(map(approx, expected))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_idf_file_gives_unlisted_words_its_median(tmp_path, encoding):
    (tmp_path / "idf.txt").write_bytes("Kilns 9\r\n\r\n绿茶\t4\r\nclay 2\r\n".encode(encoding))
    found = scores(["kiln, clay, anvil"], idf_file=tmp_path / "idf.txt", rank="tfidf")
    assert found == [{"kiln": 9, "anvil": 4, "clay": 2}]


@pytest.mark.parametrize(
    ("text", "named"), [("kiln 2\nclay\n", "idf.txt:2"), ("kiln nan\n", "idf.txt:1"), ("\n", "empty")]
)
def test_a_bad_idf_file_is_named(cli, text, named):
    Path("idf.txt").write_text(text)
    assert_refused(cli("keywords", "--idf-file", "idf.txt", stdin="kiln"), named)


def test_a_language_is_kept_outside_the_settings_and_binds_only_if_it_was_given(cli, posts):
    for name, more in {"any": [], "fr": ["--language", "fr"], "de": ["--language", "de"]}.items():
        cli("stats", "build", "posts", "-o", f"{name}.json", *more)
    assert content("fr.json")["settings"] == content("any.json")["settings"]
    assert CorpusStatistics.load("fr.json").settings.language == "fr"
    assert cli("keywords", "posts", "--stats", "any.json", "--language", "de").returncode == 0
    assert_refused(cli("keywords", "posts", "--stats", "fr.json", "--language", "de"), "--language")
    assert_refused(cli("keywords", "posts", "--preset", "sklearn", "--language", "de"), "--language")
    assert CorpusStatistics.merge(["fr.json", "any.json"]).settings.language is None
    assert_refused(cli("stats", "merge", "fr.json", "de.json", "-o", "m.json"), "language")


@pytest.mark.parametrize("name", ["remarks", "as_dict", "__class__"])
def test_an_unknown_setting_is_named(tmp_path, name):
    path = tmp_path / "s.json"
    Corpus(texts=["A kiln."]).statistics().save(path)
    content = json.loads(path.read_text("utf-8"))
    content["settings"][name] = 1
    path.write_text(json.dumps(content))
    with pytest.raises(TfidfError, match=f"the setting '{name}' is unknown"):
        Corpus(texts=["A kiln."], stats=path)
