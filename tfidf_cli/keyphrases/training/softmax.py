"""Fits a linear model in which the rows of each group compete, by Newton's method within bounds."""

import numpy as np
from scipy import linalg, optimize, sparse

from tfidf_cli.arrays import Array

_PULL_TO_PRIOR = 6.0


def fit_softmax(
    features: Array, offset: Array, target: Array, starts: Array, prior: Array, bounds: tuple[Array, Array]
) -> Array:
    """`starts` has each group's first row, and `target` what each row counts for if it is correct."""
    sizes = np.diff(starts, append=len(offset))
    mass = np.add.reduceat(target, starts)

    def loss_at(weights: Array) -> tuple[float, Array]:
        logits = features @ weights.astype(np.float32) + offset
        logits -= np.repeat(np.maximum.reduceat(logits, starts), sizes)
        totals = np.add.reduceat(np.exp(logits), starts)
        penalty = _PULL_TO_PRIOR / 2 * ((weights - prior) ** 2).sum()
        return mass @ np.log(totals) - target @ logits + penalty, np.exp(logits) / np.repeat(totals, sizes)

    weights = np.clip(prior, *bounds)
    loss, chances = loss_at(weights)
    for _ in range(20):
        expected = chances * np.repeat(mass, sizes)
        gradient = (expected - target).astype(np.float32) @ features + _PULL_TO_PRIOR * (weights - prior)
        scaled = features * np.sqrt(expected, dtype=np.float32)[:, None]
        mixing = (chances * np.repeat(np.sqrt(mass), sizes)).astype(np.float32)
        means = sparse.csr_array((mixing, np.arange(len(offset)), np.append(starts, len(offset)))) @ features
        root = linalg.cholesky(scaled.T @ scaled - means.T @ means + _PULL_TO_PRIOR * np.eye(len(prior)))
        aim = root @ weights - linalg.solve_triangular(root, gradient, trans="T")
        step = optimize.lsq_linear(root, aim, bounds, method="bvls").x - weights
        while (trial := loss_at(weights + step))[0] > loss and np.abs(step).max() > 1e-3:
            step /= 2
        weights = weights + step
        loss, chances = trial
        if np.abs(step).max() < 0.01:
            break
    return weights
