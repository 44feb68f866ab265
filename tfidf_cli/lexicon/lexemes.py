"""A lexeme is what is known of one spelling before its context is looked at."""

from typing import Annotated, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tfidf_cli.arrays import Indices
from tfidf_cli.lexicon.keys import keys_of_strings
from tfidf_cli.lexicon.strings import Strings
from tfidf_cli.lexicon.table import Table


class Lexemes(Table):
    """Each column has one value for each lexeme, and so has `normal_forms`."""

    spelling_key: NDArray[np.uint64]  # "Kilns" and "kiln" differ in this.
    key: NDArray[np.uint64]  # This is the key of the normal form, which "Kilns" and "kiln" share.
    length: NDArray[np.uint32]  # The spelling has this many characters. It is 0 if tokens were joined.
    word_class: NDArray[np.uint8]
    language: NDArray[np.uint8]  # This is a position in LANGUAGES.
    is_spaced: NDArray[np.bool]  # Its language puts spaces between words.
    is_capitalised: NDArray[np.bool]
    is_all_capitals: NDArray[np.bool]
    is_vague: NDArray[np.bool]  # It suits a text on any subject.
    # The class Dictionary explains these four.
    tag: Annotated[NDArray[np.bytes_], "S4"]
    rarity: NDArray[np.float32]
    verb_share: NDArray[np.float32]
    name_evidence: NDArray[np.float32]

    def __init__(self, normal_forms: Strings, **columns: ArrayLike) -> None:
        super().__init__(**columns)
        self.normal_forms = normal_forms

    @classmethod
    def of(cls, normal_forms: Strings, **given: ArrayLike) -> Self:
        """New lexemes. One value may be given for a whole column, and a column that is not given is zero."""
        columns = {name: np.zeros(len(normal_forms), element) for name, element in cls.column_types().items()}
        columns["key"] = keys_of_strings(normal_forms)
        for name, values in given.items():
            columns[name][:] = values
        if "spelling_key" not in given:
            # A word that the analysis made has no spelling of its own, so its term and class stand in.
            columns["spelling_key"] = ~columns["key"] + columns["word_class"]
        return cls(normal_forms, **columns)

    def __add__(self, more: Self) -> Self:
        columns = {name: np.concatenate((own, getattr(more, name))) for name, own in self.columns.items()}
        return type(self)(self.normal_forms + more.normal_forms, **columns)

    def take(self, rows: Indices) -> Self:
        columns = {name: column.take(rows) for name, column in self.columns.items()}
        return type(self)(self.normal_forms.take(rows), **columns)
