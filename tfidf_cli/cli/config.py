"""Default options from tfidf.toml, or from [tool.tfidf] in pyproject.toml."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from tfidf_cli.documents import TfidfError

# A file that came with someone else's folder must not overwrite files or send documents anywhere.
_COMMAND_LINE_ONLY = ("output", "log", "replace", "scheduler", "write", "apply", "save")


def find() -> Path | None:
    """The nearest settings file, from the current folder up."""
    try:
        here = Path.cwd()
    except FileNotFoundError:  # the folder has been deleted
        return None
    for folder in (here, *here.parents):
        own, shared = folder / "tfidf.toml", folder / "pyproject.toml"
        if os.path.isfile(own):
            return own
        if os.access(shared, os.R_OK) and shared.is_file() and b"tool.tfidf" in shared.read_bytes():
            return shared
    return None


def defaults(path: Path, root: click.Group, invoked: str | None) -> dict[str, Any]:
    """As click's default_map. Commands other than `invoked` are imported only to check their settings."""
    import tomllib

    from tfidf_cli.readers import read_text

    try:
        table = tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise TfidfError(f"{path}: not valid TOML: {error}") from error
    for key in ("tool", "tfidf") if path.name == "pyproject.toml" or "tool" in table else ():
        table = table.get(key, {})
        if not isinstance(table, dict):
            raise TfidfError(f"{path}: tool.tfidf must be a table of settings")
    return _for_command(root, table, {}, path, invoked)


def _options(command: click.Command, first: str | None = None) -> Iterator[tuple[str, click.Option]]:
    if isinstance(command, click.Group):
        for name in sorted(command.commands, key=lambda name: name != first):
            yield from _options(command.commands[name])
    else:
        yield from (
            (param.opts[-1][2:], param) for param in command.params if isinstance(param, click.Option)
        )


def _for_command(
    command: click.Command,
    table: dict[str, Any],
    inherited: dict[str, Any],
    path: Path,
    invoked: str | None = None,
) -> dict[str, Any]:
    """A key applies to every command below its table that has the option."""
    members = command.commands if isinstance(command, click.Group) else {}
    sections = {key: value for key, value in table.items() if key in members and isinstance(value, dict)}
    values = dict(inherited)
    for written, value in table.items():
        key = written.replace("_", "-")
        if key in _COMMAND_LINE_ONLY:
            raise TfidfError(f"{path}: {written!r} can be given only on the command line")
        if written in sections:
            continue
        option = next((option for name, option in _options(command, invoked) if name == key), None)
        if option is None:
            from difflib import get_close_matches

            close = get_close_matches(key, [*dict(_options(command)), *members], 1)
            raise TfidfError(
                f"{path}: unknown setting {written!r}" + (f"; did you mean {close[0]!r}?" if close else "")
            )
        values[key] = _converted(option, value, path)
    if members:
        return {
            name: _for_command(members[name], sections.get(name, {}), values, path)
            for name in members
            if invoked in (None, name) or name in sections
        }
    return {str(option.name): values[key] for key, option in _options(command) if key in values}


def _converted(option: click.Option, value: Any, path: Path) -> Any:
    items = value if isinstance(value, list) else [value]
    if not option.multiple:
        items = [",".join(map(str, items))]
    if isinstance(option.type, click.Path):
        items = [path.parent / os.path.expanduser(str(item)) for item in items]
    try:
        items = [option.type.convert(str(item), option, None) for item in items]
    except click.BadParameter as error:
        raise TfidfError(f"{path}: {option.opts[-1][2:]}: {error.message}") from error
    return items if option.multiple else items[0]
