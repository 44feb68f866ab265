"""The settings that change what is counted."""

import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import cached_property, lru_cache
from typing import Any, Generic, TypeVar

from tfidf_cli.documents import TfidfError

# Raise this when the same text and settings give other terms: it is stored in statistics files.
ANALYSIS_VERSION = 3

PRESETS = ("textbook", "sklearn", "jieba", "lucene")
STEMMERS = ("snowball", "porter", "lemma", "none")
SEGMENTERS = ("rjieba", "jieba")
LANGUAGE_CODES = ("en", "zh", "fr", "de", "es", "pt", "it", "nl", "ru", "ja", "ko", "th")
LONGEST_PHRASE = 8
_NOT_TAGS = ("noun", "verb", "adj", "adv")
Made = TypeVar("Made")


def check_choice(option: str, value: object, choices: tuple[object, ...]) -> None:
    if value not in choices:
        listed = ", ".join(str(choice) for choice in choices if choice is not None)
        raise TfidfError(f"--{option} must be one of {listed}, not {value!r}")


@dataclass(frozen=True, eq=False)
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

    def as_dict(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def in_language(self, code: str) -> "AnalysisSettings":
        """The same object each time, so that what is prepared for it is kept."""
        if code not in self._prepared:
            self._prepared[code] = replace(self, language=code)
        return self._prepared[code]

    @cached_property
    def fingerprint(self) -> str:
        """Stands for the settings in comparisons, which then cost the same however long the lists are."""
        return hashlib.sha256(repr(self.as_dict()).encode()).hexdigest()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, AnalysisSettings) and self.fingerprint == other.fingerprint

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    @cached_property
    def _prepared(self) -> dict[object, Any]:
        return {}

    def __getstate__(self) -> dict[str, Any]:
        return self.as_dict() | {"fingerprint": self.fingerprint}


class Prepared(Generic[Made]):
    """Decorates a costly function of the settings. Its result lives as long as they do, so that any number
    of extractors can take turns, and the last few results are shared with equal settings."""

    def __init__(self, make: Callable[[AnalysisSettings], Made]) -> None:
        self._shared = lru_cache(maxsize=16)(make)

    def __call__(self, settings: AnalysisSettings) -> Made:
        if self not in settings._prepared:
            self.keep(settings, self._shared(settings))
        return settings._prepared[self]

    def keep(self, settings: AnalysisSettings, made: Made) -> None:
        """For a result that was made earlier, and stored."""
        settings._prepared[self] = made
