"""-o loses nothing, and what it wrote is never read back as a document."""

import os
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest
from samples import COMMAND, POSTS, assert_refused, jsonl, many_rows, write_files, write_rows

from tfidf_cli import Corpus
from tfidf_cli.cli.output import FORMATS
from tfidf_cli.readers.own_files import written_by_tfidf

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
    "summarize rows.jsonl",
    "tokens rows.jsonl",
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
    *(f"vectors rows.jsonl -o posts/out.{extension}" for extension in ("npz", "mtx", "jsonl")),
    "keywords rows.jsonl --offsets -o posts/out.jsonl",
    "keywords rows.jsonl --highlight -f table -o posts/out.txt",
    "report rows.jsonl -o posts/out.html",
    "stats build rows.jsonl -o posts/out.json",
    "stats export s.json -o posts/out.txt",
    "evaluate rows.jsonl --log posts/out.jsonl",
]


@pytest.mark.parametrize("command", WRITING)
def test_own_output_is_passed_over_in_a_folder(cli, posts, command):
    rows = [
        {"text": text, "kind": "ab"[n % 2], "keywords": ["kiln"]} for n, text in enumerate(POSTS.values())
    ]
    write_rows(Path("rows.jsonl"), rows * 2)
    write_rows(Path("empty.jsonl"), [{"text": "", "kind": "a"}])
    Corpus("rows.jsonl").statistics().save("s.json")
    assert cli(*command.split()).returncode in (0, 1)
    assert list(posts.glob("out.*"))
    done = cli("keywords", "posts", "-f", "jsonl")
    assert done.returncode == 0
    assert [record["id"] for record in done.records] == [f"posts/{name}" for name in POSTS]


@pytest.mark.parametrize(
    "text",
    [
        '{"id": "a", "title": "Kilns", "keywords": [], "text": "A kiln."}\n',
        '{"id": "a", "title": "Kilns", "keywords": ["kiln"], "text": "A kiln."}\n',
        '{"id": "a", "sentences": ["A kiln."], "text": "A kiln."}\n',
        '{"id": "a", "vector": [0.5], "text": "A kiln."}\n',
        '{"k": 5, "text": "A kiln."}\n',
        "id,rank,text\n1,1,A kiln.\n",
        "Name  Term\n\nA kiln.",
    ],
)
def test_a_users_file_that_looks_alike_is_not_passed_over(text):
    assert not written_by_tfidf(text.encode())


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
    ("ending", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGKILL, -9)]
)
def test_an_interrupted_run_leaves_the_old_output(cli, posts, ending, status):
    cli("stats", "build", "posts", "-o", "s.json")
    Path("out.jsonl").write_text("old")
    with subprocess.Popen(
        [*COMMAND, "keywords", "--stats", "s.json", "-o", "out.jsonl"],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # background jobs ignore it
    ) as run:
        run.stdin.write(jsonl(many_rows(200)).encode())
        run.stdin.flush()
        while not any(draft.stat().st_size for draft in Path().glob(".tfidf-*")):
            assert run.poll() is None
            time.sleep(0.02)
        run.send_signal(ending)
        assert (run.wait(60), run.stderr.read().strip()) == (status, b"")
    assert Path("out.jsonl").read_text() == "old"
    assert ending == signal.SIGKILL or not list(Path().glob(".tfidf-*"))
