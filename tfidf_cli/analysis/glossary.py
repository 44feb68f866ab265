"""Finds the entries of users' word lists among tokens.

Entries match whole tokens by key, so case, script and inflection do not matter, an entry may hold
spaces and symbols, and no entry can cut a Latin word.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from tfidf_cli.analysis.form_table import Compound, FormTable
from tfidf_cli.analysis.keys import keys_of, keys_of_parts
from tfidf_cli.analysis.languages import CHINESE, ENGLISH, LANGUAGES, by_language
from tfidf_cli.analysis.languages.chinese import HAN_RUN
from tfidf_cli.analysis.languages.language import UNLISTED_RARITY
from tfidf_cli.analysis.settings import AnalysisSettings, Prepared
from tfidf_cli.analysis.tokens import Tokens
from tfidf_cli.analysis.word_classes import IS_CONTENT, IS_WORD, Drop, Kind
from tfidf_cli.analysis.word_lists import dictionary_terms, synonym_group
from tfidf_cli.arrays import Array, bounds_of, code_points, find_hashes, ranges, run_starts


class Matcher(NamedTuple):
    keys: Array  # of the entries' names, sorted
    prefixes: Array  # the keys of the names' beginnings, sorted
    names: Sequence[str]  # what each entry counts as

    @classmethod
    def of(cls, entries: Iterable[str], final_name: Callable[[str], str] = str) -> "Matcher":
        names = sorted(set(entries) - {""})
        keys = keys_of(names)
        order = np.argsort(keys)
        sizes = np.fromiter(map(len, names), np.int64, len(names))
        starts = np.repeat(bounds_of(sizes)[:-1], sizes)  # for each character
        places = np.arange(len(starts)) - starts
        ends = np.flatnonzero(places)
        prefixes = np.sort(keys_of_parts(code_points("".join(names)), places, starts[ends], ends))
        return cls(
            keys[order], prefixes[run_starts(prefixes)], [final_name(names[n]) for n in order.tolist()]
        )

    def spans(self, tokens: Tokens) -> tuple[Array, Array, Array]:
        """The first token, size and entry of each match: leftmost, longest, not overlapping."""
        longest: dict[int, tuple[int, int]] = {}
        firsts = np.flatnonzero(tokens.kind != Kind.LINE_END)
        keys = tokens["key"][firsts]
        size = 1
        while len(firsts):
            entries = find_hashes(self.keys, keys)
            for first, entry in zip(firsts[entries >= 0].tolist(), entries[entries >= 0], strict=True):
                longest[first] = size, entry
            going = (find_hashes(self.prefixes, keys) >= 0) & (tokens.kind[firsts + size] != Kind.LINE_END)
            firsts = firsts[going]
            following = tokens.form[firsts + size]
            keys = keys[going] * tokens.forms["shift"][following] + tokens.forms["key"][following]
            size += 1
        chosen, free_from = [], 0
        for first, (size, entry) in sorted(longest.items()):
            if first >= free_from:
                chosen.append((first, size, entry))
                free_from = first + size
        firsts, sizes, entries = np.array(chosen, np.int64).reshape(-1, 3).T
        return firsts, sizes, entries


class WordLists(NamedTuple):
    """The user's lists, ready for use. It holds only arrays and plain values, so that it can be stored."""

    terms: Matcher  # dictionary entries, synonyms and tags
    allowed: Matcher
    stopped: Matcher
    vocabulary: Array  # sorted keys
    preferred: dict[int, str]  # the spelling that the user asked for, by key
    user_terms: Sequence[tuple[str, int | None]]  # as written, with any frequency, for the segmenter


@Prepared
def word_lists_of(settings: AnalysisSettings) -> WordLists:
    name_of = cache(FormTable(settings, ()).name_of)
    groups = list(filter(None, map(synonym_group, settings.synonyms)))
    merged_into = {name_of(spelling): name_of(group[0]) for group in groups for spelling in group}

    def final_name(name: str) -> str:
        return merged_into.get(name, name)

    terms = [term for line in settings.user_dict for term in dictionary_terms(line)]
    terms += [(term, None) for group in (*groups, settings.vocabulary) for term in group]
    shown = [*settings.vocabulary, *(group[0] for group in groups)]
    return WordLists(
        Matcher.of((name_of(term) for term, _ in terms), final_name),
        Matcher.of(name_of(line[1:]) for line in settings.stopwords if line.startswith("!")),
        Matcher.of(final_name(name_of(line)) for line in settings.stopwords),
        np.sort(keys_of([final_name(name_of(tag)) for tag in settings.vocabulary])),
        dict(zip(keys_of(list(map(name_of, shown))).tolist(), shown, strict=True)),
        terms,
    )


def user_terms(settings: AnalysisSettings) -> Sequence[tuple[str, int | None]]:
    return word_lists_of(settings).user_terms


class Glossary:
    def __init__(self, settings: AnalysisSettings, table: FormTable) -> None:
        self._table = table
        self._terms, self._allowed, self._stopped, self._vocabulary, *_ = word_lists_of(settings)

    def join_terms(self, tokens: Tokens) -> None:
        """Make one noun of each dictionary entry, synonym and tag."""
        if not self._terms.names:
            return
        firsts, sizes, entries = self._terms.spans(tokens)
        if not len(firsts):
            return
        found, which = np.unique(entries, return_inverse=True)
        forms = self._table.of_compounds([self._compound(self._terms.names[entry]) for entry in found])
        places = tokens.merge(firsts, sizes)
        tokens.form[places] = forms[which]
        tokens.kind[places] = self._table["kind"][forms[which]]
        tokens.listed[places] = True

    def _compound(self, name: str) -> Compound:
        language = CHINESE if HAN_RUN.search(name) else ENGLISH
        return name, LANGUAGES[language].name, UNLISTED_RARITY, language, "nz"

    def _words_in(self, entries: Matcher, tokens: Tokens) -> Array:
        matched = ranges(*entries.spans(tokens)[:2])
        return matched[IS_WORD[tokens.kind[matched]]]

    def apply_stop_lists(self, tokens: Tokens) -> None:
        if self._stopped.names:
            tokens.drop[self._words_in(self._stopped, tokens)] = Drop.STOP_WORD
        if self._allowed.names:
            allowed = self._words_in(self._allowed, tokens)
            tokens.drop[allowed] = Drop.KEPT
            nouns = allowed[~IS_CONTENT[tokens.kind[allowed]]]
            tokens.kind[nouns] = by_language("noun")[tokens.of("language", nouns)]
        if len(self._vocabulary):
            outside = find_hashes(self._vocabulary, tokens["key"]) < 0
            tokens.drop[outside & (tokens.drop == Drop.KEPT)] = Drop.NOT_IN_VOCABULARY
