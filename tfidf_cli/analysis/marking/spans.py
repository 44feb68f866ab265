"""Finds the names and terms that a run of kept words would miss: Bank of England, Windows 11, 《titles》.

The patterns of span_patterns.py propose spans. A sure one is taken at once, and a doubtful one is taken if
its document repeats it. Every other occurrence of the same words is then marked too, however it is written.
"""

import numpy as np
from numpy.typing import NDArray

from tfidf_cli.analysis.marking.positions import Positions
from tfidf_cli.analysis.marking.span_patterns import proposals_in
from tfidf_cli.analysis.marking.words import Words
from tfidf_cli.analysis.tables import unpacked_spans
from tfidf_cli.analysis.tokenizing.drop_reasons import DropReason
from tfidf_cli.analysis.tokenizing.tokens import Tokens
from tfidf_cli.arrays import (
    Booleans,
    Indices,
    Integers,
    Keys,
    bounds_of,
    find,
    frequency_of,
    run_starts,
    where_true,
)
from tfidf_cli.lexicon.keys import keys_of_phrases
from tfidf_cli.lexicon.word_classes import WordClass, is_content

LONGEST_SPAN = 12  # A token's `spans` has one bit for each number of tokens up to this.


def named_spans(
    tokens: Tokens, positions: Positions, words: Words, longest: int, links_nouns: bool
) -> NDArray[np.uint16]:
    """For each token, a number in which bit n - 1 is set if a span of n tokens starts there."""
    proposals = [each for each in proposals_in(tokens, positions, words, links_nouns) if len(each.firsts)]
    if not proposals:
        return np.zeros(len(tokens), np.uint16)
    runs = _Runs(tokens, words)
    firsts = np.concatenate([each.firsts for each in proposals])
    sizes = np.concatenate([each.lasts for each in proposals]) - firsts + 1
    is_sure = np.array([each.is_sure for each in proposals]).repeat([len(each.firsts) for each in proposals])

    wanted = where_true((sizes >= 1) & (sizes <= longest))
    wanted = wanted[runs.may_be_spans(firsts[wanted], sizes[wanted])]
    # Where two patterns propose the same tokens, they count once, and as sure if either is.
    places = firsts[wanted] * 16 + sizes[wanted]
    order = (places * 2 + ~is_sure[wanted]).argsort()
    wanted = wanted[order[run_starts(places[order])]]
    keys = runs.keys(firsts[wanted], sizes[wanted])
    is_taken = is_sure[wanted] | (frequency_of(keys) > 1)
    taken, taken_keys = wanted[is_taken], np.sort(keys[is_taken])

    # The spans that were taken are looked for again wherever their first word stands.
    sizes_by_word = _as_bits(words.of_token[firsts[taken]], sizes[taken], len(words.table) + 1)
    firsts, sizes = unpacked_spans(sizes_by_word[words.of_token])
    is_possible = runs.may_be_spans(firsts, sizes)
    firsts, sizes = firsts[is_possible], sizes[is_possible]
    is_found = find(taken_keys, runs.keys(firsts, sizes)) >= 0
    return _as_bits(firsts[is_found], sizes[is_found], len(tokens))


def _as_bits(places: Indices, sizes: Integers, length: int) -> NDArray[np.uint16]:
    bits = np.zeros(length, np.uint16)
    np.bitwise_or.at(bits, places, (1 << (sizes - 1)).astype(np.uint16))
    return bits


class _Runs:
    """Answers questions about runs of tokens, each of which is given by its first token and its size."""

    def __init__(self, tokens: Tokens, words: Words) -> None:
        self._documents, self._token_words = tokens.document, words.of_token
        self._word_keys, self._shifts = words.table.keys_and_shifts()
        # What the user's lists or the prose filter took out stays out.
        classes, reasons = tokens.word_class, tokens.drop_reason
        is_barred = (is_content(classes) & (reasons != DropReason.KEPT)) | (reasons == DropReason.NOT_PROSE)
        self._barriers_before = bounds_of(
            is_barred | (classes == WordClass.LINE_END) | (classes == WordClass.URL)
        )

    def may_be_spans(self, firsts: Indices, sizes: Integers) -> Booleans:
        """A span starts and ends with a word, and holds no barred token."""
        ends = np.minimum(firsts + sizes, len(self._token_words))
        is_unbroken = self._barriers_before[ends] == self._barriers_before[firsts]
        return is_unbroken & (self._token_words[firsts] >= 0) & (self._token_words[ends - 1] >= 0)

    def keys(self, firsts: Indices, sizes: Integers) -> Keys:
        """They differ between documents."""
        keys = keys_of_phrases(self._word_keys, self._shifts, self._token_words, firsts, sizes)
        return keys + self._documents[firsts].astype(np.uint64)
