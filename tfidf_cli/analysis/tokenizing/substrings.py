"""The first, rough cut of a text, which needs no Python string for each word.

A substring is a word that a segmenter found, a line break, or what lies between those and spaces. Most are
one token. lookup.py finds those in the lexicon, and has the others split further.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tfidf_cli.analysis.languages.language import Language
from tfidf_cli.arrays import Booleans, CodePoints, Indices, Keys, bounds_of, where_true
from tfidf_cli.lexicon.keys import keys_of_spans
from tfidf_cli.lexicon.strings import CharacterSet, code_points, in_ranges, text_of

_WINDOW = 1 << 16  # This many characters are cut at once, so that the work stays in the processor's cache.
_SPACE = ord(" ")
# No token holds one of these together with anything else.
_ALWAYS_ALONE = " \n，。、；：！？（）【】《》「」“”…—"
# These are cut off the edges of a substring, so that the lexicon finds "kiln" in "(kiln),".
_OPENING_MARKS, _CLOSING_MARKS = '(["', ',.;:?!)]"'
_MOST_CLOSING_MARKS = 3
_ANY_MARK = CharacterSet(_ALWAYS_ALONE + _OPENING_MARKS + _CLOSING_MARKS)
_ALONE, _OPENING, _CLOSING = map(CharacterSet, (_ALWAYS_ALONE, _OPENING_MARKS, _CLOSING_MARKS))


class Substrings(NamedTuple):
    """Each array has one value for each substring."""

    text: str  # This is the text as its languages have normalised it.
    start: Indices
    end: Indices
    spelling_key: Keys
    initial: CodePoints


def find_substrings(text: str, languages: Sequence[Language]) -> Substrings:
    """`languages` are those that `languages_in` gives."""
    windows = [_in_window(text[start:end], start, languages) for start, end in _windows(text)]
    texts, *columns = zip(*windows, strict=True)
    return Substrings("".join(texts), *map(np.concatenate, columns))


def _windows(text: str) -> Iterator[tuple[int, int]]:
    """Each ends after a space or a line break, unless it has none."""
    start = 0
    while len(text) - start > _WINDOW:
        limit = start + _WINDOW
        end = max(text.rfind(" ", start, limit), text.rfind("\n", start, limit)) + 1 or limit
        yield start, end
        start = end
    yield start, len(text)


def _in_window(text: str, offset: int, languages: Sequence[Language]) -> Substrings:
    points = code_points(text).copy()
    # is_cut[n] says whether a substring ends before character n.
    is_cut = np.zeros(len(points) + 1, bool)
    is_cut[0] = is_cut[-1] = True
    _cut_at_marks(points, is_cut)
    if not text.isascii():
        is_unclaimed = np.ones(len(points), bool)
        for language in languages[:-1]:
            is_own = in_ranges(points, language.script) & is_unclaimed
            if is_own.any():
                _segment(language, is_own, points, is_cut)
                is_unclaimed &= ~is_own
        text = text_of(points)
    is_visible = points != _SPACE
    starts, ends = where_true(is_cut[:-1] & is_visible), where_true(is_cut[1:] & is_visible) + 1
    return Substrings(
        text, starts + offset, ends + offset, keys_of_spans(points, starts, ends), points[starts]
    )


def _cut_at_marks(points: CodePoints, is_cut: Booleans) -> None:
    marks = where_true(_ANY_MARK.has(points))
    characters = points[marks]
    alone, opening, closing = (marks.compress(own.has(characters)) for own in (_ALONE, _OPENING, _CLOSING))
    is_cut[alone] = is_cut[alone + 1] = True
    is_cut[opening[is_cut[opening]] + 1] = True
    # The last full stop of U.S. belongs to it.
    closing = closing[(points[closing] != ord(".")) | (points.take(closing - 2, mode="clip") != ord("."))]
    for _ in range(_MOST_CLOSING_MARKS):
        is_cut[closing[is_cut[closing + 1]]] = True


def _segment(language: Language, is_own: Booleans, points: CodePoints, is_cut: Booleans) -> None:
    """Normalises and cuts the characters of one script, by changing `points` and `is_cut`.

    The segmenter sees only its own script, with a space after each run, so it cannot cut a Latin word.
    """
    is_shown = is_own.copy()
    is_shown[1:] |= is_own[:-1]
    shown = where_true(is_shown)
    is_letter = is_own[shown]
    runs = language.normalise(text_of(np.where(is_letter, points[shown], np.uint32(_SPACE))))
    word_bounds = bounds_of(np.fromiter(map(len, language.segment(runs)), np.intp))
    if word_bounds[-1] != len(shown):
        raise ValueError(f"the words of the {language.english_name} segmenter do not join to its text")
    is_cut[shown[word_bounds[:-1]]] = True
    points[is_own] = code_points(runs)[is_letter]
