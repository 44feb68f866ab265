"""Which candidates lie inside which: 数据 in 数据库 as well as "pump" in "heat pump"."""

import numpy as np

from tfidf_cli.analysis.grouping import in_document
from tfidf_cli.analysis.keys import keys_of_parts
from tfidf_cli.analysis.languages.chinese import is_han
from tfidf_cli.arrays import Array, find_hashes, owners, where_true

_LONGEST_PART = 8  # words, or Chinese characters
# [n] is 8 flags, of which the first n are set.
_UP_TO = (np.arange(_LONGEST_PART + 1)[:, None] > np.arange(_LONGEST_PART)).view(np.uint64).ravel()


class Containment:
    """Each member has one value a pair. `part` and `whole` are positions among the candidates given."""

    def __init__(self, documents: Array, keys: Array, points: Array, bounds: Array, breaks: Array) -> None:
        """The candidates are in their table's order, and their names lie end to end in `points`.

        `bounds` are those of the names, and `breaks` those of their tokens.
        """
        # A unit is a word of a spaced language, or one Chinese character.
        opens = np.zeros(len(points) + 1, bool)
        opens[:-1] = (points == ord(" ")) | is_han(points)
        opens[bounds] = True
        units = where_true(opens)
        unit_bounds = units.searchsorted(bounds)
        owner = owners(unit_bounds)
        # A part is any run of a name's units but all of them.
        longest = unit_bounds[1:][owner] - np.arange(len(owner))
        longest[unit_bounds[:-1]] -= 1
        runs = where_true(_UP_TO.take(longest, mode="clip").view(bool))
        firsts = runs >> 3
        starts, ends, whole = units[firsts], units[1:][firsts + (runs & 7)], owner[firsts]

        places = np.arange(len(points)) - bounds[:-1].repeat(bounds[1:] - bounds[:-1])
        parts = in_document(documents[whole], keys_of_parts(points, places, starts, ends))
        part = find_hashes(in_document(documents, keys), parts)
        found = where_true(part >= 0)
        self.part, self.whole, starts, ends = part[found], whole[found], starts[found], ends[found]
        is_break = np.zeros(len(opens), bool)
        is_break[breaks] = True
        self.aligned = is_break[starts] & is_break[ends]  # so the part's count includes the whole's
        self.is_head = ends == bounds[1:][self.whole]  # the last word names the kind of thing
