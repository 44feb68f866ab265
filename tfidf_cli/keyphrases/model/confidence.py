"""The chance that a careful reader would accept a keyword, by logistic regression on where it stands."""

import numpy as np

from tfidf_cli.analysis.batch import Batch
from tfidf_cli.arrays import Floats, Indices, ranks_within

# The weights file has a coefficient for each. None describes the keyword itself, which the score has done, so
# confidence never rises down a list.
PREDICTORS = ("intercept", "relative_score", "rank", "document_length")
# A keyword below this is shown dimmed. About a quarter of a top 10 is, which is also the share that is poor.
DOUBTFUL = 0.6
# Labelled documents have lengths in this range, so nothing is known of what lies outside it.
_FEWEST_WORDS, _MOST_WORDS = 30, 10_000


def predictors(batch: Batch, documents: Indices, relative_scores: Floats) -> Floats:
    """A row of PREDICTORS for each keyword. The keywords are by document, with the best first.

    A relative score is the score under the l2 norm, whichever norm the user has chosen.
    """
    lengths = batch.documents.length[documents].clip(_FEWEST_WORDS, _MOST_WORDS)
    logarithms = np.log([np.maximum(relative_scores, 1e-30), ranks_within(documents) + 1, lengths])
    return np.column_stack((np.ones(len(documents)), *logarithms))


def chances(rows: Floats, coefficients: Floats) -> Floats:
    """`rows` are those of `predictors`. There is one row of coefficients for each, or one for all."""
    return (1 + np.tanh((rows * coefficients).sum(axis=1) / 2)) / 2
