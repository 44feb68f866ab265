"""What tfidf report hands to the page."""

from pathlib import Path

import pytest
from samples import POSTS, assert_refused, write_files

from tfidf_cli import Corpus, report


def test_the_command_writes_one_page_in_which_text_stays_text(tfidf, posts):
    write_files(posts, {"<img src=x>.md": "A kiln and `</script><script>alert(1)</script>`."})
    done = tfidf("report", "posts", "-o", "report.html")
    page = Path("report.html").read_text("utf-8")
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert all(name in page for name in POSTS)
    assert "<img src=x>" not in page and "<script>alert" not in page


def test_the_page_gets_what_the_other_commands_print(posts, monkeypatch):
    monkeypatch.setattr(report, "render", lambda content: content)
    corpus = Corpus(posts)
    content = corpus.report(3)
    assert [theme.term for theme in content.themes[:5]] == [theme.term for theme in corpus.themes(5)]
    for entry, found, near in zip(content.entries, corpus.keywords(3), corpus.similar(5), strict=True):
        assert (entry.label.shown, entry.text) == (Path(found.id).name, found.text)
        assert entry.language == ("en" if entry.text.isascii() else "zh")
        assert [mark.term for mark in entry.keywords] == [keyword.term for keyword in found.keywords]
        assert entry.similar == [(other.position, other.score) for other in near.similar]
    for theme in content.themes:
        assert sum(theme.key in entry.mentions for entry in content.entries) == theme.documents


@pytest.mark.parametrize(
    ("paths", "name", "shown"),
    [
        (["blog"], "blog", ["a/1.txt", "a/2.txt", "b/3.txt", "b/4.txt"]),
        (["blog/posts/a/../a/"], "a", ["1.txt", "2.txt"]),
        (["blog/posts/a/1.txt"], "1", ["1.txt"]),
        (["blog/posts/a", "notes"], "a, notes", ["a/1.txt", "a/2.txt", "notes/rows.csv:2"]),
        (["notes/rows.csv"], "rows", ["rows.csv:2"]),
        (
            [f"blog/posts/{name}.txt" for name in ("a/1", "a/2", "b/3", "b/4")],
            "posts",
            ["a/1.txt", "a/2.txt", "b/3.txt", "b/4.txt"],
        ),
    ],
)
def test_names_are_short_and_hide_the_folders_above(tmp_path, monkeypatch, paths, name, shown):
    files = {f"blog/posts/{each}.txt": "A kiln." for each in ("a/1", "a/2", "b/3", "b/4")}
    home = write_files(tmp_path / "private", files | {"notes/rows.csv": "text\nA hive.\n"})
    corpus = Corpus([f"{home}/{path}" for path in paths])
    assert "private" not in corpus.report()
    monkeypatch.setattr(report, "render", lambda content: content)
    content = corpus.report()
    assert (content.name, [entry.label.shown for entry in content.entries]) == (name, shown)


def test_the_home_folder_is_no_name(posts, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(posts))
    assert "<title>Documents" in Corpus(posts).report()


def test_the_command_takes_a_title_and_a_number_of_topics_and_writes_only_pages(cli, posts):
    assert cli("report", "posts", "--title", "季度报告", "--topics", 2, "-o", "report.html").returncode == 0
    assert Path("report.html").read_text("utf-8") == Corpus("posts").report(title="季度报告", topics=2)
    assert "<title>季度报告" in Path("report.html").read_text("utf-8")
    assert_refused(cli("report", "posts", "-o", "report.xlsx"), "HTML page")
