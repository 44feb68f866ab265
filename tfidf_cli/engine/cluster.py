"""Dask workers as an executor for `parallel.ordered_map`."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

from tfidf_cli.documents import TfidfError
from tfidf_cli.version import environment

_CONNECT_SECONDS = 10
_SECONDS_WITHOUT_WORKERS = 30


@contextmanager
def dask_workers(address: str) -> Iterator[tuple[Executor, int]]:
    try:
        from distributed import Client, KilledWorker
        from distributed.comm import get_address_host_port
    except ImportError as error:
        raise TfidfError("--scheduler needs Dask: install tfidf-cli with its [cluster] extra") from error
    with _without_dask_logs():
        try:
            # A Client that fails on the address prints a traceback as it is collected.
            get_address_host_port(address)
            client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, ImportError) as error:
            raise TfidfError(f"cannot reach a Dask scheduler at {address}") from error
        try:
            _wait_for_a_worker(client)
            try:
                client.run(_check_environment, environment())
            except (ImportError, AttributeError, RuntimeError, TypeError) as error:
                raise TfidfError(f"a Dask worker lacks this version of tfidf-cli ({error})") from error
            yield _CheckedExecutor(client), sum(client.nthreads().values())
        except Exception as error:
            # A client without its scheduler raises errors of many types, depending on the call.
            if client.status != "running":
                raise TfidfError(f"lost the connection to the Dask scheduler at {address}") from error
            if isinstance(error, KilledWorker | CancelledError | OSError):
                raise TfidfError(f"the Dask cluster at {address} failed: {str(error)[:200]}") from error
            raise
        finally:
            client.close()


@contextmanager
def _without_dask_logs() -> Iterator[None]:
    """Dask logs the faults that it also raises, and gives some of its loggers levels of their own."""
    with ExitStack() as restore:
        for name in list(logging.root.manager.loggerDict):
            if name.partition(".")[0] == "distributed":
                logger = logging.getLogger(name)
                restore.callback(logger.setLevel, logger.level)
                logger.setLevel(logging.CRITICAL + 1)
        yield


def _wait_for_a_worker(client: Any) -> None:
    try:
        client.wait_for_workers(1, timeout=_SECONDS_WITHOUT_WORKERS)
    except TimeoutError as error:
        raise TfidfError(
            f"the Dask scheduler has had no worker for {_SECONDS_WITHOUT_WORKERS} seconds"
        ) from error


def _check_environment(expected: dict[str, str]) -> None:
    for name, version in environment().items():
        if version != expected.get(name):
            raise TfidfError(
                f"a Dask worker has another version of {name}: {version}, not {expected.get(name)}"
            )


def _checked(expected: dict[str, str], work: Callable[..., Any], *arguments: Any) -> Any:
    _check_environment(expected)  # in every task, since a worker may join at any time
    return work(*arguments)


class _WatchedFuture(Future[Any]):
    """Dask would wait for ever once its last worker is gone."""

    def __init__(self, client: Any, task: Any) -> None:
        super().__init__()
        self._client, self._task = client, task

    def result(self, timeout: float | None = None) -> Any:
        while True:
            try:
                return self._task.result(timeout=2)
            except TimeoutError:
                _wait_for_a_worker(self._client)


class _CheckedExecutor(Executor):
    def __init__(self, client: Any) -> None:
        self._client = client

    def submit(self, work: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Future[Any]:
        # One opaque callable, so that Dask does not search the payload for keys. Pure tasks could be stale.
        call = partial(_checked, environment(), work, *arguments)
        return _WatchedFuture(self._client, self._client.submit(call, pure=False))
