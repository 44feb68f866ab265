"""Shares a short text, such as a query or an entry of a word list, among the languages that read it.

Documents get the same treatment on arrays, in `tokenizing/substrings.py`.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from tfidf_cli.analysis.languages.language import Language


def runs_by_language(text: str, languages: Sequence[Language]) -> Iterator[tuple[Language, str]]:
    """Each run of one script without spaces, with its language. `languages` are those of `languages_in`."""
    for run in _pattern(tuple(language.script for language in languages)).finditer(text):
        assert run.lastindex
        yield languages[run.lastindex - 1], run[0]


def normal_form_of(text: str, languages: Sequence[Language]) -> str:
    """What the text is counted as when it is one term."""
    tokens = []
    for language, run in runs_by_language(text, languages):
        # Unspaced words join to the same normal form wherever they are cut, so they need no segmenter.
        if not language.is_spaced:
            tokens.append(language.normal_form(language.normalise(run)))
        else:
            tokens += map(language.normal_form, language.tokens_of(run))
    return "".join(tokens)


@cache
def _pattern(scripts: tuple[str, ...]) -> re.Pattern[str]:
    """It has one group for each script.

    The last script is empty, and its group takes all other characters.
    """
    claimed = "".join(scripts)
    return re.compile("|".join(f"([{script}]+)" if script else rf"([^\s{claimed}]+)" for script in scripts))
