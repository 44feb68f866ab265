"""Settles the classes of English words from their neighbours: noun or verb, and names."""

import numpy as np

from tfidf_cli.analysis.word_classes import ENDS_SENTENCE, IS_CONTENT, IS_WORD, Kind, among
from tfidf_cli.arrays import Array, after, before, bounds_of, run_starts, where_true

_LONGEST_HEADING = 16  # tokens
_EVERYDAY = 2.5  # the general rarity of a word that a quarter of all documents have

_NOUN_LIKE = among(Kind.NOUN, Kind.PLURAL, Kind.GENERIC_NOUN, Kind.VERB_OR_NOUN)
_SINGULAR = among(Kind.NOUN, Kind.NAME, Kind.ACRONYM, Kind.UNLISTED, Kind.GENERIC_NOUN, Kind.GERUND)
_HEAD = among(Kind.NOUN, Kind.PLURAL, Kind.NAME, Kind.ACRONYM, Kind.UNLISTED, Kind.GENERIC_NOUN)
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
_KEEPS_ITS_CLASS = among(Kind.ACRONYM, Kind.LETTER)


def in_heading(kinds: Array) -> Array:
    """Which tokens are in a short line that does not end as a sentence does."""
    ends = where_true(kinds == Kind.LINE_END)
    sizes = ends - np.concatenate(([-1], ends[:-1]))
    return np.repeat((sizes <= _LONGEST_HEADING) & ~ENDS_SENTENCE[kinds[ends - 1]], sizes)


def kinds_in_context(kinds: Array, forms: Array) -> Array:
    """`forms` has a row for each token."""
    if not (forms["spaced"] & (kinds > Kind.NUMBER)).any():
        return kinds
    left, right, heading = before(kinds), after(kinds), in_heading(kinds)
    verbness = forms["verbness"]
    settled = kinds.copy()

    is_verb = _plain_verbs(kinds, left, right, verbness > 0)
    is_noun = among(Kind.VERB, Kind.VERB_OR_NOUN)[kinds] & ~is_verb
    is_noun &= (_MODIFIES[left] & (right != Kind.DETERMINER)) | among(Kind.OF, Kind.BE)[right]
    is_noun |= (kinds == Kind.VERB_OR_NOUN) & _SINGULAR[left] & ~is_verb  # "heat pump" does not agree
    settled[is_verb], settled[is_noun] = Kind.VERB, Kind.NOUN
    settled[_missing_verbs(settled, before(settled), right, verbness * ~heading)] = Kind.VERB

    open_class = (kinds >= Kind.ADVERB) & ~_KEEPS_ITS_CLASS[kinds]
    capital = forms["capital"] & open_class
    inside_sentence = capital & ~ENDS_SENTENCE[left] & (left != Kind.OPENING) & ~heading
    inside_sentence &= (kinds != Kind.GENERIC_NOUN) | before(capital)
    settled[inside_sentence | (capital & _HEAD[kinds] & after(inside_sentence))] = Kind.NAME

    _settle_capitals(settled, kinds, left, right, forms, heading)

    # A Latin word in a Chinese sentence names something, whatever it means in English.
    spaced = forms["spaced"].copy()
    borrowed = spaced & ~(before(spaced) & after(spaced))
    settled[borrowed & open_class & (forms["capital"] | ~_INFLECTED[kinds])] = Kind.LATIN
    settled[borrowed & forms["capital"] & (forms["length"] == 1)] = Kind.LETTER
    return settled


def _settle_capitals(
    settled: Array, kinds: Array, left: Array, right: Array, forms: Array, heading: Array
) -> None:
    """Tells a stop word in capitals from an acronym or a letter by whether its neighbours shout too."""
    at = where_true(forms["upper"])
    if not len(at):
        return
    shouts = forms["upper"] & (forms["length"] > 1) & (kinds != Kind.ACRONYM) & IS_WORD[kinds]
    loud = shouts[at - 1] | shouts.take(at + 1, mode="wrap")
    short = forms["length"][at] <= 3
    # "IT WILL NOT", where the acronym is spelt as a pronoun.
    stop_words = ~IS_CONTENT[kinds]
    beside = (shouts & stop_words)[at - 1] | (shouts & stop_words).take(at + 1, mode="wrap")
    settled[at[beside & short & (kinds[at] == Kind.ACRONYM) & (forms["rarity"][at] < _EVERYDAY)]] = (
        Kind.FUNCTION
    )
    # "the CAN bus"
    names = (left[at] == Kind.DETERMINER) & _HEAD[right[at]] & _CANNOT_FOLLOW_THE[kinds[at]]
    # "the HMM", which is spelt as a filler is.
    names |= _BEFORE_A_NOUN[left[at]] & (kinds[at] == Kind.FUNCTION) & (forms["rarity"][at] > 2 * _EVERYDAY)
    settled[at[names & ~loud & short & (forms["length"][at] > 1)]] = Kind.ACRONYM
    # "vitamin A"
    letters = (forms["length"][at] == 1) & (kinds[at] == Kind.DETERMINER) & _SINGULAR[left[at]]
    settled[at[letters & ~loud & ~heading[at]]] = Kind.LETTER


def _plain_verbs(kinds: Array, left: Array, right: Array, can_be_verb: Array) -> Array:
    """Those that one neighbour gives away: "we design", "designs the"."""
    usually_verb = kinds == Kind.VERB_OR_NOUN
    after_auxiliary = among(Kind.AUXILIARY, Kind.TO)[left] & (kinds != Kind.PLURAL)
    is_verb = (_NOUN_LIKE[kinds] & can_be_verb) | usually_verb
    is_verb &= (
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


def _missing_verbs(kinds: Array, left: Array, right: Array, verbness: Array) -> Array:
    """A clause without a verb takes the likeliest word that agrees with its subject: "the fridge works"."""
    opens = before(_OPENS_CLAUSE[kinds])
    clause = bounds_of(opens)[1:] - 1
    has_verb = np.bincount(clause, _FINITE[kinds] & (left != Kind.TO), clause[-1] + 1) > 0
    agrees = (kinds == Kind.PLURAL) & _SINGULAR[left]
    # A plural subject may stand further back: "cells in the retina report brightness".
    plural_subject = (left == Kind.PLURAL) | (_HEAD[left] & (kinds[opens] == Kind.PLURAL)[clause])
    agrees |= among(Kind.NOUN, Kind.VERB_OR_NOUN, Kind.GENERIC_NOUN)[kinds] & plural_subject
    at = where_true(agrees & (verbness > 0) & ~has_verb[clause] & (right != Kind.OF))
    if not len(at):
        return at
    # An item of a list, or an opening phrase, needs no verb; there the word must be a likelier one.
    verbless = among(Kind.COMMA, Kind.CONJUNCTION)[left[opens]] | _OPENS_A_PHRASE[kinds[opens]]
    doubtful = verbless[clause[at]] | among(Kind.COMMA, Kind.CONJUNCTION)[right[at]]
    at = at[verbness[at] >= np.where(doubtful, np.where(IS_WORD[right[at]], 0.3, 0.8), 0.02)]
    at = at[np.lexsort((-verbness[at], clause[at]))]
    return at[run_starts(clause[at])]
