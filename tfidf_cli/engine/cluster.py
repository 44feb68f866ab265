"""The workers of a Dask cluster, as a `Pool`."""

import logging
import pickle
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from importlib.metadata import version
from typing import Any

from tfidf_cli.documents import TfidfError
from tfidf_cli.engine.pool import Submit
from tfidf_cli.version import digest_of_code, environment

_CONNECT_SECONDS = 10
_SECONDS_WITHOUT_WORKERS = 30


@contextmanager
def dask_workers(address: str) -> Iterator["_Cluster"]:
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
                client.run(_check_environment, _environment())
            except (ImportError, AttributeError, RuntimeError, TypeError) as error:
                raise TfidfError(f"a Dask worker lacks this version of tfidf-cli ({error})") from error
            yield _Cluster(client)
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


@cache
def _environment() -> dict[str, str]:
    """Workers rank as well as analyse, so all of our code and weights must be the same there."""
    code = digest_of_code(["**/*.py", "**/*.json"])
    return environment() | {"numpy": version("numpy"), "tfidf-cli's code": code}


def _check_environment(expected: dict[str, str]) -> None:
    for name, found in _environment().items():
        if found != expected.get(name):
            raise TfidfError(
                f"a Dask worker has another version of {name}: {found}, not {expected.get(name)}"
            )


def _checked(expected: dict[str, str], argument: Any, work: Callable[[Any], Any]) -> Any:
    _check_environment(expected)  # Every task checks, because a worker may join at any time.
    return work(argument)


def _unpickled(expected: dict[str, str], data: bytes) -> Any:
    _check_environment(expected)
    return pickle.loads(data)


class _Cluster:
    def __init__(self, client: Any) -> None:
        self._client, self.slots = client, sum(client.nthreads().values())

    @contextmanager
    def running(self, work: Callable[[Any], Any]) -> Iterator[Submit]:
        # The function is made by a task, because unlike scattered data that can be done again if workers are
        # lost.
        shared = self._submit(
            partial(_unpickled, _environment(), pickle.dumps(work, pickle.HIGHEST_PROTOCOL))
        )

        def submit(argument: Any) -> Callable[[], Any]:
            return partial(self._result_of, self._submit(partial(_checked, _environment(), argument), shared))

        yield submit

    def _submit(self, call: Callable[..., Any], *needed: Any) -> Any:
        # The argument is hidden in the callable, so that Dask does not search it for the names of tasks.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.submit(call, *needed, pure=False)

    def _result_of(self, task: Any) -> Any:
        """Dask itself would wait for ever once its last worker is gone."""
        while True:
            try:
                return task.result(timeout=2)
            except TimeoutError:
                _wait_for_a_worker(self._client)
