"""Works out factors for many candidates at once."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from tfidf_cli.arrays import Floats, Indices, Integers, bounds_of, where_true
from tfidf_cli.keyphrases.measuring.evidence import Evidence
from tfidf_cli.keyphrases.measuring.matrix import FeatureMatrix
from tfidf_cli.keyphrases.model.curves import Curve, measurement

# Logarithms are rounded to multiples of this, whose sums are exact in any order. So a text gets the very same
# scores alone as in a batch.
_STEP = 2.0**-12
_LARGEST_LOGARITHM = 30  # With this bound on each factor, the product of them all cannot overflow.
_LOOKUPS_AT_ONCE = 30_000  # This many stay in the processor's cache.


class Factors:
    """The curves of some factors in every language, laid end to end so that one look-up serves them all."""

    def __init__(self, names: Sequence[str], by_language: Sequence[Mapping[str, Sequence[Curve]]]) -> None:
        self.names = names
        # Each of these is a factor and the measurements of one of its curves, in any language.
        curves = list(
            dict.fromkeys(
                (name, curve.names) for name in names for own in by_language for curve in own.get(name, ())
            )
        )
        self._matrix = FeatureMatrix({name: measurement(name) for _, measured in curves for name in measured})
        row_of = self._matrix.names.index
        self._first_rows = np.array([row_of(measured[0]) for _, measured in curves], np.intp)
        self._last_rows = np.array([row_of(measured[-1]) for _, measured in curves], np.intp)
        # A curve's cell is its first level times this, plus its last level. So it is 0 for a single
        # measurement.
        strides = [measurement(measured[1]).levels if len(measured) > 1 else 0 for _, measured in curves]
        self._strides = np.array(strides, np.uint16)[:, None]
        sizes = [math.prod(measurement(name).levels for name in measured) for _, measured in curves]
        bounds = bounds_of(sizes)
        self._starts = bounds[:-1, None]
        self._candidates_at_once = _LOOKUPS_AT_ONCE // (len(curves) + 1) + 1

        # This has a row for each language. A curve that a language lacks stays 0, which changes no score.
        self._tables = np.zeros((len(by_language), bounds[-1]), np.float32)
        for table, own in zip(self._tables, by_language, strict=True):
            for name in names:
                for curve in own.get(name, ()):
                    place = curves.index((name, curve.names))
                    table[bounds[place] : bounds[place + 1]] += np.rint(curve.table / _STEP) * _STEP
        # Multiplying by this matrix adds up the curves of each factor.
        self._adder = np.array([[factor == name for factor, _ in curves] for name in names], np.float32)

    def of(self, evidence: Evidence, languages: Indices) -> Floats:
        """A row for each of `names`, and a column for each candidate.

        `languages` has one for each document.
        """
        logarithms = np.zeros((len(self.names), len(evidence)), np.float32)
        if self._adder.size:
            levels, languages = self._matrix.levels_of(evidence), evidence.spread(languages)
            for language, table in enumerate(self._tables):
                candidates = where_true(languages == language)
                for first in range(0, len(candidates), self._candidates_at_once):
                    some = candidates[first : first + self._candidates_at_once]
                    logarithms[:, some] = self._adder @ table.take(self._cells(levels.take(some, axis=1)))
        return np.exp(logarithms.clip(-_LARGEST_LOGARITHM, _LARGEST_LOGARITHM))

    def _cells(self, levels: Integers) -> Indices:
        """Each candidate's position in a language's table, with a row for each curve."""
        firsts, lasts = levels.take(self._first_rows, axis=0), levels.take(self._last_rows, axis=0)
        return firsts * self._strides + lasts + self._starts
