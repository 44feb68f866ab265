"""The table of distinct spellings: each is looked up once, and is an integer from then on."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, count, islice
from operator import itemgetter
from typing import Any, cast

import numpy as np

from tfidf_cli.analysis.forms import Forms
from tfidf_cli.analysis.languages import CHINESE, LANGUAGES, SPACED, spaced_language
from tfidf_cli.analysis.languages.chinese import HAN_RUN, Chinese, simplified
from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.analysis.substrings import Substrings, cut
from tfidf_cli.arrays import Array, bounds_of, ranges, with_room
from tfidf_cli.documents import HAN

_SUBSTRINGS = re.compile(rf"[{HAN}]+|[^\s{HAN}]+").findall

Compound = tuple[str, int, float, int, str]  # a word of several pieces: name, kind, rarity, language, tag


class _Numbering:
    """Numbers things in order of first appearance, without a Python step for each."""

    def __init__(self) -> None:
        self._numbers: dict[Any, int] = defaultdict(count().__next__)

    def __call__(self, things: Sequence[Any]) -> tuple[Array, list[Any]]:
        """Each thing's number, and the things that were new."""
        known = len(self._numbers)
        numbers = np.fromiter(map(self._numbers.__getitem__, things), np.intp, len(things))
        return numbers, list(islice(reversed(self._numbers), len(self._numbers) - known))[::-1]


def _flags(test: Callable[[str], bool], words: Iterable[str]) -> Array:
    return np.frombuffer(bytes(map(test, words)), bool)


class FormTable(Forms):
    def __init__(self, settings: AnalysisSettings, user_terms: Sequence[tuple[str, int | None]]) -> None:
        super().__init__()
        self.languages = [language(settings, user_terms) for language in LANGUAGES]
        self._chinese = cast(Chinese, self.languages[CHINESE])
        self.spaced = spaced_language(settings.language)
        self._substrings, self._forms = Substrings(), _Numbering()
        # The forms of substring n are _substring_forms[_substring_bounds[n] : _substring_bounds[n + 1]].
        self._substring_forms: Array = np.zeros(0, np.intp)
        self._substring_bounds: Array = np.zeros(1, np.intp)
        self._substrings_cut = 0

    @property
    def spellings(self) -> int:
        return self._substrings_cut + len(self)

    def of_text(self, text: str) -> tuple[Array, Array]:
        """The form of each token, and where it ends."""
        text, points, starts, ends = cut(text, self._chinese)
        substrings, *new = self._substrings(text, points, starts, ends)
        for number, own in zip((self.spaced, CHINESE), new, strict=True):
            if own:
                self._add_substrings(number, own)
        firsts = self._substring_bounds.take(substrings)
        sizes = self._substring_bounds[1:].take(substrings) - firsts
        form = self._substring_forms.take(ranges(firsts, sizes))
        # From one token's end to the next is that token's length, and any spaces before its substring.
        steps = self["length"].take(form)
        starts[1:] -= ends[:-1]
        steps[bounds_of(sizes)[:-1]] += starts
        return form, np.add.accumulate(steps, out=steps)

    def _add_substrings(self, language: int, new: list[str]) -> None:
        pieces = list(map(self.languages[language].pieces, new))
        forms = self.of_words(language, list(chain.from_iterable(pieces)))
        known, used = self._substrings_cut, self._substring_bounds[self._substrings_cut]
        self._substrings_cut += len(new)
        self._substring_forms = with_room(self._substring_forms, used + len(forms))
        self._substring_forms[used : used + len(forms)] = forms
        self._substring_bounds = with_room(self._substring_bounds, self._substrings_cut + 1)
        self._substring_bounds[known : self._substrings_cut + 1] = used + bounds_of(list(map(len, pieces)))

    def of_words(self, number: int, words: list[str]) -> Array:
        """The form of each of these words of one language, taken whole."""
        forms, new = self._forms(words)
        if new:
            language = self.languages[number]
            known, names = language.describe(new), list(map(language.normal_form, new))
            self.add(
                names,
                known.tags,
                kind=known.kinds,
                rarity=known.rarity,
                verbness=known.verbness,
                vague=_flags(language.vague.__contains__, names),
                length=list(map(len, new)),
                capital=_flags(str.isupper, map(itemgetter(0), new)),
                upper=_flags(str.isupper, new),
                language=number,
                spaced=language.spaced,
            )
        return forms

    def of_compounds(self, compounds: Sequence[Compound]) -> Array:
        numbers, new = self._forms(compounds)
        if new:
            names, kinds, rarity, languages, tags = map(list, zip(*new, strict=True))
            self.add(names, tags, kind=kinds, rarity=rarity, language=languages, spaced=SPACED[languages])
        return numbers

    def name_of(self, text: str) -> str:
        """The name that this text has as a term."""
        spaced, names = self.languages[self.spaced], []
        for substring in _SUBSTRINGS(text):
            if HAN_RUN.match(substring):
                names.append(simplified(substring))
            else:
                names.extend(map(spaced.normal_form, spaced.pieces(substring)))
        return "".join(names)
