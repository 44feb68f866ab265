"""One ordered map, over this process, local processes or a Dask cluster. It knows nothing of text."""

import math
import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from tfidf_cli.engine import command
from tfidf_cli.engine.pool import Pool, Submit

if TYPE_CHECKING:
    from tfidf_cli.engine.spawned import SpawnedPool

Item = TypeVar("Item")
Context = TypeVar("Context")
Result = TypeVar("Result")

WEIGHT_WORTH_WORKERS = 800_000  # Less work than this is done sooner than processes can be started.
# Workers grow as the square root of the input, so 8 MB get 4 and 128 MB get 16.
_BYTES_FOR_ONE_WORKER = 500_000
# Jobs are started ahead of the one that is waited for, so that a slow one leaves no worker idle. Each worker
# has at least two, and more while they weigh little, because every job that is started takes memory.
_FEWEST_JOBS_EACH, _MOST_JOBS_EACH = 2, 12
_WEIGHT_EACH = 1_500_000


@dataclass
class Job(Generic[Context]):
    context: Context  # This stays in this process, and is returned with the result.
    argument: Any  # This goes to a worker. With None, there is nothing to do and the result is None.
    weight: int  # A weight of 1 is the work of analysing one byte.
    is_urgent: bool = False  # The next job may be long in coming, so this one must not wait for it.


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    """Where the jobs of one corpus run."""

    def __init__(
        self, count: int = 1, scheduler: str | None = None, before_starting: Callable[[], None] | None = None
    ) -> None:
        self._count, self._scheduler, self._before_starting = count, scheduler, before_starting
        self._spawned: SpawnedPool | None = None

    def expect(self, input_bytes: int) -> None:
        """Each worker takes about 100 MB, so a small input gets only the few that it can keep busy."""
        self._count = min(self._count, max(math.isqrt(input_bytes // _BYTES_FOR_ONE_WORKER), 2))

    @property
    def see_our_memory(self) -> bool:
        """Whether the next pass's function can hold large data without any of it being sent."""
        return not self._scheduler and (self._count == 1 or command.may_fork())

    def map(
        self, work: Callable[[Any], Any], jobs: Iterable[Job[Context]]
    ) -> Generator[tuple[Context, Any], None, None]:
        """Each job's context and `work(argument)`, in order."""
        jobs = iter(jobs)
        # This process works until enough jobs are waiting at once to be worth the start of workers.
        waiting: deque[Job[Context]] = deque()
        for job in jobs:
            waiting.append(job)
            if self._is_worth_a_pool(waiting):
                with ExitStack() as stack:
                    if started := self._start(work, stack):
                        yield from _on_pool(*started, waiting, jobs)
                        return
            while waiting and (job.is_urgent or self._count == 1 or len(waiting) > 2 * _MOST_JOBS_EACH):
                yield _run_here(work, waiting.popleft())
        while waiting:
            yield _run_here(work, waiting.popleft())

    def _is_worth_a_pool(self, waiting: deque[Job[Context]]) -> bool:
        if self._scheduler or (self._spawned and self._spawned.is_started):
            return True
        weights = [job.weight for job in waiting if job.argument is not None]
        return self._count > 1 and len(weights) > 1 and sum(weights) >= WEIGHT_WORTH_WORKERS

    def _start(self, work: Callable[[Any], Any], stack: ExitStack) -> tuple[Submit, int] | None:
        """Returns how to start a job, and how many run at once.

        It is None where no process can be started.
        """
        if self._scheduler:
            from tfidf_cli.engine.cluster import dask_workers

            cluster = stack.enter_context(dask_workers(self._scheduler))
            return stack.enter_context(cluster.running(work)), cluster.slots
        from multiprocessing import current_process

        from tfidf_cli.engine.executor import CANNOT_START

        if not current_process().daemon:  # Another pool's worker may have no children.
            if self._before_starting:
                self._before_starting()
            with suppress(*CANNOT_START):
                pool = self._local_pool()
                return stack.enter_context(pool.running(work)), pool.slots
        self._count = 1
        return None

    def _local_pool(self) -> Pool:
        from tfidf_cli.engine.executor import usable_workers
        from tfidf_cli.engine.forked import ForkedPool
        from tfidf_cli.engine.spawned import SpawnedPool

        if command.may_fork():
            return ForkedPool(self._count)
        self._spawned = self._spawned or SpawnedPool(usable_workers(self._count))
        return self._spawned


def _run_here(work: Callable[[Any], Any], job: Job[Context]) -> tuple[Context, Any]:
    return job.context, None if job.argument is None else work(job.argument)


def _on_pool(
    submit: Submit, slots: int, waiting: deque[Job[Context]], later: Iterator[Job[Context]]
) -> Iterator[tuple[Context, Any]]:
    started: deque[tuple[Context, int, Callable[[], Any]]] = deque()

    def is_far_enough_ahead() -> bool:
        jobs_each, weight_each = len(started) / slots, sum(weight for _, weight, _ in started) / slots
        return jobs_each > _MOST_JOBS_EACH or (jobs_each > _FEWEST_JOBS_EACH and weight_each > _WEIGHT_EACH)

    while job := waiting.popleft() if waiting else next(later, None):
        started.append((job.context, job.weight, _nothing if job.argument is None else submit(job.argument)))
        while started and (job.is_urgent or is_far_enough_ahead()):
            context, _, result = started.popleft()
            yield context, result()
    while started:
        context, _, result = started.popleft()
        yield context, result()


def _nothing() -> None:
    return None


def threaded_map(work: Callable[[Item], Result], items: Iterable[Item], threads: int) -> Iterator[Result]:
    """An ordered map for array work, during which NumPy and SciPy let other threads run."""
    if threads == 1:
        yield from map(work, items)
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    with ThreadPoolExecutor(threads) as executor:
        waiting: deque[Future[Result]] = deque()
        for item in items:
            waiting.append(executor.submit(work, item))
            if len(waiting) > threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
