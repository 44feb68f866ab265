import os
import random

import pytest
import yaml
from tagged_site import contents, post, rows, terms, write_site

from tfidf_cli import Corpus
from tfidf_cli.tagging.editing.front_matter import Editor

RUNNING = "\n".join(post(2, 99)) + "\n今天天气很好，我们一起去公园里跑步，然后回家吃饭。\n"
CHESS = "\n".join(post(3, 99)) + "\n"
posix = pytest.mark.skipif(os.name != "posix", reason="links and modes")


@pytest.fixture
def site(tmp_path):
    return write_site(tmp_path / "site", untagged=0)


def tags_in(path):
    return yaml.safe_load(path.read_text("utf-8").split("---")[1]).get("tags", [])


def test_write_adds_what_the_preview_showed_in_the_sites_style(tfidf, site):
    (site / "new.md").write_text(CHESS)
    before, preview = contents(site), tfidf("tag", "site", "-f", "jsonl").records
    done = tfidf("tag", "site", "--write", "-f", "jsonl")
    assert done.returncode == 0 and "added 1 tag to 1 file" in done.stderr
    assert done.records == [preview[0] | {"written": True}]
    assert contents(site) == before | {site / "new.md": f'---\ntags: ["chess"]\n---\n{CHESS}'.encode()}


@pytest.mark.parametrize(
    "arguments", [(), ("--all",), ("-k", "2"), ("--all", "-k", "3"), ("--all", "-k", "40")]
)
@pytest.mark.parametrize("seed", range(3))
def test_no_tag_is_lost_and_a_second_run_changes_nothing(cli, tmp_path, seed, arguments):
    chance, site = random.Random(seed), tmp_path / "site"
    site.mkdir()
    for row in rows(
        32, 0
    ):  # posts on two subjects and with missing tags, so that many scores are close calls
        tags = [tag for tag in row["tags"] if chance.random() < (0, 0.5, 0.8)[seed]]
        text = (
            row["text"][: chance.randrange(20, 150)]
            + " "
            + post(chance.randrange(4), chance.random())[1][:80]
        )
        (site / f"{row['id']}.md").write_text(f"---\ntags: [{', '.join(tags)}]\n---\n{text}\n", "utf-8")
    before = {path: tags_in(path) for path in site.iterdir()}
    records = cli("tag", "site", "--write", "-f", "jsonl", *arguments).records
    added = {tmp_path / record["id"]: terms(record) for record in records}
    assert any(added.values())
    assert all(tags_in(path) == old + added.get(path, []) for path, old in before.items())
    once = contents(site)
    assert cli("tag", "site", "--write", *arguments).returncode == 0
    assert contents(site) == once


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "codec"),
    [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-le"), ("\ufeff", "utf-16-be"), ("", "gbk")],
)
def test_encoding_and_line_ends_stay(site, mark, codec, newline):
    def saved(entry):
        return f"{mark}---\ntitle: 跑步 # 注释\n{entry}---\n{RUNNING}".replace("\n", newline).encode(codec)

    (site / "new.md").write_bytes(saved(""))
    Corpus(site).tags(1, write=True)
    assert (site / "new.md").read_bytes() == saved('tags: ["跑步"]\n')


def test_a_tag_that_the_encoding_lacks_is_escaped(site):
    for path in site.iterdir():
        path.write_bytes(path.read_bytes().replace(b'["chess"]', '["棋"]'.encode()))
    text = f"{CHESS}A café in Besançon, a naïve façade.\n".encode("cp1252")
    (site / "new.md").write_bytes(text)
    Corpus(site).tags(1, write=True)
    assert (site / "new.md").read_bytes() == b'---\ntags: ["\\u68cb"]\n---\n' + text


@posix
def test_modes_owners_and_links_stay(site):
    (site / ".real").mkdir()
    real = site / ".real" / "post.md"
    real.write_text(CHESS)
    real.chmod(0o640)
    if os.getuid() == 0:
        os.chown(real, 1234, 1234)
    (site / "link.md").symlink_to(real)
    before = real.stat()
    Corpus(site).tags(write=True)
    assert (site / "link.md").is_symlink() and tags_in(real) == ["chess"]
    assert (real.stat().st_mode, real.stat().st_uid) == (before.st_mode, before.st_uid)
    assert real.stat().st_ino != before.st_ino  # replaced, not written over


@posix
def test_unsafe_files_are_named_and_the_rest_are_written(cli, site, tmp_path):
    for name in ("site/good.md", "site/locked.md", "site/twin.md", "site/plain.txt", "outside.md"):
        (tmp_path / name).write_text(CHESS)
    (site / "broken.md").write_text(f"---\ntitle: a: b\n---\n{CHESS}")
    (site / "locked.md").chmod(0o444)
    (tmp_path / "twin").hardlink_to(site / "twin.md")
    (site / "link.md").symlink_to(tmp_path / "outside.md")
    before = contents(tmp_path)
    done = cli("tag", "site", "--write")
    assert done.returncode == 2
    assert [path.name for path, data in contents(tmp_path).items() if data != before.get(path)] == ["good.md"]
    for name in ("locked.md", "twin.md", "plain.txt", "broken.md", "link.md"):
        assert f"site/{name}: not written: " in done.stderr


@pytest.mark.parametrize("step", ["__init__", "add"], ids=["before editing", "while editing"])
def test_a_file_that_changed_since_it_was_read_is_left_alone(site, monkeypatch, step):
    (site / "new.md").write_text(CHESS)
    original = getattr(Editor, step)

    def after_a_save(*arguments):
        (site / "new.md").write_text(CHESS.swapcase())
        return original(*arguments)

    monkeypatch.setattr(Editor, step, after_a_save)
    [found] = Corpus(site).tags(write=True)
    assert (found.written, found.not_written) == (False, "it has changed since it was read")
    assert (site / "new.md").read_text() == CHESS.swapcase() and len(os.listdir(site)) == 25


@pytest.mark.parametrize("arguments", [("site", "-"), ("site", "-o", "out.pdf"), ("rows.jsonl",)])
def test_a_run_that_is_refused_writes_nothing(cli, site, tmp_path, arguments):
    (site / "new.md").write_text(CHESS)
    (tmp_path / "rows.jsonl").write_text('{"id": "site/new.md", "text": "chess"}\n')
    before = contents(tmp_path)
    assert cli("tag", "--write", *arguments, stdin=CHESS).returncode == 2
    assert contents(tmp_path) == before
