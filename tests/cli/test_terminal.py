"""What differs on a terminal: the table, colour, the progress bar and waiting for input."""

import os
import re
import subprocess
import sys
from contextlib import suppress

import pytest
from samples import COMMAND

pty = pytest.importorskip("pty")
COLOUR = re.compile(r"\x1b\[(?:\d+;)*3\d")
IMPATIENT = [
    sys.executable,
    "-c",
    "from tfidf_cli.cli import main, progress; progress._PATIENCE_SECONDS = 0; main.run()",
]


def on_terminal(command, streams=("stdin", "stdout", "stderr"), **variables):
    """The exit status, and what the terminal received."""
    ours, theirs = pty.openpty()
    environment = {name: value for name, value in os.environ.items() if "COLOR" not in name}
    environment |= {"TERM": "xterm", "COLUMNS": "100", **variables}
    connected = {"stdout": subprocess.DEVNULL} | dict.fromkeys(streams, theirs)
    with subprocess.Popen(command, env=environment, **connected) as run:
        os.close(theirs)
        shown = b""
        with suppress(OSError):  # how Linux says that the other end has closed
            while piece := os.read(ours, 65536):
                shown += piece
    os.close(ours)
    return run.returncode, shown.decode()


def test_with_no_path_it_says_what_to_do_and_does_not_wait():
    status, shown = on_terminal([*COMMAND, "keywords"])
    assert status == 2 and "give files or folders" in shown


def test_a_terminal_gets_a_table_with_colour_unless_told_not_to(posts):
    status, shown = on_terminal([*COMMAND, "keywords", "posts"])
    assert status == 0 and "───" in shown and COLOUR.search(shown)
    _, shown = on_terminal([*COMMAND, "keywords", "posts"], NO_COLOR="1")
    assert "───" in shown and not COLOUR.search(shown)


def test_highlight_marks_the_keywords(posts):
    _, shown = on_terminal(
        [*COMMAND, "keywords", "posts/kiln.txt", "--highlight", "--rank", "tfidf", "-k", "1"]
    )
    assert re.findall(r"\x1b\[1;4;33m(.*?)\x1b", shown) == ["kiln"] * 3


def test_progress_shows_only_on_a_terminal_and_not_when_quiet(posts):
    command = [*IMPATIENT, "keywords", "posts"]
    assert "5/5" in on_terminal(command, ["stderr"])[1]
    assert on_terminal([*command, "--quiet"], ["stderr"]) == (0, "")
    assert subprocess.run(command, capture_output=True, check=True).stderr == b""


def test_a_workbook_is_not_poured_onto_a_terminal(posts):
    status, shown = on_terminal([*COMMAND, "keywords", "posts", "-f", "xlsx"])
    assert status == 2 and "give -o FILE.xlsx" in shown and "PK" not in shown
