"""Finds the sentences that many posts repeat, such as a greeting, a footer or an advertisement."""

import re
import zlib
from collections.abc import Callable
from functools import partial

import numpy as np

from tfidf_cli.analysis.batch import Batch
from tfidf_cli.analysis.sentences import sentence_spans
from tfidf_cli.analysis.tables import Mark
from tfidf_cli.analysis.tokenizing.drop_reasons import DropReason
from tfidf_cli.arrays import Array, Booleans, tallied
from tfidf_cli.tagging.texts import Texts

_FEWEST_POSTS = 3
_MOST_OF_A_POST = 0.8  # A post that repeats more of its text than this is a copy, which has a subject too.
_NOT_LETTERS = re.compile(r"[\W\d]+")  # A footer stays the same when its date or issue number changes.


def own_words(texts: Texts) -> Callable[[Batch], Booleans]:
    """A step that says which tokens are a post's own words, and neither boilerplate nor stop words."""
    hashes, posts = tallied(np.concatenate(list(texts.each(_distinct_sentences))))
    return partial(_own_words, hashes[posts >= _FEWEST_POSTS])


def _sentences(text: str) -> tuple[Array, Array]:
    """Where each sentence ends, and a hash of its letters."""
    spans = sentence_spans(text)
    hashes = [zlib.crc32(_NOT_LETTERS.sub("", text[start:end]).encode()) for start, end in spans]
    return np.array([end for _, end in spans], int), np.array(hashes, np.uint32)


def _distinct_sentences(batch: Batch) -> Array:
    return np.concatenate([np.unique(_sentences(text)[1]) for text in batch.texts])


def _own_words(repeated: Array, batch: Batch) -> Booleans:
    tokens = batch.tokens
    is_own = tokens.drop_reason != DropReason.STOP_WORD
    for document, text in enumerate(batch.texts):
        ends, hashes = _sentences(text)
        own = slice(*tokens.bounds[document : document + 2])
        is_repeated = np.append(np.isin(hashes, repeated), False)[
            ends.searchsorted(tokens.start[own], "right")
        ]
        # The posts of a series may share a title, which still says what they are about.
        is_repeated &= tokens.marks[own] & Mark.IN_TITLE == 0
        if is_repeated.sum() <= _MOST_OF_A_POST * len(is_repeated):
            is_own[own] &= ~is_repeated
    return is_own
