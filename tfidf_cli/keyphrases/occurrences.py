"""Where candidates occur, and what stands around them there."""

from collections.abc import Iterable

import numpy as np

from tfidf_cli.analysis import record_format
from tfidf_cli.analysis.records import Batch
from tfidf_cli.analysis.word_classes import ENDS_SENTENCE, KINDS, Drop, Kind, among
from tfidf_cli.arrays import Array, highest_by, tallied, where_true
from tfidf_cli.keyphrases.lazy import lazy

# A phrase beside one of these is still whole: "novel [routing protocol]", [路由协议]研究.
_LOOSE_ON_THE_LEFT = among(Kind.GENERIC_MODIFIER, Kind.ZH_GENERIC_VERB, Kind.ZH_GENERIC_NOUN)
_LOOSE_ON_THE_RIGHT = _LOOSE_ON_THE_LEFT | among(Kind.PARTICIPLE, Kind.ADJECTIVE)
_VERBS = among(
    *(Kind.VERB, Kind.BE, Kind.AUXILIARY, Kind.ADVERB),
    *(Kind.ZH_VERB, Kind.ZH_GENERIC_VERB, Kind.ZH_VERB_CHARACTER),
)
_CODE = among(Kind.SYMBOL, Kind.NUMBER)
_SIDES = 2 * len(KINDS)  # a side is twice the neighbour's kind, plus 1 if a phrase may run on into it


def _facts_of_sides() -> dict[str, Array]:
    """Each is (left side, right side), or broadcasts to that."""
    right, joins_right = np.divmod(np.arange(_SIDES), 2)
    left, joins_left = right[:, None], joins_right[:, None]
    starts = (joins_left == 0) | _LOOSE_ON_THE_LEFT[left]
    ends = (joins_right == 0) | _LOOSE_ON_THE_RIGHT[right]
    return {
        "starts": starts,
        "ends": ends,
        "whole": starts & ends,
        "quoted": (left == Kind.OPENING) & (right == Kind.CLOSING),
        "opens_sentence": ENDS_SENTENCE[left],
        "ends_clause": right <= Kind.COMMA,
        "after_preposition": among(Kind.PREPOSITION, Kind.TO)[left],
        "after_of": left == Kind.OF,
        "before_of": right == Kind.OF,
        "after_verb": _VERBS[left],
        "before_verb": _VERBS[right],
        "before_be": right == Kind.BE,
        "beside_symbols": _CODE[left] | _CODE[right],
        "after_name": left == Kind.NAME,
        "before_name": right == Kind.NAME,
        "beside_name": (left == Kind.NAME) | (right == Kind.NAME),
    }


_OF_SIDES = _facts_of_sides()
_OF_MARKS = {  # of the first token
    "in_title": record_format.IN_TITLE,
    "in_lead": record_format.IN_LEAD,
    "opens_paragraph": record_format.OPENS_PARAGRAPH,
    "in_heading": record_format.IN_HEADING,
    "in_prose": record_format.IN_PROSE,
    "capitalised": record_format.CAPITAL,
}
FACTS = {name: bit for bit, name in enumerate((*_OF_SIDES, *_OF_MARKS, "used_as_verb"))}
_FLAGS = np.dtype("<u4")
_BITS = {name: np.array(1 << bit, _FLAGS) for name, bit in FACTS.items()}


def _as_flags(facts: Iterable[tuple[str, Array]]) -> Array:
    return np.ravel(sum(holds * _BITS[name] for name, holds in facts))


_BY_SIDES = _as_flags(_OF_SIDES.items())
_MARKS = np.arange(2 * max(_OF_MARKS.values()))
_BY_MARKS = _as_flags((name, _MARKS & mark > 0) for name, mark in _OF_MARKS.items())


class Occurrences:
    """Those of `size` candidates, in no order. Each has its candidate's place, a first token and a last.

    One whose place is `size` belongs to no candidate.
    """

    def __init__(self, batch: Batch, size: int, places: Array, firsts: Array, lasts: Array) -> None:
        self._batch, self._size, self.places, self.firsts, self.lasts = batch, size, places, firsts, lasts

    def of(self, rows: Array) -> "Occurrences":
        """Those of some of the candidates."""
        places = np.zeros(self._size + 1, np.intp)
        places[rows] = np.arange(1, len(rows) + 1)
        places = places[self.places]
        at = where_true(places.astype(bool))
        some = Occurrences(self._batch, len(rows), places[at] - 1, self.firsts[at], self.lasts[at])
        if "_flags" in vars(self):
            vars(some).update(_flags=self._flags[at], _joins=self._joins)
        return some

    @lazy
    def _joins(self) -> Array:
        """By token."""
        return (self._batch.tokens["marks"] & record_format.JOINS).astype(bool)

    @lazy
    def _flags(self) -> Array:
        """By occurrence: a bit for each of FACTS."""
        tokens, joins = self._batch.tokens, self._joins.view(np.uint8)
        kinds = tokens["kind"] + tokens["kind"]
        left, right = (kinds + joins)[self.firsts - 1], (kinds[1:] + joins[:-1])[self.lasts]
        flags = _BY_SIDES.take(left * np.uint16(_SIDES) + right)
        flags |= _BY_MARKS.take(tokens["marks"][self.firsts] & (len(_MARKS) - 1))
        flags |= (tokens["drop"][self.firsts] == Drop.PART_OF_SPEECH) * _BITS["used_as_verb"]
        return flags

    def where(self, fact: str) -> Array:
        """The occurrences of which a fact holds."""
        return where_true((self._flags & _BITS[fact]).astype(bool))

    def count(self, fact: str) -> Array:
        """By candidate: of how many occurrences it holds."""
        return np.bincount(self.places[self.where(fact)], minlength=self._size)[: self._size]

    def counts(self, most: int) -> Array:
        """(FACTS, candidates): `count` of them all. No candidate occurs over `most` times.

        Each fact has a counter just wide enough, so that one 64-bit addition serves several.
        """
        counter = np.min_scalar_type(most)
        bits = np.unpackbits(self._flags.astype(_FLAGS, copy=False).view(np.uint8), bitorder="little")
        packed = bits.astype(counter, copy=False).reshape(-1, 8 * _FLAGS.itemsize).view(np.uint64)
        sums = np.zeros((self._size + 1, -(-len(FACTS) * counter.itemsize // 8)), np.uint64)
        for total, column in zip(sums.T, packed.T, strict=False):
            np.add.at(total, self.places, column)
        return sums.view(counter)[:-1, : len(FACTS)].T.astype(np.float32, order="C")

    def stuck(self) -> Array:
        """(left and right, candidates): the most occurrences, at least 1, that run on into one same word."""
        before, size = self.firsts - 1, self._size + 1
        joined = where_true(self._joins[np.concatenate((before, self.lasts))])
        words = self._batch.token_words[np.concatenate((before, self.lasts + 1))[joined]]
        sides = np.concatenate((self.places, self.places + size))[joined]
        pairs, counts = tallied((sides << 32) + words)
        return highest_by(pairs >> 32, counts, 2 * size, 1).reshape(2, size)[:, :-1]
