"""Workers, hash seeds and the cache never change the output; streams are answered as they arrive."""

import errno
import gc
import json
import multiprocessing
import os
import select
import signal
import struct
import subprocess
import sys
import threading
import time
from functools import partial
from operator import mul
from types import SimpleNamespace

import pytest
from samples import COMMAND, TEXTS, jsonl, many_rows, write_rows

from tfidf_cli import Corpus, TfidfError
from tfidf_cli.engine import collection, executor, intake, spawned, workers


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(intake, "_BATCH_DOCUMENTS", 2)
    monkeypatch.setattr(workers, "WEIGHT_WORTH_WORKERS", 1)


def test_the_same_bytes_whatever_the_jobs_hash_seed_and_cache(tfidf, tmp_path):
    rows = write_rows(tmp_path / "rows.jsonl", many_rows(1200, sentences=30))
    assert rows.stat().st_size > 1.2 * workers.WEIGHT_WORTH_WORKERS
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


@pytest.mark.parametrize(("worth_workers", "has_workers"), [(None, False), (1, True)])
def test_workers_start_only_for_large_input(monkeypatch, worth_workers, has_workers):
    monkeypatch.setattr(intake, "_BATCH_DOCUMENTS", 2)
    monkeypatch.setattr(workers, "WEIGHT_WORTH_WORKERS", worth_workers or workers.WEIGHT_WORTH_WORKERS)
    seen = []
    corpus = Corpus(texts=TEXTS, jobs=2, on_progress=lambda _: seen.extend(multiprocessing.active_children()))
    assert list(corpus.keywords()) == list(Corpus(texts=TEXTS).keywords())
    assert bool(seen) == has_workers
    del corpus
    gc.collect()
    assert not any(process.is_alive() for process in seen)


def test_idle_workers_end_and_start_again_when_needed(small_batches, monkeypatch):
    monkeypatch.setattr(spawned, "_IDLE_SECONDS", 0.05)
    corpus = Corpus(texts=TEXTS, jobs=2)
    first = list(corpus.keywords())
    deadline = time.monotonic() + 30
    while multiprocessing.active_children():
        assert time.monotonic() < deadline
        time.sleep(0.02)
    assert list(corpus.keywords()) == first


def answers(corpus):
    return (
        *map(list, (corpus.keywords(offsets=True), corpus.summaries(), corpus.informativeness())),
        *(corpus.groups(), corpus.statistics(), list(corpus.similar()), corpus.topics()),
        *(corpus.search("kiln"), corpus.tags(), corpus.report(), corpus.evaluate()),
    )


def test_every_feature_runs_in_the_workers(small_batches, monkeypatch):
    rows = [
        row | {"kind": n % 3, "tags": [["kiln"], ["tea"], []][n % 3]} for n, row in enumerate(many_rows(30))
    ]
    expected = answers(Corpus(texts=rows, group_by="kind"))
    # A spawned worker does not see these.
    monkeypatch.setattr(collection, "term_keys", None)
    monkeypatch.setattr(collection.Batch, "candidates", None)
    assert answers(Corpus(texts=rows, group_by="kind", jobs=2)) == expected


def test_a_field_that_cannot_be_sent_is_kept(small_batches, monkeypatch):
    monkeypatch.setitem(globals(), "OnlyHere", type("OnlyHere", (), {"__module__": __name__}))
    for value in (threading.Lock(), globals()["OnlyHere"]()):
        found = Corpus(texts=[{"text": text, "own": value} for text in TEXTS], keep_fields="own", jobs=2)
        assert [each.fields["own"] for each in found.keywords()] == [value] * len(TEXTS)


class Counted:
    pickled = 0

    def __reduce__(self):
        Counted.pickled += 1
        return Counted, ()


def process_id(*_):
    time.sleep(0.01)
    return os.getpid()


def jobs(arguments):
    return (workers.Job(argument, argument, 1) for argument in arguments)


def test_the_function_is_pickled_once_and_every_worker_runs_it(small_batches):
    Counted.pickled = 0
    results = list(workers.Workers(2).map(partial(process_id, Counted()), jobs(range(60))))
    assert [context for context, _ in results] == list(range(60))
    assert len({process for _, process in results} - {os.getpid()}) == 2
    assert Counted.pickled == 1


def test_passes_that_take_turns_keep_their_own_functions(small_batches):
    pool = workers.Workers(2)
    passes = [pool.map(partial(mul, factor), jobs(range(80))) for factor in range(1, 10)]
    found = [[result for _, result in row] for row in zip(*passes, strict=True)]
    assert found == [[number * factor for factor in range(1, 10)] for number in range(80)]


def test_a_pass_that_is_given_up_does_not_wait_for_its_jobs(small_batches):
    pool = workers.Workers(2)
    results = pool.map(time.sleep, jobs([0, 600, 600, 600]))
    next(results)
    results.close()
    assert not multiprocessing.active_children()
    assert [result for _, result in pool.map(abs, jobs([-1, -2]))] == [1, 2]


def test_an_error_in_a_worker_is_the_same_error(small_batches):
    with pytest.raises(TfidfError, match="has no field 'kind'"):
        list(Corpus(texts=[{"text": "A kiln.", "kind": 1}, *TEXTS], idf_by="kind", jobs=2).keywords())


def die_on_three(number):
    return os._exit(1) if number == 3 else number


def die_while_answering(number):
    def send_half(connection, data, *_):
        os.write(connection.fileno(), struct.pack("!i", 1000) + b"half")
        os._exit(1)

    if number == 3:
        multiprocessing.connection.Connection.send_bytes = send_half
    return number


@pytest.mark.parametrize("work", [die_on_three, die_while_answering])
def test_a_dead_worker_is_an_error(small_batches, work):
    with pytest.raises(TfidfError, match="worker process died"):
        list(workers.Workers(2).map(work, jobs(range(20))))
    assert not multiprocessing.active_children()


FORKED_PASS = """
import os, sys
from tfidf_cli import TfidfError
from tfidf_cli.engine import command, workers

def run(work):
    command.is_running = True
    jobs = (workers.Job(number, number, workers.WEIGHT_WORTH_WORKERS) for number in range(20))
    try:
        print([result for _, result in workers.Workers(2).map(work, jobs)])
    except TfidfError as error:
        print(error)

def refuse():
    raise OSError("no more processes")

parent = os.getpid()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks its workers")
@pytest.mark.parametrize(
    ("program", "printed"),
    [
        ("run(lambda number: os.getpid() != parent)", str([True] * 20)),  # No lambda could be sent.
        ("run(lambda number: os._exit(1) if number == 3 else number)", "a worker process died"),
        ("os.fork = refuse; run(lambda number: os.getpid() == parent)", str([True] * 20)),
    ],
)
def test_forked_workers_inherit_the_work_and_may_die_or_fail_to_start(program, printed):
    one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    run = subprocess.run(
        [sys.executable, "-c", FORKED_PASS + program],
        capture_output=True,
        text=True,
        env=one_thread,
        timeout=60,
    )
    assert run.stdout.startswith(printed)
    assert run.stderr == ""


def test_windows_gets_no_more_workers_than_it_allows(monkeypatch):
    monkeypatch.setattr(executor, "sys", SimpleNamespace(platform="win32"))
    assert executor.usable_workers(128) == 61


@pytest.mark.parametrize("fault", [NotImplementedError(), OSError(errno.ENOSYS, "no"), ImportError()])
def test_where_no_process_can_start_this_process_does_the_work(monkeypatch, fault):
    def refuse(*_):
        raise fault

    monkeypatch.setattr(multiprocessing.process.BaseProcess, "start", refuse)
    monkeypatch.setattr(intake, "_BATCH_DOCUMENTS", 2)
    monkeypatch.setattr(workers, "WEIGHT_WORTH_WORKERS", 1)
    assert list(Corpus(texts=TEXTS, jobs=2).keywords()) == list(Corpus(texts=TEXTS).keywords())


@pytest.mark.parametrize(("number", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL)])
def test_workers_end_with_the_command(tmp_path, number, code):
    rows = write_rows(tmp_path / "rows.jsonl", many_rows(1200, sentences=30))
    with subprocess.Popen(
        [*COMMAND, "keywords", rows, "-j", "2"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        run.stdout.readline()  # the rest does not fit in the pipe
        run.send_signal(number)
        # The pipes close only when the workers, which have them too, are gone.
        assert (run.communicate(timeout=60)[1].strip(), run.returncode) == (b"", code)


def test_ctrl_c_while_workers_start_is_quiet(tmp_path):
    # A worker imports the main script before any code of the pool runs, so this one holds it there.
    (tmp_path / "main.py").write_text(
        "import os, pathlib, threading, time\n"
        "if __name__ == '__main__':\n"
        "    from tfidf_cli.__main__ import main\n"
        "    threading.Thread(target=time.sleep, args=[600], daemon=True).start()  # so: no fork\n"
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


@pytest.mark.parametrize(("asked", "megabytes", "started"), [(16, 1, 2), (16, 8, 4), (3, 1000, 3)])
def test_the_size_of_the_input_limits_the_workers(asked, megabytes, started):
    pool = workers.Workers(asked)
    pool.expect(megabytes * 1_000_000)
    assert pool._local_pool().slots == started
