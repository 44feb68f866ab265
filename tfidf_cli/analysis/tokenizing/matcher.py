"""Finds the entries of a word list among tokens.

Entries match whole tokens by key. So case, script and inflection do not matter, an entry may hold spaces
and symbols, and no entry can cut a Latin word.
"""

from collections.abc import Iterable

import numpy as np

from tfidf_cli.analysis.tokenizing.tokens import Tokens
from tfidf_cli.arrays import Indices, Integers, find_rare, owners, where_true
from tfidf_cli.lexicon.keys import keys_of, keys_of_spans, shifts_for
from tfidf_cli.lexicon.strings import Strings
from tfidf_cli.lexicon.word_classes import WordClass


class Matcher:
    def __init__(self, normal_forms: Iterable[str]) -> None:
        entries = sorted(set(normal_forms) - {""})
        keys = keys_of(entries)
        order = np.argsort(keys)
        self.entries = [entries[place] for place in order.tolist()]
        self._keys = keys[order]
        # A run of tokens is worth extending only while it is the start of some entry.
        strings = Strings.of(entries)
        starts, ends = strings.bounds[owners(strings.bounds)], np.arange(len(strings.points))
        self._prefix_keys = np.sort(keys_of_spans(strings.points, starts, ends)[ends > starts])

    def matches(self, tokens: Tokens) -> tuple[Indices, Integers, Indices]:
        """The first token, number of tokens and entry of each match. The leftmost and then longest wins."""
        longest: dict[int, tuple[int, int]] = {}
        shifts = shifts_for(tokens.lexemes.normal_forms.lengths)
        firsts = where_true(tokens.word_class != WordClass.LINE_END)
        keys, size = tokens.key[firsts], 1
        while len(firsts):
            entries = find_rare(self._keys, keys)
            for first, entry in zip(
                firsts[entries >= 0].tolist(), entries[entries >= 0].tolist(), strict=True
            ):
                longest[first] = size, entry
            may_go_on = find_rare(self._prefix_keys, keys) >= 0
            may_go_on &= tokens.word_class[firsts + size] != WordClass.LINE_END
            firsts = firsts[may_go_on]
            keys = keys[may_go_on] * shifts[tokens.lexeme[firsts + size]] + tokens.key[firsts + size]
            size += 1

        chosen, first_free = [], 0
        for first, (size, entry) in sorted(longest.items()):
            if first >= first_free:
                chosen.append((first, size, entry))
                first_free = first + size
        firsts, sizes, entries = np.array(chosen, np.intp).reshape(-1, 3).T
        return firsts, sizes, entries
