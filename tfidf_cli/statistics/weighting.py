"""The settings that turn counts into tf x idf. None of them changes what is counted or cached."""

import math
from dataclasses import dataclass

import numpy as np

from tfidf_cli.analysis.batch import Batch
from tfidf_cli.analysis.settings import check_choice
from tfidf_cli.arrays import Booleans, Floats, Indices, Integers, Keys
from tfidf_cli.documents import TfidfError
from tfidf_cli.statistics.formulas import (
    DEFAULT_IDF,
    DEFAULT_TF,
    IDF,
    NORM,
    TF,
    TF_OF_COUNT_ALONE,
    TfInputs,
    idf_of,
)
from tfidf_cli.statistics.frequencies import Frequencies
from tfidf_cli.statistics.idf_file import IdfTable

PRESET_FORMULAS = {
    "textbook": {"tf": "relative", "idf": "classic", "norm": "none"},
    "sklearn": {"tf": "raw", "idf": "smooth", "norm": "l2"},
    "jieba": {"tf": "relative", "norm": "none"},
    "lucene": {"tf": "sqrt", "idf": "smooth", "norm": "length"},
}
_HIGHEST_WEIGHT = 1e6


def check_weight(option: str, weight: float | None) -> None:
    if weight is not None and not 0 <= weight <= _HIGHEST_WEIGHT:
        raise TfidfError(f"--{option} must be a number from 0 to {_HIGHEST_WEIGHT:,.0f}")


@dataclass(frozen=True)
class DfBound:
    """A limit on document frequency, which is either a number of documents or a share of them."""

    value: float
    is_share: bool

    @classmethod
    def parse(cls, option: str, given: str | float) -> "DfBound":
        text = str(given).strip()
        try:
            value = float(text.removesuffix("%"))
        except ValueError:
            value = math.nan
        if text.endswith("%") and 0 <= value <= 100:
            return cls(value / 100, True)
        if value == 1 and (option == "max-df" or text != "1"):
            raise TfidfError(
                f"--{option} {text} is ambiguous: one document or all? Give a share, such as 100%"
            )
        if 0 < value < 1 or (value >= 0 and value.is_integer() and not text.endswith("%")):
            return cls(value, 0 < value < 1)
        raise TfidfError(f"--{option} must be a count such as 2 or a share such as 85% or 0.85, not {text!r}")

    def documents(self, total: Integers) -> Floats | float:
        """Returns the limit as a number of documents, for each corpus size in `total`."""
        return (self.value * total).round(6) if self.is_share else self.value


@dataclass(frozen=True)
class Weighting:
    tf: str = DEFAULT_TF
    idf: str | None = None  # None means DEFAULT_IDF, which ranking by factors blends with general language.
    norm: str | None = None  # None means "l2", except where the score is plain tf x idf.
    min_df: DfBound | None = None
    max_df: DfBound | None = None
    title_weight: float | None = None
    idf_file: IdfTable | None = None

    def __post_init__(self) -> None:
        check_choice("tf", self.tf, tuple(TF))
        check_choice("idf", self.idf, (None, *IDF))
        check_choice("norm", self.norm, (None, *NORM))
        check_weight("title-weight", self.title_weight)
        if self.idf and self.idf_file:
            raise TfidfError("--idf and --idf-file both set the idf; give one")
        low, high = self.min_df, self.max_df
        if low and high and low.is_share == high.is_share and low.value > high.value:
            raise TfidfError("--min-df is above --max-df, so no term could pass")

    def allows(self, df: Integers, documents: Integers) -> Booleans:
        """Says, for each term, whether it passes --min-df and --max-df in a corpus of `documents`."""
        allowed = np.ones(len(df), bool)
        if self.min_df:
            allowed &= np.maximum(df, 1) >= self.min_df.documents(documents)
        if self.max_df:
            allowed &= df <= self.max_df.documents(documents)
        return allowed

    def idf_of(self, keys: Keys, df: Integers, documents: Integers | Floats) -> Floats:
        """Returns one idf for each term. `documents` has the size of each term's corpus."""
        if self.idf_file:
            return self.idf_file.get(keys)
        return idf_of(self.idf or DEFAULT_IDF, documents, df)

    def tf_of(
        self, batch: Batch, frequencies: Frequencies, documents: Indices, counts: Integers | Floats
    ) -> Floats:
        """Returns one tf for each term, given its document in the batch and how often it occurs there."""
        if self.tf in TF_OF_COUNT_ALONE:
            return TF[self.tf](TfInputs(counts))
        by_document = (batch.documents.length, self.highest_counts(batch), frequencies.average_length)
        length, highest, average = (column[documents] for column in by_document)
        return TF[self.tf](TfInputs(counts, length, highest, average))

    def highest_counts(self, batch: Batch) -> Integers:
        """Returns the count of each document's commonest term, or ones unless the tf is "augmented"."""
        highest = np.ones(len(batch), np.uint32)
        if self.tf == "augmented":
            np.maximum.at(highest, batch.candidates.document, batch.candidates.count)
            np.maximum.at(highest, batch.words.document, batch.words.count * batch.words.is_content)
        return highest
