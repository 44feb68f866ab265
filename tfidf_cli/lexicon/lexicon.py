"""The lexemes of all the spellings that a language's dictionary has, found by their keys."""

from collections.abc import Sequence
from typing import Any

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

    def dictionary_of(self, spellings: Sequence[str], morphology: Sequence[str] = ()) -> Dictionary:
        """What the language's dictionary had for these spellings. `morphology` names any more columns."""
        rows = self.find(keys_of(spellings))
        known = [spellings[place] for place in where_true(rows >= 0).tolist()]
        entries = self.lexemes.rows.take(rows[rows >= 0])

        def column(name: str) -> dict[str, Any]:
            return dict(zip(known, entries[name].tolist(), strict=True))

        return Dictionary(
            {spelling: tag.decode() for spelling, tag in column("tag").items() if tag},
            column("rarity"),
            column("verb_share"),
            column("name_evidence"),
            {name: column(name) for name in morphology},
        )
