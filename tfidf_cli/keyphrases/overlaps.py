"""Lowers a candidate for each better keyword that it overlaps, so that a list does not repeat itself."""

import numpy as np
from numpy.typing import NDArray

from tfidf_cli.analysis.languages import by_language
from tfidf_cli.arrays import Element, Floats, Integers, ranks_within, where_true
from tfidf_cli.keyphrases.measuring.evidence import NAMES, Evidence


class Overlap:
    """The ways in which a candidate can overlap a better keyword. The weights file has a multiplier for each.

    Where a pair overlaps in two of the ways up to SHARED_WORD, only the first counts.
    """

    FRAGMENT = 0  # It lies inside the keyword, and occurs nowhere else.
    HEAD = 1  # The same holds, but it has the keyword's last word, which names the kind of thing.
    PART = 2  # It lies inside the keyword, and sometimes occurs without it.
    TOPIC = 3  # It lies inside the keyword, but mostly occurs without it.
    SUBJECT = 4  # The same holds, and it is the word that several repeated phrases have in common.
    NAME_PART = 5  # One lies inside the other, and both are names.
    EXTENSION = 6  # It holds the keyword, and occurs once.
    SUBTOPIC = 7  # It holds the keyword, and is repeated.
    WHOLE = 8  # It holds the keyword, which seldom occurs without it.
    REWORDED = 9  # It shares two words or more with the keyword.
    SHARED_WORD = 10  # It shares one word with the keyword.
    CROWDING = 11  # It shares a word that three keywords have already.
    FOREIGN = 12  # It is Latin, in a Chinese document that has many Latin keywords already.


OVERLAPS = tuple(name.lower() for name in vars(Overlap) if name.isupper())
_NONE = len(OVERLAPS)
_BY_NUMBER_OF_SHARED_WORDS = np.array([_NONE, Overlap.SHARED_WORD, *[Overlap.REWORDED] * 63], np.uint8)
_BITS = np.array([1 << bit for bit in range(64)] + [0], np.uint64)
_MANY_LATIN_KEYWORDS = 5
_KEYWORDS_THAT_COUNT = 20  # Overlap with later keywords is free, so that a long list stays cheap.
_IS_SPACED = by_language("is_spaced")


class Overlaps:
    """How the candidates of a shortlist overlap.

    They are laid out in a grid with a row for each document, so that every document can pick at once.
    """

    def __init__(self, evidence: Evidence) -> None:
        self._shape = len(evidence.batch), int(evidence.rows_per_document.max(initial=1))
        self._cells = evidence.document, evidence.place

        # At [document, picked, other], this says what picking one candidate makes of another.
        self._kinds = np.full((*self._shape, self._shape[1]), _NONE, np.uint8)
        pairs = evidence.containment
        documents, inner, outer = (
            evidence.document[pairs.inner],
            evidence.place[pairs.inner],
            evidence.place[pairs.outer],
        )
        of_inner, of_outer = _kinds_of_pairs(evidence)
        self._kinds[documents, outer, inner], self._kinds[documents, inner, outer] = of_inner, of_outer

        # However many phrases with a subject are picked, they do not crowd out the subject itself.
        shared_words = _shared_words(evidence)
        self._shared_words = self._in_grid(shared_words, 0)
        shared_words[pairs.inner[of_inner == Overlap.SUBJECT]] = 0
        self._may_be_crowded = self._in_grid(shared_words, 0)
        is_foreign = ~(evidence.spread(_IS_SPACED[evidence.batch.documents.language]) | evidence.is_chinese)
        self._is_foreign = self._in_grid(is_foreign, False)

    def _in_grid(self, values: NDArray[Element], blank: float) -> NDArray[Element]:
        grid = np.full(self._shape, blank, values.dtype)
        grid[self._cells] = values
        return grid

    def factors(self, scores: Floats, k: int, multipliers: Floats) -> Floats:
        """What overlap does to each candidate's score. `multipliers` has a row of OVERLAPS for each document.

        Keywords are picked one at a time, so the top 5 is always the start of the top 10.
        """
        documents, words = np.arange(self._shape[0]), self._shared_words
        by_kind = np.concatenate((multipliers, np.ones((len(documents), 1))), axis=1)
        row_starts = documents[:, None] * by_kind.shape[1]
        factors, waiting = np.ones(self._shape), self._in_grid(scores, -1)
        # A pick is a position in the flattened grid.
        first_cells, kinds = documents * self._shape[1], self._kinds.reshape(-1, self._shape[1])
        # These have the bits of the words that one pick, and that two picks, of each document have had.
        used_once, used_twice = np.zeros((2, len(documents), 1), np.uint64)
        may_be_too_foreign, foreign_picks = np.count_nonzero(self._is_foreign) > _MANY_LATIN_KEYWORDS, 0
        for _ in range(min(k - 1, _KEYWORDS_THAT_COUNT, self._shape[1] - 1)):
            picks = (waiting * factors).argmax(axis=1) + first_cells
            waiting.put(picks, -1)
            picked_words = words.take(picks)[:, None]
            by_words = _BY_NUMBER_OF_SHARED_WORDS.take(np.bitwise_count(words & picked_words))
            step = by_kind.take(row_starts + np.minimum(kinds.take(picks, axis=0), by_words))
            if np.count_nonzero(crowded_words := picked_words & used_twice):
                step *= np.where(self._may_be_crowded & crowded_words, by_kind[:, Overlap.CROWDING, None], 1)
            used_twice |= picked_words & used_once
            used_once |= picked_words
            if may_be_too_foreign:
                foreign_picks += self._is_foreign.take(picks)
                rows = where_true(self._is_foreign.take(picks) & (foreign_picks >= _MANY_LATIN_KEYWORDS))
                step[rows] *= np.where(self._is_foreign[rows], by_kind[rows, Overlap.FOREIGN, None], 1)
            # A keyword that has been picked keeps the factor that it had then.
            np.multiply(factors, step, out=factors, where=waiting >= 0)
        return factors[self._cells]


def _kinds_of_pairs(evidence: Evidence) -> tuple[Integers, Integers]:
    """For each pair of `evidence.containment`: what picking the outer makes of the inner, and the reverse."""
    pairs, is_name = evidence.containment, NAMES.has(evidence.first_class) & NAMES.has(evidence.last_class)
    are_names, outer_count = is_name[pairs.inner] & is_name[pairs.outer], evidence.count[pairs.outer]
    count_elsewhere = evidence.count[pairs.inner] - outer_count * pairs.is_aligned
    is_mostly_inside = count_elsewhere <= outer_count

    # In both lists of assignments, a later one overrides an earlier one.
    of_inner = np.where(is_mostly_inside, Overlap.PART, Overlap.TOPIC)
    of_inner[are_names] = Overlap.NAME_PART
    repeated_phrases = np.bincount(pairs.inner, (outer_count > 1) & pairs.is_aligned, len(evidence))
    is_common_word = (repeated_phrases > 1) & (evidence.size == 1)
    of_inner[is_common_word[pairs.inner] & ~is_mostly_inside] = Overlap.SUBJECT
    of_inner[count_elsewhere <= 0] = Overlap.FRAGMENT
    of_inner[(count_elsewhere <= 0) & pairs.is_head] = Overlap.HEAD
    of_outer = np.where(outer_count == 1, Overlap.EXTENSION, Overlap.SUBTOPIC)
    of_outer[are_names] = Overlap.NAME_PART
    of_outer[is_mostly_inside] = Overlap.WHOLE
    return of_inner, of_outer


def _shared_words(evidence: Evidence) -> NDArray[np.uint64]:
    """For each candidate, a bit for each word that it shares.

    Only a document's 64 commonest ones have a bit.
    """
    constituents, document_of = evidence.constituents, evidence.batch.words.document
    uses = np.bincount(constituents.word)
    shared = where_true(uses > 1)
    shared = shared[np.lexsort((-uses[shared], document_of[shared]))]
    bits = np.zeros(len(uses), np.uint64)
    bits[shared] = _BITS.take(ranks_within(document_of[shared]), mode="clip")
    return np.bitwise_or.reduceat(bits[constituents.word], constituents.bounds[:-1])
