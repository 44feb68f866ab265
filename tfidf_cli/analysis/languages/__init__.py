"""The languages. Arrays hold a language as its number, which is its position in LANGUAGES."""

import numpy as np

from tfidf_cli.analysis.languages.chinese import Chinese
from tfidf_cli.analysis.languages.english import English
from tfidf_cli.analysis.languages.european import EUROPEAN
from tfidf_cli.analysis.languages.language import Language, LanguageOptions
from tfidf_cli.analysis.languages.uncut import UNCUT
from tfidf_cli.arrays import Array

LANGUAGES: tuple[type[Language], ...] = (English, Chinese, *EUROPEAN, *UNCUT)
CODES = tuple(language.code for language in LANGUAGES)
ENGLISH, CHINESE = LANGUAGES.index(English), LANGUAGES.index(Chinese)


def by_language(attribute: str) -> Array:
    """A class attribute of every language, as an array that can be indexed with their numbers."""
    return np.array([getattr(language, attribute) for language in LANGUAGES])


def spaced_language(number: int) -> int:
    """In a document of this language, the language of the text that no segmenter is for."""
    language = LANGUAGES[number]
    return number if language.is_cut and not language.script else ENGLISH


def languages_in(number: int, options: LanguageOptions) -> list[Language]:
    """The languages that share the reading of a document of this language.

    Every language that has a segmenter takes part, so its words are found inside any document. Each character
    goes to the first of them whose script has it. The last has no script, and takes the rest.
    """
    segmented = [each for each in (number, *range(len(LANGUAGES))) if LANGUAGES[each].script]
    numbers = dict.fromkeys((*segmented, spaced_language(number)))
    return [LANGUAGES[each](each, options) for each in numbers]
