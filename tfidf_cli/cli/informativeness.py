"""tfidf informativeness"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from tfidf_cli.cli import options
from tfidf_cli.cli.help import command
from tfidf_cli.cli.output import Record, View, field_columns_of, flat_view, kept_cells, with_fields
from tfidf_cli.cli.run import started
from tfidf_cli.topics.informativeness import Informativeness


@command("""
tfidf informativeness reviews.csv --keep-field text -o scored.csv
tfidf informativeness new.jsonl --stats reviews.json -f jsonl
""")
@options.options(options.paths, options.printing, options.keep_fields, options.reading, options.analysis)
@options.options(options.stats, options.idf_by, options.running)
def informativeness(paths: Sequence[str], **given: Any) -> None:
    """Score how much each document says for its length.

    Scores run from 0 to 1. Stock phrases and repeated text score low.
    """
    with started(paths, given) as run:
        run.write(map(_record, run.corpus().informativeness()), _view(run.field_columns))


def _record(found: Informativeness) -> Record:
    return with_fields({"id": found.id, "score": found.score, "words": found.words}, found.fields)


def _view(field_columns: Sequence[str]) -> View:
    def rows(record: Record) -> Iterator[Sequence[Any]]:
        yield record["id"], record["score"], record["words"], *kept_cells(record, field_columns)

    return flat_view(("id", "score", "words"), rows, field_columns)


def tabulated(found: Sequence[Informativeness]) -> tuple[Iterable[Record], View]:
    return map(_record, found), _view(field_columns_of(found))
