"""Settles the classes of English words from their neighbours: noun or verb, and names."""

from functools import cache

import numpy as np

from tfidf_cli.analysis.tokens import Tokens
from tfidf_cli.analysis.word_classes import ENDS_SENTENCE, IS_CONTENT, IS_WORD, KINDS, Kind, among
from tfidf_cli.arrays import Array, after, before, run_sizes, run_starts, where_true

_LONGEST_HEADING = 16  # tokens
_EVERYDAY = 2.5  # the general rarity of a word that a quarter of all documents have

_NOUN_LIKE = among(Kind.NOUN, Kind.PLURAL, Kind.GENERIC_NOUN, Kind.VERB_OR_NOUN)
_SINGULAR = among(Kind.NOUN, Kind.NAME, Kind.ACRONYM, Kind.UNLISTED, Kind.GENERIC_NOUN, Kind.GERUND)
_HEAD = among(Kind.NOUN, Kind.PLURAL, Kind.NAME, Kind.ACRONYM, Kind.UNLISTED, Kind.GENERIC_NOUN)
_SUBJECT = _HEAD | _SINGULAR
_ADJECTIVE = among(Kind.ADJECTIVE, Kind.GENERIC_MODIFIER)
_MODIFIES = _ADJECTIVE | among(Kind.DETERMINER, Kind.OF, Kind.PREPOSITION)
_AFTER_A_NOUN = among(Kind.OF, Kind.BE, Kind.FULL_STOP, Kind.LINE_END)
_SHOWS_A_NOUN = _HEAD | _AFTER_A_NOUN
_FINITE = among(Kind.AUXILIARY, Kind.BE, Kind.NEGATION, Kind.VERB)
_OPENS_CLAUSE = ENDS_SENTENCE | among(Kind.COMMA, Kind.SUBORDINATOR, Kind.SUBJECT, Kind.CONJUNCTION)
_OPENS_A_PHRASE = among(Kind.PREPOSITION, Kind.TO, Kind.GERUND, Kind.PARTICIPLE, Kind.FUNCTION)
_INFLECTED = among(Kind.ADVERB, Kind.VERB, Kind.PARTICIPLE)
_BEFORE_A_NOUN = _MODIFIES | among(Kind.OPENING)
_CANNOT_FOLLOW_THE = among(Kind.AUXILIARY, Kind.CONJUNCTION, Kind.PREPOSITION, Kind.SUBJECT, Kind.BE)
_AGREES_WITH_A_PLURAL = among(Kind.NOUN, Kind.VERB_OR_NOUN, Kind.GENERIC_NOUN)
_LISTS = among(Kind.COMMA, Kind.CONJUNCTION)


def in_heading(kinds: Array) -> Array:
    """Which tokens are in a short line that does not end as a sentence does."""
    ends = where_true(kinds == Kind.LINE_END)
    sizes = run_sizes(np.concatenate(([0], ends[:-1] + 1)), len(kinds))
    return is_heading(kinds, ends, sizes).repeat(sizes)


def is_heading(kinds: Array, ends: Array, sizes: Array) -> Array:
    """By line, given its last token and its size."""
    return (sizes <= _LONGEST_HEADING) & ~ENDS_SENTENCE[kinds[ends - 1]]


def kinds_in_context(tokens: Tokens) -> Array:
    kinds, spaced = tokens.kind, tokens["spaced"]
    if not (spaced & (kinds > Kind.NUMBER)).any():
        return kinds
    left, right, heading, verbness = before(kinds), after(kinds), in_heading(kinds), tokens["verbness"]
    can_be_verb = verbness > 0
    cells = ((kinds * np.uint16(2) + can_be_verb) * np.uint16(len(KINDS)) + left) * np.uint32(
        len(KINDS)
    ) + right
    settled = _by_neighbours().take(cells)
    settled[_missing_verbs(settled, right, verbness, where_true(can_be_verb > heading))] = Kind.VERB

    open_class = (kinds >= Kind.ADVERB) & (kinds != Kind.ACRONYM) & (kinds != Kind.LETTER)
    capital = tokens["capital"] & open_class
    inside_sentence = capital & ~(ENDS_SENTENCE[left] | (left == Kind.OPENING) | heading)
    inside_sentence &= (kinds != Kind.GENERIC_NOUN) | before(capital)
    leading = where_true(capital[:-1] & inside_sentence[1:])
    settled[where_true(inside_sentence)] = settled[leading[_HEAD[kinds[leading]]]] = Kind.NAME

    _settle_capitals(settled, tokens, left, right, heading)

    # A Latin word in a Chinese sentence names something, whatever it means in English.
    if not spaced.all():
        at = where_true(spaced & ~(before(spaced) & after(spaced)) & (kinds > Kind.NUMBER))
        capital = tokens["capital"][at]
        settled[at[open_class[at] & (capital | ~_INFLECTED[kinds[at]])]] = Kind.LATIN
        settled[at[capital & (tokens.of("length", at) == 1)]] = Kind.LETTER
    return settled


@cache
def _by_neighbours() -> Array:
    """A word's class by its own, whether it can be a verb, and its left and right neighbours' classes."""
    kinds, can_be_verb, left, right = np.ix_(
        *(np.arange(size) for size in (len(KINDS), 2, len(KINDS), len(KINDS)))
    )
    is_verb = _plain_verbs(kinds, left, right, can_be_verb > 0)
    is_noun = (_MODIFIES[left] & (right != Kind.DETERMINER)) | among(Kind.OF, Kind.BE)[right]
    is_noun = is_noun & among(Kind.VERB, Kind.VERB_OR_NOUN)[kinds]
    is_noun |= (kinds == Kind.VERB_OR_NOUN) & _SINGULAR[left]  # "heat pump" does not agree
    plain = np.where(is_noun, Kind.NOUN, kinds.astype(np.uint8))
    return np.where(is_verb, Kind.VERB, plain).ravel()


def _settle_capitals(settled: Array, tokens: Tokens, left: Array, right: Array, heading: Array) -> None:
    """Tells a stop word in capitals from an acronym or a letter by whether its neighbours shout too."""
    kinds, upper = tokens.kind, tokens["upper"]
    at = where_true(upper & ((kinds == Kind.ACRONYM) | ~IS_CONTENT[kinds]))
    if not len(at):
        return
    # Each of these is (2, len(at)): the left neighbours, then the right.
    sides = np.array((at - 1, at + 1)) % len(kinds)
    shouts = (
        upper[sides]
        & (tokens.of("length", sides) > 1)
        & (kinds[sides] != Kind.ACRONYM)
        & IS_WORD[kinds[sides]]
    )
    beside, loud = (shouts & ~IS_CONTENT[kinds[sides]]).any(axis=0), shouts.any(axis=0)
    own, length, rarity = kinds[at], tokens.of("length", at), tokens.of("rarity", at)
    # "IT WILL NOT", where the acronym is spelt as a pronoun.
    settled[at[beside & (length <= 3) & (own == Kind.ACRONYM) & (rarity < _EVERYDAY)]] = Kind.FUNCTION
    # "the CAN bus"
    names = (left[at] == Kind.DETERMINER) & _HEAD[right[at]] & _CANNOT_FOLLOW_THE[own]
    # "the HMM", which is spelt as a filler is.
    names |= _BEFORE_A_NOUN[left[at]] & (own == Kind.FUNCTION) & (rarity > 2 * _EVERYDAY)
    settled[at[names & ~loud & (length <= 3) & (length > 1)]] = Kind.ACRONYM
    # "vitamin A"
    letters = (length == 1) & (own == Kind.DETERMINER) & _SINGULAR[left[at]]
    settled[at[letters & ~loud & ~heading[at]]] = Kind.LETTER


def _plain_verbs(kinds: Array, left: Array, right: Array, can_be_verb: Array) -> Array:
    """Those that one neighbour gives away: "we design", "designs the"."""
    usually_verb = kinds == Kind.VERB_OR_NOUN
    after_auxiliary = among(Kind.AUXILIARY, Kind.TO)[left] & (kinds != Kind.PLURAL)
    is_verb = (_NOUN_LIKE[kinds] & can_be_verb) | usually_verb
    is_verb = is_verb & (
        among(Kind.SUBJECT, Kind.NEGATION)[left]
        | (after_auxiliary & (usually_verb | ~_SHOWS_A_NOUN[right]))
        | ((right == Kind.DETERMINER) & ~_MODIFIES[left])
        | ((left == Kind.ADVERB) & ~_HEAD[right])
        | (usually_verb & (left == Kind.PLURAL))
        | ((kinds == Kind.PLURAL) & _HEAD[left] & _ADJECTIVE[right])
    )
    participle = among(Kind.PARTICIPLE, Kind.GERUND)[kinds]
    is_verb |= participle & ((left == Kind.SUBJECT) | (right == Kind.DETERMINER))
    return is_verb | ((kinds == Kind.PARTICIPLE) & _HEAD[left] & ~_HEAD[right])


def _missing_verbs(kinds: Array, right: Array, verbness: Array, at: Array) -> Array:
    """A clause without a verb takes the likeliest word that agrees with its subject: "the fridge works".

    `at` has the words that can be verbs.
    """
    at = at[_SUBJECT[kinds[at - 1]] & _NOUN_LIKE[kinds[at]] & (right[at] != Kind.OF)]
    if not len(at):
        return at
    # Each word's clause runs from its `opens` to its `closes`.
    bounds = np.concatenate(([0], where_true(_OPENS_CLAUSE[kinds]) + 1))
    clause = bounds.searchsorted(at, "right")
    opens, closes, own, left = bounds[clause - 1], bounds[clause], kinds[at], kinds[at - 1]
    verbs = where_true(_FINITE[kinds] & (before(kinds) != Kind.TO))
    # A plural subject may stand further back: "cells in the retina report brightness".
    plural_subject = (left == Kind.PLURAL) | (_HEAD[left] & (kinds[opens] == Kind.PLURAL))
    agrees = ((own == Kind.PLURAL) & _SINGULAR[left]) | (_AGREES_WITH_A_PLURAL[own] & plural_subject)
    wanted = agrees & (verbs.searchsorted(opens) == verbs.searchsorted(closes))
    at, opens = at[wanted], opens[wanted]
    if not len(at):
        return at
    # An item of a list, or an opening phrase, needs no verb; there the word must be a likelier one.
    doubtful = _LISTS[kinds[opens - 1]] | _OPENS_A_PHRASE[kinds[opens]] | _LISTS[right[at]]
    wanted = verbness[at] >= np.where(doubtful, np.where(IS_WORD[right[at]], 0.3, 0.8), 0.02)
    at, opens = at[wanted], opens[wanted]
    return at[np.lexsort((-verbness[at], opens))][run_starts(opens)]
