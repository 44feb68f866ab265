"""Finds names and terms that a run of kept words would miss: Bank of England, Windows 11, 《titles》.

Patterns propose spans. A sure span is taken at once, and a doubtful one if its document repeats it.
Every other occurrence of the same words is then marked too, however it is written.
"""

from collections.abc import Iterator

import numpy as np

from tfidf_cli.analysis import record_format
from tfidf_cli.analysis.grouping import in_document
from tfidf_cli.analysis.keys import keys_of, keys_of_phrases
from tfidf_cli.analysis.languages.chinese import NEVER_STARTS_A_WORD
from tfidf_cli.analysis.new_words import character_table
from tfidf_cli.analysis.positions import Positions
from tfidf_cli.analysis.tokens import Forms, Tokens
from tfidf_cli.analysis.word_classes import ENDS_THE_WORD_BEFORE, IS_CONTENT, IS_WORD, Drop, Kind, among
from tfidf_cli.arrays import (
    Array,
    after,
    before,
    bounds_of,
    find,
    frequency_of,
    is_one_of,
    run_starts,
    where_true,
)

LONGEST_SPAN = 12  # tokens; a token's `spans` has one bit for each size
Proposals = Iterator[tuple[Array, Array, bool]]  # first tokens, last tokens, and whether they are sure

_TITLE_MARK, _AMPERSAND, _FOR, _DOT, _HYPHEN = keys_of(["《", "&", "for", ".", "-"])
_QUOTES = keys_of(["“", "「", "『"])
_LINKS = among(Kind.OF, Kind.CONJUNCTION)
_LINKS_NAMES = _LINKS | among(Kind.PREPOSITION, Kind.TO, Kind.DETERMINER, Kind.FUNCTION)
_MISJUDGED = among(Kind.ADVERB, Kind.VERB)
_MISJUDGED_IN_CHINESE = among(Kind.ADVERB, Kind.PREPOSITION, Kind.FUNCTION, Kind.NUMBER)
_ONLY_GRAMMAR = character_table("".join(NEVER_STARTS_A_WORD - {"被"}))  # 被 makes nouns: 被告, 被保险人
_LONG_RUNS = (5, 6)  # tokens
_OFTEN, _MOSTLY = 3, 0.7
_TAKES_A_NUMBER = among(Kind.NAME, Kind.ACRONYM, Kind.LATIN)
_NOUN = among(
    *(Kind.NOUN, Kind.PLURAL, Kind.NAME, Kind.ACRONYM, Kind.UNLISTED, Kind.GERUND, Kind.VERB_OR_NOUN),
    *(Kind.ZH_NOUN, Kind.ZH_NAME, Kind.ZH_VERBAL_NOUN, Kind.ZH_NEW_WORD, Kind.ZH_NOUN_CHARACTER),
)


def named_spans(
    tokens: Tokens,
    forms: Forms,
    positions: Positions,
    words: Array,
    table: Array,
    longest: int,
    links_nouns: bool,
) -> Array:
    """For each token, bit n - 1 is set if a span of n tokens starts there.

    `words` has each token's row in `table`, the batch's words, or -1 for punctuation.
    """
    kept = tokens.drop == Drop.KEPT
    # What the user's lists or the prose filter took out stays out.
    barred = (IS_CONTENT[tokens.kind] & ~kept) | (tokens.drop == Drop.NOT_PROSE)
    barred |= (tokens.kind == Kind.LINE_END) | (tokens.kind == Kind.URL)
    barriers = bounds_of(barred)
    word_keys, shifts = record_format.keys_and_shifts(table)

    def usable(firsts: Array, sizes: Array) -> Array:
        ends = np.minimum(firsts + sizes, len(words))
        return (barriers[ends] == barriers[firsts]) & (words[firsts] >= 0) & (words[ends - 1] >= 0)

    def keys_at(firsts: Array, sizes: Array) -> Array:
        return in_document(
            positions.document[firsts], keys_of_phrases(word_keys, shifts, words, firsts, sizes)
        )

    proposals = [
        *_capitalised(tokens, forms, positions),
        *_quoted(tokens, forms),
        *_linked(tokens, forms, kept, links_nouns),
        *_long_runs(tokens, positions, kept),
        *_cohesive(tokens, forms, kept, words, table["count"]),
    ]
    firsts, lasts = (np.concatenate([proposal[n] for proposal in proposals]) for n in (0, 1))
    sure = np.repeat([proposal[2] for proposal in proposals], [len(proposal[0]) for proposal in proposals])
    sizes = lasts - firsts + 1
    wanted = where_true((sizes >= 1) & (sizes <= longest))
    wanted = wanted[usable(firsts[wanted], sizes[wanted])]
    # Two patterns may agree, and then a sure one counts.
    places = firsts[wanted] * 16 + sizes[wanted]
    order = (places * 2 + ~sure[wanted]).argsort()
    wanted = wanted[order[run_starts(places[order])]]
    firsts, sizes, sure = firsts[wanted], sizes[wanted], sure[wanted]
    keys = keys_at(firsts, sizes)
    taken = sure | (frequency_of(keys) > 1)
    spans = np.zeros(len(words), np.uint16)
    if not taken.any():
        return spans

    # Look for them again wherever their first word stands.
    sizes_by_word = np.zeros(len(word_keys), np.uint16)
    np.bitwise_or.at(sizes_by_word, words[firsts[taken]], (1 << (sizes[taken] - 1)).astype(np.uint16))
    firsts, sizes = record_format.unpacked_spans(sizes_by_word[words])
    fits = usable(firsts, sizes)
    firsts, sizes = firsts[fits], sizes[fits]
    found = find(np.sort(keys[taken]), keys_at(firsts, sizes)) >= 0
    np.bitwise_or.at(spans, firsts[found], (1 << (sizes[found] - 1)).astype(np.uint16))
    return spans


def _capitalised(tokens: Tokens, forms: Forms, positions: Positions) -> Proposals:
    """Runs of words that the writer chose to capitalise, and such runs with a small word between them."""
    assert forms.facts is not None
    kinds, keys = tokens.kind, forms.keys[tokens.form]
    content = IS_CONTENT[kinds]
    capital = forms.facts["capital"][tokens.form] & IS_WORD[kinds] & ~positions.in_title & ~positions.heading
    # A capitalised stop word can continue a name, as in Theresa May, but it cannot start one.
    capital &= content | (before(capital & content) & ~forms.facts["upper"][tokens.form])
    initial = (keys == _DOT) & before(
        capital & (tokens.end - tokens.start == 1) & before(capital)
    )  # John F. Kennedy
    inside = capital | (initial & after(capital & content))
    numbered = where_true(kinds == Kind.NUMBER) - 1
    numbered = numbered[
        _TAKES_A_NUMBER[kinds[numbered]] | (content[numbered] & forms.facts["capital"][tokens.form[numbered]])
    ]
    yield numbered[numbered >= 0], numbered[numbered >= 0] + 1, False
    if not inside.any():
        return
    firsts, lasts = where_true(inside & ~before(inside)), where_true(inside & ~after(inside))
    plain = np.logical_and.reduceat(content | ~inside, firsts)
    unusual = (~plain | (lasts - firsts > 3)) & (lasts > firsts)
    yield firsts[unusual], lasts[unusual], True

    link, gap = lasts[:-1] + 1, firsts[1:] - lasts[:-1] - 1
    linked = (gap == 1) | ((gap == 2) & (kinds[firsts[1:] - 1] == Kind.DETERMINER))
    linked &= _LINKS_NAMES[kinds[link]] | (keys[link] == _AMPERSAND)
    sure = linked & ((kinds[link] == Kind.OF) | (keys[link] == _AMPERSAND) | (keys[link] == _FOR))
    # A sentence's first word has a capital anyway: "Allies of Theresa May".
    sure &= ~positions.opens_sentence[firsts[:-1]] | (lasts[:-1] > firsts[:-1])
    yield firsts[:-1][sure], lasts[1:][sure], True
    yield firsts[:-1][linked & ~sure], lasts[1:][linked & ~sure], False
    twice = linked[:-1] & linked[1:]
    yield firsts[:-2][twice], lasts[2:][twice], False
    numbered = (lasts > firsts) & (kinds[lasts + 1] == Kind.NUMBER)
    yield firsts[numbered], lasts[numbered] + 1, False


def _quoted(tokens: Tokens, forms: Forms) -> Proposals:
    firsts, lasts = tokens.pairs()
    if not len(firsts):
        return
    keys = forms.keys[tokens.form[firsts]]
    titles = keys == _TITLE_MARK
    yield firsts[titles] + 1, lasts[titles] - 1, True
    terms = is_one_of(keys, _QUOTES) & (lasts - firsts <= 6) & (lasts - firsts > 2)
    yield firsts[terms] + 1, lasts[terms] - 1, False


def _linked(tokens: Tokens, forms: Forms, kept: Array, links_nouns: bool) -> Proposals:
    """Nouns with one small token between or before them: cost of living, β-胡萝卜素, 4号线."""
    assert forms.facts is not None
    noun = _NOUN[tokens.kind] & kept
    links = where_true(_LINKS[tokens.kind] & before(noun) & after(kept))
    for left in (1, 2) if len(links) else ():
        for right in (1, 2):
            at = links[kept[links - left] & noun.take(links + right, mode="clip")]
            yield at - left, at + right, False
            if links_nouns:
                yield at[tokens.kind[at] == Kind.OF] - left, at[tokens.kind[at] == Kind.OF] + right, True
    touches = (tokens.end == after(tokens.start)) & after(noun & ~forms.facts["spaced"][tokens.form])
    if not touches.any():
        return
    numbers = where_true(touches & (tokens.kind == Kind.NUMBER) & forms.facts["spaced"][tokens.form])
    yield numbers, numbers + 1, False
    hyphens = where_true(
        touches & (forms.keys[tokens.form] == _HYPHEN) & (before(tokens.end) == tokens.start)
    )
    letters = (tokens.end - tokens.start)[hyphens - 1] == 1
    yield hyphens[letters] - 1, hyphens[letters] + 1, True
    yield hyphens[~letters] - 1, hyphens[~letters] + 1, False


def _cohesive(tokens: Tokens, forms: Forms, kept: Array, words: Array, counts: Array) -> Proposals:
    """A dropped word that the document mostly uses beside one noun: "user needs", 被侵权人."""
    assert forms.facts is not None
    noun, chinese = _NOUN[tokens.kind] & kept, ~forms.facts["spaced"][tokens.form]
    at = where_true(np.where(chinese, _MISJUDGED_IN_CHINESE[tokens.kind], _MISJUDGED[tokens.kind]) & ~kept)
    at = at[(counts[words[at]] >= _OFTEN) & ~_ONLY_GRAMMAR[forms.facts["initial"][tokens.form[at]]]]
    for side in (-1, 1) if len(at) else ():
        beside = at[(noun | (chinese & kept))[at + side]]
        together = frequency_of(words[beside] * len(counts) + words[beside + side])
        beside = beside[together >= np.maximum(_OFTEN, _MOSTLY * counts[words[beside]])]
        for reach in (1, 2) if len(beside) else ():
            edge = np.minimum(beside + side * reach, len(kept) - 1)
            wanted = kept[edge] & (edge >= 0) & (noun[edge] | (side < 0) | chinese[edge])
            yield np.minimum(beside, edge)[wanted], np.maximum(beside, edge)[wanted], False


def _long_runs(tokens: Tokens, positions: Positions, kept: Array) -> Proposals:
    """Terms that are longer than a phrase may be, and a title that is one term."""
    nouns = _NOUN[tokens.kind] & kept
    gaps = bounds_of(~kept)
    attached = ENDS_THE_WORD_BEFORE[tokens.kind] & before(kept)
    for size in _LONG_RUNS:
        firsts = where_true(gaps[size:] == gaps[:-size])
        firsts = firsts[nouns[firsts + size - 1] & ~attached[firsts]]
        yield firsts, firsts + size - 1, False
    firsts = positions.bounds[:-1][positions.body > 2]
    lasts = firsts + positions.body[positions.body > 2] - 2
    plain = (gaps[lasts + 1] == gaps[firsts]) & nouns[lasts]
    yield firsts[plain], lasts[plain], True
