"""What every language provides, and the word lists that they share the reading of."""

import gzip
import math
import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cache, cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import ClassVar, NamedTuple

import msgpack

from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.analysis.tokens import Tokens
from tfidf_cli.analysis.word_classes import KINDS, Kind
from tfidf_cli.arrays import Array

_TYPICAL_DOCUMENT_WORDS = 300
UNLISTED_RARITY = 10.0
_LATIN_ACCENTS = re.compile("(?<=[A-Za-z])[\u0300-\u036f]+")


class Description(NamedTuple):
    """What is known of some words out of context. Each list has one item a word."""

    kinds: Sequence[int]
    tags: list[str]  # a tagger's own tags, or "" where the class says it all
    rarity: list[float]
    verbness: list[float]  # how much of a word's use is as a verb, from 0 to 1


class Language(ABC):
    """Tokenizing, word classes, stems, stop words and rarity, under one choice of settings."""

    code: ClassVar[str]  # ISO 639-1; it names the stop list, and wordfreq's data
    english_name: ClassVar[str]
    is_cut: ClassVar[bool] = True  # whether its words can be told apart
    links_nouns: ClassVar[bool] = False  # whether a term often has "of" inside it
    has_phrases: ClassVar[bool] = True
    weights: ClassVar[str] = "en"  # the language whose fitted weights rank it
    spaced: ClassVar[bool] = True  # whether spaces separate its words
    snippet_width: ClassVar[int] = 160  # characters that take one glance to read
    # The classes of words that the analysis makes: users' terms, negated words, and allowed stop words.
    noun: ClassVar[int] = Kind.NOUN
    name: ClassVar[int] = Kind.NAME
    adjective: ClassVar[int] = Kind.ADJECTIVE
    generic: ClassVar[int] = Kind.GENERIC_MODIFIER

    def __init__(self, settings: AnalysisSettings, user_terms: Sequence[tuple[str, int | None]] = ()) -> None:
        self.settings, self.user_terms = settings, user_terms

    @abstractmethod
    def cut(self, text: str) -> list[str]:
        """A quick first split. Each distinct substring then goes through `pieces` once."""

    @abstractmethod
    def pieces(self, substring: str) -> list[str]:
        """The tokens of a substring. They cover every character but spaces."""

    @abstractmethod
    def normal_form(self, piece: str) -> str:
        """What a token is counted as, with a space before each word if the language is spaced."""

    @abstractmethod
    def describe(self, pieces: list[str]) -> Description: ...

    @abstractmethod
    def in_context(self, tokens: Tokens) -> Array:
        """Each token's class, given its neighbours."""

    @cached_property
    def vague(self) -> frozenset[str]:
        """The normal forms of the words that suit a text on any subject."""
        lines = word_list(f"{self.code}_vague.txt")
        return frozenset(self.normal_form(word) for line in lines for word in line.split())

    @cached_property
    def listed(self) -> dict[str, int]:
        """The built-in stop words and generic words."""
        kinds: dict[str, int] = {}
        kind = Kind.FUNCTION
        for line in word_list(f"{self.code}.txt") or word_list("en.txt"):
            if line.startswith("["):
                kind = KINDS.index(line.strip("[]"))
            else:
                kinds.update(dict.fromkeys(line.split(), kind))
        if not self.settings.replace_stopwords:
            return kinds
        # An ending such as 's is never a word of its own.
        return {w: kind if kind >= Kind.NOUN or w[0] == "'" else self.generic for w, kind in kinds.items()}


def word_list(name: str) -> list[str]:
    """The lines of a file beside this one, without its comments; none if there is no such file."""
    path = Path(__file__).with_name(name)
    lines = path.read_text("utf-8").splitlines() if path.exists() else []
    return [line for line in lines if not line.startswith("#")]


def package_folder(name: str) -> Path:
    """Where a dependency keeps its data, found without the cost of importing it."""
    spec = find_spec(name)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(name)
    return Path(spec.origin).parent


@cache
def general_rarity(language: str) -> dict[str, float]:
    """The idf that each word of a language would have among documents of general language."""
    packed = (package_folder("wordfreq") / "data" / f"small_{language}.msgpack.gz").read_bytes()
    _header, *bins = msgpack.loads(gzip.decompress(packed))
    rarity: dict[str, float] = {}
    for centibels, words in enumerate(bins):
        share_of_documents = -math.expm1(-_TYPICAL_DOCUMENT_WORDS * 10 ** (-centibels / 100))
        rarity.update(dict.fromkeys(words, 1 - math.log(share_of_documents)))
    return rarity


def without_accents(word: str) -> str:
    """Only Latin letters lose their marks: in other scripts a mark makes another letter."""
    return unicodedata.normalize("NFC", _LATIN_ACCENTS.sub("", unicodedata.normalize("NFD", word)))
