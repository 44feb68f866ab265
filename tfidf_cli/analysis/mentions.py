"""Finds every mention of some terms, whether or not it could be a keyword where it stands.

Terms and texts are both read as units: words in their normal forms, and single Chinese characters. So a
mention is found in any inflection and script, and however the segmenter cut the sentence.
"""

import re
from collections.abc import Mapping, Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np

from tfidf_cli.analysis.records import Batch
from tfidf_cli.analysis.word_classes import Drop
from tfidf_cli.arrays import Array, after, before, find, find_hashes, ranges, tallied
from tfidf_cli.documents import HAN

_UNIT = re.compile(f"[{HAN}]|[^ \n{HAN}]+|\n")
PUNCTUATION, OTHER = 0, 1  # the numbers of any punctuation, and of a unit that is in no term
_LONGEST = 30  # units; a longer term is a sentence, and is found by its beginning


def units_of(name: str) -> tuple[str, ...]:
    """Punctuation is the empty string."""
    return tuple(unit if any(map(str.isalnum, unit)) else "" for unit in _UNIT.findall(name))


class Units(NamedTuple):
    """Each array has one value for each unit of a batch."""

    numbers: Array
    tokens: Array
    documents: Array


class Found(NamedTuple):
    """Each array has one value for each mention."""

    patterns: Array
    firsts: Array  # its first and last unit
    lasts: Array


class TermFinder:
    """A trie of the terms' units. Terms with the same units share a pattern."""

    def __init__(self, names: Sequence[str], ignores_case: bool = False) -> None:
        """`names` are normal forms, in which only case tells an acronym such as US from a word."""
        self._ignores_case = ignores_case
        self.units = {"": PUNCTUATION, " ": OTHER}
        self.patterns: dict[tuple[int, ...], int] = {}
        numbers = []
        for name in names:
            own = "\n".join(units_of(name.lower() if ignores_case else name)[:_LONGEST]).strip("\n")
            pattern = tuple(self.units.setdefault(unit, len(self.units)) for unit in own.split("\n") if own)
            numbers.append(self.patterns.setdefault(pattern, len(self.patterns)))
        self.pattern_of = np.array(numbers, int)  # one value for each name

        # Node n + 1 is reached by the edge `_edges[n]`, which is its parent x len(units) + a unit.
        nodes: dict[tuple[int, ...], int] = {(): 0}
        edges = []
        # Shorter prefixes first and each length in order, so that the edges come out sorted.
        prefixes = {pattern[:size] for pattern in self.patterns for size in range(1, len(pattern) + 1)}
        for prefix in sorted(prefixes, key=lambda prefix: (len(prefix), prefix)):
            nodes[prefix] = len(nodes)
            edges.append(nodes[prefix[:-1]] * len(self.units) + prefix[-1])
        self._edges = np.array(edges, np.int64)
        self._ending = np.full(len(nodes), -1)  # for each node, the pattern that ends there, or -1
        self._ending[[nodes[pattern] for pattern in self.patterns]] = np.arange(len(self.patterns))

    def units_in(self, batch: Batch) -> Units:
        _, firsts, distinct = np.unique(batch.words["key"], return_index=True, return_inverse=True)
        # A line for each distinct word, and one for punctuation.
        lines = "\n".join([*batch.names_of(firsts), ".", ""])
        spelt = _UNIT.findall(lines.lower() if self._ignores_case else lines)
        known = self.units | {".": PUNCTUATION, "\n": -1}
        numbers = np.fromiter(map(known.get, spelt, repeat(OTHER)), np.int32, len(spelt))
        ends = np.flatnonzero(numbers < 0)
        numbers, bounds = numbers[numbers >= 0], np.append(0, ends - np.arange(len(ends)))
        words = np.append(distinct, len(firsts))[batch.token_words]  # -1, for punctuation, takes the last
        sizes = np.diff(bounds)[words]
        tokens = np.repeat(np.arange(len(words)), sizes)
        return Units(
            numbers[ranges(bounds[words], sizes)], tokens, batch.tokens.document[tokens].astype(np.int64)
        )

    def find(self, units: Units) -> Found:
        firsts = lasts = np.flatnonzero(units.numbers > OTHER)
        nodes = (find(self._edges, np.arange(len(self.units))) + 1)[units.numbers[firsts]]
        hits = [np.zeros((3, 0), int)]
        goes_on = np.append(units.documents[1:] == units.documents[:-1], False)
        while len(firsts):
            ends = np.flatnonzero((nodes > 0) & (self._ending[nodes] >= 0))
            hits.append(np.array((self._ending[nodes[ends]], firsts[ends], lasts[ends])))
            going = np.flatnonzero((nodes > 0) & goes_on[lasts])
            firsts, lasts = firsts[going], lasts[going] + 1
            nodes = find_hashes(self._edges, nodes[going] * len(self.units) + units.numbers[lasts]) + 1
        return Found(*np.hstack(hits))


class KeyFinder:
    """Finds terms as a reader would count them. A negated mention is a mention."""

    def __init__(self, names: Mapping[int, str]) -> None:
        """`names` has each term's normal form, by its key."""
        keys = sorted(names)
        self.keys, self._finder = np.array(keys, np.uint64), TermFinder([names[key] for key in keys])
        self._key_of = np.zeros(len(self._finder.patterns), int)
        self._key_of[self._finder.pattern_of] = np.arange(len(keys))

    def mentions(self, batch: Batch) -> tuple[Array, Array, Array]:
        """Each mention's place among the keys, its first token, and its number of tokens."""
        units = self._finder.units_in(batch)
        patterns, firsts, lasts = self._finder.find(units)
        starts_token, ends_token = units.tokens != before(units.tokens), units.tokens != after(units.tokens)
        lengths, sizes = lasts - firsts + 1, units.tokens[lasts] - units.tokens[firsts] + 1
        # One or two characters stand side by side by chance, as 和服 does in 和服务 and 车 in 车厘子.
        is_whole = starts_token[firsts] & ends_token[lasts]
        is_spaced = np.array([not re.match(f"[{HAN}]", unit) for unit in self._finder.units])[
            units.numbers[firsts]
        ]
        # But a character that is left alone, and is no stop word, was most likely cut from its word: 快/递给.
        is_stranded = starts_token & ends_token & (batch.tokens["drop"][units.tokens] != Drop.STOP_WORD)
        is_pair = (lengths == 2) & ((sizes == 1) | is_stranded[firsts] | is_stranded[lasts])
        is_meant = is_whole | is_spaced | is_pair | (lengths > 2)
        found = [np.array((self._key_of[patterns], units.tokens[firsts], sizes))[:, is_meant]]

        # A key also stands for spellings with other units, as "data base" does for "database".
        table = batch.candidates
        places = find_hashes(self.keys, table["key"])[table.rows]
        found.append(np.array((places, table.firsts, table.lasts - table.firsts + 1))[:, places >= 0])
        places = np.append(find_hashes(self.keys, batch.words["key"]), -1)[batch.token_words]
        tokens = np.flatnonzero(places >= 0)
        found.append(np.array((places[tokens], tokens, np.ones_like(tokens))))

        places, tokens, sizes = np.hstack(found)
        _, distinct = np.unique(tokens * len(self.keys) + places, return_index=True)
        return places[distinct], tokens[distinct], sizes[distinct]

    def counts(self, batch: Batch) -> tuple[Array, Array, Array]:
        """For each term of each document: the document, the term's place among the keys, and its mentions."""
        places, tokens, _ = self.mentions(batch)
        pairs, counts = tallied(batch.tokens.document[tokens].astype(np.int64) * len(self.keys) + places)
        documents, places = np.divmod(pairs, max(len(self.keys), 1))
        return documents, places, counts
