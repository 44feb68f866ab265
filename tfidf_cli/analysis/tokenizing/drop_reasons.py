"""Why a token cannot be part of a keyword. A dropped word is still counted, and can be searched for."""

import numpy as np

from tfidf_cli.arrays import Integers
from tfidf_cli.lexicon.word_classes import CLASS_NAMES, WordClass, WordClasses


class DropReason:
    KEPT = 0
    PUNCTUATION = 1
    NUMBER = 2
    URL = 3
    STOP_WORD = 4
    PART_OF_SPEECH = 5
    NOT_IN_VOCABULARY = 6
    NOT_PROSE = 7


REASON_NAMES = tuple(name.lower() for name in vars(DropReason) if name.isupper())

_BY_CLASS = np.full(len(CLASS_NAMES), DropReason.PUNCTUATION, np.uint8)
_BY_CLASS[WordClass.URL] = DropReason.URL
_BY_CLASS[WordClass.NUMBER] = DropReason.NUMBER
_BY_CLASS[WordClass.DETERMINER : WordClass.ADVERB] = DropReason.STOP_WORD
_BY_CLASS[WordClass.ADVERB : WordClass.NOUN] = DropReason.PART_OF_SPEECH
_BY_CLASS[WordClass.NOUN :] = DropReason.KEPT


def usual_drop_reasons(classes: WordClasses) -> Integers:
    """The DropReason that each class has before any option or context has a say."""
    return _BY_CLASS.take(classes)
