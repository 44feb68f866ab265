"""Says in plain words which factors of a keyword's score mattered most."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from numpy import median

_MOST_REASONS = 3
_LEAST_CHANGE = 1.2
_FEWEST_TO_COMPARE = 3
# Factors that measure one thing are taken together. The words are for a high value, and for a low one.
_WORDS = {
    ("tf", "repetition"): ("repeated more", "repeated less"),
    ("idf", "rarity"): ("rarer", "commoner"),
    ("title",): ("more in the title", "less in the title"),
    ("lead", "position"): ("better placed", "worse placed"),
    ("wholeness", "family"): ("more complete", "less complete"),
    ("length",): ("better length", "worse length"),
    ("word_class", "morphology"): ("more like a term", "less like a term"),
    ("context",): ("used as a subject", "used in passing"),
    ("recurrence",): ("better spread in the corpus", "worse spread in the corpus"),
    ("dictionary",): ("in your word list", "not in your word list"),
    ("standing", "shortlist"): ("stronger at first sight", "weaker at first sight"),
    ("textrank",): ("linked to other keywords", "linked to few keywords"),
    ("overlap",): ("overlaps no better keyword", "overlaps a better keyword"),
}


def reasons(explanations: Sequence[Mapping[str, Any]]) -> list[str]:
    """For each keyword of one document, the factors that set it furthest apart from the others.

    A factor that lifts every keyword alike explains no rank, so each is divided by its median in the list.
    A list that is too short for that shows the fitted factors as they are.
    """
    is_compared = len(explanations) >= _FEWEST_TO_COMPARE
    values: dict[tuple[str, str], list[float]] = defaultdict(list)
    for each in explanations:
        factors = each["factors"] | ({"tf": each["tf"], "idf": each["idf"]} if is_compared else {})
        for names, words in _WORDS.items():
            values[words].append(math.prod(factors.get(name, 1) for name in names))
    usual = {words: float(median(own)) if is_compared else 1 for words, own in values.items()}
    return [
        _listed(
            {words: own[place] / usual[words] for words, own in values.items() if own[place] and usual[words]}
        )
        for place in range(len(explanations))
    ]


def _listed(ratios: Mapping[tuple[str, str], float]) -> str:
    strongest = sorted(ratios, key=lambda words: -abs(math.log(ratios[words])))[:_MOST_REASONS]
    return ", ".join(
        f"{words[ratios[words] < 1]} ×{ratios[words]:.2g}"
        for words in strongest
        if not 1 / _LEAST_CHANGE < ratios[words] < _LEAST_CHANGE
    )
