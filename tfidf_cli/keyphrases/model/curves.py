"""A curve gives the logarithm of a multiplier for each value of one measurement, or of two.

A factor is the product of some curves' multipliers. That makes the score a generalised additive model with
pairs (Lou, Caruana, Gehrke and Hooker, 2013).
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from tfidf_cli.arrays import Floats, Indices, Integers
from tfidf_cli.keyphrases.measuring.evidence import Evidence
from tfidf_cli.keyphrases.measuring.matrix import FeatureMatrix, Measurement
from tfidf_cli.keyphrases.measuring.measurements import MEASUREMENTS


def measurement(name: str) -> Measurement:
    if name in MEASUREMENTS:
        return MEASUREMENTS[name]
    from tfidf_cli.keyphrases.model.weights_v1 import MEASUREMENTS_V1
    from tfidf_cli.keyphrases.model.weights_v2 import MEASUREMENTS_V2

    return MEASUREMENTS_V2.get(name) or MEASUREMENTS_V1[name]


@cache
def interpolation(levels: int, knots: int) -> Floats:
    """A matrix with a row for each level, which turns the values at evenly spaced knots into that level's."""
    places = np.linspace(0, levels - 1, knots)
    return np.array([np.interp(np.arange(levels), places, knot) for knot in np.eye(knots)]).T


@dataclass(frozen=True)
class Curve:
    names: tuple[str, ...]  # It is a curve of these measurements.
    knots: Floats  # This has the logarithm at each knot or class, with one axis for each measurement.

    @cached_property
    def table(self) -> Floats:
        """The logarithm at each level, or at each pair of levels, in the order that `cells` counts them."""
        table = self.knots
        for axis, name in enumerate(self.names):
            by_level = interpolation(measurement(name).levels, table.shape[axis])
            table = np.moveaxis(np.tensordot(by_level, table, (1, axis)), 0, axis)
        return table.astype(np.float32).ravel()

    def cells(self, levels: Mapping[str, Integers]) -> Indices:
        """Each candidate's position in `table`."""
        if len(self.names) == 1:
            return levels[self.names[0]]
        return levels[self.names[0]] * np.uint16(measurement(self.names[1]).levels) + levels[self.names[1]]


def levels_for(evidence: Evidence, curves: Iterable[Curve]) -> dict[str, Integers]:
    """Each candidate's level in each of the measurements that these curves read."""
    matrix = FeatureMatrix({name: measurement(name) for curve in curves for name in curve.names})
    return dict(zip(matrix.names, matrix.levels_of(evidence), strict=True))
