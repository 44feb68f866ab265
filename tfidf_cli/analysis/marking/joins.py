"""Decides between which neighbouring tokens a phrase may run on."""

import numpy as np

from tfidf_cli.analysis.marking.words import Words
from tfidf_cli.analysis.tokenizing.drop_reasons import DropReason
from tfidf_cli.analysis.tokenizing.tokens import Tokens
from tfidf_cli.arrays import Booleans, Indices, frequency_of, where_true
from tfidf_cli.lexicon.word_classes import ClassSet, WordClass

_NEARLY_ALWAYS = 0.8
_AFTER_A_NOUN = ClassSet("line_end closing of conjunction be")


def joins_next(tokens: Tokens, words: Words) -> Booleans:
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
    joins[_beside_a_plain_verb(tokens, words, joins)] = False
    return joins


def _beside_a_plain_verb(tokens: Tokens, words: Words, joins: Booleans) -> Indices:
    """The joins between a Chinese verb of one character and a word that does not make a term with it."""
    is_verb = tokens.word_class == WordClass.ZH_VERB_CHARACTER
    firsts = where_true(joins[:-1] & (is_verb[:-1] | is_verb[1:]))
    if not len(firsts):
        return firsts
    partners = firsts + is_verb[firsts]
    together = frequency_of(words.of_token[firsts] * len(words.table) + words.of_token[firsts + 1])
    needs_the_verb = together >= _NEARLY_ALWAYS * words.table.count[words.of_token[partners]]
    # Two characters may be a word that the dictionary lacks, as 拿 and 铁 are.
    of_characters = needs_the_verb | (together > 1)
    # If 假学历 also stands alone, then 靠 is no part of it.
    of_verb_first = needs_the_verb & (together > 1)
    # The dictionary has 站 as a verb, but it ends a noun in 换乘站的.
    of_verb_last = (together > 1) | _AFTER_A_NOUN.has(tokens.word_class[firsts + 2])
    is_term = np.where(
        tokens.lengths(partners) == 1, of_characters, np.where(is_verb[firsts], of_verb_first, of_verb_last)
    )
    return firsts[~is_term]
