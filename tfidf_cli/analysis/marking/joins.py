"""Decides between which neighbouring tokens a phrase may run on."""

import numpy as np

from tfidf_cli.analysis.tokenizing.drop_reasons import DropReason
from tfidf_cli.analysis.tokenizing.tokens import Tokens
from tfidf_cli.arrays import Booleans, where_true
from tfidf_cli.lexicon.word_classes import WordClass


def joins_next(tokens: Tokens) -> Booleans:
    """For each token, whether a phrase may run from it into the next."""
    is_kept, is_spaced, keys = tokens.drop_reason == DropReason.KEPT, tokens.is_spaced, tokens.key
    joins = np.zeros(len(tokens), bool)
    joins[:-1] = is_kept[:-1] & is_kept[1:] & (keys[:-1] != keys[1:])
    # A space between two Chinese words separates them as a comma would.
    joins[:-1] &= is_spaced[:-1] | is_spaced[1:] | (tokens.start[1:] <= tokens.end[:-1])
    # A negated adjective is a predicate, as in "the toner isn't empty", so no phrase runs into it. It is the
    # only adjective that is joined from several tokens, and `lengths` gives 0 for such a token.
    adjectives = where_true(is_spaced & (tokens.word_class == WordClass.ADJECTIVE))
    joins[adjectives[tokens.lengths(adjectives) == 0] - 1] = False
    # A full name is whole without the word that introduces it, as in "co-founder Sergey Brin".
    is_name = tokens.word_class == WordClass.NAME
    joins[:-2] &= ~((is_spaced & ~tokens.is_capitalised)[:-2] & is_name[1:-1] & is_name[2:])
    return joins
