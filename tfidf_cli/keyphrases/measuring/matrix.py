"""What a measurement is, and how its values become the levels that scoring and training share.

A level is a small whole number, so that a fitted curve can be applied by looking it up in a table.
"""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass

import numpy as np
from numpy.typing import NDArray

from tfidf_cli.arrays import Numbers
from tfidf_cli.keyphrases.measuring.evidence import Evidence

LEVELS = 32
RISES, FALLS = 1, -1
_VALUES_AT_ONCE = 50_000  # This many stay in the processor's cache.


@dataclass(frozen=True)
class Measurement:
    """A number, which is clipped to the range from `low` to `high`; or a position in `classes`."""

    of: Callable[[Evidence], Numbers]  # This gives one value for each candidate.
    _: KW_ONLY
    low: float = 0
    high: float = 1
    knots: int = 2  # Its curve is fitted at this many evenly spaced points.
    trend: int = 0  # RISES or FALLS rules out a slope that a reader would find absurd, whatever the data say.
    classes: tuple[str, ...] = ()

    @property
    def levels(self) -> int:
        return len(self.classes) or LEVELS


class FeatureMatrix:
    """Takes some measurements of any candidates."""

    def __init__(self, measurements: Mapping[str, Measurement]) -> None:
        self.names = list(measurements)
        self._measurements = list(measurements.values())
        # A level is the value times a scale, plus a shift, rounded down. Each is a column, with a row for
        # each name.
        scales = [1 if each.classes else (LEVELS - 1) / (each.high - each.low) for each in self._measurements]
        shifts = [0.5 - each.low * scale for each, scale in zip(self._measurements, scales, strict=True)]
        highest = [each.levels - 1 for each in self._measurements]
        self._scales, self._shifts, self._highest = np.array([scales, shifts, highest], np.float32)[
            :, :, None
        ]

    def levels_of(self, evidence: Evidence) -> NDArray[np.uint8]:
        """It has a row for each of `names`, and a column for each candidate."""
        levels = np.empty((len(self.names), len(evidence)), np.uint8)
        step = _VALUES_AT_ONCE // (len(evidence) + 1) + 1
        for first in range(0, len(self.names), step):
            some = slice(first, first + step)
            values = np.array([each.of(evidence) for each in self._measurements[some]], np.float32)
            values *= self._scales[some]
            values += self._shifts[some]
            levels[some] = np.minimum(np.maximum(values, 0, out=values), self._highest[some], out=values)
        return levels
