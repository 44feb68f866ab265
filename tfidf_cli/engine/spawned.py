"""Workers that are new interpreters. They are slow to start, so they wait a little for another pass."""

import multiprocessing
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count
from typing import Any

from tfidf_cli.engine.executor import CannotBeSent, Executor, pickled, unpickled
from tfidf_cli.engine.pool import Submit

_IDLE_SECONDS = 3.0


class SpawnedPool:
    """Threads may share one, and passes may take turns. Each pass's function has a number of its own."""

    def __init__(self, workers: int) -> None:
        self.slots = workers
        self._executor: Executor | None = None
        self._lock = threading.RLock()
        self._numbers, self._passes = count(), set[int]()
        self._idle_timer: threading.Timer | None = None

    @property
    def is_started(self) -> bool:
        return bool(self._executor and self._executor.is_open)

    @contextmanager
    def running(self, work: Callable[[Any], Any]) -> Iterator[Submit]:
        number = next(self._numbers)

        def submit(argument: Any) -> Callable[[], Any]:
            future = executor.submit(_run, number, pickled(argument))
            return partial(executor.result_of, future, partial(work, argument))

        try:
            executor = self._begin_pass(number, pickled(work))
            yield submit
        except BaseException:
            # Nobody wants the jobs that are still running, and Python would wait for them as it exits.
            self._stop_unless_in_use(ended=number)
            raise
        self._end_pass(number)

    def _begin_pass(self, number: int, work: bytes | None) -> Executor:
        with self._lock:
            self._passes.add(number)
            if self._idle_timer:
                self._idle_timer.cancel()
            if not (self._executor and self._executor.is_open):
                barrier = multiprocessing.get_context("spawn").Barrier(self.slots)
                self._executor = Executor(self.slots, "spawn", _keep_barrier, barrier)
                weakref.finalize(self, self._executor.close)
            for _ in range(self.slots):
                self._executor.submit(_learn, number, work, set(self._passes))
            return self._executor

    def _end_pass(self, number: int) -> None:
        with self._lock:
            self._passes.discard(number)
            if not self._passes:
                self._idle_timer = threading.Timer(_IDLE_SECONDS, _stop_if_idle, [weakref.ref(self)])
                self._idle_timer.daemon = True
                self._idle_timer.start()

    def _stop_unless_in_use(self, ended: int | None = None) -> None:
        with self._lock:
            self._passes -= {ended}
            if self._executor and not self._passes:
                self._executor.close()


def _stop_if_idle(reference: "weakref.ref[SpawnedPool]") -> None:
    if pool := reference():
        pool._stop_unless_in_use()


# The rest runs in the workers.

_barrier: Any = None
_work_by_pass: dict[int, Callable[[Any], Any]] = {}


def _keep_barrier(barrier: Any) -> None:
    global _barrier
    _barrier = barrier


def _learn(number: int, work: bytes | None, passes: set[int]) -> None:
    """Waiting at the barrier stops one worker from taking two of these calls, so each worker gets one."""
    try:
        for ended in _work_by_pass.keys() - passes:
            del _work_by_pass[ended]
        _work_by_pass[number] = unpickled(work)
    finally:
        _barrier.wait()


def _run(number: int, argument: bytes | None) -> Any:
    if number not in _work_by_pass:
        raise CannotBeSent
    return _work_by_pass[number](unpickled(argument))
