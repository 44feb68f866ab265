"""A run imports only its own command, and on Windows only paths are expanded."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import click
import pytest
from samples import POSTS

from tfidf_cli.cli import main, output, windows


@pytest.mark.parametrize("settings", ["", "top-k = 2\n[keywords]\nexplain = true"])
def test_no_other_command_is_imported(posts, settings):
    Path("tfidf.toml").write_text(settings)
    script = "import sys; from tfidf_cli.cli.main import run; run(); print(*sys.modules, file=sys.stderr)"
    done = subprocess.run([sys.executable, "-c", script, "keywords", "posts"], capture_output=True, text=True)
    commands = {f"tfidf_cli.cli.{module}" for module in main._MODULES.values()}
    assert commands & set(done.stderr.split()) == {"tfidf_cli.cli.keywords"}


def test_a_setting_of_another_command_is_accepted_and_checked(cli, posts):
    Path("tfidf.toml").write_text("threshold = 0.5")
    assert cli("keywords", "posts").returncode == 0
    Path("tfidf.toml").write_text("threshold = 'half'")
    assert "threshold" in cli("keywords", "posts").stderr


@pytest.fixture
def on_windows(monkeypatch):
    for name in ("keywords", "search"):
        for param in main.tfidf.commands[name].params:
            monkeypatch.setattr(param, "callback", param.callback)  # so that it is put back
    monkeypatch.setattr(main, "_ON_WINDOWS", True)


def test_windows_expands_paths_and_nothing_else(cli, posts, on_windows, monkeypatch):
    def ids(*arguments):
        return [record["id"] for record in cli("keywords", "-f", "jsonl", *arguments).records]

    Path("a[1].md").write_text("A glaze.")
    Path("a1.md").write_text("A kiln.")
    Path("kiln").touch()
    monkeypatch.setenv("HOME", str(posts))
    assert ids("posts/*.txt") == [f"posts/{name}" for name in POSTS if name.endswith(".txt")]
    assert ids("posts", "--include", "*.md") == ["posts/glaze.md"]
    assert ids("a[1].md") == ["a[1].md"]
    assert ids("~/tea.txt") == [str(posts / "tea.txt")]
    assert cli("search", "ki?n", "posts/*.txt").returncode == 1
    assert cli("search", "kiln", "posts/*.txt").returncode == 0


def test_click_is_told_not_to_expand(cli, monkeypatch):
    told = {}
    monkeypatch.setattr(click.Group, "main", lambda self, **settings: told.update(settings))
    cli("keywords")
    assert told["windows_expand_args"] is False


@pytest.mark.parametrize(("is_pipe", "status"), [(True, 0), (False, 2)])
def test_einval_on_a_pipe_is_a_closed_pipe(posts, on_windows, monkeypatch, is_pipe, status):
    def refuse(*_):
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(output, "write_pieces", refuse)
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "w") as pipe, open("out.txt", "w") as file, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", pipe if is_pipe else file)
        assert windows.is_closed_pipe(OSError(errno.EINVAL, "")) == is_pipe
        try:
            main.tfidf.main(["keywords", "posts"], standalone_mode=False)
            assert status == 0
        except OSError:
            assert status == 2
