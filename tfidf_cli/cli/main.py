"""The root command, and how a run ends."""

import io
import os
import signal
import sys
from collections import UserDict
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from tfidf_cli.cli import config, windows
from tfidf_cli.cli.help import TopicGroup
from tfidf_cli.documents import TfidfError
from tfidf_cli.version import __version__

_TASKS = {
    "See what each document says": ("keywords", "summarize", "informativeness"),
    "Understand many documents": ("topics", "report", "duplicates"),
    "Run a blog": ("tag", "similar"),
    "Find documents": ("search", "mcp"),
    "Export and reuse the counts": ("vectors", "stats", "cache"),
    "Check and improve the keywords": ("tokens", "evaluate", "tune"),
}
# A command is in the module of its own name, in this folder, unless it shares that of another.
_SHARED_MODULES = {"duplicates": "similar", "tune": "evaluate"}
_MODULES = {name: _SHARED_MODULES.get(name, name) for names in _TASKS.values() for name in names}
_ON_WINDOWS = sys.platform == "win32"
_EXAMPLES = """
tfidf keywords posts/
echo '向量数据库可以降低推理成本' | tfidf keywords
tfidf search "solar panel" posts/
tfidf report posts/ -o report.html
"""


class _Commands(UserDict[str, Any]):
    """Imports a command when it is looked up, so that a run pays for no other."""

    def __getitem__(self, name: str) -> click.Command:
        command = getattr(import_module(f"tfidf_cli.cli.{self.data[name]}"), name)
        if _ON_WINDOWS:
            windows.expand_paths(command)
        return command


class _Root(TopicGroup):
    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except OSError as error:
            if not (isinstance(error, BrokenPipeError) or (_ON_WINDOWS and windows.is_closed_pipe(error))):
                raise
            _discard_stdout()
            return None


@click.group(
    cls=_Root,
    commands=_Commands(_MODULES),
    tasks=_TASKS,
    epilog=_EXAMPLES,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="tfidf", message="%(prog)s %(version)s")
@click.option(
    "--config",
    "path",
    type=click.Path(path_type=Path, readable=False),
    callback=windows.expanded if _ON_WINDOWS else None,
    metavar="FILE",
    help="Take default options from FILE. [default: the nearest tfidf.toml or pyproject.toml]",
)
@click.option("--no-config", is_flag=True, help="Read no settings file.")
@click.pass_context
def tfidf(context: click.Context, path: Path | None, no_config: bool) -> None:
    """Find out what Chinese and English documents are about."""
    if not no_config and (path := path or config.find()):
        context.default_map = config.defaults(path, tfidf, context.invoked_subcommand)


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
    signal.signal(signal.SIGTERM, _exit_on)
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:  # not under nohup
        signal.signal(signal.SIGHUP, _exit_on)
    try:
        tfidf.main(prog_name="tfidf", standalone_mode=False, windows_expand_args=False)
    except click.Abort:
        raise KeyboardInterrupt from None
    except (click.ClickException, TfidfError, MemoryError, OSError) as error:
        _fail(error)


def _exit_on(number: int, _: object) -> None:
    sys.exit(128 + number)


def _fail(error: Exception) -> None:
    from tfidf_cli.cli.run import FAILED, say

    if isinstance(error, click.ClickException):
        error.show()
    elif isinstance(error, MemoryError):
        say("out of memory; try --jobs 1, or split the largest document")
    elif isinstance(error, OSError):
        say(f"{error.filename or 'cannot write the output'}: {error.strerror}")
        _discard_stdout()
    else:
        say(str(error))
    raise SystemExit(FAILED)
