"""tfidf search"""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from tfidf_cli.cli import options
from tfidf_cli.cli.help import TopicCommand
from tfidf_cli.cli.options import FILE, SCORING, choice, option
from tfidf_cli.cli.output import (
    FORMATS,
    PLACE,
    Record,
    View,
    field_columns_of,
    kept_cells,
    place_of,
    with_fields,
)
from tfidf_cli.cli.run import Run, say, started
from tfidf_cli.documents import Problem, Source, TfidfError
from tfidf_cli.fields.labels import HeadingPath, kept_names
from tfidf_cli.readers import InputFile, Note, ReadOptions, discover, read_sources, read_text
from tfidf_cli.readers.decoding import decode
from tfidf_cli.search.fusion import FUSE_WEIGHT, HitsFile
from tfidf_cli.search.hits import Hit
from tfidf_cli.search.scoring import SCORINGS
from tfidf_cli.statistics.formulas import K1, B

_NO_MATCH = 1
_PLACE_COLUMNS = ("heading", "lines", "page")
_EXAMPLES = """
tfidf search '"sourdough starter" rye^2 -pizza' posts/
tfidf search 向量数据库 posts/ --scoring hybrid --explain
tfidf search 'install* AND (windows OR macos)' manuals/ --passages -f jsonl
tfidf search --queries queries.jsonl corpus.jsonl --fuse theirs.jsonl -f jsonl
"""
# '-snake python' and -40, but not the short options '-k 3' and '-omy hits.csv'.
_IS_DASHED_QUERY = re.compile(
    r"""-\d.*|-["“「].*|(?!-[a-z]\s\S+$|-o.*\.\w+$)-+[^\s=]*\s.*""", re.DOTALL
).fullmatch
_IS_DASHED_WORD = re.compile(rf"(?!-f(?:{'|'.join(FORMATS)})$)-[^\W\d_]{{2,}}").fullmatch


class _SearchCommand(TopicCommand):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Tells a query's dash from an option's: -oak must not write a file named "ak"."""
        take_values = {
            name
            for param in self.params
            if isinstance(param, click.Option) and not param.is_flag
            for name in param.opts
        }
        args = list(args)
        for place, argument in enumerate(args[: args.index("--")] if "--" in args else args):
            if ctx.resilient_parsing or (place and args[place - 1] in take_values):
                continue
            if _IS_DASHED_QUERY(argument):
                args[place] = " " + argument
            elif _IS_DASHED_WORD(argument):
                raise TfidfError(
                    f"{argument} is not an option; to exclude it, quote the whole query: 'words {argument}'"
                )
        return super().parse_args(ctx, args)


@click.command(
    cls=_SearchCommand,
    epilog=_EXAMPLES,
    common="--top-k --format --output --passages --where --include --exclude --queries --scoring --explain",
)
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
@option(
    SCORING,
    "--fuse",
    type=FILE,
    help="Blend our ranking with another engine's hits, given as a TREC run or as our JSONL.",
)
@option(
    SCORING,
    "--fuse-weight",
    type=click.FloatRange(0, 1),
    default=FUSE_WEIGHT,
    metavar="W",
    help=f"The share of the score that comes from --fuse, from 0 to 1. [default: {FUSE_WEIGHT}]",
)
@options.options(options.title_weight, options.reading, options.analysis, options.running)
def search(
    arguments: Sequence[str],
    top_k: int,
    explain: bool,
    scoring: str | None,
    k1: float,
    b: float,
    fuse_weight: float,
    **given: Any,
) -> None:
    """Rank documents for a query.

    "A phrase" is required, -word and -"a phrase" are excluded, and word^2 doubles a word's weight.
    AND, OR and NOT in capitals combine words, and prefix* finds every word that starts so.
    The exit status is 1 if nothing matches.
    """
    if not arguments and not given["queries"]:
        raise TfidfError("give a query and where to look, such as: tfidf search 'solar panel' posts/")
    matched = False
    with started(arguments if given["queries"] else arguments[1:], given) as run:
        readers = [f"--{name} -" for name in ("queries", "fuse") if str(given[name]) == "-"]
        if len(readers) + ("-" in run.paths) > 1:
            raise TfidfError(f"{readers[0]} reads stdin, so give the other input as files or folders")
        theirs = _hits_file(given["fuse"], bool(given["queries"])) if given["fuse"] else None
        corpus = run.corpus()
        queries = (
            _queries(given["queries"], run) if given["queries"] else [("1", options.typed(arguments[0]))]
        )

        def hits_of(query_id: str, query: str) -> list[Hit]:
            fuse = theirs.of(query_id) if theirs else None
            if given["queries"] and not query.strip():
                run.problem(Problem(query_id, "the query is empty"))
                return []
            hits = corpus.search(
                query, top_k, scoring=scoring or "bm25", k1=k1, b=b, fuse=fuse, fuse_weight=fuse_weight
            )
            for note in hits.notes:
                run.note(f"{query_id}: {note}" if given["queries"] else note)
            if theirs:
                theirs.unknown_ids |= dict.fromkeys(hits.unknown_ids)
            return hits

        def records() -> Iterator[Record]:
            nonlocal matched
            for query_id, query in queries:
                hits = hits_of(query_id, query)
                matched = matched or bool(hits)
                yield {"query_id": query_id, "hits": [hit_record(hit, explain) for hit in hits]}

        run.write(records(), _view(run.field_columns, bool(explain), bool(given["queries"])))
        for note in theirs.notes() if theirs else ():
            say(note)
    if not matched:
        run.note("no document matches")
        raise SystemExit(_NO_MATCH)


def _hits_file(path: Path, batch: bool) -> HitsFile:
    if str(path) == "-":
        return HitsFile(decode(sys.stdin.buffer.read(), None), "stdin", batch)
    return HitsFile(read_text(path), str(path), batch)


def _queries(path: Path, run: Run) -> Iterator[tuple[str, str]]:
    reading = ReadOptions(input_format="lines" if path.suffix.lower() == ".txt" else None)
    for file in discover([str(path)], reading):
        for row in read_sources(file, reading) if isinstance(file, InputFile) else [file]:
            if isinstance(row, Problem):
                run.problem(row)
            elif isinstance(row, Note):
                run.note(f"{row.id}: {row.text or 'left out ' + ' and '.join(row.hidden)}")
            elif isinstance(row, Source):
                if not isinstance(row.content, str):
                    raise TfidfError(
                        f"{path}: --queries takes JSONL, CSV, or a .txt file with one query a line"
                    )
                yield row.id, row.content


def hit_record(hit: Hit, explain: bool = False) -> Record:
    entry: Record = {
        "id": hit.id,
        "score": hit.score,
        "snippet": hit.snippet,
        "title": hit.title,
        "highlights": hit.highlights,
    }
    if explain:
        entry["explain"] = list(map(asdict, hit.explain))
    if hit.text is not None:  # A passage has its citation among its fields.
        return with_fields(entry | {"text": hit.text}, hit.fields)
    place = {"heading": HeadingPath(hit.heading), "lines": hit.lines, "page": hit.page}
    return with_fields(
        entry,
        hit.fields
        | {name: value for name, value in place.items() if value is not None and name not in hit.fields},
    )


def tabulated(hits: Sequence[Hit]) -> tuple[Iterable[Record], View]:
    return [{"query_id": "1", "hits": list(map(hit_record, hits))}], _view(
        field_columns_of(hits), False, False
    )


def _explained(entry: Record) -> list[str]:
    if "explain" not in entry:
        return []
    line = "{term}: {score:.3g} = tf {tf:.3g} (count {count}) × idf {idf:.3g} (df {df})"
    line += " × {query_weight:.3g} × {norm:.3g}"
    blended = "{term}: {score:.3g} = {tf:.3g} × {query_weight:.3g} × {norm:.3g}"  # LSA or --fuse: no df
    return ["; ".join((line if match["df"] else blended).format_map(match) for match in entry["explain"])]


def _view(keep_fields: Sequence[str], explain: bool, batch: bool) -> View:
    columns = ("query_id", "rank", "id", "score", "snippet", *["explain"] * explain)
    # Every hit has a place. A table shows it after the id, and the other formats give it last.
    own_fields = [name for name in keep_fields if name != PLACE]
    keep_fields = list(dict.fromkeys((*own_fields, *_PLACE_COLUMNS)))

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

        names = [*["Query"] * batch, "Document", "Score", "Snippet", *["Explanation"] * explain, *own_fields]
        lines = (
            (
                *row[:batch],
                _with_place(hit, own_fields),
                row[3],
                highlighted(hit["snippet"], hit["highlights"]),
                *row[5:],
            )[: len(names)]
            for record in records
            for hit, row in zip(record["hits"], rows(record), strict=True)
        )
        return tables(names, lines)

    return View((*columns, *kept_names(keep_fields, columns).values()), rows, table)


def _with_place(hit: Record, own_fields: Sequence[str]) -> str:
    """The hit's id, and then where it lies. A kept field may have the name of a part of the place."""
    place = place_of({name: hit.get(name) for name in _PLACE_COLUMNS if name not in own_fields})
    return f"{hit['id']} ({place})" if place else hit["id"]
