"""Finds the numbers and codes that a text uses as names, such as 996, 双11, 401(k) and Al2(SO4)3."""

import re

import numpy as np

from tfidf_cli.analysis.grouping import repeats, totals
from tfidf_cli.analysis.languages.chinese.characters import MEASURE_WORDS
from tfidf_cli.analysis.tokenizing.tokens import Tokens
from tfidf_cli.arrays import Booleans, Indices, where_true
from tfidf_cli.lexicon.dictionary import UNLISTED_RARITY
from tfidf_cli.lexicon.keys import keys_of
from tfidf_cli.lexicon.strings import CharacterSet
from tfidf_cli.lexicon.word_classes import ClassSet, WordClass, is_word

_ELEMENTS = r"(?:[A-Z][a-z]?\d{0,2}){1,8}+"
_GROUP = rf"\({_ELEMENTS}\)\d{{1,2}}"
_BRACKETED = re.compile(
    rf"""(?P<formula> [A-Z][a-z]?\([IV]{{1,4}}\)                                            # Fe(III)
      | (?:{_ELEMENTS})? (?:(?:{_GROUP}|\[{_ELEMENTS}{_GROUP}\]\d?) (?:{_ELEMENTS})?){{1,4}} )  # Ca(OH)2
    | \d{{3}}(?:\([a-z]\))(?:\(\d{{1,2}}\))?                                               # 501(c)(3)
    """,
    re.VERBOSE,
).match
_UNITS = "st|nd|rd|th|[ap]m|[kmcn]?m|[km]?g|[mn]?s|m?l|lbs?|oz|ft|in|hr?s?|mins?|yrs?|[kmgt]b|hz|px|pt|x|bn"
# Years, decimals, round numbers and the digits of 两三 ("two or three") cannot be told from amounts.
_MAY_BE_A_NAME = re.compile(
    rf"""(?!(?:1[5-9]|20)\d\d$|\d*00$)\d{{3,5}} | \d+(?:\.\d+)?(?!(?:{_UNITS})$)[a-z]{{1,2}} | \d+\.\d+\.\d
    | \d\d?/\d\d | (?!一二|二三|三四|四五|五六|六七|七八)[一二三四五六七八九]{{2,3}}
    | [^\W\da-zA-Z](?:\d\d|十[一二]) | 十[一二三四五六七八九]五""",
    re.VERBOSE,
).fullmatch
_FEWEST_USES = 3
_MOSTLY = 0.6
_MIX = np.uint64(2)  # One key is multiplied by this before another is added, so that their order counts.

_SLASH = keys_of(["/"])
_CHINESE_UNITS = CharacterSet(MEASURE_WORDS + "年月日天岁元倍点分秒周米吨克斤亩升度万亿多余人")
_MAY_OPEN_A_CODE = ClassSet("zh_prefix zh_noun_character zh_verb_character zh_other_character")
# After a name or a word such as "section", a number is part of a longer name.
_BEFORE_AN_AMOUNT = ClassSet("number symbol name acronym latin generic_noun zh_generic_noun")
_AFTER_AN_AMOUNT = ClassSet("number symbol plural generic_noun")
_AFTER_A_SUBJECT = ClassSet("be auxiliary function verb zh_verb zh_verbal_noun")


def name_codes(tokens: Tokens) -> None:
    _join_bracketed(tokens)
    firsts, lasts = _used_as_names(tokens)
    if len(firsts):
        tokens.word_class[lasts] = WordClass.ACRONYM
        _join(tokens, firsts[firsts < lasts], lasts[firsts < lasts])


def _join(tokens: Tokens, firsts: Indices, lasts: Indices) -> None:
    tokens.join(firsts, lasts, np.full(len(firsts), WordClass.ACRONYM), "nz", UNLISTED_RARITY)


def _join_bracketed(tokens: Tokens) -> None:
    """A formula or a clause of a law has brackets inside it, with no spaces. Its shape is proof enough."""
    opening = where_true(tokens.word_class == WordClass.OPENING)
    opening = opening[
        (tokens.is_capitalised[opening + 1] | (tokens.word_class[opening - 1] == WordClass.NUMBER))
    ]
    if not len(opening):
        return
    is_glued = (tokens.end[opening - 1] == tokens.start[opening]) & is_word(tokens.word_class[opening - 1])
    starts, spans, done = tokens.start[opening - (is_glued & tokens.is_spaced[opening - 1])], [], 0
    for start in starts.tolist():
        if start >= done and (found := _BRACKETED(tokens.joined.text, start)):
            spans.append(found.span())
            done = found.end()
    if spans:
        starts, ends = np.array(spans)[:, 0], np.array(spans)[:, 1]
        firsts, lasts = tokens.start.searchsorted(starts), tokens.end.searchsorted(ends)
        is_whole = (tokens.end[lasts] == ends) & ~tokens.is_listed[firsts]
        _join(tokens, firsts[is_whole], lasts[is_whole])


def _used_as_names(tokens: Tokens) -> tuple[Indices, Indices]:
    """The first and last token of each number that its document repeats, and that seldom counts anything."""
    lasts = where_true(tokens.word_class == WordClass.NUMBER)
    lasts = lasts[tokens.lengths(lasts) > 1]
    if len(lasts) >= _FEWEST_USES:
        lasts = lasts[repeats(tokens.document[lasts], tokens.key[lasts]) >= _FEWEST_USES]
    if len(lasts) < _FEWEST_USES:
        return lasts[:0], lasts[:0]
    classes, keys = tokens.word_class, tokens.key
    # A character may be glued before the number, as in 双11, or another number and a slash, as in 9/11.
    is_glued = tokens.end[lasts - 1] == tokens.start[lasts]
    has_prefix = is_glued & _MAY_OPEN_A_CODE.has(classes[lasts - 1]) & (tokens.lengths(lasts) == 2)
    has_prefix &= repeats(tokens.document[lasts], keys[lasts] + keys[lasts - 1] * _MIX) >= _FEWEST_USES
    has_slash = is_glued & (keys[lasts - 1] == _SLASH) & (classes[lasts - 2] == WordClass.NUMBER)
    firsts = lasts - has_prefix - 2 * has_slash
    documents, codes = tokens.document[lasts], keys[lasts] + keys[firsts] * _MIX

    uses = repeats(documents, codes)
    is_name = (uses >= _FEWEST_USES) & (
        totals(documents, codes, ~_is_amount(tokens, firsts, lasts)) > _MOSTLY * uses
    )
    # At least once it must stand where only a noun can: after "the", before 的, or as a subject.
    is_noun = (classes[firsts - 1] == WordClass.DETERMINER) | _AFTER_A_SUBJECT.has(classes[lasts + 1])
    is_noun |= (classes[lasts + 1] == WordClass.OF) & ~tokens.is_spaced[lasts + 1]
    is_name &= totals(documents, codes, is_noun) > 0
    firsts, lasts = firsts[is_name], lasts[is_name]
    has_shape = np.array(list(map(bool, map(_MAY_BE_A_NAME, tokens.texts_of(firsts, lasts)))), bool)
    return firsts[has_shape], lasts[has_shape]


def _is_amount(tokens: Tokens, firsts: Indices, lasts: Indices) -> Booleans:
    """Whether each has a sign, a unit or the thing that it counts beside it."""
    left, right = tokens.word_class[firsts - 1], tokens.word_class[lasts + 1]
    has_unit = _CHINESE_UNITS.has(tokens.lexemes.normal_forms.initials(tokens.lexeme[lasts + 1]))
    return _BEFORE_AN_AMOUNT.has(left) | _AFTER_AN_AMOUNT.has(right) | has_unit
