"""Corrects the Chinese segmenter with the evidence of the whole document, which the segmenter never sees."""

from collections.abc import Callable, Sequence

import numpy as np

from tfidf_cli.analysis.grouping import repeats
from tfidf_cli.analysis.languages.chinese.characters import NEVER_STARTS_A_WORD, SURNAMES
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

_NAME_DOTS = keys_of(["·", "•", "・"])
_IN_A_NAME = ClassSet("zh_person zh_place zh_name zh_new_word")
_GUESSED = ClassSet("zh_new_word zh_person")
_NO_FULL_WORD = _GUESSED | ClassSet("function number")
_NOUN_CHARACTER = ClassSet("zh_noun_character zh_suffix zh_prefix")
_GRAMMAR = CharacterSet("".join(NEVER_STARTS_A_WORD) + "着过得地吗呢啊呀说道年月日")
_A_CERTAIN = ord("某")  # It follows the surname of a person who is not named in full, as in 陈某.


def join_foreign_names(tokens: Tokens) -> None:
    """Makes one token of a name that has dots between its words, such as 亚当·斯密."""
    dots = where_true(tokens.word_class == WordClass.SYMBOL)
    dots = dots[is_one_of(tokens.key[dots], _NAME_DOTS)]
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
    return guessed[(alone > 0) & (alone + with_other_verbs >= 2 * with_this_verb)]


def join_new_words(tokens: Tokens, chinese: int) -> None:
    """Joins two fragments of a word that the document keeps together, such as 高 测 or 俞春 来.

    `chinese` is the number of the language.
    """
    lexemes, classes, lengths = tokens.lexemes, tokens.word_class, tokens.end - tokens.start
    initials = lexemes.normal_forms.initials(np.arange(len(lexemes)))
    is_chinese = (lexemes.language == chinese)[tokens.lexeme] & ~tokens.is_listed
    is_character, has_content = is_chinese & (lengths == 1), is_content(classes)
    is_grammar = _GRAMMAR.has(initials)[tokens.lexeme]
    is_surname = is_character & ~is_grammar & SURNAMES.has(initials)[tokens.lexeme]
    is_a_certain = is_chinese & (initials == _A_CERTAIN)[tokens.lexeme]
    is_fragment = (is_character & ~is_grammar) | (is_chinese & ~is_character & _NO_FULL_WORD.has(classes))

    # These two say of each token whether it makes such a pair with the next.
    is_unnamed_person = is_surname[:-1] & is_a_certain[1:]
    may_be_word = is_fragment[:-1] & is_fragment[1:] & (has_content[:-1] | has_content[1:])
    may_be_word |= is_surname[:-1] & (is_chinese & has_content & (lengths == 2))[1:]
    firsts = where_true(may_be_word | is_unnamed_person)
    longest = np.where(_GUESSED.has(classes[firsts]), _LONGEST_FOREIGN_NAME, _LONGEST_WORD)
    are_adjacent = tokens.end[firsts] == tokens.start[firsts + 1]
    firsts = firsts[are_adjacent & (lengths[firsts] + lengths[firsts + 1] <= longest)]

    joins_next = np.zeros(len(tokens), bool)
    joins_next[firsts] = is_unnamed_person[firsts]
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
    is_bound &= ((share >= _MOSTLY) | ~is_grammar).all(axis=0)
    is_bound &= (together > 2) | ((share >= _MOSTLY) & ~is_grammar).all(axis=0)
    # A verb after a longer fragment is usually what the person of that name does.
    is_bound &= ~is_long[0] | (tokens.word_class[firsts + 1] != WordClass.ZH_VERB_CHARACTER) | (together > 3)
    return firsts[is_bound]
