"""The patterns that propose named spans. spans.py decides which are taken."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tfidf_cli.analysis.marking.positions import Positions
from tfidf_cli.analysis.marking.words import Words
from tfidf_cli.analysis.tokenizing.drop_reasons import DropReason
from tfidf_cli.analysis.tokenizing.tokens import Tokens
from tfidf_cli.arrays import Booleans, Indices, after, before, frequency_of, is_one_of, where_true
from tfidf_cli.lexicon.keys import keys_of
from tfidf_cli.lexicon.word_classes import ENDS_THE_WORD_BEFORE, ClassSet, WordClass, is_content, is_word

_TITLE_MARK, _AMPERSAND, _FOR, _DOT, _HYPHEN, _PASSIVE = keys_of(["《", "&", "for", ".", "-", "被"])
_QUOTES = keys_of(["“", "「", "『"])
# A link such as "of" may have one or two words on each side. Each row is one of the four cases.
_WORDS_BEFORE_LINK, _WORDS_AFTER_LINK = np.array([[1, 1, 2, 2], [1, 2, 1, 2]])[:, :, None]
# A dropped word belongs to a noun if it stands beside it this often, and in this share of its uses.
_OFTEN, _MOSTLY = 3, 0.7

_LINKS_NAMES = ClassSet("of conjunction preposition to determiner function")
_OFTEN_MISJUDGED_IN_CHINESE = ClassSet("function number")
_ONLY_GRAMMAR = 1.5  # A character that is looser than this, such as 了 or 也, starts and ends no term.
_TAKES_A_NUMBER = ClassSet("name acronym latin")
_NOUN = ClassSet(
    "noun plural name acronym unlisted gerund verb_or_noun zh_noun zh_name zh_verbal_noun zh_new_word "
    "zh_noun_character"
)


class Proposal(NamedTuple):
    """Some runs of tokens, given by the first and last token of each."""

    firsts: Indices
    lasts: Indices
    is_sure: bool = False


def proposals_in(tokens: Tokens, positions: Positions, words: Words, links_nouns: bool) -> Iterator[Proposal]:
    is_kept = tokens.drop_reason == DropReason.KEPT
    is_noun = _NOUN.has(tokens.word_class) & is_kept
    yield from _numbered(tokens)
    yield from _capitalised(tokens, positions)
    yield from _quoted(tokens)
    yield from _linked_nouns(tokens, is_kept, is_noun, links_nouns)
    yield from _prefixed(tokens, is_noun)
    yield from _long_runs(tokens, positions, is_kept, is_noun)
    yield from _with_misjudged_words(tokens, words, is_kept, is_noun)


def _numbered(tokens: Tokens) -> Iterator[Proposal]:
    """A name with a number after it, such as Windows 11 or 神舟二十号."""
    classes = tokens.word_class
    if len(names := where_true(is_content(classes[:-1]) & (classes[1:] == WordClass.NUMBER))):
        # A Chinese number with 号 is the only one that is joined from two tokens, whose length is given as 0.
        is_serial = (tokens.lengths(names + 1) == 0) & (tokens.end[names] == tokens.start[names + 1])
        names = names[_TAKES_A_NUMBER.has(classes[names]) | tokens.is_capitalised[names] | is_serial]
        yield Proposal(names, names + 1)


def _capitalised(tokens: Tokens, positions: Positions) -> Iterator[Proposal]:
    """Runs of words that the writer chose to capitalise."""
    classes = tokens.word_class
    in_name = tokens.is_capitalised & is_word(classes) & ~positions.in_title_or_heading
    if np.count_nonzero(in_name) < 2:
        return
    has_content = is_content(classes)
    is_name = in_name & has_content
    # A capitalised stop word can continue a name, as in Theresa May, but it cannot start one.
    in_name &= has_content | (before(is_name) & ~tokens.lexemes.is_all_capitals.take(tokens.lexeme))
    # The full stop of an initial is inside the name too, as in John F. Kennedy.
    initials = where_true(in_name[:-3] & in_name[1:-2] & is_name[3:]) + 1
    is_initial = (tokens.key[initials + 1] == _DOT) & (tokens.end[initials] - tokens.start[initials] == 1)
    in_name[initials[is_initial] + 1] = True

    firsts, lasts = where_true(in_name & ~before(in_name)), where_true(in_name & ~after(in_name))
    # A short run of content words is a candidate anyway.
    is_unusual = lasts - firsts > 3
    is_unusual[lasts.searchsorted(where_true(in_name & ~has_content))] = True
    is_unusual &= lasts > firsts
    yield Proposal(firsts[is_unusual], lasts[is_unusual], is_sure=True)
    is_numbered = (lasts > firsts) & (classes[lasts + 1] == WordClass.NUMBER)
    yield Proposal(firsts[is_numbered], lasts[is_numbered] + 1)
    yield from _linked_names(tokens, positions, firsts, lasts)


def _linked_names(
    tokens: Tokens, positions: Positions, firsts: Indices, lasts: Indices
) -> Iterator[Proposal]:
    """Two or three of these capitalised runs with a small word between them, such as Bank of England."""
    runs = where_true(firsts[1:] - lasts[:-1] <= 3)  # Each of these is near the next.
    if not len(runs):
        return
    classes, keys, links, next_firsts = tokens.word_class, tokens.key, lasts[runs] + 1, firsts[runs + 1]
    is_linked = (next_firsts == links + 1) | (classes[next_firsts - 1] == WordClass.DETERMINER)
    is_linked &= _LINKS_NAMES.has(classes[links]) | (keys[links] == _AMPERSAND)
    runs, links = runs[is_linked], links[is_linked]
    is_sure = (classes[links] == WordClass.OF) | (keys[links] == _AMPERSAND) | (keys[links] == _FOR)
    # A sentence's first word has a capital anyway, as in "Allies of Theresa May".
    is_sure &= ~positions.opens_sentence[firsts[runs]] | (lasts[runs] > firsts[runs])
    yield Proposal(firsts[runs[is_sure]], lasts[runs[is_sure] + 1], is_sure=True)
    yield Proposal(firsts[runs], lasts[runs + 1])
    linked_twice = runs[:-1][runs[1:] == runs[:-1] + 1]
    yield Proposal(firsts[linked_twice], lasts[linked_twice + 2])


def _quoted(tokens: Tokens) -> Iterator[Proposal]:
    """A title in 《》, or a short term in quotation marks."""
    opening, closing = tokens.brackets()
    if not len(opening):
        return
    keys, sizes = tokens.key[opening], closing - opening - 1
    is_title = keys == _TITLE_MARK
    yield Proposal(opening[is_title] + 1, closing[is_title] - 1, is_sure=True)
    is_term = is_one_of(keys, _QUOTES) & (sizes > 1) & (sizes <= 5)
    yield Proposal(opening[is_term] + 1, closing[is_term] - 1)


def _linked_nouns(
    tokens: Tokens, is_kept: Booleans, is_noun: Booleans, links_nouns: bool
) -> Iterator[Proposal]:
    """Nouns with "of" or "and" between them, such as cost of living."""
    classes = tokens.word_class
    is_link = (classes == WordClass.OF) | (classes == WordClass.CONJUNCTION)
    if len(links := where_true(is_noun[:-2] & is_link[1:-1] & is_kept[2:]) + 1):
        firsts, lasts = links - _WORDS_BEFORE_LINK, links + _WORDS_AFTER_LINK
        is_wanted = is_kept[firsts] & is_noun.take(lasts, mode="clip")
        yield Proposal(firsts[is_wanted], lasts[is_wanted])
        if links_nouns:
            is_wanted &= classes[links] == WordClass.OF
            yield Proposal(firsts[is_wanted], lasts[is_wanted], is_sure=True)


def _prefixed(tokens: Tokens, is_noun: Booleans) -> Iterator[Proposal]:
    """A Chinese noun with a number or a hyphen glued before it, such as 4号线 or β-胡萝卜素."""
    prefixes = where_true(tokens.is_spaced[:-1] & (is_noun & ~tokens.is_spaced)[1:])
    if not len(prefixes := prefixes[tokens.end[prefixes] == tokens.start[prefixes + 1]]):
        return
    numbers = prefixes[tokens.word_class[prefixes] == WordClass.NUMBER]
    yield Proposal(numbers, numbers + 1)
    if len(hyphens := prefixes[tokens.key[prefixes] == _HYPHEN]):
        firsts = hyphens[tokens.end[hyphens - 1] == tokens.start[hyphens]] - 1
        letters = firsts[tokens.end[firsts] - tokens.start[firsts] == 1]
        yield Proposal(firsts, firsts + 2)
        yield Proposal(letters, letters + 2, is_sure=True)


def _long_runs(
    tokens: Tokens, positions: Positions, is_kept: Booleans, is_noun: Booleans
) -> Iterator[Proposal]:
    """Terms of five or six tokens, which is more than a phrase may have, and a title that is one term."""
    opens_pair = is_kept[:-1] & is_kept[1:]
    if len(firsts := where_true(opens_pair[:-3] & opens_pair[2:-1] & is_kept[4:])):
        firsts = firsts[~(ENDS_THE_WORD_BEFORE.has(tokens.word_class[firsts]) & is_kept[firsts - 1])]
        for reach in (4, 5):
            wanted = firsts[is_noun.take(firsts + reach, mode="clip")]
            yield Proposal(wanted, wanted + reach)
    # A title's tokens include its line end.
    if len(titled := where_true(positions.title_tokens > 2)):
        firsts = positions.document_bounds[titled]
        lasts, dropped = firsts + positions.title_tokens[titled] - 2, where_true(~is_kept)
        is_one_term = (dropped.searchsorted(lasts, "right") == dropped.searchsorted(firsts)) & is_noun[lasts]
        yield Proposal(firsts[is_one_term], lasts[is_one_term], is_sure=True)


def _with_misjudged_words(
    tokens: Tokens, words: Words, is_kept: Booleans, is_noun: Booleans
) -> Iterator[Proposal]:
    """A dropped word that the document mostly uses beside one noun, as in "user needs" and 被侵权人."""
    classes, is_chinese = tokens.word_class, ~tokens.is_spaced
    word, counts = words.of_token, words.table.count
    may_be_misjudged = (classes == WordClass.ADVERB) | ((classes == WordClass.VERB) & ~is_chinese)
    if is_chinese.any():
        may_be_misjudged |= is_chinese & _OFTEN_MISJUDGED_IN_CHINESE.has(classes)
        may_be_misjudged &= tokens.lexemes.start_looseness[tokens.lexeme] < _ONLY_GRAMMAR
        may_be_misjudged |= tokens.key == _PASSIVE  # It also makes nouns, such as 被保险人.
    dropped = where_true(may_be_misjudged & ~is_kept)
    dropped = dropped[counts[word[dropped]] >= _OFTEN]
    if not len(dropped):
        return
    may_be_partner = is_noun | (is_chinese & is_kept)
    for side in (-1, 1):
        beside = dropped[may_be_partner[dropped + side]]
        if len(beside) < _OFTEN:
            continue
        together = frequency_of(word[beside] * len(counts) + word[beside + side])
        beside = beside[together >= np.maximum(_OFTEN, _MOSTLY * counts[word[beside]])]
        for reach in (1, 2) if len(beside) else ():
            far_ends = np.minimum(beside + side * reach, len(tokens) - 1)
            # An English term must end with a noun.
            is_wanted = (
                is_kept[far_ends] & (far_ends >= 0) & (is_noun[far_ends] | (side < 0) | is_chinese[far_ends])
            )
            yield Proposal(np.minimum(beside, far_ends)[is_wanted], np.maximum(beside, far_ends)[is_wanted])
