"""tfidf informativeness"""

from collections.abc import Iterator, Sequence
from typing import Any

from tfidf_cli.cli import options
from tfidf_cli.cli.help import command
from tfidf_cli.cli.output import Record, flat_view, kept_cells, with_fields
from tfidf_cli.cli.run import started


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
        records = (
            with_fields({"id": found.id, "score": found.score, "words": found.words}, found.fields)
            for found in run.corpus().informativeness()
        )

        def rows(record: Record) -> Iterator[Sequence[Any]]:
            yield record["id"], record["score"], record["words"], *kept_cells(record, run.keep_fields)

        run.write(records, flat_view(("id", "score", "words"), rows, run.keep_fields))
