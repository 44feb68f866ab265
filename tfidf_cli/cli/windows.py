"""What a Unix shell or kernel does for us, and Windows leaves to each program."""

import errno
import os
import stat
import sys
from contextlib import suppress
from glob import glob
from typing import Any

import click


def expand_paths(command: click.Command) -> None:
    """Click would expand every argument, even a query or the pattern of --include."""
    for member in command.commands.values() if isinstance(command, click.Group) else ():
        expand_paths(member)
    for param in command.params:
        if isinstance(param.type, click.Path):
            param.callback = expanded


def expanded(context: click.Context, param: click.Parameter, value: Any) -> Any:
    if not isinstance(value, tuple):
        return value and _with_variables(value)
    # The first of search's arguments is its query, unless --queries is given.
    kept = int((param.metavar or "").startswith("QUERY") and not context.params.get("queries"))
    return (*value[:kept], *(match for path in value[kept:] for match in _matches(_with_variables(path))))


def _with_variables(path: Any) -> Any:
    return path if os.path.exists(path) else type(path)(os.path.expandvars(os.path.expanduser(path)))


def _matches(path: Any) -> list[Any]:
    if os.path.exists(path):  # such as "notes [draft].txt"
        return [path]
    return [*map(type(path), sorted(glob(os.fspath(path), recursive=True)))] or [path]


def is_closed_pipe(error: OSError) -> bool:
    """Writing to a pipe whose reader has gone fails with EINVAL, not EPIPE."""
    with suppress(OSError, ValueError):
        is_pipe = stat.S_ISFIFO(os.fstat(sys.stdout.fileno()).st_mode)
        return is_pipe and error.errno == errno.EINVAL and error.filename is None
    return False
