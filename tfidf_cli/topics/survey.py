"""All that topics need to know of each document, gathered in one pass."""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

import numpy as np

from tfidf_cli.analysis.batch import Batch
from tfidf_cli.arrays import Array, tallied
from tfidf_cli.engine.collection import Collection
from tfidf_cli.keyphrases.extraction import BestCandidates
from tfidf_cli.keyphrases.ranking import Ranking
from tfidf_cli.statistics.frequencies import Frequencies
from tfidf_cli.topics.informativeness import density
from tfidf_cli.topics.keywords import VOTING_KEYWORDS, Mentions, votes_of
from tfidf_cli.vectors.matrix import Cells, cells_of, matrix_of


class BatchSurvey(NamedTuple):
    cells: Cells
    votes: Array
    densities: Array
    languages: Array


def surveyed(
    ranking: Ranking,
    phrases: bool,
    batch: Batch,
    frequencies: Frequencies,
    best: BestCandidates | None = None,
) -> BatchSurvey:
    """`phrases` says whether vectors have them. A caller that has ranked the batch already gives `best`."""
    best = best.top(VOTING_KEYWORDS) if best else BestCandidates(batch, frequencies, ranking, VOTING_KEYWORDS)
    return BatchSurvey(
        cells_of(ranking.weighting, phrases, batch, frequencies),
        votes_of(best, ranking.weighting, batch, frequencies),
        density(batch, frequencies),
        batch.documents.language,
    )


class Survey:
    """Each array and list has a value for each document."""

    def __init__(self, documents: Collection, batches: Iterable[BatchSurvey]) -> None:
        batches = list(batches)
        self.ids, self.fields = documents.ids_and_fields()
        # The columns need no names. They are the documents' own terms even under --stats, because a new
        # subject comes in words that the statistics lack.
        keys, _ = tallied(np.concatenate([np.zeros(0, np.uint64), *(each.cells.keys for each in batches)]))
        self.matrix = matrix_of((each.cells for each in batches), keys, "l2")
        if not batches:
            return
        _, votes, densities, languages = zip(*batches, strict=True)
        self.mentions = Mentions(votes, list(map(len, densities)))
        self.densities, self.languages = np.concatenate(densities), np.concatenate(languages)


def survey_of(documents: Collection, ranking: Ranking) -> Survey:
    return Survey(documents, documents.map(partial(surveyed, ranking, documents.settings.phrases_in_vectors)))
