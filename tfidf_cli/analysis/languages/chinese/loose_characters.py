"""Which characters are words of their own, and seldom the first or last character of a new word.

The segmenter guesses a word wherever it meets single characters in a row, so it makes 去读 and 太难 as
readily as 奶泡. The dictionary tells them apart: 去 is a very common word, but few words start with it.
"""

from collections.abc import Mapping
from typing import NamedTuple

from tfidf_cli.analysis.languages.chinese.characters import DEMONSTRATIVES
from tfidf_cli.lexicon.dictionary import Dictionary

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
    def in_dictionary(cls, dictionary: Dictionary, stop_words: set[str]) -> "LooseCharacters":
        """A stop word that the dictionary lacks, as it lacks the Cantonese ones, is loose at both edges."""
        unknown = {word for word in stop_words if dictionary.tags.get(word, "x") == "x"}

        def loose(looseness: Mapping[str, float], if_stop_word: float) -> set[str]:
            stopped = (word for word in stop_words & looseness.keys() if looseness[word] > if_stop_word)
            return {*unknown, *stopped, *(word for word, value in looseness.items() if value > LOOSE)}

        return cls(
            loose(dictionary.morphology["start_looseness"], _LOOSE_STOP_WORD_AT_START) | set(_OPENS_A_PHRASE),
            loose(dictionary.morphology["end_looseness"], _LOOSE_STOP_WORD_AT_END),
        )
