"""tfidf summarize"""

from collections.abc import Iterator, Sequence
from typing import Any

from tfidf_cli.cli import options
from tfidf_cli.cli.help import command
from tfidf_cli.cli.output import Record, flat_view, kept_cells, with_fields
from tfidf_cli.cli.run import started


@command("""
tfidf summarize report.pdf -k 5
tfidf summarize posts/ -k 1 -o summaries.csv
""")
@options.options(options.paths, options.top_k("Sentences for each document.", 3), options.printing)
@options.options(options.keep_fields, options.reading, options.analysis, options.ranking, options.running)
def summarize(paths: Sequence[str], top_k: int, **given: Any) -> None:
    """Print each document's most informative sentences."""
    with started(paths, given) as run:
        found = run.corpus().summaries(top_k)
        records = (with_fields({"id": each.id, "sentences": each.sentences}, each.fields) for each in found)

        def rows(record: Record) -> Iterator[Sequence[Any]]:
            for rank, sentence in enumerate(record["sentences"], 1):
                yield record["id"], rank, sentence, *kept_cells(record, run.keep_fields)

        run.write(records, flat_view(("id", "rank", "sentence"), rows, run.keep_fields))
