"""tfidf topics"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from itertools import starmap
from typing import Any

import click

from tfidf_cli.cli import options
from tfidf_cli.cli.cells import Percent
from tfidf_cli.cli.help import MAIN, command
from tfidf_cli.cli.options import SHOWING, flag, option
from tfidf_cli.cli.output import Record, View, flat_view, kept_cells, with_fields
from tfidf_cli.cli.run import Run, from_settings_file, started
from tfidf_cli.documents import TfidfError
from tfidf_cli.topics.examples import EXAMPLES
from tfidf_cli.topics.model import MOST_TOPICS, TOPIC_KEYWORDS, Member, Topic

_COLUMNS = ("topic", "name", "documents", "share", "keywords", *(f"example_{n + 1}" for n in range(EXAMPLES)))
_DOCUMENT_COLUMNS = ("id", "topic", "name", "score")
_GROUP_COLUMNS = ("topic", "name", "group", "documents", "group_documents", "share")
topic_count = option(
    MAIN,
    "--topics",
    "count",
    type=click.IntRange(1, MOST_TOPICS),
    metavar="N",
    help="The number of topics. [default: chosen to suit the documents]",
)


@command("""
tfidf topics reviews.csv
tfidf topics reviews.csv --topics 8 --group-by product -o topics.xlsx
tfidf topics reviews.csv --per-document --keep-field text -o sorted.csv
""")
@options.paths
@topic_count
@options.options(options.top_k("Keywords for each topic.", TOPIC_KEYWORDS), options.printing)
@flag(SHOWING, "--per-document", "Give each document's topic, one row for each document.")
@options.options(options.group_by, options.keep_fields, options.reading, options.analysis)
@options.options(options.weighting, options.weights, options.running)
def topics(paths: Sequence[str], count: int | None, top_k: int, per_document: bool, **given: Any) -> None:
    """Sort documents into named topics, largest first.

    Documents that fit no topic come last, as topic 0.
    With --group-by, it gives the share of each group that is in each topic.
    """
    with started(paths, given) as run:
        in_workbook = run.format == "xlsx"
        if per_document and given["group_by"] and not from_settings_file("group_by"):
            raise TfidfError("give only one of --per-document and --group-by; --keep-field adds a column")
        if run.keep_fields and not (per_document or in_workbook) and not from_settings_file("keep_fields"):
            raise TfidfError("--keep-field needs one record a document: add --per-document")
        found = run.corpus().topics(count, top_k)
        if per_document:
            _write_documents(run, found)
        elif in_workbook:
            run.write(map(_record, found), _workbook(found, bool(given["group_by"]), run.field_columns))
        else:
            run.write(map(_record, found), _GROUPS if given["group_by"] else _TOPICS)
        named = sum(topic.number > 0 for topic in found)
        if found and named < (count or 1):
            run.note(f"found {named} topic{'s' * (named != 1)}: too few documents have words in common")


def _record(topic: Topic) -> Record:
    record = {
        "topic": topic.number,
        "name": topic.name,
        "documents": topic.documents,
        "share": topic.share,
        "keywords": [
            {
                "term": k.term,
                "score": k.score,
                "documents": k.documents,
                "documents_outside": k.documents_outside,
            }
            for k in topic.keywords
        ],
        "examples": [{"id": example.id, "text": example.text} for example in topic.examples],
        "ids": topic.ids,
    }
    return record | {"groups": list(map(asdict, topic.groups))} if topic.groups else record


def _keywords(record: Record) -> str:
    return ", ".join(keyword["term"] for keyword in record["keywords"])


def _topic_rows(record: Record) -> Iterator[Sequence[Any]]:
    examples = [example["text"] for example in record["examples"]] + [""] * EXAMPLES
    yield *(record[name] for name in _COLUMNS[:4]), _keywords(record), *examples[:EXAMPLES]


def _topic_table(records: Iterable[Record]) -> Iterator[Any]:
    from tfidf_cli.cli.tables import tables

    def lines(record: Record) -> Iterator[Sequence[Any]]:
        yield (
            record["topic"],
            record["documents"],
            Percent(record["share"]),
            _keywords(record) or record["name"],
        )
        for example in record["examples"][:2]:
            yield None, None, None, f"· {example['text']}"

    columns = ["Topic", "Documents", "Share", "Keywords and examples"]
    return tables(columns, (line for record in records for line in lines(record)))


def _group_rows(record: Record) -> Iterator[Sequence[Any]]:
    for group in record["groups"]:
        yield record["topic"], record["name"], *(group[name] for name in _GROUP_COLUMNS[2:])


def _group_table(records: Iterable[Record]) -> Iterator[Any]:
    from tfidf_cli.cli.tables import tables

    def lines(record: Record) -> Iterator[Sequence[Any]]:
        yield record["topic"], record["name"], "(all)", record["documents"], Percent(record["share"])
        for group in sorted(record["groups"], key=lambda group: -group["share"]):
            if group["documents"]:
                yield None, None, group["group"], group["documents"], Percent(group["share"])

    columns = ["Topic", "Name", "Group", "Documents", "Share of group"]
    return tables(columns, (line for record in records for line in lines(record)))


_TOPICS = View(_COLUMNS, _topic_rows, _topic_table, ("share",), "Topics")
_GROUPS = View(_GROUP_COLUMNS, _group_rows, _group_table, ("share",), "Groups")


def tabulated(found: Sequence[Topic]) -> tuple[Iterable[Record], View]:
    return map(_record, found), _GROUPS if any(topic.groups for topic in found) else _TOPICS


def _document(member: Member, topic: Topic) -> Record:
    record = {"id": member.id, "topic": topic.number, "name": topic.name, "score": member.score}
    return with_fields(record, member.fields)


def _document_view(keep_fields: Sequence[str]) -> View:
    def rows(record: Record) -> Iterator[Sequence[Any]]:
        yield *(record[name] for name in _DOCUMENT_COLUMNS), *kept_cells(record, keep_fields)

    return flat_view(_DOCUMENT_COLUMNS, rows, keep_fields)


def _write_documents(run: Run, found: Sequence[Topic]) -> None:
    placed = sorted(((m, topic) for topic in found for m in topic.members), key=lambda pair: pair[0].position)
    run.write(starmap(_document, placed), _document_view(run.field_columns))


def _workbook(found: Sequence[Topic], grouped: bool, keep_fields: Sequence[str]) -> View:
    """The topics, any groups, and each topic's documents with the most typical first."""
    documents, by_number = _document_view(keep_fields), {topic.number: topic for topic in found}

    def rows(record: Record) -> Iterable[Sequence[Any]]:
        topic = by_number[record["topic"]]
        members = sorted(topic.members, key=lambda member: -member.score)
        return documents.all_rows(_document(member, topic) for member in members)

    return replace(
        _TOPICS, more_sheets=[_GROUPS] * grouped + [replace(documents, rows=rows, sheet="Documents")]
    )
