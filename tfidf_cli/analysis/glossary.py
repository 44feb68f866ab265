"""Finds the entries of users' word lists among tokens.

Entries match whole tokens by key, so case, script and inflection do not matter, an entry may hold
spaces and symbols, and no entry can cut a Latin word.
"""

from collections.abc import Callable, Iterable

import numpy as np

from tfidf_cli.analysis.forms import Compound, FormTable
from tfidf_cli.analysis.keys import keys_of
from tfidf_cli.analysis.languages import CHINESE, ENGLISH, LANGUAGES, by_language
from tfidf_cli.analysis.languages.chinese import HAN_RUN
from tfidf_cli.analysis.languages.language import UNLISTED_RARITY
from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.analysis.tokens import Tokens
from tfidf_cli.analysis.word_classes import IS_CONTENT, IS_WORD, Drop, Kind
from tfidf_cli.analysis.word_lists import dictionary_entry, synonym_group
from tfidf_cli.arrays import Array, find, ranges


def user_terms(settings: AnalysisSettings) -> list[tuple[str, int | None]]:
    synonyms = [spelling for line in settings.synonyms for spelling in synonym_group(line)]
    plain: list[tuple[str, int | None]] = [(term, None) for term in (*synonyms, *settings.vocabulary)]
    return [*map(dictionary_entry, settings.user_dict), *plain]


def preferred_spellings(settings: AnalysisSettings, name_of: Callable[[str], str]) -> dict[int, str]:
    """The spelling that the user asked for, by key."""
    shown = [*settings.vocabulary, *(group[0] for group in map(synonym_group, settings.synonyms) if group)]
    return dict(zip(keys_of(list(map(name_of, shown))).tolist(), shown, strict=True))


class _Matcher:
    def __init__(self, names: Iterable[str]) -> None:
        unsorted = sorted(set(names) - {""})
        keys = keys_of(unsorted)
        order = np.argsort(keys)
        self.names = [unsorted[place] for place in order]
        self._keys = keys[order]
        self._prefixes = np.unique(keys_of([name[:n] for name in unsorted for n in range(1, len(name))]))

    def spans(self, tokens: Tokens, table: FormTable) -> tuple[Array, Array, Array]:
        """The first token, size and entry of each match: leftmost, longest, not overlapping."""
        longest: dict[int, tuple[int, int]] = {}
        firsts = np.flatnonzero(tokens.kind != Kind.LINE_END) if self.names else np.zeros(0, int)
        keys = table.keys[tokens.form[firsts]]
        size = 1
        while len(firsts):
            entries = find(self._keys, keys)
            for first, entry in zip(firsts[entries >= 0].tolist(), entries[entries >= 0], strict=True):
                longest[first] = size, entry
            going = (find(self._prefixes, keys) >= 0) & (tokens.kind[firsts + size] != Kind.LINE_END)
            firsts = firsts[going]
            following = tokens.form[firsts + size]
            keys = keys[going] * table.shifts[following] + table.keys[following]
            size += 1
        chosen, free_from = [], 0
        for first, (size, entry) in sorted(longest.items()):
            if first >= free_from:
                chosen.append((first, size, entry))
                free_from = first + size
        firsts, sizes, entries = np.array(chosen, np.int64).reshape(-1, 3).T
        return firsts, sizes, entries


class Glossary:
    def __init__(self, settings: AnalysisSettings, table: FormTable) -> None:
        self._table = table
        self._terms = _Matcher(table.name_of(term) for term, _ in user_terms(settings))
        self._merged_into = {
            table.name_of(spelling): table.name_of(group[0])
            for group in map(synonym_group, settings.synonyms)
            for spelling in group
        }
        allowed = [line[1:] for line in settings.stopwords if line.startswith("!")]
        self._allowed = _Matcher(map(table.name_of, allowed))
        self._stopped = _Matcher(map(self._final_name, settings.stopwords))
        self._vocabulary = np.unique(keys_of([self._final_name(tag) for tag in settings.vocabulary]))

    def _final_name(self, text: str) -> str:
        name = self._table.name_of(text)
        return self._merged_into.get(name, name)

    def join_terms(self, tokens: Tokens) -> None:
        """Make one noun of each dictionary entry, synonym and tag."""
        firsts, sizes, entries = self._terms.spans(tokens, self._table)
        found, which = np.unique(entries, return_inverse=True)
        forms = self._table.of_compounds([self._compound(self._terms.names[entry]) for entry in found])
        places = tokens.merge(firsts, sizes)
        tokens.form[places] = forms[which]
        tokens.kind[places] = self._table.forms["kind"][forms[which]]
        tokens.listed[places] = True

    def _compound(self, name: str) -> Compound:
        name = self._merged_into.get(name, name)
        language = CHINESE if HAN_RUN.search(name) else ENGLISH
        return Compound(name, LANGUAGES[language].name, UNLISTED_RARITY, language, "nz")

    def apply_stop_lists(self, tokens: Tokens) -> None:
        stopped = ranges(*self._stopped.spans(tokens, self._table)[:2])
        tokens.drop[stopped[IS_WORD[tokens.kind[stopped]]]] = Drop.STOP_WORD
        allowed = ranges(*self._allowed.spans(tokens, self._table)[:2])
        allowed = allowed[IS_WORD[tokens.kind[allowed]]]
        tokens.drop[allowed] = Drop.KEPT
        nouns = allowed[~IS_CONTENT[tokens.kind[allowed]]]
        tokens.kind[nouns] = by_language("noun")[self._table.forms["language"][tokens.form[nouns]]]
        if len(self._vocabulary):
            outside = find(self._vocabulary, self._table.keys[tokens.form]) < 0
            tokens.drop[outside & (tokens.drop == Drop.KEPT)] = Drop.NOT_IN_VOCABULARY
