"""Exit codes, messages, help and start-up."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from samples import COMMAND, POSTS, assert_refused, many_rows, write_files, write_rows

from tfidf_cli import __version__
from tfidf_cli.cli.main import tfidf as root

READING = [
    *("keywords", "keywords --overall", "keywords --group-by folder", "search kiln", "similar", "duplicates"),
    *("summarize", "tokens", "vectors", "report -o out.html", "stats build -o out.json"),
]


def test_version(tfidf):
    assert tfidf("--version").stdout == f"tfidf {__version__}\n"


@pytest.mark.parametrize("name", [*sorted(root.commands.keys() - {"stats", "cache"}), "stats build"])
def test_help_has_the_main_options_first_and_examples(cli, name):
    done = cli(*name.split(), "--help")
    topics = [line for line in done.stdout.splitlines() if line.endswith(":") and line[0] != " "]
    assert (done.returncode, topics[0], topics[-1]) == (0, "Main options:", "Examples:")


@pytest.mark.parametrize("name", [*sorted(root.commands.keys() - {"stats", "cache"}), "stats build"])
def test_short_help_fits_a_screen(cli, name):
    done = cli(*name.split(), "-h")
    lines = done.stdout.splitlines()
    assert (done.returncode, "Examples:" in lines) == (0, True)
    assert 1 <= sum(line.startswith("  -") for line in lines) <= 10
    assert len(lines) <= 35 and f"tfidf {name} --help" in lines[-1]


def test_every_command_is_listed_under_a_task_with_its_whole_description(cli):
    listing = " ".join(cli("--help").stdout.split())
    assert "Run a blog: tag " in listing
    for name, command in root.commands.items():
        assert f" {name} {command.help.splitlines()[0]}" in listing


@pytest.mark.parametrize(
    "arguments",
    [
        "",
        "kewords",
        "keywords --tpo-k 3",
        "keywords -k 0",
        "keywords --tf x",
        "keywords -j -1",
        "keywords --max-words 0",
        "stats build",
        "search",
    ],
)
def test_wrong_usage_is_exit_2_with_nothing_on_stdout(cli, arguments):
    done = cli(*arguments.split(), stdin="kiln")
    assert (done.returncode, done.stdout) == (2, "") and done.stderr


@pytest.mark.parametrize("command", READING)
def test_a_missing_path_or_an_empty_folder_is_one_line(cli, command):
    os.mkdir("empty")
    for path in ("missing.txt", "empty"):
        done = cli(*command.split(), path)
        assert_refused(done, path)
        assert done.stdout == "" and not list(Path().glob("out.*"))


@pytest.mark.parametrize("command", READING)
def test_an_unreadable_file_is_named_and_the_rest_is_done(cli, posts, command):
    expected = cli(*command.split(), "posts").stdout
    (posts / "broken.pdf").write_bytes(b"%PDF-1.4 and nothing more")
    for _ in range(2):  # the second run is from the cache
        done = cli(*command.split(), "posts")
        assert (done.returncode, done.stdout) == (2, expected)
        assert done.stderr.count("posts/broken.pdf") == 1
        assert "6 files found: 5 read, 1 skipped" in done.stderr


def test_files_found_are_read_or_skipped(tfidf, posts):
    write_files(posts, {"photo.jpg": "", "~$draft.docx": "", "rows.jsonl": '{"text": "kiln"}\nnot JSON\n'})
    os.mkfifo(posts / "pipe.txt")
    os.symlink("nowhere", posts / "link.txt")
    done = tfidf("keywords", "posts", "posts/tea.txt", "--exclude", "bees*", "-f", "jsonl")
    assert (done.returncode, len(done.records)) == (2, 5)
    assert "11 files found: 5 read, 6 skipped" in done.stderr
    assert_refused(tfidf("keywords", "posts", "--quiet"), "posts/rows.jsonl:2")


@pytest.mark.parametrize(
    "option",
    ["--stats", "--stopwords", "--user-dict", "--synonyms", "--vocabulary", "--idf-file", "--weights"],
)
def test_a_missing_or_binary_file_for_an_option_is_named(cli, option):
    Path("binary").write_bytes(bytes(range(256)) * 4)
    for path in ("missing", "binary", str(Path.cwd())):
        assert_refused(cli("keywords", option, path, stdin="kiln"), path)


@pytest.mark.parametrize("command", ["keywords", "keywords -f table", "vectors", "keywords --help"])
def test_a_closed_pipe_ends_quietly(tmp_path, command):
    rows = write_rows(tmp_path / "rows.jsonl", many_rows(300))
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*COMMAND, *command.split(), rows], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


def test_it_runs_with_closed_streams_in_a_deleted_folder(tfidf, posts):
    def prepare():
        os.closerange(1, 3)
        os.rmdir(os.getcwd())

    os.mkdir("gone")
    done = tfidf("stats", "build", posts, "-o", posts / "s.json", cwd="gone", preexec_fn=prepare)
    assert done.returncode == 0 and (posts / "s.json").exists()


def test_tokens_say_why_a_word_was_dropped(tfidf):
    (record,) = tfidf("tokens", "-f", "jsonl", stdin="The kilns, 42").records
    found = [
        (token["text"], token["term"], token["kept"], bool(token["reason"])) for token in record["tokens"]
    ]
    assert found == [
        ("The", "the", False, True),
        ("kilns", "kiln", True, False),
        (",", ",", False, True),
        ("42", "42", False, True),
    ]


def test_shell_completion(tfidf):
    assert tfidf(env={"_TFIDF_COMPLETE": "zsh_source"}).stdout.startswith("#compdef tfidf")
    asking = {"_TFIDF_COMPLETE": "bash_complete", "COMP_WORDS": "tfidf keywords --preset sk", "COMP_CWORD": 3}
    assert tfidf(env=asking).stdout.split() == ["plain,sklearn"]


@pytest.mark.parametrize(
    ("arguments", "text", "loads"),
    [
        ("keywords --help", "", False),
        ("keywords", POSTS["kiln.txt"], False),
        ("search kiln", POSTS["kiln.txt"], False),
        ("keywords", POSTS["tea.txt"], True),
    ],
    ids=["help", "english", "search", "chinese"],
)
def test_only_chinese_text_loads_chinese_data(arguments, text, loads):
    script = """
import re, sys
opened = []
sys.addaudithook(lambda event, details: event == "open" and opened.append(str(details[0])))
from tfidf_cli.__main__ import main
main()
print(any(re.search("jieba|opencc|_zh[.]", name) for name in [*sys.modules, *opened] if "-info" not in name))
"""
    done = subprocess.run(
        [sys.executable, "-c", script, *arguments.split()],
        input=text.encode(),
        capture_output=True,
        check=True,
    )
    assert done.stdout.decode().split()[-1] == str(loads)


def test_chinese_arguments_under_an_ascii_locale(tfidf, tmp_path):
    (tmp_path / "rows.csv").write_text("单号,意见\n7,电池不耐用\n", "utf-8")
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    fields = ("--text-field", "意见", "--id-field", "单号")
    found = tfidf("search", "电池", "rows.csv", *fields, "-f", "jsonl", env=locale)
    assert [hit["id"] for hit in found.records[0]["hits"]] == ["7"]
