"""Worker processes on this machine.

The standard library's pools cannot send a job to the worker that already has its data, nor a value to
each worker once. Here each worker has a pipe, and a thread in this process that feeds it.
"""

import gc
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from tfidf_cli.documents import TfidfError
from tfidf_cli.engine import command, memory

_MOST_WORKERS_ON_WINDOWS = 61  # as in the standard library's pool
_CONSTANTS_KEPT = 6
_DIED = "a worker process died (out of memory?); try again with --jobs 1"


@dataclass(eq=False)
class _Call:
    work: Callable[..., Any]
    constants: Sequence[Any]
    payload: Any
    home: Hashable
    future: Future[Any] = field(default_factory=Future)


def local_processes(count: int) -> "LocalProcesses | None":
    """None where no process can be started, as in some sandboxes and in another pool's worker."""
    if multiprocessing.current_process().daemon:
        return None
    pool = LocalProcesses(min(count, _MOST_WORKERS_ON_WINDOWS) if sys.platform == "win32" else count)
    try:
        pool.start()
    except (ImportError, NotImplementedError, OSError):
        pool.close()
        return None
    except BaseException:
        pool.close()
        raise
    return pool


def _start_method() -> str:
    """A fork needs no imports, but is safe only in our own command, and only while it has one thread."""
    with suppress(OSError):
        if command.is_running and sys.platform == "linux" and len(os.listdir("/proc/self/task")) == 1:
            return "fork"
    return "spawn"


class LocalProcesses:
    def __init__(self, count: int) -> None:
        self.slots = count
        self._owner: int | None = os.getpid()  # None once closed
        self._processes: list[Any] = []
        self._calls: list[_Call] = []
        self._homes: dict[Hashable, int] = {}
        self._idle: set[int] = set()
        self._changed = threading.Condition()

    @property
    def is_open(self) -> bool:
        return self._owner == os.getpid()

    def start(self) -> None:
        method = _start_method()
        context: Any = multiprocessing.get_context(method)
        if method == "spawn" and os.name == "posix":
            from multiprocessing import resource_tracker

            resource_tracker.ensure_running()  # starting it later would unblock Ctrl-C
        pipes = []
        for _ in range(self.slots):
            ours, theirs = context.Pipe()
            with theirs, _signals_put_off():
                process = context.Process(target=_serve, args=(theirs,), daemon=True)
                process.start()
                self._processes.append(process)
            pipes.append(ours)
        for number, pipe in enumerate(pipes):  # only now, after the last fork
            threading.Thread(target=self._feed, args=(number, pipe), daemon=True).start()

    def submit(
        self, work: Callable[..., Any], constants: Sequence[Any], payload: Any, home: Hashable
    ) -> Future[Any]:
        call = _Call(work, constants, payload, home)
        with self._changed:
            if not self.is_open:
                raise TfidfError(_DIED)
            self._calls.append(call)
            self._changed.notify_all()
        return call.future

    def close(self) -> None:
        """Workers hold nothing that must be saved."""
        with self._changed:
            if not self.is_open:
                return
            self._owner, calls, self._calls = None, self._calls, []
            self._changed.notify_all()
        for call in calls:
            if call.future.set_running_or_notify_cancel():
                call.future.set_exception(TfidfError(_DIED))
        for process in self._processes:
            process.kill()
        for process in self._processes:
            process.join()

    def _next_call(self, worker: int) -> _Call | None:
        """The oldest that is not at home elsewhere; failing that, the newest of a busy worker's."""
        with self._changed:
            self._idle.add(worker)
            while self.is_open:
                homes = [self._homes.get(call.home, worker) for call in self._calls]
                others = [place for place, home in enumerate(homes) if home not in self._idle]
                if worker not in homes and not others:
                    self._changed.wait()
                    continue
                call = self._calls.pop(homes.index(worker) if worker in homes else others[-1])
                if call.future.set_running_or_notify_cancel():
                    if call.home is not None:
                        self._homes.setdefault(call.home, worker)
                    self._idle.remove(worker)
                    self._changed.notify_all()
                    return call
        return None

    def _feed(self, worker: int, pipe: Any) -> None:
        held: dict[int, Any] = {}  # the worker's constants by id, least recently used first
        with pipe:
            while call := self._next_call(worker):
                try:
                    call.future.set_result(self._exchange(pipe, held, call))
                except BaseException as error:
                    call.future.set_exception(error)

    def _exchange(self, pipe: Any, held: dict[int, Any], call: _Call) -> Any:
        used = {id(value): value for value in call.constants}
        new = {key: value for key, value in used.items() if key not in held}
        kept = dict([item for item in held.items() if item[0] not in used][-_CONSTANTS_KEPT:]) | used
        try:
            message = pickle.dumps((call.work, new, list(kept), [*map(id, call.constants)], call.payload), -1)
        except (pickle.PicklingError, AttributeError, TypeError, RecursionError):
            return call.work(*call.constants, call.payload)  # a program's rows may hold any object
        held.clear()
        held.update(kept)
        try:
            pipe.send_bytes(message)
            answer = pipe.recv_bytes()
        except (EOFError, OSError) as error:
            self.close()
            raise TfidfError(_DIED) from error
        if not answer:
            held.clear()
            return call.work(*call.constants, call.payload)
        result, fault = pickle.loads(answer)
        if fault:
            raise fault
        return result


def _serve(pipe: Any) -> None:
    _follow_parent()
    held: dict[int, Any] = {}
    with suppress(EOFError, OSError):
        while True:
            message = pipe.recv_bytes()
            try:
                work, new, kept, constants, payload = pickle.loads(message)
            except (AttributeError, ImportError):  # an object of a class that only the parent has
                pipe.send_bytes(b"")
                continue
            try:
                held = {key: new[key] if key in new else held[key] for key in kept}
                answer = pickle.dumps((work(*map(held.get, constants), payload), None), -1)
            except Exception as error:
                error.add_note(f"In a worker:\n{traceback.format_exc()}")
                answer = pickle.dumps((None, error), -1)
            pipe.send_bytes(answer)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and exit if it is killed."""

    def exit_after_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(1)

    gc.freeze()  # what a fork inherits is the parent's to finalise
    memory.suit_batches()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=exit_after_parent, daemon=True).start()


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
