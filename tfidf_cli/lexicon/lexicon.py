"""The lexemes of all the spellings that a language's dictionary has, found by their keys."""

from collections.abc import Sequence

import numpy as np

from tfidf_cli.arrays import Indices, Keys, where_true
from tfidf_cli.lexicon.dictionary import Dictionary
from tfidf_cli.lexicon.key_index import KeyIndex
from tfidf_cli.lexicon.keys import keys_of
from tfidf_cli.lexicon.lexemes import Lexemes


class Lexicon:
    def __init__(self, lexemes: Lexemes, spelling_keys: Keys) -> None:
        """The lexemes are in order of their `spelling_keys`, which lie apart from them to be searched."""
        self.lexemes, self.index = lexemes, KeyIndex(spelling_keys)

    @classmethod
    def of(cls, lexemes: Lexemes) -> "Lexicon":
        order = np.argsort(lexemes.spelling_key)
        return cls(lexemes.take(order), lexemes.spelling_key[order])

    def find(self, spelling_keys: Keys) -> Indices:
        """The row of each spelling in `lexemes`, or -1."""
        return self.index.find(spelling_keys)

    def dictionary_of(self, spellings: Sequence[str]) -> Dictionary:
        """The entries that the language's dictionary had for these spellings."""
        rows = self.find(keys_of(spellings))
        known = [spellings[place] for place in where_true(rows >= 0).tolist()]
        entries = self.lexemes.rows.take(rows[rows >= 0])
        tags, rarities, verb_shares, name_evidence = (
            dict(zip(known, entries[column].tolist(), strict=True))
            for column in ("tag", "rarity", "verb_share", "name_evidence")
        )
        return Dictionary(
            {spelling: tag.decode() for spelling, tag in tags.items() if tag},
            rarities,
            verb_shares,
            name_evidence,
        )
