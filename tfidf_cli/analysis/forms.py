"""The table of distinct spellings: each is looked up once, and is an integer from then on."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from importlib.util import find_spec
from itertools import chain, count, islice
from typing import Any, NamedTuple

import numpy as np

from tfidf_cli.analysis import chinese, english, lexicons
from tfidf_cli.analysis.keys import keys_of, shifts_of
from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.arrays import Array, ranges

_FORM = np.dtype(
    [
        ("length", "i4"),
        ("rarity", "f4"),
        ("verbness", "f4"),
        ("kind", "u1"),
        ("chinese", "?"),
        ("capital", "?"),
    ],
    align=True,
)


class Compound(NamedTuple):
    """A word made of several pieces."""

    name: str
    kind: int
    rarity: float
    chinese: bool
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
        numbers = np.fromiter(map(self._numbers.__getitem__, things), np.int32, len(things))
        return numbers, list(islice(reversed(self._numbers), len(self._numbers) - known))[::-1]


class FormTable:
    def __init__(self, settings: AnalysisSettings, chinese_words: Sequence[tuple[str, int | None]]) -> None:
        self._settings = settings
        self._chinese_words = chinese_words
        self._latin_name = english.namer(settings.stemmer)
        self._chunks, self._forms = _Numbering(), _Numbering()
        # The forms of chunk n are _chunk_forms[_chunk_bounds[n] : _chunk_bounds[n + 1]].
        self._chunk_forms: Array = np.zeros(0, np.int32)
        self._chunk_bounds: Array = np.zeros(1, np.int64)
        self.names: list[str] = []
        self.tags: list[str] = []  # jieba's, for Chinese words
        self.forms: Array = np.zeros(0, _FORM)
        self.keys: Array = np.zeros(0, np.uint64)
        self.shifts: Array = np.zeros(0, np.uint64)

    def __len__(self) -> int:
        return len(self._chunks) + len(self._forms)

    @cached_property
    def _segmenter(self) -> chinese.Segmenter:
        rust = self._settings.segmenter == "rjieba" and find_spec("rjieba")
        return (chinese.RustSegmenter if rust else chinese.PythonSegmenter)(self._chinese_words)

    def of_latin(self, text: str) -> Array:
        """The forms of text that has no Chinese."""
        chunks, new_chunks = self._chunks(text.replace("\n", " \n ").split(" "))
        new = self._add_chunks(list(map(english.pieces, new_chunks)))
        forms = self._add_forms(list(map(self._latin_name, new)), [""] * len(new))
        stop_words = not self._settings.replace_stopwords
        forms["kind"], forms["rarity"], forms["verbness"] = english.describe(new, stop_words)
        forms["length"], forms["capital"] = list(map(len, new)), [piece[0].isupper() for piece in new]
        return self._forms_of(chunks)

    def of_chinese(self, text: str) -> Array:
        """The forms of runs of Chinese, with a space between runs."""
        segmenter = self._segmenter
        chunks, new_chunks = self._chunks(segmenter.cut(chinese.simplified(text)))
        new = self._add_chunks([chinese.pieces(word, segmenter) for word in new_chunks])
        tags = segmenter.tags(new)
        forms = self._add_forms(new, tags)
        rarity, stop_words = lexicons.general_rarity("zh"), not self._settings.replace_stopwords
        forms["kind"] = chinese.kinds_of(new, tags, stop_words)
        forms["rarity"] = [rarity.get(word, lexicons.UNLISTED_RARITY) for word in new]
        forms["length"], forms["chinese"] = list(map(len, new)), True
        return self._forms_of(chunks)

    def of_compounds(self, compounds: Sequence[Compound]) -> Array:
        numbers, new = self._forms(compounds)
        forms = self._add_forms([compound.name for compound in new], [compound.tag for compound in new])
        for column in ("kind", "rarity", "chinese"):
            forms[column] = [getattr(compound, column) for compound in new]
        return numbers

    def name_of(self, text: str) -> str:
        """The name that this text has as a term."""
        names = []
        for chunk in chinese.HAN_RUN.sub(r" \g<0> ", text).split():
            if chinese.HAN_RUN.match(chunk):
                names.append(chinese.simplified(chunk))
            else:
                names.extend(map(self._latin_name, english.pieces(chunk)))
        return "".join(names)

    def _add_chunks(self, pieces: list[list[str]]) -> list[str]:
        """Record the pieces of each new chunk, and return those that are new forms."""
        numbers, new = self._forms(list(chain.from_iterable(pieces)))
        ends = self._chunk_bounds[-1] + np.cumsum(list(map(len, pieces)), dtype=np.int64)
        self._chunk_forms = np.concatenate((self._chunk_forms, numbers))
        self._chunk_bounds = np.concatenate((self._chunk_bounds, ends))
        return new

    def _add_forms(self, names: list[str], tags: list[str]) -> Array:
        """Returns the new rows, to be filled in."""
        known = len(self.names)
        if names:
            self.names += names
            self.tags += tags
            self.keys = np.concatenate((self.keys, keys_of(names)))
            self.shifts = np.concatenate((self.shifts, shifts_of(names)))
            # Joined as bytes: NumPy copies records field by field.
            grown = np.concatenate(
                (self.forms.view(np.uint8), np.zeros(len(names) * _FORM.itemsize, np.uint8))
            )
            self.forms = grown.view(_FORM)
        return self.forms[known:]

    def _forms_of(self, chunks: Array) -> Array:
        starts = self._chunk_bounds[chunks]
        return self._chunk_forms[ranges(starts, self._chunk_bounds[chunks + 1] - starts)]
