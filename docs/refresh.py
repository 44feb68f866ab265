"""Rewrites the parts of the manual that come from the program: cli.md, and the output of examples.

python docs/refresh.py

In a `console` block, a line that starts with "$ " is run on a terminal, and the rest is its output.
The blocks of one page run in order, in a new folder that holds the samples.
"""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from tfidf_cli.cli.main import tfidf

ROOT = Path(__file__).resolve().parent.parent
REFERENCE = ROOT / "docs" / "cli.md"
PAGES = sorted({*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")} - {REFERENCE})
WIDTH = 100
_BLOCK = re.compile(r"(?<=^```console\n).*?(?=^```$)", re.DOTALL | re.MULTILINE)
# The manual shows no colours, and no note that only a machine's first run prints.
_LEFT_OUT = re.compile(r"\x1b\[[0-9;]*m|tfidf: building the \w+ lexicon.*\n")


def reference() -> str:
    def sections(command: click.Command, name: str, parent: click.Context | None) -> Iterator[str]:
        settings = {**command.context_settings, "terminal_width": WIDTH}
        context = click.Context(command, parent, name, **settings)
        yield f"## {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"
        for member_name, member in getattr(command, "commands", {}).items():
            yield from sections(member, member_name, context)

    heading = "# Command reference\n\nGenerated from `--help` by `python docs/refresh.py`.\n"
    return "\n".join((heading, *sections(tfidf, "tfidf", None)))


def _on_a_terminal(command: str, folder: Path) -> str:
    import pty

    settings = {"COLUMNS": str(WIDTH), "TERM": "xterm", "TFIDF_CACHE_DIR": str(folder / ".cache")}
    path = os.pathsep.join((str(Path(sys.executable).parent), os.environ["PATH"]))
    reader, terminal = pty.openpty()
    with subprocess.Popen(
        ["bash", "-eo", "pipefail", "-c", command],
        cwd=folder,
        env=os.environ | settings | {"PATH": path},
        stdin=terminal,
        stdout=terminal,
        stderr=subprocess.PIPE,
    ) as process:
        os.close(terminal)
        shown = b""
        with suppress(OSError):  # how Linux says that the terminal has closed
            while piece := os.read(reader, 65536):
                shown += piece
        shown += process.communicate()[1]
    os.close(reader)
    if process.returncode:
        raise RuntimeError(f"{command} failed: {shown.decode()}")
    return "".join(f"{line.rstrip()}\n" for line in _LEFT_OUT.sub("", shown.decode()).splitlines())


def copy_samples(folder: Path) -> None:
    for name in ("sample_corpus", "samples"):
        shutil.copytree(ROOT / name, folder / name)


def with_real_output(page: Path) -> str:
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        copy_samples(folder)

        def run(block: re.Match[str]) -> str:
            commands = re.findall(r"^\$ (.*)", block[0], re.MULTILINE)
            return "".join(f"$ {command}\n{_on_a_terminal(command, folder)}" for command in commands)

        return _BLOCK.sub(run, page.read_text("utf-8"))


if __name__ == "__main__":
    REFERENCE.write_text(reference(), "utf-8")
    for each in PAGES:
        each.write_text(with_real_output(each), "utf-8")
