"""The two Chinese segmenters. They have the same dictionary and cut alike, but the one in Rust is faster."""

import re
import warnings
from collections.abc import Sequence
from importlib.util import find_spec
from typing import Any, Protocol

UserWords = Sequence[tuple[str, int | None]]  # Each is a word, and perhaps its frequency.


class Segmenter(Protocol):
    def cut(self, text: str) -> list[str]: ...

    def has_word(self, word: str) -> bool: ...


def segmenter_for(choice: str, user_words: UserWords) -> Segmenter:
    """`choice` is the value of --segmenter.

    rjieba has no wheel for some systems, and jieba then stands in.
    """
    if choice != "rjieba" or not find_spec("rjieba"):
        return _Jieba(user_words)
    import rjieba

    # The module's own instance is already loaded, but other code may share it, so it gets no new words.
    segmenter: Any = rjieba.Jieba() if user_words else rjieba
    _add_words(segmenter, user_words)
    return segmenter


class _Jieba:
    def __init__(self, user_words: UserWords) -> None:
        self._tokenizer = private_jieba()
        _add_words(self._tokenizer, user_words)

    def cut(self, text: str) -> list[str]:
        # jieba takes quadratic time on a long run without punctuation.
        return [word for run in re.findall(r"\S{1,500}|\s", text) for word in self._tokenizer.cut(run)]

    def has_word(self, word: str) -> bool:
        return bool(self._tokenizer.FREQ.get(word))


def _add_words(segmenter: Any, user_words: UserWords) -> None:
    """Each word gets a frequency that is high enough to keep it whole."""
    for word, frequency in user_words:
        segmenter.add_word(word, max(frequency or 0, segmenter.suggest_freq(word)), "nz")


def private_jieba() -> Any:
    """A jieba tokenizer that does not log, share state or read a cache from the temp folder."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        import jieba

        tokenizer = jieba.Tokenizer()
        tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    tokenizer.initialized = True
    return tokenizer
