"""How topics look as records and as rows."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from tfidf_cli.cli.cells import Percent
from tfidf_cli.cli.charts import Chart
from tfidf_cli.cli.output import Record, View, flat_view, kept_cells, with_fields
from tfidf_cli.topics.examples import EXAMPLES
from tfidf_cli.topics.model import Member, Topic
from tfidf_cli.topics.trends import FALL, RISE

_COLUMNS = ("topic", "name", "documents", "share", "keywords", *(f"example_{n + 1}" for n in range(EXAMPLES)))
_DOCUMENT_COLUMNS = ("id", "topic", "name", "score")
_GROUP_COLUMNS = ("topic", "name", "group", "documents", "group_documents", "share")
_COUNTS, _BASIS = ("with_words", "inferred"), ("basis", "second_topic")
_ARROWS = {RISE: "▲ rise", FALL: "▼ fall"}
_MOST_GRID_COLUMNS = 2000


class TopicViews:
    """Columns for the user's own topics, and for periods, come after the usual ones."""

    def __init__(self, topics: Sequence[Topic]) -> None:
        self._topics = topics
        self._is_given = any(topic.with_words is not None for topic in topics)
        self._has_periods = any(topic.trend is not None for topic in topics)
        self._more = (*_COUNTS * self._is_given, *["trend"] * self._has_periods)

    def records(self) -> Iterator[Record]:
        for topic in self._topics:
            record = {
                "topic": topic.number,
                "name": topic.name,
                "documents": topic.documents,
                "share": topic.share,
                "keywords": [
                    {
                        name: getattr(keyword, name)
                        for name in ("term", "score", "documents", "documents_outside")
                    }
                    for keyword in topic.keywords
                ],
                "examples": [{"id": example.id, "text": example.text} for example in topic.examples],
                "ids": topic.ids,
            }
            if topic.groups:
                groups = map(asdict, topic.groups)
                record["groups"] = [
                    {name: value for name, value in own.items() if value is not None} for own in groups
                ]
            yield record | {name: getattr(topic, name) for name in self._more}

    def of_topics(self) -> View:
        def rows(record: Record) -> Iterator[Sequence[Any]]:
            examples = [example["text"] for example in record["examples"]] + [""] * EXAMPLES
            terms = ", ".join(keyword["term"] for keyword in record["keywords"])
            more = (record[name] for name in self._more)
            yield (
                *(record[name] for name in _COLUMNS[:4]),
                terms,
                *examples[:EXAMPLES],
                _counted(record),
                *more,
            )

        def lines(record: Record) -> Iterator[Sequence[Any]]:
            name = record["name"]
            if self._is_given and record["topic"]:
                name += f" ({record['with_words']:,} with its words, {record['inferred']:,} inferred)"
            yield record["topic"], record["documents"], Percent(record["share"]), name
            details = [_counted(record), *(f"· {example['text']}" for example in record["examples"][:2])]
            yield from ((None, None, None, detail) for detail in details if detail)

        table = _table(
            ["Topic", "Documents", "Share", "Name, keywords with their documents, and examples"], lines
        )
        return View((*_COLUMNS, "keyword_documents", *self._more), rows, table, ("share",), "Topics")

    def of_groups(self) -> View:
        columns = (*_GROUP_COLUMNS, *["change"] * self._has_periods)

        def rows(record: Record) -> Iterator[Sequence[Any]]:
            for group in record["groups"]:
                yield record["topic"], record["name"], *(group[name] for name in columns[2:])

        def lines(record: Record) -> Iterator[Sequence[Any]]:
            whole = (
                "(all)",
                record["documents"],
                Percent(record["share"]),
                _ARROWS.get(record.get("trend", "")),
            )
            yield record["topic"], record["name"], *whole[: 3 + self._has_periods]
            groups = record["groups"]
            if not self._has_periods:
                groups = sorted(
                    (group for group in groups if group["documents"]), key=lambda group: -group["share"]
                )
            for group in groups:
                own = (
                    group["group"] or "(none)",
                    group["documents"],
                    Percent(group["share"]),
                    _ARROWS.get(group.get("change", "")),
                )
                yield None, None, *own[: 3 + self._has_periods]

        names = ["Topic", "Name", "Group", "Documents", "Share of group", *["Change"] * self._has_periods]
        return View(columns, rows, _table(names, lines), ("share",), "Groups")

    def main(self) -> View:
        return self.of_groups() if any(topic.groups for topic in self._topics) else self.of_topics()

    def document_records(self) -> Iterator[Record]:
        """In input order."""
        placed = ((member, topic) for topic in self._topics for member in topic.members)
        return (self._document(*pair) for pair in sorted(placed, key=lambda pair: pair[0].position))

    def _document(self, member: Member, topic: Topic) -> Record:
        record = {"id": member.id, "topic": topic.number, "name": topic.name, "score": member.score}
        return with_fields(
            record | {name: getattr(member, name) for name in _BASIS * self._is_given}, member.fields
        )

    def of_documents(self, field_columns: Sequence[str]) -> View:
        columns = (*_DOCUMENT_COLUMNS, *_BASIS * self._is_given)

        def rows(record: Record) -> Iterator[Sequence[Any]]:
            yield *(record[name] for name in columns), *kept_cells(record, field_columns)

        return flat_view(columns, rows, field_columns)

    def of_workbook(self, field_columns: Sequence[str], texts: Sequence[str]) -> View:
        """A summary, any grid of groups, the topics, any groups, and each topic's documents with
        their texts.
        """
        columns = ("topic", "name", "documents", "share", *self._more)
        summary = flat_view(columns, lambda record: [[record[name] for name in columns]], shares=["share"])
        chart = Chart("bars", "Each topic's share of the documents", 1, range(3, 4))
        sheets = [self.of_topics(), self._with_texts(field_columns, texts)]
        if any(topic.groups for topic in self._topics):
            sheets = [self._grid(), sheets[0], self.of_groups(), sheets[1]]
        return replace(summary, sheet="Summary", chart=chart, more_sheets=sheets)

    def _grid(self) -> View:
        """Where there are too many groups for a sheet, it has the largest.

        Undated documents are not charted.
        """
        groups = self._topics[0].groups
        largest = sorted(range(len(groups)), key=lambda place: -groups[place].group_documents)
        places = sorted(largest[:_MOST_GRID_COLUMNS])
        names = [groups[place].group or "(none)" for place in places]

        def rows(record: Record) -> Iterator[Sequence[Any]]:
            yield record["name"], *(record["groups"][place]["share"] for place in places)

        # Periods that are crossed with another field are no single series.
        is_series = self._has_periods and not any(" / " in name for name in names)
        shown = len(names) - (is_series and len(names) > 1 and not groups[places[-1]].group)
        chart = Chart(
            "lines" if is_series else "grid", "Each topic's share of each period", 0, range(1, shown + 1)
        )
        return replace(flat_view(("name", *names), rows, shares=names), sheet="Grid", chart=chart)

    def _with_texts(self, field_columns: Sequence[str], texts: Sequence[str]) -> View:
        """The most typical documents come first. A kept field that is called "text" stands for the text."""
        documents, by_number = (
            self.of_documents(field_columns),
            {topic.number: topic for topic in self._topics},
        )
        adds_text = "text" not in documents.columns

        def rows(record: Record) -> Iterator[Sequence[Any]]:
            topic = by_number[record["topic"]]
            for member in sorted(topic.members, key=lambda member: -member.score):
                (row,) = documents.rows(self._document(member, topic))
                yield *row, *[texts[member.position]] * adds_text

        return replace(
            documents, columns=(*documents.columns, *["text"] * adds_text), rows=rows, sheet="Documents"
        )


def _counted(record: Mapping[str, Any]) -> str:
    """Each keyword, with the number of the topic's documents that have it."""
    return ", ".join(f"{keyword['term']} ({keyword['documents']})" for keyword in record["keywords"])


def _table(
    names: Sequence[str], lines: Callable[[Record], Iterable[Sequence[Any]]]
) -> Callable[[Iterable[Record]], Iterable[Any]]:
    def table(records: Iterable[Record]) -> Iterable[Any]:
        from tfidf_cli.cli.tables import tables

        return tables(names, (line for record in records for line in lines(record)))

    return table


def tabulated(found: Sequence[Topic]) -> tuple[Iterable[Record], View]:
    views = TopicViews(found)
    return views.records(), views.main()
