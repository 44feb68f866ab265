"""The standard library's ProcessPoolExecutor, whose workers can here be killed and cannot die unnoticed."""

import multiprocessing
import os
import pickle
import sys
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, wait
from contextlib import suppress
from multiprocessing import connection
from typing import Any

from tfidf_cli.documents import TfidfError
from tfidf_cli.engine.process_start import follow_parent, signals_put_off

# These are what a system raises if it cannot start processes, as some sandboxes cannot.
CANNOT_START = (ImportError, NotImplementedError, OSError)
_MOST_WORKERS_ON_WINDOWS = 61
_DIED = "a worker process died (out of memory?); try again with --jobs 1"


class CannotBeSent(Exception):
    """A program's rows may hold any object, even one that cannot reach a worker. Its job then runs here."""


def usable_workers(wanted: int) -> int:
    return min(wanted, _MOST_WORKERS_ON_WINDOWS) if sys.platform == "win32" else wanted


class Executor:
    def __init__(self, workers: int, method: str, set_up: Callable[[Any], None], argument: Any) -> None:
        """`method` is "fork" or "spawn". Each worker calls `set_up(argument)` as it starts."""
        context = multiprocessing.get_context(method)
        self._executor: Any = ProcessPoolExecutor(workers, context, _start_worker, (set_up, argument))
        self._owner: int | None = os.getpid()  # It becomes None when the workers are stopped.

    @property
    def is_open(self) -> bool:
        """It is false in a process that was forked from the owner."""
        return self._owner == os.getpid()

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        try:
            with signals_put_off():  # The executor starts its processes for the first jobs.
                return self._executor.submit(function, *arguments)
        except CANNOT_START:
            self.close()
            raise
        except RuntimeError as error:  # The executor is broken, or has been stopped because it was.
            raise TfidfError(_DIED) from error

    def result_of(self, future: Future[Any], run_here: Callable[[], Any]) -> Any:
        # The executor misses the death of a worker that was halfway through sending a result.
        while not wait([future], timeout=1).done:
            if connection.wait([process.sentinel for process in self._processes()], timeout=0):
                self.close()
                raise TfidfError(_DIED)
        try:
            return future.result()
        except CannotBeSent:
            return run_here()
        except BrokenExecutor as error:
            self.close()
            raise TfidfError(_DIED) from error

    def close(self) -> None:
        """Kills the workers, which hold nothing that must be saved.

        An executor has no public way to do that before Python 3.14. Its threads would wait for ever on a pipe
        whose worker is gone, so this process's copies of the workers' ends are closed too.
        """
        if not self.is_open:
            return
        self._owner = None
        self._executor._result_queue._writer.close()
        # Later versions close this pipe in their own thread, and closing it twice at once is an error.
        if sys.version_info < (3, 11, 5):
            with suppress(OSError):
                self._executor._call_queue._reader.close()
        for process in self._processes():
            process.kill()
        with suppress(RuntimeError):  # The garbage collector may call this in the executor's own thread.
            self._executor.shutdown()

    def _processes(self) -> list[Any]:
        return list((self._executor._processes or {}).values())


def pickled(value: Any) -> bytes | None:
    """The executor would break on a value that cannot be pickled or unpickled, so we do both ourselves."""
    try:
        return pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    except (pickle.PicklingError, AttributeError, TypeError, RecursionError):
        return None


def unpickled(data: bytes | None) -> Any:
    if data is not None:
        with suppress(AttributeError, ImportError):  # Only the parent may have the class of some object.
            return pickle.loads(data)
    raise CannotBeSent


def _start_worker(set_up: Callable[[Any], None], argument: Any) -> None:
    follow_parent()
    set_up(argument)
