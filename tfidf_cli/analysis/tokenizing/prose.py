"""Finds the words that are a document's apparatus and not its prose. They stay searchable.

There are three signs: markup that is glued to a word, a speaker's label, and a citation. Each finder returns
runs of tokens as two rows: the first token of each run, and the token after its last.
"""

import re
from collections.abc import Iterator
from itertools import chain

import numpy as np

from tfidf_cli.analysis.grouping import repeats
from tfidf_cli.analysis.tokenizing.drop_reasons import DropReason
from tfidf_cli.analysis.tokenizing.tokens import Tokens
from tfidf_cli.arrays import Booleans, Indices, bounds_of, ranges, run_starts, sizes_of, where_true
from tfidf_cli.documents import HAN
from tfidf_cli.lexicon.keys import keys_of
from tfidf_cli.lexicon.word_classes import CLASS_NAMES, ClassSet, WordClass, is_content, is_word

_OPENS_MARKUP = "@\\$[{/<"  # Each choice below starts with one of these.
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
# A reference has a number or a type in brackets, an author's initial, or "et al".
_AUTHOR = re.compile(r"^\[\d+\]|\b[A-Z]\.[ ,]|\[[A-Z]\]|\bet al\b").search
_CLOCK = re.compile(r"\d:\d\d").search
_COLON, _WIDE_COLON, _AL, _DOT = keys_of([":", "：", "al", "."])
_NOTHING: Indices = np.zeros((2, 0), np.intp)

_MOST_LABEL_TOKENS, _MOST_LABEL_WORDS = 12, 4
_FEWEST_TURNS = 4  # A speaker whose label does not open a line must speak this often.
_MOST_CITATION_TOKENS = 60
_APPARATUS_SHARE = 0.3  # At least this share of a reference's tokens are marks, numbers and initials.

_ENDS_A_LABEL = ClassSet("noun name zh_noun zh_noun_character zh_person")
_SHOWS_A_SENTENCE = ClassSet("verb be determiner preposition full_stop")
_IN_A_CITATION = ClassSet("name acronym letter latin zh_person generic_noun")
_NOT_IN_A_CITATION = ClassSet(set(range(WordClass.NOUN, len(CLASS_NAMES))) - _IN_A_CITATION.members)


def drop_what_is_not_prose(tokens: Tokens) -> None:
    line_bounds = tokens.line_bounds
    colons = where_true((tokens.key == _COLON) | (tokens.key == _WIDE_COLON))
    runs = (
        _markup(tokens),
        _labels_that_open_lines(tokens, line_bounds, colons),
        _labels_inside_lines(tokens, colons),
        _citations(tokens),
        _references(tokens, line_bounds),
    )
    firsts, ends = np.concatenate(runs, axis=1)
    if not len(firsts):
        return
    found = ranges(firsts, ends - firsts)
    found = found[is_word(tokens.word_class[found]) & ~tokens.is_listed[found]]
    reasons = tokens.drop_reason[found]
    tokens.drop_reason[found[(reasons == DropReason.KEPT) | (reasons == DropReason.PART_OF_SPEECH)]] = (
        DropReason.NOT_PROSE
    )


def _markup(tokens: Tokens) -> Indices:
    text, spans, done = tokens.joined.text, [], 0
    # `str.find` reaches the opening characters far sooner than a search for the pattern would.
    for start in sorted(chain.from_iterable(_offsets_of(opener, text) for opener in _OPENS_MARKUP)):
        if start >= done and (match := _MARKUP.match(text, start)):
            spans.append(match.span())
            done = match.end()
    return tokens.start.searchsorted(np.array(spans).T) if spans else _NOTHING


def _offsets_of(character: str, text: str) -> Iterator[int]:
    offset = -1
    while (offset := text.find(character, offset + 1)) >= 0:
        yield offset


def _labels_that_open_lines(tokens: Tokens, line_bounds: Indices, colons: Indices) -> Indices:
    """What opens a line up to a colon, if it recurs, or if it has a time or a mention."""
    if not len(colons):
        return _NOTHING
    lines = line_bounds.searchsorted(colons, "right") - 1
    first_colons = run_starts(lines)
    firsts, colons = line_bounds[lines[first_colons]], colons[first_colons]
    is_short = (colons > firsts) & (colons - firsts <= _MOST_LABEL_TOKENS)
    if not is_short.any():
        return _NOTHING
    firsts, colons = firsts[is_short], colons[is_short]

    inside, label_starts = ranges(firsts, colons - firsts), bounds_of(colons - firsts)[:-1]
    has_letters = tokens.word_class[inside] > WordClass.NUMBER
    label_keys = np.add.reduceat(tokens.key[inside] * has_letters, label_starts)
    word_counts = np.add.reduceat(has_letters, label_starts, dtype=int)
    is_label = (word_counts <= _MOST_LABEL_WORDS) & (repeats(tokens.document[firsts], label_keys) > 1)
    is_stamped = np.array(["@" in text or bool(_CLOCK(text)) for text in _texts_of(tokens, firsts, colons)])
    is_stamped &= ~_has_any(_SHOWS_A_SENTENCE, tokens, firsts, colons)
    is_label |= is_stamped & (word_counts <= 2 * _MOST_LABEL_WORDS)
    return np.stack((firsts[is_label], colons[is_label]))


def _labels_inside_lines(tokens: Tokens, colons: Indices) -> Indices:
    """Where a transcript has lost its line breaks, a label is a name that mostly has a colon after it."""
    lasts = colons - 1
    lasts = lasts[_ENDS_A_LABEL.has(tokens.word_class[lasts])]
    if len(lasts) < _FEWEST_TURNS:
        return _NOTHING
    turns = repeats(tokens.document[lasts], tokens.key[lasts])
    lasts, turns = lasts[turns >= _FEWEST_TURNS], turns[turns >= _FEWEST_TURNS]
    if not len(lasts):
        return _NOTHING
    firsts = lasts = lasts[2 * turns > tokens.counts(tokens.document[lasts], tokens.key[lasts])]
    for _ in range(_MOST_LABEL_WORDS - 1):
        # An English label may have spaces inside it, but a Chinese one may not.
        may_go_back = (tokens.end[firsts - 1] == tokens.start[firsts]) | (
            tokens.word_class[firsts] < WordClass.LATIN
        )
        firsts = firsts - (is_content(tokens.word_class[firsts - 1]) & may_go_back)
    return np.stack((firsts, lasts + 1))


def _citations(tokens: Tokens) -> Indices:
    """The name before "et al", labels such as "Fig. 2", and brackets that hold only names and a year."""
    runs, classes = [_NOTHING], tokens.word_class
    if len(als := where_true(tokens.key == _AL)):
        als = als[(als > 1) & (classes[als - 1] == WordClass.FUNCTION)]
        runs.append(np.array((als - 2, als)))
    before_numbers = where_true(classes[1:] == WordClass.NUMBER)
    if len(dots := before_numbers[tokens.key[before_numbers] == _DOT]):
        is_abbreviation = tokens.end[dots - 1] - tokens.start[dots - 1] <= 3
        dots = dots[is_abbreviation & (classes[dots - 1] == WordClass.GENERIC_NOUN)]
        runs.append(np.array((dots - 1, dots + 1)))
    if (classes.take(before_numbers + 2, mode="clip") == WordClass.CLOSING).any():
        runs.append(_dated_brackets(tokens))
    return np.concatenate(runs, axis=1)


def _dated_brackets(tokens: Tokens) -> Indices:
    firsts, lasts = tokens.brackets()
    # A citation ends with its year or its page.
    is_dated = tokens.word_class[lasts - 1] == WordClass.NUMBER
    is_dated &= (lasts - firsts > 2) & (lasts - firsts < _MOST_CITATION_TOKENS)
    firsts, lasts = firsts[is_dated], lasts[is_dated]
    if not len(firsts):
        return _NOTHING
    has_year = np.array(
        [text[0] in "(（[" and bool(_YEAR(text)) for text in _texts_of(tokens, firsts, lasts)]
    )
    is_citation = has_year & ~_has_any(_NOT_IN_A_CITATION, tokens, firsts, lasts)
    return np.stack((firsts[is_citation], lasts[is_citation]))


def _references(tokens: Tokens, line_bounds: Indices) -> Indices:
    """Lines that are thick with punctuation and have an author and a year, near another such line."""
    firsts, lasts, sizes = line_bounds[:-1], line_bounds[1:] - 1, sizes_of(line_bounds)
    if len(firsts) < 3:
        return _NOTHING
    is_apparatus = (tokens.word_class <= WordClass.NUMBER) | (tokens.word_class == WordClass.LETTER)
    is_thick = (sizes > 8) & (
        np.add.reduceat(is_apparatus, firsts, dtype=np.int32) >= _APPARATUS_SHARE * sizes
    )
    numbers = where_true(tokens.word_class == WordClass.NUMBER)
    lines = lasts.searchsorted(numbers[tokens.end[numbers] - tokens.start[numbers] >= 4])
    lines = lines[is_thick[lines]]
    lines = lines[run_starts(lines)]
    if len(lines) < 2:
        return _NOTHING
    texts = _texts_of(tokens, firsts[lines], lasts[lines])
    lines = lines[np.array([bool(_YEAR(text) and _AUTHOR(text)) for text in texts])]
    documents = tokens.document[firsts[lines]]
    is_near_the_next = (np.diff(lines) <= 3) & (np.diff(documents) == 0)
    starts, ends = firsts[lines[:-1][is_near_the_next]], lasts[lines[1:][is_near_the_next]]
    # A document that is nothing but a bibliography is about the titles in it.
    document_sizes = sizes_of(tokens.document_bounds)
    has_prose = np.bincount(documents, sizes[lines], len(document_sizes)) < 0.9 * document_sizes
    return np.stack((starts, ends))[:, has_prose[tokens.document[starts]]]


def _texts_of(tokens: Tokens, firsts: Indices, lasts: Indices) -> list[str]:
    spans = zip(tokens.start[firsts].tolist(), tokens.end[lasts].tolist(), strict=True)
    return [tokens.joined.text[start:end] for start, end in spans]


def _has_any(classes: ClassSet, tokens: Tokens, firsts: Indices, ends: Indices) -> Booleans:
    """Whether each run has a token of one of these classes. No run may be empty."""
    found = classes.has(tokens.word_class[ranges(firsts, ends - firsts)])
    return np.logical_or.reduceat(found, bounds_of(ends - firsts)[:-1])
