"""The table of distinct spellings: each is looked up once, and is an integer from then on."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count, islice
from typing import Any, NamedTuple

import numpy as np

from tfidf_cli.analysis.keys import keys_of, shifts_of
from tfidf_cli.analysis.languages import LANGUAGES, SPACED, spaced_language
from tfidf_cli.analysis.languages.chinese import HAN_RUN, simplified
from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.arrays import Array, bounds_of, code_points, ranges
from tfidf_cli.documents import HAN

_CHUNKS = re.compile(rf"[{HAN}]+|[^\s{HAN}]+").findall
_FORM = np.dtype(
    [
        ("length", "i4"),
        ("rarity", "f4"),
        ("verbness", "f4"),
        ("kind", "u1"),
        ("language", "u1"),
        ("spaced", "?"),
        ("capital", "?"),
        ("vague", "?"),
        ("upper", "?"),  # all in capitals
        ("name_length", "u2"),
        ("initial", "u2"),  # the code point that its name starts with, or the highest that fits
    ],
    align=True,
)


class Compound(NamedTuple):
    """A word made of several pieces."""

    name: str
    kind: int
    rarity: float
    language: int
    tag: str


class _Numbering:
    """Numbers things in order of first appearance, without a Python step for each."""

    def __init__(self) -> None:
        self._numbers: dict[Any, int] = defaultdict(count().__next__)

    def __len__(self) -> int:
        return len(self._numbers)

    def __call__(self, things: Sequence[Any]) -> tuple[Array, list[Any]]:
        """Each thing's number, and the things that were new."""
        known = len(self._numbers)
        numbers = np.fromiter(map(self._numbers.__getitem__, things), np.intp, len(things))
        return numbers, list(islice(reversed(self._numbers), len(self._numbers) - known))[::-1]


def _grown(rows: Array, more: Array) -> Array:
    """Appends in place while there is room behind `rows`, so that a new word does not copy the table."""
    room, size = rows.base, len(rows) + len(more)
    if room is None or len(room) < size:
        room = np.zeros(2 * size, rows.dtype)
        room[: len(rows)] = rows
    room[len(rows) : size] = more
    return room[:size]


class FormTable:
    def __init__(self, settings: AnalysisSettings, user_terms: Sequence[tuple[str, int | None]]) -> None:
        self.languages = [language(settings, user_terms) for language in LANGUAGES]
        self.spaced = spaced_language(settings.language)
        self._chunks, self._forms = _Numbering(), _Numbering()
        # The forms of chunk n are _chunk_forms[_chunk_bounds[n] : _chunk_bounds[n + 1]].
        self._chunk_forms: Array = np.zeros(0, np.intp)
        self._chunk_bounds: Array = np.zeros(1, np.int64)
        self.names: list[str] = []
        self.tags: list[str] = []  # jieba's, for Chinese words
        self.forms: Array = np.zeros(0, _FORM)
        self.keys: Array = np.zeros(0, np.uint64)
        self.shifts: Array = np.zeros(0, np.uint64)

    def __len__(self) -> int:
        return len(self._chunks) + len(self._forms)

    def of_text(self, number: int, text: str) -> Array:
        """The form of each token of text in one language."""
        language = self.languages[number]
        chunks, new_chunks = self._chunks(language.cut(text))
        if new_chunks:
            self._describe(number, self._add_chunks(list(map(language.pieces, new_chunks))))
        starts = self._chunk_bounds[chunks]
        return self._chunk_forms[ranges(starts, self._chunk_bounds[chunks + 1] - starts)]

    def of_words(self, number: int, words: list[str]) -> Array:
        """The form of each of these, taken whole."""
        forms, new = self._forms(words)
        self._describe(number, new)
        return forms

    def _describe(self, number: int, new: list[str]) -> None:
        if new:
            language = self.languages[number]
            known = language.describe(new)
            names = list(map(language.normal_form, new))
            forms = self._add_forms(names, known.tags)
            forms["vague"] = list(map(language.vague.__contains__, names))
            forms["kind"], forms["rarity"], forms["verbness"] = known.kinds, known.rarity, known.verbness
            forms["length"], forms["capital"] = list(map(len, new)), [piece[0].isupper() for piece in new]
            forms["upper"] = list(map(str.isupper, new))
            forms["language"], forms["spaced"] = number, language.spaced

    def of_compounds(self, compounds: Sequence[Compound]) -> Array:
        numbers, new = self._forms(compounds)
        if not new:
            return numbers
        forms = self._add_forms([compound.name for compound in new], [compound.tag for compound in new])
        for column in ("kind", "rarity", "language"):
            forms[column] = [getattr(compound, column) for compound in new]
        forms["spaced"] = SPACED[forms["language"]]
        return numbers

    def name_of(self, text: str) -> str:
        """The name that this text has as a term."""
        spaced, names = self.languages[self.spaced], []
        for chunk in _CHUNKS(text):
            if HAN_RUN.match(chunk):
                names.append(simplified(chunk))
            else:
                names.extend(map(spaced.normal_form, spaced.pieces(chunk)))
        return "".join(names)

    def _add_chunks(self, pieces: list[list[str]]) -> list[str]:
        """Record the pieces of each new chunk, and return those that are new forms."""
        numbers, new = self._forms(list(chain.from_iterable(pieces)))
        ends = self._chunk_bounds[-1] + bounds_of(list(map(len, pieces)))[1:]
        self._chunk_forms, self._chunk_bounds = (
            _grown(self._chunk_forms, numbers),
            _grown(self._chunk_bounds, ends),
        )
        return new

    def _add_forms(self, names: list[str], tags: list[str]) -> Array:
        """Returns the new rows, to be filled in."""
        known = len(self.names)
        if names:
            self.names += names
            self.tags += tags
            self.keys, self.shifts = _grown(self.keys, keys_of(names)), _grown(self.shifts, shifts_of(names))
            self.forms = _grown(self.forms, np.zeros(len(names), _FORM))
            self.forms["name_length"][known:] = np.minimum(list(map(len, names)), 0xFFFF)
            self.forms["initial"][known:] = np.minimum(
                code_points("".join([name[0] for name in names])), 0xFFFF
            )
        return self.forms[known:]
