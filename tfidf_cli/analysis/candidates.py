"""Candidate keywords: every short run of kept tokens, and every named span.

They take several times the room of the tokens, so they are worked out again and never stored.
"""

import numpy as np

from tfidf_cli.analysis import record_format
from tfidf_cli.analysis.grouping import Groups
from tfidf_cli.analysis.keys import keys_of_phrases
from tfidf_cli.analysis.record_format import Records
from tfidf_cli.analysis.word_classes import ENDS_THE_WORD_BEFORE, Drop, Kind, among
from tfidf_cli.arrays import Array, before, bounds_of, where_true

_NEVER_ALONE = among(Kind.ZH_VERB_CHARACTER, Kind.ZH_OTHER_CHARACTER, Kind.ZH_PREFIX, Kind.ZH_SUFFIX)
_LOW_BITS = (1 << 40) - 1  # of a number that sorts by its high ones, these hold a token or an occurrence
# By a token's marks: how well it shows its word. Being kept outweighs both of these.
_MARKS = np.arange(2 * record_format.USUAL)
_MERIT = (
    16 * (_MARKS & record_format.USUAL > 0)
    + 8 * (_MARKS & (record_format.IN_TITLE | record_format.IN_HEADING) == 0)
).astype(np.int8)
_MERIT_OF_KEPT = np.int8(32)


def phrase_occurrences(batch: Records) -> tuple[Array, Array, Array]:
    """The first token, last token and key of every occurrence of a phrase."""
    tokens, words = batch.tokens, batch.token_words
    word_keys, shifts = record_format.keys_and_shifts(batch.words)
    joins = (tokens["marks"] & record_format.JOINS).astype(bool)
    max_words = max(batch.header["max_words"].tolist(), default=1)
    attached = ENDS_THE_WORD_BEFORE[tokens["kind"]] & before(joins)
    firsts = lasts = where_true(joins > attached)
    keys = word_keys[words[firsts]]
    found = [(firsts[:0], lasts[:0], keys[:0])]
    for size in range(2, max_words + 1):
        if size > 2:
            going = where_true(joins[lasts])
            firsts, keys = firsts[going], keys[going]
        lasts = firsts + (size - 1)
        following = words[lasts]
        keys = keys * shifts[following] + word_keys[following]
        found.append((firsts, lasts, keys))
    if np.count_nonzero(tokens["spans"]):
        firsts, sizes = record_format.unpacked_spans(tokens["spans"])
        lasts, breaks = firsts + sizes - 1, where_true(~joins)
        new = where_true(
            (sizes > max_words) | (breaks[breaks.searchsorted(firsts)] < lasts) | attached[firsts]
        )
        if len(new):
            firsts = firsts[new]
            found.append((firsts, lasts[new], keys_of_phrases(word_keys, shifts, words, firsts, sizes[new])))
    firsts, lasts, keys = map(np.concatenate, zip(*found, strict=True))
    return firsts, lasts, keys


def candidate_words(batch: Records) -> Array:
    """The rows in `batch.words` of those that are candidates."""
    tokens = batch.tokens
    alone = ((tokens["drop"] == Drop.KEPT) > _NEVER_ALONE[tokens["kind"]]) | _is_title(batch)
    is_candidate = np.zeros(len(batch.words), bool)
    is_candidate[batch.token_words.compress(alone)] = True
    return where_true(is_candidate)


def _is_title(batch: Records) -> Array:
    """By token: whether it is a named span by itself."""
    return (batch.tokens["spans"] & 1).astype(bool)


class Candidates:
    """`candidates["count"]` is a column, with one value a candidate. They are in document order.

    key, count, size (tokens), token and last (where it is shown), first (its first token in the body, else in
    the title, counted within the document), word (its row among the document's words, or -1 for a phrase).
    Spellings that differ only in spaces are one candidate: real-time and real time, 数据库 and 数据 库.
    """

    def __init__(self, batch: Records) -> None:
        tokens, words = batch.tokens, candidate_words(batch)
        firsts, lasts, keys = phrase_occurrences(batch)
        # A word's occurrences are grouped already, so it takes part only once.
        keys = np.concatenate((batch.words["key"][words], keys))
        documents = np.concatenate((batch.words.document[words], tokens.document[firsts]))
        groups = Groups(documents, keys, len(batch))
        self.document, self.bounds = groups.documents, groups.bounds
        self.of_word = np.full(len(batch.words) + 1, -1)  # each word's candidate; the last is for punctuation
        self.of_word[words] = rows = groups.of[: len(words)]
        word = np.full(len(groups), -1)
        word[rows] = words - batch.words.bounds[documents[: len(words)]]

        # A word's count includes its uses as a verb.
        kept = tokens["drop"] == Drop.KEPT
        singles = where_true(kept | (tokens["drop"] == Drop.PART_OF_SPEECH) | _is_title(batch))
        rows = self.of_word[batch.token_words[singles]]
        counted = where_true(rows >= 0)
        singles = singles[counted]
        # These three are by occurrence: its candidate, its first token and its last.
        self.rows = np.concatenate((rows[counted], groups.of[len(words) :]))
        self.firsts, self.lasts = np.concatenate((singles, firsts)), np.concatenate((singles, lasts))

        shown = self._shown(_MERIT.take(tokens["marks"], mode="wrap") + kept * _MERIT_OF_KEPT)
        token, last = self.firsts[shown], self.lasts[shown]
        self._columns = {
            "key": keys[groups.member],
            "count": np.bincount(self.rows),
            "size": last - token + 1,
            "token": token,
            "last": last,
            "first": self._first(batch) - tokens.bounds[self.document],
            "word": word,
        }

    def _lowest(self, by_occurrence: Array) -> Array:
        """The low bits of each candidate's lowest value."""
        lowest = np.full(len(self), 1 << 62)
        np.minimum.at(lowest, self.rows, by_occurrence)
        return lowest & _LOW_BITS

    def _shown(self, merit: Array) -> Array:
        """Each candidate's earliest occurrence, of those whose tokens have the highest mean merit."""
        sums, ends = bounds_of(merit), self.lasts + 1
        means = (sums[ends] - sums[self.firsts]) // (ends - self.firsts)
        return self._lowest(np.arange(len(means)) - means * (_LOW_BITS + 1))

    def _first(self, batch: Records) -> Array:
        if not np.count_nonzero(batch.header["body"] * batch.header["title_last"]):
            return self._lowest(self.firsts)
        in_title = batch.tokens["marks"][self.firsts] & record_format.IN_TITLE
        return self._lowest(self.firsts + in_title * np.int64(_LOW_BITS + 1))

    def __len__(self) -> int:
        return len(self.document)

    def __getitem__(self, column: str) -> Array:
        return self._columns[column]
