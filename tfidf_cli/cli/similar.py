"""tfidf similar, and tfidf duplicates"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from tfidf_cli.cli import options
from tfidf_cli.cli.help import MAIN, command
from tfidf_cli.cli.options import FILE, option
from tfidf_cli.cli.output import Record, View, field_columns_of, flat_view, kept_cells, with_fields
from tfidf_cli.cli.run import started
from tfidf_cli.documents import TfidfError
from tfidf_cli.vectors.similarity import DUPLICATE_THRESHOLD, Copy, Neighbour, Similar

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
        run.write(map(_record, corpus.similar(top_k, to=to)), _view(run.field_columns))


def _record(found: Similar) -> Record:
    neighbours = [{"id": other.id, "score": other.score, "terms": other.terms} for other in found.similar]
    return with_fields({"id": found.id, "similar": neighbours}, found.fields)


def _view(field_columns: Sequence[str]) -> View:
    def rows(record: Record) -> Iterator[Sequence[Any]]:
        fields = kept_cells(record, field_columns)
        for rank, other in enumerate(record["similar"], 1):
            yield record["id"], rank, other["id"], other["score"], ", ".join(other["terms"]), *fields

    return flat_view(("id", "rank", "similar", "score", "terms"), rows, field_columns)


def tabulated(found: Sequence[Similar]) -> tuple[Iterable[Record], View]:
    return map(_record, found), _view(field_columns_of(found))


def tabulated_neighbours(found: list[Neighbour]) -> tuple[Iterable[Record], View]:
    return tabulated([Similar("-", found, {})])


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
        run.write(_copy_records(groups), _copies_view(run.field_columns))
        if not groups:
            run.note("no near copies")


def _copy_records(groups: Iterable[list[Copy]]) -> Iterator[Record]:
    for number, group in enumerate(groups, 1):
        copies = [with_fields({"id": copy.id, "score": copy.score}, copy.fields) for copy in group]
        yield {"group": number, "documents": copies}


def _copies_view(field_columns: Sequence[str]) -> View:
    def rows(record: Record) -> Iterator[Sequence[Any]]:
        for copy in record["documents"]:
            yield record["group"], copy["id"], copy["score"], *kept_cells(copy, field_columns)

    return flat_view(("group", "id", "score"), rows, field_columns)


def tabulated_copies(groups: Sequence[list[Copy]]) -> tuple[Iterable[Record], View]:
    return _copy_records(groups), _copies_view(field_columns_of([copy for group in groups for copy in group]))
