"""What every command does around its one call into the library."""

import io
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, TypeVar

import click
from click.core import ParameterSource

from tfidf_cli.cli import output
from tfidf_cli.cli.cells import plain
from tfidf_cli.cli.guard import check_output
from tfidf_cli.cli.progress import ProgressBar
from tfidf_cli.corpus import Corpus
from tfidf_cli.documents import Problem, TfidfError
from tfidf_cli.engine.ledger import NothingRead
from tfidf_cli.lexicon import storage
from tfidf_cli.options import Options
from tfidf_cli.readers.short_paths import ShortPaths, leads_outside

if TYPE_CHECKING:
    from tfidf_cli.cli.tables import Screen

FAILED = 2
Item = TypeVar("Item")


def say(message: str) -> None:
    print(f"tfidf: {plain(message)}", file=sys.stderr)


def from_settings_file(option: str) -> bool:
    return click.get_current_context().get_parameter_source(option) == ParameterSource.DEFAULT_MAP


class Run:
    def __init__(self, paths: Sequence[str], given: dict[str, Any]) -> None:
        self.paths, self._given = list(paths), given
        self.output: str | None = None if given.get("output") == "-" else given.get("output")
        self.keep_fields: tuple[str, ...] = tuple(dict.fromkeys(given.get("keep_fields", ())))
        self._quiet = bool(given.get("quiet"))
        self.progress = ProgressBar(not self._quiet)
        self._corpora: list[Corpus] = []
        self._named_paths = [*self.paths, *filter(None, [str(given.get("queries") or "")])]
        self.problems = 0

    def corpus(self, paths: Sequence[str] | None = None, **changes: Any) -> Corpus:
        options = {name: value for name, value in self._given.items() if name in Options.__annotations__}
        options = {name: value for name, value in options.items() if value != ()} | changes
        if not options.get("passages") and from_settings_file("passage_size"):
            del options["passage_size"]  # It is there for the runs that ask for passages.
        corpus = Corpus(
            paths or self.paths, on_problem=self.problem, on_progress=self.progress.update, **options
        )
        self._corpora.append(corpus)
        self._named_paths += paths or ()
        return corpus

    def problem(self, problem: Problem) -> None:
        self.problems += 1
        say(str(problem))

    def note(self, message: str) -> None:
        if not self._quiet:
            say(message)

    def guard(self, target: Any, writes: str = "") -> None:
        values = chain.from_iterable(v if isinstance(v, tuple) else (v,) for v in self._given.values())
        check_output(
            target, self.paths, [value for value in values if isinstance(value, os.PathLike)], writes
        )

    def guard_saved(self, path: str) -> None:
        """Checks the file of --save before the work, so that a refusal wastes none.

        Whether a file that exists may be replaced is for its own format to say.
        """
        if self.output and os.path.realpath(self.output) == os.path.realpath(path):
            raise TfidfError("--save and -o name the same file")
        if not os.path.isfile(path):
            self.guard(path)

    @property
    def format(self) -> str:
        chosen = None if self.output and from_settings_file("format") else self._given.get("format")
        return output.format_for(chosen, self.output)

    @property
    def field_columns(self) -> tuple[str, ...]:
        return output.field_columns(
            self.keep_fields, bool(self._given.get("passages")), self.format == "table"
        )

    def stop_if_nothing_was_read(self) -> None:
        """So that a mistyped path does not replace good output with none."""
        if self.problems and not all(corpus.ledger.documents for corpus in self._corpora):
            raise SystemExit(FAILED)

    def _begun(self, results: Iterable[Item]) -> Iterator[Item]:
        results = iter(results)
        first = list(islice(results, 1))  # the input is found and read before the output exists
        self.stop_if_nothing_was_read()
        if self.output is None and sys.stdout.isatty():
            self.progress.stop()
        return chain(first, results)

    @property
    def _is_live(self) -> bool:
        return self.output is None and bool(self._given.get("stats"))

    def screen(self) -> "Screen":
        """What tables are laid out for."""
        from tfidf_cli.cli.tables import Screen

        return Screen.of(sys.stdout if self.output is None else io.StringIO())

    def write_pieces(self, pieces: Iterable[str], view: output.View) -> None:
        """As `write`, for records that `output.text_of` has turned into text."""
        pieces = self._begun(pieces)
        with output.text_output(self.output, self.format == "csv") as stream:
            output.write_pieces(pieces, view, self.format, stream, self._is_live, bool(self.keep_fields))

    def write(self, records: Iterable[output.Record], view: output.View) -> None:
        file_format, records = self.format, self._begun(records)
        if file_format == "xlsx":
            name = (click.get_current_context().command.name or "results").capitalize()
            notes = output.write_workbook(
                records, view, self.output, name, ShortPaths(filter(leads_outside, self._named_paths))
            )
            self.progress.stop()
            for note in notes:
                say(note)
            return
        if file_format == "parquet":
            from tfidf_cli.cli.frames import write_parquet

            write_parquet(records, view, self.output)
            return
        with output.text_output(self.output, file_format == "csv") as stream:
            output.write(records, view, file_format, stream, self._is_live, bool(self.keep_fields))

    def report_skipped(self) -> None:
        for ledger in (corpus.ledger for corpus in self._corpora):
            for part in ledger.skipped_parts:
                self.note(f"skipped {part}")
            for kind, (count, first) in ledger.hidden.items():
                others = f" and {count - 1:,} more" * (count > 1)
                self.note(f"left out {kind} in {first}{others}; --read-hidden includes what is not shown")
            for note in ledger.notes:
                self.note(note)
            if ledger.skipped and ledger.files_read:
                reasons = ", ".join(f"{count:,} {reason}" for reason, count in sorted(ledger.skipped.items()))
                found, skipped = ledger.files_found, ledger.skipped.total()
                self.note(
                    f"{found:,} files found: {ledger.files_read:,} read, {skipped:,} skipped ({reasons})"
                )


@contextmanager
def started(
    paths: Sequence[str], given: dict[str, Any], writes: str = "", reads_stdin: bool = True
) -> Iterator[Run]:
    if not paths and reads_stdin:
        if sys.stdin is None or sys.stdin.isatty():
            name = click.get_current_context().command_path
            raise TfidfError(
                f"no input: give files or folders, or pipe text in; '{name} --help' has examples"
            )
        paths = ["-"]
    run = Run(paths, given)
    storage.announce = run.note
    # An impossible format is refused before any work is done.
    if "format" in given and run.format == "parquet":
        from tfidf_cli.readers.rows.parquet import require_pyarrow

        require_pyarrow()
    if run.output is not None:
        run.guard(run.output, writes)
    try:
        yield run
    except NothingRead:
        raise SystemExit(FAILED) from None  # the cause has been named
    finally:
        storage.announce = None
        run.progress.stop()
    run.report_skipped()
    if run.problems:
        raise SystemExit(FAILED)
