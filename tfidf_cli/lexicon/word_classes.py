"""The classes of words and marks, such as noun, preposition and comma.

They are plain numbers, because NumPy compares an array with an IntEnum ten times more slowly.
"""

from collections.abc import Iterable

import numpy as np

from tfidf_cli.arrays import Booleans, Integers

WordClasses = Integers  # Each element is a WordClass.


class WordClass:
    """The order matters, as the comments say.

    Only the cache stores the numbers; other files use the names.
    """

    LINE_END = 0
    FULL_STOP = 1
    COMMA = 2
    OPENING = 3
    CLOSING = 4
    SYMBOL = 5
    URL = 6
    # From here on, tokens are words, so they are counted and can be searched for.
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
    # From here on, words are content words, which may be part of a keyword.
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
    # From here on, words are Chinese.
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


CLASS_NAMES = tuple(name.lower() for name in vars(WordClass) if name.isupper())


def is_word(classes: WordClasses) -> Booleans:
    return classes >= WordClass.NUMBER


def is_content(classes: WordClasses) -> Booleans:
    return classes >= WordClass.NOUN


def classes_named(names: str) -> list[int]:
    """`names` has spaces between the names, as in "noun plural"."""
    return [CLASS_NAMES.index(name) for name in names.split()]


class ClassSet:
    """Some word classes that can be looked for in a whole array at once: `ClassSet("noun plural")`."""

    def __init__(self, members: str | Iterable[int]) -> None:
        self.members = frozenset(classes_named(members) if isinstance(members, str) else members)
        self._is_member = np.zeros(len(CLASS_NAMES), bool)
        self._is_member[list(self.members)] = True

    def has(self, classes: WordClasses) -> Booleans:
        return self._is_member.take(classes)

    def __or__(self, other: "ClassSet") -> "ClassSet":
        return ClassSet(self.members | other.members)


ENDS_SENTENCE = ClassSet("line_end full_stop")
ENDS_THE_WORD_BEFORE = ClassSet("zh_noun_character zh_suffix")  # An example is 员 in 配送员.
