"""A lexicon is built once, holds nothing of the user's, and never changes an answer."""

import os
import random
import resource
import signal
import subprocess

import pytest
from samples import COMMAND, TEXTS, many_rows, write_rows

from tfidf_cli import Corpus
from tfidf_cli.analysis.languages import CODES, languages_in
from tfidf_cli.analysis.settings import AnalysisSettings

TEXT = "The zyxwvuts leave the heat pump at dawn."
BUILDING = "tfidf: building the {} lexicon; this is done once\n".format


def run(*arguments, stdin=TEXT, preexec_fn=None, **variables):
    """Unlike the fixture `tfidf`, this leaves the announcements in. None removes a variable."""
    environment = {name: str(value) for name, value in (os.environ | variables).items() if value is not None}
    command = [*COMMAND, "keywords", *map(str, arguments)]
    done = subprocess.run(
        command, input=stdin, env=environment, capture_output=True, encoding="utf-8", preexec_fn=preexec_fn
    )
    assert done.returncode == 0, done.stderr
    return done.stdout, done.stderr


@pytest.fixture
def expected():
    return run()[0]


def test_the_first_run_says_so_and_no_later_run_builds_or_writes(tmp_path, expected, lexicon_dir):
    assert run("--no-cache", "--stopwords", os.devnull, TFIDF_LEXICON_DIR=tmp_path) == (
        expected,
        BUILDING("English"),
    )
    (path,) = tmp_path.iterdir()
    written = path.stat().st_mtime_ns
    assert run(TFIDF_LEXICON_DIR=tmp_path) == (expected, "")
    assert path.stat().st_mtime_ns == written


def test_it_is_the_same_file_whatever_the_text_and_word_lists(tmp_path, lexicon_dir):
    (tmp_path / "terms.txt").write_text("我们的\n和题元\nzyxwvuts\n", "utf-8")
    options = ("--user-dict", tmp_path / "terms.txt", "--stopwords", tmp_path / "terms.txt", "--quiet")
    assert run(*options, stdin=f"{TEXT} 我们的和题元。", TFIDF_LEXICON_DIR=tmp_path / "own")[1] == ""
    built = list((tmp_path / "own").iterdir())
    assert len(built) == 2 and all(
        path.read_bytes() == (lexicon_dir / path.name).read_bytes() for path in built
    )


def test_workers_leave_the_building_to_their_parent(tmp_path):
    rows = write_rows(tmp_path / "rows.jsonl", many_rows(1200, sentences=30))
    output, messages = run(rows, "-j", 2, "--no-cache", TFIDF_LEXICON_DIR=tmp_path / "own")
    assert (output, messages) == (run(rows, "-j", 1)[0], BUILDING("Chinese") + BUILDING("English"))


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-999], lambda data: data[:9999] + b"?" + data[10000:]]
)
def test_a_damaged_file_is_built_again(tmp_path, expected, lexicon_dir, damage):
    (good,) = lexicon_dir.glob("en-snowball.*")
    (tmp_path / good.name).write_bytes(damage(good.read_bytes()))
    assert run(TFIDF_LEXICON_DIR=tmp_path) == (expected, BUILDING("English"))
    assert (tmp_path / good.name).read_bytes() == good.read_bytes()


def test_a_full_disk_leaves_no_file_and_the_run_works(tmp_path, expected):
    def small_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, 1_000_000))

    assert run(preexec_fn=small_disk, TFIDF_LEXICON_DIR=tmp_path)[0] == expected
    assert not os.listdir(tmp_path)


def test_without_a_home_it_goes_beside_the_cache_or_stays_in_memory(tmp_path, expected, cache_dir):
    # Nobody can make a folder below a file; mere permissions would not stop root.
    (tmp_path / "file").touch()
    homeless = {"TFIDF_LEXICON_DIR": None, "XDG_CACHE_HOME": None, "HOME": tmp_path / "file"}
    output, message = run(**homeless, TFIDF_CACHE_DIR=None)
    assert output == expected and "TFIDF_LEXICON_DIR" in message
    assert [run(**homeless), run(**homeless)] == [(expected, BUILDING("English")), (expected, "")]
    assert [path.suffix for path in cache_dir.iterdir()] == [".lexicon"]


def test_only_the_latest_few_versions_are_kept(tmp_path):
    for age, name in enumerate(["en-snowball.a", "en-snowball.b", "en-snowball.c", "en-none.d"]):
        (tmp_path / f"{name}.lexicon").touch()
        os.utime(tmp_path / f"{name}.lexicon", (1e9 - age, 1e9 - age))
    run(TFIDF_LEXICON_DIR=tmp_path)
    left = {path.stem for path in tmp_path.iterdir()}
    assert len(left) == 4 and "en-snowball.c" not in left and "en-none.d" in left


@pytest.mark.parametrize("code", ["en", "zh"])
def test_a_word_is_described_alike_from_the_lexicon_and_from_the_whole_dictionary(code):
    (language,) = (
        each
        for each in languages_in(CODES.index(code), AnalysisSettings().language_options())
        if each.code == code
    )
    dictionary, chance = language.read_dictionary(), random.Random(0)
    words = chance.sample(
        [word for word in dictionary.rarities if word.isalpha() and len(language.split(word)) == 1], 1500
    )
    pairs = list(zip(words, reversed(words), strict=True))
    if code == "en":
        spellings = words + [
            each for a, b in pairs for each in (a.upper(), a.title(), f"{a}s", f"{a}-{b}", f"{a}-{b}s")
        ]
    else:
        spellings = words + [a[0] + b[-1] for a, b in pairs]
    spellings = [each for each in spellings if len(language.split(each)) == 1]
    found = language.lexemes_of(spellings)
    wanted = language._describe(spellings, list(map(language.headword, spellings)), dictionary)
    assert found.normal_forms.tolist() == wanted.normal_forms.tolist()
    assert found.rows.tolist() == wanted.rows.tolist()


def test_both_segmenters_rank_alike():
    texts = [*TEXTS, "记者俞春来采访了邹晓岚。邹晓岚说，这道工序要用三种药剂，俞春来没有追问。"]
    rust, python = (
        list(Corpus(texts=texts, segmenter=name).keywords(30, explain=True)) for name in ("rjieba", "jieba")
    )
    assert rust == python


@pytest.mark.parametrize(
    ("word", "tag"),
    [
        ("邹晓岚", "nr"),
        ("谭雅婷", "nr"),
        ("数据库", "n"),
        ("网约", "x"),
        ("太多", "x"),
        ("上列", "x"),
        ("因病", "x"),
    ],
)
def test_new_names_are_guessed_and_the_accidents_of_the_dictionary_have_no_tag(word, tag):
    chinese, _ = languages_in(CODES.index("zh"), AnalysisSettings().language_options())
    assert chinese.lexemes_of([word]).tag.tolist() == [tag.encode()]
