"""Finds where candidates occur, from a batch's stored tokens."""

import numpy as np

from tfidf_cli.analysis.grouping import in_document
from tfidf_cli.analysis.keys import shifts_of
from tfidf_cli.analysis.records import Batch
from tfidf_cli.analysis.settings import LONGEST_PHRASE
from tfidf_cli.analysis.word_classes import Drop
from tfidf_cli.arrays import Array, find


def occurrences(batch: Batch, rows: Array) -> tuple[Array, Array, Array]:
    """The candidate's row, the first token and the size of each occurrence, in text order."""
    wanted = in_document(batch.candidates.document[rows], batch.candidates["key"][rows])
    order = np.argsort(wanted)
    wanted, rows = wanted[order], rows[order]
    words, kept = batch.token_words, batch.tokens["drop"] == Drop.KEPT
    word_keys, shifts = batch.words["key"], shifts_of(batch.names)
    firsts = np.flatnonzero(words >= 0)
    keys = word_keys[words[firsts]]
    found = []
    for size in range(1, LONGEST_PHRASE + 1):
        places = find(wanted, in_document(batch.tokens.document[firsts], keys))
        hit = places >= 0
        found.append((rows[places[hit]], firsts[hit], np.full(hit.sum(), size)))
        going = kept[firsts] & kept[firsts + size]
        firsts = firsts[going]
        following = words[firsts + size]
        keys = keys[going] * shifts[following] + word_keys[following]
    rows, firsts, sizes = (np.concatenate(column) for column in zip(*found, strict=True))
    order = np.argsort(firsts, kind="stable")
    return rows[order], firsts[order], sizes[order]
