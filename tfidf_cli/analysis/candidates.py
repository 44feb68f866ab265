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
_BEHIND_THE_BODY = 1 << 40


def phrase_occurrences(batch: Records) -> tuple[Array, Array, Array]:
    """The first token, size and key of every occurrence of a phrase."""
    tokens, words = batch.tokens, batch.token_words
    word_keys, shifts = record_format.keys_and_shifts(batch.words)
    joins = tokens["marks"] & record_format.JOINS > 0
    max_words = int(batch.header["max_words"].max(initial=1))
    attached = ENDS_THE_WORD_BEFORE[tokens["kind"]] & before(joins)
    firsts = where_true(joins & ~attached)
    keys = word_keys[words[firsts]]
    found = []
    for size in range(2, max_words + 1):
        following = words[firsts + (size - 1)]
        keys = keys * shifts[following] + word_keys[following]
        found.append((firsts, np.full(len(firsts), size, np.uint8), keys))
        going = joins[firsts + (size - 1)]
        firsts, keys = firsts[going], keys[going]
    firsts, sizes = record_format.unpacked_spans(tokens["spans"])
    breaks = bounds_of(~joins)
    new = (sizes > max_words) | (breaks[firsts + sizes - 1] > breaks[firsts]) | attached[firsts]
    firsts, sizes = firsts[new], sizes[new].astype(np.uint8)
    found.append((firsts, sizes, keys_of_phrases(word_keys, shifts, words, firsts, sizes)))
    firsts, sizes, keys = map(np.concatenate, zip(*found, strict=True))
    return firsts, sizes, keys


def word_occurrences(batch: Records) -> Array:
    """The tokens of the words that are candidates, with their uses as a verb."""
    tokens, words = batch.tokens, batch.token_words
    kept, titles = tokens["drop"] == Drop.KEPT, tokens["spans"] & 1 > 0
    is_candidate = np.zeros(len(batch.words) + 1, bool)
    is_candidate[words[(kept & ~_NEVER_ALONE[tokens["kind"]]) | titles]] = True
    counted = kept | titles | (tokens["drop"] == Drop.PART_OF_SPEECH)
    return where_true(is_candidate[words] & counted)


class Candidates:
    """`candidates["count"]` is a column, with one value a candidate. They are in document order.

    key, count, size (tokens), token (where it is shown), first (its first token in the body, else in the
    title, counted within the document), word (its row among the document's words, or -1 for a phrase).
    Spellings that differ only in spaces are one candidate: real-time and real time, 数据库 and 数据 库.
    """

    def __init__(self, batch: Records) -> None:
        tokens, header = batch.tokens, batch.header
        singles = word_occurrences(batch)
        words = batch.token_words[singles]
        firsts, sizes, keys = phrase_occurrences(batch)
        self.firsts = firsts = np.concatenate((singles, firsts))  # these two are by occurrence
        self.sizes = sizes = np.concatenate((np.ones(len(singles), np.uint8), sizes))
        keys = np.concatenate((batch.words["key"][words], keys))
        groups = Groups(tokens.document[firsts], keys, len(batch))
        self.document, self.bounds = groups.documents, groups.bounds
        self.rows = groups.of  # the candidate of each occurrence

        word = np.full(len(groups), -1)
        word[groups.of[: len(singles)]] = tokens["word"][singles]
        marks = tokens["marks"]
        merit = (marks & record_format.USUAL > 0) * np.int8(2) + (
            marks & (record_format.IN_TITLE | record_format.IN_HEADING) == 0
        )
        merit = bounds_of(merit + (tokens["drop"] == Drop.KEPT) * np.int8(4))
        merit = (merit[firsts + sizes] - merit[firsts]) * 8 // sizes
        # One number orders by merit, then by place, and holds the occurrence.
        shown = groups.highest((merit << 40) - np.arange(len(firsts)))
        shown = -shown & ((1 << 40) - 1)
        last = (marks[firsts] & record_format.IN_TITLE > 0) & header["title_last"].any()
        first = -groups.highest(-(firsts + last * _BEHIND_THE_BODY)) % _BEHIND_THE_BODY
        self._columns = {
            "key": keys[groups.member],
            "count": groups.sizes,
            "size": sizes[shown],
            "token": firsts[shown],
            "first": first - tokens.bounds[self.document],
            "word": word,
        }

    def __len__(self) -> int:
        return len(self.document)

    def __getitem__(self, column: str) -> Array:
        return self._columns[column]
