"""Worker processes on this machine, as a `Pool` on the standard library's ProcessPoolExecutor."""

import multiprocessing
import os
import pickle
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import count
from multiprocessing import connection
from typing import Any

from tfidf_cli.documents import TfidfError
from tfidf_cli.engine.pool import Submit
from tfidf_cli.engine.process_start import follow_parent, signals_put_off, start_method

_MOST_WORKERS_ON_WINDOWS = 61
_IDLE_SECONDS = 3.0  # Workers wait this long for another pass before they end.
_DIED = "a worker process died (out of memory?); try again with --jobs 1"


def start_processes(workers: int) -> "LocalProcesses | None":
    """It is None where no process can be started, as in some sandboxes and in another pool's worker."""
    if multiprocessing.current_process().daemon:
        return None
    try:
        return LocalProcesses(min(workers, _MOST_WORKERS_ON_WINDOWS) if sys.platform == "win32" else workers)
    except (ImportError, NotImplementedError, OSError):
        return None


class LocalProcesses:
    def __init__(self, workers: int) -> None:
        context = multiprocessing.get_context(start_method())
        self.slots = workers
        self._executor = ProcessPoolExecutor(workers, context, _set_up_worker, (context.Barrier(workers),))
        self._owner: int | None = os.getpid()  # It becomes None when the pool is closed.
        self._lock = threading.RLock()
        self._passes = 0
        self._idle_timer: threading.Timer | None = None
        self._numbers, self._functions_in_use = count(), set[int]()
        try:
            with signals_put_off():  # The executor starts its processes for the first jobs.
                self._tell_every_worker(_keep_functions, {}, set())
        except BaseException:
            self.close()
            raise

    @property
    def is_open(self) -> bool:
        return self._owner == os.getpid()

    def keep_open(self, until: ExitStack) -> bool:
        """Keeps the workers until a little after the stack unwinds.

        It is false if they have ended already.
        """
        with self._lock:
            if self.is_open:
                self._passes += 1
                if self._idle_timer:
                    self._idle_timer.cancel()
                until.callback(self._end_pass)
            return self.is_open

    def _end_pass(self) -> None:
        with self._lock:
            self._passes -= 1
            if self.is_open and not self._passes:
                self._idle_timer = threading.Timer(_IDLE_SECONDS, self._close_if_idle)
                self._idle_timer.daemon = True
                self._idle_timer.start()

    def _close_if_idle(self) -> None:
        with self._lock:
            if not self._passes:
                self.close()

    @contextmanager
    def running(self, work: Callable[[Any], Any]) -> Iterator[Submit]:
        number = next(self._numbers)
        with self._lock:
            self._functions_in_use.add(number)
            self._tell_every_worker(_keep_functions, {number: _pickled(work)}, set(self._functions_in_use))

        def submit(argument: Any) -> Callable[[], Any]:
            future = self._submit(_run_function, number, _pickled(argument))
            return partial(self._result_of, future, partial(work, argument))

        try:
            yield submit
        except BaseException:
            # Nobody wants the jobs that are still running, and Python would wait for them as it exits.
            if self._passes == 1:
                self.close()
            raise
        finally:
            self._functions_in_use.discard(number)

    def _tell_every_worker(self, function: Callable[..., None], *arguments: Any) -> None:
        """The function must end by waiting at the barrier, which stops one worker from taking two calls."""
        for _ in range(self.slots):
            self._submit(function, *arguments)

    def _submit(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        try:
            return self._executor.submit(function, *arguments)
        except NotImplementedError:  # This system cannot start processes.
            raise
        except RuntimeError as error:  # The executor is broken, or has been shut down because it was.
            raise TfidfError(_DIED) from error

    def _result_of(self, future: Future[Any], run_here: Callable[[], Any]) -> Any:
        # The executor misses the death of a worker that was halfway through sending a result.
        while not wait([future], timeout=1).done:
            if connection.wait([process.sentinel for process in self._processes()], timeout=0):
                self.close()
                raise TfidfError(_DIED)
        try:
            return future.result()
        except _CannotBeSent:
            return run_here()
        except BrokenExecutor as error:
            self.close()
            raise TfidfError(_DIED) from error

    def _processes(self) -> list[Any]:
        return list((self._executor._processes or {}).values())

    def close(self) -> None:
        """Kills the workers, which hold nothing that must be saved.

        An executor has no public way to do that before Python 3.14. Its threads would wait for ever on a pipe
        whose worker is gone, so this process's copies of the workers' ends are closed too.
        """
        with self._lock:
            if not self.is_open:
                return
            self._owner = None
            for process in self._processes():
                process.kill()
            executor: Any = self._executor
            for pipe in (executor._call_queue._reader, executor._result_queue._writer):
                with suppress(OSError):
                    pipe.close()
            with suppress(RuntimeError):  # The garbage collector may call this in the executor's own thread.
                self._executor.shutdown()


class _CannotBeSent(Exception):
    """A program's rows may hold any object, even one that cannot reach a worker. Its job then runs here."""


def _pickled(value: Any) -> bytes | None:
    try:
        return pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    except (pickle.PicklingError, AttributeError, TypeError, RecursionError):
        return None


# The rest runs in the workers.

_barrier: Any = None
_functions: dict[int, Callable[[Any], Any]] = {}


def _set_up_worker(barrier: Any) -> None:
    global _barrier
    _barrier = barrier
    follow_parent()


def _keep_functions(new: dict[int, bytes | None], in_use: set[int]) -> None:
    try:
        for number in _functions.keys() - in_use:
            del _functions[number]
        _functions.update({number: _unpickled(data) for number, data in new.items()})
    finally:
        _barrier.wait()


def _run_function(number: int, argument: bytes | None) -> Any:
    if number not in _functions:
        raise _CannotBeSent
    return _functions[number](_unpickled(argument))


def _unpickled(data: bytes | None) -> Any:
    if data is not None:
        with suppress(AttributeError, ImportError):  # Only the parent may have the class of some object.
            return pickle.loads(data)
    raise _CannotBeSent
