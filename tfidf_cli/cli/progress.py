"""A progress bar on stderr, for long runs on a terminal."""

import sys
import time
from typing import Any

from tfidf_cli.engine.ledger import Ledger

_PATIENCE_SECONDS = 0.7


class ProgressBar:
    def __init__(self, wanted: bool) -> None:
        self._wanted = wanted and sys.stderr.isatty()
        self._due = time.monotonic() + _PATIENCE_SECONDS
        self._bar: Any = None

    def update(self, ledger: Ledger) -> None:
        if not self._wanted or time.monotonic() < self._due:
            return
        if self._bar is None:
            from rich.console import Console
            from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

            columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
            # A thread that refreshed the bar would make it unsafe to fork workers for the next pass.
            self._bar = Progress(
                *columns,
                console=Console(stderr=True),
                transient=True,
                auto_refresh=False,
                redirect_stdout=False,
            )
            self._task = self._bar.add_task("", total=None)
            self._bar.start()
        if ledger.scored:
            self._bar.update(
                self._task, description="Scoring", completed=ledger.scored, total=ledger.documents
            )
        else:
            self._bar.update(
                self._task, description="Reading", completed=ledger.documents, total=ledger.expected
            )
        self._bar.refresh()

    def stop(self) -> None:
        self._wanted = False
        if self._bar is not None:
            self._bar.stop()
