"""Turns substrings into tokens. Each distinct substring is looked up once."""

from collections.abc import Sequence
from functools import reduce
from itertools import chain
from operator import add

import numpy as np

from tfidf_cli.analysis.languages.language import Language
from tfidf_cli.analysis.tokenizing.joined_text import JoinedText
from tfidf_cli.analysis.tokenizing.substrings import Substrings, find_substrings
from tfidf_cli.analysis.tokenizing.tokens import Tokens
from tfidf_cli.arrays import Indices, Integers, bounds_of, distinct, ranges, where_true
from tfidf_cli.lexicon.lexemes import Lexemes
from tfidf_cli.lexicon.strings import in_ranges

# Far longer strings can be written so that their keys are equal, so these are never known by their keys.
_LONGEST_HASHED = 64


def look_up(joined: JoinedText, languages: Sequence[Language]) -> Tokens:
    """The tokens of the text, each with the class that it has out of context."""
    substrings = find_substrings(joined.text, languages)
    too_long = where_true(substrings.end - substrings.start > _LONGEST_HASHED)
    substrings.spelling_key[too_long] = too_long
    examples, numbers = distinct(substrings.spelling_key)

    # The tokens of distinct substring n have the `sizes[n]` lexemes that start at row `firsts[n]`.
    firsts, sizes = np.zeros((2, len(examples)), np.intp)
    tables: list[Lexemes] = []
    is_unclaimed = np.ones(len(examples), bool)
    for language in languages:
        is_own = is_unclaimed & (
            in_ranges(substrings.initial[examples], language.script) if language.script else True
        )
        is_unclaimed &= ~is_own
        if len(own := where_true(is_own)):
            table, own_firsts, sizes[own] = _lexemes_of(substrings, examples[own], language)
            firsts[own] = own_firsts + sum(map(len, tables))
            tables.append(table)
    lexemes = reduce(add, tables)

    # A token starts where its substring does, after the tokens that come before it in that substring.
    token_counts = sizes.take(numbers)
    lexeme = ranges(firsts.take(numbers), token_counts)
    characters = bounds_of(lexemes.length)
    start = characters.take(lexeme) + (substrings.start - characters[firsts].take(numbers)).repeat(
        token_counts
    )
    return Tokens(joined, lexemes, lexeme, start, start + lexemes.length.take(lexeme))


def _lexemes_of(
    substrings: Substrings, wanted: Indices, language: Language
) -> tuple[Lexemes, Indices, Integers]:
    """The lexemes of these substrings' tokens; and for each substring, its first row and number of rows."""
    rows = language.lexicon.find(substrings.spelling_key[wanted])
    known, unknown = where_true(rows >= 0), where_true(rows < 0)
    spans = zip(
        substrings.start[wanted[unknown]].tolist(), substrings.end[wanted[unknown]].tolist(), strict=True
    )
    spellings = [language.split(substrings.text[start:end]) for start, end in spans]

    lexemes = language.lexicon.lexemes.take(rows[known])
    if spellings:
        lexemes += language.lexemes_of(list(chain.from_iterable(spellings)))
    firsts, sizes = np.empty(len(wanted), np.intp), np.ones(len(wanted), np.intp)
    sizes[unknown] = list(map(len, spellings))
    order = np.concatenate((known, unknown))
    firsts[order] = bounds_of(sizes[order])[:-1]
    return lexemes, firsts, sizes
