"""A report or a workbook says neither where the input is kept nor what was left out of it."""

import os
import zipfile
from pathlib import Path

import openpyxl
import pytest
from samples import POSTS, write_files


@pytest.fixture
def notes(tmp_path):
    files = {f"{'ab'[place % 2]}/{name}": text for place, (name, text) in enumerate(POSTS.items())}
    write_files(tmp_path / "zeppelin/other/deep", {"rows.csv": "text\nA kiln melts the glaze.\n"})
    return write_files(tmp_path / "zeppelin/notes", files | {"copy.txt": POSTS["kiln.txt"]})


def content_of(path):
    if path.endswith(".html"):
        return Path(path).read_text("utf-8")
    with zipfile.ZipFile(path) as book:
        return "".join(book.read(name).decode() for name in book.namelist())


@pytest.mark.parametrize(
    "command",
    [
        "keywords --group-by folder -o a.xlsx",
        "similar -o a.xlsx",
        "duplicates -o a.xlsx",
        "tag --explain -k 2 -o a.xlsx",
        "topics --group-by folder -o a.xlsx",
        "report --group-by folder -o a.html",
    ],
)
@pytest.mark.parametrize("inputs", ["folder", "files", "two places", "upwards"])
def test_the_folders_above_the_input_are_not_named(cli, notes, tmp_path, monkeypatch, command, inputs):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    paths = {
        "folder": [f"{notes}{os.sep}"],
        "files": sorted(notes.rglob("*.txt")),
        "two places": [notes, notes.parent / "other/deep/rows.csv"],
        "upwards": ["../zeppelin/notes"],
    }[inputs]
    assert cli(*command.split(), *paths).returncode == 0
    content = content_of(command.split()[-1])
    assert "zeppelin" not in content and tmp_path.name not in content


def test_a_workbooks_ids_start_at_the_named_folder(cli, notes):
    cli("keywords", notes, "-k", "1", "-o", "a.xlsx")
    assert openpyxl.load_workbook("a.xlsx").active["A2"].value == "notes/a/bees.txt"


def test_the_report_names_neither_a_value_that_was_ruled_out_nor_an_unused_synonym(cli):
    write_files(Path(), {"rows.csv": "client,stars,text\nzeppelin,1,A ship.\nkiln,1,A k8s pod.\n"})
    write_files(Path(), {"synonyms.txt": "Kubernetes, k8s\nProject Z, zeppelin\n飞艇, 齐柏林\n"})
    options = ["--where", "client!=zeppelin", "--where", "stars<=2", "--synonyms", "synonyms.txt"]
    assert cli("report", "rows.csv", *options, "-o", "a.html").returncode == 0
    page = content_of("a.html")
    assert "zeppelin" not in page and "齐柏林" not in page
    assert "client!=…" in page and "kubernetes" in page


def test_the_report_starts_at_the_named_folder_also_under_a_relative_path(cli, notes):
    assert cli("report", "zeppelin/notes", "--group-by", "folder", "-o", "a.html").returncode == 0
    assert "zeppelin" not in content_of("a.html") and "notes/a" in content_of("a.html")
