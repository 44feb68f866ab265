"""Chinese text: script, segmentation and word classes."""

import re
import warnings
from collections.abc import Sequence
from functools import cache, cached_property
from importlib.util import find_spec
from itertools import pairwise, repeat
from typing import Any, Protocol

import numpy as np

from tfidf_cli.analysis.languages.language import (
    UNLISTED_RARITY,
    Description,
    Language,
    general_rarity,
    package_folder,
)
from tfidf_cli.analysis.tokens import Tokens
from tfidf_cli.analysis.word_classes import Kind, among
from tfidf_cli.arrays import Array, where_true
from tfidf_cli.documents import HAN

HAN_RUN = re.compile(f"[{HAN}]+")
_HAN_RANGES = [
    (np.uint32(ord(low)), np.uint32(ord(high) - ord(low)))
    for low, high in zip(HAN[::3], HAN[2::3], strict=True)
]

_BY_TAG = {
    "n": Kind.ZH_NOUN,
    "nr": Kind.ZH_PERSON,
    "ns": Kind.ZH_PLACE,
    "nt": Kind.ZH_NAME,
    "nz": Kind.ZH_NAME,
    "j": Kind.ZH_NAME,
    "vn": Kind.ZH_VERBAL_NOUN,
    "an": Kind.ZH_VERBAL_NOUN,
    "v": Kind.ZH_VERB,
    "a": Kind.ZH_ADJECTIVE,
    "z": Kind.ZH_ADJECTIVE,
    "b": Kind.ZH_MODIFIER,
    "i": Kind.ZH_IDIOM,
    "l": Kind.ZH_IDIOM,
    "x": Kind.ZH_NEW_WORD,
    **dict.fromkeys("dfmqst", Kind.ZH_CIRCUMSTANCE),
}
_CHARACTER_BY_TAG = {
    **dict.fromkeys("nx", Kind.ZH_NOUN_CHARACTER),
    "v": Kind.ZH_VERB_CHARACTER,
    **dict.fromkeys("abghjkqz", Kind.ZH_OTHER_CHARACTER),
}
# Taiwan writes the particle 着 as 著. The character stays where it means "to write" or "notable".
_PARTICLE_ZHE = re.compile("著(?<![显名原专编土卓论巨昭译遗拙合所撰较微]著)(?![名作称者述录书])")
_COUNTS = among(Kind.NUMBER, Kind.FUNCTION)
_LONGEST_NEW_WORD = 12
_HIGHEST_FREQUENCY = 10**9
NEVER_STARTS_A_WORD = frozenset(
    "的了和与及或并在对从把被给是有也都就还又再才只很不没未这那其该各每某我你他她它们个等为以时将而但则却已"
    "嘅咗喺佢哋啲咁嘢唔冇"
)
_NEVER_ENDS_A_WORD = NEVER_STARTS_A_WORD | frozenset("中上下后里着过吗呢吧啊呀能会要可于到来去说")
# A verb with a particle or a measure, or asked as a question: 坐在, 蒸一锅, 值不值得.
_IS_GRAMMAR = re.compile(r".{1,2}[在到于着了过给]|.一.|(.)[不没]\1.?").fullmatch
_OPENS_A_QUANTITY = frozenset("第这那每零一二两三四五六七八九十百千万亿几数半多余美元")
_IS_QUANTITY = re.compile(
    "(?!二[元次]|[一三]元)[第这那每]?[零一二两三四五六七八九十百千万亿几数半多余]+[个种次年月日天岁元名位条项件只张家台倍点分周]?"
    "|[万亿]?(?:美元|元)|百分之.+|[一二两三四五六七八九十百千万几]+(?:公里|千米|公斤|分钟|小时|米|吨|克)"
    "|[一两三几半]个(?:月|小时|星期)"
).fullmatch


def is_han(points: Array) -> Array:
    # Below a range's start, the unsigned difference wraps round to a huge number.
    (low, size), (rare_low, rare_size) = _HAN_RANGES
    return (points - low <= size) | (points - rare_low <= rare_size)


@cache
def _converter() -> Any:
    import opencc

    # Given only its name, OpenCC would prefer a t2s.json in the working directory.
    return opencc.OpenCC(str(next(package_folder("opencc").rglob("t2s.json"))))


def simplified(text: str) -> str:
    """The text in simplified script, at the same length so that offsets hold."""
    converted: str = _converter().convert(text)
    if len(converted) != len(text):
        converted = "".join(_converter().convert(character)[:1] or character for character in text)
    return _PARTICLE_ZHE.sub("着", converted)


class Segmenter(Protocol):
    def cut(self, text: str) -> list[str]: ...

    def knows(self, word: str) -> bool: ...

    def tags(self, words: list[str]) -> list[str]:
        """Each word's jieba tag; "x" for one that the dictionary lacks."""


class RustSegmenter:
    def __init__(self, words: Sequence[tuple[str, int | None]]) -> None:
        import rjieba

        # The module's own instance is already loaded, but others may share it.
        self._engine: Any = rjieba.Jieba() if words else rjieba
        for word, frequency in words:
            self._engine.add_word(word, max(frequency or 0, self._engine.suggest_freq(word)), "nz")

    def cut(self, text: str) -> list[str]:
        return self._engine.cut(text)

    def tags(self, words: list[str]) -> list[str]:
        # One call is twice as quick as one for each word. A word that it leaves whole lies between spaces.
        pieces, knows = self._engine.tag(" ".join(["", *words, ""])), self._engine.has_word
        spaces = [place for place, (piece, _) in enumerate(pieces) if piece == " "]
        tags = [pieces[end - 1][1] if end - start == 2 else "x" for start, end in pairwise(spaces)]
        # The tagger guesses at new words, and is right only about people's names.
        return [tag if tag == "nr" or knows(word) else "x" for word, tag in zip(words, tags, strict=True)]

    def knows(self, word: str) -> bool:
        return self._engine.has_word(word)


class PythonSegmenter:
    def __init__(self, words: Sequence[tuple[str, int | None]]) -> None:
        self._engine = private_jieba()
        with self._engine.get_dict_file() as dictionary:
            fields = dictionary.read().decode("utf-8").split()
        self._tags = dict(zip(fields[::3], fields[2::3], strict=True))
        for word, frequency in words:
            self._engine.add_word(word, max(frequency or 0, self._engine.suggest_freq(word)))

    def cut(self, text: str) -> list[str]:
        # jieba takes quadratic time on a run without punctuation.
        return [word for run in re.findall(r"\S{1,500}|\s", text) for word in self._engine.cut(run)]

    def tags(self, words: list[str]) -> list[str]:
        return [self._tags.get(word, "x") for word in words]

    def knows(self, word: str) -> bool:
        return bool(self._engine.FREQ.get(word))


def private_jieba() -> Any:
    """A jieba tokenizer that does not log, share state or read a cache from the temp folder."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        import jieba

        tokenizer = jieba.Tokenizer()
        tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    tokenizer.initialized = True
    return tokenizer


class Chinese(Language):
    code, english_name, weights, spaced, snippet_width = "zh", "Chinese", "zh", False, 70
    noun, name, adjective, generic = Kind.ZH_NOUN, Kind.ZH_NAME, Kind.ZH_ADJECTIVE, Kind.ZH_GENERIC_VERB

    @cached_property
    def segmenter(self) -> Segmenter:
        """It must know the user's terms, so that it cuts at their ends."""
        terms = [(term, frequency) for term, frequency in self.user_terms if not term.isascii()]
        runs = [
            (run, frequency) for term, frequency in terms for run in HAN_RUN.findall(term) if len(run) > 1
        ]
        plain = simplified(" ".join(run for run, _ in runs)).split()  # one call, for a large dictionary
        words = [(word, f and min(f, _HIGHEST_FREQUENCY)) for word, (_, f) in zip(plain, runs, strict=True)]
        rust = self.settings.segmenter == "rjieba" and find_spec("rjieba")
        return (RustSegmenter if rust else PythonSegmenter)(words)

    def cut(self, text: str) -> list[str]:
        return self.segmenter.cut(simplified(text))

    def pieces(self, substring: str) -> list[str]:
        """Take off a function word that the guesser of new words took in: 和题 in 和题元结构."""
        if len(substring) == 1 or self.segmenter.knows(substring):
            return [substring] if substring != " " else []
        if len(substring) > _LONGEST_NEW_WORD:
            return list(substring)
        if substring[0] in NEVER_STARTS_A_WORD:
            return [substring[0], *self.pieces(substring[1:])]
        if substring[-1] in _NEVER_ENDS_A_WORD:
            return [*self.pieces(substring[:-1]), substring[-1]]
        return [substring]

    def normal_form(self, piece: str) -> str:
        return piece  # `cut` has simplified it

    def describe(self, pieces: list[str]) -> Description:
        tags, listed = self.segmenter.tags(pieces), map(self.listed.get, pieces)
        kinds = [kind or _kind_of(word, tag) for kind, word, tag in zip(listed, pieces, tags, strict=True)]
        rarity = list(map(general_rarity(self.code).get, pieces, repeat(UNLISTED_RARITY)))
        return Description(kinds, tags, rarity, [0.0] * len(pieces))

    def in_context(self, tokens: Tokens) -> Array:
        """Drops measure words: 道 in 这道工序, and 种 in 3 种药剂."""
        kinds, tags = tokens.kind, tokens.forms.tags
        if len(at := where_true(kinds == Kind.ZH_OTHER_CHARACTER)):
            at = at[_COUNTS[kinds[at - 1]]]
            kinds[at[np.array([tags[form] == "q" for form in tokens.form[at].tolist()], bool)]] = (
                Kind.FUNCTION
            )
        return kinds


def _kind_of(word: str, tag: str) -> int:
    if word[0] in _OPENS_A_QUANTITY and _IS_QUANTITY(word):
        return Kind.NUMBER
    if len(word) == 1:
        return _CHARACTER_BY_TAG.get(tag[0]) or Kind.ADVERB
    if tag[0] in "vlmx" and _IS_GRAMMAR(word):
        return Kind.ADVERB
    return _BY_TAG.get(tag[:2]) or _BY_TAG.get(tag[0]) or Kind.ADVERB
