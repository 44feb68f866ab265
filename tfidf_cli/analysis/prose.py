"""Finds the words that are a document's apparatus and not its prose. They stay searchable.

There are three signals: markup that is glued to a word, a speaker's label, and a citation.
"""

import re
from collections.abc import Iterator
from itertools import chain

import numpy as np

from tfidf_cli.analysis.grouping import repeats
from tfidf_cli.analysis.keys import keys_of
from tfidf_cli.analysis.tokens import Tokens
from tfidf_cli.analysis.word_classes import IS_CONTENT, IS_WORD, Drop, Kind, KindSet, among
from tfidf_cli.arrays import Array, bounds_of, ranges, run_starts, where_true
from tfidf_cli.documents import HAN

_OPENS_MARKUP = "@\\$[{/<"  # the first character of each choice below
_MARKUP = re.compile(
    rf"""@(?<![A-Za-z0-9._]@)[\w-]{{1,30}}(?![\w-])                          # a mention
    | \\(?:(?:cite|ref|eqref|label|begin|end)\w*\{{[^{{}}\n]{{0,200}}\}}|[A-Za-z]+)  # a LaTeX command
    | \$(?=[^$\n]{{0,200}}[\\^_{{])[^$\s][^$\n]{{0,400}}(?<!\s)\$(?!\d)       # maths, but not two prices
    | \[(?<![A-Za-z0-9]\[)(?:[{HAN}]{{1,4}}|[a-z]{{2,12}}(?:\ [a-z]{{2,12}})?)\]  # [doge], [citation needed]
    | \{{(?<!\S\{{)[a-z]{{2,15}}\}}                                          # a transcriber's note
    | /(?<![\w/:)]/)[A-Za-z.][\w.-]{{0,60}}(?:/[A-Za-z0-9_.-]{{1,60}})+          # the path of a file
    | <(?<![^\s:]<)[A-Za-z]+(?:\ [a-z]+){{1,3}}>                            # <Media omitted>
    """,
    re.VERBOSE,
)
_YEAR = re.compile(r"(?<![\d.])(?:19|20)\d\d(?!\d)").search
_AUTHOR = re.compile(r"^\[\d+\]|\b[A-Z]\.[ ,]|\[[A-Z]\]|\bet al\b").search  # or a number or type in brackets
_CLOCK = re.compile(r"\d:\d\d").search
_NO_SPANS = np.zeros((2, 0), np.int64)
_COLONS, _AL, _DOT = keys_of([":", "："]), keys_of(["al"]), keys_of(["."])
_LONGEST_LABEL, _LONGEST_CITATION = 12, 60  # tokens
_MOST_LABEL_WORDS, _FEWEST_TURNS = 4, 4
_ENDS_A_LABEL = among(Kind.NOUN, Kind.NAME, Kind.ZH_NOUN, Kind.ZH_NOUN_CHARACTER, Kind.ZH_PERSON)
_APPARATUS_SHARE = 0.3  # of a reference's tokens are punctuation, numbers and initials
_OF_A_SENTENCE = among(Kind.VERB, Kind.BE, Kind.DETERMINER, Kind.PREPOSITION, Kind.FULL_STOP)
_NAMES = among(Kind.NAME, Kind.ACRONYM, Kind.LETTER, Kind.LATIN, Kind.ZH_PERSON, Kind.GENERIC_NOUN)


def drop_what_is_not_prose(tokens: Tokens) -> None:
    text, documents, keys = tokens.joined.text, tokens.document, tokens["key"]
    line_ends = where_true(tokens.kind == Kind.LINE_END)
    line_starts = np.concatenate(([0], line_ends[:-1] + 1))
    colons = where_true((keys == _COLONS[0]) | (keys == _COLONS[1]))
    spans = (
        _markup(tokens),
        _labels(tokens, text, documents, keys, line_starts, colons),
        _labels_in_lines(tokens, documents, keys, colons),
        _citations(tokens, text, keys),
        _references(tokens, text, documents, line_starts, line_ends),
    )
    firsts, ends = np.concatenate(spans, axis=1)
    if not len(firsts):
        return
    at = ranges(firsts, ends - firsts)
    at = at[IS_WORD[tokens.kind[at]] & ~tokens.listed[at]]
    tokens.drop[at[(tokens.drop[at] == Drop.KEPT) | (tokens.drop[at] == Drop.PART_OF_SPEECH)]] = (
        Drop.NOT_PROSE
    )


def _markup(tokens: Tokens) -> Array:
    """As (firsts, ends). `find` reaches the opening characters far sooner than the pattern would."""
    text, spans, reach = tokens.joined.text, [], 0
    for start in sorted(chain.from_iterable(_places(text, opener) for opener in _OPENS_MARKUP)):
        if start >= reach and (match := _MARKUP.match(text, start)):
            spans.append(match.span())
            reach = match.end()
    return tokens.start.searchsorted(np.array(spans).T) if spans else _NO_SPANS


def _places(text: str, character: str) -> Iterator[int]:
    place = -1
    while (place := text.find(character, place + 1)) >= 0:
        yield place


def _passages(tokens: Tokens, text: str, firsts: Array, lasts: Array) -> list[str]:
    return [text[a:b] for a, b in zip(tokens.start[firsts].tolist(), tokens.end[lasts].tolist(), strict=True)]


def _labels(
    tokens: Tokens, text: str, documents: Array, keys: Array, line_starts: Array, colons: Array
) -> Array:
    """What opens a line up to a colon, if it recurs or has a time or a mention. As (firsts, ends)."""
    if not len(colons):
        return _NO_SPANS
    lines = line_starts.searchsorted(colons, "right") - 1
    first_colons = run_starts(lines)
    firsts, colons = line_starts[lines[first_colons]], colons[first_colons]
    near = (colons - firsts <= _LONGEST_LABEL) & (colons > firsts)
    if not near.any():
        return _NO_SPANS
    firsts, colons = firsts[near], colons[near]
    inside, bounds = ranges(firsts, colons - firsts), bounds_of(colons - firsts)[:-1]
    words = tokens.kind[inside] > Kind.NUMBER
    label_keys = np.add.reduceat(keys[inside] * words, bounds)
    sizes = np.add.reduceat(words, bounds, dtype=int)
    passages = _passages(tokens, text, firsts, colons)
    addressed = np.array(["@" in label or bool(_CLOCK(label)) for label in passages], bool)
    wanted = (sizes <= _MOST_LABEL_WORDS) & (repeats(documents[firsts], label_keys) > 1)
    wanted |= addressed & (sizes <= 2 * _MOST_LABEL_WORDS) & ~_has(tokens, inside, bounds, _OF_A_SENTENCE)
    return np.stack((firsts[wanted], colons[wanted]))


def _labels_in_lines(tokens: Tokens, documents: Array, keys: Array, colons: Array) -> Array:
    """Where a transcript has lost its line breaks: a name that nearly always has a colon after it."""
    lasts = colons - 1
    lasts = lasts[_ENDS_A_LABEL[tokens.kind[lasts]]]
    if len(lasts) < _FEWEST_TURNS:
        return _NO_SPANS
    turns = repeats(documents[lasts], keys[lasts])
    lasts, turns = lasts[turns >= _FEWEST_TURNS], turns[turns >= _FEWEST_TURNS]
    firsts = lasts = lasts[2 * turns > tokens.counts(documents[lasts], keys[lasts])]
    for _ in range(_MOST_LABEL_WORDS - 1):
        touches = (tokens.end[firsts - 1] == tokens.start[firsts]) | (tokens.kind[firsts] < Kind.LATIN)
        firsts = firsts - (IS_CONTENT[tokens.kind[firsts - 1]] & touches)
    return np.stack((firsts, lasts + 1))


def _has(tokens: Tokens, inside: Array, bounds: Array, kinds: KindSet) -> Array:
    """Whether each span has a token of these kinds. `inside` is the spans' tokens, end to end."""
    return np.logical_or.reduceat(kinds[tokens.kind[inside]], bounds)


def _citations(tokens: Tokens, text: str, keys: Array) -> Array:
    """Names before "et al", "Fig. 2", and brackets that hold only names and a year. As (firsts, ends)."""
    spans, kinds = [_NO_SPANS], tokens.kind
    if len(als := where_true(keys == _AL[0])):
        als = als[(als > 1) & (kinds[als - 1] == Kind.FUNCTION)]
        spans.append(np.array((als - 2, als)))
    last_before = where_true(kinds[1:] == Kind.NUMBER)  # the token before each number
    if len(dots := last_before[keys[last_before] == _DOT[0]]):
        short = tokens.end[dots - 1] - tokens.start[dots - 1] <= 3
        dots = dots[short & (kinds[dots - 1] == Kind.GENERIC_NOUN)]
        spans.append(np.array((dots - 1, dots + 1)))
    if (kinds.take(last_before + 2, mode="clip") == Kind.CLOSING).any():
        spans.append(_dated_brackets(tokens, text))
    return np.concatenate(spans, axis=1)


def _dated_brackets(tokens: Tokens, text: str) -> Array:
    firsts, lasts = tokens.pairs()
    # A citation ends with its year or page.
    dated = (
        (lasts - firsts > 2) & (lasts - firsts < _LONGEST_CITATION) & (tokens.kind[lasts - 1] == Kind.NUMBER)
    )
    firsts, lasts = firsts[dated], lasts[dated]
    if len(firsts):
        sizes = lasts - firsts
        prose = _has(tokens, ranges(firsts, sizes), bounds_of(sizes)[:-1], IS_CONTENT - _NAMES)
        passages = _passages(tokens, text, firsts, lasts)
        cites = ~prose & np.array([passage[0] in "(（[" and bool(_YEAR(passage)) for passage in passages])
        firsts, lasts = firsts[cites], lasts[cites]
    return np.array((firsts, lasts))


def _references(tokens: Tokens, text: str, documents: Array, firsts: Array, ends: Array) -> Array:
    """Lines that are thick with punctuation and have an author and a year, near another such line."""
    if len(firsts) < 3:
        return _NO_SPANS
    apparatus = (tokens.kind <= Kind.NUMBER) | (tokens.kind == Kind.LETTER)
    sizes = ends - firsts + 1
    is_thick = (sizes > 8) & (np.add.reduceat(apparatus, firsts, dtype=np.int32) >= _APPARATUS_SHARE * sizes)
    numbers = where_true(tokens.kind == Kind.NUMBER)
    dated = ends.searchsorted(numbers[tokens.end[numbers] - tokens.start[numbers] >= 4])
    lines = dated[is_thick[dated]]
    lines = lines[run_starts(lines)]
    if len(lines) < 2:
        return _NO_SPANS
    passages = _passages(tokens, text, firsts[lines], ends[lines])
    lines = lines[np.array([bool(_YEAR(passage) and _AUTHOR(passage)) for passage in passages], bool)]
    owners = documents[firsts[lines]]
    close = (np.diff(lines) <= 3) & (np.diff(owners) == 0)
    starts, stops = firsts[lines[:-1][close]], ends[lines[1:][close]]
    # A bibliography with nothing else is about its titles.
    prose = np.diff(tokens.bounds)
    listed = np.bincount(owners, sizes[lines], len(prose))
    beside_prose = (listed < 0.9 * prose)[documents[starts]]
    return np.stack((starts[beside_prose], stops[beside_prose]))
