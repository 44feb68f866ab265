"""The lexemes of all the spellings that a language's dictionary has, found by their keys."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tfidf_cli.arrays import CodePoints, Indices, Keys, where_true
from tfidf_cli.lexicon.dictionary import Dictionary
from tfidf_cli.lexicon.key_index import KeyIndex
from tfidf_cli.lexicon.keys import keys_of, keys_of_strings
from tfidf_cli.lexicon.lexemes import Lexemes
from tfidf_cli.lexicon.strings import Strings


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

    def of_characters(self, characters: CodePoints) -> NDArray[np.void]:
        """A row like those of `lexemes` for each character. That of an unknown one is all zeros."""
        rows = self.find(keys_of_strings(Strings(characters, np.arange(len(characters) + 1))))
        entries = self.lexemes.rows.take(rows)
        entries[rows < 0] = np.zeros(1, entries.dtype)
        return entries

    def dictionary_of(self, spellings: Sequence[str]) -> Dictionary:
        """What the language's dictionary had for these spellings."""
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
        )
