"""The measurements that only weights files of version 2 have curves for."""

import numpy as np

from tfidf_cli.arrays import Floats, Integers, highest_by
from tfidf_cli.keyphrases.measuring.evidence import NAMES, Evidence, log
from tfidf_cli.keyphrases.measuring.matrix import Measurement


def _name_density(evidence: Evidence) -> Floats:
    """The share of names among the document's candidates, in which the better ones count for more."""
    strength = np.exp(evidence.prior - evidence.highest_in_document(evidence.prior))
    return evidence.total_in_document(strength * NAMES.has(evidence.last_class)) / evidence.total_in_document(
        strength
    )


def _family_count(evidence: Evidence) -> Floats:
    """How much its count would grow if the longer words that hold it were added, as a logarithm."""
    pairs = evidence.containment
    counts = (evidence.float_count * (evidence.size == 1))[pairs.outer] * ~pairs.is_aligned
    return log((evidence.count + np.bincount(pairs.inner, counts, len(evidence))) / evidence.count)


def _place_in_title(evidence: Evidence) -> Integers:
    occurrences, in_title = evidence.occurrences, evidence.occurrences.where("in_title")
    candidates = occurrences.candidate[in_title]
    title_ends = evidence.body_start[candidates]
    title_starts = title_ends - evidence.title_tokens[candidates]
    # One word may come before it, and one after it besides the line end.
    opens, closes = (
        occurrences.first[in_title] - title_starts <= 1,
        title_ends - occurrences.last[in_title] <= 3,
    )
    return highest_by(candidates, 1 + closes + 2 * opens, len(evidence))


MEASUREMENTS_V2 = {
    "name_density": Measurement(_name_density, high=0.8, knots=4),
    "family_count": Measurement(_family_count, high=2, knots=4),
    "place_in_title": Measurement(_place_in_title, classes=("none", "middle", "end", "start", "whole")),
    "relative_first": Measurement(lambda evidence: evidence.position / evidence.body_tokens, knots=5),
    "mean_rarity": Measurement(
        lambda evidence: evidence.constituents.mean(evidence.constituents.rarity), low=2, high=10, knots=6
    ),
    "before_be": Measurement(lambda evidence: evidence.fact_counts["before_be"]),
}
