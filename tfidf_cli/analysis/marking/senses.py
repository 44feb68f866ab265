"""Tells apart the things that a document calls by one normal form: animal and animation, or AIDS and aid.

They stay one word in statistics, vectors and search, but each is a keyword of its own.
"""

import numpy as np

from tfidf_cli.analysis.marking.positions import Positions
from tfidf_cli.analysis.marking.words import Words
from tfidf_cli.analysis.tokenizing.tokens import Tokens
from tfidf_cli.arrays import Indices, Integers, after, before, where_true
from tfidf_cli.lexicon.word_classes import is_content

_AS_AN_ACRONYM = 128  # This is added to the sense of a word in capitals.
_FEWEST_USES = 2  # A word that is in capitals only once is merely stressed.


def senses(tokens: Tokens, positions: Positions, words: Words) -> Integers:
    """For each token, 0 if it has the sense of its word's commonest spelling, or else a number."""
    found = np.zeros(len(tokens), np.uint8)
    unusual = where_true(~words.has_usual_spelling & (words.of_token >= 0))
    if len(unusual):
        own = tokens.lexemes.sense.take(tokens.lexeme)
        own[_acronyms(tokens, positions, words, unusual)] += _AS_AN_ACRONYM
        found[unusual] = own[unusual] ^ own[words.examples[words.of_token[unusual]]]
    return found


def _acronyms(tokens: Tokens, positions: Positions, words: Words, unusual: Indices) -> Indices:
    """The tokens in capitals whose document also uses their letters as an everyday word."""
    lexemes, count = tokens.lexemes, len(words.table)
    in_capitals = (lexemes.is_all_capitals & (lexemes.length > 1)).take(tokens.lexeme)
    capitals = where_true(in_capitals & is_content(tokens.word_class))
    # Chinese writers put English words in capitals at will.
    is_chosen = ~(before(in_capitals) | after(in_capitals) | positions.in_title_or_heading)[capitals]
    is_chosen &= ~positions.is_chinese[tokens.document[capitals]]
    is_acronym = np.bincount(words.of_token[capitals], is_chosen, count) >= _FEWEST_USES
    if not is_acronym.any():
        return capitals[:0]
    # Only a word that the dictionary has in lower case gets a tag there, so "gpu" stays one with GPU.
    spellings = np.concatenate((unusual, words.examples))
    is_everyday = ~tokens.is_capitalised[spellings] & (lexemes.tag[tokens.lexeme[spellings]] != b"")
    is_acronym &= (
        np.bincount(words.of_token[spellings], is_everyday & (tokens.lengths(spellings) > 2), count) > 0
    )
    return capitals[is_acronym[words.of_token[capitals]]]
