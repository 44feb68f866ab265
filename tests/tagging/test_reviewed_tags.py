"""`tag --apply` writes the rows of a table that a person has reviewed."""

import csv
import io

import pytest
import xlsxwriter
from samples import write_files

from tfidf_cli import Corpus

POSTS = {
    "site/hugo.toml": 'title = "Notes"\n',
    "site/content/tea.md": "---\ntitle: Tea\n---\nGreen tea steeps in a teapot. Tea leaves unfold.\n",
    "site/content/茶.md": "---\ntitle: 绿茶\ntags: [饮料]\n---\n绿茶不发酵，绿茶要用温水。\n",
    "site/content/chess.md": "---\ntitle: Chess\n---\nIn chess the bishop guards the pawn.\n",
    "elsewhere/other.md": "---\ntitle: Other\n---\nThis is not on the site.\n",
}
TEA, GREEN_TEA, CHESS = "site/content/tea.md", "site/content/茶.md", "site/content/chess.md"
ROWS = [("id", "rank", "tag"), (TEA, 1, "drinks"), (TEA, "", "tea, green"), (GREEN_TEA, 1, "绿茶")]


@pytest.fixture
def site(tmp_path):
    return write_files(tmp_path, POSTS)


def as_csv(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def save_workbook(path, rows, hidden=()):
    with xlsxwriter.Workbook(path) as workbook:
        sheet = workbook.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
            sheet.set_row(number, options={"hidden": number in hidden})


def edits(root):
    """The line of tags in each file that has changed."""
    texts = {name: (root / name).read_text("utf-8") for name in POSTS}
    return {
        name: next(line for line in text.splitlines() if line.startswith("tags"))
        for name, text in texts.items()
        if text != POSTS[name]
    }


WRITTEN = {TEA: 'tags: [drinks, "tea, green"]', GREEN_TEA: "tags: [饮料, 绿茶]"}


@pytest.mark.parametrize(
    ("name", "delimiter", "encoding"),
    [
        ("tags.csv", ",", "utf-8"),
        ("tags.csv", ",", "utf-8-sig"),
        ("tags.csv", ";", "utf-8-sig"),
        ("tags.csv", ",", "gbk"),
        ("tags.tsv", "\t", "utf-8"),
        ("tags.txt", "\t", "utf-16"),  # Excel calls this "Unicode Text".
    ],
)
def test_the_rows_are_written_however_the_table_was_saved(cli, site, name, delimiter, encoding):
    (site / name).write_bytes(as_csv(ROWS, delimiter).encode(encoding))
    done = cli("tag", "site", "--apply", name)
    assert (done.returncode, edits(site)) == (0, WRITTEN)
    assert "added 3 tags to 2 files" in done.stderr


def test_a_workbook_is_read_without_the_rows_that_it_hides(cli, site):
    save_workbook(site / "tags.xlsx", [*ROWS, (CHESS, 1, "filtered out")], hidden=[4])
    done = cli("tag", "site", "--apply", "tags.xlsx")
    assert (done.returncode, edits(site)) == (0, WRITTEN)
    assert "hides" in done.stderr


@pytest.mark.parametrize("table", ["tags.csv", "tags.tsv", "tags.xlsx"])
def test_unedited_suggestions_are_written_as_they_were_printed(cli, site, table):
    suggested = {each.id: [tag.term for tag in each.tags] for each in Corpus("site").tags(2)}
    assert cli("tag", "site", "-k", "2", "-o", table).returncode == 0
    assert not edits(site)
    assert cli("tag", "site", "--apply", table).returncode == 0
    assert edits(site) == {name: f"tags: [{', '.join(tags)}]" for name, tags in suggested.items()}
    assert len(suggested) == 2


def test_a_second_run_changes_nothing(cli, site):
    (site / "tags.csv").write_text(as_csv([*ROWS, (TEA, 3, "Drinks")]), "utf-8")
    cli("tag", "site", "--apply", "tags.csv")
    again = cli("tag", "site", "--apply", "tags.csv")
    assert (again.returncode, edits(site)) == (0, WRITTEN)
    assert "added 0 tags" in again.stderr


def test_rows_without_a_post_are_named_and_the_others_are_written(cli, site):
    strays = ["site/content/gone.md", "elsewhere/other.md", "site/../elsewhere/other.md", "site/hugo.toml"]
    (site / "tags.csv").write_text(as_csv([*ROWS, *((name, 1, "stray") for name in strays)]), "utf-8")
    done = cli("tag", "site", "--apply", "tags.csv")
    assert (done.returncode, edits(site)) == (2, WRITTEN)
    assert all(f"{name}: not written" in done.stderr for name in strays)


def test_a_path_may_be_spelt_in_another_way(cli, site):
    rows = [("ID", "Tag"), (site / TEA, "drinks"), (CHESS.replace("/", "\\"), "games")]
    (site / "tags.csv").write_text(as_csv(rows), "utf-8")
    assert cli("tag", "./site/content", "--apply", "tags.csv").returncode == 0
    assert edits(site) == {TEA: "tags: [drinks]", CHESS: "tags: [games]"}


def test_a_cleared_tag_is_struck_out_and_a_guarded_one_is_restored(cli, site):
    (site / "tags.csv").write_text(as_csv([ROWS[0], (TEA, 1, ""), (CHESS, 1, "'@home")]), "utf-8")
    assert cli("tag", "site", "--apply", "tags.csv").returncode == 0
    assert edits(site) == {CHESS: 'tags: ["@home"]'}


def test_a_tag_that_the_spreadsheet_could_not_encode_is_not_written(cli, site):
    rows = [ROWS[0], (TEA, 1, "绿茶"), (CHESS, 1, "café")]
    (site / "tags.csv").write_bytes(as_csv(rows).encode("cp1252", "replace"))
    done = cli("tag", "site", "--apply", "tags.csv")
    assert (done.returncode, edits(site)) == (2, {CHESS: "tags: [café]"})
    assert "characters were lost" in done.stderr


def test_the_generators_spelling_is_used(cli, tmp_path):
    write_files(tmp_path, {"vault/.obsidian/app.json": "{}", "vault/chess.md": "The bishop guards.\n"})
    (tmp_path / "tags.csv").write_text("id,tag\nvault/chess.md,board games\n")
    assert cli("tag", "vault", "--apply", "tags.csv").returncode == 0
    assert "board-games" in (tmp_path / "vault/chess.md").read_text()


@pytest.mark.parametrize(
    ("table", "more", "message"),
    [
        (f"id,label\n{TEA},drinks\n", [], "tag"),
        (f"post,tag\n{TEA},drinks\n", [], "id"),
        (as_csv(ROWS), ["-k", "2"], "cannot go with --top-k"),
        (as_csv(ROWS), ["--all"], "cannot go with --all"),
        (as_csv(ROWS), ["-"], "stdin"),
    ],
)
def test_a_wrong_table_or_option_writes_nothing(cli, site, table, more, message):
    (site / "tags.csv").write_text(table, "utf-8")
    done = cli("tag", "site", "--apply", "tags.csv", *more)
    assert (done.returncode, edits(site)) == (2, {})
    assert message in done.stderr and "--text-field" not in done.stderr and "--keep-field" not in done.stderr


def test_the_library_reports_each_post(site, monkeypatch):
    monkeypatch.chdir(site)
    (site / "tags.csv").write_text(as_csv([*ROWS, ("gone.md", 1, "lost")]), "utf-8")
    found = {
        each.id: (each.written, each.not_written) for each in Corpus("site").apply_tags(site / "tags.csv")
    }
    assert [found[name][0] for name in (TEA, GREEN_TEA)] == [True, True]
    assert found["gone.md"] == (False, "there is no such post")
