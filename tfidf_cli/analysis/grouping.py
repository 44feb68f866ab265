"""Groups the occurrences of terms by document and key."""

import numpy as np

from tfidf_cli.arrays import Array, bounds_of, frequency_of, run_sizes, sorting, where_true

_DOCUMENT_BITS = 12
MOST_DOCUMENTS = 1 << _DOCUMENT_BITS


def in_document(documents: Array, keys: Array) -> Array:
    """Keys that are distinct between documents, and sort by document."""
    return (documents.astype(np.uint64) << (64 - _DOCUMENT_BITS)) | (keys >> _DOCUMENT_BITS)


class Groups:
    """One group for each distinct term of each document, in document order."""

    def __init__(self, documents: Array, keys: Array, document_count: int) -> None:
        order, combined = sorting(in_document(documents, keys))
        opens = np.empty(len(order), bool)
        opens[:1], opens[1:] = True, combined[1:] != combined[:-1]
        del combined
        starts = where_true(opens)
        self.sizes = run_sizes(starts, len(order))
        self.member = order[starts]  # the earliest occurrence of each group
        self.of = np.empty(len(order), np.intp)  # each occurrence's group
        opens[:1] = False
        self.of[order] = bounds_of(opens)[1:]
        self.documents = documents[self.member]
        self.bounds = self.documents.searchsorted(np.arange(document_count + 1))

    def __len__(self) -> int:
        return len(self.sizes)


def repeats(documents: Array, keys: Array) -> Array:
    """For each occurrence, how many of these occurrences have its document and key."""
    return frequency_of(in_document(documents, keys))
