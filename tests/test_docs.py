"""The manual's examples run, and print what it shows. `python docs/refresh.py` updates it."""

import doctest
import os
import re
import runpy
from pathlib import Path

import pytest

import tfidf_cli
from tfidf_cli.keyphrases.overlaps import OVERLAPS
from tfidf_cli.statistics.formulas import IDF, TF

ROOT = Path(__file__).resolve().parent.parent
REFRESH = runpy.run_path(str(ROOT / "docs" / "refresh.py"))


def pages_with(text):
    pages = [page for page in REFRESH["PAGES"] if text in page.read_text("utf-8")]
    assert pages
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def test_the_command_reference_is_current():
    assert REFRESH["REFERENCE"].read_text("utf-8") == REFRESH["reference"]()


@pytest.mark.skipif(os.name != "posix", reason="the examples need bash and a pseudo-terminal")
@pages_with("```console")
def test_commands_print_what_the_page_shows(page):
    assert page.read_text("utf-8") == REFRESH["with_real_output"](page)


@pages_with(">>> ")
def test_python_examples_give_what_the_page_shows(page, tmp_path, monkeypatch):
    REFRESH["copy_samples"](tmp_path)
    monkeypatch.chdir(tmp_path)
    text = page.read_text("utf-8").replace("```", "\n")
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    assert doctest.DocTestRunner().run(examples).failed == 0


def test_the_package_s_own_example():
    assert tuple(doctest.testmod(tfidf_cli)) == (0, 2)


@pages_with("](")
def test_links_lead_to_files_and_headings(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def test_methods_names_every_formula_and_factor():
    text = (ROOT / "docs" / "methods.md").read_text("utf-8")
    factors = tfidf_cli.keywords("熱泵 heat pump", explain=True)[0].explain.factors.keys() - {"norm"}
    assert [name for name in (*TF, *IDF, *factors, *OVERLAPS) if f"`{name}`" not in text] == []


def test_both_readmes_give_the_same_commands():
    english, chinese = (
        re.findall(r"^python3 .*", (ROOT / name).read_text("utf-8"), re.M)
        for name in ("README.md", "README.zh.md")
    )
    assert len(english) == 2
    assert chinese == english
