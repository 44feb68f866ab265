"""tfidf cache info and clear"""

from dataclasses import asdict
from typing import Any

import click

from tfidf_cli.cache import folder
from tfidf_cli.cli import options
from tfidf_cli.cli.help import TopicGroup
from tfidf_cli.cli.output import flat_view
from tfidf_cli.cli.run import started


@click.group(cls=TopicGroup)
def cache() -> None:
    """Inspect or clear the automatic cache.

    TFIDF_CACHE_DIR moves it, and TFIDF_CACHE_MB sets its size bound. The lexicons hold none of your text and
    are not part of it; TFIDF_LEXICON_DIR moves them.
    """


@cache.command()
@options.output_format
def info(**given: Any) -> None:
    """Show where the cache is, and its size."""
    with started((), given, reads_stdin=False) as run:
        run.write([asdict(folder.info())], flat_view(("name", "value"), lambda record: list(record.items())))


@cache.command()
def clear() -> None:
    """Delete the cache. Statistics files and lexicons are not touched."""
    folder.clear()
