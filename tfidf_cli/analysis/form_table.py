"""The table of distinct spellings: each is looked up once, and is an integer from then on."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, compress, count, islice
from operator import itemgetter, not_
from typing import Any, cast

import numpy as np

from tfidf_cli.analysis.chunks import Chunks, cut
from tfidf_cli.analysis.forms import Forms
from tfidf_cli.analysis.languages import CHINESE, LANGUAGES, SPACED, spaced_language
from tfidf_cli.analysis.languages.chinese import HAN_RUN, Chinese, is_han, simplified
from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.arrays import Array, bounds_of, code_points, ranges, with_room
from tfidf_cli.documents import HAN

_CHUNKS = re.compile(rf"[{HAN}]+|[^\s{HAN}]+").findall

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


class FormTable(Forms):
    def __init__(self, settings: AnalysisSettings, user_terms: Sequence[tuple[str, int | None]]) -> None:
        super().__init__()
        self.languages = [language(settings, user_terms) for language in LANGUAGES]
        self._chinese = cast(Chinese, self.languages[CHINESE])
        self.spaced = spaced_language(settings.language)
        self._chunks, self._forms = Chunks(), _Numbering()
        # The forms of chunk n are _chunk_forms[_chunk_bounds[n] : _chunk_bounds[n + 1]].
        self._chunk_forms: Array = np.zeros(0, np.intp)
        self._chunk_bounds: Array = np.zeros(1, np.intp)

    @property
    def spellings(self) -> int:
        return len(self._chunks) + len(self)

    def of_text(self, text: str) -> tuple[Array, Array]:
        """The form of each token, and where it ends."""
        text, points, starts, ends = cut(text, self._chinese)
        chunks, new = self._chunks(text, points, starts, ends)
        if new:
            self._add_chunks(new)
        firsts = self._chunk_bounds.take(chunks)
        sizes = self._chunk_bounds[1:].take(chunks) - firsts
        form = self._chunk_forms.take(ranges(firsts, sizes))
        # From one token's end to the next is that token's length, and any spaces before its chunk.
        steps = self["length"].take(form)
        starts[1:] -= ends[:-1]
        steps[bounds_of(sizes)[:-1]] += starts
        return form, np.add.accumulate(steps, out=steps)

    def _add_chunks(self, new: list[str]) -> None:
        is_chinese = is_han(code_points("".join(map(itemgetter(0), new)))).tolist()
        cutters = self.languages[self.spaced].pieces, self.languages[CHINESE].pieces
        pieces = [cutters[which](chunk) for which, chunk in zip(is_chinese, new, strict=True)]
        forms = self.of_words(list(chain.from_iterable(pieces)))
        known = len(self._chunks) - len(new)
        used = self._chunk_bounds[known]
        self._chunk_forms = with_room(self._chunk_forms, used + len(forms))
        self._chunk_forms[used : used + len(forms)] = forms
        self._chunk_bounds = with_room(self._chunk_bounds, len(self._chunks) + 1)
        self._chunk_bounds[known : len(self._chunks) + 1] = used + bounds_of(list(map(len, pieces)))

    def of_words(self, words: list[str]) -> Array:
        """The form of each of these, taken whole."""
        forms, new = self._forms(words)
        if new:
            initials = "".join(map(itemgetter(0), new))
            is_chinese = is_han(code_points(initials))
            flags = is_chinese.tolist()
            by_script = (
                self.languages[self.spaced].describe(list(compress(new, map(not_, flags)))),
                self.languages[CHINESE].describe(list(compress(new, flags))),
            )
            rows = [next(by_script[flag]) for flag in flags]
            names, tags, kinds, rarity, verbness, vague = zip(*rows, strict=True)
            self.add(
                names,
                tags,
                kind=kinds,
                rarity=rarity,
                verbness=verbness,
                vague=vague,
                length=list(map(len, new)),
                capital=list(map(str.isupper, initials)),
                upper=list(map(str.isupper, new)),
                language=np.where(is_chinese, CHINESE, self.spaced),
                spaced=~is_chinese,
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
        for chunk in _CHUNKS(text):
            if HAN_RUN.match(chunk):
                names.append(simplified(chunk))
            else:
                names.extend(map(spaced.normal_form, spaced.pieces(chunk)))
        return "".join(names)
