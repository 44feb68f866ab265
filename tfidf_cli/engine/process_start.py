"""How a worker process starts, so that Ctrl-C is quiet and no worker outlives the run."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager


def follow_parent() -> None:
    """Makes this worker leave Ctrl-C to its parent, and exit if the parent is killed."""

    def exit_after_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(1)

    gc.freeze()  # What a fork inherits, such as the open cache, is for the parent to finalise.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=exit_after_parent, daemon=True).start()


@contextmanager
def signals_put_off() -> Iterator[None]:
    """Ctrl-C and SIGTERM take effect only after the block. A process that starts in it has Ctrl-C blocked."""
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
