"""What a token is, and why it may be dropped."""

from enum import IntEnum

import numpy as np

from tfidf_cli.arrays import Array


class Kind(IntEnum):
    """A token's class. The numbers are stored in the cache only; weights files use the names."""

    LINE_END = 0
    FULL_STOP = 1
    COMMA = 2
    OPENING = 3
    CLOSING = 4
    SYMBOL = 5
    URL = 6
    # From here on tokens are words: counted and searchable.
    NUMBER = 7
    DETERMINER = 8
    PREPOSITION = 9
    OF = 10
    CONJUNCTION = 11
    AUXILIARY = 12
    BE = 13
    SUBJECT = 14
    NEGATION = 15
    FUNCTION = 16
    ADVERB = 17
    VERB = 18
    # From here on words may be part of a keyword by default.
    NOUN = 19
    PLURAL = 20
    NAME = 21
    ACRONYM = 22
    UNLISTED = 23
    ADJECTIVE = 24
    GERUND = 25
    PARTICIPLE = 26
    VERB_OR_NOUN = 27
    LETTER = 28
    GENERIC_NOUN = 29
    GENERIC_MODIFIER = 30
    LATIN = 31
    ZH_NOUN = 32
    ZH_PERSON = 33
    ZH_PLACE = 34
    ZH_NAME = 35
    ZH_VERBAL_NOUN = 36
    ZH_VERB = 37
    ZH_ADJECTIVE = 38
    ZH_MODIFIER = 39
    ZH_IDIOM = 40
    ZH_CIRCUMSTANCE = 41
    ZH_NEW_WORD = 42
    ZH_NOUN_CHARACTER = 43
    ZH_VERB_CHARACTER = 44
    ZH_OTHER_CHARACTER = 45
    ZH_GENERIC_NOUN = 46
    ZH_GENERIC_VERB = 47
    ZH_PREFIX = 48
    ZH_SUFFIX = 49


class Drop(IntEnum):
    """Why a token cannot be part of a keyword."""

    KEPT = 0
    PUNCTUATION = 1
    NUMBER = 2
    URL = 3
    STOP_WORD = 4
    PART_OF_SPEECH = 5
    NOT_IN_VOCABULARY = 6


def among(*kinds: Kind) -> Array:
    """A look-up table: among(A, B)[kinds] is true where a kind is A or B."""
    table = np.zeros(len(Kind), bool)
    table[list(kinds)] = True
    return table


IS_WORD = np.arange(len(Kind)) >= Kind.NUMBER
IS_CONTENT = np.arange(len(Kind)) >= Kind.NOUN
ENDS_SENTENCE = among(Kind.LINE_END, Kind.FULL_STOP)
