"""What tfidf report hands to the page."""

from pathlib import Path

from samples import POSTS, write_files

from tfidf_cli import Corpus, report


def test_the_command_writes_one_page_in_which_text_stays_text(tfidf, posts):
    write_files(posts, {"<img src=x>.md": "A kiln and `</script><script>alert(1)</script>`."})
    done = tfidf("report", "posts", "-o", "report.html")
    page = Path("report.html").read_text("utf-8")
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert all(name in page for name in POSTS)
    assert "<img src=x>" not in page and "<script>alert" not in page


def test_the_page_gets_what_the_other_commands_print(posts, monkeypatch):
    monkeypatch.setattr(report, "render", lambda themes, entries, *_: (themes, list(entries)))
    for name in ("Entry", "Mark", "Bar"):
        monkeypatch.setattr(report, name, lambda *values: values)
    corpus = Corpus(posts)
    themes, entries = corpus.report(3)
    assert [theme[1] for theme in themes[:5]] == [theme.term for theme in corpus.themes(5)]
    for entry, found, near in zip(entries, corpus.keywords(3), corpus.similar(5), strict=True):
        name, _, text, language, marks, _, neighbours = entry
        assert (name, text, language) == (found.id, found.text, "en" if text.isascii() else "zh")
        assert [mark[1] for mark in marks] == [keyword.term for keyword in found.keywords]
        assert neighbours == [(other.position, other.score) for other in near.similar]
