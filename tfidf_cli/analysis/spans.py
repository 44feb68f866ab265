"""Finds names and terms that a run of kept words would miss: Bank of England, Windows 11, 《titles》.

Patterns propose spans. A sure span is taken at once, and a doubtful one if its document repeats it.
Every other occurrence of the same words is then marked too, however it is written.
"""

from collections.abc import Iterator

import numpy as np

from tfidf_cli.analysis import record_format
from tfidf_cli.analysis.keys import keys_of, keys_of_phrases
from tfidf_cli.analysis.languages.chinese import NEVER_STARTS_A_WORD
from tfidf_cli.analysis.positions import Positions
from tfidf_cli.analysis.record_format import Table
from tfidf_cli.analysis.tokens import Tokens
from tfidf_cli.analysis.word_classes import ENDS_THE_WORD_BEFORE, IS_CONTENT, IS_WORD, Drop, Kind, among
from tfidf_cli.arrays import (
    Array,
    after,
    before,
    bounds_of,
    character_table,
    find_hashes,
    frequency_of,
    is_one_of,
    run_starts,
    where_true,
)

LONGEST_SPAN = 12  # tokens; a token's `spans` has one bit for each size
Proposals = Iterator[tuple[Array, Array, bool]]  # first tokens, last tokens, and whether they are sure

_TITLE_MARK, _AMPERSAND, _FOR, _DOT, _HYPHEN = keys_of(["《", "&", "for", ".", "-"])
_QUOTES = keys_of(["“", "「", "『"])
_LEFTS, _RIGHTS = np.array([[1, 1, 2, 2], [1, 2, 1, 2]])[:, :, None]  # words on each side of a link
_LINKS_NAMES = among(Kind.OF, Kind.CONJUNCTION, Kind.PREPOSITION, Kind.TO, Kind.DETERMINER, Kind.FUNCTION)
_MISJUDGED_IN_CHINESE = among(Kind.PREPOSITION, Kind.FUNCTION, Kind.NUMBER)
_ONLY_GRAMMAR = character_table("".join(NEVER_STARTS_A_WORD - {"被"}))  # 被 makes nouns: 被告, 被保险人
_OFTEN, _MOSTLY = 3, 0.7
_TAKES_A_NUMBER = among(Kind.NAME, Kind.ACRONYM, Kind.LATIN)
_NOUN = among(
    *(Kind.NOUN, Kind.PLURAL, Kind.NAME, Kind.ACRONYM, Kind.UNLISTED, Kind.GERUND, Kind.VERB_OR_NOUN),
    *(Kind.ZH_NOUN, Kind.ZH_NAME, Kind.ZH_VERBAL_NOUN, Kind.ZH_NEW_WORD, Kind.ZH_NOUN_CHARACTER),
)


def named_spans(
    tokens: Tokens, positions: Positions, words: Array, table: Table, longest: int, links_nouns: bool
) -> Array:
    """For each token, bit n - 1 is set if a span of n tokens starts there.

    `words` has each token's row in `table`, the batch's words, or -1 for punctuation.
    """
    kinds, kept = tokens.kind, tokens.drop == Drop.KEPT
    noun, spans = _NOUN[kinds] & kept, np.zeros(len(words), np.uint16)
    proposals = [
        *_numbered(tokens),
        *_capitalised(tokens, positions),
        *_quoted(tokens),
        *_linked(tokens, kept, noun, links_nouns),
        *_long_runs(tokens, positions, kept, noun),
        *_cohesive(tokens, kept, noun, words, table["count"]),
    ]
    if not (proposals := [proposal for proposal in proposals if len(proposal[0])]):
        return spans
    # What the user's lists or the prose filter took out stays out.
    barred = (IS_CONTENT[kinds] > kept) | (tokens.drop == Drop.NOT_PROSE)
    barriers = bounds_of(barred | (kinds == Kind.LINE_END) | (kinds == Kind.URL))
    (word_keys, shifts), is_word = record_format.keys_and_shifts(table), words >= 0

    def usable(firsts: Array, sizes: Array) -> Array:
        ends = np.minimum(firsts + sizes, len(words))
        return (barriers[ends] == barriers[firsts]) & is_word[firsts] & is_word[ends - 1]

    def keys_at(firsts: Array, sizes: Array) -> Array:
        keys = keys_of_phrases(word_keys, shifts, words, firsts, sizes)
        return keys + tokens.document[firsts].view(np.uint64)

    all_firsts, all_lasts, are_sure = zip(*proposals, strict=True)
    firsts, sure = np.concatenate(all_firsts), np.array(are_sure).repeat(list(map(len, all_firsts)))
    sizes = np.concatenate(all_lasts) - firsts + 1
    wanted = where_true((sizes >= 1) & (sizes <= longest))
    wanted = wanted[usable(firsts[wanted], sizes[wanted])]
    # Two patterns may agree, and then a sure one counts.
    places = firsts[wanted] * 16 + sizes[wanted]
    order = (places * 2 + ~sure[wanted]).argsort()
    wanted = wanted[order[run_starts(places[order])]]
    firsts, sizes, sure = firsts[wanted], sizes[wanted], sure[wanted]
    keys = keys_at(firsts, sizes)
    taken = sure | (frequency_of(keys) > 1)
    if not taken.any():
        return spans

    # Look for them again wherever their first word stands.
    sizes_by_word = np.zeros(len(word_keys), np.uint16)
    np.bitwise_or.at(sizes_by_word, words[firsts[taken]], (1 << (sizes[taken] - 1)).astype(np.uint16))
    firsts, sizes = record_format.unpacked_spans(sizes_by_word.take(words))
    fits = usable(firsts, sizes)
    firsts, sizes = firsts[fits], sizes[fits]
    found = find_hashes(np.sort(keys[taken]), keys_at(firsts, sizes)) >= 0
    np.bitwise_or.at(spans, firsts[found], (1 << (sizes[found] - 1)).astype(np.uint16))
    return spans


def _numbered(tokens: Tokens) -> Proposals:
    """Windows 11"""
    if len(at := where_true(IS_CONTENT[tokens.kind[:-1]] & (tokens.kind[1:] == Kind.NUMBER))):
        at = at[_TAKES_A_NUMBER[tokens.kind[at]] | tokens["capital"][at]]
        yield at, at + 1, False


def _capitalised(tokens: Tokens, positions: Positions) -> Proposals:
    """Runs of words that the writer chose to capitalise, and such runs with a small word between them."""
    kinds, keys = tokens.kind, tokens["key"]
    inside = tokens["capital"] & IS_WORD[kinds] & ~positions.is_display
    if np.count_nonzero(inside) < 2:
        return
    content = IS_CONTENT[kinds]
    names = inside & content
    # A capitalised stop word can continue a name, as in Theresa May, but it cannot start one.
    inside &= content | (before(names) > tokens["upper"])
    letters = where_true(inside[:-3] & inside[1:-2] & names[3:]) + 1  # John F. Kennedy
    inside[letters[(keys[letters + 1] == _DOT) & (tokens.end[letters] - tokens.start[letters] == 1)] + 1] = (
        True
    )
    firsts, lasts = where_true(inside > before(inside)), where_true(inside > after(inside))
    unusual = lasts - firsts > 3
    unusual[lasts.searchsorted(where_true(inside > content))] = True
    unusual &= lasts > firsts
    yield firsts[unusual], lasts[unusual], True
    numbered = (lasts > firsts) & (kinds[lasts + 1] == Kind.NUMBER)
    yield firsts[numbered], lasts[numbered] + 1, False

    runs = where_true(firsts[1:] - lasts[:-1] <= 3)  # those that are near the next
    if not len(runs):
        return
    link, following = lasts[runs] + 1, firsts[runs + 1]
    linked = (following == link + 1) | (kinds[following - 1] == Kind.DETERMINER)
    linked &= _LINKS_NAMES[kinds[link]] | (keys[link] == _AMPERSAND)
    runs, link = runs[linked], link[linked]
    sure = (kinds[link] == Kind.OF) | (keys[link] == _AMPERSAND) | (keys[link] == _FOR)
    # A sentence's first word has a capital anyway: "Allies of Theresa May".
    sure &= ~positions.opens_sentence[firsts[runs]] | (lasts[runs] > firsts[runs])
    yield firsts[runs[sure]], lasts[runs[sure] + 1], True
    yield firsts[runs], lasts[runs + 1], False
    twice = runs[:-1][runs[1:] == runs[:-1] + 1]
    yield firsts[twice], lasts[twice + 2], False


def _quoted(tokens: Tokens) -> Proposals:
    firsts, lasts = tokens.pairs()
    if not len(firsts):
        return
    keys, sizes = tokens["key"][firsts], lasts - firsts - 1
    titles = keys == _TITLE_MARK
    yield firsts[titles] + 1, lasts[titles] - 1, True
    terms = is_one_of(keys, _QUOTES) & (sizes <= 5) & (sizes > 1)
    yield firsts[terms] + 1, lasts[terms] - 1, False


def _linked(tokens: Tokens, kept: Array, noun: Array, links_nouns: bool) -> Proposals:
    """Nouns with one small token between or before them: cost of living, β-胡萝卜素, 4号线."""
    kinds, spaced = tokens.kind, tokens["spaced"]
    is_link = (kinds == Kind.OF) | (kinds == Kind.CONJUNCTION)
    if len(links := where_true(noun[:-2] & is_link[1:-1] & kept[2:]) + 1):
        firsts, lasts = (links - _LEFTS).ravel(), (links + _RIGHTS).ravel()
        wanted = kept[firsts] & noun.take(lasts, mode="clip")
        yield firsts[wanted], lasts[wanted], False
        if links_nouns:
            wanted &= np.tile(kinds[links] == Kind.OF, len(_LEFTS))
            yield firsts[wanted], lasts[wanted], True
    at = where_true(spaced[:-1] & (noun > spaced)[1:])
    if not len(at := at[tokens.end[at] == tokens.start[at + 1]]):
        return
    numbers = at[kinds[at] == Kind.NUMBER]
    yield numbers, numbers + 1, False
    if len(hyphens := at[tokens["key"][at] == _HYPHEN]):
        firsts = hyphens[tokens.end[hyphens - 1] == tokens.start[hyphens]] - 1
        letters = firsts[tokens.end[firsts] - tokens.start[firsts] == 1]
        yield firsts, firsts + 2, False
        yield letters, letters + 2, True


def _cohesive(tokens: Tokens, kept: Array, noun: Array, words: Array, counts: Array) -> Proposals:
    """A dropped word that the document mostly uses beside one noun: "user needs", 被侵权人."""
    kinds, chinese = tokens.kind, ~tokens["spaced"]
    misjudged = (kinds == Kind.ADVERB) | ((kinds == Kind.VERB) > chinese)
    if chinese.any():
        misjudged |= chinese & _MISJUDGED_IN_CHINESE[kinds]
    at = where_true(misjudged > kept)
    at = at.compress((counts[words[at]] >= _OFTEN) > _ONLY_GRAMMAR.take(tokens.of("initial", at)))
    if not len(at):
        return
    neighbours = noun | (chinese & kept)
    for side in (-1, 1):
        beside = at.compress(neighbours[at + side])
        if len(beside) < _OFTEN:
            continue
        together = frequency_of(words[beside] * len(counts) + words[beside + side])
        beside = beside[together >= np.maximum(_OFTEN, _MOSTLY * counts[words[beside]])]
        for reach in (1, 2) if len(beside) else ():
            edge = np.minimum(beside + side * reach, len(kept) - 1)
            wanted = kept[edge] & (edge >= 0) & (noun[edge] | (side < 0) | chinese[edge])
            yield np.minimum(beside, edge)[wanted], np.maximum(beside, edge)[wanted], False


def _long_runs(tokens: Tokens, positions: Positions, kept: Array, noun: Array) -> Proposals:
    """Terms of five or six tokens, which is more than a phrase may have, and a title that is one term."""
    pairs = kept[:-1] & kept[1:]
    if len(firsts := where_true(pairs[:-3] & pairs[2:-1] & kept[4:])):
        firsts = firsts[~(ENDS_THE_WORD_BEFORE[tokens.kind[firsts]] & kept[firsts - 1])]
        for reach in (4, 5):
            wanted = firsts[noun.take(firsts + reach, mode="clip")]
            yield wanted, wanted + reach, False
    if len(titled := where_true(positions.body > 2)):
        firsts = positions.bounds[titled]
        lasts, gaps = firsts + positions.body[titled] - 2, where_true(~kept)
        plain = (gaps.searchsorted(lasts, "right") == gaps.searchsorted(firsts)) & noun[lasts]
        yield firsts[plain], lasts[plain], True
