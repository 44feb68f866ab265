"""Step 3: picks each document's keywords, so that one phrase and its fragments do not fill the list."""

from itertools import product

import numpy as np

from tfidf_cli.analysis.languages import SPACED
from tfidf_cli.analysis.records import Batch
from tfidf_cli.arrays import Array, where_true
from tfidf_cli.keyphrases.evidence import IS_NAME, Evidence


class Overlap:
    """How a candidate can overlap a better keyword. The weights file has a multiplier for each."""

    FRAGMENT = 0  # it lies inside the keyword, and occurs nowhere else
    HEAD = 1  # the same, but it has the keyword's last word, which names the kind of thing
    PART = 2  # it lies inside the keyword, and sometimes occurs without it
    TOPIC = 3  # it lies inside the keyword, but mostly occurs without it
    NAME_PART = 4  # one lies inside the other, and both are names
    EXTENSION = 5  # it holds the keyword, and occurs once
    SUBTOPIC = 6  # it holds the keyword, and is repeated
    WHOLE = 7  # it holds the keyword, which seldom occurs without it
    REWORDED = 8  # it shares two words or more with the keyword
    SHARED_WORD = 9
    CROWDING = 10  # it shares a word that three keywords already have
    FOREIGN = 11  # it is Latin, in a Chinese document that already has _FOREIGN_CROWD Latin keywords


OVERLAPS = tuple(name.lower() for name in vars(Overlap) if name.isupper())
_NONE = len(OVERLAPS)
_BY_SHARED_WORDS = np.array([_NONE, Overlap.SHARED_WORD, *[Overlap.REWORDED] * 63], np.uint8)
_BITS = np.array([1 << bit for bit in range(64)] + [0], np.uint64)
_FOREIGN_CROWD = 5
_KEYWORDS_THAT_COUNT = 20  # overlap with later ones is free, so that a long list stays cheap


def ranks_within(documents: Array) -> Array:
    return np.arange(len(documents)) - documents.searchsorted(documents)


def _in_order(batch: Batch, rows: Array, scores: Array, at: Array) -> Array:
    """These positions by document, best first. A tie goes to the earlier, then the longer."""
    table, rows = batch.candidates, rows[at]
    return at[
        np.lexsort((table["first"][rows] * 256 - table["size"][rows], -scores[at], table.document[rows]))
    ]


def best_of(batch: Batch, rows: Array, scores: Array, k: int) -> Array:
    """The positions in `rows` of each document's k best, in rising order."""
    if len(rows) <= k:
        return np.arange(len(rows))
    documents, bounds = batch.candidates.document[rows], rows.searchsorted(batch.candidates.bounds)
    sizes = bounds[1:] - bounds[:-1]
    wanted = np.minimum(sizes, k)
    # Positive floats sort as their bits do. The high ones decide all but the closest cases.
    keys = (documents << 43) - (np.maximum(scores.astype(float, copy=False).view(np.int64), 0) >> 20)
    cuts = np.sort(keys)[bounds[:-1] + wanted - 1].repeat(sizes)
    chosen = keys <= cuts
    if np.count_nonzero(chosen) > sum(wanted.tolist()):
        tied = _in_order(batch, rows, scores, where_true(keys == cuts))[::-1]
        spare = np.bincount(documents.compress(chosen), minlength=len(sizes)) - wanted
        chosen[tied[ranks_within(-documents[tied]) < spare[documents[tied]]]] = False
    return where_true(chosen)


def best_first(batch: Batch, rows: Array, scores: Array, k: int) -> Array:
    """As `best_of`, with each document's best first."""
    return _in_order(batch, rows, scores, best_of(batch, rows, scores, k))


def _inside(names: bool, is_head: bool, is_bound: bool, is_mostly_bound: bool, is_once: bool) -> int:
    """What picking a whole makes of its part. A part is bound where it occurs within the whole."""
    if is_bound:
        return Overlap.HEAD if is_head else Overlap.FRAGMENT
    return Overlap.NAME_PART if names else Overlap.PART if is_mostly_bound else Overlap.TOPIC


def _holding(names: bool, is_head: bool, is_bound: bool, is_mostly_bound: bool, is_once: bool) -> int:
    """What picking a part makes of its whole, which may occur only once."""
    if is_mostly_bound:
        return Overlap.WHOLE
    return Overlap.NAME_PART if names else Overlap.EXTENSION if is_once else Overlap.SUBTOPIC


_CASES = list(product((False, True), repeat=5))
_CASE_BITS = np.array([16, 8, 4, 2, 1], np.float32)
_INSIDE, _HOLDING = (np.array([rule(*case) for case in _CASES], np.uint8) for rule in (_inside, _holding))


def _shared_words(e: Evidence) -> Array:
    """Each row's distinct words as bits. A document's 64 commonest shared words are told apart."""
    uses, documents = np.bincount(e.words), e.batch.words.document
    shared = where_true(uses > 1)
    ranks = ranks_within(documents[shared])
    if np.count_nonzero(ranks >= 64):
        shared = shared[np.lexsort((-uses[shared], documents[shared]))]
    bits = np.zeros(len(uses), np.uint64)
    bits[shared] = _BITS.take(ranks, mode="clip")
    return np.bitwise_or.reduceat(bits[e.words], e.part_bounds[:-1])


class Overlaps:
    """How the candidates of a shortlist overlap. They are laid out in cells, as (documents, places)."""

    def __init__(self, e: Evidence) -> None:
        count, places = self._shape = len(e.batch), max([1, *e.sizes.tolist()])
        self._cells = e.document * places + e.place
        # [cell, place] is what picking that cell makes of the candidate at that place of its document.
        self._kinds = np.full((count * places, places), _NONE, np.uint8)
        pairs, is_name = e.containment, IS_NAME[e.first_kind] & IS_NAME[e.last_kind]
        part, whole = pairs.part, pairs.whole
        counts = e.count[whole]
        free = e.count[part] - counts * pairs.aligned
        facts = (is_name[part] & is_name[whole], pairs.is_head, free <= 0, free <= counts, counts == 1)
        cases = (_CASE_BITS @ np.array(facts, np.float32)).astype(np.intp)
        kinds, rows = self._kinds.ravel(), self._cells * places
        kinds[rows[whole] + e.place[part]] = _INSIDE[cases]
        kinds[rows[part] + e.place[whole]] = _HOLDING[cases]
        self._words = self._laid_out(_shared_words(e))
        foreign = ~(e.spread(SPACED[e.batch.header["language"]]) | e.is_chinese)
        self._foreign = self._laid_out(foreign) if np.count_nonzero(foreign) > _FOREIGN_CROWD else None

    def _laid_out(self, values: Array) -> Array:
        table = np.zeros(self._shape, values.dtype)
        table.ravel()[self._cells] = values
        return table

    def factors(self, scores: Array, k: int, multipliers: Array) -> Array:
        """What overlap with better keywords does to each score. `multipliers` is (documents, OVERLAPS).

        Greedy, so the top 5 is the start of the top 10.
        """
        (count, places), words, foreign = self._shape, self._words, self._foreign
        by_kind = np.ones((count, _NONE + 1))
        by_kind[:, :_NONE] = multipliers
        offsets = np.arange(0, by_kind.size, _NONE + 1)[:, None]
        first_cells, word_column = np.arange(0, count * places, places), words.reshape(-1, 1)
        waiting, factors = np.full(count * places, -1.0), np.ones(self._shape)
        waiting[self._cells] = scores
        by_place, by_cell = waiting.reshape(self._shape), factors.ravel()
        once, twice = np.zeros((2, count, 1), np.uint64)  # the words that so many picks have had
        foreign_picks, settled = np.zeros(count, int), []
        for earlier in range(min(k - 1, _KEYWORDS_THAT_COUNT, places - 1)):
            cells = (by_place * factors).argmax(1) + first_cells
            waiting[cells] = -1
            settled.append((cells, by_cell[cells]))
            picked = word_column.take(cells, 0)
            by_words = _BY_SHARED_WORDS.take(np.bitwise_count(words & picked))
            # To lie inside or to hold counts before sharing words, and comes first in OVERLAPS.
            step = by_kind.take(offsets + np.minimum(self._kinds.take(cells, 0), by_words))
            if np.count_nonzero(picked):
                if np.count_nonzero(crowded := picked & twice):
                    np.multiply(step, by_kind[:, Overlap.CROWDING, None], step, where=words & crowded > 0)
                twice |= picked & once
                once |= picked
            if foreign is not None:
                foreign_picks += (is_foreign := foreign.take(cells))
                if earlier + 1 >= _FOREIGN_CROWD and len(
                    at := where_true(is_foreign * foreign_picks >= _FOREIGN_CROWD)
                ):
                    step[at] *= np.where(foreign[at], by_kind[at, Overlap.FOREIGN, None], 1)
            factors *= step
        # A document that runs out of candidates picks some again, and the first time counts.
        for cells, own in reversed(settled):
            by_cell[cells] = own
        return by_cell[self._cells]
