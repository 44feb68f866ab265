"""Default options from tfidf.toml and pyproject.toml."""

from pathlib import Path

import pytest
from samples import assert_refused, write_files

TEXT = "kiln, clay, anvil, saddle"


def terms(done):
    assert done.returncode == 0, done.stderr
    return [line.split("\t")[2] for line in done.stdout.splitlines()[1:]]


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("tfidf.toml", "top-k = 2"),
        ("tfidf.toml", "\ufefftop_k = 2"),
        ("tfidf.toml", "top-k = 3\n[keywords]\ntop-k = 2\n[search]\ntop-k = 1"),
        ("pyproject.toml", "[project]\nname = 'x'\n[tool.tfidf]\ntop-k = 2"),
    ],
)
def test_settings_apply_and_flags_override_them(cli, name, settings):
    Path(name).write_text(settings, "utf-8")
    assert len(terms(cli("keywords", stdin=TEXT))) == 2
    assert len(terms(cli("keywords", "-k", 3, stdin=TEXT))) == 3
    assert len(terms(cli("--no-config", "keywords", stdin=TEXT))) == 4


def test_paths_are_relative_to_the_file_that_names_them(tfidf, cli, tmp_path):
    write_files(
        tmp_path, {"site/tfidf.toml": "stopwords = 'stop.txt'", "site/stop.txt": "kiln\nclay", "site/a/b": ""}
    )
    assert sorted(terms(tfidf("keywords", stdin=TEXT, cwd=tmp_path / "site/a"))) == ["anvil", "saddle"]
    assert sorted(terms(cli("--config", "site/tfidf.toml", "keywords", stdin=TEXT))) == ["anvil", "saddle"]


def test_a_flag_can_be_undone_and_an_extension_beats_a_default_format(cli):
    Path("tfidf.toml").write_text("explain = true\nformat = 'jsonl'")
    assert "explain" in cli("keywords", stdin=TEXT).records[0]["keywords"][0]
    cli("keywords", "--no-explain", "-o", "out.tsv", stdin=TEXT)
    assert Path("out.tsv").read_text().startswith("id\trank\tterm\tscore\tcount\n")


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ("topk = 2", "did you mean 'top-k'"),
        ("[keywrods]\ntop-k = 2", "did you mean 'keywords'"),
        ("[search]\noverall = true", "overall"),
        ("top-k = 'many'", "top-k"),
        ("tf = 'cubic'", "cubic"),
        ("top-k = ", "TOML"),
        ("tool = 'hammer'", "tool"),
        ("[tool]\ntfidf = 3", "tool.tfidf"),
        ("output = 'x.csv'", "command line"),
        ("scheduler = 'x'", "command line"),
    ],
)
def test_a_fault_names_the_file_and_the_setting(cli, settings, named):
    Path("tfidf.toml").write_text(settings)
    assert_refused(cli("keywords", stdin=TEXT), "tfidf.toml", named)
