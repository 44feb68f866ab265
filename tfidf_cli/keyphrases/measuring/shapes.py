"""Measurements whose value is a class: what a candidate's words are, at its edges and inside."""

import numpy as np

from tfidf_cli.arrays import Integers, where_true
from tfidf_cli.keyphrases.measuring.evidence import NAMES, Evidence
from tfidf_cli.lexicon.word_classes import CLASS_NAMES, WordClasses, classes_named

CLASSES_OR_NONE = (*CLASS_NAMES, "none")
_NONE = np.uint8(CLASSES_OR_NONE.index("none"))

_WORD_SHAPES = {
    "other": "",
    "noun": "noun unlisted zh_noun",
    "plural": "plural",
    "action": "gerund verb_or_noun zh_verbal_noun zh_verb",
    "name": "name zh_name",
    "person": "zh_person",
    "place": "zh_place",
    "acronym": "acronym latin",
    "new_word": "zh_new_word",
}
SHAPES = (*_WORD_SHAPES, "other_phrase", "noun_phrase", "action_phrase", "name_phrase", "name_and_noun")

# The later a class stands here, the more it breaks a phrase that has it inside.
BREAKING_CLASSES = (
    "none adjective zh_verb zh_noun_character zh_other_character zh_adjective verb_or_noun gerund plural "
    "participle generic_modifier zh_generic_noun zh_circumstance zh_verb_character zh_generic_verb function "
    "preposition of conjunction"
)
_BREAKAGE = np.zeros(len(CLASS_NAMES), np.uint8)
_BREAKAGE[classes_named(BREAKING_CLASSES.removeprefix("none"))] = np.arange(1, len(BREAKING_CLASSES.split()))


def _shapes_by_edges() -> Integers:
    """The shape for every case, along the axes (is a phrase, class of the first word, class of the last)."""
    of_word = np.zeros(len(CLASS_NAMES), int)
    for shape, names in _WORD_SHAPES.items():
        of_word[classes_named(names)] = SHAPES.index(shape)
    is_phrase, first, last = np.indices((2, len(CLASS_NAMES), len(CLASS_NAMES)))
    # The first case that holds decides. Unless a phrase starts with a name, it goes by its last word.
    cases = {
        "other_phrase": of_word[last] == SHAPES.index("other"),
        "name_phrase": NAMES.has(first) & NAMES.has(last),
        "name_and_noun": NAMES.has(first),
        "action_phrase": of_word[last] == SHAPES.index("action"),
    }
    of_phrase = np.select(list(cases.values()), list(map(SHAPES.index, cases)), SHAPES.index("noun_phrase"))
    return np.where(is_phrase, of_phrase, of_word[last]).astype(np.uint8)


_SHAPES_BY_EDGES = _shapes_by_edges()


def shape(evidence: Evidence) -> Integers:
    """A position in SHAPES."""
    return _SHAPES_BY_EDGES[np.minimum(evidence.size - 1, 1), evidence.first_class, evidence.last_class]


def class_if_alone(evidence: Evidence) -> WordClasses:
    return np.where(evidence.size == 1, evidence.first_class, _NONE)


def first_class_of_phrase(evidence: Evidence) -> WordClasses:
    return np.where(evidence.size > 1, evidence.first_class, _NONE)


def last_class_of_phrase(evidence: Evidence) -> WordClasses:
    return np.where(evidence.size > 1, evidence.last_class, _NONE)


def breakage(evidence: Evidence) -> Integers:
    """The position in BREAKING_CLASSES of the worse of its second word and its last but one."""
    classes, long = evidence.batch.tokens.word_class, where_true(evidence.size > 2)
    result = np.zeros(len(evidence), np.uint8)
    second, last_but_one = classes[evidence.first_token[long] + 1], classes[evidence.last_token[long] - 1]
    result[long] = np.maximum(_BREAKAGE[second], _BREAKAGE[last_but_one])
    result[evidence.quoted_spans] = 0
    return result
