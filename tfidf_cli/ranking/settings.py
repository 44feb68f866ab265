"""The settings that turn counts into scores. None of them changes what is counted or cached."""

import math
from dataclasses import dataclass

import numpy as np

from tfidf_cli.analysis.settings import check_choice
from tfidf_cli.arrays import Array
from tfidf_cli.documents import TfidfError
from tfidf_cli.index.idf_file import IdfTable
from tfidf_cli.ranking.formulas import IDF, NORM, TF
from tfidf_cli.ranking.weights import Weights

RANKS = ("factors", "tfidf", "textrank")
DEFAULT_TF, DEFAULT_IDF = "log", "smooth"
PRESET_FORMULAS = {
    "textbook": {"tf": "relative", "idf": "classic", "norm": "none"},
    "sklearn": {"tf": "raw", "idf": "smooth", "norm": "l2"},
    "jieba": {"tf": "relative", "norm": "none"},
    "lucene": {"tf": "sqrt", "idf": "smooth", "norm": "length"},
}
_HIGHEST_WEIGHT = 1e6


@dataclass(frozen=True)
class DfBound:
    """A number of documents, or a share of them."""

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

    def documents(self, total: Array) -> Array | float:
        return (self.value * total).round(6) if self.is_share else self.value


@dataclass(frozen=True)
class RankSettings:
    rank: str = "factors"
    tf: str = DEFAULT_TF
    idf: str | None = None  # None: DEFAULT_IDF, which the factors blend with general language
    norm: str | None = None  # None: l2, except for bare tf x idf
    min_df: DfBound | None = None
    max_df: DfBound | None = None
    title_weight: float | None = None
    lead_weight: float | None = None
    by_paragraph: bool = False
    weights: Weights | None = None
    idf_file: IdfTable | None = None

    def __post_init__(self) -> None:
        check_choice("rank", self.rank, RANKS)
        check_choice("tf", self.tf, tuple(TF))
        check_choice("idf", self.idf, (None, *IDF))
        check_choice("norm", self.norm, (None, *NORM))
        for option, weight in (("title-weight", self.title_weight), ("lead-weight", self.lead_weight)):
            if weight is not None and not 0 <= weight <= _HIGHEST_WEIGHT:
                raise TfidfError(f"--{option} must be a number from 0 to {_HIGHEST_WEIGHT:,.0f}")
        if self.idf and self.idf_file:
            raise TfidfError("--idf and --idf-file both set the idf; give one")
        if self.weights and self.rank == "tfidf":
            raise TfidfError("--weights sets the factors, which --rank tfidf and the presets switch off")
        low, high = self.min_df, self.max_df
        if low and high and low.is_share == high.is_share and low.value > high.value:
            raise TfidfError("--min-df is above --max-df, so no term could pass")

    def allows(self, df: Array, documents: Array) -> Array:
        allowed = np.ones(len(df), bool)
        if self.min_df:
            allowed &= np.maximum(df, 1) >= self.min_df.documents(documents)
        if self.max_df:
            allowed &= df <= self.max_df.documents(documents)
        return allowed
