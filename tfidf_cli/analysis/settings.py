"""The settings that change what is counted."""

import re
from dataclasses import dataclass

from tfidf_cli.documents import TfidfError

# Raise this when the same text and settings give other terms: it is stored in statistics files.
ANALYSIS_VERSION = 2

PRESETS = ("textbook", "sklearn", "jieba", "lucene")
STEMMERS = ("snowball", "porter", "lemma", "none")
SEGMENTERS = ("rjieba", "jieba")
LANGUAGE_CODES = ("en", "zh", "fr", "de", "es", "pt", "it", "nl", "ru", "ja", "ko", "th")
LONGEST_PHRASE = 8
_NOT_TAGS = ("noun", "verb", "adj", "adv")


def check_choice(option: str, value: object, choices: tuple[object, ...]) -> None:
    if value not in choices:
        listed = ", ".join(str(choice) for choice in choices if choice is not None)
        raise TfidfError(f"--{option} must be one of {listed}, not {value!r}")


@dataclass(frozen=True)
class AnalysisSettings:
    """Word lists are held by content, one entry an item, so they travel to workers and into files."""

    preset: str | None = None
    max_words: int = 4
    pos: tuple[str, ...] = ()
    stemmer: str = "snowball"
    segmenter: str = "rjieba"
    user_dict: tuple[str, ...] = ()
    stopwords: tuple[str, ...] = ()
    replace_stopwords: bool = False
    synonyms: tuple[str, ...] = ()
    vocabulary: tuple[str, ...] = ()
    language: str | None = None  # None: detected for each document

    def __post_init__(self) -> None:
        check_choice("preset", self.preset, (None, *PRESETS))
        check_choice("language", self.language, (None, *LANGUAGE_CODES))
        check_choice("stemmer", self.stemmer, STEMMERS)
        check_choice("segmenter", self.segmenter, SEGMENTERS)
        if unknown := [tag for tag in self.pos if not re.fullmatch("[a-z]{1,4}", tag) or tag in _NOT_TAGS]:
            raise TfidfError(f"--pos takes jieba tags such as n, v and a, not {unknown[0]!r}")
        check_choice("max-words", self.max_words, tuple(range(1, LONGEST_PHRASE + 1)))
