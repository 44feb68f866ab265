"""Groups the occurrences of terms by document and key."""

import numpy as np

from tfidf_cli.arrays import Floats, Indices, Integers, Keys, Numbers, distinct, frequency_of

_DOCUMENT_BITS = 12
MOST_DOCUMENTS = 1 << _DOCUMENT_BITS  # A batch may have no more than this.
# Adding a small multiple of this to a key gives it a group of its own, straight after the key's own group.
SMALLEST_STEP = np.uint64(1 << _DOCUMENT_BITS)


def in_document(documents: Indices, keys: Keys) -> Keys:
    """Keys that differ between documents and sort by document, because its number fills their top bits."""
    return np.left_shift(documents.astype(np.uint64), 64 - _DOCUMENT_BITS) | keys >> _DOCUMENT_BITS


class Groups:
    """One group for each distinct key of each document, in order of document and then of key."""

    def __init__(self, documents: Indices, keys: Keys, document_count: int) -> None:
        """`documents` and `keys` have one value for each member."""
        # These are each group's first member, and each member's group.
        self.earliest, self.of_member = distinct(in_document(documents, keys))
        self.document = documents[self.earliest]
        self.bounds = self.document.searchsorted(np.arange(document_count + 1))

    def __len__(self) -> int:
        return len(self.earliest)


def repeats(documents: Indices, keys: Keys) -> Integers:
    """For each pair of a document and a key, how many of the pairs are the same."""
    return frequency_of(in_document(documents, keys))


def totals(documents: Indices, keys: Keys, values: Numbers) -> Floats:
    """For each pair of a document and a key, the sum of the values of the pairs that are the same."""
    _, numbers = distinct(in_document(documents, keys))
    return np.bincount(numbers, values)[numbers].astype(float)
