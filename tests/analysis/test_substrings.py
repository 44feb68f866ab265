"""Substrings that are known by a hash are those that a plain split gives."""

import random
import re

import pytest

from tfidf_cli import keywords
from tfidf_cli.analysis import form_table, substrings
from tfidf_cli.analysis.languages.chinese import Chinese
from tfidf_cli.analysis.settings import AnalysisSettings


def numbered(table, text, known):
    numbers, others, chinese = table(*substrings.cut(text, Chinese(AnalysisSettings())))
    known += others + chinese
    return [known[number] for number in numbers.tolist()]


@pytest.mark.parametrize("slot_bits", [2, 20])
def test_numbers_lead_back_to_the_substrings(monkeypatch, slot_bits):
    monkeypatch.setattr(substrings, "_SLOT_BITS", slot_bits)
    chance, table, known = random.Random(0), substrings.Substrings(), []
    for size in (1, 5, 300, 9000, 9000):
        text = "".join(chance.choices(["a", "b", "é", "😀", "\0", " ", " ", "\n", "c" * 70], k=size)) + "\n"
        assert numbered(table, text, known) == re.findall("\n|[^ \n]+", text)


def test_long_substrings_that_defeat_every_polynomial_hash_stay_apart():
    one, other = ("".join(pair[n.bit_count() % 2] for n in range(2048)) for pair in ("ab", "ba"))
    assert numbered(substrings.Substrings(), f"{one} {other}", []) == [one, other]


def test_chinese_is_cut_into_words_and_marks_in_simplified_script():
    assert numbered(substrings.Substrings(), "用Python寫軟件，OK。", []) == [
        "用",
        "Python",
        "写",
        "软件",
        "，",
        "OK",
        "。",
    ]


def test_an_interrupted_call_leaves_later_calls_right(monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    text = "Zirconia crucibles survive the quixotic kiln."
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(form_table.FormTable, "add", interrupt)
        keywords(text)
    assert keywords(text) == keywords(text, stopwords=["_unused"]) != []
