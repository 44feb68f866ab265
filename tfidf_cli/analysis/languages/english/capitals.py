"""What capitals say of a stop word: that it is an acronym, a letter or the start of a name, or just shouted.

`usual` has each token's class from the lexicon, and `tokens.word_class` is being corrected.
"""

import numpy as np

from tfidf_cli.analysis.grouping import repeats, totals
from tfidf_cli.analysis.languages.english.context import HEAD, MODIFIES, SINGULAR
from tfidf_cli.analysis.tokenizing.tokens import Tokens
from tfidf_cli.arrays import Booleans, Indices, is_one_of, where_true
from tfidf_cli.lexicon.keys import keys_of
from tfidf_cli.lexicon.word_classes import ClassSet, WordClass, WordClasses, is_content, is_word

_EVERYDAY_RARITY = 2.5  # A quarter of all documents have a word that is this common.
_LONGEST_ACRONYM = 3  # A longer stop word in capitals is stressed.

_BEFORE_A_NOUN = MODIFIES | ClassSet("opening")
_CANNOT_FOLLOW_THE = ClassSet("auxiliary conjunction preposition subject be")
_NEEDS_WORDS_AFTER_IT = ClassSet("determiner preposition of conjunction to")
_AFTER_A_NOUN = ClassSet("full_stop comma closing be auxiliary verb subordinator")
# An article is left out, because writers differ over whether it belongs to a name.
_MAY_START_A_NAME = ClassSet("preposition auxiliary function")
_OFFICES = keys_of(
    ["President", "Chancellor", "Minister", "Senator", "Governor", "Mayor", "Judge", "Professor"]
)


def classify(tokens: Tokens, usual: WordClasses) -> None:
    capitalised = where_true(tokens.is_capitalised & (~is_content(usual) | (usual == WordClass.ACRONYM)))
    in_capitals = tokens.lexemes.is_all_capitals[tokens.lexeme[capitalised]]
    if in_capitals.any():
        _settle_words_in_capitals(tokens, usual, capitalised[in_capitals])
    _settle_starts_of_names(tokens, usual, capitalised[~in_capitals])
    _settle_offices(tokens, usual)


def _settle_words_in_capitals(tokens: Tokens, usual: WordClasses, doubtful: Indices) -> None:
    """Tells a stop word in capitals from an acronym or a letter, by whether its neighbours shout too."""
    # The first row has the left neighbours of the doubtful tokens, and the second has the right ones.
    neighbours = np.array((doubtful - 1, doubtful + 1))
    classes, settled = usual[neighbours], tokens.word_class
    shouts = tokens.lexemes.is_all_capitals[tokens.lexeme[neighbours]] & (tokens.lengths(neighbours) > 1)
    shouts &= is_word(classes) & (classes != WordClass.ACRONYM)
    is_shouted, own, length = shouts.any(axis=0), usual[doubtful], tokens.lengths(doubtful)

    # In "IT WILL NOT", IT is a pronoun.
    is_pronoun = (shouts & ~is_content(classes)).any(axis=0) & (own == WordClass.ACRONYM)
    is_pronoun &= tokens.lexemes.rarity[tokens.lexeme[doubtful]] < _EVERYDAY_RARITY
    settled[doubtful[is_pronoun & (length <= _LONGEST_ACRONYM)]] = WordClass.FUNCTION
    # In "vitamin A", A is a letter.
    is_letter = (length == 1) & (own == WordClass.DETERMINER) & SINGULAR.has(classes[0])
    settled[doubtful[is_letter & ~is_shouted & ~tokens.in_heading[doubtful]]] = WordClass.LETTER

    is_stop_word = (own > WordClass.NUMBER) & (own < WordClass.ADVERB)
    if len(short := doubtful[is_stop_word & ~is_shouted & (length > 1) & (length <= _LONGEST_ACRONYM)]):
        settled[short[_are_acronyms(tokens, usual, short)]] = WordClass.ACRONYM


def _are_acronyms(tokens: Tokens, usual: WordClasses, words: Indices) -> Booleans:
    """A stop word in capitals is an acronym all through its document if it stands where only a noun can."""
    own, left, right = usual[words], usual[words - 1], tokens.word_class[words + 1]
    # One place is proof in "the CAN bus", and in "the HMM", although "hmm" is a rare stop word.
    is_proof = (left == WordClass.DETERMINER) & _CANNOT_FOLLOW_THE.has(own)
    is_proof &= HEAD.has(right) | _AFTER_A_NOUN.has(right)
    is_rare = tokens.lexemes.rarity[tokens.lexeme[words]] > 2 * _EVERYDAY_RARITY
    is_proof |= _BEFORE_A_NOUN.has(left) & (own == WordClass.FUNCTION) & is_rare
    # "Cases of ALL are rare" is only a hint, because "not at ALL" looks the same, so two are needed.
    is_hint = _AFTER_A_NOUN.has(right) & (_NEEDS_WORDS_AFTER_IT.has(left) | _NEEDS_WORDS_AFTER_IT.has(own))
    return totals(tokens.document[words], tokens.key[words], 2 * is_proof + is_hint) >= 2


def _settle_starts_of_names(tokens: Tokens, usual: WordClasses, capitalised: Indices) -> None:
    """A stop word starts the name after it if the writer chose its capital, as in "at Al Jazeera".

    At the start of a sentence the capital shows nothing, but a name that is repeated, and never without that
    word, does.
    """
    settled = tokens.word_class
    firsts = capitalised[_MAY_START_A_NAME.has(usual[capitalised])]
    if not len(firsts := firsts[(settled[firsts + 1] == WordClass.NAME) & (tokens.lengths(firsts) > 1)]):
        return
    documents, names = tokens.document[firsts], tokens.key[firsts + 1]
    pairs = tokens.key[firsts] * np.uint64(3) + names
    # After another capital, it is inside a name or a headline.
    is_chosen = is_word(usual[firsts - 1]) & ~tokens.is_capitalised[firsts - 1]
    is_start = totals(documents, pairs, is_chosen) > 0
    together = repeats(documents, pairs)
    # An adverb may well open every sentence about someone, as in "Then Alice".
    may_be_a_name = (usual[firsts] == WordClass.AUXILIARY) | (
        tokens.lexemes.tag[tokens.lexeme[firsts]] == b"NNP"
    )
    if len(repeated := where_true((together > 1) & ~is_start & may_be_a_name)):
        is_start[repeated] = together[repeated] == tokens.counts(documents[repeated], names[repeated])
    settled[firsts[is_start]] = WordClass.NAME


def _settle_offices(tokens: Tokens, usual: WordClasses) -> None:
    """An office before a name is a title like "Mr", so that "President Obama" is no keyword beside Obama."""
    before_names = where_true(
        tokens.is_capitalised[:-1] & tokens.is_capitalised[1:] & (usual[1:] == WordClass.NAME)
    )
    is_office = is_one_of(tokens.lexemes.spelling_key[tokens.lexeme[before_names]], _OFFICES)
    tokens.word_class[before_names[is_office]] = WordClass.DETERMINER
