"""Fits curves by ordinal logistic regression (McCullagh, 1980), with one intercept for each document."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
from scipy import optimize, sparse

from tfidf_cli.arrays import Booleans, Floats, Indices, Integers, run_starts
from tfidf_cli.keyphrases.model.curves import Curve, interpolation, measurement
from tfidf_cli.training.design import Design

# A candidate is poor (0), acceptable (1), a keyword (2) or the main subject (3). Each step up is fitted
# as a yes-or-no question, and these are the weights of the three questions.
STEPS = (1.0, 1.0, 2.0)
KEYWORD, SUBJECT = 2, 3
_PULL, _PULL_ON_PAIRS = 25.0, 100.0  # These say how hard the fit is pulled towards the starting curves.
_SILENT_AT_ZERO = ("in_title", "book_length")
_ITERATIONS = 70
_FAR = 1e5


@dataclass
class Examples:
    """Each array has one value for each candidate, and a document's candidates lie together."""

    matrix: Mapping[str, Integers]
    offset: Floats  # This is the logarithm of the score that the curves multiply.
    grade: Integers
    weight: Floats
    graded: Booleans  # Its labels tell all the grades apart, and not only keywords from the rest.
    document: Indices


def _steps_to_knots(curve: Curve) -> Floats:
    """Returns a matrix that turns a curve's parameters into its knots.

    A curve of one number is fitted as the steps between its knots, so that it can be kept from rising or
    falling.
    """
    size = curve.knots.size
    if len(curve.names) > 1 or measurement(curve.names[0]).classes:
        # Where the first measurement does not apply, as for a text with no title, the factor is 1.
        return np.eye(size)[:, size // len(curve.knots) * curve.names[0].endswith(_SILENT_AT_ZERO) :]
    return np.tril(np.ones((size, size)))[:, 1:]


def _pull_and_bounds(curve: Curve, size: int) -> Floats:
    """Returns three rows, which have each parameter's penalty, its lowest change and its highest change."""
    first_measurement = measurement(curve.names[0])
    if len(curve.names) > 1 or first_measurement.classes:
        return np.tile([[_PULL_ON_PAIRS if len(curve.names) > 1 else _PULL], [-_FAR], [_FAR]], size)
    flat = -np.diff(curve.knots)  # This change would make each step level.
    low = np.minimum(flat, 0) if first_measurement.trend > 0 else np.full(size, -_FAR)
    high = np.maximum(flat, 0) if first_measurement.trend < 0 else np.full(size, _FAR)
    return np.stack((np.full(size, _PULL * size**0.5), low, high))


def fit_curves(start: Sequence[Curve], examples: Examples, pull: float = 1.0) -> list[Curve]:
    to_knots = list(map(_steps_to_knots, start))
    blocks = []
    for curve, steps in zip(start, to_knots, strict=True):
        axes = (
            interpolation(measurement(name).levels, knot_count)
            for name, knot_count in zip(curve.names, curve.knots.shape, strict=True)
        )
        blocks.append(sparse.csr_array(reduce(np.kron, axes) @ steps))
    to_tables = sparse.block_diag(blocks, "csr")
    from_tables = to_tables.T
    design = Design((curve.cells(examples.matrix) for curve in start), (block.shape[0] for block in blocks))
    penalty, low, high = np.hstack(
        [_pull_and_bounds(curve, steps.shape[1]) for curve, steps in zip(start, to_knots, strict=True)]
    )
    penalty *= pull

    starts = run_starts(examples.document)
    sizes = np.diff(starts, append=len(examples.document))
    base = examples.offset + design.by_example(np.concatenate([curve.table for curve in start]))
    base = (base - np.repeat(np.maximum.reduceat(base, starts), sizes)).astype(np.float32)
    # Each question has its examples, with their targets and weights. Most labels answer only one question.
    questions = []
    for step, share in enumerate(STEPS):
        rows = slice(None) if step + 1 == KEYWORD or examples.graded.all() else examples.graded.nonzero()[0]
        target, weight = examples.grade[rows] > step, examples.weight[rows] * share
        questions.append((rows, target.astype(np.float32), weight.astype(np.float32)))
    # Each parameter is scaled by a guess at its curvature, which saves most of the iterations.
    mass = (examples.weight * (examples.grade >= KEYWORD)).astype(np.float32)
    by_cell = design.by_cell(mass)
    spread = to_tables.power(2).T @ by_cell - (from_tables @ by_cell) ** 2 / mass.sum()
    curvature = (
        np.maximum(spread, 0) + penalty,
        np.add.reduceat(mass, starts) + 1,
        np.full(len(STEPS), 0.3 * mass.sum()),
    )
    scale, cuts = 1 / np.sqrt(np.concatenate(curvature)), [len(penalty), -len(STEPS)]

    def loss_and_gradient(scaled: Floats) -> tuple[float, Floats]:
        changes, intercepts, thresholds = np.split(scaled * scale, cuts)
        logits = (
            base
            + design.by_example((to_tables @ changes).astype(np.float32))
            + np.repeat(intercepts.astype(np.float32), sizes)
        )
        loss, residual, by_threshold = penalty @ changes**2 / 2, np.zeros_like(logits), []
        for step, (rows, target, weight) in enumerate(questions):
            shifted = logits[rows] + np.float32(thresholds[step] - 1.5 * step)
            odds = np.exp(-np.abs(shifted))
            loss += (weight * (np.log1p(odds) + np.maximum(shifted, 0) - target * shifted)).sum(dtype=float)
            error = weight * (np.maximum(odds, shifted > 0) / (1 + odds) - target)
            residual[rows] += error
            by_threshold.append(error.sum())
        by_change = from_tables @ design.by_cell(residual) + penalty * changes
        return loss, np.concatenate((by_change, np.add.reduceat(residual, starts), by_threshold)) * scale

    free = np.full(len(scale) - len(penalty), _FAR)
    bounds = optimize.Bounds(np.append(low, -free) / scale, np.append(high, free) / scale)
    options = {"maxiter": _ITERATIONS}
    found = optimize.minimize(
        loss_and_gradient, np.zeros(len(scale)), jac=True, method="L-BFGS-B", bounds=bounds, options=options
    ).x
    changes = np.split(
        (found * scale)[: len(penalty)], np.cumsum([steps.shape[1] for steps in to_knots])[:-1]
    )
    return [
        Curve(curve.names, (curve.knots + (steps @ change).reshape(curve.knots.shape)).round(2) + 0.0)
        for curve, steps, change in zip(start, to_knots, changes, strict=True)
    ]
