"""The chance that a document has a tag: logistic regression over the features, fitted to each site.

The fit is drawn towards prior.json, the weights that suit sites in general, so a few tagged documents
are enough. `benchmarks/tags.py --fit` writes that file.
"""

import json
from functools import cache
from pathlib import Path

import numpy as np

from tfidf_cli.arrays import Array
from tfidf_cli.tagging.features import NAMES, Features, Pairs
from tfidf_cli.tagging.tag_set import TagSet

PRIOR_FILE = Path(__file__).with_name("prior.json")
_PRIOR_STRENGTH = 5.0
_OFFSET_STRENGTH = 3.0
_MOST_DOCUMENTS = 3000  # evenly spaced ones stand for a larger site
_FOLDS = 4


@cache
def prior() -> Array:
    weights = json.loads(PRIOR_FILE.read_bytes())
    return np.array([weights[name] for name in NAMES])


def _logistic(logits: Array) -> Array:
    return (1 + np.tanh(logits / 2)) / 2


def fit(
    features: Array, is_right: Array, centre: Array, strength: float, importance: Array, start: Array
) -> Array:
    """The most probable weights under a Gaussian prior around `centre`, by Newton's method."""

    def loss_at(weights: Array) -> tuple[float, Array]:
        logits = features @ weights.astype(np.float32)
        losses = np.log1p(np.exp(-np.abs(logits))) + logits.clip(0) - is_right * logits
        penalty = strength * np.sum((weights - centre) ** 2) / 2
        return float(np.sum(importance * losses, dtype=float) + penalty), _logistic(logits)

    importance, weights = importance.astype(np.float32), start
    loss, chances = loss_at(weights)
    for _ in range(50):
        gradient = (importance * (chances - is_right)) @ features + strength * (weights - centre)
        scaled = features * np.sqrt(importance * chances * (1 - chances))[:, None]
        step = np.linalg.solve(scaled.T @ scaled + strength * np.eye(len(centre)), gradient)
        if step @ gradient < 0.01:
            break
        while (tried := loss_at(weights - step))[0] > loss and np.abs(step).max() > 1e-6:
            step /= 2
        weights, (loss, chances) = weights - step, tried
    return weights


class Model:
    def __init__(self, features: Features, tags: TagSet) -> None:
        self.documents = tags.tagged[:: 1 + (len(tags.tagged) - 1) // _MOST_DOCUMENTS]
        self.pairs = Pairs.joined(list(features.blocks(self.documents)))
        self._tags = len(tags)
        self._weights = self._fitted(np.ones(len(self.pairs.tag), bool), prior())
        self._errors = self._summed_errors(self._weights, np.ones(len(self.pairs.tag), bool))

    def _fitted(self, which: Array, start: Array) -> Array:
        features, is_right = self.pairs.features[which], self.pairs.is_right[which]
        return fit(features, is_right, prior(), _PRIOR_STRENGTH, np.ones(len(is_right)), start)

    def _groups(self, pairs: Pairs) -> Array:
        """Each tag has one offset for when it is mentioned and one for when it is not. 0 is for new tags."""
        return 2 * (pairs.tag + 1) + (pairs.mention > 0)

    def _summed_errors(self, weights: Array, which: Array) -> Array:
        errors = _errors(self.pairs, weights) * which
        return np.array([np.bincount(self._groups(self.pairs), row, 2 * self._tags + 2) for row in errors])

    def _chances(self, pairs: Pairs, weights: Array, errors: Array) -> Array:
        """An offset is one Newton step towards the tag's own record. `errors` is 2 x pairs."""
        offsets = errors[0] / (errors[1] + _OFFSET_STRENGTH) * (pairs.tag >= 0)
        return _logistic(pairs.features @ weights + offsets)

    def chances(self, pairs: Pairs) -> Array:
        own = _errors(pairs, self._weights) * np.isin(pairs.document, self.documents)
        return self._chances(pairs, self._weights, self._errors[:, self._groups(pairs)] - own)

    def cross_validated(self) -> Array:
        """The chances of `self.pairs`, each from weights and offsets fitted to other documents."""
        folds = np.searchsorted(self.documents, self.pairs.document) % _FOLDS
        chances = np.zeros(len(folds))
        for held_out in (folds == fold for fold in range(_FOLDS)):
            weights = self._fitted(~held_out, self._weights)
            errors = self._summed_errors(weights, ~held_out)[:, self._groups(self.pairs)]
            chances[held_out] = self._chances(self.pairs, weights, errors)[held_out]
        return chances


def _errors(pairs: Pairs, weights: Array) -> Array:
    """2 x pairs: the first and second derivatives of each pair's log likelihood, by size."""
    chances = _logistic(pairs.features @ weights.astype(np.float32))
    return np.array([pairs.is_right - chances, chances * (1 - chances)])
