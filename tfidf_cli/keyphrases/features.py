"""Step 1: the feature matrix that scoring and training share, measurements x candidates.

Each measurement is held as a small whole number, its level, so that a curve is one look-up.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from tfidf_cli.analysis import record_format
from tfidf_cli.analysis.word_classes import KINDS, Kind, among
from tfidf_cli.arrays import Array, highest_by
from tfidf_cli.keyphrases.evidence import BREAKING, IS_NAME, Evidence, log
from tfidf_cli.keyphrases.names import is_identifier
from tfidf_cli.keyphrases.occurrences import FACTS

LEVELS = 32
_CELLS_AT_ONCE = 50_000  # few enough to stay in the processor's cache
RISES, FALLS = 1, -1


@dataclass(frozen=True)
class Measurement:
    """A number, which is clipped to its range; or one of some `classes`."""

    of: Callable[[Evidence], Array]
    low: float = 0
    high: float = 1
    knots: int = 2  # the points of its curve, evenly spaced
    trend: int = 0  # a slope that a reader would find absurd is ruled out, whatever the data
    classes: tuple[str, ...] = ()
    relative: bool = False  # it depends on which other candidates are measured

    @property
    def levels(self) -> int:
        return len(self.classes) or LEVELS

    @property
    def scale(self) -> float:
        return 1 if self.classes else (LEVELS - 1) / (self.high - self.low)


class FeatureMatrix:
    """Measures candidates, as (measurements, candidates) levels. `names` are those of its rows.

    It takes over what it can from an `earlier` matrix, which has measured these candidates among others.
    """

    def __init__(self, measurements: Mapping[str, Measurement], earlier: Sequence[str] = ()) -> None:
        known = [name for name, own in measurements.items() if name in earlier and not own.relative]
        new = {name: own for name, own in measurements.items() if name not in known}
        classes = {name: own.of for name, own in new.items() if own.classes}
        numbers = {name: own for name, own in new.items() if not own.classes}
        self.names = [*numbers, *classes, *known]
        self._numbers, self._classes = [own.of for own in numbers.values()], list(classes.values())
        self._known = np.array([earlier.index(name) for name in known], np.intp)
        rows = [(own.scale, 0.5 - own.low * own.scale) for own in numbers.values()]
        self._scales, self._shifts = np.array(rows, np.float32).reshape(-1, 2).T[:, :, None]

    def of(self, evidence: Evidence, earlier: Array | None = None) -> Array:
        levels, numbers = np.empty((len(self.names), len(evidence)), np.uint8), len(self._numbers)
        step = max(_CELLS_AT_ONCE // max(len(evidence), 1), 1)
        for first in range(0, numbers, step):
            some = slice(first, min(first + step, numbers))
            values = np.array([measure(evidence) for measure in self._numbers[some]], np.float32)
            values *= self._scales[some]
            values += self._shifts[some]
            levels[some] = values.clip(0, LEVELS - 1, out=values)
        for row, measure in enumerate(self._classes, numbers):
            levels[row] = measure(evidence)
        if earlier is not None:
            levels[numbers + len(self._classes) :] = earlier.take(evidence.among, axis=1)[self._known]
        return levels


_CLASSES = (*KINDS, "none")
_NONE = len(KINDS)
_SHAPES = {
    "other": (),
    "noun": (Kind.NOUN, Kind.UNLISTED, Kind.ZH_NOUN),
    "plural": (Kind.PLURAL,),
    "action": (Kind.GERUND, Kind.VERB_OR_NOUN, Kind.ZH_VERBAL_NOUN, Kind.ZH_VERB),
    "name": (Kind.NAME, Kind.ZH_NAME),
    "person": (Kind.ZH_PERSON,),
    "place": (Kind.ZH_PLACE,),
    "acronym": (Kind.ACRONYM, Kind.LATIN),
    "new_word": (Kind.ZH_NEW_WORD,),
}
_SHAPE = np.argmax([among(*kinds)[np.arange(len(KINDS))] for kinds in _SHAPES.values()], axis=0)
_SHAPE_NAMES = (*_SHAPES, "other_phrase", "noun_phrase", "action_phrase", "name_phrase", "name_and_noun")
# A phrase goes by its last word.
_PHRASE_SHAPE = np.array(
    [_SHAPE_NAMES.index(f"{s if s in ('other', 'action') else 'noun'}_phrase") for s in _SHAPES]
)
# What follows from the kinds at a candidate's edges is looked up by `Evidence.edges`.
_IS_PHRASE, _FIRST, _LAST = np.indices((2, len(KINDS), len(KINDS))).reshape(3, -1)
_NAME_SHAPE = np.where(IS_NAME[_LAST], *map(_SHAPE_NAMES.index, ("name_phrase", "name_and_noun")))
_SHAPE_BY_EDGES = np.where(
    _IS_PHRASE,
    np.where(IS_NAME[_FIRST] & (_SHAPE[_LAST] > 0), _NAME_SHAPE, _PHRASE_SHAPE[_SHAPE[_LAST]]),
    _SHAPE[_LAST],
)
_STARTS_A_NAME, _ENDS_A_NAME = _FIRST == Kind.NAME, _LAST == Kind.NAME
_CUTTING_FACT = np.where(
    _STARTS_A_NAME, np.where(_ENDS_A_NAME, FACTS["beside_name"], FACTS["after_name"]), FACTS["before_name"]
)
_MAY_CUT_A_NAME = _STARTS_A_NAME | _ENDS_A_NAME


def _by_edges(table: Array) -> Callable[[Evidence], Array]:
    table = table.astype(np.uint8)
    return lambda e: table[e.edges]


def _share(fact: str) -> Callable[[Evidence], Array]:
    return lambda e: e.share(fact)


def _cuts_a_name(e: Evidence) -> Array:
    return e.shares[_CUTTING_FACT[e.edges], np.arange(len(e))] * _MAY_CUT_A_NAME[e.edges]


def _place_in_title(e: Evidence) -> Array:
    if not np.count_nonzero(e.in_title):
        return e.in_title
    found, at = e.occurrences, e.occurrences.where("in_title")
    places = found.places[at]
    ends = e.body_start[places]
    opens, closes = found.firsts[at] + e.body[places] - ends <= 1, ends - found.lasts[at] <= 3
    return highest_by(places, 1 + closes + 2 * opens, len(e))


def _relative_last(e: Evidence) -> Array:
    last = highest_by(e.occurrences.places, e.occurrences.firsts, len(e))
    return (last - e.body_start).astype(np.float32) / e.body_size


def _rank(e: Evidence, values: Array) -> Array:
    ranks = np.empty(len(e), np.float32)
    ranks[(e.document * 1000.0 - values).argsort(kind="stable")] = e.place  # the values are logarithms
    return np.log1p(ranks)


def _relative(e: Evidence, logs: Array) -> Array:
    return logs - e.highest(logs)


def _name_density(e: Evidence) -> Array:
    strength = np.exp(e.relative_prior)
    return e.total(strength * IS_NAME[e.last_kind]) / e.total(strength)


def _family_count(e: Evidence) -> Array:
    """Its count, with the longer words that hold it."""
    pairs = e.containment
    return e.count + e.sum_over_wholes((e.times * (e.size == 1))[pairs.whole] * ~pairs.aligned)


M, Relative = Measurement, partial(Measurement, relative=True)
MEASUREMENTS: dict[str, Measurement] = {
    "document_length": M(lambda e: e.log_length, 3.5, 8.5, 5),
    "title_length": M(lambda e: e.body, 0, 20, 5),
    "corpus_size": M(lambda e: e.trust),
    "name_density": Relative(_name_density, 0, 0.8, 4),
    "book_length": M(lambda e: e.log_length, float(np.log(5000)), float(np.log(30_000))),
    "count": M(lambda e: e.log_count, 0, 4.85, 8, RISES),
    "relative_count": Relative(lambda e: _relative(e, e.log_count), -4, 0, 7, RISES),
    "relative_tfidf": Relative(lambda e: _relative(e, e.log_tfidf), -1.8, 0, 7, RISES),
    "tfidf_rank": Relative(lambda e: _rank(e, e.log_tfidf), 0, 4.2, 7, FALLS),
    "prior": Relative(lambda e: e.relative_prior, -6, 0, 7, RISES),
    "prior_rank": Relative(lambda e: _rank(e, e.prior), 0, 4.2, 7, FALLS),
    "family_count": Relative(lambda e: log(_family_count(e) / e.count), 0, 2, 4),
    "in_title": M(lambda e: e.in_title, trend=RISES),
    "only_in_title": M(lambda e: e.position < 0),
    "words_in_title": M(lambda e: e.mean_of_words(e.of_words("title_share")), 0, 255, 4, RISES),
    "title_covered": M(
        lambda e: e.in_title * e.characters / e.spread(np.maximum(e.batch.header["title_length"], 1.0)),
        0,
        1,
        5,
        RISES,
    ),
    "place_in_title": M(_place_in_title, classes=("none", "middle", "end", "start", "whole")),
    "in_lead": M(lambda e: e.sum("in_lead"), trend=RISES),
    "first_place": M(lambda e: np.log(e.as_in_an_article(np.maximum(e.position, 0) + 1)), 0, 7, 8, FALLS),
    "relative_first": M(lambda e: e.position / e.body_size, 0, 1, 5),
    "relative_last": M(_relative_last, 0, 1, 5),
    "opens_paragraph": M(_share("opens_paragraph"), 0, 1, 3),
    "in_heading": M(lambda e: e.sum("in_heading"), 0, 3, 4),
    "in_prose": M(_share("in_prose"), 0, 1, 3, RISES),
    "whole": M(lambda e: e.count_of("whole") / e.count, 0, 1, 5),
    "whole_count": M(lambda e: np.log1p(e.sum("whole")), 0, 3.5, 6, RISES),
    "starts": M(_share("starts"), 0, 1, 4, RISES),
    "ends": M(_share("ends"), 0, 1, 4, RISES),
    "stuck_left": M(lambda e: e.stuck[0], 0, 1, 5, FALLS),
    "stuck_right": M(lambda e: e.stuck[1], 0, 1, 5, FALLS),
    "cuts_a_name": M(_cuts_a_name, 0, 1, 3, FALLS),
    "quoted": M(_share("quoted"), 0, 1, 4),
    "capitalised": M(_share("capitalised"), 0, 1, 3),
    "named_span": M(lambda e: e.is_span),
    "variant": M(lambda e: e.variants.joined[e.rows], classes=("none", "name", "acronym")),
    "words": M(lambda e: e.size, 1, 5, 5),
    "letters": M(lambda e: np.log(e.characters) * ~e.is_chinese, 0, 3.6, 7),
    "characters": M(lambda e: e.characters * e.is_chinese, 0, 10, 11),
    "commonest_word": M(lambda e: np.log(e.over_words(np.maximum, e.word_counts) / e.times), 0, 4, 6),
    "rarest_word": M(lambda e: np.log(e.over_words(np.minimum, e.word_counts) / e.times), 0, 3, 5),
    "weakest_word": Relative(
        lambda e: _relative(e, log(e.over_words(np.minimum, e.word_weights))), -2.5, 0, 6
    ),
    "rarity": M(lambda e: e.rarest, 2, 10, 9),
    "mean_rarity": M(lambda e: e.mean_of_words(e.word_rarities), 2, 10, 6),
    "last_rarity": M(lambda e: e.of_word_at(e.last, "rarity"), 2, 10, 6),
    "first_rarity": M(lambda e: e.of_word_at(e.token, "rarity"), 2, 10, 6),
    "vague": M(lambda e: e.mean_of_words(e.of_words("vague")), 0, 1, 4, FALLS),
    "identifier": M(lambda e: e.mean_of_words(is_identifier(e.batch)[e.words]) > 0, trend=FALLS),
    "used_as_verb": M(_share("used_as_verb"), 0, 1, 3),
    "recurs": M(lambda e: log(np.maximum(e.df, 1)), 0, 3.5, 6),
    "everywhere": M(lambda e: (2 * e.corpus_share - 1) * np.sqrt(e.trust), trend=FALLS),
    "listed": M(
        lambda e: (e.batch.tokens["marks"][e.token] & record_format.LISTED) * (e.size == 1), trend=RISES
    ),
    "alone": M(_by_edges(np.where(_IS_PHRASE, _NONE, _FIRST)), classes=_CLASSES),
    "first": M(_by_edges(np.where(_IS_PHRASE, _FIRST, _NONE)), classes=_CLASSES),
    "last": M(_by_edges(np.where(_IS_PHRASE, _LAST, _NONE)), classes=_CLASSES),
    "inside": M(lambda e: e.breaks_inside, classes=("none", *(KINDS[kind] for kind in BREAKING))),
    "shape": M(_by_edges(_SHAPE_BY_EDGES), classes=_SHAPE_NAMES),
    "before": M(lambda e: e.batch.tokens["kind"][e.token - 1], classes=_CLASSES),
    "after": M(lambda e: e.batch.tokens["kind"][1:][e.last], classes=_CLASSES),
    "opens_sentence": M(_share("opens_sentence"), 0, 1, 3),
    "ends_clause": M(_share("ends_clause"), 0, 1, 3),
    "after_preposition": M(_share("after_preposition"), 0, 1, 3),
    "after_of": M(_share("after_of"), 0, 1, 3),
    "before_of": M(_share("before_of"), 0, 1, 3),
    "after_verb": M(_share("after_verb"), 0, 1, 3),
    "before_verb": M(_share("before_verb"), 0, 1, 3),
    "before_be": M(lambda e: e.sum("before_be")),
    "beside_symbols": M(_share("beside_symbols"), 0, 1, 3),
    "wholes": Relative(lambda e: np.log1p(e.sum_over_wholes().astype(np.float32)), 0, 2.5, 5),
    "best_whole": Relative(lambda e: e.best_of_wholes(e.prior, -99) - e.prior, -4, 3, 8),
    "best_part": Relative(lambda e: e.best_of_parts(e.prior, -99) - e.prior, -4, 4, 9),
    "whole_share": Relative(lambda e: e.best_of_wholes(e.times) / e.times, 0, 1.5, 7),
    "whole_in_title": Relative(lambda e: e.best_of_wholes(e.in_title * e.times) > 1),
}
