"""Migrates weights files of format version 1, in which a factor was exp(weight x measurement).

Each weight was a pair, for short and long documents. It becomes a flat curve of two measurements.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from tfidf_cli.analysis.word_classes import Kind
from tfidf_cli.arrays import Array
from tfidf_cli.keyphrases.evidence import Evidence, log
from tfidf_cli.keyphrases.features import MEASUREMENTS, Measurement
from tfidf_cli.keyphrases.variants import ACRONYM

_LARGEST_WEIGHT = 10
_CLASSES = ("alone", "first", "last", "before", "after")
# Overlap kinds that version 1 did not tell from another.
_WERE_PART_OF = {
    "topic": "part",
    "name_part": "part",
    "reworded": "part",
    "subtopic": "extension",
    "whole": "extension",
}


def _bound(e: Evidence) -> Array:
    return e.stuck.max(axis=0)


def _count(e: Evidence) -> Array:
    return np.minimum(e.as_in_an_article(e.count), 60)


def _free_repeats(e: Evidence) -> Array:
    return (1 - _bound(e)) * (_count(e) - 1)


def _word_count(e: Evidence, which: np.ufunc) -> Array:
    counts = np.minimum(e.as_in_an_article(e.over_words(which, e.word_counts)), 240)
    return np.maximum(log(counts / _count(e)), 0)


def _recurs(e: Evidence) -> Array:
    return log(np.clip(e.df, 1, 20)) * (1 - e.corpus_share) ** 2


def _of(name: str) -> Callable[[Evidence], Array]:
    return MEASUREMENTS[name].of


M = Measurement
_MEASUREMENTS = {
    "length": M(lambda e: e.log_length, float(np.log(100)), float(np.log(3000))),
    "word_in_title": M(lambda e: e.in_title & (e.size == 1)),
    "phrase_in_title": M(lambda e: e.in_title & (e.size > 1)),
    "only_in_title": M(lambda e: e.position < 0),
    "words_in_title": M(lambda e: _of("words_in_title")(e) / 255),
    "in_lead": M(lambda e: e.sum("in_lead") > 0),
    "log_first": M(lambda e: (np.log(np.maximum(e.position, 0) + 5) - 4) * (e.position >= 0), -2.4, 4.5),
    "relative_first": M(lambda e: (e.position / e.body_size - 0.33) * (e.position >= 0), -0.33, 0.67),
    "opens_paragraph": M(lambda e: e.sum("opens_paragraph") > 0),
    "in_heading": M(lambda e: e.sum("in_heading") > 0),
    "outside_prose": M(lambda e: e.sum("in_prose") == 0),
    "whole": M(lambda e: e.share("whole")),
    "never_starts": M(lambda e: e.sum("starts") == 0),
    "never_ends": M(lambda e: e.sum("ends") == 0),
    "free_repeats": M(lambda e: np.log1p(_free_repeats(e)), 0, 4.1),
    "first_free_repeats": M(lambda e: np.log1p(_free_repeats(e)), 0, 1.1),
    "bound": M(_bound),
    "broken_inside": M(lambda e: e.breaks_inside > 5),
    "cuts_a_name": M(lambda e: _of("cuts_a_name")(e) > 0.5),
    "quoted": M(lambda e: _of("quoted")(e) > 0),
    "full_name": M(lambda e: (e.first_kind == Kind.NAME) & (e.last_kind == Kind.NAME) & (e.size > 1)),
    "long_form": M(lambda e: e.variants.joined[e.rows] == ACRONYM),
    "two_words": M(lambda e: e.size == 2),
    "three_words": M(lambda e: e.size == 3),
    "more_words": M(lambda e: e.size > 3),
    "log_letters": M(lambda e: (log(e.characters) - 2.3) * ~e.is_chinese, -2.3, 1.1),
    "two_characters": M(lambda e: e.is_chinese & (e.characters == 2)),
    "three_characters": M(lambda e: e.is_chinese & (e.characters == 3)),
    "four_characters": M(lambda e: e.is_chinese & (e.characters == 4)),
    "over_six_characters": M(lambda e: e.is_chinese & (e.characters > 6)),
    "repeated": M(lambda e: _count(e) - 1),
    "repeated_phrase": M(lambda e: log(_count(e)) * (e.size > 1), 0, 4.1),
    "commonest_word": M(lambda e: _word_count(e, np.maximum), 0, 5.5),
    "rarest_word": M(lambda e: _word_count(e, np.minimum), 0, 5.5),
    "mean_rarity": M(lambda e: e.mean_of_words(e.word_rarities) / 4 - 1.5, -1.25, 1),
    "word_rarity": M(lambda e: (e.rarest / 4 - 1.5) * (e.size == 1), -1.25, 1),
    "often_a_verb": M(lambda e: e.of_word_at(e.token, "verbness") * (e.size == 1) / 255),
    "unlisted_word": M(lambda e: e.rarest >= 10),
    "phrase_recurs": M(lambda e: _recurs(e) * (e.size > 1), 0, 3),
    "word_recurs": M(lambda e: _recurs(e) * (e.size == 1), 0, 3),
    "corpus_topic": M(
        lambda e: (
            3 * np.sqrt(e.corpus_share) * np.maximum(1 - 2 * e.corpus_share, 0) * e.trust * ~e.is_chinese
        )
    ),
    "everywhere": M(_of("everywhere")),
    "listed": M(_of("listed")),
}
MEASUREMENTS_V1 = {f"v1_{name}": measurement for name, measurement in _MEASUREMENTS.items()}


def migrated(factors: Mapping[str, Any], shortlist: Any) -> dict[str, Any]:
    """One language's weights as version 2 writes them. Version 1 had no shortlist."""
    result = {"shortlist": shortlist}
    for factor, entries in factors.items():
        if factor == "overlap":
            result[factor] = entries | {new: entries.get(old, 1) for new, old in _WERE_PART_OF.items()}
            continue
        result[factor] = curves = {}
        for name, weight in entries.items():
            if name in _CLASSES:
                curves[name] = weight
                continue
            pair = weight if isinstance(weight, list) else [weight, weight]
            if len(pair) != 2 or not all(type(w) in (int, float) and abs(w) <= _LARGEST_WEIGHT for w in pair):
                raise ValueError(f"{name} must be a number from -10 to 10, or two, not {weight!r:.40}")
            ends = _MEASUREMENTS[name].low, _MEASUREMENTS[name].high
            curves[f"v1_{name} * v1_length"] = np.outer(ends, pair).round(6).tolist()
    return result
