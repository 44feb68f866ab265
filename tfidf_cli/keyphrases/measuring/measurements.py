"""Everything that is measured of a candidate, by the name that weights files use.

A measurement that is named for a fact, such as `quoted`, is the share of the occurrences of which it holds.
training/neutral.py says which factor each belongs to.
"""

from collections.abc import Callable

import numpy as np

from tfidf_cli.analysis.tables import Mark
from tfidf_cli.arrays import Floats, Indices, Numbers, highest_by
from tfidf_cli.keyphrases.measuring import shapes
from tfidf_cli.keyphrases.measuring.evidence import Evidence, log
from tfidf_cli.keyphrases.measuring.matrix import FALLS, RISES, Measurement
from tfidf_cli.keyphrases.variants import JOINED_KINDS
from tfidf_cli.lexicon.word_classes import WordClass
from tfidf_cli.statistics.formulas import blended_idf, weigh

_NO_PRIOR = -99  # This stands for the prior of a candidate that does not exist.


def _share(fact: str) -> Callable[[Evidence], Floats]:
    return lambda evidence: evidence.share(fact)


def _count(fact: str) -> Callable[[Evidence], Floats]:
    return lambda evidence: evidence.fact_counts[fact]


def _below_the_best(evidence: Evidence, logarithms: Floats) -> Floats:
    return logarithms - evidence.highest_in_document(logarithms)


def _log_rank(evidence: Evidence, logarithms: Floats) -> Floats:
    ranks = np.empty(len(evidence), np.float32)
    # No logarithm comes near 1,000, so this sorts by document and then puts the best first.
    ranks[(evidence.document * 1000.0 - logarithms).argsort(kind="stable")] = evidence.place
    return np.log1p(ranks)


def _title_covered(evidence: Evidence) -> Floats:
    title_lengths = evidence.spread(np.maximum(evidence.batch.documents.title_length, 1.0))
    return evidence.in_title * evidence.characters / title_lengths


def _first_place(evidence: Evidence) -> Floats:
    return np.log(evidence.as_in_an_article(np.maximum(evidence.position, 0) + 1))


def _relative_last(evidence: Evidence) -> Floats:
    last = highest_by(evidence.occurrences.candidate, evidence.occurrences.first, len(evidence))
    return (last - evidence.body_start).astype(np.float32) / evidence.body_tokens


def _share_that_is_whole(evidence: Evidence) -> Floats:
    """The shortlist measures this of every candidate, so the other facts are not counted with it."""
    return evidence.occurrences.count("whole") / evidence.float_count


def _cuts_a_name(evidence: Evidence) -> Floats:
    """The share of its occurrences in which a name at its edge goes on outside it."""
    starts, ends = evidence.first_class == WordClass.NAME, evidence.last_class == WordClass.NAME
    on_one_side = starts * evidence.share("after_name") + ends * evidence.share("before_name")
    return np.where(starts & ends, evidence.share("beside_name"), on_one_side)


def _commonest_word(evidence: Evidence) -> Floats:
    """How much more often the document has its commonest word than the whole candidate, as a logarithm."""
    return np.log(evidence.constituents.highest(evidence.constituents.count) / evidence.float_count)


def _rarest_word(evidence: Evidence) -> Floats:
    return np.log(evidence.constituents.lowest(evidence.constituents.count) / evidence.float_count)


def _weakest_word(evidence: Evidence) -> Floats:
    """The lowest tf x idf among its words, against the best such value in the document."""
    words = evidence.constituents
    df = evidence.frequencies.word_df[words.word]
    idf = blended_idf(evidence.corpus_size[words.candidate], df, words.rarity + 1e-3)
    return _below_the_best(evidence, log(words.lowest(weigh(1 + np.log(words.count), idf))))


def _mean_of_words(evidence: Evidence, word_column: Numbers) -> Floats:
    return evidence.constituents.mean(word_column[evidence.constituents.word])


def _rarity_at(evidence: Evidence, tokens: Indices) -> Floats:
    return evidence.batch.words.rarity[evidence.batch.token_words[tokens]]


def _is_listed(evidence: Evidence) -> Numbers:
    return (evidence.batch.tokens.marks[evidence.first_token] & Mark.LISTED) * (evidence.size == 1)


def _everywhere(evidence: Evidence) -> Floats:
    """It rises above 0 once over half of the other documents have the term."""
    return (2 * evidence.share_of_corpus - 1) * np.sqrt(evidence.trust_in_corpus)


def _outer_count(evidence: Evidence) -> Floats:
    return np.log1p(np.bincount(evidence.containment.inner, minlength=len(evidence)).astype(np.float32))


MEASUREMENTS: dict[str, Measurement] = {
    # The document and the corpus
    "document_length": Measurement(lambda evidence: evidence.log_document_length, low=3.5, high=8.5, knots=5),
    "book_length": Measurement(
        lambda evidence: evidence.log_document_length, low=float(np.log(5000)), high=float(np.log(30_000))
    ),
    "title_length": Measurement(lambda evidence: evidence.title_tokens, high=20, knots=5),
    "corpus_size": Measurement(lambda evidence: evidence.trust_in_corpus),
    # How often it occurs. A relative value is beside the document's highest. The prior is the shortlist's
    # quick score. A term is `everywhere` if over half of the documents have it.
    "count": Measurement(lambda evidence: evidence.log_count, high=4.85, knots=8, trend=RISES),
    "relative_count": Measurement(
        lambda evidence: _below_the_best(evidence, evidence.log_count), low=-4, high=0, knots=7, trend=RISES
    ),
    "relative_tfidf": Measurement(
        lambda evidence: _below_the_best(evidence, evidence.log_tfidf), low=-1.8, high=0, knots=7, trend=RISES
    ),
    "tfidf_rank": Measurement(
        lambda evidence: _log_rank(evidence, evidence.log_tfidf), high=4.2, knots=7, trend=FALLS
    ),
    "prior": Measurement(
        lambda evidence: _below_the_best(evidence, evidence.prior), low=-6, high=0, knots=7, trend=RISES
    ),
    "prior_rank": Measurement(
        lambda evidence: _log_rank(evidence, evidence.prior), high=4.2, knots=7, trend=FALLS
    ),
    "recurs": Measurement(lambda evidence: log(np.maximum(evidence.df, 1)), high=3.5, knots=6),
    "everywhere": Measurement(_everywhere, trend=FALLS),
    # Where it occurs. `words_in_title` is the share of its words that the title has, and `title_covered`
    # is the share of the title that it is.
    "in_title": Measurement(lambda evidence: evidence.in_title, trend=RISES),
    "only_in_title": Measurement(lambda evidence: evidence.position < 0),
    "words_in_title": Measurement(
        lambda evidence: _mean_of_words(evidence, evidence.batch.words.title_share),
        high=255,
        knots=4,
        trend=RISES,
    ),
    "title_covered": Measurement(_title_covered, knots=5, trend=RISES),
    "in_lead": Measurement(_count("in_lead"), trend=RISES),
    "first_place": Measurement(_first_place, high=7, knots=8, trend=FALLS),
    "relative_last": Measurement(_relative_last, knots=5),
    "opens_paragraph": Measurement(_share("opens_paragraph"), knots=3),
    "in_heading": Measurement(_count("in_heading"), high=3, knots=4),
    "in_prose": Measurement(_share("in_prose"), knots=3, trend=RISES),
    # Whether it is a whole term. A phrase naturally `starts` or `ends` with it, or does both. It is stuck
    # if it keeps one neighbour.
    "whole": Measurement(_share_that_is_whole, knots=5),
    "whole_count": Measurement(
        lambda evidence: np.log1p(evidence.fact_counts["whole"]), high=3.5, knots=6, trend=RISES
    ),
    "starts": Measurement(_share("starts"), knots=4, trend=RISES),
    "ends": Measurement(_share("ends"), knots=4, trend=RISES),
    "stuck_left": Measurement(lambda evidence: evidence.stuck[0], knots=5, trend=FALLS),
    "stuck_right": Measurement(lambda evidence: evidence.stuck[1], knots=5, trend=FALLS),
    "cuts_a_name": Measurement(_cuts_a_name, knots=3, trend=FALLS),
    "quoted": Measurement(_share("quoted"), knots=4),
    "capitalised": Measurement(_share("capitalised"), knots=3),
    "named_span": Measurement(lambda evidence: evidence.is_span),
    "variant": Measurement(
        lambda evidence: evidence.variants.joined_kind[evidence.rows], classes=JOINED_KINDS
    ),
    # Its words. The commonest, rarest and weakest word are by the document's own counts. Rarity is in
    # general language. Aspect and 方向 are vague.
    "words": Measurement(lambda evidence: evidence.size, low=1, high=5, knots=5),
    "letters": Measurement(
        lambda evidence: np.log(evidence.characters) * ~evidence.is_chinese, high=3.6, knots=7
    ),
    "characters": Measurement(lambda evidence: evidence.characters * evidence.is_chinese, high=10, knots=11),
    "commonest_word": Measurement(_commonest_word, high=4, knots=6),
    "rarest_word": Measurement(_rarest_word, high=3, knots=5),
    "weakest_word": Measurement(_weakest_word, low=-2.5, high=0, knots=6),
    "rarity": Measurement(lambda evidence: evidence.rarity, low=2, high=10, knots=9),
    "first_rarity": Measurement(
        lambda evidence: _rarity_at(evidence, evidence.first_token), low=2, high=10, knots=6
    ),
    "last_rarity": Measurement(
        lambda evidence: _rarity_at(evidence, evidence.last_token), low=2, high=10, knots=6
    ),
    "vague": Measurement(
        lambda evidence: _mean_of_words(evidence, evidence.batch.words.is_vague), knots=4, trend=FALLS
    ),
    "identifier": Measurement(
        lambda evidence: evidence.constituents.mean(evidence.constituents.is_identifier()) > 0, trend=FALLS
    ),
    "listed": Measurement(_is_listed, trend=RISES),
    # How its Chinese words are built. A character is loose if it is rather a word of its own. The last
    # two count the dictionary's compounds that start with its first word, or end with its last.
    "start_looseness": Measurement(
        lambda evidence: evidence.start.of_character("start_looseness"), low=-4, knots=5
    ),
    "end_looseness": Measurement(
        lambda evidence: evidence.end.of_character("end_looseness"), low=-4, knots=5
    ),
    "noun_ending": Measurement(
        lambda evidence: evidence.end.of_character("noun_ending"), low=-2.5, high=2.5, knots=5
    ),
    "as_modifier": Measurement(lambda evidence: evidence.start.of_word("as_modifier"), high=6, knots=5),
    "as_head": Measurement(lambda evidence: evidence.end.of_word("as_head"), high=6, knots=5),
    # Its word classes
    "used_as_verb": Measurement(_share("used_as_verb"), knots=3),
    "alone": Measurement(shapes.class_if_alone, classes=shapes.CLASSES_OR_NONE),
    "first": Measurement(shapes.first_class_of_phrase, classes=shapes.CLASSES_OR_NONE),
    "last": Measurement(shapes.last_class_of_phrase, classes=shapes.CLASSES_OR_NONE),
    "inside": Measurement(shapes.breakage, classes=tuple(shapes.BREAKING_CLASSES.split())),
    "shape": Measurement(shapes.shape, classes=shapes.SHAPES),
    # Its neighbours
    "before": Measurement(
        lambda evidence: evidence.batch.tokens.word_class[evidence.first_token - 1],
        classes=shapes.CLASSES_OR_NONE,
    ),
    "after": Measurement(
        lambda evidence: evidence.batch.tokens.word_class[evidence.last_token + 1],
        classes=shapes.CLASSES_OR_NONE,
    ),
    "opens_sentence": Measurement(_share("opens_sentence"), knots=3),
    "ends_clause": Measurement(_share("ends_clause"), knots=3),
    "after_preposition": Measurement(_share("after_preposition"), knots=3),
    "after_of": Measurement(_share("after_of"), knots=3),
    "before_of": Measurement(_share("before_of"), knots=3),
    "after_verb": Measurement(_share("after_verb"), knots=3),
    "before_verb": Measurement(_share("before_verb"), knots=3),
    "beside_symbols": Measurement(_share("beside_symbols"), knots=3),
    # The candidates that hold it, and those that lie inside it. In these names, which weights files store,
    # a "whole" is a longer candidate that holds this one.
    "wholes": Measurement(_outer_count, high=2.5, knots=5),
    "best_whole": Measurement(
        lambda evidence: evidence.highest_of_outer(evidence.prior, _NO_PRIOR) - evidence.prior,
        low=-4,
        high=3,
        knots=8,
    ),
    "best_part": Measurement(
        lambda evidence: evidence.highest_of_inner(evidence.prior, _NO_PRIOR) - evidence.prior,
        low=-4,
        high=4,
        knots=9,
    ),
    "whole_share": Measurement(
        lambda evidence: evidence.highest_of_outer(evidence.float_count) / evidence.float_count,
        high=1.5,
        knots=7,
    ),
    "whole_in_title": Measurement(
        lambda evidence: evidence.highest_of_outer(evidence.in_title * evidence.float_count) > 1
    ),
}
