"""A lexeme is what is known of one spelling before its context is looked at."""

from typing import Annotated, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tfidf_cli.arrays import Array, Indices
from tfidf_cli.columns import row_type
from tfidf_cli.lexicon.keys import keys_of_strings
from tfidf_cli.lexicon.strings import Strings


class Lexemes:
    """Each column has one value for each lexeme, and so has `normal_forms`.

    The values of one lexeme lie together in `rows`, because they are always looked up together.
    """

    spelling_key: NDArray[np.uint64]  # "Kilns" and "kiln" differ in this.
    key: NDArray[np.uint64]  # This is the key of the normal form, which "Kilns" and "kiln" share.
    length: NDArray[np.uint32]  # The spelling has this many characters. It is 0 if tokens were joined.
    word_class: NDArray[np.uint8]
    sense: NDArray[np.uint8]  # "Animal" and "animation" have the same key, and differ in this.
    language: NDArray[np.uint8]  # This is a position in LANGUAGES.
    is_spaced: NDArray[np.bool]  # Its language puts spaces between words.
    is_capitalised: NDArray[np.bool]
    is_all_capitals: NDArray[np.bool]
    is_vague: NDArray[np.bool]  # It suits a text on any subject.
    is_credit: NDArray[np.bool]  # It shows a byline or a label, as "editor" does.
    # The class Dictionary explains these four.
    tag: Annotated[NDArray[np.bytes_], "S4"]
    rarity: NDArray[np.float32]
    verb_share: NDArray[np.float32]
    name_evidence: NDArray[np.float32]
    # The rest are logarithms, which only Chinese has. They are 0 for a word that its dictionary lacks.
    # A character is this much likelier to be a word of its own than to start a new word, or to end one.
    start_looseness: NDArray[np.float16]
    end_looseness: NDArray[np.float16]
    noun_ending: NDArray[
        np.float16
    ]  # These are the odds that a word which ends with the character is a noun.
    as_modifier: NDArray[np.float16]  # This many of the dictionary's compound terms start with the word.
    as_head: NDArray[np.float16]  # This many end with it.

    def __init__(self, rows: NDArray[np.void], normal_forms: Strings) -> None:
        self.rows, self.normal_forms = rows, normal_forms

    def __getattr__(self, column: str) -> Array:
        """Gives a column when it is first read, and keeps it."""
        if column not in Lexemes.__annotations__:
            raise AttributeError(column)
        return vars(self).setdefault(column, self.rows[column])

    @classmethod
    def of(cls, normal_forms: Strings, **columns: ArrayLike) -> Self:
        """New lexemes. One value may be given for a whole column, and a column that is not given is zero."""
        rows = np.zeros(len(normal_forms), ROW)
        rows["key"] = keys_of_strings(normal_forms)
        for name, values in columns.items():
            rows[name] = values
        if "spelling_key" not in columns:
            # A word that the analysis made has no spelling of its own, so its term and class stand in.
            rows["spelling_key"] = ~rows["key"] + rows["word_class"]
        return cls(rows, normal_forms)

    def __len__(self) -> int:
        return len(self.rows)

    def __add__(self, more: "Lexemes") -> "Lexemes":
        return Lexemes(
            np.frombuffer(self.rows.tobytes() + more.rows.tobytes(), self.rows.dtype),
            self.normal_forms + more.normal_forms,
        )

    def take(self, rows: Indices) -> "Lexemes":
        return Lexemes(self.rows.take(rows), self.normal_forms.take(rows))


ROW = row_type(Lexemes, aligned=True)
