"""Every tf, idf and norm, and the one place where tf meets idf. Logarithms are natural."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from tfidf_cli.arrays import Array

Number = TypeVar("Number", Array, float)
K1, B = 1.2, 0.75
DEFAULT_TF, DEFAULT_IDF = "log", "smooth"


@dataclass(frozen=True)
class TfInputs:
    """For each term of each document."""

    f: Array
    length: Array | float = 1.0  # of its document
    highest: Array | float = 1.0  # the highest f in its document
    average_length: Array | float = 1.0
    k1: float = K1
    b: float = B


# Manning, Raghavan and Schütze (2008), section 6.4; "bm25" is Lucene's BM25Similarity.
TF: dict[str, Callable[[TfInputs], Array]] = {
    "raw": lambda t: t.f * 1.0,
    "relative": lambda t: t.f / t.length,
    "log": lambda t: 1 + np.log(t.f),
    "log1p": lambda t: np.log1p(t.f),
    "sqrt": lambda t: np.sqrt(t.f),
    "augmented": lambda t: 0.5 + 0.5 * t.f / t.highest,
    "bm25": lambda t: t.f / (t.f + t.k1 * (1 - t.b + t.b * t.length / t.average_length)),
}
TF_OF_COUNT_ALONE = ("raw", "log", "log1p", "sqrt")

# "smooth" is scikit-learn's; "lucene5" and "bm25" are Lucene's.
IDF: dict[str, Callable[[Array, Array], Array]] = {
    "smooth": lambda n, df: np.log((n + 1) / (df + 1)) + 1,
    "classic": lambda n, df: np.log(n / np.maximum(df, 1)),
    "plus-one": lambda n, df: np.maximum(np.log(n / (df + 1)), 0),
    "lucene5": lambda n, df: np.log(n / (df + 1)) + 1,
    "bm25": lambda n, df: np.log(1 + (n - df + 0.5) / (df + 0.5)),
    "probabilistic": lambda n, df: np.maximum(np.log((n - df + 0.5) / (df + 0.5)), 0),
    "none": lambda n, df: np.ones(np.shape(df)),
}


def _l2(weights: Array, documents: Array, lengths: Array) -> Array:
    squares = np.bincount(documents, weights * weights, len(lengths))
    return 1 / np.sqrt(np.where(squares > 0, squares, 1))


# Each gives one multiplier for each document.
NORM: dict[str, Callable[[Array, Array, Array], Array]] = {
    "l2": _l2,
    "length": lambda weights, documents, lengths: 1 / np.sqrt(np.maximum(lengths, 1)),
    "none": lambda weights, documents, lengths: np.ones(len(lengths)),
}

# The corpus and general language count equally at this many documents.
_BLEND_DOCUMENTS = 20


def idf_of(name: str, documents: Array | int, df: Array) -> Array:
    return IDF[name](np.maximum(documents, 1), df)


def trust_in(documents: Array) -> Array:
    return documents / (documents + _BLEND_DOCUMENTS)


def blended_idf(documents: Array, df: Array, general: Array) -> Array:
    """A weighted geometric mean: general-language rarity makes up for a small corpus."""
    return general * np.exp(trust_in(documents) * np.log(idf_of("smooth", documents, df) / general))


def weigh(tf: Number, idf: Number) -> Number:
    return tf * idf
