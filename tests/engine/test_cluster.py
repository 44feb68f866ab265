"""--scheduler against real Dask processes, all on 127.0.0.1."""

import json
import os
import select
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress

import pytest
from samples import COMMAND, assert_refused, many_rows, write_rows

from tfidf_cli.engine import cluster

distributed = pytest.importorskip("distributed")
LOCAL = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]
# A worker that says when its first task starts and never finishes it, so that a kill is surely mid-run.
STALL = (
    "import pathlib, time\nfrom tfidf_cli.engine import cluster\n"
    "cluster._checked = lambda *_: (pathlib.Path('busy').touch(), time.sleep(600))\n"
)


@pytest.fixture
def dask(tmp_path):
    started = []

    def start(*arguments):
        started.append(
            subprocess.Popen(
                [sys.executable, "-m", "dask", *map(str, arguments), *LOCAL],
                env=os.environ | {"DASK_TEMPORARY_DIRECTORY": str(tmp_path)},
                cwd=tmp_path,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
        )
        return started[-1]

    start.started = started
    yield start
    for process in started:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@pytest.fixture
def address(dask, tmp_path):
    file = tmp_path / "scheduler.json"
    scheduler = dask("scheduler", "--port", 0, "--scheduler-file", file)
    while scheduler.poll() is None:
        with suppress(OSError, ValueError):
            return json.loads(file.read_text())["address"]
        time.sleep(0.05)
    pytest.fail("the scheduler did not start")


def test_a_killed_worker_changes_nothing(tfidf, dask, address, tmp_path):
    (tmp_path / "stall.py").write_text(STALL)
    doomed = dask("worker", address, "--nthreads", 1, "--preload", tmp_path / "stall.py")
    dask("worker", address, "--nthreads", 1)
    rows = write_rows(tmp_path / "rows.jsonl", many_rows(1500, sentences=30))
    arguments = ["keywords", str(rows), "-f", "jsonl", "--no-cache"]
    expected = tfidf(*arguments, "-j", 1).stdout
    with distributed.Client(address, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=120)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen([*COMMAND, *arguments, "--scheduler", address], **pipes) as run:
        while not (tmp_path / "busy").exists():
            assert not select.select([run.stdout], [], [], 0.05)[0], (
                run.communicate()[1] or "one worker was idle"
            )
        os.killpg(doomed.pid, signal.SIGKILL)
        assert run.communicate(timeout=120) == (expected, "")
    assert run.returncode == 0


def test_a_lost_scheduler_is_one_line(dask, address, tmp_path):
    (tmp_path / "stall.py").write_text(STALL)
    dask("worker", address, "--nthreads", 1, "--no-nanny", "--preload", tmp_path / "stall.py")
    arguments = ["keywords", str(write_rows(tmp_path / "rows.jsonl", many_rows(5))), "--scheduler", address]
    with subprocess.Popen([*COMMAND, *arguments], stderr=subprocess.PIPE, encoding="utf-8") as run:
        while not (tmp_path / "busy").exists():
            assert run.poll() is None
            time.sleep(0.05)
        dask.started[0].kill()
        message = run.communicate(timeout=120)[1]
    assert (run.returncode, message) == (
        2,
        f"tfidf: lost the connection to the Dask scheduler at {address}\n",
    )


def test_no_worker_and_then_one_of_another_version(tfidf, cli, dask, address, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "_SECONDS_WITHOUT_WORKERS", 0.2)
    assert_refused(cli("keywords", "--scheduler", address, stdin="A kiln."), "no worker")
    (tmp_path / "old.py").write_text("from tfidf_cli import version\nversion.__version__ = '0.0.1'\n")
    dask("worker", address, "--nthreads", 1, "--no-nanny", "--preload", tmp_path / "old.py")
    assert_refused(tfidf("keywords", "--scheduler", address, stdin="A kiln."), "another version", "0.0.1")


def test_an_unreachable_scheduler_is_named(cli, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # ours, and not listening
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        assert_refused(cli("keywords", "--scheduler", address, stdin="A kiln."), address)


def test_a_malformed_address_is_one_line(tfidf):
    assert_refused(
        tfidf("keywords", "--scheduler", "tcp://127.0.0.1:port", stdin="A kiln."), "127.0.0.1:port"
    )
