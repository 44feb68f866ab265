"""Which characters are words of their own, and seldom the first or last character of a new word.

The segmenter guesses a word wherever it meets single characters in a row, so it makes 去读 and 太难 as
readily as 奶泡. The dictionary tells them apart: 去 is a very common word, but few words start with it.
"""

from typing import NamedTuple

import numpy as np

from tfidf_cli.analysis.languages.builtin_lists import listed_words
from tfidf_cli.analysis.languages.chinese.characters import COMMON_CHARACTERS, DEMONSTRATIVES
from tfidf_cli.lexicon.lexicon import Lexicon
from tfidf_cli.lexicon.strings import code_points, text_of
from tfidf_cli.lexicon.word_classes import WordClass

LOOSE = 1.0  # Any character is loose at an edge where its looseness is above this.
# A stop word needs less. It more often starts a real word, such as 中超, than it ends one.
_LOOSE_STOP_WORD_AT_START, _LOOSE_STOP_WORD_AT_END = 0.5, -1.0
# These belong to the word after them as grammar, although the dictionary has many phrases such as 太多
# and 不错.
_OPENS_A_PHRASE = DEMONSTRATIVES + "不没未很太更最挺"


class LooseCharacters(NamedTuple):
    at_start: set[str]
    at_end: set[str]

    @classmethod
    def in_lexicon(cls, lexicon: Lexicon) -> "LooseCharacters":
        listed = listed_words("zh").items()
        stop_words = "".join(
            word for word, word_class in listed if len(word) == 1 and word_class < WordClass.NOUN
        )
        characters = np.concatenate((code_points(stop_words), COMMON_CHARACTERS))
        entries, is_stop_word = (
            lexicon.of_characters(characters),
            np.arange(len(characters)) < len(stop_words),
        )
        # A stop word that the dictionary lacks, as it lacks the Cantonese ones, is loose at both edges.
        is_unknown = is_stop_word & (entries["tag"] == b"x")

        def loose(column: str, if_stop_word: float) -> set[str]:
            is_loose = entries[column] > np.where(is_stop_word, if_stop_word, LOOSE)
            return set(text_of(characters[is_loose | is_unknown]))

        return cls(
            loose("start_looseness", _LOOSE_STOP_WORD_AT_START) | set(_OPENS_A_PHRASE),
            loose("end_looseness", _LOOSE_STOP_WORD_AT_END),
        )
