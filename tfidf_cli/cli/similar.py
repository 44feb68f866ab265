"""tfidf similar, and tfidf duplicates"""

from collections.abc import Iterator, Sequence
from typing import Any

from tfidf_cli.cli import options
from tfidf_cli.cli.help import MAIN, command
from tfidf_cli.cli.options import FILE, option
from tfidf_cli.cli.output import Record, flat_view, kept_cells, with_fields
from tfidf_cli.cli.run import started
from tfidf_cli.documents import TfidfError
from tfidf_cli.vectors.similarity import DUPLICATE_THRESHOLD

_comparing = options.options(
    options.printing,
    options.keep_fields,
    options.reading,
    options.analysis,
    options.weighting,
    options.running,
)


@command("""
tfidf similar posts/ -k 3
cat draft.md | tfidf similar posts/ --to -
""")
@options.options(options.paths, options.top_k("Neighbours for each document."))
@option(
    MAIN, "--to", type=FILE, help="Find the neighbours of this document only, other than itself; - is stdin."
)
@_comparing
def similar(paths: Sequence[str], top_k: int, **given: Any) -> None:
    """Print each document's nearest neighbours, by cosine."""
    with started(paths, given) as run:
        corpus, to = run.corpus(), None
        if given["to"]:
            if str(given["to"]) == "-" and "-" in run.paths:
                raise TfidfError("--to - reads stdin, so give the corpus as files or folders")
            to = run.corpus([str(given["to"])], stats=None, input_format=None, where=None)
        records = (
            with_fields(
                {
                    "id": found.id,
                    "similar": [{"id": n.id, "score": n.score, "terms": n.terms} for n in found.similar],
                },
                found.fields,
            )
            for found in corpus.similar(top_k, to=to)
        )

        def rows(record: Record) -> Iterator[Sequence[Any]]:
            for rank, other in enumerate(record["similar"], 1):
                terms = ", ".join(other["terms"])
                yield (
                    record["id"],
                    rank,
                    other["id"],
                    other["score"],
                    terms,
                    *kept_cells(record, run.keep_fields),
                )

        run.write(records, flat_view(("id", "rank", "similar", "score", "terms"), rows, run.keep_fields))


@command("""
tfidf duplicates archive/
tfidf duplicates rows.jsonl --threshold 0.8 -o copies.csv
""")
@options.paths
@option(
    MAIN,
    "--threshold",
    type=float,
    default=DUPLICATE_THRESHOLD,
    metavar="X",
    help=f"The lowest cosine that links two documents. [default: {DUPLICATE_THRESHOLD}]",
)
@_comparing
def duplicates(paths: Sequence[str], threshold: float, **given: Any) -> None:
    """Print groups of near copies. No file is changed."""
    with started(paths, given) as run:
        groups = run.corpus().duplicates(threshold)
        records = (
            {
                "group": number,
                "documents": [with_fields({"id": c.id, "score": c.score}, c.fields) for c in group],
            }
            for number, group in enumerate(groups, 1)
        )

        def rows(record: Record) -> Iterator[Sequence[Any]]:
            for copy in record["documents"]:
                yield record["group"], copy["id"], copy["score"], *kept_cells(copy, run.keep_fields)

        run.write(records, flat_view(("group", "id", "score"), rows, run.keep_fields))
        if not groups:
            run.note("no near copies")
