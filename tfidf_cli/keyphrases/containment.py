"""Which candidates lie inside which: 数据 in 数据库 as well as "pump" in "heat pump"."""

import numpy as np

from tfidf_cli.analysis.grouping import in_document
from tfidf_cli.analysis.keys import keys_of_parts
from tfidf_cli.analysis.languages.chinese import is_han
from tfidf_cli.analysis.records import Batch
from tfidf_cli.arrays import Array, bounds_of, find, ranges, where_true
from tfidf_cli.keyphrases.variants import Names

_LONGEST_PART = 8  # words, or Chinese characters


class Containment:
    """Each member has one value a pair. `part` and `whole` are positions in the rows that were given."""

    def __init__(self, batch: Batch, names: Names, rows: Array) -> None:
        table, lengths = batch.candidates, names.sizes
        sizes = table["size"][rows].astype(np.int64)
        words, owner = (
            batch.token_words[ranges(table["token"][rows], sizes)],
            np.arange(len(rows)).repeat(sizes),
        )
        words, owner = words[words >= 0], owner[words >= 0]
        # The candidates' names, end to end.
        points = names.points[ranges(names.starts[words], lengths[words])]
        owner = owner.repeat(lengths[words])
        bounds = owner.searchsorted(np.arange(len(rows) + 1))
        places = np.arange(len(points)) - bounds[owner]
        starts_token = np.zeros(len(points) + 1, bool)
        starts_token[bounds_of(lengths[words])] = True
        # A unit is a word of a spaced language, or one Chinese character.
        units = where_true((points == ord(" ")) | is_han(points) | (places == 0))
        following = units.searchsorted(bounds[1:])[owner[units]] - np.arange(len(units))
        counts = np.minimum(following - (places[units] == 0), _LONGEST_PART)
        starts = units.repeat(counts)
        ends = np.concatenate((units, [len(points)]))[ranges(np.arange(len(units)) + 1, counts)]

        documents = table.document[rows]
        known = in_document(documents, table["key"][rows])
        order = known.argsort()
        found = find(
            known[order], in_document(documents[owner[starts]], keys_of_parts(points, places, starts, ends))
        )
        starts, ends = starts[found >= 0], ends[found >= 0]
        self.part, self.whole = order[found[found >= 0]], owner[starts]
        self.aligned = starts_token[starts] & starts_token[ends]  # so the part's count includes the whole's
        self.is_head = ends == bounds[self.whole + 1]  # the last word names the kind of thing
