"""Migrates weights files of format version 1, in which a factor was exp(weight x measurement).

Each weight was a pair, for short and long documents. It becomes a flat curve of two measurements.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from tfidf_cli.arrays import Array, Floats
from tfidf_cli.keyphrases.measuring.evidence import Evidence, log
from tfidf_cli.keyphrases.measuring.matrix import Measurement
from tfidf_cli.keyphrases.measuring.measurements import MEASUREMENTS
from tfidf_cli.keyphrases.measuring.shapes import breakage
from tfidf_cli.keyphrases.model.weights_v2 import MEASUREMENTS_V2
from tfidf_cli.keyphrases.variants import ACRONYM
from tfidf_cli.lexicon.word_classes import WordClass

_LARGEST_WEIGHT = 10
_CLASSES = ("alone", "first", "last", "before", "after")
# Version 1 did not tell each of these kinds of overlap from another.
_WERE_PART_OF = {
    "topic": "part",
    "name_part": "part",
    "reworded": "part",
    "subtopic": "extension",
    "whole": "extension",
}


def _bound(evidence: Evidence) -> Floats:
    return evidence.stuck.max(axis=0)


def _count(evidence: Evidence) -> Floats:
    return np.minimum(evidence.as_in_an_article(evidence.count), 60)


def _free_repeats(evidence: Evidence) -> Floats:
    return (1 - _bound(evidence)) * (_count(evidence) - 1)


def _word_count(evidence: Evidence, counts: Floats) -> Floats:
    counts = np.minimum(evidence.as_in_an_article(counts), 240)
    return np.maximum(log(counts / _count(evidence)), 0)


def _recurs(evidence: Evidence) -> Floats:
    return log(np.clip(evidence.df, 1, 20)) * (1 - evidence.share_of_corpus) ** 2


def _of(name: str) -> Callable[[Evidence], Array]:
    return (MEASUREMENTS | MEASUREMENTS_V2)[name].of


_MEASUREMENTS = {
    "length": Measurement(
        lambda evidence: evidence.log_document_length, low=float(np.log(100)), high=float(np.log(3000))
    ),
    "word_in_title": Measurement(lambda evidence: evidence.in_title & (evidence.size == 1)),
    "phrase_in_title": Measurement(lambda evidence: evidence.in_title & (evidence.size > 1)),
    "only_in_title": Measurement(lambda evidence: evidence.position < 0),
    "words_in_title": Measurement(lambda evidence: _of("words_in_title")(evidence) / 255),
    "in_lead": Measurement(lambda evidence: evidence.occurrences.count("in_lead") > 0),
    "log_first": Measurement(
        lambda evidence: (np.log(np.maximum(evidence.position, 0) + 5) - 4) * (evidence.position >= 0),
        low=-2.4,
        high=4.5,
    ),
    "relative_first": Measurement(
        lambda evidence: (evidence.position / evidence.body_tokens - 0.33) * (evidence.position >= 0),
        low=-0.33,
        high=0.67,
    ),
    "opens_paragraph": Measurement(lambda evidence: evidence.occurrences.count("opens_paragraph") > 0),
    "in_heading": Measurement(lambda evidence: evidence.occurrences.count("in_heading") > 0),
    "outside_prose": Measurement(lambda evidence: evidence.occurrences.count("in_prose") == 0),
    "whole": Measurement(lambda evidence: evidence.share("whole")),
    "never_starts": Measurement(lambda evidence: evidence.occurrences.count("starts") == 0),
    "never_ends": Measurement(lambda evidence: evidence.occurrences.count("ends") == 0),
    "free_repeats": Measurement(lambda evidence: np.log1p(_free_repeats(evidence)), high=4.1),
    "first_free_repeats": Measurement(lambda evidence: np.log1p(_free_repeats(evidence)), high=1.1),
    "bound": Measurement(_bound),
    "broken_inside": Measurement(lambda evidence: breakage(evidence) > 5),
    "cuts_a_name": Measurement(lambda evidence: _of("cuts_a_name")(evidence) > 0.5),
    "quoted": Measurement(lambda evidence: _of("quoted")(evidence) > 0),
    "full_name": Measurement(
        lambda evidence: (
            (evidence.first_class == WordClass.NAME)
            & (evidence.last_class == WordClass.NAME)
            & (evidence.size > 1)
        )
    ),
    "long_form": Measurement(lambda evidence: evidence.variants.joined_kind[evidence.rows] == ACRONYM),
    "two_words": Measurement(lambda evidence: evidence.size == 2),
    "three_words": Measurement(lambda evidence: evidence.size == 3),
    "more_words": Measurement(lambda evidence: evidence.size > 3),
    "log_letters": Measurement(
        lambda evidence: (log(evidence.characters) - 2.3) * ~evidence.is_chinese, low=-2.3, high=1.1
    ),
    "two_characters": Measurement(lambda evidence: evidence.is_chinese & (evidence.characters == 2)),
    "three_characters": Measurement(lambda evidence: evidence.is_chinese & (evidence.characters == 3)),
    "four_characters": Measurement(lambda evidence: evidence.is_chinese & (evidence.characters == 4)),
    "over_six_characters": Measurement(lambda evidence: evidence.is_chinese & (evidence.characters > 6)),
    "repeated": Measurement(lambda evidence: _count(evidence) - 1),
    "repeated_phrase": Measurement(lambda evidence: log(_count(evidence)) * (evidence.size > 1), high=4.1),
    "commonest_word": Measurement(
        lambda evidence: _word_count(evidence, evidence.constituents.highest(evidence.constituents.count)),
        high=5.5,
    ),
    "rarest_word": Measurement(
        lambda evidence: _word_count(evidence, evidence.constituents.lowest(evidence.constituents.count)),
        high=5.5,
    ),
    "mean_rarity": Measurement(lambda evidence: _of("mean_rarity")(evidence) / 4 - 1.5, low=-1.25, high=1),
    "word_rarity": Measurement(
        lambda evidence: (evidence.rarity / 4 - 1.5) * (evidence.size == 1), low=-1.25, high=1
    ),
    "often_a_verb": Measurement(
        lambda evidence: (
            evidence.batch.words.verb_share[evidence.batch.token_words[evidence.first_token]]
            * (evidence.size == 1)
            / 255
        )
    ),
    "unlisted_word": Measurement(lambda evidence: evidence.rarity >= 10),
    "phrase_recurs": Measurement(lambda evidence: _recurs(evidence) * (evidence.size > 1), high=3),
    "word_recurs": Measurement(lambda evidence: _recurs(evidence) * (evidence.size == 1), high=3),
    "corpus_topic": Measurement(
        lambda evidence: (
            3
            * np.sqrt(evidence.share_of_corpus)
            * np.maximum(1 - 2 * evidence.share_of_corpus, 0)
            * evidence.trust_in_corpus
            * ~evidence.is_chinese
        )
    ),
    "everywhere": Measurement(_of("everywhere")),
    "listed": Measurement(_of("listed")),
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
