"""Scores that remember what they are the product of, so that each can be explained."""

from dataclasses import dataclass

import numpy as np

from tfidf_cli.arrays import Array, Floats, Indices, Integers


@dataclass
class Scores:
    """Each array has one value for each of `rows`, which are candidates of a batch."""

    rows: Indices
    count: Integers
    df: Integers
    tf: Floats
    idf: Floats
    values: Floats  # This is tf x idf x every factor.
    factors: dict[str, Floats]
    # Only each document's best have these, and only if factors were used. confidence.py explains them.
    predictors: Floats | None = None

    def multiply(self, name: str, factor: Floats) -> None:
        self.factors[name] = factor
        self.values = self.values * factor

    def take(self, positions: Indices) -> "Scores":
        rows, count, df, tf, idf, values = (column[positions] for column in self._columns())
        return Scores(
            rows, count, df, tf, idf, values, {name: own[positions] for name, own in self.factors.items()}
        )

    def followed_by(self, more: "Scores") -> "Scores":
        """Where `more` lacks a factor, it is 1."""
        ones = np.ones(len(more.rows))
        factors = {name: np.append(own, more.factors.get(name, ones)) for name, own in self.factors.items()}
        rows, count, df, tf, idf, values = map(np.append, self._columns(), more._columns())
        return Scores(rows, count, df, tf, idf, values, factors)

    def _columns(self) -> tuple[Array, ...]:
        return self.rows, self.count, self.df, self.tf, self.idf, self.values
