"""Chooses the keywords that make a topic's name, and the words by which it can be found again."""

from collections.abc import Sequence

import numpy as np

from tfidf_cli.arrays import Booleans
from tfidf_cli.topics.keywords import TELLING_WORDS, Shortlists, TopicKeyword

SHORTLIST = 70  # A name is chosen among this many terms, however many keywords are shown.
_IN_NAME = 3
# Only good keywords may be in a name, or it would be "really, get, TV". These are among the best so many,
# and have at least this share of the best one's score.
_GOOD_KEYWORDS, _LEAST_SCORE = 12, 0.1
_PHRASE_SHARE = 0.55  # A phrase stands for its word in a name if it is in this share of the word's documents.
_LEAST_CONTRAST = 2  # A name's term is this many times as common in its topic as elsewhere.
_TOLERANCE = 0.01  # A better keyword is preferred to one that makes the name truer by less than this.


def name_of(shortlists: Shortlists, topic: int, is_member: Booleans) -> list[TopicKeyword]:
    """A true name is one that the topic's documents mention and that the others do not.

    So its terms are taken one at a time, each to make the F1 of that test as high as it can be. The company
    that the whole pile is about fails on precision, and a term that few members have fails on recall.
    """
    good = shortlists.distinct(shortlists.keywords[topic][:SHORTLIST], _GOOD_KEYWORDS, _PHRASE_SHARE)
    size, others = is_member.sum(), max((~is_member).sum(), 1)
    good = [each for each in good if each.score >= _LEAST_SCORE * good[0].score]
    good = [
        each for each in good if each.documents / size >= _LEAST_CONTRAST * each.documents_outside / others
    ] or good
    name: list[TopicKeyword] = []
    is_found, truth = np.zeros(len(is_member), bool), 0.0
    while good and len(name) < _IN_NAME:
        truths = [_f1(_with(is_found, shortlists, keyword), is_member) for keyword in good]
        if max(truths) < truth - _TOLERANCE:
            break
        place = next(place for place, own in enumerate(truths) if own >= max(truths) - _TOLERANCE)
        name.append(good.pop(place))
        is_found, truth = _with(is_found, shortlists, name[-1]), truths[place]
    return name


def telling_words(
    shortlists: Shortlists, topic: int, is_member: Booleans, name: Sequence[TopicKeyword]
) -> list[str]:
    """The words of a topics file. After the name's, each finds members that the earlier ones do not."""
    words, size, is_found = list(name), is_member.sum(), np.zeros(len(is_member), bool)
    for keyword in name:
        is_found = _with(is_found, shortlists, keyword)
    for keyword in shortlists.keywords[topic][:SHORTLIST]:
        rows = shortlists.documents_with(keyword)
        if (
            len(words) < TELLING_WORDS
            and keyword.is_telling(size)
            and (is_member[rows] & ~is_found[rows]).any()
        ):
            words.append(keyword)
            is_found[rows] = True
    return [keyword.term for keyword in words]


def _with(is_found: Booleans, shortlists: Shortlists, keyword: TopicKeyword) -> Booleans:
    more = is_found.copy()
    more[shortlists.documents_with(keyword)] = True
    return more


def _f1(is_found: Booleans, is_member: Booleans) -> float:
    return (
        2
        * np.count_nonzero(is_found & is_member)
        / (np.count_nonzero(is_found) + np.count_nonzero(is_member))
    )
