"""The start of every keyword's score: tf x idf, by the formulas that the user has chosen."""

import numpy as np

from tfidf_cli.arrays import Floats
from tfidf_cli.keyphrases.measuring.evidence import Evidence
from tfidf_cli.keyphrases.ranking import Ranking
from tfidf_cli.keyphrases.scores import Scores
from tfidf_cli.lexicon.word_classes import WordClass
from tfidf_cli.statistics import formulas
from tfidf_cli.statistics.weighting import Weighting


def tfidf_scores(evidence: Evidence, ranking: Ranking) -> Scores:
    """tf x idf, times any weights that the user has given to the title and the lead."""
    batch, weighting = evidence.batch, ranking.weighting
    if ranking.rank != "tfidf" and not (weighting.idf or weighting.idf_file):
        idf = evidence.idf
    else:
        idf = weighting.idf_of(batch.candidates.key[evidence.rows], evidence.df, evidence.corpus_size)
    if ranking.by_paragraph:
        tf = _tf_by_paragraph(evidence, weighting)
    else:
        tf = weighting.tf_of(batch, evidence.frequencies, evidence.document, evidence.count)
    scores = Scores(evidence.rows, evidence.count, evidence.df, tf, idf, formulas.weigh(tf, idf), {})
    for name, weight in (("title", weighting.title_weight), ("lead", ranking.lead_weight)):
        if weight is not None:
            scores.multiply(name, np.where(evidence.occurrences.count(f"in_{name}") > 0, float(weight), 1.0))
    return scores


def _tf_by_paragraph(evidence: Evidence, weighting: Weighting) -> Floats:
    """The mean of each paragraph's own tf, in which a paragraph counts in proportion to its length."""
    batch, occurrences = evidence.batch, evidence.occurrences
    paragraph_of_token = np.cumsum(batch.tokens.word_class == WordClass.LINE_END)
    paragraph_lengths = np.bincount(paragraph_of_token, batch.token_words >= 0)
    pairs = occurrences.candidate * len(paragraph_lengths) + paragraph_of_token[occurrences.first]
    pairs, counts = np.unique(pairs, return_counts=True)
    candidates, paragraphs = np.divmod(pairs, len(paragraph_lengths))
    lengths, highest = (
        paragraph_lengths[paragraphs],
        weighting.highest_counts(batch)[evidence.document[candidates]],
    )
    tf = formulas.TF[weighting.tf](formulas.TfInputs(counts, lengths, highest, lengths))
    return np.bincount(candidates, tf * lengths / evidence.document_length[candidates], len(evidence)).astype(
        float
    )
