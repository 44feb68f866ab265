import os
import subprocess
import sys
from pathlib import Path

import pytest
from reader_samples import read, read_file
from samples import write_files

from tfidf_cli.documents import Problem, Source
from tfidf_cli.readers import Skipped

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux file names and pipes")


def make(*names):
    for name in names:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text("Some text.")


def ids(items, kind=Source):
    return [item.id.replace(os.sep, "/") for item in items if isinstance(item, kind)]


def test_a_folder_is_read_in_order_of_path_and_every_file_is_accounted_for():
    make("d/b.TXT", "d/a/z.md", "d/a.txt", "d/.git/x.txt", "d/._b.txt", "d/~$a.docx", "d/p.png")
    Path("d/stats.json").write_text('{"format": "tfidf-statistics"}')
    items = read("d", os.path.join("d", "a.txt"))
    assert ids(items) == ["d/a.txt", "d/a/z.md", "d/b.TXT"]
    assert [item.reason for item in items if isinstance(item, Skipped)] == [
        "hidden file",
        "unsupported type",
        "written by tfidf",
        "lock file",
        "already read under another name",
    ]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"include": ("*.md",)}, ["b.MD", "old/c.md"]),
        ({"include": ("**/*.md",)}, ["b.MD", "old/c.md"]),
        ({"include": ("*.log",)}, ["old/d.log"]),
        ({"include": ("old/*",)}, ["old/c.md"]),
        ({"exclude": ("old",)}, ["a.txt", "b.MD"]),
        ({"include": ("*.md",), "exclude": ("old/",)}, ["b.MD"]),
    ],
)
def test_globs(options, expected):
    make("a.txt", "b.MD", "old/c.md", "old/d.log")
    items = read(".", **options)
    assert ids(items) == expected
    assert len(items) == 4


def test_a_missing_path_and_a_folder_without_documents_are_problems():
    make("pictures/a.png", "a.txt")
    items = read("gone", "pictures", "a.txt")
    assert (ids(items, Problem), ids(items)) == (["gone", "pictures"], ["a.txt"])


@linux_only
def test_loops_pipes_and_broken_links_do_not_hang():
    make("d/a.txt", "outside.txt")
    os.mkfifo("d/pipe.txt")
    for link, target in {
        "up": "..",
        "here": ".",
        "self.txt": "self.txt",
        "b.txt": "a.txt",
        "z.txt": "/dev/zero",
    }.items():
        os.symlink(target, f"d/{link}")
    items = read("d")
    assert ids(items) == ["d/a.txt"]
    assert ids(items, Skipped) == ["d/b.txt", "d/pipe.txt", "d/self.txt", "d/z.txt"]


@linux_only
def test_odd_names_get_distinct_printable_ids():
    make(os.fsdecode(b"\xff.txt"), os.fsdecode(b"\xfe.txt"), "\\xff.txt", "\x1b[31m.txt", "中文.txt")
    assert set(ids(read("."))) == {"\\xff.txt", "\\xfe.txt", "\\x5cxff.txt", "\\x1b[31m.txt", "中文.txt"}


@pytest.mark.parametrize(
    ("content", "file_format"),
    [
        ("Text, images and video are all welcome.\n", "text"),
        ("[1] A citation comes first.\n", "text"),
        ("{braces} in prose\n", "text"),
        ("", "text"),
        ("---\ntitle: Coffee\n---\nBrew it.", "markdown"),
        ('{"text": "one"}', "row"),
        ("Export\n\nid;text\n1;one\n", "row"),
    ],
)
def test_a_file_of_unknown_type_is_told_by_content(content, file_format):
    assert [item.format for item in read_file("input", content)] == [file_format]


ANSWER_ONE_ROW = """
import sys, threading
from tfidf_cli.readers import ReadOptions, discover, read_sources
options = ReadOptions(input_format=sys.argv[1] or None)
sources = read_sources(next(discover(["-"], options)), options)
print(next(sources).content, sorted({"chardet", "numpy", "selectolax", "trafilatura"} & set(sys.modules)))
threading.Thread(target=list, args=[sources], daemon=True).start()
"""


@pytest.mark.parametrize(
    ("input_format", "written"), [("", '{"text": "one"}\n'), ("", "id,text\n1,one\n"), ("lines", "one\n")]
)
def test_rows_on_stdin_are_answered_while_it_is_still_open(input_format, written):
    command = [sys.executable, "-c", ANSWER_ONE_ROW, input_format]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        process.stdin.write(written)
        process.stdin.flush()
        assert process.wait(timeout=20) == 0
        assert process.stdout.read() == "one []\n"


@pytest.mark.parametrize(
    ("folder", "mark"),
    [("node_modules", "a"), ("lib/site-packages", "a"), ("tools", "pyvenv.cfg"), ("vendor", "modules.txt")],
)
def test_installed_packages_are_counted_as_skipped_unless_they_are_named(cli, tmp_path, folder, mark):
    files = ["notes.txt", "suppliers/vendor/terms.txt", f"{folder}/kiln/guide.txt", f"{folder}/{mark}"]
    write_files(tmp_path, dict.fromkeys(files, "A kiln."))
    done = cli("keywords", ".", "-f", "jsonl")
    assert [record["id"] for record in done.records] == files[:2]
    assert "1 skipped (1 folder of installed packages)" in done.stderr
    assert [record["id"] for record in cli("keywords", ".", folder, "-f", "jsonl").records][:3] == files[:3]
