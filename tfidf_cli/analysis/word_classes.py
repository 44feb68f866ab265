"""What a token is, and why it may be dropped."""

from enum import IntEnum, auto

import numpy as np

from tfidf_cli.arrays import Array


class Kind(IntEnum):
    """A token's class. The numbers are stored in the cache only; weights files use the names."""

    LINE_END = 0
    FULL_STOP = auto()
    COMMA = auto()
    OPENING = auto()
    CLOSING = auto()
    SYMBOL = auto()
    URL = auto()
    # From here on tokens are words: counted and searchable.
    NUMBER = auto()
    DETERMINER = auto()
    PREPOSITION = auto()
    OF = auto()
    CONJUNCTION = auto()
    TO = auto()
    AUXILIARY = auto()
    BE = auto()
    SUBJECT = auto()
    SUBORDINATOR = auto()
    NEGATION = auto()
    FUNCTION = auto()
    ADVERB = auto()
    VERB = auto()
    # From here on words may be part of a keyword by default.
    NOUN = auto()
    PLURAL = auto()
    NAME = auto()
    ACRONYM = auto()
    UNLISTED = auto()
    ADJECTIVE = auto()
    GERUND = auto()
    PARTICIPLE = auto()
    VERB_OR_NOUN = auto()
    LETTER = auto()
    GENERIC_NOUN = auto()
    GENERIC_MODIFIER = auto()
    LATIN = auto()
    ZH_NOUN = auto()
    ZH_PERSON = auto()
    ZH_PLACE = auto()
    ZH_NAME = auto()
    ZH_VERBAL_NOUN = auto()
    ZH_VERB = auto()
    ZH_ADJECTIVE = auto()
    ZH_MODIFIER = auto()
    ZH_IDIOM = auto()
    ZH_CIRCUMSTANCE = auto()
    ZH_NEW_WORD = auto()
    ZH_NOUN_CHARACTER = auto()
    ZH_VERB_CHARACTER = auto()
    ZH_OTHER_CHARACTER = auto()
    ZH_GENERIC_NOUN = auto()
    ZH_GENERIC_VERB = auto()
    ZH_PREFIX = auto()
    ZH_SUFFIX = auto()


class Drop(IntEnum):
    """Why a token cannot be part of a keyword."""

    KEPT = 0
    PUNCTUATION = 1
    NUMBER = 2
    URL = 3
    STOP_WORD = 4
    PART_OF_SPEECH = 5
    NOT_IN_VOCABULARY = 6
    NOT_PROSE = 7


def among(*kinds: Kind) -> Array:
    """A look-up table: among(A, B)[kinds] is true where a kind is A or B."""
    table = np.zeros(len(Kind), bool)
    table[list(kinds)] = True
    return table


IS_WORD = np.arange(len(Kind)) >= Kind.NUMBER
IS_CONTENT = np.arange(len(Kind)) >= Kind.NOUN
ENDS_SENTENCE = among(Kind.LINE_END, Kind.FULL_STOP)
