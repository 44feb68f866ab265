"""The root command, and how a run ends."""

import io
import os
import signal
import sys
from pathlib import Path

import click

from tfidf_cli.cli import (
    cache,
    config,
    evaluate,
    keywords,
    report,
    search,
    similar,
    stats,
    summarize,
    tokens,
    vectors,
)
from tfidf_cli.cli.help import TopicGroup
from tfidf_cli.cli.options import FILE
from tfidf_cli.cli.run import FAILED, say
from tfidf_cli.documents import TfidfError
from tfidf_cli.version import __version__

_EXAMPLES = """
tfidf keywords posts/
echo '向量数据库可以降低推理成本' | tfidf keywords
tfidf search "solar panel" posts/
tfidf report posts/ -o report.html
"""


class _Root(TopicGroup):
    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            _discard_stdout()
            return None


@click.group(
    cls=_Root,
    epilog=_EXAMPLES,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="tfidf", message="%(prog)s %(version)s")
@click.option(
    "--config",
    "path",
    type=FILE,
    metavar="FILE",
    help="Take default options from FILE. [default: the nearest tfidf.toml or pyproject.toml]",
)
@click.option("--no-config", is_flag=True, help="Read no settings file.")
@click.pass_context
def tfidf(context: click.Context, path: Path | None, no_config: bool) -> None:
    """Find out what Chinese and English documents are about."""
    if not no_config and (path := path or config.find()):
        context.default_map = config.defaults(path, tfidf)


for _command in (
    *(
        keywords.keywords,
        search.search,
        similar.similar,
        similar.duplicates,
        summarize.summarize,
        report.report,
    ),
    *(vectors.vectors, stats.stats, tokens.tokens, evaluate.evaluate, evaluate.tune, cache.cache),
):
    tfidf.add_command(_command)


def _discard_stdout() -> None:
    """Python would try the failed write again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def run() -> None:
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name) or io.StringIO()  # None if the caller closed it
        setattr(sys, name, stream)
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Unwinding removes half-written files and stops the workers.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        tfidf.main(prog_name="tfidf", standalone_mode=False)
        return
    except click.Abort:
        raise KeyboardInterrupt from None
    except click.ClickException as error:
        error.show()
    except TfidfError as error:
        say(str(error))
    except MemoryError:
        say("out of memory; try --jobs 1, or split the largest document")
    except OSError as error:
        say(f"{error.filename or 'cannot write the output'}: {error.strerror}")
        _discard_stdout()
    raise SystemExit(FAILED)
