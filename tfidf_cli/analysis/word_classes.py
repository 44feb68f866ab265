"""What a token is, and why it may be dropped.

These are plain numbers because NumPy compares an array with an IntEnum ten times more slowly.
"""

from functools import cache

import numpy as np

from tfidf_cli.arrays import Array


class Kind:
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
    TO = 12
    AUXILIARY = 13
    BE = 14
    SUBJECT = 15
    SUBORDINATOR = 16
    NEGATION = 17
    FUNCTION = 18
    ADVERB = 19
    VERB = 20
    # From here on words may be part of a keyword by default.
    NOUN = 21
    PLURAL = 22
    NAME = 23
    ACRONYM = 24
    UNLISTED = 25
    ADJECTIVE = 26
    GERUND = 27
    PARTICIPLE = 28
    VERB_OR_NOUN = 29
    LETTER = 30
    GENERIC_NOUN = 31
    GENERIC_MODIFIER = 32
    LATIN = 33
    ZH_NOUN = 34
    ZH_PERSON = 35
    ZH_PLACE = 36
    ZH_NAME = 37
    ZH_VERBAL_NOUN = 38
    ZH_VERB = 39
    ZH_ADJECTIVE = 40
    ZH_MODIFIER = 41
    ZH_IDIOM = 42
    ZH_CIRCUMSTANCE = 43
    ZH_NEW_WORD = 44
    ZH_NOUN_CHARACTER = 45
    ZH_VERB_CHARACTER = 46
    ZH_OTHER_CHARACTER = 47
    ZH_GENERIC_NOUN = 48
    ZH_GENERIC_VERB = 49
    ZH_PREFIX = 50
    ZH_SUFFIX = 51


class Drop:
    """Why a token cannot be part of a keyword."""

    KEPT = 0
    PUNCTUATION = 1
    NUMBER = 2
    URL = 3
    STOP_WORD = 4
    PART_OF_SPEECH = 5
    NOT_IN_VOCABULARY = 6
    NOT_PROSE = 7


KINDS, DROPS = (tuple(name.lower() for name in vars(own) if name.isupper()) for own in (Kind, Drop))

# Before any option or context has a say.
DROP_BY_KIND = np.full(len(KINDS), Drop.PUNCTUATION, np.uint8)
DROP_BY_KIND[Kind.URL] = Drop.URL
DROP_BY_KIND[Kind.NUMBER] = Drop.NUMBER
DROP_BY_KIND[Kind.DETERMINER : Kind.ADVERB] = Drop.STOP_WORD
DROP_BY_KIND[Kind.ADVERB : Kind.NOUN] = Drop.PART_OF_SPEECH
DROP_BY_KIND[Kind.NOUN :] = Drop.KEPT


class KindSet:
    """`kind_set[kinds]` is true where a kind is in the set."""

    def __init__(self, table: Array) -> None:
        self._table, members = table, table.nonzero()[0].tolist()
        # Many sets are all the kinds from one on, or up to one, and a comparison is ten times as quick.
        self._lowest = np.uint8(members[0]) if members and table[members[0] :].all() else None
        self._highest = np.uint8(members[-1]) if members and table[: members[-1]].all() else None

    def __getitem__(self, kinds: Array) -> Array:
        if self._lowest is not None:
            return kinds >= self._lowest
        return self._table.take(kinds) if self._highest is None else kinds <= self._highest

    def __or__(self, other: "KindSet") -> "KindSet":
        return KindSet(self._table | other._table)

    def __sub__(self, other: "KindSet") -> "KindSet":
        return KindSet(self._table & ~other._table)


@cache
def among(*kinds: int) -> KindSet:
    return KindSet(np.array([kind in kinds for kind in range(len(KINDS))]))


IS_WORD = among(*range(Kind.NUMBER, len(KINDS)))
IS_CONTENT = among(*range(Kind.NOUN, len(KINDS)))
ENDS_THE_WORD_BEFORE = among(Kind.ZH_NOUN_CHARACTER, Kind.ZH_SUFFIX)  # 员 in 配送员
ENDS_SENTENCE = among(Kind.LINE_END, Kind.FULL_STOP)
