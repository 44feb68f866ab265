"""The settings of the keyword score."""

from dataclasses import dataclass

from tfidf_cli.analysis.settings import check_choice
from tfidf_cli.documents import TfidfError
from tfidf_cli.keyphrases.model.weights import Weights
from tfidf_cli.statistics.weighting import Weighting, check_weight

RANKS = ("factors", "tfidf", "textrank")


@dataclass(frozen=True)
class Ranking:
    weighting: Weighting
    rank: str = "factors"
    lead_weight: float | None = None
    by_paragraph: bool = False
    weights: Weights | None = None  # Without these, the shipped ones are used.
    min_confidence: float | None = None

    def __post_init__(self) -> None:
        check_choice("rank", self.rank, RANKS)
        check_weight("lead-weight", self.lead_weight)
        if self.weights and self.rank == "tfidf":
            raise TfidfError("--weights sets the factors, which --rank tfidf and the presets switch off")
        if self.min_confidence is not None:
            if not 0 <= self.min_confidence <= 1:
                raise TfidfError("--min-confidence must be from 0 to 1")
            if self.rank == "tfidf":
                raise TfidfError(
                    "--min-confidence needs a confidence, which --rank tfidf and the presets do not give"
                )
