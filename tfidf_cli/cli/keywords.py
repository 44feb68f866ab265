"""tfidf keywords"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from functools import partial
from itertools import chain, islice
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from tfidf_cli.cli import options
from tfidf_cli.cli.cells import FieldValue, Percent, plain
from tfidf_cli.cli.help import command
from tfidf_cli.cli.options import SHOWING, flag
from tfidf_cli.cli.output import (
    TEXT_FORMATS,
    Record,
    View,
    field_columns_of,
    kept_cells,
    text_of,
    with_fields,
)
from tfidf_cli.cli.reasons import reasons
from tfidf_cli.cli.run import Run, from_settings_file, started
from tfidf_cli.documents import TfidfError
from tfidf_cli.fields.groups import GroupField
from tfidf_cli.fields.labels import kept_names
from tfidf_cli.keyphrases.extraction import DocumentKeywords, Keyword
from tfidf_cli.keyphrases.model.confidence import DOUBTFUL

if TYPE_CHECKING:
    from tfidf_cli.cli.tables import Screen, Styled
    from tfidf_cli.themes.groups import Group, Theme

_COLUMNS = ("id", "rank", "term", "score", "count")
_EXPLAINED = ("tf", "df", "idf", "factors")
_THEME_KEYS = (
    "term",
    "score",
    "count",
    "documents",
    "documents_outside",
    "example",
    "share",
    "share_outside",
)
_theme_values = attrgetter(*_THEME_KEYS)


@command(
    """
tfidf keywords posts/ -k 5
cat draft.md | tfidf keywords --stats site.json --explain
tfidf keywords rows.jsonl --keep-field url -o keywords.jsonl
tfidf keywords reviews.csv --where 'stars<=2' --group-by product -o complaints.xlsx
""",
    common="--top-k --format --output --explain --overall --group-by --where --text-field "
    "--stopwords --user-dict",
)
@options.options(
    options.paths, options.top_k("Keywords for each document."), options.printing, options.explain
)
@flag(SHOWING, "--highlight", "Print each text with its keywords marked.")
@flag(SHOWING, "--offsets", "In JSON, add the cleaned text and where each keyword is in it.")
@flag(SHOWING, "--overall", "Give the themes of the whole corpus.")
@options.options(options.group_by, options.one_spelling, options.keep_fields)
@options.options(options.reading, options.analysis, options.ranking, options.min_confidence, options.running)
def keywords(
    paths: Sequence[str], top_k: int, explain: bool, highlight: bool, offsets: bool, **given: Any
) -> None:
    """Print each document's best keywords.

    A PATH is a file or a folder; with none, or with -, text is read from stdin.
    """
    with started(
        paths,
        given | ({"format": "table"} if highlight and not given["format"] and not given["output"] else {}),
    ) as run:
        if given["overall"] or given["group_by"]:
            if explain or highlight or offsets or (given["overall"] and given["group_by"]):
                raise TfidfError(
                    "give only one of --overall and --group-by, and no --explain, --highlight or --offsets"
                )
            if run.keep_fields and not from_settings_file("keep_fields"):
                raise TfidfError("--keep-field needs one record a document, not --overall or --group-by")
            if given["min_confidence"] is not None and not from_settings_file("min_confidence"):
                raise TfidfError(
                    "--min-confidence is for each document's keywords, not --overall or --group-by"
                )
            _write_groups(run, top_k, tuple(dict.fromkeys(given["group_by"] or ())))
            return
        if (highlight or offsets) and run.format in ("csv", "tsv", "xlsx", "parquet"):
            raise TfidfError("--highlight and --offsets need --format table, json or jsonl")
        explain, with_text = bool(explain), bool(highlight or offsets)
        corpus, view = run.corpus(), _view(run.field_columns, explain)
        if run.format in TEXT_FORMATS:
            as_text = partial(_as_text, run.format, run.field_columns, explain, with_text)
        elif with_text:
            as_text = partial(_highlighted, run.screen())
        else:  # the columns' widths depend on many documents
            run.write((_record(each, False) for each in corpus.keywords(top_k, explain=explain)), view)
            return
        run.write_pieces(corpus.printed_keywords(as_text, top_k, explain=explain, offsets=with_text), view)


def tabulated(found: Sequence[DocumentKeywords]) -> tuple[Iterable[Record], View]:
    explain = any(keyword.explain for document in found for keyword in document.keywords[:1])
    return (_record(document, False) for document in found), _view(field_columns_of(found), explain)


def tabulated_keywords(found: list[Keyword]) -> tuple[Iterable[Record], View]:
    """Those of one text, which has the id that stdin has."""
    return tabulated([DocumentKeywords("-", "", found, {}, "")])


def _highlighted(screen: "Screen", found: list[DocumentKeywords]) -> str:
    from tfidf_cli.cli.tables import Table, highlighted

    items: list[Any] = []
    for document in found:
        terms = _listed(list(map(_entry, document.keywords)))
        spans = (span for keyword in document.keywords for span in keyword.offsets or ())
        items += Table(["Document", "Keywords"], [(document.id, terms)]), ""
        items += highlighted(document.text, spans), ""
    return "".join(map(screen.laid_out, items))


def _as_text(
    file_format: str,
    keep_fields: Sequence[str],
    explain: bool,
    with_text: bool,
    found: list[DocumentKeywords],
) -> str:
    records = (_record(document, with_text) for document in found)
    return text_of(records, _view(keep_fields, explain), file_format)


def _entry(keyword: Keyword) -> Record:
    entry = {"term": keyword.term, "score": keyword.score, "count": keyword.count}
    if keyword.confidence is not None:
        entry["confidence"] = keyword.confidence
    if keyword.explain:
        entry["explain"] = asdict(keyword.explain)
    if keyword.offsets is not None:
        entry["offsets"] = keyword.offsets
    return entry


def _record(document: DocumentKeywords, with_text: bool) -> Record:
    record = {"id": document.id, "title": document.title, "keywords": list(map(_entry, document.keywords))}
    return with_fields(record | {"text": document.text} if with_text else record, document.fields)


def _explained(entry: Record) -> tuple[Any, ...]:
    if "explain" not in entry:
        return ()
    why = entry["explain"]
    factors = " ".join(f"{name}={value:.3g}" for name, value in why["factors"].items() if value != 1)
    return why["tf"], why["df"], why["idf"], factors


def _view(keep_fields: Sequence[str], explain: bool) -> View:
    columns = (*_COLUMNS, *_EXPLAINED * explain)

    def rows(record: Record) -> Iterable[Sequence[Any]]:
        fields = kept_cells(record, keep_fields)
        name, entries = record["id"], record["keywords"]
        found = [(name, rank, e["term"], e["score"], e["count"]) for rank, e in enumerate(entries, 1)]
        if explain or fields:
            return [
                (*row, *_explained(entry), *fields, *[entry.get("confidence")] * explain)
                for row, entry in zip(found, entries, strict=True)
            ]
        return found

    def table(records: Iterable[Record]) -> Iterator[Any]:
        from tfidf_cli.cli.tables import headed, heading, tables

        records = iter(records)
        first = list(islice(records, 2))
        records = chain(first, records)
        if explain:
            # The reasons need the room that a column of documents would take.
            for place, record in enumerate(records):
                yield from [""] * bool(place) + [heading(record["id"])]
                yield from tables(
                    ["#", "Keyword", "Score", "Count", "Why", *keep_fields], _table_rows(record, keep_fields)
                )
        elif len(first) == 1:
            names = ["Document", "#", "Keyword", "Score", "Count", *keep_fields]
            lines = (headed(r["id"], _table_rows(r, keep_fields), len(names) - 1) for r in records)
            yield from tables(names, chain.from_iterable(lines))
        else:
            lines = (
                headed(r["id"], [(_listed(r["keywords"]), *kept_cells(r, keep_fields))], 0) for r in records
            )
            yield from tables(["Document", "Keywords", *keep_fields], chain.from_iterable(lines))

    # Confidence comes last, so that the other columns stand where they do without it.
    last = ("confidence",) * explain
    return View((*columns, *kept_names(keep_fields, (*columns, *last)).values(), *last), rows, table)


def _table_rows(record: Record, keep_fields: Sequence[str]) -> Iterator[Sequence[Any]]:
    entries = record["keywords"]
    in_words = reasons([entry["explain"] for entry in entries if "explain" in entry])
    for rank, entry in enumerate(entries, 1):
        why = [_why(entry, in_words[rank - 1])] if in_words else []
        yield rank, _listed([entry]), entry["score"], entry["count"], *why, *kept_cells(record, keep_fields)


def _why(entry: Record, in_words: str) -> "Styled":
    """The main reasons, and under them the numbers that multiply to the score."""
    from tfidf_cli.cli.tables import dimmed_from

    why = entry["explain"]
    numbers = f"tf {why['tf']:.3g} × idf {why['idf']:.3g}"
    if (rest := math.prod(why["factors"].values())) != 1:
        numbers += f" × {rest:.2g}"
    if "confidence" in entry:
        numbers += f"; {entry['confidence']:.0%} sure"
    return dimmed_from(f"{in_words}\n{numbers}".lstrip(), len(in_words))


def _listed(entries: Sequence[Record]) -> "Styled":
    """The terms, with the doubtful ones dimmed. They come last, because confidence falls down a list."""
    from tfidf_cli.cli.tables import dimmed_from

    terms = [plain(entry["term"]) for entry in entries]
    sure = sum(entry.get("confidence", 1) >= DOUBTFUL for entry in entries)
    return dimmed_from(", ".join(terms), sum(len(term) + len(", ") for term in terms[:sure]))


def _write_groups(run: Run, top_k: int, fields: Sequence[str]) -> None:
    """With no fields, the corpus is the one group."""
    from tfidf_cli.themes.groups import Group

    corpus = run.corpus()
    if fields:
        groups = corpus.groups(top_k)
    else:
        themes = corpus.themes(top_k)
        groups = [Group("all", corpus.ledger.documents, 0, themes)]
    run.write(*tabulated_groups(groups, fields))


def tabulated_themes(themes: list["Theme"]) -> tuple[Iterable[Record], View]:
    from tfidf_cli.themes.groups import Group

    return tabulated_groups([Group("all", round(themes[0].documents / (themes[0].share or 1)), 0, themes)])


def tabulated_groups(groups: Sequence["Group"], fields: Sequence[str] = ()) -> tuple[Iterable[Record], View]:
    fields = fields or [name for group in groups[:1] for name in group.fields]
    records = (
        {
            "group": group.name,
            "documents": group.documents,
            "documents_outside": group.documents_outside,
            "keywords": [dict(zip(_THEME_KEYS, _theme_values(each), strict=True)) for each in group.keywords],
            "fields": group.fields,
        }
        for group in groups
    )
    columns: tuple[str, ...] = ("group", "rank", *_THEME_KEYS, "group_documents")
    apart = fields if len(fields) > 1 else ()  # a column for each, to sort and filter by

    def rows(record: Record) -> Iterator[Sequence[Any]]:
        last = record["documents"], *(FieldValue(record["fields"][name]) for name in apart)
        name = FieldValue(record["group"])
        return ((name, rank, *entry.values(), *last) for rank, entry in enumerate(record["keywords"], 1))

    def table(records: Iterable[Record]) -> Iterator[Any]:
        from tfidf_cli.cli.tables import headed, tables

        others = "Before" if any(GroupField.of(name).period for name in fields) else "Elsewhere"
        names = ["Group", "Keyword", "Documents", "Share", *[others] * bool(fields), "Example"]

        def lines(record: Record) -> Iterator[Sequence[Any]]:
            shown = [
                (
                    entry["term"],
                    entry["documents"],
                    Percent(entry["share"]),
                    *[Percent(entry["share_outside"])] * bool(fields),
                    entry["example"],
                )
                for entry in record["keywords"]
            ]
            return headed(f"{record['group'] or '(none)'} ({record['documents']:,})", shown, len(names) - 1)

        return tables(names, chain.from_iterable(map(lines, records)))

    columns += tuple(kept_names(apart, columns).values())
    return records, View(columns, rows, table, ("share", "share_outside"), "Groups" * bool(fields))
