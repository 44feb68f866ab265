import io
import json
import os
import re
import signal
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass

import pytest
from samples import POSTS, write_files

from tfidf_cli.analysis.analyzer import open_lexicons
from tfidf_cli.analysis.settings import AnalysisSettings


@dataclass
class Finished:
    returncode: int
    stdout: str
    stderr: str

    @property
    def records(self):
        return [json.loads(line) for line in self.stdout.split("\n") if line]


@pytest.fixture(autouse=True, scope="session")
def lexicon_dir(tmp_path_factory):
    """One folder with the usual lexicons, which all the processes of pytest-xdist share."""
    own = tmp_path_factory.getbasetemp()
    folder = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "lexicons"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TFIDF_LEXICON_DIR", str(folder))
        open_lexicons(AnalysisSettings())
        yield folder


def without_announcements(stderr):
    """Which test is the first to need another lexicon depends on their order."""
    return re.sub(r"tfidf: building the \w+ lexicon; this is done once\n", "", stderr)


@pytest.fixture(autouse=True)
def cache_dir(tmp_path_factory, monkeypatch):
    """A private cache, outside tmp_path so that it is never among a test's inputs."""
    folder = tmp_path_factory.mktemp("cache") / "tfidf"
    monkeypatch.setenv("TFIDF_CACHE_DIR", str(folder))
    return folder


@pytest.fixture(autouse=True)
def buffered_output(monkeypatch):
    """Many containers set this, and it would hide a missing flush."""
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)


@pytest.fixture
def tfidf(tmp_path):
    """Run the real command, in tmp_path. In `env`, None removes a variable."""

    def run(*args, stdin=b"", cwd=None, env=None, **popen):
        variables = {**os.environ, **(env or {})}
        done = subprocess.run(
            [sys.executable, "-m", "tfidf_cli", *map(str, args)],
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            cwd=cwd or tmp_path,
            env={name: str(value) for name, value in variables.items() if value is not None},
            capture_output=True,
            timeout=120,
            **popen,
        )
        return Finished(done.returncode, done.stdout.decode(), without_announcements(done.stderr.decode()))

    return run


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """As `tfidf`, but in this process, for tests that run many commands."""
    from tfidf_cli.cli.main import run as main

    monkeypatch.chdir(tmp_path)

    def run(*args, stdin=b""):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        handler = signal.getsignal(signal.SIGTERM)
        out, err, code = io.StringIO(), io.StringIO(), 0
        with monkeypatch.context() as patch, redirect_stdout(out), redirect_stderr(err):
            patch.setattr(sys, "argv", ["tfidf", *map(str, args)])
            patch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
            try:
                main()
            except SystemExit as ending:
                code = ending.code
        signal.signal(signal.SIGTERM, handler)
        return Finished(code, out.getvalue(), without_announcements(err.getvalue()))

    return run


@pytest.fixture
def posts(tmp_path, monkeypatch):
    """The folder "posts", in the current folder."""
    monkeypatch.chdir(tmp_path)
    return write_files(tmp_path / "posts", POSTS)
