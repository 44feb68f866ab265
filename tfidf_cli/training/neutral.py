"""Lists the curves that make up each factor, and gives their values before any fitting."""

import numpy as np

from tfidf_cli.keyphrases.measuring.measurements import MEASUREMENTS
from tfidf_cli.keyphrases.model.confidence import PREDICTORS
from tfidf_cli.keyphrases.model.curves import Curve
from tfidf_cli.keyphrases.model.weights import FITTED, SHORTLIST, LanguageWeights, Weights
from tfidf_cli.keyphrases.overlaps import OVERLAPS
from tfidf_cli.lexicon.word_classes import classes_named

# "a*b" is a curve of two measurements. If one of them sorts candidates into classes, it comes first.
FACTORS = {
    SHORTLIST: """count relative_count in_title words_in_title first_place whole characters rarity recurs
        commonest_word rarest_word alone first last inside vague variant named_span listed everywhere
        shape*count words*document_length whole*count""",
    "standing": "prior prior_rank shape*prior",
    "title": """in_title words_in_title title_covered whole_in_title only_in_title*words
        words_in_title*first_place words_in_title*whole_count""",
    "lead": "in_lead",
    "position": "first_place relative_last opens_paragraph in_heading in_prose",
    "wholeness": """whole whole_count starts ends stuck_left stuck_right cuts_a_name quoted shape*whole
        ends*words whole*document_length""",
    "family": """whole_share best_whole best_part wholes whole_share*words best_whole*count best_part*words
        best_part*ends""",
    "length": "letters characters words*document_length words*title_length",
    "repetition": """count relative_count tfidf_rank weakest_word tfidf_rank*document_length
        book_length*relative_count""",
    "rarity": "rarity first_rarity vague shape*last_rarity rarity*corpus_size",
    "recurrence": "recurs everywhere shape*recurs relative_tfidf*recurs ends*recurs words*recurs",
    "dictionary": "listed",
    "word_class": "alone first last inside capitalised used_as_verb named_span identifier shape*title_length",
    "morphology": """start_looseness end_looseness noun_ending as_modifier as_head shape*noun_ending
        shape*as_modifier shape*as_head""",
    "context": """before after opens_sentence after_preposition after_of before_of after_verb before_verb
        beside_symbols shape*ends_clause""",
}
_ONLY_FOR = dict.fromkeys([*FACTORS["morphology"].split(), "characters"], "zh")
_KNOTS_IN_A_PAIR = 4
# Labelled data seldom has dictionary entries, boilerplate or every word class, so the curves for these start
# from assumed values and not from zero.
_ASSUMED = {"listed": 2.0, "everywhere": -3.0}
_SELDOM_ENDS_A_KEYWORD = classes_named(
    "adverb verb verb_or_noun participle adjective generic_modifier letter function "
    "zh_generic_verb zh_circumstance"
)
# Accuracy scores reward a list of near repeats, which reads badly. So tuning may not choose a multiplier
# above these for an overlapping keyword.
_MILDEST = {"fragment": 0.15, "head": 0.3, "whole": 0.6, "extension": 0.6, "reworded": 0.6, "crowding": 0.05}
OVERLAP_CHOICES = {
    name: [value for value in (1.0, 0.8, 0.6, 0.45, 0.3, 0.15, 0.05) if value <= _MILDEST.get(name, 1)]
    for name in OVERLAPS
}
# A term that lies inside a keyword but mostly occurs without it is a topic of its own. Its choices stop at
# 0.45, so that it can still be chosen.
OVERLAP_CHOICES["topic"] = [1.0, 0.8, 0.6, 0.45]
OVERLAP_CHOICES["subject"] = [1.0, 0.8]


def _flat(term: str) -> Curve:
    names = tuple(term.split("*"))
    most = _KNOTS_IN_A_PAIR if len(names) > 1 else np.inf
    knots = np.zeros(
        [
            len(measurement.classes) or int(min(measurement.knots, most))
            for measurement in map(MEASUREMENTS.__getitem__, names)
        ]
    )
    if term in _ASSUMED:
        knots[-1] = _ASSUMED[term]
    elif term == "book_length*relative_count":
        # Labelled data has no books, so this curve cannot be learnt. In a book a high count is no accident,
        # so the score grows in step with the count.
        knots[-1] = np.linspace(MEASUREMENTS["relative_count"].low, 0, len(knots[-1]))
    elif term in ("alone", "last"):
        knots[_SELDOM_ENDS_A_KEYWORD] = -0.7
    return Curve(names, knots)


def neutral_weights() -> Weights:
    overlap = np.array([OVERLAP_CHOICES[name][0] for name in OVERLAPS])
    return Weights(
        {code: LanguageWeights(_flat_factors(code), overlap, np.zeros(len(PREDICTORS))) for code in FITTED}
    )


def _flat_factors(code: str) -> dict[str, tuple[Curve, ...]]:
    """A curve that cannot apply to a language is left out, so that its documents are not measured for it."""
    return {
        name: tuple(
            curve for curve in map(_flat, terms.split()) if _ONLY_FOR.get(curve.names[-1], code) == code
        )
        for name, terms in FACTORS.items()
    }
