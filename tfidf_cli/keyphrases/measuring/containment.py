"""Which candidates lie inside which: 数据 in 数据库, as well as "pump" in "heat pump"."""

import numpy as np

from tfidf_cli.analysis.batch import Batch
from tfidf_cli.analysis.grouping import in_document
from tfidf_cli.arrays import Booleans, Indices, find, find_rare, owners, ranges, where_true
from tfidf_cli.documents import HAN
from tfidf_cli.keyphrases.measuring.constituents import Constituents
from tfidf_cli.lexicon.keys import keys_of_spans
from tfidf_cli.lexicon.strings import in_ranges

_MOST_INNER_UNITS = 8


class Containment:
    """Each array has one value for each pair of an inner candidate and an outer one that holds it."""

    inner: Indices  # These two are positions among the candidates that were given.
    outer: Indices
    is_aligned: (
        Booleans  # The inner one is made of whole tokens of the outer, so its count includes the outer's.
    )
    is_head: Booleans  # The inner one ends the outer, where the word stands that names the kind of thing.

    def __init__(self, batch: Batch, rows: Indices, constituents: Constituents) -> None:
        """`rows` are rows of `batch.candidates`, in rising order."""
        documents, keys = batch.candidates.document[rows], batch.candidates.key[rows]
        token_forms, token_bounds = batch.normal_forms_of_tokens(constituents.token), constituents.bounds
        points, bounds = token_forms.points, token_forms.bounds[token_bounds]
        starts_token = np.zeros(len(points) + 1, bool)
        starts_token[token_forms.bounds] = True
        # A unit is a word, or one Chinese character. `units` says where each starts among the points.
        starts_unit = starts_token.copy()
        starts_unit[:-1] |= (points == ord(" ")) | in_ranges(points, HAN)
        units = where_true(starts_unit)
        unit_bounds = units.searchsorted(bounds)
        candidate_of_unit = owners(unit_bounds)

        # Every run of a candidate's units is tried, except the run of all of them.
        longest = unit_bounds[1:][candidate_of_unit] - np.arange(len(candidate_of_unit))
        longest[unit_bounds[:-1]] -= 1
        longest = np.minimum(longest, _MOST_INNER_UNITS)
        first_units = np.arange(len(longest)).repeat(longest)
        starts, ends = units[first_units], units[ranges(np.arange(1, len(longest) + 1), longest)]
        outer = candidate_of_unit[first_units]
        inner = find_rare(
            in_document(documents, keys), in_document(documents[outer], keys_of_spans(points, starts, ends))
        )

        found = where_true(inner >= 0)
        # A key may stand for several senses. The main one was found, so a token of another is put right.
        token_at = np.zeros(len(points) + 1, np.intp)
        token_at[token_forms.bounds[:-1]] = constituents.token
        if len(others := found[batch.tokens.sense[token_at[starts[found]]] != 0]):
            tokens = token_at[starts[others]]
            is_the_token = keys[inner[others]] == batch.words.key[batch.token_words[tokens]]
            inner[others[is_the_token]] = find(rows, batch.candidates.of_token[tokens[is_the_token]])
            found = found[inner[found] >= 0]
        self.inner, self.outer, starts, ends = inner[found], outer[found], starts[found], ends[found]
        self.is_aligned = starts_token[starts] & starts_token[ends]
        self.is_head = ends == bounds[1:][self.outer]
