import json
import os
import subprocess
import sys
from dataclasses import dataclass

import pytest


@dataclass
class Finished:
    returncode: int
    stdout: str
    stderr: str

    @property
    def records(self):
        return [json.loads(line) for line in self.stdout.split("\n") if line]


@pytest.fixture(autouse=True)
def cache_dir(tmp_path_factory, monkeypatch):
    """A private cache, outside tmp_path so that it is never among a test's inputs."""
    folder = tmp_path_factory.mktemp("cache") / "tfidf"
    monkeypatch.setenv("TFIDF_CACHE_DIR", str(folder))
    return folder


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
        return Finished(done.returncode, done.stdout.decode(), done.stderr.decode())

    return run
