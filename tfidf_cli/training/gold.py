"""Compares keywords with known ones: precision, recall and F1, micro-averaged."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

LABEL_FIELDS = ("keywords", "tags", "关键词", "标签")  # The first of these that a corpus has is used.
DETAIL_FIELDS = ("keywords_stemmed", "keyword_forms", "acceptable")
ACCEPTABLE, POOR = -1, -2
_UNIT = re.compile(r"[a-z0-9+#]+|[^\W_]")
_SEPARATOR = re.compile(r"[,;|\n，；、]")


@dataclass(frozen=True)
class Answers:
    keywords: list[frozenset[str]]  # Each known keyword has the forms that count as finding it.
    # These terms are not keywords, but are not mistakes either. Labels that list such terms also put the main
    # subject first among the keywords.
    acceptable: frozenset[str] | None = None

    def grade(self, form: str) -> int:
        """Returns the position of the keyword that has this form, or else ACCEPTABLE or POOR."""
        return self._grades.get(form, POOR)

    @cached_property
    def _grades(self) -> dict[str, int]:
        keywords = {
            form: place for place, forms in reversed(list(enumerate(self.keywords))) for form in forms
        }
        return dict.fromkeys(self.acceptable or (), ACCEPTABLE) | keywords


@cache
def _porter() -> Callable[[str], str]:
    from nltk.stem.porter import PorterStemmer

    return cache(PorterStemmer().stem)


def _units(phrase: str) -> list[str]:
    return _UNIT.findall(unicodedata.normalize("NFKC", phrase).casefold())


def comparable(phrase: str) -> str:
    """Returns the phrase without case, inflection, spaces or punctuation."""
    return "".join(map(_porter(), _units(phrase)))


def _listed(value: Any) -> list[Any]:
    items = value if isinstance(value, list) else [] if value is None else _SEPARATOR.split(str(value))
    return [item for item in items if str(item).strip()]


def answers_of(field: str, fields: Mapping[str, Any]) -> Answers | None:
    """Reads a document's labels, or returns None if it has none.

    A field holds either a list or one string with separators.
    """
    keywords, stemmed, forms, acceptable = map(fields.get, (field, *DETAIL_FIELDS))
    if isinstance(stemmed, list) and all(isinstance(group, list) for group in stemmed):
        answers = [frozenset("".join(_units(str(form))) for form in group) for group in stemmed]
    else:
        groups = [
            group if isinstance(group, list) else [group] for group in _listed(forms) or _listed(keywords)
        ]
        answers = [frozenset(comparable(str(form)) for form in group) for group in groups]
    acceptable_forms = (
        None if acceptable is None else frozenset(comparable(str(term)) for term in _listed(acceptable))
    )
    return Answers(list(dict.fromkeys(answers)), acceptable_forms) if answers else None


@dataclass(frozen=True)
class Accuracy:
    """Precision, recall and F1 are given in percent."""

    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class Agreement:
    """Measures agreement with labels that also list the acceptable terms.

    Each figure is a mean over documents, in percent.
    """

    match: float  # This is the share of a document's n known keywords that are among the top n.
    subject: float  # This is how often the first known keyword is among the top 3.
    # This is the share of the top 10 that are neither keywords nor acceptable, or that repeat a keyword.
    poor: float


@dataclass(frozen=True)
class Evaluation:
    documents: int
    at: dict[int, Accuracy]
    agreement: Agreement | None = None


def accuracy(answers: Sequence[Answers], found: Sequence[Sequence[str]], k: int) -> Accuracy:
    """Scores the top k. `found` has each document's keywords in their `comparable` forms, best first.

    A place that is empty or repeats an earlier one counts as a miss.
    """
    hits = 0
    for wanted, forms in zip(answers, found, strict=True):
        offered = set(forms[:k])
        hits += min(len(offered), sum(not offered.isdisjoint(answer) for answer in wanted.keywords))
    places, known = k * len(answers), sum(len(wanted.keywords) for wanted in answers)
    return Accuracy(100 * hits / places, 100 * hits / known, 200 * hits / (places + known))


def agreement(answers: Sequence[Answers], found: Sequence[Sequence[str]]) -> Agreement | None:
    figures = []
    for wanted, forms in zip(answers, found, strict=True):
        if wanted.acceptable is not None and (count := len(wanted.keywords)):
            grades = list(map(wanted.grade, forms))
            good = {
                grade if grade >= 0 else form
                for form, grade in zip(forms[:10], grades, strict=False)
                if grade != POOR
            }
            matched = {grade for grade in grades[:count] if grade >= 0}
            figures.append(
                (len(matched) / count, 0 in grades[:3], 1 - len(good) / max(len(forms[:10]), count))
            )
    return (
        Agreement(*(100 * sum(column) / len(figures) for column in zip(*figures, strict=True)))
        if figures
        else None
    )
