"""The lexemes of all the spellings that a language's dictionary has, found by their keys."""

from collections.abc import Sequence

import numpy as np

from tfidf_cli.arrays import Indices, Keys, where_true
from tfidf_cli.lexicon.dictionary import Dictionary
from tfidf_cli.lexicon.key_index import KeyIndex
from tfidf_cli.lexicon.keys import keys_of
from tfidf_cli.lexicon.lexemes import Lexemes


class Lexicon:
    def __init__(self, lexemes: Lexemes) -> None:
        """The lexemes must be in order of `spelling_key`."""
        self.lexemes = lexemes
        self._index = KeyIndex(lexemes.spelling_key)

    @classmethod
    def of(cls, lexemes: Lexemes) -> "Lexicon":
        return cls(lexemes.take(np.argsort(lexemes.spelling_key)))

    def find(self, spelling_keys: Keys) -> Indices:
        """The row of each spelling in `lexemes`, or -1."""
        return self._index.find(spelling_keys)

    def dictionary_of(self, spellings: Sequence[str]) -> Dictionary:
        """The entries that the language's dictionary had for these spellings."""
        rows = self.find(keys_of(spellings))
        known = [spellings[place] for place in where_true(rows >= 0).tolist()]
        lexemes, rows = self.lexemes, rows[rows >= 0]
        tags = zip(known, lexemes.tag[rows].tolist(), strict=True)
        return Dictionary(
            tags={spelling: tag.decode() for spelling, tag in tags if tag},
            rarities=dict(zip(known, lexemes.rarity[rows].tolist(), strict=True)),
            verb_shares=dict(zip(known, lexemes.verb_share[rows].tolist(), strict=True)),
            name_evidence=dict(zip(known, lexemes.name_evidence[rows].tolist(), strict=True)),
        )
