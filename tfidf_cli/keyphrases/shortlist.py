"""Narrows down the candidates, because it would cost too much to take every measurement of all of them."""

import numpy as np

from tfidf_cli.analysis.batch import Batch
from tfidf_cli.analysis.tables import Mark
from tfidf_cli.arrays import Floats, Indices
from tfidf_cli.keyphrases.measuring.evidence import Evidence, log
from tfidf_cli.keyphrases.selection import best_of
from tfidf_cli.keyphrases.variants import Variants
from tfidf_cli.statistics.frequencies import Frequencies
from tfidf_cli.statistics.weighting import Weighting

SHORTLISTED = 64  # Each document's shortlist has this many candidates.
_CROWDED = 2 * SHORTLISTED  # A document with this many repeated candidates is crowded.
_STANDS_OUT = Mark.IN_TITLE | Mark.IN_LEAD | Mark.IN_HEADING | Mark.CAPITAL | Mark.LISTED


def allowed_rows(batch: Batch, frequencies: Frequencies, variants: Variants, weighting: Weighting) -> Indices:
    """The candidates that pass --min-df and --max-df. Of a term's variants, only one is listed."""
    rows = variants.heads
    if not (weighting.min_df or weighting.max_df):
        return rows
    corpus_sizes = frequencies.documents[batch.candidates.document[rows]]
    return rows[weighting.allows(frequencies.candidate_df[rows], corpus_sizes)]


def contenders(batch: Batch, frequencies: Frequencies, variants: Variants, rows: Indices) -> Indices:
    """Leaves out a crowded document's terms that occur once and do not stand out, which have no chance."""
    if len(rows) <= _CROWDED:
        return rows
    candidates, is_repeated = batch.candidates, variants.count[rows] > 1
    repeated = rows.compress(is_repeated)
    documents = candidates.document[repeated]
    # Boilerplate, which over half of the other documents have, is no rival.
    is_rival = 2 * frequencies.candidate_df[repeated] <= frequencies.documents[documents] + 1
    is_crowded = np.bincount(documents, is_rival, len(batch)) >= _CROWDED
    stands_out = batch.tokens.has(_STANDS_OUT) | (batch.tokens.spans != 0)
    return rows.compress(
        is_repeated | (stands_out[candidates.first_token] | ~is_crowded[candidates.document])[rows]
    )


def shortlist(evidence: Evidence, tfidf: Floats, shortlist_factor: Floats) -> tuple[Indices, Evidence]:
    """Chooses each document's most promising candidates. Returns their positions, and their evidence.

    `tfidf` and `shortlist_factor` have one value for each candidate.
    """
    positions = best_of(evidence.batch, evidence.rows, tfidf * shortlist_factor, SHORTLISTED)
    chosen = evidence.of_some(positions)
    # The prior leaves out the user's formulas and weights, because the curves were fitted without them.
    chosen.prior = evidence.log_tfidf[positions] + log(np.maximum(shortlist_factor[positions], 1e-30))
    return positions, chosen
