"""tfidf similar, and tfidf duplicates"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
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
tfidf similar site/ -k 3 --min-score 0.1 -o site/data/related.json
cat draft.md | tfidf similar posts/ --to -
""")
@options.options(options.paths, options.top_k("Neighbours for each document."))
@option(
    MAIN, "--to", type=FILE, help="Find the neighbours of this document only, other than itself; - is stdin."
)
@option(MAIN, "--min-score", type=float, metavar="X", help="Leave out neighbours whose cosine is lower.")
@_comparing
def similar(paths: Sequence[str], top_k: int, **given: Any) -> None:
    """List similar documents, such as related posts.

    Of a static site, only the published posts count.
    """
    with started(paths, given) as run:
        corpus, to = run.corpus(), None
        if given["to"]:
            if str(given["to"]) == "-" and "-" in run.paths:
                raise TfidfError("--to - reads stdin, so give the corpus as files or folders")
            to = run.corpus([str(given["to"])], stats=None, input_format=None, where=None)
        found = iter(corpus.similar(top_k, to=to, min_score=given["min_score"]))
        first = list(islice(found, 1))
        # A draft from elsewhere has no path of its own, but its neighbours do.
        run.write(map(_record, chain(first, found)), _view(run.field_columns, _is_of_site(first)))


def _is_of_site(found: Sequence[Similar]) -> bool:
    return any(each.path or any(other.path for other in each.similar) for each in found)


def _record(found: Similar) -> Record:
    neighbours = [
        {"id": other.id, "score": other.score, "terms": other.terms, "title": other.title} | _path(other)
        for other in found.similar
    ]
    return with_fields({"id": found.id, "similar": neighbours} | _path(found), found.fields)


def _path(found: Similar | Neighbour) -> Record:
    return {"path": found.path} if found.path else {}


def _view(field_columns: Sequence[str], is_of_site: bool) -> View:
    """A site's columns come after any kept fields, so that those keep their places."""
    more = ("similar_title", "similar_path") * is_of_site

    def rows(record: Record) -> Iterator[Sequence[Any]]:
        fields = kept_cells(record, field_columns)
        for rank, other in enumerate(record["similar"], 1):
            yield record["id"], rank, other["id"], other["score"], ", ".join(other["terms"]), *fields

    def all_rows(record: Record) -> Iterator[Sequence[Any]]:
        for row, other in zip(rows(record), record["similar"], strict=True):
            yield *row, other["title"], other.get("path", "")

    view = flat_view(("id", "rank", "similar", "score", "terms"), rows, field_columns)
    return replace(view, columns=(*view.columns, *more), rows=all_rows) if more else view


def tabulated(found: Sequence[Similar]) -> tuple[Iterable[Record], View]:
    return map(_record, found), _view(field_columns_of(found), _is_of_site(found))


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
