"""-o loses nothing, and what it wrote is never read back as a document."""

import os
import re
import resource
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest
from samples import COMMAND, POSTS, assert_refused, jsonl, many_rows, write_files, write_rows

from tfidf_cli import Corpus
from tfidf_cli.cli.output import FORMATS
from tfidf_cli.files import temporary_folder, write_atomically

PRINTING = [
    "keywords rows.jsonl",
    "keywords rows.jsonl --explain --keep-field kind",
    "keywords empty.jsonl",
    "keywords rows.jsonl --overall",
    "keywords rows.jsonl --group-by kind",
    "search kiln rows.jsonl",
    "search zeppelin rows.jsonl",
    "similar rows.jsonl --keep-field kind",
    "duplicates rows.jsonl",
    "duplicates empty.jsonl",
    "duplicates rows.jsonl --keep-field text",
    "keywords empty.jsonl --keep-field kind",
    "keywords rows.jsonl --keep-field text",
    "summarize rows.jsonl",
    "summarize rows.jsonl --keep-field kind",
    "tokens rows.jsonl",
    "tag tags.jsonl --all --keep-field text",
    "tag tags.jsonl",
    "topics rows.jsonl --topics 2",
    "topics rows.jsonl --topics 2 --group-by kind",
    "topics rows.jsonl --topics 2 --per-document --keep-field kind",
    "informativeness rows.jsonl",
    "informativeness rows.jsonl --keep-field kind",
    "evaluate rows.jsonl",
    "stats show s.json",
]
NO_TABLE = ("search zeppelin rows.jsonl", "duplicates empty.jsonl")  # no rows, so an empty file
WRITING = [
    *(
        f"{command} -f {name} -o posts/out.{name.replace('table', 'txt')}"
        for command in PRINTING
        for name in FORMATS
        if name != "table" or command not in NO_TABLE
    ),
    *(
        f"vectors rows.jsonl {option} -o posts/out.{extension}"
        for extension in ("npz", "mtx", "jsonl")
        for option in ("", "--dimensions 2")
    ),
    "topics rows.jsonl --topics 2 --per-document --keep-field text -o posts/out.csv",
    "keywords rows.jsonl --offsets -o posts/out.jsonl",
    "keywords rows.jsonl --highlight -f table -o posts/out.txt",
    "report rows.jsonl -o posts/out.html",
    "stats build rows.jsonl -o posts/out.json",
    "stats export s.json -o posts/out.txt",
    "evaluate rows.jsonl --log posts/out.jsonl",
]


@pytest.mark.parametrize("command", WRITING)
def test_own_output_is_passed_over_in_a_folder_and_may_be_replaced(cli, posts, command):
    rows = [
        {"text": text, "kind": "ab"[n % 2], "keywords": ["kiln"]} for n, text in enumerate(POSTS.values())
    ]
    write_rows(posts / ".rows.jsonl", rows * 2)  # beside the output, but hidden from the last run
    write_rows(posts / ".empty.jsonl", [{"text": "", "kind": "a"}])
    tagged = [{"text": row["text"], "tags": ["kiln" if "kiln" in row["text"] else "other"]} for row in rows]
    write_rows(posts / ".tags.jsonl", [*tagged * 2, {"text": POSTS["kiln.txt"], "tags": []}])
    Corpus(posts / ".rows.jsonl").statistics().save("s.json")
    for _ in range(2):
        done = cli(*re.sub(r"(rows|empty|tags)\.jsonl", r"posts/.\g<0>", command).split())
        assert done.returncode in (0, 1), done.stderr
    assert list(posts.glob("out.*"))
    done = cli("keywords", "posts", "-f", "jsonl")
    assert done.returncode == 0
    assert [record["id"] for record in done.records] == [f"posts/{name}" for name in POSTS]


def test_output_inside_the_input_folder_can_be_written_again(tfidf, posts):
    first = tfidf("keywords", "posts", "-o", "posts/out.csv")
    written = (posts / "out.csv").read_bytes()
    second = tfidf("keywords", "posts", "-o", "posts/out.csv")
    assert (first.returncode, second.returncode, first.stdout) == (0, 0, "")
    assert (posts / "out.csv").read_bytes() == written


@pytest.mark.parametrize(
    "command",
    [
        "keywords posts/kiln.txt -o posts/kiln.txt",
        "keywords posts -o posts/kiln.txt",
        "keywords posts --exclude kiln.txt -o posts/../posts/kiln.txt",
        "keywords posts -o soft.txt",
        "keywords posts -o hard.txt",
        "keywords posts/tea.txt --stopwords posts/kiln.txt -o posts/kiln.txt",
        "similar posts/tea.txt --to posts/kiln.txt -o posts/kiln.txt",
        "search --queries posts/kiln.txt posts/tea.txt -o posts/kiln.txt",
        "report posts -o posts/kiln.txt",
        "stats build posts --replace -o posts/kiln.txt",
        "tune posts -o posts/kiln.txt",
        "evaluate posts --log posts/kiln.txt",
    ],
)
def test_an_input_is_never_overwritten(cli, posts, command):
    os.symlink("posts/kiln.txt", "soft.txt")
    os.link("posts/kiln.txt", "hard.txt")
    assert_refused(cli(*command.split()), command.split()[-1], "another name")
    assert (posts / "kiln.txt").read_text() == POSTS["kiln.txt"]


def test_the_file_on_stdin_is_never_overwritten(posts):
    with open("posts/kiln.txt") as file:
        done = subprocess.run([*COMMAND, "keywords", "-o", "posts/kiln.txt"], stdin=file, capture_output=True)
    assert done.returncode == 2
    assert (posts / "kiln.txt").read_text() == POSTS["kiln.txt"]


def test_results_never_replace_statistics(cli, posts):
    cli("stats", "build", "posts", "-o", "s.json")
    assert_refused(cli("keywords", "posts", "-o", "s.json"), "statistics")


@pytest.mark.parametrize(
    ("target", "cause"), [("posts", "folder"), ("no/out.csv", "does not exist"), ("out.xls", ".xlsx")]
)
def test_an_impossible_target_is_named(cli, posts, target, cause):
    assert_refused(cli("keywords", "posts", "-o", target), cause)


def test_a_mistyped_path_leaves_the_old_output(cli, posts):
    Path("out.csv").write_text("old")
    assert_refused(cli("keywords", "psots", "-o", "out.csv"), "psots")
    assert Path("out.csv").read_text() == "old"


def test_replacing_a_file_keeps_its_mode_and_its_link(cli, posts):
    Path("real.tsv").touch(0o600)
    os.symlink("real.tsv", "link.tsv")
    cli("keywords", "posts", "-o", "link.tsv")
    assert Path("real.tsv").read_text("utf-8") == cli("keywords", "posts").stdout
    assert Path("real.tsv").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    "command",
    [
        "keywords posts -o out.json",
        "stats build posts -o out.json",
        "vectors posts -o out.npz",
        "vectors posts -o out.mtx",
    ],
)
def test_a_full_disk_leaves_the_old_output(tfidf, cli, posts, command):
    *arguments, target = command.split()
    cli(*arguments, target)
    before = {path: path.read_bytes() for path in Path().glob("*.*")}
    write_files(posts, {"new.txt": "An anvil."})
    done = tfidf(*arguments, target, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500)))
    assert_refused(done, "out.", "cannot write")
    assert {path: path.read_bytes() for path in Path().glob("*.*")} == before
    assert cli("keywords", "posts") == cli("keywords", "posts", "--no-cache")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_on_stdout_is_an_error(posts):
    with open("/dev/full", "w") as full:
        done = subprocess.run([*COMMAND, "keywords", "posts"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert_refused(done, "cannot write")


@pytest.mark.parametrize(
    ("ending", "status"),
    [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGHUP, 129), (signal.SIGKILL, -9)],
)
def test_an_interrupted_run_leaves_the_old_output(tfidf, cli, posts, ending, status):
    cli("stats", "build", "posts", "-o", "s.json")
    Path("out.jsonl").write_text("old")
    with subprocess.Popen(
        [*COMMAND, "keywords", "--stats", "s.json", "-o", "out.jsonl"],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: [signal.signal(n, signal.SIG_DFL) for n in (signal.SIGINT, signal.SIGHUP)],
    ) as run:
        run.stdin.write(jsonl(many_rows(200)).encode())
        run.stdin.flush()
        while not any(draft.stat().st_size for draft in Path().glob(".tfidf-*")):
            assert run.poll() is None
            time.sleep(0.02)
        run.send_signal(ending)
        assert (run.wait(60), run.stderr.read().strip()) == (status, b"")
    assert Path("out.jsonl").read_text() == "old"
    assert bool(list(Path().glob(".tfidf-*"))) == (ending == signal.SIGKILL)
    tfidf("keywords", "posts", "-o", "another.csv")
    assert not list(Path().glob(".tfidf-*"))


def test_the_draft_of_a_running_command_is_left_alone(tfidf, posts):
    with write_atomically("slow.txt") as file:
        file.write(b"first half")
        file.flush()
        assert tfidf("keywords", "posts", "-o", "out.csv").returncode == 0
    assert Path("slow.txt").read_text() == "first half"


def test_the_temporary_folder_of_a_killed_run_is_removed(tmp_path, monkeypatch):
    script = (
        "import os; from tfidf_cli.files import temporary_folder\n"
        "with temporary_folder() as folder: open(folder + '/rows', 'w'); os.kill(os.getpid(), 9)"
    )
    subprocess.run([sys.executable, "-c", script], env=os.environ | {"TMPDIR": str(tmp_path)})
    assert len(os.listdir(tmp_path)) == 1
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with temporary_folder() as folder:
        assert list(map(str, tmp_path.iterdir())) == [folder]
    assert not os.listdir(tmp_path)


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1", "link"])
def test_a_log_behind_stdout_is_added_to(cli, posts, name):
    os.symlink("/dev/stdout", "link")
    Path("log").write_text("yesterday\n")
    with open("log", "a") as log:
        subprocess.run([*COMMAND, "keywords", "posts", "-o", name], stdout=log, check=True)
    assert Path("log").read_text("utf-8") == "yesterday\n" + cli("keywords", "posts").stdout


@pytest.mark.parametrize("gone", ["deleted", "not mounted"])
def test_statistics_outlive_a_path_that_is_gone(cli, posts, gone):
    write_files(Path("more"), {"a.txt": "An anvil."})
    command = ("stats", "build", "posts", "more", "-o", "s.json")
    cli(*command)
    whole = Path("s.json").read_bytes()
    os.remove("more/a.txt")
    if gone == "deleted":
        os.rmdir("more")
    done = cli(*command)
    assert done.returncode == 2 and "s.json is left as it was, because more" in done.stderr
    assert Path("s.json").read_bytes() == whole
