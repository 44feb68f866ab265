"""The table of distinct spellings: each is looked up once, and is an integer from then on."""

from collections.abc import Callable, Sequence
from functools import cached_property
from importlib.util import find_spec
from struct import Struct
from typing import NamedTuple

import numpy as np

from tfidf_cli.analysis import chinese, english, lexicons
from tfidf_cli.analysis.keys import keys_of, shifts_of
from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.analysis.word_classes import Kind
from tfidf_cli.arrays import Array

_PACK_ID = Struct("=i").pack
_MAY_BE_VERB = (Kind.NOUN, Kind.PLURAL, Kind.GENERIC_NOUN, Kind.VERB_OR_NOUN)


class Form(NamedTuple):
    length: int
    kind: int
    rarity: float
    chinese: bool = False
    capital: bool = False
    verbness: float = 0.0


_FORM = np.dtype(
    [
        ("length", "i4"),
        ("kind", "u1"),
        ("rarity", "f4"),
        ("chinese", "?"),
        ("capital", "?"),
        ("verbness", "f4"),
    ],
    align=True,
)


class _Memo(dict[str, bytes]):
    """Faster than functools.cache, whose every hit is a call."""

    def __init__(self, compute: Callable[[str], bytes]) -> None:
        super().__init__({"": b"", " ": b""})
        self._compute = compute

    def __missing__(self, chunk: str) -> bytes:
        packed = self[chunk] = self._compute(chunk)
        return packed


class FormTable:
    def __init__(self, settings: AnalysisSettings, chinese_words: Sequence[tuple[str, int | None]]) -> None:
        self.chunks = _Memo(self._packed_ids)
        self._settings = settings
        self._chinese_words = chinese_words
        self._stem = english.stemmer(settings.stemmer)
        # Stemmers turn AWS and iOS into "aw" and "io"; a lemmatizer must see "ran".
        self._shortest_stemmed = 3 if settings.stemmer == "lemma" else 4
        self._ids: dict[object, int] = {}
        self._new: list[Form] = []
        self.names: list[str] = []
        self.tags: list[str] = []  # jieba's, for Chinese words
        self.forms: Array = np.zeros(0, _FORM)
        self.keys: Array = np.zeros(0, np.uint64)
        self.shifts: Array = np.zeros(0, np.uint64)

    @cached_property
    def segmenter(self) -> chinese.Segmenter:
        rust = self._settings.segmenter == "rjieba" and find_spec("rjieba")
        return (chinese.RustSegmenter if rust else chinese.PythonSegmenter)(self._chinese_words)

    def _packed_ids(self, chunk: str) -> bytes:
        """The ids of the pieces of a text without spaces."""
        is_chinese = chinese.HAN_RUN.match(chunk)
        pieces = chinese.pieces(chunk, self.segmenter) if is_chinese else english.pieces(chunk)
        return b"".join([_PACK_ID(self._id_of(piece)) for piece in pieces])

    def ids(self, chunks: list[str]) -> Array:
        return np.frombuffer(b"".join(map(self.chunks.__getitem__, chunks)), np.int32)

    def name_of(self, text: str) -> str:
        """The name that this text has as a term."""
        names = []
        for chunk in chinese.HAN_RUN.sub(r" \g<0> ", text).split():
            if chinese.HAN_RUN.match(chunk):
                names.append(chinese.simplified(chunk))
            else:
                names.extend(map(self._latin_name, english.pieces(chunk)))
        return "".join(names)

    def compound(self, name: str, form: Form, tag: str) -> int:
        """The id of a word made of several pieces."""
        known = self._ids.get((name, form, tag))
        return self._add((name, form, tag), name, form, tag) if known is None else known

    def refresh(self) -> None:
        """Bring the arrays up to date with the ids handed out."""
        if self._new:
            names = self.names[len(self.forms) :]
            self.forms = np.concatenate((self.forms, np.array(self._new, _FORM)))
            self.keys = np.concatenate((self.keys, keys_of(names)))
            self.shifts = np.concatenate((self.shifts, shifts_of(names)))
            self._new = []

    def _latin_name(self, piece: str) -> str:
        kept = piece[: english.LONGEST_WORD]
        return " " + english.normal_form(kept, self._stem, self._shortest_stemmed)

    def _id_of(self, piece: str) -> int:
        known = self._ids.get(piece)
        if known is not None:
            return known
        stop_words = not self._settings.replace_stopwords
        if chinese.HAN_RUN.match(piece):
            tag = self.segmenter.tag(piece)
            rarity = lexicons.general_rarity("zh").get(piece, lexicons.UNLISTED_RARITY)
            kind = chinese.kind_of(piece, tag, stop_words)
            return self._add(piece, piece, Form(len(piece), kind, rarity, True), tag)
        kind = english.kind_of(piece, stop_words)
        rarity = lexicons.UNLISTED_RARITY
        if kind > Kind.NUMBER:
            rarity = lexicons.general_rarity("en").get(piece.lower(), rarity)
        verb = english.verbness(piece) if kind in _MAY_BE_VERB else 0.0
        form = Form(len(piece), kind, rarity, False, piece[0].isupper(), verb)
        return self._add(piece, self._latin_name(piece), form, "")

    def _add(self, identity: object, name: str, form: Form, tag: str) -> int:
        number = self._ids[identity] = len(self.names)
        self.names.append(name)
        self.tags.append(tag)
        self._new.append(form)
        return number
