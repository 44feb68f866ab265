"""tfidf report"""

from collections.abc import Sequence
from typing import Any

from tfidf_cli.cli import options
from tfidf_cli.cli.help import MAIN, command
from tfidf_cli.cli.output import text_output
from tfidf_cli.cli.run import started
from tfidf_cli.cli.topics import count_beside, topic_count, topics_file
from tfidf_cli.documents import TfidfError


@command(
    """
tfidf report posts/ -o report.html
tfidf report reviews.csv --where 'stars<=2' --group-by product --title Complaints -o report.html
""",
    common="--output --title --topics --from --group-by --where --text-field --stopwords",
)
@options.options(
    options.paths, options.top_k("Keywords for each document."), options.output("The page to write.", True)
)
@options.option(
    MAIN,
    "--title",
    type=options.typed,
    metavar="TEXT",
    help="The page's heading. [default: the input's name]",
)
@options.options(topic_count, topics_file, options.group_by, options.one_spelling)
@options.options(options.reading, options.analysis, options.ranking, options.min_confidence, options.running)
def report(paths: Sequence[str], top_k: int, title: str | None, count: int | None, **given: Any) -> None:
    """Write one HTML page for browsing topics and keywords.

    The page holds the documents' text and needs no network.
    """
    with started(paths, given) as run:
        if run.output and run.output.lower().endswith((".xlsx", ".csv", ".tsv")):
            raise TfidfError("a report is an HTML page; for a table, use 'tfidf topics' or 'tfidf keywords'")
        topics = count_beside(given["from_file"], count)
        page = run.corpus().report(top_k, title=title, topics=topics, from_file=given["from_file"])
        run.stop_if_nothing_was_read()
        with text_output(run.output) as stream:
            stream.write(page)
