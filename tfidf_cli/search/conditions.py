"""Which documents may be hits at all, whatever their scores."""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from tfidf_cli.arrays import Booleans
from tfidf_cli.search.indexing.postings import Postings
from tfidf_cli.search.indexing.terms import OR, Forms
from tfidf_cli.search.phrases import Phrase, Texts

# This is given some texts, a place among them, and the number of that document in the index.
Check = Callable[[Texts, int, int], bool]


class Condition(NamedTuple):
    """The postings decide it for most documents. One that `may` meet it, but not `surely`, has to be read."""

    may: Booleans
    surely: Booleans
    check: Check = lambda texts, place, document: False

    def holds(self, texts: Texts, place: int, document: int) -> bool:
        return bool(self.surely[document] or (self.may[document] and self.check(texts, place, document)))


def has_any(terms: Iterable[Forms], postings: Postings) -> Condition:
    found = np.zeros(postings.documents, bool)
    for forms in terms:
        found[postings.of(forms.split(OR))[0]] = True
    return Condition(found, found)


def has_phrase(phrase: Phrase, postings: Postings) -> Condition:
    candidates = phrase.candidates(postings)
    surely = candidates if phrase.is_one_term else np.zeros_like(candidates)
    return Condition(candidates, surely, lambda texts, place, _: phrase.is_in(texts, place))


def all_of(parts: Sequence[Condition]) -> Condition:
    return _combined(parts, np.logical_and, all)


def any_of(parts: Sequence[Condition]) -> Condition:
    return _combined(parts, np.logical_or, any)


def negated(condition: Condition) -> Condition:
    return Condition(~condition.surely, ~condition.may, lambda *text: not condition.holds(*text))


def _combined(
    parts: Sequence[Condition], operation: np.ufunc, decide: Callable[[Iterable[bool]], bool]
) -> Condition:
    if len(parts) == 1:
        return parts[0]
    return Condition(
        reduce(operation, (part.may for part in parts)),
        reduce(operation, (part.surely for part in parts)),
        lambda *text: decide(part.holds(*text) for part in parts),
    )
