"""The settings of a run, once the options have been checked and their files read."""

from dataclasses import dataclass

from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.readers import ReadOptions
from tfidf_cli.statistics.corpus_statistics import CorpusStatistics
from tfidf_cli.statistics.weighting import Weighting


@dataclass(frozen=True)
class Settings:
    reading: ReadOptions
    analysis: AnalysisSettings
    weighting: Weighting
    frozen: CorpusStatistics | None  # These come from --stats, and stand in for the corpus's own.
    phrases_in_vectors: bool
    passage_size: int | None = None  # With None, documents are not cut into passages.
    group_by: tuple[str, ...] = ()
    where: tuple[str, ...] = ()
    idf_by: str | None = None
    one_spelling: bool = False
    jobs: int = 1
    scheduler: str | None = None
    no_cache: bool = False
