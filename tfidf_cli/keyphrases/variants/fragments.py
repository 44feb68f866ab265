"""Leaves out the candidates that are only ever a piece of a name, such as "Dakota National" or "Susan B"."""

import numpy as np

from tfidf_cli.arrays import Indices, Integers, ranges, where_true
from tfidf_cli.keyphrases.measuring.occurrences import Occurrences
from tfidf_cli.keyphrases.variants.edges import Edges
from tfidf_cli.lexicon.word_classes import ClassSet, WordClass

# These may link the words of one name. With "and" or "in", a repeated span is as often two names.
_INSIDE_A_NAME = ClassSet("name acronym letter of full_stop")


def without_fragments(edges: Edges, rows: Indices, occurrences: Occurrences, count: Integers) -> Indices:
    """Those of `rows` that occur at least once without starting or ending inside a name.

    Only a name that is repeated, or that has an initial, is sure enough for this: once, "President Barack
    Obama" may well be a title and a name. `count` has one value for each candidate.
    """
    candidates, classes, names = edges.batch.candidates, edges.batch.tokens.word_class, edges.full_names
    is_sure = np.zeros(len(candidates), bool)
    has_initial = classes[candidates.first_token[names] + 1] == WordClass.LETTER
    is_sure[names] = (count[names] > 1) | has_initial
    found = where_true(is_sure[occurrences.candidate] & (occurrences.last > occurrences.first))
    if not len(found):
        return rows
    firsts, lasts = occurrences.first[found], occurrences.last[found]
    inside = ranges(firsts, lasts - firsts)
    is_linked = np.logical_and.reduceat(
        _INSIDE_A_NAME.has(classes[inside]), np.cumsum(lasts - firsts) - (lasts - firsts)
    )
    name_goes_on = np.zeros(len(classes), bool)
    name_goes_on[inside[is_linked.repeat(lasts - firsts)]] = True

    cuts = name_goes_on[occurrences.first - 1] | name_goes_on[occurrences.last]
    return rows[np.bincount(occurrences.candidate[cuts], minlength=len(candidates))[rows] < count[rows]]
