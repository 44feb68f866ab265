"""tfidf topics"""

from collections.abc import Sequence
from typing import Any

import click

from tfidf_cli.cli import options
from tfidf_cli.cli.help import MAIN, command
from tfidf_cli.cli.options import SHOWING, flag, option
from tfidf_cli.cli.run import from_settings_file, started
from tfidf_cli.cli.topic_views import TopicViews
from tfidf_cli.documents import TfidfError
from tfidf_cli.topics.file import MOST_TOPICS, check_replaceable
from tfidf_cli.topics.model import TOPIC_KEYWORDS

topics_file = option(
    MAIN, "--from", "from_file", type=options.FILE, help="Sort the documents into the topics of this file."
)
topic_count = option(
    MAIN,
    "--topics",
    "count",
    type=click.IntRange(1, MOST_TOPICS),
    metavar="N",
    help="The number of topics. [default: chosen to suit the documents]",
)


@command(
    """
tfidf topics reviews.csv --save topics.toml
tfidf topics reviews.csv --from topics.toml --group-by date:month -o topics.xlsx
tfidf topics reviews.csv --topics 8 --per-document --keep-field text -o sorted.csv
""",
    common="--topics --output --save --from --group-by --per-document --where --text-field --stopwords",
)
@options.options(options.paths, topic_count, topics_file)
@option(MAIN, "--save", type=options.PATH, metavar="FILE", help="Write the topics as TOML that you can edit.")
@options.options(options.top_k("Keywords for each topic.", TOPIC_KEYWORDS), options.printing)
@flag(SHOWING, "--per-document", "Give each document's topic, one row for each document.")
@options.options(options.group_by, options.keep_fields, options.reading, options.analysis)
@options.options(options.weighting, options.weights, options.running)
def topics(
    paths: Sequence[str], count: int | None, top_k: int, per_document: bool, save: str | None, **given: Any
) -> None:
    """Sort documents into named topics, largest first.

    Documents that fit no topic come last, as topic 0.
    With --group-by, it gives the share of each group or period that is in each topic.
    """
    with started(paths, given) as run:
        in_workbook = run.format == "xlsx"
        if per_document and given["group_by"] and not from_settings_file("group_by"):
            raise TfidfError("give only one of --per-document and --group-by; --keep-field adds a column")
        if run.keep_fields and not (per_document or in_workbook) and not from_settings_file("keep_fields"):
            raise TfidfError("--keep-field needs one record a document: add --per-document")
        if save:
            run.guard_saved(save)
            check_replaceable(save)
        corpus, count = run.corpus(), count_beside(given["from_file"], count)
        found = corpus.topics(count, top_k, from_file=given["from_file"])
        views = TopicViews(found)
        if per_document:
            run.write(views.document_records(), views.of_documents(run.field_columns))
        elif in_workbook:
            texts = [document.text for document in corpus.read()]
            run.write(views.records(), views.of_workbook(run.field_columns, texts))
        else:
            run.write(views.records(), views.main())
        for note in found.notes:
            run.note(note)
        named = sum(topic.number > 0 for topic in found)
        if found and named < (count or 1):
            run.note(f"found {named} topic{'s' * (named != 1)}: too few documents have words in common")
        if save:
            found.save(save)


def count_beside(from_file: object, count: int | None) -> int | None:
    """A number of topics in the settings file is for the runs that have no topics file."""
    return None if from_file and from_settings_file("count") else count
