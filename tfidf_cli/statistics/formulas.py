"""Defines every tf, idf and norm formula, and how tf and idf are combined. Logarithms are natural."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from tfidf_cli.arrays import Floats, Indices, Integers

Number = TypeVar("Number", Floats, float)
K1, B = 1.2, 0.75
DEFAULT_TF, DEFAULT_IDF = "log", "smooth"


@dataclass(frozen=True)
class TfInputs:
    """The inputs of a tf formula. Each array has one value for each term of each document."""

    f: Integers | Floats  # This is how often the term occurs in the document.
    length: Integers | Floats | float = 1.0  # This is the length of the document, in words.
    highest: Integers | Floats | float = 1.0  # This is the highest `f` in the document.
    average_length: Integers | Floats | float = 1.0
    k1: float = K1
    b: float = B


# These follow Manning, Raghavan and Schütze (2008), section 6.4, except that "bm25" follows Lucene's
# BM25Similarity.
TF: dict[str, Callable[[TfInputs], Floats]] = {
    "raw": lambda inputs: inputs.f * 1.0,
    "relative": lambda inputs: inputs.f / inputs.length,
    "log": lambda inputs: 1 + np.log(inputs.f),
    "log1p": lambda inputs: np.log1p(inputs.f),
    "sqrt": lambda inputs: np.sqrt(inputs.f),
    "augmented": lambda inputs: 0.5 + 0.5 * inputs.f / inputs.highest,
    "bm25": lambda inputs: (
        inputs.f / (inputs.f + inputs.k1 * (1 - inputs.b + inputs.b * inputs.length / inputs.average_length))
    ),
}
TF_OF_COUNT_ALONE = ("raw", "log", "log1p", "sqrt")

# Each formula takes the number of documents, n, and each term's document frequency, df. The "smooth" formula
# is scikit-learn's, and "lucene5" and "bm25" are Lucene's.
IDF: dict[str, Callable[[Integers | Floats, Integers | Floats], Floats]] = {
    "smooth": lambda n, df: np.log((n + 1) / (df + 1)) + 1,
    "classic": lambda n, df: np.log(n / np.maximum(df, 1)),
    "plus-one": lambda n, df: np.maximum(np.log(n / (df + 1)), 0),
    "lucene5": lambda n, df: np.log(n / (df + 1)) + 1,
    "bm25": lambda n, df: np.log(1 + (n - df + 0.5) / (df + 0.5)),
    "probabilistic": lambda n, df: np.maximum(np.log((n - df + 0.5) / (df + 0.5)), 0),
    "none": lambda n, df: np.ones(np.shape(df)),
}


def _l2(weights: Floats, documents: Indices, lengths: Integers | Floats) -> Floats:
    squares = np.bincount(documents, weights * weights, len(lengths))
    return 1 / np.sqrt(np.where(squares > 0, squares, 1))


# Each norm takes the weight and the document of each term, and the length of each document. It returns one
# multiplier for each document.
NORM: dict[str, Callable[[Floats, Indices, Integers | Floats], Floats]] = {
    "l2": _l2,
    "length": lambda weights, documents, lengths: 1 / np.sqrt(np.maximum(lengths, 1)),
    "none": lambda weights, documents, lengths: np.ones(len(lengths)),
}

# In a corpus of this many documents, its own idf and rarity in general language count equally.
_BLEND_DOCUMENTS = 20


def idf_of(name: str, documents: Integers | Floats | int, df: Integers | Floats) -> Floats:
    """Returns one idf for each term, by the formula that is called `name`."""
    return IDF[name](np.maximum(documents, 1), df)


def trust_in(documents: Integers | Floats) -> Floats:
    """Returns, for each corpus size, how far the corpus's own counts are trusted, from 0 to 1."""
    return documents / (documents + _BLEND_DOCUMENTS)


def blended_idf(documents: Integers | Floats, df: Integers | Floats, general: Floats) -> Floats:
    """Returns, for each term, a weighted geometric mean of its idf and its rarity in general language.

    A small corpus says little about how rare a term is, so general language counts for more there.
    """
    return general * np.exp(trust_in(documents) * np.log(idf_of("smooth", documents, df) / general))


def weigh(tf: Number, idf: Number) -> Number:
    return tf * idf
