"""Fits the confidence: how often the keywords that some weights choose turn out to be accepted."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import optimize

from tfidf_cli.arrays import Booleans, Floats, Indices, Integers
from tfidf_cli.keyphrases.model.confidence import chances
from tfidf_cli.training.gold import ACCEPTABLE

JUDGED = 15  # This many of each document's keywords are learnt from.
_PULL = 1.0  # This pull towards the starting coefficients matters only when there are few documents.
# A better score may only raise the confidence, and a later place may only lower it.
_BOUNDS = optimize.Bounds([-100, 0, -100, -100], [100, 100, 0, 100])


class Verdicts(NamedTuple):
    """Each has a value, or a row, for each keyword that was offered."""

    predictors: Floats
    is_accepted: Booleans


def accepted(documents: Indices, answers: Integers) -> Booleans:
    """Whether each offered keyword is acceptable, or is a known keyword that its list has not had yet."""
    _, firsts = np.unique(documents * np.int64(1 << 20) + answers, return_index=True)
    is_accepted = answers == ACCEPTABLE
    is_accepted[firsts[answers[firsts] >= 0]] = True
    return is_accepted


def fit_confidence(start: Floats, verdicts: Sequence[Verdicts]) -> Floats:
    predictors, is_accepted = map(np.concatenate, zip(*verdicts, strict=True))

    def loss_and_gradient(coefficients: Floats) -> tuple[float, Floats]:
        logits, changes = predictors @ coefficients, coefficients - start
        loss = (np.logaddexp(0, logits) - is_accepted * logits).sum() + _PULL * changes @ changes / 2
        return loss, (chances(predictors, coefficients) - is_accepted) @ predictors + _PULL * changes

    found = optimize.minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", bounds=_BOUNDS)
    return np.round(found.x, 3) + 0.0
