"""The text of a deleted file leaves the cache's bytes at the next run, and the rest is kept."""

import os
import random
import re
import shutil
import sqlite3
import zlib
from contextlib import closing, suppress
from pathlib import Path

import pytest
import zstandard
from samples import POSTS, prose, scored, write_files, write_rows

from tfidf_cli import Corpus
from tfidf_cli.cache import origins
from tfidf_cli.cache.erasing import erase_removed_text

SECRET = "The zeppelin leaves at dawn."


def stored(cache_dir):
    """The cache's bytes, and whatever inflates from anywhere in them."""
    data = b"".join(path.read_bytes() for path in cache_dir.iterdir())
    found = [data]
    for start in re.finditer(rb"\x78[\x01\x5e\x9c\xda]", data):
        with suppress(zlib.error):
            found.append(zlib.decompressobj().decompress(data[start.start() : start.start() + 16384]))
    for start in re.finditer(re.escape(zstandard.FRAME_HEADER), data):
        with suppress(zstandard.ZstdError):
            frame = data[start.start() : start.start() + 16384]
            found.append(zstandard.ZstdDecompressor().decompressobj().decompress(frame))
    return b"".join(found)


def analysed(path):
    corpus = Corpus(path)
    scored(corpus)
    return corpus.ledger.analysed


@pytest.fixture(params=["new folders", "settled folders"])
def clock(request, monkeypatch):
    if request.param == "settled folders":
        monkeypatch.setattr(origins, "_CLOCK_TICK_NS", 0)


@pytest.mark.parametrize(
    "later", ["keywords posts", "search kiln posts", "keywords other.txt", "keywords posts/secret.txt"]
)
def test_it_goes_whichever_paths_it_was_read_under(cli, posts, cache_dir, clock, later):
    write_files(Path(), {"posts/secret.txt": SECRET, "other.txt": "A kiln."})
    os.symlink("posts/secret.txt", "link.txt")
    for command in ("keywords posts/secret.txt", "search kiln posts", "keywords link.txt other.txt"):
        cli(*command.split())
    cli("keywords", posts, "--max-words", 2)
    assert stored(cache_dir).count(SECRET.encode()) >= 4
    (posts / "secret.txt").unlink()
    cli(*later.split())
    assert b"zeppelin" not in stored(cache_dir) and b"secret" not in stored(cache_dir)
    assert analysed(posts) == 0


def test_rows_and_their_kept_fields_go_too(tfidf, posts, cache_dir):
    write_rows(posts / "rows.jsonl", [{"id": "airship", "text": SECRET, "who": "Ferdinand"}])
    write_rows(posts / "more.jsonl", [{"text": "A kiln.", "who": "a potter"}])
    tfidf("search", "kiln", "posts", "--include", "*.jsonl", "--keep-field", "who")
    assert b"zeppelin" in stored(cache_dir) and b"Ferdinand" in stored(cache_dir)
    (posts / "rows.jsonl").unlink()
    tfidf("keywords", "posts/kiln.txt")
    assert not [word for word in (b"zeppelin", b"airship", b"Ferdinand") if word in stored(cache_dir)]


def test_the_cache_of_a_deleted_folder_is_deleted(posts, cache_dir):
    analysed(write_files(Path("old"), {"a/secret.txt": SECRET}))
    shutil.rmtree("old")
    analysed(posts)
    assert len(os.listdir(cache_dir)) == 1


def test_text_that_moved_to_another_file_goes_with_that_file(posts, cache_dir):
    analysed(write_files(posts, {"a.txt": SECRET}))
    assert analysed(write_files(posts, {"a.txt": POSTS["tea.txt"], "b.txt": SECRET})) == 0
    (posts / "b.txt").unlink()
    analysed(posts / "kiln.txt")
    assert b"zeppelin" not in stored(cache_dir)


def test_no_copy_is_left_behind_in_a_page(posts, cache_dir):
    chance = random.Random(0)
    names = [f"mark{number:04}x" for number in range(400)]
    write_files(Path("d"), {f"{name}.txt": f"{name} {prose(chance, chance.randint(1, 9))}" for name in names})
    analysed("d")
    chance.shuffle(names)
    for end in range(60, 400, 60):
        for name in names[end - 60 : end]:
            Path(f"d/{name}.txt").unlink()
        analysed("d" if end % 120 else posts)
        left = stored(cache_dir)
        assert [name for name in names if name.encode() in left] == names[end:]


def test_a_locked_cache_is_deleted_whole(posts, cache_dir):
    analysed(write_files(posts, {"secret.txt": SECRET}))
    (posts / "secret.txt").unlink()
    with closing(sqlite3.connect(*cache_dir.iterdir())) as other_run:
        other_run.execute("BEGIN IMMEDIATE")
        erase_removed_text(origins.InputVersions([]))
    assert not os.listdir(cache_dir)


def test_a_cache_of_the_first_release_names_no_files_so_it_goes(posts, cache_dir):
    cache_dir.mkdir()
    with closing(sqlite3.connect(cache_dir / "old.tfidf-cache")) as old, old:
        old.execute("PRAGMA page_size=16384")
        old.execute("CREATE TABLE records AS SELECT ? AS value", [SECRET])
    analysed(posts)
    assert b"zeppelin" not in stored(cache_dir)


def test_files_in_an_unchanged_folder_are_not_looked_at(posts, monkeypatch):
    monkeypatch.setattr(origins, "_CLOCK_TICK_NS", 0)
    analysed(posts)
    looked_at = []
    monkeypatch.setattr(origins, "_version", looked_at.append)
    erase_removed_text(origins.InputVersions([]))
    assert looked_at == []


@pytest.mark.parametrize(
    ("first", "then"),
    [
        ("search kiln posts", "keywords posts"),
        ("search kiln posts", "search kiln posts"),
        ("keywords posts", "summarize posts --stemmer none"),
        ("keywords posts/{}", "tag posts"),
        ("keywords posts", "keywords posts/{} --no-cache"),
        ("keywords posts", "keywords posts -"),
        ("keywords posts", "keywords posts --where folder=nowhere"),
    ],
)
@pytest.mark.parametrize(("name", "rest"), [("notes.txt", "A kiln.\n"), ("rows.csv", "text\nA kiln.\n")])
def test_text_that_was_cut_goes_once_any_run_has_read_the_file(
    cli, posts, cache_dir, monkeypatch, first, then, name, rest
):
    monkeypatch.setattr(origins, "_CLOCK_TICK_NS", 0)  # so that the folder is known to be unchanged
    write_files(posts, {name: rest + SECRET})
    cli(*first.format(name).split())
    assert b"zeppelin" in stored(cache_dir)
    write_files(posts, {name: rest})
    cli(*then.format(name).split(), stdin="A bowl.")
    assert b"zeppelin" not in stored(cache_dir)


def test_a_cache_that_does_not_know_its_files_versions_goes(posts, cache_dir):
    analysed(write_files(posts, {"secret.txt": SECRET}))
    with closing(sqlite3.connect(*cache_dir.iterdir())) as old, old:
        old.execute("ALTER TABLE files DROP COLUMN version")
    analysed(posts / "kiln.txt")
    assert b"zeppelin" not in stored(cache_dir)
