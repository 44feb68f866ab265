"""tfidf summarize"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from tfidf_cli.cli import options
from tfidf_cli.cli.help import command
from tfidf_cli.cli.output import Record, View, field_columns_of, flat_view, kept_cells, with_fields
from tfidf_cli.cli.run import started
from tfidf_cli.keyphrases.summaries import Summary


@command("""
tfidf summarize report.pdf -k 5
tfidf summarize posts/ -k 1 -o summaries.csv
""")
@options.options(options.paths, options.top_k("Sentences for each document.", 3), options.printing)
@options.options(options.keep_fields, options.reading, options.analysis, options.ranking, options.running)
def summarize(paths: Sequence[str], top_k: int, **given: Any) -> None:
    """Print each document's most informative sentences."""
    with started(paths, given) as run:
        run.write(map(_record, run.corpus().summaries(top_k)), _view(run.field_columns))


def _record(found: Summary) -> Record:
    return with_fields({"id": found.id, "sentences": found.sentences}, found.fields)


def _view(field_columns: Sequence[str]) -> View:
    def rows(record: Record) -> Iterator[Sequence[Any]]:
        for rank, sentence in enumerate(record["sentences"], 1):
            yield record["id"], rank, sentence, *kept_cells(record, field_columns)

    return flat_view(("id", "rank", "sentence"), rows, field_columns)


def tabulated(found: Sequence[Summary]) -> tuple[Iterable[Record], View]:
    return map(_record, found), _view(field_columns_of(found))
