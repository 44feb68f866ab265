"""tfidf stats build, show, merge and export"""

import os
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from tfidf_cli.cli import options
from tfidf_cli.cli.help import TopicGroup
from tfidf_cli.cli.output import Record, flat_view, text_output
from tfidf_cli.cli.run import Run, started
from tfidf_cli.documents import Problem, TfidfError
from tfidf_cli.statistics.corpus_statistics import CorpusStatistics
from tfidf_cli.statistics.formulas import DEFAULT_IDF
from tfidf_cli.statistics.reading import FORMAT, StatisticsFile
from tfidf_cli.statistics.writing import check_replaceable, recorded

_file = click.argument("file", type=options.FILE)
_target = options.options(options.output("The statistics file to write.", True), options.replace)


@click.group(cls=TopicGroup)
def stats() -> None:
    """Save, inspect, merge and export corpus statistics."""


def _output_of(run: Run) -> str:
    if run.output is None:
        raise TfidfError("statistics are written to a file: give -o stats.json")
    return run.output


def _keep_if_a_path_is_gone(target: str, paths: Sequence[str], problems: Sequence[Problem]) -> None:
    """Statistics of a part must not replace those of the whole. A drive that is not mounted looks empty."""
    faulty = {problem.id for problem in problems}
    for path in paths if os.path.isfile(target) and os.path.getsize(target) else ():
        if path != "-" and (not os.access(path, os.R_OK) or (os.path.isdir(path) and path in faulty)):
            raise TfidfError(f"{target} is left as it was, because {path} could not be read")


@stats.command(epilog="tfidf stats build posts/ -o site.json\ntfidf keywords draft.md --stats site.json")
@options.options(options.paths, _target, options.reading, options.analysis, options.idf_by, options.running)
def build(paths: Sequence[str], replace: bool, **given: Any) -> None:
    """Write a corpus's statistics as JSON.

    Run again on the same paths, it updates the file and analyses only what changed.
    """
    with started(paths, given, FORMAT) as run:
        target = _output_of(run)
        check_replaceable(target, recorded(run.paths), replace)
        corpus = run.corpus()
        statistics = corpus.statistics()
        run.stop_if_nothing_was_read()
        _keep_if_a_path_is_gone(target, run.paths, corpus.ledger.problems)
        statistics.save(target, replace=True)
        run.progress.stop()
        run.note(
            f"{target}: {corpus.ledger.documents:,} documents, {corpus.ledger.analysed:,} newly analysed"
        )


@stats.command(epilog="tfidf stats show site.json -k 20")
@options.options(_file, options.top_k("Commonest words and phrases to list."), options.printing)
def show(top_k: int, **given: Any) -> None:
    """Describe a statistics file, and suggest stop words."""

    def rows(record: Record) -> Iterator[Sequence[Any]]:
        for name, value in record.items():
            if isinstance(value, dict):
                yield from ((name, term, count) for term, count in value.items())
            elif isinstance(value, list):
                yield from ((name, term, None) for term in value)
            else:
                yield name, None, value

    with started((), given, reads_stdin=False) as run:
        overview = CorpusStatistics.of_file(StatisticsFile.read(given["file"])).overview(top_k)
        run.write([asdict(overview)], flat_view(("name", "term", "value"), rows))


@stats.command(
    epilog="tfidf stats merge a.json b.json -o both.json\ntfidf stats merge all.json today.json -o all.json"
)
@click.argument("files", nargs=-1, required=True, type=options.FILE, metavar="FILE...")
@_target
def merge(files: Sequence[Path], replace: bool, **given: Any) -> None:
    """Add up statistics of different documents.

    The files must have been built with the same analysis settings.
    """
    with started((), given, FORMAT, reads_stdin=False) as run:
        target = _output_of(run)
        # Adding to one of the inputs loses nothing.
        CorpusStatistics.merge(files).save(
            target, replace or os.path.realpath(target) in map(os.path.realpath, files)
        )


@stats.command(epilog="tfidf stats export site.json -o idf.txt")
@options.options(_file, options.output("Write to FILE, not to stdout."), options.idf)
def export(idf: str | None, **given: Any) -> None:
    """Write an IDF file that jieba loads."""
    with started((), given, reads_stdin=False) as run:
        text = CorpusStatistics.load(given["file"]).idf_text(idf or DEFAULT_IDF)
        with text_output(run.output) as stream:
            stream.write(text)
