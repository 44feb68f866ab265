"""tfidf report"""

from collections.abc import Sequence
from typing import Any

from tfidf_cli.cli import options
from tfidf_cli.cli.help import command
from tfidf_cli.cli.output import text_output
from tfidf_cli.cli.run import started


@command("tfidf report posts/ -o report.html")
@options.options(
    options.paths, options.top_k("Keywords for each document."), options.output("The page to write.", True)
)
@options.options(options.one_spelling, options.reading, options.analysis, options.ranking, options.running)
def report(paths: Sequence[str], top_k: int, **given: Any) -> None:
    """Write one HTML page for browsing a corpus.

    The page holds the documents' text and needs no network.
    """
    with started(paths, given) as run:
        page = run.corpus().report(top_k)
        run.stop_if_nothing_was_read()
        with text_output(run.output) as stream:
            stream.write(page)
