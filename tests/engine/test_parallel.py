"""Workers, hash seeds and the cache never change the output; streams are answered as they arrive."""

import concurrent.futures
import errno
import json
import multiprocessing
import os
import select
import signal
import subprocess
import sys
import time
from functools import partial
from types import SimpleNamespace

import pytest
from samples import COMMAND, TEXTS, jsonl, many_rows, write_rows

from tfidf_cli import Corpus, TfidfError
from tfidf_cli.engine import ingest, parallel


def test_the_same_bytes_whatever_the_jobs_hash_seed_and_cache(tfidf, tmp_path):
    rows = write_rows(tmp_path / "rows.jsonl", many_rows(1200, sentences=30))
    assert rows.stat().st_size > 1.2 * ingest._BYTES_WORTH_WORKERS
    arguments = ("keywords", rows, "-f", "jsonl")
    expected = tfidf(*arguments, "-j", 1, "--no-cache", env={"PYTHONHASHSEED": 1})
    assert (len(expected.records), expected.stderr) == (1200, "")
    for seed in (2, 3):  # an empty cache, then a full one
        assert tfidf(*arguments, "-j", 2, env={"PYTHONHASHSEED": seed}) == expected


@pytest.mark.parametrize(
    "command",
    [
        "keywords --group-by folder",
        "search 绿茶kiln --explain",
        "similar",
        "summarize",
        "vectors",
        "report -o -",
    ],
)
def test_no_command_depends_on_the_hash_seed(tfidf, cli, posts, command):
    exact = [] if command.startswith(("vectors", "report")) else ["-f", "json"]
    arguments = (*command.split(), "posts", *exact)
    done = tfidf(*arguments, env={"PYTHONHASHSEED": 12345})
    assert done == cli(*arguments) and done.returncode == 0


@pytest.mark.parametrize(("worth_workers", "workers"), [(None, False), (1, True)])
def test_workers_start_only_for_large_input(monkeypatch, worth_workers, workers):
    monkeypatch.setattr(ingest, "_CHUNK_DOCUMENTS", 2)
    monkeypatch.setattr(ingest, "_BYTES_WORTH_WORKERS", worth_workers or ingest._BYTES_WORTH_WORKERS)
    seen = []
    corpus = Corpus(texts=TEXTS, jobs=2, on_progress=lambda _: seen.extend(multiprocessing.active_children()))
    assert list(corpus.keywords()) == list(Corpus(texts=TEXTS).keywords())
    assert bool(seen) == workers and not multiprocessing.active_children()


def die_on_three(items):
    if items == [3]:
        os._exit(1)
    return items


def test_a_dead_worker_is_an_error():
    tasks = (parallel.Job(number, [number], 1) for number in range(20))
    with pytest.raises(TfidfError, match="worker process died"):
        list(parallel.ordered_map(die_on_three, tasks, partial(parallel.local_processes, 2), 0))


def test_windows_gets_no_more_workers_than_it_allows(monkeypatch):
    monkeypatch.setattr(parallel, "sys", SimpleNamespace(platform="win32"))
    with parallel.local_processes(128) as (_, count):
        assert count == 61


@pytest.mark.parametrize("fault", [NotImplementedError(), OSError(errno.ENOSYS, "no"), ImportError()])
def test_without_semaphores_one_process_does_the_work(monkeypatch, fault):
    def refuse(*_):
        raise fault

    monkeypatch.setattr(concurrent.futures, "ProcessPoolExecutor", refuse)
    monkeypatch.setattr(ingest, "_CHUNK_DOCUMENTS", 2)
    monkeypatch.setattr(ingest, "_BYTES_WORTH_WORKERS", 1)
    assert list(Corpus(texts=TEXTS, jobs=2).keywords()) == list(Corpus(texts=TEXTS).keywords())


def test_ctrl_c_while_workers_start_is_quiet(tmp_path):
    # A worker imports the main script before any code of the pool runs, so this one holds it there.
    (tmp_path / "main.py").write_text(
        "import os, pathlib, time\n"
        "if __name__ == '__main__':\n"
        "    from tfidf_cli.__main__ import main\n"
        "    main()\n"
        "else:\n"
        "    pathlib.Path('starting').touch()\n"
        "    while not os.path.exists('sent'): time.sleep(0.01)\n"
    )
    write_rows(tmp_path / "rows.jsonl", many_rows(1200, sentences=30))
    with subprocess.Popen(
        [sys.executable, "main.py", "keywords", "rows.jsonl", "-j", "2"],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # background jobs ignore it
    ) as run:
        while not (tmp_path / "starting").exists():
            assert run.poll() is None
            time.sleep(0.01)
        os.killpg(run.pid, signal.SIGINT)  # as a terminal does
        (tmp_path / "sent").touch()
        assert (run.communicate(timeout=60)[1].strip(), run.returncode) == (b"", 130)


@pytest.mark.parametrize("command", ["keywords", "summarize"])
def test_piped_rows_are_answered_as_they_arrive(cli, posts, command):
    cli("stats", "build", "posts", "-o", "s.json")
    arguments = [command, "--stats", "s.json", "-f", "jsonl"]
    rows = [{"text": text} for text in TEXTS]
    with subprocess.Popen([*COMMAND, *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as run:
        for row, expected in zip(rows, cli(*arguments, stdin=jsonl(rows)).records, strict=True):
            run.stdin.write(jsonl([row]).encode())
            run.stdin.flush()
            assert select.select([run.stdout], [], [], 60)[0], "it waits for the end of the input"
            assert json.loads(run.stdout.readline()) == expected
    assert run.returncode == 0
