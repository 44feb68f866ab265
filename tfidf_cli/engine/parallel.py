"""One ordered map over this process, local processes or a Dask cluster. It knows nothing of text."""

import gc
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from tfidf_cli.documents import TfidfError

Item = TypeVar("Item")
Context = TypeVar("Context")
Result = TypeVar("Result")
# Gives an executor, or None if there can be none, and how many jobs it runs at once.
Workers = Callable[[], AbstractContextManager[tuple[Executor | None, int]]]

_LOOK_AHEAD = 8  # jobs, at least
_MOST_WEIGHT_AHEAD = 40_000_000
_MOST_WORKERS_ON_WINDOWS = 61  # ProcessPoolExecutor refuses more


@dataclass
class Job(Generic[Context]):
    context: Context  # stays in this process
    payload: list[Any]  # goes to a worker, unless it is empty
    weight: int
    urgent: bool = False  # the next job may be long in coming, so do not wait for it
    future: Future[Any] | None = None


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def ordered_map(
    work: Callable[[list[Any]], list[Result]],
    jobs: Iterable[Job[Context]],
    workers: Workers | None,
    worth_starting: int,
) -> Generator[tuple[Context, list[Result]], None, None]:
    """Workers start once the waiting jobs weigh `worth_starting`; until then this process works."""
    waiting: deque[Job[Context]] = deque()
    executor, ahead = None, _LOOK_AHEAD if workers else 0

    def finish() -> tuple[Context, list[Result]]:
        job = waiting.popleft()
        return job.context, job.future.result() if job.future else job.payload and work(job.payload)

    def weight() -> int:
        return sum(job.weight for job in waiting)

    with ExitStack() as stack:
        for job in jobs:
            waiting.append(job)
            busy = [job for job in waiting if job.payload and not job.future]
            if workers and (not worth_starting or (len(busy) > 1 and weight() >= worth_starting)):
                executor, slots = stack.enter_context(workers())
                workers, ahead = None, max(ahead, 3 * slots) if executor else 0
            for unsent in busy if executor else ():
                assert executor
                unsent.future = executor.submit(work, unsent.payload)
            while waiting and (job.urgent or len(waiting) > ahead or weight() > _MOST_WEIGHT_AHEAD):
                yield finish()
        while waiting:
            yield finish()


@contextmanager
def local_processes(count: int) -> Iterator[tuple[Executor | None, int]]:
    """Spawned on every platform: forking a process that has threads can deadlock."""
    if sys.platform == "win32":
        count = min(count, _MOST_WORKERS_ON_WINDOWS)
    executor = None
    try:
        # Some sandboxes have no semaphores, and each says so in its own way.
        with _signals_put_off(), suppress(ImportError, NotImplementedError, OSError):
            from concurrent.futures import ProcessPoolExecutor
            from multiprocessing import get_context

            executor = ProcessPoolExecutor(count, get_context("spawn"), _follow_parent)
        yield executor and _WholeStarts(executor), count
    except BrokenExecutor as error:
        raise TfidfError("a worker process died (out of memory?); try again with --jobs 1") from error
    finally:
        if executor:
            executor.shutdown(cancel_futures=True)


class _WholeStarts(Executor):
    """A pool starts its workers in `submit`, and one that is interrupted as it starts prints a traceback."""

    def __init__(self, pool: Executor) -> None:
        self._pool = pool

    def submit(self, work: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Future[Any]:
        with _signals_put_off():
            return self._pool.submit(work, *arguments, **keywords)


@contextmanager
def _signals_put_off() -> Iterator[None]:
    """Ctrl-C and SIGTERM take effect after the block. A process started in it has Ctrl-C blocked."""
    arrived: list[int] = []
    try:
        with ExitStack() as restore:
            if threading.current_thread() is threading.main_thread():
                for number in (signal.SIGINT, signal.SIGTERM):
                    if callable(handler := signal.getsignal(number)):
                        restore.callback(signal.signal, number, handler)
                        signal.signal(number, lambda number, _: arrived.append(number))
            if hasattr(signal, "pthread_sigmask"):
                mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
                restore.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
            yield
    finally:
        for put_off in arrived:
            signal.raise_signal(put_off)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and exit if it is killed."""
    from multiprocessing import parent_process

    def exit_after_parent() -> None:
        parent = parent_process()
        assert parent
        parent.join()
        os._exit(1)

    gc.set_threshold(100_000)  # the work makes millions of objects and no cycles
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_after_parent, daemon=True).start()


def threaded_map(work: Callable[[Item], Result], items: Iterable[Item], threads: int) -> Iterator[Result]:
    """For array work, during which NumPy and SciPy let other threads run."""
    if threads == 1:
        yield from map(work, items)
        return
    with ThreadPoolExecutor(threads) as executor:
        waiting: deque[Future[Result]] = deque()
        for item in items:
            waiting.append(executor.submit(work, item))
            if len(waiting) > threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
