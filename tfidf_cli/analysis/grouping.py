"""Groups the occurrences of terms by document and key."""

import numpy as np

from tfidf_cli.arrays import Array, frequency_of, run_sizes, run_starts, where_true

_DOCUMENT_BITS = 12
MOST_DOCUMENTS = 1 << _DOCUMENT_BITS


def in_document(documents: Array, keys: Array) -> Array:
    """Keys that are distinct between documents, and sort by document."""
    return (documents.astype(np.uint64) << (64 - _DOCUMENT_BITS)) | (keys >> _DOCUMENT_BITS)


class Groups:
    """One group for each distinct term of each document, in document order."""

    def __init__(self, documents: Array, keys: Array, document_count: int) -> None:
        combined = in_document(documents, keys)
        order = combined.argsort()
        starts = run_starts(combined[order])
        del combined
        self.sizes = run_sizes(starts, len(order))
        self.member = order[starts]  # any one occurrence of each group
        self.of = np.empty(len(order), np.intp)  # each occurrence's group
        self.of[order] = np.arange(len(starts)).repeat(self.sizes)
        self.documents = documents[self.member]
        self.bounds = self.documents.searchsorted(np.arange(document_count + 1))

    def __len__(self) -> int:
        return len(self.sizes)

    def count(self, where: Array) -> Array:
        return np.bincount(self.of[where], minlength=len(self))

    def highest(self, values: Array) -> Array:
        result = values[self.member]
        np.maximum.at(result, self.of, values)
        return result

    def best(self, merit: Array) -> Array:
        """The occurrence of highest merit in each group; of equals, the earliest."""
        tied = where_true(merit == self.highest(merit)[self.of])
        earliest = np.full(len(self), len(self.of))
        np.minimum.at(earliest, self.of[tied], tied)
        return earliest


def repeats(documents: Array, keys: Array) -> Array:
    """For each occurrence, how many of these occurrences have its document and key."""
    return frequency_of(in_document(documents, keys))
