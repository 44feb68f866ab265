"""The tokens that are found on arrays and by key are those that a language gives one run at a time."""

import random

import pytest
from samples import POSTS

from tfidf_cli.analysis.languages import CODES, languages_in
from tfidf_cli.analysis.languages.scripts import runs_by_language
from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.analysis.tokenizing import substrings
from tfidf_cli.analysis.tokenizing.joined_text import JoinedText
from tfidf_cli.analysis.tokenizing.lookup import look_up
from tfidf_cli.documents import Document

PIECES = [
    *"aBé😀\0,.;:()-'3",
    " ， ",
    *[" "] * 8,
    "\n",
    "kiln",
    "U.S.",
    "l'eau",
    "c" * 70,
    "數據庫",
    "和题",
    "的",
]


def languages(code="en"):
    return languages_in(CODES.index(code), AnalysisSettings().language_options())


def tokens_in(text, code="en"):
    tokens = look_up(JoinedText([Document("", text)]), languages(code))
    forms = tokens.lexemes.normal_forms.take(tokens.lexeme).tolist()
    return [
        (text[start:end], form) for start, end, form in zip(tokens.start, tokens.end, forms, strict=True)
    ][:-1]


@pytest.mark.parametrize("code", ["en", "fr"])
@pytest.mark.parametrize("seed", range(6))
def test_arrays_and_strings_give_the_same_tokens(seed, code):
    text = "".join(random.Random(seed).choices(PIECES, k=900))
    expected = [
        language.normal_form(token)
        for language, run in runs_by_language(text, languages(code))
        for token in language.tokens_of(run)
    ]
    found = [(spelling, form) for spelling, form in tokens_in(text, code) if spelling != "\n"]
    assert [form for _, form in found] == expected
    assert "".join(spelling for spelling, _ in found) == "".join(text.split())


def test_windows_change_nothing(monkeypatch):
    text = " ".join(POSTS.values())
    expected = tokens_in(text)
    monkeypatch.setattr(substrings, "_WINDOW", 40)
    assert tokens_in(text) == expected


def test_long_substrings_that_defeat_every_polynomial_hash_stay_apart():
    one, other = ("".join(pair[n.bit_count() % 2] for n in range(2048)) for pair in ("ab", "ba"))
    assert [form for _, form in tokens_in(f"{one} {other}")] == [f" {one[:60]}", f" {other[:60]}"]


def test_chinese_is_cut_into_words_and_marks_in_simplified_script():
    forms = [form for _, form in tokens_in("用Python寫軟件，OK。")]
    assert forms == ["用", " python", "写", "软件", " ，", " ok", " 。"]
