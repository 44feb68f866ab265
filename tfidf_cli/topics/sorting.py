"""Sorts documents into topics for which a user gave only a few words.

The documents that have those words teach a classifier what else each topic says. It is then fitted again on
the documents that it is surest of (self-training: Yarowsky 1995).
"""

from typing import NamedTuple

import numpy as np

from tfidf_cli.arrays import Array, Booleans, Indices
from tfidf_cli.topics.clustering import NO_TOPIC
from tfidf_cli.topics.embedding import at_most, embedded, shared_terms_only
from tfidf_cli.topics.kmeans import consensus, membership
from tfidf_cli.vectors.lsa import unit_rows
from tfidf_cli.vectors.matrix import Matrix

_SAMPLE = 10_000  # It learns from this many documents.
_SEEDS_IN_SAMPLE = 50  # For each topic, up to this many documents that have its words are added to those.
_DIMENSIONS, _NEIGHBOURS = 60, 20
_WEIGHT_OF_TERMS = 0.5  # This is beside the weight 1 of the embedding.
_REFITS, _SHARE_KEPT = 2, 0.75
_PENALTY = 2.0  # This is on the squares of the classifier's weights.
_MOST_STEPS = 40
_MOST_FEATURES = 10_000  # Only the commonest terms get weights, because the time grows with their number.
_BONUS_OF_WORDS = 1.5  # A topic's own words add this much to the logarithm of its odds.
_LEAST_SHARE_OF_SECOND = 0.3  # A second topic has this share of the evidence of a document's words.
# A cluster is a subject that the user has not named if its documents have their topic's words less than this
# often, beside all documents, and if it has no topic's words this many times as often as they have.
_LEAST_COVERAGE, _LEAST_LIFT = 0.4, 2.0
_FEWEST_CLUSTERS, _FEWEST_WITH_WORDS = 12, 3
_SMALLEST_CLUSTER = 20  # Clusters have this many documents on average, or some would lack a word by chance.
_SAME_SUBJECT = 0.85  # This is the cosine of the centres of two clusters.


class Sorted(NamedTuple):
    """Each has one value for each document."""

    labels: Indices  # This is its topic, or NO_TOPIC.
    has_word: Booleans  # It has one of that topic's words.
    seconds: Indices  # This is a second topic whose words it has, or NO_TOPIC.


def sort(matrix: Matrix, counts: Matrix, topic_of_word: Indices, threads: int = 1) -> Sorted:
    """`matrix` has the documents' vectors, and `counts` says how often each has each of the user's words."""
    evidence = _evidence(counts, topic_of_word)
    total, has_words = matrix.shape[0], evidence > 0
    seeds = (at_most(_SEEDS_IN_SAMPLE, np.flatnonzero(column)) for column in has_words.T)
    sample = np.unique(np.concatenate([at_most(_SAMPLE, np.arange(total)), *seeds]))
    terms = shared_terms_only(matrix, np.isin(np.arange(total), sample).astype(float))
    is_linked = np.diff(terms.indptr) > 0
    sample = sample[is_linked[sample]]

    # A document that shares no term with another can be placed only by its words.
    chances, is_new = evidence.copy(), ~is_linked
    if has_words[sample].any():
        chances[sample], is_new[sample] = _learned(terms[sample], evidence[sample], threads)
        if len(rest := np.setdiff1d(np.flatnonzero(is_linked), sample)):
            # The sample's outcome teaches a classifier that needs no embedding. Its last class is no topic.
            classes = evidence.shape[1] + 1
            outcome = np.where(is_new[sample], classes - 1, chances[sample].argmax(axis=1))
            scores = terms[rest] @ _fitted(terms[sample], outcome, classes, _PENALTY / 20)
            scores[:, np.bincount(outcome, minlength=classes) == 0] = -1e6
            is_new[rest] = scores.argmax(axis=1) == classes - 1
            chances[rest] = _softmax(scores[:, :-1] + _BONUS_OF_WORDS * evidence[rest])
    else:
        is_new[:] = True
    # Where nothing was learned of a document, it belongs to the topic whose words it has, if any.
    chances[is_new] = evidence[is_new]

    rows, labels = np.arange(total), chances.argmax(axis=1)
    has_word = has_words[rows, labels]
    evidence[rows, labels] = 0
    seconds = np.where(
        has_word & (evidence.max(axis=1) >= _LEAST_SHARE_OF_SECOND), evidence.argmax(axis=1), NO_TOPIC
    )
    return Sorted(np.where(is_new & ~has_word, NO_TOPIC, labels), has_word, seconds)


def _evidence(counts: Matrix, topic_of_word: Indices) -> Array:
    """For each document, each topic's share of the tf x idf of the user's words that it has."""
    weights = counts.astype(np.float32)
    df = np.bincount(weights.indices, minlength=weights.shape[1])
    weights.data = (1 + np.log(weights.data)) * np.log((weights.shape[0] + 1) / df[weights.indices])
    sums = (weights @ membership(topic_of_word)).toarray().astype(np.float32)
    return sums / np.maximum(sums.sum(axis=1, keepdims=True), 1e-9)


def _learned(terms: Matrix, evidence: Array, threads: int) -> tuple[Array, Booleans]:
    """Each document's chance of being in each topic, and whether it is on a subject that has no topic."""
    from scipy import sparse

    points, _ = embedded(terms, _DIMENSIONS, _NEIGHBOURS, threads)
    features = sparse.hstack([terms * _WEIGHT_OF_TERMS, sparse.csr_matrix(points)], "csr")
    rows, labels, topics = np.flatnonzero(evidence.any(axis=1)), evidence.argmax(axis=1), evidence.shape[1]
    is_unseen = ~evidence.any(axis=0)
    for _ in range(_REFITS + 1):
        scores = features @ _fitted(features[rows], labels[rows], topics, _PENALTY)
        chances = _softmax(scores + _BONUS_OF_WORDS * evidence - 1e6 * is_unseen)
        labels, sureness = chances.argmax(axis=1), chances.max(axis=1)
        # A small topic keeps the documents that have its words, or the large ones would crowd it out.
        is_seed = evidence[np.arange(len(labels)), labels] > 0
        is_sure = sureness >= np.quantile(sureness, 1 - _SHARE_KEPT)
        rows = np.flatnonzero(is_sure | (is_seed & ~np.isin(labels, labels[is_sure])))
    return chances, _on_new_subjects(points, evidence > 0, is_seed)


def _on_new_subjects(points: Array, has_words: Booleans, has_own_word: Booleans) -> Booleans:
    """A classifier gives every document a topic.

    So the clusters that the words hardly reach are set aside.
    """
    count = min(max(2 * has_words.shape[1], _FEWEST_CLUSTERS), max(len(points) // _SMALLEST_CLUSTER, 2))
    clusters = consensus(points, count, starts=4)
    members = membership(clusters).T
    sizes, with_words = np.bincount(clusters), members @ has_words.astype(np.float32)
    is_covered = members @ has_own_word.astype(np.float32) / sizes >= _LEAST_COVERAGE * has_own_word.mean()
    is_dense = with_words / sizes[:, None] >= _LEAST_LIFT * has_words.mean(axis=0)
    is_named = is_covered | (is_dense & (with_words >= _FEWEST_WITH_WORDS)).any(axis=1)
    # One subject may have several clusters, of which only one has the user's word.
    centres = unit_rows(members @ points)
    return ((centres @ centres[is_named].T).max(axis=1, initial=0) < _SAME_SUBJECT)[clusters]


def _fitted(features: Matrix, labels: Indices, classes: int, penalty: float) -> Array:
    """The weights (features x classes) of a logistic regression in which each class counts the same."""
    from scipy.optimize import minimize

    used = np.sort(np.argsort(-features.getnnz(axis=0), kind="stable")[:_MOST_FEATURES])
    fitted, features = np.zeros((features.shape[1], classes)), features[:, used]
    sizes, rows, transposed = np.bincount(labels), np.arange(len(labels)), features.T.tocsr()
    importance = len(labels) / np.count_nonzero(sizes) / sizes[labels]

    def loss_and_gradient(weights: Array) -> tuple[float, Array]:
        errors = _softmax(features @ weights.reshape(-1, classes))
        loss = (
            -importance @ np.log(np.maximum(errors[rows, labels], 1e-300)) + penalty * (weights @ weights) / 2
        )
        errors[rows, labels] -= 1
        return loss, (transposed @ (errors * importance[:, None])).ravel() + penalty * weights

    start, options = np.zeros(features.shape[1] * classes), {"maxiter": _MOST_STEPS, "maxcor": 5}
    result = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options=options)
    fitted[used] = result.x.reshape(-1, classes)
    return fitted


def _softmax(scores: Array) -> Array:
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)
