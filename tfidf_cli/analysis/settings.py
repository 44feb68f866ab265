"""The settings that change what is counted."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

from tfidf_cli.analysis.languages import CODES
from tfidf_cli.analysis.languages.language import LanguageOptions
from tfidf_cli.documents import TfidfError

# Raise this when the same text and settings give other terms. Statistics files record it.
ANALYSIS_VERSION = 4

PRESETS = ("textbook", "sklearn", "jieba", "lucene")
STEMMERS = ("snowball", "porter", "lemma", "none")
SEGMENTERS = ("rjieba", "jieba")
LONGEST_PHRASE = 8
_NOT_TAGS = ("noun", "verb", "adj", "adv")


def check_choice(option: str, value: object, choices: tuple[object, ...]) -> None:
    if value not in choices:
        listed = ", ".join(str(choice) for choice in choices if choice is not None)
        raise TfidfError(f"--{option} must be one of {listed}, not {value!r}")


@dataclass(frozen=True, eq=False)
class AnalysisSettings:
    """A word list is held as its entries, so that it can travel to workers and into files."""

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
    language: str | None = None  # Without it, each document's language is detected.

    def __post_init__(self) -> None:
        check_choice("preset", self.preset, (None, *PRESETS))
        check_choice("language", self.language, (None, *CODES))
        check_choice("stemmer", self.stemmer, STEMMERS)
        check_choice("segmenter", self.segmenter, SEGMENTERS)
        if unknown := [tag for tag in self.pos if not re.fullmatch("[a-z]{1,4}", tag) or tag in _NOT_TAGS]:
            raise TfidfError(f"--pos takes jieba tags such as n, v and a, not {unknown[0]!r}")
        check_choice("max-words", self.max_words, tuple(range(1, LONGEST_PHRASE + 1)))

    def as_dict(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @property
    def main_language(self) -> int:
        """The number of the language that the user chose.

        Without one it is English, which reads Chinese too.
        """
        return CODES.index(self.language or "en")

    def language_options(self, user_terms: Sequence[tuple[str, int | None]] = ()) -> LanguageOptions:
        return LanguageOptions(self.stemmer, self.segmenter, self.replace_stopwords, user_terms)

    @cached_property
    def fingerprint(self) -> str:
        """Stands for the settings in comparisons, which then cost the same however long the lists are."""
        return hashlib.sha256(repr(self.as_dict()).encode()).hexdigest()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, AnalysisSettings) and self.fingerprint == other.fingerprint

    def __hash__(self) -> int:
        return hash(self.fingerprint)
