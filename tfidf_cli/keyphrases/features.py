"""Step 1: the feature matrix that scoring and training share, measurements x candidates.

Each measurement is held as a small whole number, its level, so that a curve is one look-up.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from tfidf_cli.analysis import record_format as marks
from tfidf_cli.analysis.word_classes import ENDS_SENTENCE, KINDS, Drop, Kind, among
from tfidf_cli.arrays import Array, highest_by
from tfidf_cli.keyphrases.evidence import BREAKING, IS_NAME, Evidence, log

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

    @property
    def levels(self) -> int:
        return len(self.classes) or LEVELS

    @property
    def scale(self) -> float:
        return 1 if self.classes else (LEVELS - 1) / (self.high - self.low)


class FeatureMatrix:
    """Measures candidates, as (measurements, candidates) levels."""

    def __init__(self, measurements: Mapping[str, Measurement]) -> None:
        self.names, self._measurements = list(measurements), list(measurements.values())
        rows = [(own.scale, 0.5 - own.low * own.scale, own.levels - 1) for own in self._measurements]
        self._scales, self._shifts, self._highest = np.array(rows, np.float32).reshape(-1, 3).T[:, :, None]

    def of(self, evidence: Evidence) -> Array:
        levels = np.empty((len(self.names), len(evidence)), np.uint8)
        step = max(_CELLS_AT_ONCE // max(len(evidence), 1), 1)
        for first in range(0, len(levels), step):
            some = slice(first, first + step)
            values = np.array([own.of(evidence) for own in self._measurements[some]], np.float32)
            values *= self._scales[some]
            values += self._shifts[some]
            levels[some] = np.minimum(np.maximum(values, 0, out=values), self._highest[some], out=values)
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
_OBJECT_OF = among(Kind.PREPOSITION, Kind.TO)
_VERBS = among(
    Kind.VERB,
    Kind.BE,
    Kind.AUXILIARY,
    Kind.ZH_VERB,
    Kind.ZH_GENERIC_VERB,
    Kind.ZH_VERB_CHARACTER,
    Kind.ADVERB,
)
_CODE = among(Kind.SYMBOL, Kind.NUMBER)


def _shape(e: Evidence) -> Array:
    last = _SHAPE[e.last_kind]
    named = np.where(
        IS_NAME[e.last_kind], _SHAPE_NAMES.index("name_phrase"), _SHAPE_NAMES.index("name_and_noun")
    )
    return np.where(
        e.size == 1, last, np.where(IS_NAME[e.first_kind] & (last > 0), named, _PHRASE_SHAPE[last])
    )


def _cuts_a_name(e: Evidence) -> Array:
    places = e.occurrences[0]
    at_start = (e.first_kind[places] == Kind.NAME) & (e.left == Kind.NAME)
    return e.share(at_start | ((e.last_kind[places] == Kind.NAME) & (e.right == Kind.NAME)))


def _place_in_title(e: Evidence) -> Array:
    places, firsts, lasts = e.occurrences
    titled = e.marks[firsts] & marks.IN_TITLE > 0
    starts = e.batch.tokens.bounds[e.document][places]
    opens, closes = firsts - starts <= 1, starts + e.body[places] - lasts <= 3
    return highest_by(places, titled * (1 + closes + 2 * opens), len(e))


def _rank(e: Evidence, values: Array) -> Array:
    order = (e.document * 1000.0 - values).argsort(kind="stable")  # the values are logarithms
    ranks = np.empty(len(e), np.float32)
    ranks[order] = np.arange(len(e)) - e.bounds[e.document] + 1
    return np.log(ranks)


def _relative(e: Evidence, logs: Array) -> Array:
    return logs - e.highest(logs)


def _family_count(e: Evidence) -> Array:
    """Its count, with the longer words that hold it."""
    pairs = e.containment
    return e.count + e.sum_over_wholes((~pairs.aligned & (e.size[pairs.whole] == 1)) * e.count[pairs.whole])


M = Measurement
MEASUREMENTS: dict[str, Measurement] = {
    "document_length": M(lambda e: log(e.length + 1), 3.5, 8.5, 5),
    "title_length": M(lambda e: e.body, 0, 20, 5),
    "corpus_size": M(lambda e: e.trust),
    "name_density": M(lambda e: e.total(e.strength * IS_NAME[e.last_kind]) / e.total(e.strength), 0, 0.8, 4),
    "book_length": M(lambda e: log(e.length + 1), float(np.log(5000)), float(np.log(30_000))),
    "count": M(lambda e: e.log_count, 0, 4.85, 8, RISES),
    "relative_count": M(lambda e: _relative(e, e.log_count), -4, 0, 7, RISES),
    "relative_tfidf": M(lambda e: _relative(e, e.log_tfidf), -1.8, 0, 7, RISES),
    "tfidf_rank": M(lambda e: _rank(e, e.log_tfidf), 0, 4.2, 7, FALLS),
    "prior": M(lambda e: _relative(e, e.prior), -6, 0, 7, RISES),
    "prior_rank": M(lambda e: _rank(e, e.prior), 0, 4.2, 7, FALLS),
    "family_count": M(lambda e: log(_family_count(e) / e.count), 0, 2, 4),
    "in_title": M(lambda e: e.in_title, trend=RISES),
    "only_in_title": M(lambda e: e.position < 0),
    "words_in_title": M(lambda e: e.mean_of_words(e.batch.words["title_share"]), 0, 255, 4, RISES),
    "title_covered": M(
        lambda e: e.in_title * e.characters / np.maximum(e.batch.header["title_length"][e.document], 1),
        0,
        1,
        5,
        RISES,
    ),
    "place_in_title": M(_place_in_title, classes=("none", "middle", "end", "start", "whole")),
    "in_lead": M(lambda e: e.marked(marks.IN_LEAD) > 0, trend=RISES),
    "first_place": M(lambda e: np.log(e.as_in_an_article(np.maximum(e.position, 0) + 1)), 0, 7, 8, FALLS),
    "relative_first": M(lambda e: e.position / e.body_size, 0, 1, 5),
    "relative_last": M(lambda e: highest_by(e.occurrences[0], e.relative_places, len(e)), 0, 1, 5),
    "opens_paragraph": M(lambda e: e.marked(marks.OPENS_PARAGRAPH) / e.count, 0, 1, 3),
    "in_heading": M(lambda e: e.marked(marks.IN_HEADING), 0, 3, 4),
    "in_prose": M(lambda e: e.marked(marks.IN_PROSE) / e.count, 0, 1, 3, RISES),
    "whole": M(lambda e: e.share(e.starts & e.ends), 0, 1, 5),
    "whole_count": M(lambda e: np.log1p(e.sum(e.starts & e.ends)), 0, 3.5, 6, RISES),
    "starts": M(lambda e: e.share(e.starts), 0, 1, 4, RISES),
    "ends": M(lambda e: e.share(e.ends), 0, 1, 4, RISES),
    "stuck_left": M(lambda e: e.stuck(-1), 0, 1, 5, FALLS),
    "stuck_right": M(lambda e: e.stuck(1), 0, 1, 5, FALLS),
    "cuts_a_name": M(_cuts_a_name, 0, 1, 3, FALLS),
    "quoted": M(lambda e: e.share((e.left == Kind.OPENING) & (e.right == Kind.CLOSING)), 0, 1, 4),
    "capitalised": M(lambda e: e.marked(marks.CAPITAL) / e.count, 0, 1, 3),
    "named_span": M(lambda e: e.is_span),
    "variant": M(lambda e: e.variants.joined[e.rows], classes=("none", "name", "acronym")),
    "words": M(lambda e: e.size, 1, 5, 5),
    "letters": M(lambda e: log(e.characters) * ~e.is_chinese, 0, 3.6, 7),
    "characters": M(lambda e: e.characters * e.is_chinese, 0, 10, 11),
    "commonest_word": M(lambda e: log(e.over_words(np.maximum, e.batch.words["count"]) / e.count), 0, 4, 6),
    "rarest_word": M(lambda e: log(e.over_words(np.minimum, e.batch.words["count"]) / e.count), 0, 3, 5),
    "weakest_word": M(lambda e: _relative(e, log(e.over_words(np.minimum, e.word_weights))), -2.5, 0, 6),
    "rarity": M(lambda e: e.rarest, 2, 10, 9),
    "mean_rarity": M(lambda e: e.mean_of_words(e.batch.words["rarity"]), 2, 10, 6),
    "last_rarity": M(lambda e: e.of_last_word(e.batch.words["rarity"]), 2, 10, 6),
    "first_rarity": M(lambda e: e.of_first_word(e.batch.words["rarity"]), 2, 10, 6),
    "vague": M(lambda e: e.mean_of_words(e.batch.words["vague"]), 0, 1, 4, FALLS),
    "identifier": M(lambda e: e.over_words(np.maximum, e.variants.names.is_identifier), trend=FALLS),
    "used_as_verb": M(
        lambda e: e.share(e.batch.tokens["drop"][e.occurrences[1]] == Drop.PART_OF_SPEECH), 0, 1, 3
    ),
    "recurs": M(lambda e: log(np.maximum(e.df, 1)), 0, 3.5, 6),
    "everywhere": M(lambda e: np.maximum(2 * e.corpus_share - 1, 0) * np.sqrt(e.trust), trend=FALLS),
    "listed": M(lambda e: (e.marks[e.token] & marks.LISTED > 0) & (e.size == 1), trend=RISES),
    "alone": M(lambda e: np.where(e.size == 1, e.first_kind, _NONE), classes=_CLASSES),
    "first": M(lambda e: np.where(e.size > 1, e.first_kind, _NONE), classes=_CLASSES),
    "last": M(lambda e: np.where(e.size > 1, e.last_kind, _NONE), classes=_CLASSES),
    "inside": M(lambda e: e.breaks_inside, classes=("none", *(KINDS[kind] for kind in BREAKING))),
    "shape": M(_shape, classes=_SHAPE_NAMES),
    "before": M(lambda e: e.kinds[e.token - 1], classes=_CLASSES),
    "after": M(lambda e: e.kinds[e.token + e.size], classes=_CLASSES),
    "opens_sentence": M(lambda e: e.share(ENDS_SENTENCE[e.left]), 0, 1, 3),
    "ends_clause": M(lambda e: e.share(e.right <= Kind.COMMA), 0, 1, 3),
    "after_preposition": M(lambda e: e.share(_OBJECT_OF[e.left]), 0, 1, 3),
    "after_of": M(lambda e: e.share(e.left == Kind.OF), 0, 1, 3),
    "before_of": M(lambda e: e.share(e.right == Kind.OF), 0, 1, 3),
    "after_verb": M(lambda e: e.share(_VERBS[e.left]), 0, 1, 3),
    "before_verb": M(lambda e: e.share(_VERBS[e.right]), 0, 1, 3),
    "before_be": M(lambda e: e.sum(e.right == Kind.BE) > 0),
    "beside_symbols": M(lambda e: e.share(_CODE[e.left] | _CODE[e.right]), 0, 1, 3),
    "wholes": M(lambda e: np.log1p(e.sum_over_wholes(np.ones(len(e.containment.part)))), 0, 2.5, 5),
    "best_whole": M(lambda e: e.best_of_wholes(e.prior, -99) - e.prior, -4, 3, 8),
    "best_part": M(lambda e: e.best_of_parts(e.prior, -99) - e.prior, -4, 4, 9),
    "whole_share": M(lambda e: e.best_of_wholes(e.count) / e.count, 0, 1.5, 7),
    "whole_in_title": M(lambda e: e.best_of_wholes(e.in_title * e.count) > 1),
}
