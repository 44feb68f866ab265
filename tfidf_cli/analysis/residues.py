"""What is left of a record's columns once all that follows from the rest is taken out.

Words are numbered as they first occur, so only a repeat needs a number. Starts follow from lengths and
gaps, counts from the tokens, names mostly from the text, keys from names, and the order of words from keys.
"""

from collections.abc import Sequence

import numpy as np

from tfidf_cli.analysis.grouping import MOST_DOCUMENTS, in_document
from tfidf_cli.analysis.keys import keys_of_runs
from tfidf_cli.analysis.record_format import CAPITAL, JOINS, TOKEN, USUAL, WORD, Records, Table
from tfidf_cli.analysis.word_classes import DROP_BY_KIND
from tfidf_cli.arrays import Array, bounds_of, code_points, owners, ranges, sorting, where_true


def _other_columns(dtype: np.dtype, *worked_out: str) -> list[tuple[str, np.dtype]]:
    return [(name, dtype[name]) for name in dtype.names or () if name not in worked_out]


_TOKEN_COLUMNS = _other_columns(TOKEN, "word", "start", "length", "kind", "drop", "marks")
_WORD_COLUMNS = _other_columns(WORD, "key", "count", "at", "name_length")
# step: twice the length, plus the gap before the token. drop: how it differs from its kind's usual one.
_TOKENS = np.dtype(
    [("kind", "u1"), ("state", "u1"), ("step", "u1"), ("drop", "u1"), ("marks", "<u2"), *_TOKEN_COLUMNS]
)
_REPEATS = np.dtype([("word", "<u4")])
# cut: twice the characters that the name lacks of its token, plus one if it starts with a space.
_WORDS = np.dtype([*_WORD_COLUMNS, ("cut", "<i4")])
_LONG_STEPS = np.dtype([("gap", "<i4"), ("length", "<u2")])
_LETTERS = np.dtype([("skip", "<u4"), ("point", "<u4")])  # of names, where the text has another
SECTIONS = (_TOKENS, _REPEATS, _WORDS, _LONG_STEPS, _LETTERS)

# A token's state. The marks that change from token to token join it, which leaves the others in long runs.
_NEW, _REPEAT, _SHOWN = 1, 2, 4
_CHANGING, _CHANGING_SHIFT = JOINS | CAPITAL | USUAL, 3
_LONG = 255
_SPACE = ord(" ")


def of(records: Records) -> list[tuple[Array, Array]]:
    """For each of SECTIONS, its rows and the bounds of each document's."""
    tokens, words = records.tokens, records.words
    is_word, firsts = tokens["word"] >= 0, np.full(len(words), len(tokens))
    at = where_true(is_word)
    np.minimum.at(firsts, records.token_words.take(at), at)
    stream = np.zeros(len(tokens), _TOKENS)
    state = is_word * np.uint8(_REPEAT)
    state[firsts] = _NEW
    order, again = records.token_words.take(where_true(state == _NEW)), where_true(state == _REPEAT)
    state[records.word_tokens] |= _SHOWN
    state |= ((tokens["marks"] & _CHANGING) >> _CHANGING_SHIFT).astype(np.uint8)
    numbers = np.empty(len(words), np.uint32)
    numbers[order] = np.arange(len(words)) - words.bounds[words.document]

    lengths, gaps = tokens["length"], tokens["start"].astype(np.int32)
    gaps[1:] -= gaps[:-1] + lengths[:-1]
    openers = tokens.bounds[:-1][np.diff(tokens.bounds) > 0]
    gaps[openers] = tokens["start"][openers]
    long = np.flatnonzero((gaps.view(np.uint32) > 1) | (lengths >= _LONG // 2))
    stream["step"] = lengths * 2 + gaps
    stream["step"][long] = _LONG
    long_steps = np.zeros(len(long), _LONG_STEPS)
    long_steps["gap"], long_steps["length"] = gaps[long], lengths[long]
    stream["kind"], stream["drop"] = tokens["kind"], tokens["drop"] ^ DROP_BY_KIND.take(tokens["kind"])
    stream["state"], stream["marks"] = state, tokens["marks"] & ~np.uint16(_CHANGING)
    for name, _ in _TOKEN_COLUMNS:
        stream[name] = tokens[name]

    entries = np.zeros(len(words), _WORDS)
    for name, _ in _WORD_COLUMNS:
        entries[name] = words[name].take(order)
    entries["cut"], letters = _names_against_text(records, order)
    return [
        (stream, tokens.bounds),
        (numbers[records.token_words[again]], again.searchsorted(tokens.bounds)),
        (entries, words.bounds),
        (long_steps, long.searchsorted(tokens.bounds)),
        letters,
    ]


def _names_against_text(records: Records, order: Array) -> tuple[Array, tuple[Array, Array]]:
    """Each word's `cut`, and the section of letters. `order` has the words as they first occur."""
    points, starts = records.name_points, records.name_bounds[order]
    sizes = records.words["name_length"][order].astype(np.intp)
    spaced, shown = points[starts] == _SPACE, records.word_tokens[order]
    tokens, words = records.tokens, records.words
    guessed = _guessed_names(records.texts, words.document, tokens["start"][shown], sizes, spaced)
    points = points[ranges(starts, sizes)]
    wrong = np.flatnonzero(points != guessed)
    origins = bounds_of(sizes)[words.bounds]
    bounds = wrong.searchsorted(origins)
    letters = np.zeros(len(wrong), _LETTERS)
    letters["skip"] = wrong - np.maximum(np.concatenate(([0], wrong))[:-1], origins[owners(bounds)])
    letters["point"] = points[wrong]
    return (tokens["length"][shown] + spaced - sizes) * 2 + spaced, (letters, bounds)


def _guessed_names(
    texts: Sequence[str], documents: Array, starts: Array, sizes: Array, spaced: Array
) -> Array:
    """The names' code points, end to end, if each were the text at its start with A to Z in lower case."""
    bounds = bounds_of([len(text) + 1 for text in texts])
    starts, ends = bounds[documents] + starts - spaced, bounds[documents + 1] - 1
    places = ranges(starts, sizes)
    if (starts + sizes > ends + 1).any():  # a record must not depend on the next document
        places = np.minimum(places, np.repeat(ends, sizes))
    points = code_points("\n".join([*texts, ""])).take(places)
    points |= (points - np.uint32(ord("A")) < 26) * np.uint8(32)
    points[bounds_of(sizes)[:-1].compress(spaced)] = _SPACE
    return points


def _sums_within(values: Array, bounds: Array) -> Array:
    """Running sums that start afresh with each document."""
    sums = bounds_of(values)
    return sums[1:] - np.repeat(sums[bounds[:-1]], np.diff(bounds))


class Restored:
    """The tables of `Records`, from the sections that `of` gave."""

    def __init__(
        self, texts: Sequence[str], stream: Table, repeats: Table, entries: Table, long: Table, letters: Table
    ) -> None:
        state, documents = stream["state"], entries.document
        lengths, gaps = (stream["step"] >> 1).astype(np.uint16), (stream["step"] & 1).astype(np.int32)
        at = np.flatnonzero(stream["step"] == _LONG)
        lengths[at], gaps[at] = long["length"], long["gap"]
        starts = (_sums_within(gaps + lengths, stream.bounds) - lengths).astype(np.uint32)

        # Until they are sorted, words are in order of first occurrence. The last is for punctuation.
        rows = np.full(len(stream), len(entries))
        rows[np.flatnonzero(state & _NEW > 0)] = np.arange(len(entries))
        rows[np.flatnonzero(state & _REPEAT > 0)] = repeats["word"] + entries.bounds[repeats.document]
        at, shown = np.flatnonzero(state & _SHOWN > 0), np.empty(len(entries), np.int64)
        shown[rows[at]] = at

        spaced = entries["cut"] & 1 > 0
        sizes = lengths[shown].astype(np.int64) + spaced - (entries["cut"] >> 1)
        points, bounds = _guessed_names(texts, documents, starts[shown], sizes, spaced), bounds_of(sizes)
        wrong = _sums_within(letters["skip"], letters.bounds) + bounds[entries.bounds[letters.document]]
        points[wrong] = letters["point"]
        keys = keys_of_runs(points, sizes)
        is_few = len(texts) <= MOST_DOCUMENTS
        order = sorting(in_document(documents, keys))[0] if is_few else np.lexsort((keys, documents))
        self._names = points, bounds[order], sizes[order]

        numbers = np.full(len(entries) + 1, -1, np.int32)
        numbers[order] = np.arange(len(entries)) - entries.bounds[documents]
        words = {
            "key": keys[order],
            "count": np.bincount(rows, minlength=len(entries))[order].astype(np.uint32),
            "at": (shown[order] - stream.bounds[documents]).astype(np.uint32),
            "name_length": sizes[order].astype(np.uint32),
        }
        self.words = Table(
            words | {name: entries[name].take(order) for name, _ in _WORD_COLUMNS}, entries.bounds
        )
        tokens = {
            "word": numbers[rows],
            "start": starts,
            "length": lengths,
            "kind": stream["kind"],
            "drop": stream["drop"] ^ DROP_BY_KIND.take(stream["kind"]),
            "marks": stream["marks"] | (state.astype(np.uint16) << _CHANGING_SHIFT) & _CHANGING,
        }
        self.tokens = Table(tokens | {name: stream[name] for name, _ in _TOKEN_COLUMNS}, stream.bounds)

    def name_points(self) -> Array:
        points, starts, sizes = self._names
        return points.take(ranges(starts, sizes))
