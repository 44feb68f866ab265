"""The languages. Forms and records hold a language as its position in LANGUAGES."""

from functools import cache

import numpy as np

from tfidf_cli.analysis.languages.chinese import Chinese
from tfidf_cli.analysis.languages.english import English
from tfidf_cli.analysis.languages.european import EUROPEAN
from tfidf_cli.analysis.languages.language import Language
from tfidf_cli.analysis.languages.uncut import UNCUT
from tfidf_cli.arrays import Array

LANGUAGES: tuple[type[Language], ...] = (English, Chinese, *EUROPEAN, *UNCUT)
CODES = tuple(language.code for language in LANGUAGES)
ENGLISH, CHINESE = LANGUAGES.index(English), LANGUAGES.index(Chinese)


@cache
def by_language(attribute: str) -> Array:
    """A look-up table: by_language("noun")[languages] is each one's noun class."""
    return np.array([getattr(language, attribute) for language in LANGUAGES])


SPACED = by_language("spaced")


def spaced_language(code: str | None) -> int:
    """The language that reads everything but the Chinese characters of a document."""
    return ENGLISH if code in (None, "zh") else CODES.index(code)


def main_language(chinese_words: Array, words: Array) -> Array:
    # Chinese posts quote code and English at length; English ones rarely quote Chinese.
    return np.where(chinese_words * 8 > words, CHINESE, ENGLISH)
