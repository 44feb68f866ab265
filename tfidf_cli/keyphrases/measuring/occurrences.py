"""Where candidates occur, and what stands around them there."""

from functools import cached_property

import numpy as np

from tfidf_cli.analysis.batch import Batch
from tfidf_cli.analysis.tables import Mark
from tfidf_cli.analysis.tokenizing.drop_reasons import DropReason
from tfidf_cli.arrays import Booleans, Floats, Indices, Integers, highest_by, tallied, where_true
from tfidf_cli.lexicon.word_classes import CLASS_NAMES, ENDS_SENTENCE, ClassSet, WordClass

# A phrase beside one of these words is still whole, as in "novel routing protocol" and 路由协议研究.
_LOOSE_ON_THE_LEFT = ClassSet("generic_modifier zh_generic_verb zh_generic_noun")
_LOOSE_ON_THE_RIGHT = _LOOSE_ON_THE_LEFT | ClassSet("participle adjective")
_VERBS = ClassSet("verb be auxiliary adverb zh_verb zh_generic_verb zh_verb_character")
_SYMBOLS = ClassSet("symbol number")
# A neighbour is described by one number: twice its class, plus 1 if a phrase may run on into it.
_NEIGHBOUR_CASES = 2 * len(CLASS_NAMES)


def _facts_of_neighbours() -> dict[str, Booleans]:
    """Whether each fact holds, for every left neighbour (the rows) and every right one (the columns)."""
    right, joins_right = np.divmod(np.arange(_NEIGHBOUR_CASES), 2)
    left, joins_left = right[:, None], joins_right[:, None]
    starts = (joins_left == 0) | _LOOSE_ON_THE_LEFT.has(left)
    ends = (joins_right == 0) | _LOOSE_ON_THE_RIGHT.has(right)
    return {
        "starts": starts,
        "ends": ends,
        "whole": starts & ends,
        "quoted": (left == WordClass.OPENING) & (right == WordClass.CLOSING),
        "opens_sentence": ENDS_SENTENCE.has(left),
        "ends_clause": right <= WordClass.COMMA,
        "after_preposition": ClassSet("preposition to").has(left),
        "after_of": left == WordClass.OF,
        "before_of": right == WordClass.OF,
        "after_verb": _VERBS.has(left),
        "before_verb": _VERBS.has(right),
        "before_be": right == WordClass.BE,
        "beside_symbols": _SYMBOLS.has(left) | _SYMBOLS.has(right),
        "after_name": left == WordClass.NAME,
        "before_name": right == WordClass.NAME,
        "beside_name": (left == WordClass.NAME) | (right == WordClass.NAME),
    }


_NEIGHBOUR_FACTS = _facts_of_neighbours()
# These facts hold where an occurrence's first token has the mark.
_MARK_FACTS = {
    "in_title": Mark.IN_TITLE,
    "in_lead": Mark.IN_LEAD,
    "opens_paragraph": Mark.OPENS_PARAGRAPH,
    "in_heading": Mark.IN_HEADING,
    "in_prose": Mark.IN_PROSE,
    "capitalised": Mark.CAPITAL,
}
# A fact is something that holds of an occurrence or does not. Each has one bit of a number.
FACTS = {
    name: np.uint32(1 << bit) for bit, name in enumerate((*_NEIGHBOUR_FACTS, *_MARK_FACTS, "used_as_verb"))
}
_ALL_MARKS = np.arange(2 * Mark.USUAL_SPELLING)
_BITS_BY_NEIGHBOURS = np.ravel(sum(holds * FACTS[name] for name, holds in _NEIGHBOUR_FACTS.items()))
_BITS_BY_MARKS = np.ravel(sum((_ALL_MARKS & mark > 0) * FACTS[name] for name, mark in _MARK_FACTS.items()))


class Occurrences:
    """The occurrences of some candidates, in no order.

    `candidate`, `first` and `last` have a value for each.
    """

    def __init__(
        self, batch: Batch, candidate_count: int, candidate: Indices, first: Indices, last: Indices
    ) -> None:
        self._batch, self._candidate_count = batch, candidate_count
        self.candidate = candidate  # This is a position among those candidates.
        self.first, self.last = first, last  # These are tokens.

    def of(self, candidates: Indices) -> "Occurrences":
        """The occurrences of some of the candidates, which are numbered anew in the order given."""
        numbers = np.full(self._candidate_count, -1)
        numbers[candidates] = np.arange(len(candidates))
        candidate = numbers[self.candidate]
        kept = where_true(candidate >= 0)
        return Occurrences(self._batch, len(candidates), candidate[kept], self.first[kept], self.last[kept])

    @cached_property
    def _facts(self) -> Integers:
        """For each occurrence, the bits of the facts that hold of it."""
        tokens = self._batch.tokens
        joins_next, doubled = tokens.has(Mark.JOINS_NEXT), tokens.word_class * np.uint8(2)
        left, right = (doubled + joins_next)[self.first - 1], (doubled[1:] + joins_next[:-1])[self.last]
        facts = _BITS_BY_NEIGHBOURS.take(left * np.uint16(_NEIGHBOUR_CASES) + right)
        facts |= _BITS_BY_MARKS.take(tokens.marks[self.first])
        return facts | (tokens.drop_reason[self.first] == DropReason.PART_OF_SPEECH) * FACTS["used_as_verb"]

    def where(self, fact: str) -> Indices:
        """The occurrences of which the fact holds."""
        return where_true(self._facts & FACTS[fact] != 0)

    def count(self, fact: str) -> Floats:
        """For each candidate, of how many of its occurrences the fact holds."""
        return np.bincount(self.candidate[self.where(fact)], minlength=self._candidate_count).astype(
            np.float32
        )

    def counts(self) -> dict[str, Floats]:
        """As `count`, for every fact at once."""
        bits = np.unpackbits(self._facts.astype("<u4").view(np.uint8), bitorder="little")
        set_bits = where_true(bits.view(bool))
        cells = (set_bits & 31) * self._candidate_count + self.candidate[set_bits >> 5]
        counts = np.bincount(cells, minlength=len(FACTS) * self._candidate_count).astype(np.float32)
        return dict(zip(FACTS, counts.reshape(len(FACTS), -1), strict=True))

    def beside_one_word(self) -> Integers:
        """For each candidate, the most occurrences (at least 1) that run on into one and the same word.

        The first row is for the word on the left, and the second for the word on the right.
        """
        count, before = self._candidate_count, self.first - 1
        runs_on = where_true(self._batch.tokens.has(Mark.JOINS_NEXT)[np.concatenate((before, self.last))])
        neighbours = self._batch.token_words[np.concatenate((before, self.last + 1))[runs_on]]
        sides = np.concatenate((self.candidate, self.candidate + count))[runs_on]
        pairs, counts = tallied((sides << 32) + neighbours)
        return highest_by(pairs >> 32, counts, 2 * count, initial=1).reshape(2, count)
