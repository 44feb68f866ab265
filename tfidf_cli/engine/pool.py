"""What the engine needs of a set of workers, whether they are local processes or a Dask cluster."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, Protocol

# This starts the work on one argument. It returns a function that waits for the result.
Submit = Callable[[Any], Callable[[], Any]]


class Pool(Protocol):
    slots: int  # This many jobs run at once.

    def running(self, work: Callable[[Any], Any]) -> AbstractContextManager[Submit]:
        """Gives each worker the function only once, because it may hold a whole corpus's statistics."""
