"""What the Chinese lexicon says of the words and characters at a candidate's edges. `Lexemes` explains it."""

from functools import cache

import numpy as np

from tfidf_cli.analysis.batch import Batch
from tfidf_cli.analysis.languages import CHINESE, LANGUAGES
from tfidf_cli.analysis.languages.chinese.characters import COMMON_CHARACTERS
from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.arrays import Floats, Indices, where_true
from tfidf_cli.lexicon.lexicon import Lexicon
from tfidf_cli.lexicon.word_classes import WordClass

_OF_CHARACTERS = ("start_looseness", "end_looseness", "noun_ending")


class Edge:
    """The first words of some candidates, or their last. A word that is not Chinese has the value 0."""

    def __init__(self, batch: Batch, tokens: Indices, is_last: bool) -> None:
        self._count = len(tokens)
        self._chinese = where_true(batch.tokens.word_class[tokens] >= WordClass.ZH_NOUN)
        words, forms = batch.token_words[tokens[self._chinese]], batch.normal_forms
        self._keys = batch.words.key[words]
        points = forms.points[forms.bounds[words + 1] - 1 if is_last else forms.bounds[words]]
        self._characters = points.astype(np.intp) - int(COMMON_CHARACTERS[0]) + 1

    def of_word(self, column: str) -> Floats:
        values = np.zeros(self._count, np.float32)
        if len(self._chinese):
            # A Chinese word is its own normal form, so its key is also the key of its spelling.
            rows = _lexicon().find(self._keys)
            values[self._chinese] = _lexicon().lexemes.rows[column][rows] * (rows >= 0)
        return values

    def of_character(self, column: str) -> Floats:
        """The value for the outermost character."""
        values = np.zeros(self._count, np.float32)
        if len(self._chinese):
            values[self._chinese] = _by_character()[column].take(self._characters, mode="clip")
        return values


@cache
def _lexicon() -> Lexicon:
    return LANGUAGES[CHINESE](CHINESE, AnalysisSettings().language_options()).lexicon


@cache
def _by_character() -> dict[str, Floats]:
    """Each table has COMMON_CHARACTERS in order, with a 0 at each end for all the other characters."""
    entries = _lexicon().of_characters(COMMON_CHARACTERS)
    return {column: np.pad(entries[column], 1).astype(np.float32) for column in _OF_CHARACTERS}
