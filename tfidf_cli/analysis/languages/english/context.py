"""Settles the classes of English words from their neighbours: whether each is a noun, a verb or a name.

Every array here has one value for each token, unless its function says otherwise. `usual` has the classes
from the lexicon, `left` and `right` have those of each token's neighbours, and `settled` is being corrected.
"""

from functools import cache

import numpy as np

from tfidf_cli.analysis.tokenizing.tokens import Tokens
from tfidf_cli.arrays import Booleans, Floats, Indices, after, before, run_starts, where_true
from tfidf_cli.lexicon.word_classes import (
    CLASS_NAMES,
    ENDS_SENTENCE,
    ClassSet,
    WordClass,
    WordClasses,
    is_word,
)

_NOUN_LIKE = ClassSet("noun plural generic_noun verb_or_noun")
SINGULAR = ClassSet("noun name acronym unlisted generic_noun gerund")
HEAD = ClassSet("noun plural name acronym unlisted generic_noun")  # These can end a noun phrase.
_SUBJECT = HEAD | SINGULAR
_ADJECTIVE = ClassSet("adjective generic_modifier")
MODIFIES = _ADJECTIVE | ClassSet("determiner of preposition")
_SHOWS_A_NOUN = HEAD | ClassSet("of be full_stop line_end")
_FINITE_VERB = ClassSet("auxiliary be negation verb")
_OPENS_A_CLAUSE = ENDS_SENTENCE | ClassSet("comma subordinator subject conjunction")
_OPENS_A_PHRASE = ClassSet("preposition to gerund participle function")
_INFLECTED = ClassSet("adverb verb participle")
_AGREES_WITH_A_PLURAL = ClassSet("noun verb_or_noun generic_noun")
_SEPARATES_ITEMS = ClassSet("comma conjunction")


def classify(tokens: Tokens) -> None:
    usual, is_spaced = tokens.word_class, tokens.is_spaced
    if not (is_spaced & (usual > WordClass.NUMBER)).any():
        return
    left, right, in_heading = before(usual), after(usual), tokens.in_heading
    verb_share = tokens.lexemes.verb_share[tokens.lexeme]
    can_be_verb = verb_share > 0

    cells = usual.astype(np.int32) * 2 + can_be_verb
    settled = _by_neighbours().take((cells * len(CLASS_NAMES) + left) * len(CLASS_NAMES) + right)
    settled[_missing_verbs(settled, right, verb_share, where_true(can_be_verb & ~in_heading))] = (
        WordClass.VERB
    )

    # A capital marks a name, unless the word's place forces one.
    is_open_class = (usual >= WordClass.ADVERB) & (usual != WordClass.ACRONYM) & (usual != WordClass.LETTER)
    has_capital = tokens.is_capitalised & is_open_class
    is_name = has_capital & ~(ENDS_SENTENCE.has(left) | (left == WordClass.OPENING) | in_heading)
    is_name &= (usual != WordClass.GENERIC_NOUN) | before(has_capital)
    before_a_name = where_true(has_capital[:-1] & is_name[1:])
    settled[is_name] = WordClass.NAME
    settled[before_a_name[HEAD.has(usual[before_a_name])]] = WordClass.NAME

    # A Latin word in a Chinese sentence names something, whatever it means in English.
    if not is_spaced.all():
        quoted = where_true(is_spaced & ~(before(is_spaced) & after(is_spaced)) & (usual > WordClass.NUMBER))
        has_capital = tokens.is_capitalised[quoted]
        settled[quoted[is_open_class[quoted] & (has_capital | ~_INFLECTED.has(usual[quoted]))]] = (
            WordClass.LATIN
        )
        settled[quoted[has_capital & (tokens.lengths(quoted) == 1)]] = WordClass.LETTER
    tokens.word_class = settled


@cache
def _by_neighbours() -> WordClasses:
    """Applies the rules that need only a word and its two neighbours to every possible case.

    The result is flattened from the axes (usual class, can be a verb, left class, right class).
    """
    classes = np.arange(len(CLASS_NAMES))
    usual, can_be_verb, left, right = np.ix_(classes, np.arange(2), classes, classes)
    is_noun = (MODIFIES.has(left) & (right != WordClass.DETERMINER)) | ClassSet("of be").has(right)
    is_noun = is_noun & ClassSet("verb verb_or_noun").has(usual)
    # In "heat pump", a verb would not agree with the singular before it.
    is_noun |= (usual == WordClass.VERB_OR_NOUN) & SINGULAR.has(left)
    settled = np.where(is_noun, WordClass.NOUN, usual.astype(np.uint8))
    return np.where(_is_plainly_a_verb(usual, left, right, can_be_verb > 0), WordClass.VERB, settled).ravel()


def _is_plainly_a_verb(
    usual: WordClasses, left: WordClasses, right: WordClasses, can_be_verb: Booleans
) -> Booleans:
    """Finds the verbs that one neighbour gives away, as in "we design" and "designs the"."""
    is_usually_verb = usual == WordClass.VERB_OR_NOUN
    after_auxiliary = ClassSet("auxiliary to").has(left) & (usual != WordClass.PLURAL)
    is_verb = (_NOUN_LIKE.has(usual) & can_be_verb) | is_usually_verb
    is_verb = is_verb & (
        ClassSet("subject negation").has(left)
        | (after_auxiliary & (is_usually_verb | ~_SHOWS_A_NOUN.has(right)))
        | ((right == WordClass.DETERMINER) & ~MODIFIES.has(left))
        | ((left == WordClass.ADVERB) & ~HEAD.has(right))
        | (is_usually_verb & (left == WordClass.PLURAL))
        | (ClassSet("plural generic_noun").has(usual) & HEAD.has(left) & _ADJECTIVE.has(right))
    )
    is_participle = ClassSet("participle gerund").has(usual)
    is_verb |= is_participle & ((left == WordClass.SUBJECT) | (right == WordClass.DETERMINER))
    return is_verb | ((usual == WordClass.PARTICIPLE) & HEAD.has(left) & ~HEAD.has(right))


def _missing_verbs(
    settled: WordClasses, right: WordClasses, verb_share: Floats, possible: Indices
) -> Indices:
    """A clause without a verb takes the likeliest word that agrees with its subject: "the fridge works".

    `possible` lists the tokens that can be verbs, and the result lists those that are taken to be.
    """
    after_subject = _SUBJECT.has(settled[possible - 1]) & _NOUN_LIKE.has(settled[possible])
    possible = possible[after_subject & (right[possible] != WordClass.OF)]
    if not len(possible):
        return possible
    clause_bounds = np.concatenate(([0], where_true(_OPENS_A_CLAUSE.has(settled)) + 1))
    clauses = clause_bounds.searchsorted(possible, "right")
    clause_starts, clause_ends = clause_bounds[clauses - 1], clause_bounds[clauses]
    verbs = where_true(_FINITE_VERB.has(settled) & (before(settled) != WordClass.TO))
    lacks_verb = verbs.searchsorted(clause_starts) == verbs.searchsorted(clause_ends)

    # A plural subject may stand further back, as in "cells in the retina report brightness".
    own, left = settled[possible], settled[possible - 1]
    after_plural = (left == WordClass.PLURAL) | (
        HEAD.has(left) & (settled[clause_starts] == WordClass.PLURAL)
    )
    agrees = ((own == WordClass.PLURAL) & SINGULAR.has(left)) | (
        _AGREES_WITH_A_PLURAL.has(own) & after_plural
    )

    # An item of a list or an opening phrase needs no verb, so there the word must be a likelier one.
    may_lack_verb = _SEPARATES_ITEMS.has(settled[clause_starts - 1]) | _SEPARATES_ITEMS.has(right[possible])
    may_lack_verb |= _OPENS_A_PHRASE.has(settled[clause_starts])
    least_share = np.where(may_lack_verb, np.where(is_word(right[possible]), 0.3, 0.8), 0.02)
    wanted = lacks_verb & agrees & (verb_share[possible] >= least_share)
    possible, clause_starts = possible[wanted], clause_starts[wanted]
    return possible[np.lexsort((-verb_share[possible], clause_starts))][run_starts(clause_starts)]
