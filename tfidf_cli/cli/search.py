"""tfidf search"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from tfidf_cli.cli import options
from tfidf_cli.cli.help import command
from tfidf_cli.cli.options import FILE, SCORING, choice, option
from tfidf_cli.cli.output import Record, View, kept_cells, kept_names, with_fields
from tfidf_cli.cli.run import Run, started
from tfidf_cli.documents import Problem, Source, TfidfError
from tfidf_cli.readers import InputFile, ReadOptions, discover, read_sources
from tfidf_cli.search.hits import Hit
from tfidf_cli.search.scoring import SCORINGS
from tfidf_cli.statistics.formulas import K1, B

_NO_MATCH = 1


@command("""
tfidf search "sourdough starter^2" posts/
tfidf search 向量数据库 posts/ --explain
tfidf search --queries queries.jsonl corpus.jsonl -f jsonl
""")
@click.argument("arguments", nargs=-1, type=options.PATH, metavar="QUERY [PATH]...")
@options.options(
    options.top_k("Hits for each query."), options.printing, options.explain, options.keep_fields
)
@option(
    options.READING,
    "--queries",
    type=FILE,
    help="Rows of queries with 'id' and 'text'; every argument is then a PATH.",
)
@choice(SCORING, "--scoring", SCORINGS, "The formula", "bm25")
@option(
    SCORING,
    "--k1",
    type=float,
    default=K1,
    metavar="X",
    help=f"How slowly BM25 tires of repeats. [default: {K1}]",
)
@option(
    SCORING,
    "--b",
    type=float,
    default=B,
    metavar="X",
    help=f"How much BM25 corrects for length. [default: {B}]",
)
@options.options(options.title_weight, options.reading, options.analysis, options.running)
def search(
    arguments: Sequence[str],
    top_k: int,
    explain: bool,
    scoring: str | None,
    k1: float,
    b: float,
    **given: Any,
) -> None:
    """Rank documents for a query.

    word^2 doubles a word's weight. The exit status is 1 if nothing matches.
    """
    if not arguments and not given["queries"]:
        raise TfidfError("give a query and where to look, such as: tfidf search 'solar panel' posts/")
    matched = False
    with started(arguments if given["queries"] else arguments[1:], given) as run:
        if str(given["queries"]) == "-" and "-" in run.paths:
            raise TfidfError("--queries - reads stdin, so give the corpus as files or folders")
        corpus = run.corpus()
        queries = (
            _queries(given["queries"], run) if given["queries"] else [("1", options.typed(arguments[0]))]
        )

        def records() -> Iterator[Record]:
            nonlocal matched
            for query_id, query in queries:
                if given["queries"] and not query.strip():
                    run.problem(Problem(query_id, "the query is empty"))
                    hits = []
                else:
                    hits = corpus.search(query, top_k, scoring=scoring or "bm25", k1=k1, b=b)
                matched = matched or bool(hits)
                yield {"query_id": query_id, "hits": [_entry(hit, explain) for hit in hits]}

        run.write(records(), _view(run.keep_fields, bool(explain), bool(given["queries"])))
    if not matched:
        run.note("no document matches")
        raise SystemExit(_NO_MATCH)


def _queries(path: Path, run: Run) -> Iterator[tuple[str, str]]:
    reading = ReadOptions(input_format="lines" if path.suffix.lower() == ".txt" else None)
    for file in discover([str(path)], reading):
        for row in read_sources(file, reading) if isinstance(file, InputFile) else [file]:
            if isinstance(row, Problem):
                run.problem(row)
            elif isinstance(row, Source):
                if not isinstance(row.content, str):
                    raise TfidfError(
                        f"{path}: --queries takes JSONL, CSV, or a .txt file with one query a line"
                    )
                yield row.id, row.content


def _entry(hit: Hit, explain: bool) -> Record:
    entry = {
        "id": hit.id,
        "score": hit.score,
        "snippet": hit.snippet,
        "title": hit.title,
        "highlights": hit.highlights,
    }
    return with_fields(entry | {"explain": list(map(asdict, hit.explain))} if explain else entry, hit.fields)


def _explained(entry: Record) -> list[str]:
    if "explain" not in entry:
        return []
    line = "{term}: {score:.3g} = tf {tf:.3g} (count {count}) × idf {idf:.3g} (df {df})"
    line += " × {query_weight:.3g} × {norm:.3g}"
    return ["; ".join(line.format_map(match) for match in entry["explain"])]


def _view(keep_fields: Sequence[str], explain: bool, batch: bool) -> View:
    columns = ("query_id", "rank", "id", "score", "snippet", *["explain"] * explain)

    def rows(record: Record) -> Iterator[Sequence[Any]]:
        for rank, hit in enumerate(record["hits"], 1):
            yield (
                record["query_id"],
                rank,
                hit["id"],
                hit["score"],
                hit["snippet"],
                *_explained(hit),
                *kept_cells(hit, keep_fields),
            )

    def table(records: Iterable[Record]) -> Iterator[Any]:
        from tfidf_cli.cli.tables import highlighted, tables

        names = [*["Query"] * batch, "Document", "Score", "Snippet", *["Explanation"] * explain, *keep_fields]
        lines = (
            (*row[:batch], *row[2:4], highlighted(hit["snippet"], hit["highlights"]), *row[5:])
            for record in records
            for hit, row in zip(record["hits"], rows(record), strict=True)
        )
        return tables(names, lines)

    return View((*columns, *kept_names(keep_fields, columns).values()), rows, table)
