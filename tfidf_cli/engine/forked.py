"""Workers that are forked for one pass. They start at once, and see all that this process has in memory."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from typing import Any

from tfidf_cli.engine.executor import Executor, pickled, unpickled
from tfidf_cli.engine.pool import Submit


class ForkedPool:
    def __init__(self, workers: int) -> None:
        self.slots = workers

    @contextmanager
    def running(self, work: Callable[[Any], Any]) -> Iterator[Submit]:
        with closing(Executor(self.slots, "fork", _inherit, work)) as executor:
            # An empty job forks the workers now, so that a failure comes before any real job is taken.
            executor.submit(int)

            def submit(argument: Any) -> Callable[[], Any]:
                future = executor.submit(_run, pickled(argument))
                return partial(executor.result_of, future, partial(work, argument))

            yield submit


# The rest runs in the workers.

_work: Callable[[Any], Any]


def _inherit(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work


def _run(argument: bytes | None) -> Any:
    return _work(unpickled(argument))
