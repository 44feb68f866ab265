"""Input that can be read only once, and that may fall silent: standard input and pipes."""

import os
import queue
import threading
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

Item = TypeVar("Item")
_PAUSE_SECONDS = 0.05  # When a stream is silent this long, what it has given so far is answered.
_MOST_WAITING = 250


def is_stream(path: str) -> bool:
    if path == "-" or os.path.abspath(path).startswith(("/dev/stdin", "/dev/fd/", "/proc/self/fd/")):
        return True
    return os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))


def with_pauses(items: Iterable[Item]) -> Iterator[Item | None]:
    """The items of a stream, with a None wherever it falls silent."""
    arrived: queue.Queue[tuple[Any, BaseException | None]] = queue.Queue(_MOST_WAITING)

    def read() -> None:
        try:
            for item in items:
                arrived.put((item, None))
            raise StopIteration
        except BaseException as ending:
            arrived.put((None, ending))

    threading.Thread(target=read, daemon=True).start()
    while True:
        try:
            item, ending = arrived.get(timeout=_PAUSE_SECONDS)
        except queue.Empty:
            yield None
            item, ending = arrived.get()
        if isinstance(ending, StopIteration):
            return
        if ending:
            raise ending
        yield item
