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
        numbers = {name: each for name, each in measurements.items() if not each.classes}
        classes = {name: each for name, each in measurements.items() if each.classes}
        self.names = [*numbers, *classes]
        self._numbers, self._classes = list(numbers.values()), list(classes.values())
        # A number's level is its value times a scale, plus a shift, rounded down.
        scales = [(LEVELS - 1) / (each.high - each.low) for each in self._numbers]
        shifts = [0.5 - each.low * scale for each, scale in zip(self._numbers, scales, strict=True)]
        self._scales, self._shifts = np.array([scales, shifts], np.float32)[:, :, None]

    def levels_of(self, evidence: Evidence) -> NDArray[np.uint8]:
        """It has a row for each of `names`, and a column for each candidate."""
        levels = np.empty((len(self.names), len(evidence)), np.uint8)
        step = _VALUES_AT_ONCE // (len(evidence) + 1) + 1
        for first in range(0, len(self._numbers), step):
            some = slice(first, min(first + step, len(self._numbers)))
            values = np.array([each.of(evidence) for each in self._numbers[some]], np.float32)
            levels[some] = (values * self._scales[some] + self._shifts[some]).clip(0, LEVELS - 1)
        for row, each in enumerate(self._classes, len(self._numbers)):
            levels[row] = each.of(evidence)
        return levels
