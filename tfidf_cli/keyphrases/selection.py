"""Step 3: picks each document's keywords, so that one phrase and its fragments do not fill the list."""

from itertools import pairwise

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
    CROWDING = 10  # it shares a word that _CROWD keywords already have
    FOREIGN = 11  # it is Latin, in a Chinese document that already has _FOREIGN_CROWD Latin keywords


OVERLAPS = tuple(name.lower() for name in vars(Overlap) if name.isupper())
_NONE = len(OVERLAPS)
_BY_SHARED_WORDS = np.array([_NONE, Overlap.SHARED_WORD, *[Overlap.REWORDED] * 63], np.uint8)
_CROWD, _FOREIGN_CROWD = 3, 5
_KEYWORDS_THAT_COUNT = 20  # overlap with later ones is free, so that a long list stays cheap


def ranks_within(documents: Array) -> Array:
    return np.arange(len(documents)) - documents.searchsorted(documents)


def best_first(batch: Batch, rows: Array, scores: Array, k: int) -> Array:
    """The positions in `rows` of each document's k best. A tie goes to the earlier, then the longer."""
    table = batch.candidates
    keep = np.ones(len(rows), bool)
    for start, end in pairwise(rows.searchsorted(table.bounds).tolist()):
        if end - start > k:
            keep[start:end] = scores[start:end] >= np.partition(scores[start:end], -k)[-k]
    at = where_true(keep)
    rows, documents = rows[at], table.document[rows[at]]
    order = ((table["first"][rows].astype(np.int64) << 8) - table["size"][rows]).argsort(kind="stable")
    order = order[(-scores[at[order]]).argsort(kind="stable")]
    order = order[documents[order].astype(np.uint16).argsort(kind="stable")]
    return at[order][ranks_within(documents) < k]


class Overlaps:
    """How the candidates of a shortlist overlap. They are laid out as (documents, places)."""

    def __init__(self, e: Evidence) -> None:
        self._document, self._place = e.document, np.arange(len(e)) - e.bounds[e.document]
        self._shape = len(e.batch), int(self._place.max(initial=0)) + 1
        self._starts = e.bounds[:-1]
        # [row, place] is what picking that row makes of the candidate at that place of its document.
        self._kinds = kinds = np.full((len(e) + 1, self._shape[1]), _NONE, np.uint8)
        pairs, counts = e.containment, e.count
        part, whole = pairs.part, pairs.whole
        free = counts[part] - counts[whole] * pairs.aligned
        names = IS_NAME[e.first_kind] & IS_NAME[e.last_kind]
        names = names[part] & names[whole]
        inside = np.where(free <= counts[whole], Overlap.PART, Overlap.TOPIC)
        inside = np.where(
            free <= 0,
            np.where(pairs.is_head, Overlap.HEAD, Overlap.FRAGMENT),
            np.where(names, Overlap.NAME_PART, inside),
        )
        holds = np.where(
            names, Overlap.NAME_PART, np.where(counts[whole] == 1, Overlap.EXTENSION, Overlap.SUBTOPIC)
        )
        kinds[whole, self._place[part]] = inside
        kinds[part, self._place[whole]] = np.where(free <= counts[whole], Overlap.WHOLE, holds)

        # Each candidate's distinct words are bits; a document's 64 commonest shared words are told apart.
        words, owner = e.content_words
        uses = np.bincount(words, minlength=len(e.batch.words))
        shared = where_true(uses > 1)
        shared = shared[np.lexsort((-uses[shared], e.batch.words.document[shared]))]
        ranks = ranks_within(e.batch.words.document[shared])
        bits = np.zeros(len(uses), np.uint64)
        bits[shared[ranks < 64]] = np.uint64(1) << ranks[ranks < 64].astype(np.uint64)
        self._words = self._laid_out(np.bitwise_or.reduceat(bits[words], owner), 0)
        self._foreign = self._laid_out(~SPACED[e.batch.header["language"]][e.document] & ~e.is_chinese, False)

    def _laid_out(self, values: Array, blank: float) -> Array:
        table = np.full(self._shape, blank, values.dtype)
        table[self._document, self._place] = values
        return table

    def factors(self, scores: Array, k: int, multipliers: Array) -> Array:
        """What overlap with better keywords does to each score. `multipliers` is (documents, OVERLAPS).

        Greedy, so the top 5 is the start of the top 10.
        """
        count, places = self._shape
        multipliers = np.concatenate((multipliers, np.ones((count, 1))), axis=1)
        by_kind, offsets = multipliers.ravel(), np.arange(count)[:, None] * multipliers.shape[1]
        crowding, foreign = multipliers[:, Overlap.CROWDING, None], multipliers[:, Overlap.FOREIGN, None]
        waiting, factors = self._laid_out(scores, -1), np.ones(self._shape)
        first_cells, has_foreign = np.arange(count) * places, self._foreign.any()
        used = np.zeros((_CROWD, count, 1), np.uint64)  # [n]: the words of more than n picks
        foreign_picks = np.zeros((count, 1), int)
        for _ in range(min(k - 1, _KEYWORDS_THAT_COUNT, places - 1)):
            picks = (waiting * factors).argmax(axis=1)
            cells = (first_cells + picks)[:, None]
            waiting.put(cells, -1)
            kinds = self._kinds.take(self._starts + picks, axis=0, mode="clip")
            picked = self._words.take(cells)
            common = self._words & picked
            kinds = np.where(kinds == _NONE, _BY_SHARED_WORDS.take(np.bitwise_count(common)), kinds)
            step = by_kind.take(offsets + kinds)
            used[1:] |= used[:-1] & picked
            used[0] |= picked
            if np.count_nonzero(crowded := common & used[-1]):
                step = np.where(crowded, step * crowding, step)
            if has_foreign:
                is_foreign = self._foreign.take(cells)
                foreign_picks += is_foreign
                if np.count_nonzero(crowded := is_foreign & (foreign_picks >= _FOREIGN_CROWD)):
                    step = np.where(crowded & self._foreign, step * foreign, step)
            np.multiply(factors, step, out=factors, where=waiting >= 0)
        return factors[self._document, self._place]
