"""Corrects the Chinese segmenter with the evidence of the whole document, which the segmenter never sees."""

from collections.abc import Callable, Sequence

import numpy as np

from tfidf_cli.analysis.grouping import repeats
from tfidf_cli.analysis.languages.chinese.characters import SURNAMES
from tfidf_cli.analysis.languages.chinese.context import BEFORE_A_MEASURE_WORD, MEASURES
from tfidf_cli.analysis.languages.chinese.loose_characters import LOOSE
from tfidf_cli.analysis.tokenizing.tokens import Tokens
from tfidf_cli.arrays import Indices, before, is_one_of, run_sizes, run_starts, where_true
from tfidf_cli.lexicon.dictionary import UNLISTED_RARITY
from tfidf_cli.lexicon.keys import keys_of, keys_of_strings, shifts_for
from tfidf_cli.lexicon.lexemes import Lexemes
from tfidf_cli.lexicon.strings import CharacterSet, Strings
from tfidf_cli.lexicon.word_classes import ClassSet, WordClass, is_content

# A new word has at most this many characters.
_LONGEST_WORD, _LONGEST_FOREIGN_NAME = 4, 6
_MOST_DOTS = 3  # More dots than this make a list, and not a name.
# These are shares of a token's occurrences in its document.
_NEARLY_ALWAYS, _MOSTLY = 0.8, 0.5

_TYPICAL_OF_NAMES = (
    1.0  # A character with more name evidence than this, or a very rare one, may be a surname.
)

_NUMBER_SIGN, _HYPHEN = keys_of(["号", "-"])
_NAME_DOTS = keys_of(["·", "•", "・"])
_IN_A_NAME = ClassSet("zh_person zh_place zh_name zh_new_word")
_GUESSED = ClassSet("zh_new_word zh_person")
_NO_FULL_WORD = _GUESSED | ClassSet("function number")
_IS_GRAMMAR = ClassSet("determiner of conjunction negation be")
_COMMON_NOUN = ClassSet("zh_noun zh_generic_noun")
_NOUN_CHARACTER = ClassSet("zh_noun_character zh_suffix zh_prefix")
# Verbs of speech and particles follow a word as regularly as its own last character does, so counts cannot
# tell.
_FOLLOWS_A_WORD = CharacterSet("说道曰着过得地")
_A_CERTAIN = ord("某")  # It follows the surname of a person who is not named in full, as in 陈某.


def join_foreign_names(tokens: Tokens) -> None:
    """Makes one token of a name that has dots between its words, such as 亚当·斯密."""
    dots = where_true(tokens.word_class == WordClass.SYMBOL)
    # Sports pages write a hyphen, which elsewhere links places or scores.
    is_between_people = _GUESSED.has(tokens.word_class[dots - 1]) & _GUESSED.has(tokens.word_class[dots + 1])
    dots = dots[is_one_of(tokens.key[dots], _NAME_DOTS) | ((tokens.key[dots] == _HYPHEN) & is_between_people)]
    if not len(dots):
        return
    neighbours = np.stack((dots - 1, dots + 1))
    joins = (~tokens.is_spaced[neighbours] & ~tokens.is_listed[neighbours]).all(axis=0)
    joins &= _IN_A_NAME.has(tokens.word_class[neighbours]).any(axis=0)
    dots = dots[joins & (tokens.start[dots + 1] - tokens.end[dots - 1] == 1)]
    # The dots of one name are every second token.
    first_dots = run_starts(dots - 2 * np.arange(len(dots)))
    dot_counts = run_sizes(first_dots, len(dots))
    firsts, dot_counts = dots[first_dots[dot_counts <= _MOST_DOTS]] - 1, dot_counts[dot_counts <= _MOST_DOTS]
    tokens.join(firsts, firsts + 2 * dot_counts, np.full(len(firsts), WordClass.ZH_PERSON), "nr")


def join_serial_numbers(tokens: Tokens) -> None:
    """Makes one number of 二十 and 号, so that no name or phrase ends between them."""
    numbers = where_true((tokens.word_class[:-1] == WordClass.NUMBER) & (tokens.key[1:] == _NUMBER_SIGN))
    numbers = numbers[tokens.end[numbers] == tokens.start[numbers + 1]]
    tokens.join(numbers, numbers + 1, np.full(len(numbers), WordClass.NUMBER), "m")


def split_measure_words(tokens: Tokens, lexemes_of: Callable[[Sequence[str]], Lexemes]) -> None:
    """Takes 副 off 副耳机 after a number, where the dictionary has the two as one word."""
    counted = where_true(BEFORE_A_MEASURE_WORD.has(tokens.word_class[:-1]) & ~tokens.is_spaced[:-1]) + 1
    normal_forms = tokens.lexemes.normal_forms
    counted = counted[(tokens.lengths(counted - 1) == 1) & (tokens.lengths(counted) > 2)]
    if len(counted := counted[MEASURES.has(normal_forms.initials(tokens.lexeme[counted]))]):
        words = normal_forms.take(tokens.lexeme[counted]).tolist()
        halves = lexemes_of([half for word in words for half in (word[0], word[1:])])
        rows = np.arange(len(halves)).reshape(-1, 2)
        is_noun = _COMMON_NOUN.has(halves.word_class[rows[:, 1]])
        halves.word_class[rows[:, 0]] = WordClass.DETERMINER
        tokens.split(counted[is_noun], halves.take(rows[is_noun].ravel()))


def split_names(tokens: Tokens, lexemes_of: Callable[[Sequence[str]], Lexemes]) -> None:
    """Takes the verb off 黛玉忙 or 见凤姐, where the document has the name without it more often."""
    for verb_is_first in (False, True):
        guessed = _names_with_a_verb(tokens, verb_is_first)
        if not len(guessed):
            continue
        cut = 1 if verb_is_first else -1
        words = tokens.lexemes.normal_forms.take(tokens.lexeme[guessed]).tolist()
        halves = lexemes_of([half for word in words for half in (word[:cut], word[cut:])])
        # A character that makes nouns is part of the word, and no verb.
        rows = np.arange(len(halves)).reshape(-1, 2)
        is_verb = ~_NOUN_CHARACTER.has(halves.word_class[rows[:, 0 if verb_is_first else 1]])
        tokens.split(guessed[is_verb], halves.take(rows[is_verb].ravel()))


def _names_with_a_verb(tokens: Tokens, verb_is_first: bool) -> Indices:
    """The guessed words that their document has twice as often without their first or last character."""
    normal_forms = tokens.lexemes.normal_forms
    guessed = where_true(_GUESSED.has(tokens.word_class))
    lengths = tokens.lengths(guessed)
    guessed = guessed[(lengths >= 3) & (lengths <= _LONGEST_WORD)]
    if verb_is_first:
        guessed = guessed[~SURNAMES.has(normal_forms.initials(tokens.lexeme[guessed]))]
    if not len(guessed):
        return guessed
    starts = normal_forms.bounds[tokens.lexeme[guessed]] + verb_is_first
    names = keys_of_strings(Strings.of_spans(normal_forms.points, starts, tokens.lengths(guessed) - 1))
    documents = tokens.document[guessed]
    alone, with_this_verb = tokens.counts(documents, names), repeats(documents, tokens.key[guessed])
    with_other_verbs = repeats(documents, names) - with_this_verb
    is_split = (alone > 0) & (alone + with_other_verbs >= 2 * with_this_verb)
    if not verb_is_first:
        last_characters = normal_forms.points[normal_forms.bounds[tokens.lexeme[guessed] + 1] - 1]
        is_split |= (
            _FOLLOWS_A_WORD.has(last_characters)
            & (tokens.word_class[guessed + 1] == WordClass.COMMA)
            & (tokens.word_class.take(guessed + 2, mode="clip") == WordClass.OPENING)
        )
    return guessed[is_split]


def join_new_words(tokens: Tokens, chinese: int) -> None:
    """Joins two fragments of a word that the document keeps together, such as 高 测 or 俞春 来.

    `chinese` is the number of the language.
    """
    lexemes, classes, lengths = tokens.lexemes, tokens.word_class, tokens.end - tokens.start
    initials = lexemes.normal_forms.initials(np.arange(len(lexemes)))
    is_chinese = (lexemes.language == chinese)[tokens.lexeme] & ~tokens.is_listed
    is_character, has_content = is_chinese & (lengths == 1), is_content(classes)
    is_grammar = _IS_GRAMMAR.has(classes) | _FOLLOWS_A_WORD.has(initials)[tokens.lexeme]
    is_surname = is_character & ~is_grammar & SURNAMES.has(initials)[tokens.lexeme]
    is_a_certain = is_chinese & (initials == _A_CERTAIN)[tokens.lexeme]
    is_fragment = (is_character & ~is_grammar) | (is_chinese & ~is_character & _NO_FULL_WORD.has(classes))
    may_start = is_fragment & (lexemes.start_looseness <= LOOSE)[tokens.lexeme]
    may_end = is_fragment & (lexemes.end_looseness <= LOOSE)[tokens.lexeme]

    # These two say of each token whether it makes such a pair with the next.
    is_full_name = is_surname[:-1] & is_a_certain[1:]
    is_given_name = (classes == WordClass.ZH_PERSON) & (lengths == 2) & is_chinese
    is_full_name |= (is_surname & (classes == WordClass.ZH_NOUN_CHARACTER))[:-1] & is_given_name[1:]
    may_be_word = may_start[:-1] & may_end[1:] & (has_content[:-1] | has_content[1:])
    is_typical_of_names = (
        is_character
        & ((lexemes.name_evidence > _TYPICAL_OF_NAMES) | (lexemes.rarity >= UNLISTED_RARITY))[tokens.lexeme]
    )
    is_surname |= is_typical_of_names & has_content
    may_be_word |= is_surname[:-1] & (is_chinese & has_content & (lengths == 2))[1:]
    firsts = where_true(may_be_word | is_full_name)
    longest = np.where(_GUESSED.has(classes[firsts]), _LONGEST_FOREIGN_NAME, _LONGEST_WORD)
    are_adjacent = tokens.end[firsts] == tokens.start[firsts + 1]
    firsts = firsts[are_adjacent & (lengths[firsts] + lengths[firsts + 1] <= longest)]

    joins_next = np.zeros(len(tokens), bool)
    joins_next[firsts] = is_full_name[firsts]
    joins_next[_bound_to_the_next(tokens, firsts[may_be_word[firsts]])] = True
    firsts = where_true(joins_next & ~before(joins_next))
    is_person = classes[firsts] == WordClass.ZH_PERSON
    is_person |= is_surname[firsts] & ((lengths[firsts + 1] == 2) | is_a_certain[firsts + 1])
    new_classes = np.where(
        classes[firsts] == WordClass.ZH_VERB_CHARACTER, WordClass.ZH_VERB, WordClass.ZH_NEW_WORD
    )
    tokens.join(
        firsts, firsts + 1, np.where(is_person, WordClass.ZH_PERSON, new_classes), "nz", UNLISTED_RARITY
    )


def _bound_to_the_next(tokens: Tokens, firsts: Indices) -> Indices:
    """Of these tokens, those that their document keeps together with the token that follows."""
    keys, documents = tokens.key, tokens.document
    second_lengths = tokens.lexemes.normal_forms.lengths[tokens.lexeme[firsts + 1]]
    pair_keys = keys[firsts] * shifts_for(second_lengths) + keys[firsts + 1]
    together = repeats(documents[firsts], pair_keys)
    firsts, pair_keys, together = firsts[together > 1], pair_keys[together > 1], together[together > 1]
    if not len(firsts):
        return firsts
    # A sentence that is merely said twice shows nothing, so the pair must have different neighbours.
    with_neighbours = pair_keys + keys[firsts - 1] * np.uint64(3) + keys[firsts + 2] * np.uint64(5)
    is_varied = repeats(documents[firsts], with_neighbours) < together
    firsts, together = firsts[is_varied], together[is_varied]

    # In these four, the first row is for the first half of each pair, and the second row for the second.
    halves = np.array((firsts, firsts + 1))
    share = together / tokens.counts(documents[halves.ravel()], keys[halves.ravel()]).reshape(2, -1)
    is_long = tokens.end[halves] - tokens.start[halves] > 1
    is_grammar = ~is_content(tokens.word_class[halves])
    # A name that also occurs without its neighbour is whole already, as 宝玉 is in 宝玉 忙.
    is_bound = (share >= _NEARLY_ALWAYS).any(axis=0) & ((share >= _NEARLY_ALWAYS) | ~is_long).all(axis=0)
    # A stop word is no part of a word that also occurs without it, as 假 does beside 用 假.
    is_bound &= (((share >= _MOSTLY) & (share[::-1] >= _NEARLY_ALWAYS)) | ~is_grammar).all(axis=0)
    is_bound &= (together > 2) | ((share >= _MOSTLY) & ~is_grammar).all(axis=0)
    # A verb after a longer fragment is usually what the person of that name does.
    is_verb = tokens.word_class[firsts + 1] == WordClass.ZH_VERB_CHARACTER
    is_verb &= tokens.lexemes.name_evidence[tokens.lexeme[firsts + 1]] <= 0
    is_bound &= ~is_long[0] | ~is_verb | (together > 3)
    return firsts[is_bound]
