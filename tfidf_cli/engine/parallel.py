"""One ordered map over this process, local processes or a Dask cluster. It knows nothing of text."""

import os
import threading
import weakref
from collections import deque
from collections.abc import Callable, Generator, Hashable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar

if TYPE_CHECKING:
    from tfidf_cli.engine.processes import LocalProcesses

Item = TypeVar("Item")
Context = TypeVar("Context")
Result = TypeVar("Result")

WEIGHT_WORTH_WORKERS = 800_000  # a weight of 1 is the work of analysing one byte
_LOOK_AHEAD = 24  # jobs, at least
_MOST_WEIGHT_AHEAD = 40_000_000
_IDLE_SECONDS = 3.0  # for which local workers wait for another pass
_LIFETIMES = threading.RLock()


class Pending(Protocol):
    def result(self) -> Any: ...

    def cancel(self) -> object: ...


class Pool(Protocol):
    slots: int  # jobs that run at once

    def submit(
        self, work: Callable[..., Any], constants: Sequence[Any], payload: Any, home: Hashable
    ) -> Pending:
        """Run `work(*constants, payload)`. A worker is sent each constant only once."""


@dataclass
class Job(Generic[Context]):
    context: Context  # stays in this process
    payload: Any  # goes to a worker; with None there is nothing to do
    weight: int
    home: Hashable = None  # jobs that share one are best run by the same worker
    urgent: bool = False  # the next job may be long in coming, so do not wait for it
    pending: Pending | None = None


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    """Where a corpus's jobs run. Local processes outlive a pass by a little, for the next to use."""

    def __init__(self, jobs: int = 1, scheduler: str | None = None) -> None:
        self._jobs, self._scheduler = jobs, scheduler
        self._processes: LocalProcesses | None = None
        self._timer: threading.Timer | None = None
        self._passes = 0

    @property
    def worth_starting(self) -> int | None:
        """The weight from which jobs leave this process, or None if they never do."""
        if self._scheduler or (self._processes and self._processes.is_open):
            return 0
        return WEIGHT_WORTH_WORKERS if self._jobs > 1 else None

    def _pool(self) -> AbstractContextManager[Pool | None]:
        if self._scheduler:
            from tfidf_cli.engine.cluster import dask_workers

            return dask_workers(self._scheduler)
        return self._local()

    @contextmanager
    def _local(self) -> Iterator[Pool | None]:
        from tfidf_cli.engine.processes import local_processes

        with _LIFETIMES:
            if self._timer:
                self._timer.cancel()
            if not (self._processes and self._processes.is_open):
                self._processes = local_processes(self._jobs)
                if self._processes:
                    weakref.finalize(self, self._processes.close)
                else:
                    self._jobs = 1
            self._passes += 1
        try:
            yield self._processes
        finally:
            with _LIFETIMES:
                self._passes -= 1
                if self._processes and self._processes.is_open and not self._passes:
                    self._timer = threading.Timer(_IDLE_SECONDS, _close_if_idle, [weakref.ref(self)])
                    self._timer.daemon = True
                    self._timer.start()

    def map(
        self, work: Callable[..., Any], constants: Sequence[Any], jobs: Iterable[Job[Context]]
    ) -> Generator[tuple[Context, Any], None, None]:
        """Each job's context and `work(*constants, payload)`, in order.

        Workers start once the waiting jobs weigh enough; until then this process works.
        """
        waiting: deque[Job[Context]] = deque()
        pool, worth = None, self.worth_starting
        ahead = 0 if worth is None else _LOOK_AHEAD

        def finish() -> tuple[Context, Any]:
            job = waiting.popleft()
            if job.pending:
                return job.context, job.pending.result()
            return job.context, None if job.payload is None else work(*constants, job.payload)

        def weight() -> int:
            return sum(job.weight for job in waiting)

        def cancel() -> None:
            for job in waiting:
                if job.pending:
                    job.pending.cancel()

        with ExitStack() as stack:
            for job in jobs:
                waiting.append(job)
                unsent = [job for job in waiting if job.payload is not None and not job.pending]
                if worth is not None and (not worth or (len(unsent) > 1 and weight() >= worth)):
                    pool, worth = stack.enter_context(self._pool()), None
                    ahead = max(ahead, 3 * pool.slots) if pool else 0
                    stack.callback(cancel)
                if pool:
                    for each in unsent:
                        each.pending = pool.submit(work, constants, each.payload, each.home)
                while waiting and (job.urgent or len(waiting) > ahead or weight() > _MOST_WEIGHT_AHEAD):
                    yield finish()
            while waiting:
                yield finish()


def _close_if_idle(reference: "weakref.ref[Workers]") -> None:
    with _LIFETIMES:
        workers = reference()
        if workers and workers._processes and not workers._passes:
            workers._processes.close()


def threaded_map(work: Callable[[Item], Result], items: Iterable[Item], threads: int) -> Iterator[Result]:
    """For array work, during which NumPy and SciPy let other threads run."""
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
