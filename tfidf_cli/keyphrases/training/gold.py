"""Compares keywords with known ones: precision, recall and F1, micro-averaged."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

FIELDS = ("keywords", "keywords_stemmed")  # of a row, as answers_of takes them
_UNIT = re.compile(r"[a-z0-9+#]+|[^\W_]")
_SEPARATOR = re.compile(r"[,;|\n，；、]")

# For each known keyword, the forms that count as finding it.
Answers = list[frozenset[str]]


@cache
def _porter() -> Callable[[str], str]:
    from nltk.stem.porter import PorterStemmer

    return cache(PorterStemmer().stem)


def _units(phrase: str) -> list[str]:
    return _UNIT.findall(unicodedata.normalize("NFKC", phrase).casefold())


def comparable(phrase: str) -> str:
    """The phrase without case, inflection, spaces or punctuation."""
    return "".join(map(_porter(), _units(phrase)))


def answers_of(keywords: Any, stemmed: Any = None) -> Answers:
    """From a list or a separated string; or from lists of alternatives that are already stemmed."""
    if isinstance(stemmed, list) and all(isinstance(forms, list) for forms in stemmed):
        return list({frozenset("".join(_units(str(form))) for form in forms) for forms in stemmed})
    if not isinstance(keywords, list):
        keywords = [] if keywords is None else _SEPARATOR.split(str(keywords))
    return list({frozenset([comparable(str(keyword))]) for keyword in keywords if str(keyword).strip()})


@dataclass(frozen=True)
class Accuracy:
    """In percent."""

    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class Evaluation:
    documents: int
    at: dict[int, Accuracy]


def accuracy(answers: Sequence[Answers], found: Sequence[Sequence[str]], k: int) -> Accuracy:
    """`found` holds comparable forms, best first. An empty or repeated place is a miss."""
    hits = 0
    for wanted, forms in zip(answers, found, strict=True):
        offered = set(forms[:k])
        hits += min(len(offered), sum(not offered.isdisjoint(answer) for answer in wanted))
    places, known = k * len(answers), sum(map(len, answers))
    return Accuracy(100 * hits / places, 100 * hits / known, 200 * hits / (places + known))
