"""The units that a table repeats beside its numbers."""

from collections.abc import Iterator

import numpy as np

from tfidf_cli.analysis.apparatus.runs import Runs
from tfidf_cli.analysis.grouping import totals
from tfidf_cli.analysis.tokenizing.tokens import Tokens
from tfidf_cli.arrays import frequency_of, where_true
from tfidf_cli.lexicon.word_classes import WordClass, is_content

_FEWEST_CELLS = 4


def find(tokens: Tokens) -> Iterator[Runs]:
    """A row's own name stands once in its row, while a unit stands beside each of its numbers."""
    numbers = where_true((tokens.word_class == WordClass.NUMBER) & tokens.in_heading)
    if len(numbers) < _FEWEST_CELLS:
        return
    # A name before a number, as in "Windows 10", is no unit, but a currency such as EUR is.
    is_name = tokens.is_capitalised[numbers - 1] & ~tokens.lexemes.is_all_capitals[tokens.lexeme[numbers - 1]]
    beside = np.union1d(numbers[~is_name] - 1, numbers + 1)
    beside = beside[is_content(tokens.word_class[beside])]
    documents, keys = tokens.document[beside], tokens.key[beside]
    lines = tokens.line_bounds.searchsorted(beside, "right").astype(np.uint64)
    is_unit = totals(documents, keys, frequency_of(keys + lines) > 1) >= _FEWEST_CELLS
    yield Runs(beside, beside + 1).where(is_unit)
