"""Joins topics that say the same apart from their main word, as those of "bag" and "luggage" do."""

import numpy as np

from tfidf_cli.arrays import Array, Indices
from tfidf_cli.topics.kmeans import membership
from tfidf_cli.vectors.matrix import Matrix

_SAME_BUT_FOR_WORDING = 0.5  # This is a cosine. Neighbouring subjects reach about 0.3.
_LEAST_SIGNAL = 0.2  # At least this share of a profile's squared length is taken to be more than noise.


def merged(matrix: Matrix, labels: Indices) -> Indices:
    """The labels, numbered anew. `matrix` has a row for each document."""
    main_words = _profiles(matrix, labels)[0].argmax(axis=1)
    context = matrix[:, np.setdiff1d(np.arange(matrix.shape[1]), main_words)]
    while labels.max():
        profiles, noise = _profiles(context, labels)
        # The rare words of a small topic lengthen its profile, which would hide how alike two topics are.
        squares = (profiles**2).sum(axis=1)
        lengths = np.sqrt(np.maximum(squares - noise, _LEAST_SIGNAL * squares)) + 1e-9
        likeness = np.triu(profiles @ profiles.T / np.outer(lengths, lengths), 1)
        if likeness.max() < _SAME_BUT_FOR_WORDING:
            break
        one, other = np.unravel_index(likeness.argmax(), likeness.shape)
        labels = np.unique(np.where(labels == other, one, labels), return_inverse=True)[1]
    return labels


def _profiles(matrix: Matrix, labels: Indices) -> tuple[Array, Array]:
    """How much more each topic uses each term than all documents do, and each profile's sampling variance."""
    members, sizes = membership(labels).T, np.bincount(labels)
    means = (members @ matrix).toarray() / sizes[:, None]
    spread = members @ matrix.multiply(matrix).sum(axis=1).A1 / sizes - (means**2).sum(axis=1)
    return means - matrix.mean(axis=0).A, spread / np.maximum(sizes - 1, 1)
