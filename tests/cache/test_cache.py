"""The automatic cache is private, bounded and disposable, and never changes an answer."""

import os
import pwd
import random
import subprocess
from pathlib import Path

import pytest
from samples import COMMAND, POSTS, assert_refused, many_rows, scored, write_files, write_rows

from tfidf_cli import Corpus
from tfidf_cli.cache import folder


def analysed(path, **options):
    corpus = Corpus(path, **options)
    assert scored(corpus) == scored(Corpus(path, **options, no_cache=True))
    return corpus.ledger.analysed


def test_weighting_reuses_the_cache_and_analysis_settings_do_not(posts):
    assert analysed(posts) == 5
    assert analysed(posts, tf="raw", idf="bm25", min_df=2, title_weight=3, rank="textrank") == 0
    for options in ({"stemmer": "none"}, {"max_words": 2}, {"pos": "n"}, {"input_format": "text"}):
        assert analysed(posts, **options) == 5
    assert sorted(os.listdir(posts)) == sorted(POSTS)


@pytest.mark.parametrize("option", ["stopwords", "user_dict", "synonyms", "vocabulary"])
def test_a_changed_word_list_is_noticed(posts, option):
    for entry in ("kiln", "clay"):
        Path("list.txt").write_text(f"{entry}, bowl" if option == "synonyms" else entry)
        os.utime("list.txt", (1e9, 1e9))
        assert analysed(posts, **{option: "list.txt"}) == 5


def test_an_uncut_language_is_pointed_out_once_a_run(tfidf, tmp_path):
    write_rows(tmp_path / "rows.jsonl", [{"text": "ภาษาไทยเป็นภาษาราชการ"}, {"text": "วันนี้อากาศดีมาก"}])
    for _ in range(2):
        done = tfidf("keywords", "rows.jsonl")
        assert done.stderr == "tfidf: Thai cannot be cut into words, so its keywords are incomplete\n"
        assert done.returncode == 0


def test_only_its_owner_can_read_it(tfidf, posts, cache_dir):
    tfidf("search", "kiln", "posts", umask=0)
    assert {path.stat().st_mode & 0o077 for path in (cache_dir, *cache_dir.iterdir())} == {0}


@pytest.mark.parametrize(
    "arguments", ["keywords", "keywords posts -", "search zeppelin", "keywords /dev/stdin"]
)
def test_stdin_is_never_stored(tfidf, posts, cache_dir, arguments):
    assert "zeppelin" in tfidf(*arguments.split(), stdin="A zeppelin.").stdout
    assert not list(cache_dir.glob("*"))


def test_no_cache_writes_nothing(cli, posts, cache_dir):
    assert cli("search", "kiln", "posts", "--no-cache").returncode == 0
    assert not cache_dir.exists()


@pytest.mark.parametrize("seed", range(12))
def test_damage_never_changes_the_answer(posts, cache_dir, seed):
    expected = scored(Corpus(posts)), Corpus(posts).search("kiln 绿茶")
    (path,) = cache_dir.iterdir()
    data, chance = bytearray(path.read_bytes()), random.Random(seed)
    used = [place for place, byte in enumerate(data) if byte]
    for place in chance.sample(used, 3**seed % 500):
        data[place] = chance.randrange(256)
    path.write_bytes(data[: chance.randrange(len(data))] if seed % 4 == 0 else data)
    assert (Corpus(posts).search("kiln 绿茶"), scored(Corpus(posts))) == expected[::-1]
    analysed(posts)
    assert analysed(posts) == 0


def test_a_home_that_cannot_be_written_is_no_obstacle(tfidf, posts):
    # Nobody can make a folder below a file; mere permissions would not stop root.
    home = {"TFIDF_CACHE_DIR": None, "XDG_CACHE_HOME": None, "HOME": posts / "tea.txt"}
    done = tfidf("search", "kiln", "posts", env=home)
    assert done == tfidf("search", "kiln", "posts") and done.returncode == 0


def test_no_home_at_all_is_no_obstacle(cli, posts, monkeypatch):
    expected = cli("search", "kiln", "posts")
    for name in ("HOME", "XDG_CACHE_HOME", "TFIDF_CACHE_DIR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(pwd, "getpwuid", {}.__getitem__)
    assert cli("search", "kiln", "posts") == cli("search", "kiln", "posts", "--no-cache") == expected
    assert cli("cache", "clear").returncode == 0
    assert_refused(cli("cache", "info"), "TFIDF_CACHE_DIR")
    assert os.listdir() == ["posts"]


def test_small_caches_do_not_pile_up(posts, cache_dir, monkeypatch):
    monkeypatch.setattr(folder, "_MOST_SMALL_FILES", 3)
    assert [analysed(posts / name) for name in POSTS] == [1] * 5
    assert len(os.listdir(cache_dir)) == 3


def test_runs_at_once_agree(cli, tmp_path):
    write_rows(tmp_path / "rows.jsonl", many_rows(2500))
    commands = [["keywords", "rows.jsonl"], *[["search", "kiln", "rows.jsonl"]] * 2]
    runs = [
        subprocess.Popen([*COMMAND, *each], stdout=subprocess.PIPE, encoding="utf-8") for each in commands
    ]
    for run, each in zip(runs, commands, strict=True):
        assert run.communicate(timeout=120)[0] == cli(*each, "--no-cache").stdout == cli(*each).stdout


def test_the_least_recently_used_corpus_is_dropped(tmp_path, cache_dir, monkeypatch):
    a, b, c = (write_files(tmp_path / name, POSTS) for name in "abc")
    assert [analysed(a), analysed(b)] == [5, 5]
    size = sum(path.stat().st_size for path in cache_dir.iterdir())
    for path in cache_dir.iterdir():
        os.utime(path, (1e9, 1e9))
    monkeypatch.setenv("TFIDF_CACHE_MB", f"{size * 1.2 / 1e6:f}")
    assert [analysed(a), analysed(c), analysed(a), analysed(b)] == [0, 5, 0, 5]
    monkeypatch.setenv("TFIDF_CACHE_MB", "0")
    assert [analysed(b), analysed(b)] == [0, 0]
    assert len(list(cache_dir.iterdir())) == 1


def test_info_and_clear(tfidf, cli, posts, cache_dir):
    cli("keywords", "posts")
    (info,) = tfidf("cache", "info", "-f", "jsonl").records
    (path,) = cache_dir.iterdir()
    assert (info["folder"], info["corpora"], info["bytes"]) == (str(cache_dir), 1, path.stat().st_size)
    (cache_dir / "mine.txt").write_text("not the cache's")
    assert tfidf("cache", "clear").returncode == 0
    assert os.listdir(cache_dir) == ["mine.txt"]


def test_a_senseless_bound_is_named(cli, posts, monkeypatch):
    monkeypatch.setenv("TFIDF_CACHE_MB", "lots")
    assert_refused(cli("keywords", "posts"), "TFIDF_CACHE_MB")
