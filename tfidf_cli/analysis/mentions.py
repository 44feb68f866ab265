"""Finds every mention of some terms, whether or not it could be a keyword where it stands.

Terms and texts are both read as units: words in their normal forms, and single Chinese characters. So a
mention is found in any inflection and script, however the segmenter cut the sentence.
"""

import re
from collections.abc import Mapping, Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np

from tfidf_cli.analysis.batch import Batch
from tfidf_cli.analysis.tokenizing.drop_reasons import DropReason
from tfidf_cli.arrays import (
    Indices,
    Integers,
    after,
    before,
    distinct,
    find,
    find_rare,
    ranges,
    sizes_of,
    tallied,
    where_true,
)
from tfidf_cli.documents import HAN

_UNIT = re.compile(f"[{HAN}]|[^ \n{HAN}]+|\n")
_IS_CHINESE = re.compile(f"[{HAN}]").match
# All punctuation has the first of these numbers, and every unit that is in no term has the second.
PUNCTUATION, OTHER = 0, 1
_MOST_UNITS = 30  # A longer term is a sentence, and is found by its beginning.


def units_of(normal_form: str) -> tuple[str, ...]:
    """Punctuation is given as the empty string."""
    return tuple(unit if any(map(str.isalnum, unit)) else "" for unit in _UNIT.findall(normal_form))


class Units(NamedTuple):
    """Each array has one value for each unit of a batch."""

    numbers: Integers
    tokens: Indices
    documents: Indices


class Found(NamedTuple):
    """Each array has one value for each mention: its pattern, its first unit and its last."""

    patterns: Indices
    firsts: Indices
    lasts: Indices


class TermFinder:
    """A trie of the terms' units. A pattern is a sequence of units, which several terms may share."""

    def __init__(self, normal_forms: Sequence[str], ignores_case: bool = False) -> None:
        """In a normal form, only case tells an acronym such as US from a word."""
        self._ignores_case = ignores_case
        # These give each distinct unit and pattern its number.
        self.units = {"": PUNCTUATION, " ": OTHER}
        self.patterns: dict[tuple[int, ...], int] = {}
        self.pattern_of: Indices = np.array(list(map(self._add_pattern, normal_forms)), int)

        # Node n + 1 is reached by `_edges[n]`, which is its parent times the number of units, plus a unit.
        # Shorter prefixes come first and each length is in order, so the edges come out sorted.
        prefixes = {pattern[:size] for pattern in self.patterns for size in range(1, len(pattern) + 1)}
        nodes: dict[tuple[int, ...], int] = {(): 0}
        edges = []
        for prefix in sorted(prefixes, key=lambda prefix: (len(prefix), prefix)):
            nodes[prefix] = len(nodes)
            edges.append(nodes[prefix[:-1]] * len(self.units) + prefix[-1])
        self._edges = np.array(edges, np.int64)
        self._pattern_ending_at = np.full(len(nodes), -1)
        self._pattern_ending_at[[nodes[pattern] for pattern in self.patterns]] = np.arange(len(self.patterns))

    def _add_pattern(self, normal_form: str) -> int:
        """Punctuation at either end of a term is left out."""
        units = units_of(normal_form.lower() if self._ignores_case else normal_form)[:_MOST_UNITS]
        words = [place for place, unit in enumerate(units) if unit]
        units = units[words[0] : words[-1] + 1] if words else ()
        pattern = tuple(self.units.setdefault(unit, len(self.units)) for unit in units)
        return self.patterns.setdefault(pattern, len(self.patterns))

    def units_in(self, batch: Batch) -> Units:
        # Each distinct word is put on a line, with a last line for punctuation, and all are split at once.
        examples, line_of_word = distinct(batch.words.key)
        lines = "\n".join([*batch.normal_forms.take(examples).tolist(), ".", ""])
        units = _UNIT.findall(lines.lower() if self._ignores_case else lines)
        known = self.units | {".": PUNCTUATION, "\n": -1}
        numbers = np.fromiter(map(known.get, units, repeat(OTHER)), np.int32, len(units))
        line_ends = where_true(numbers < 0)
        numbers, line_bounds = numbers[numbers >= 0], np.append(0, line_ends - np.arange(len(line_ends)))

        # The word of a punctuation token is -1, so it takes the last line.
        line_of_token = np.append(line_of_word, len(examples))[batch.token_words]
        sizes = sizes_of(line_bounds)[line_of_token]
        tokens = np.arange(len(line_of_token)).repeat(sizes)
        return Units(
            numbers[ranges(line_bounds[line_of_token], sizes)], tokens, batch.tokens.document[tokens]
        )

    def find(self, units: Units) -> Found:
        """Walks the trie from every unit at once, one step a round. Node 0 means that a walk has failed."""
        firsts = lasts = where_true(units.numbers > OTHER)
        nodes = (find(self._edges, np.arange(len(self.units))) + 1)[units.numbers[firsts]]
        has_next = np.append(units.documents[1:] == units.documents[:-1], False)
        found = [np.zeros((3, 0), int)]
        while len(firsts):
            ending = where_true((nodes > 0) & (self._pattern_ending_at[nodes] >= 0))
            found.append(np.array((self._pattern_ending_at[nodes[ending]], firsts[ending], lasts[ending])))
            going_on = where_true((nodes > 0) & has_next[lasts])
            firsts, lasts = firsts[going_on], lasts[going_on] + 1
            nodes = find_rare(self._edges, nodes[going_on] * len(self.units) + units.numbers[lasts]) + 1
        return Found(*np.hstack(found))


class KeyFinder:
    """Finds terms as a reader would count them. A negated mention is a mention."""

    def __init__(self, normal_forms: Mapping[int, str]) -> None:
        """`normal_forms` is by the terms' keys."""
        keys = sorted(normal_forms)
        self.keys = np.array(keys, np.uint64)
        self._finder = TermFinder([normal_forms[key] for key in keys])
        self._term_of_pattern = np.zeros(len(self._finder.patterns), int)
        self._term_of_pattern[self._finder.pattern_of] = np.arange(len(keys))
        self._is_spaced_unit = np.array([not _IS_CHINESE(unit) for unit in self._finder.units])

    def mentions(self, batch: Batch) -> tuple[Indices, Indices, Integers]:
        """Each mention's place among `keys`, its first token, and its number of tokens."""
        # A key also stands for spellings that have other units, as it does for "data base" and "database".
        candidates = batch.candidates
        places = find_rare(self.keys, candidates.key)[candidates.occurrence_rows]
        firsts, lasts = candidates.occurrence_firsts, candidates.occurrence_lasts
        as_candidates = np.array((places, firsts, lasts - firsts + 1))[:, places >= 0]
        places = np.append(find_rare(self.keys, batch.words.key), -1)[batch.token_words]
        tokens = where_true(places >= 0)
        as_words = np.array((places[tokens], tokens, np.ones_like(tokens)))

        places, tokens, sizes = np.hstack((self._by_units(batch), as_candidates, as_words))
        once, _ = distinct(tokens * len(self.keys) + places)
        return places[once], tokens[once], sizes[once]

    def _by_units(self, batch: Batch) -> Integers:
        """The mentions that the trie finds, as three rows that are like the results of `mentions`."""
        units = self._finder.units_in(batch)
        patterns, firsts, lasts = self._finder.find(units)
        starts_token, ends_token = units.tokens != before(units.tokens), units.tokens != after(units.tokens)
        lengths, sizes = lasts - firsts + 1, units.tokens[lasts] - units.tokens[firsts] + 1
        # One or two characters can stand side by side by chance, as 和服 does in 和服务 and 车 in 车厘子.
        is_meant = (starts_token[firsts] & ends_token[lasts]) | self._is_spaced_unit[units.numbers[firsts]]
        # But a character that stands alone and is no stop word was most likely cut from its word: 快/递给.
        is_stranded = (
            starts_token & ends_token & (batch.tokens.drop_reason[units.tokens] != DropReason.STOP_WORD)
        )
        is_meant |= (lengths == 2) & ((sizes == 1) | is_stranded[firsts] | is_stranded[lasts])
        is_meant |= lengths > 2
        return np.array((self._term_of_pattern[patterns], units.tokens[firsts], sizes))[:, is_meant]

    def counts(self, batch: Batch) -> tuple[Indices, Indices, Integers]:
        """For each term of each document: the document, the term's place among `keys`, and its mentions."""
        places, tokens, _ = self.mentions(batch)
        pairs, counts = tallied(batch.tokens.document[tokens] * len(self.keys) + places)
        documents, places = np.divmod(pairs, max(len(self.keys), 1))
        return documents, places, counts
