"""The tokenization of the tools and formulas that the presets reproduce."""

import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from tfidf_cli.analysis.forms import Forms
from tfidf_cli.analysis.languages import CHINESE, ENGLISH, chinese
from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.analysis.tokenizer import Tokenizer
from tfidf_cli.analysis.tokens import JoinedText, Tokens
from tfidf_cli.analysis.word_classes import IS_WORD, Drop, Kind
from tfidf_cli.analysis.word_lists import dictionary_entry
from tfidf_cli.documents import Document

Split = Callable[[str], Iterator[tuple[str, int, int]]]  # each term with its start and end


def _sklearn(settings: AnalysisSettings) -> Split:
    pattern = re.compile(r"(?u)\b\w\w+\b")

    def split(text: str) -> Iterator[tuple[str, int, int]]:
        lower = text.lower()
        origin: Sequence[int] = range(len(text))
        if len(lower) != len(text):  # İ becomes two characters
            origin = [place for place, character in enumerate(text) for _ in character.lower()]
        for match in pattern.finditer(lower):
            yield match[0], origin[match.start()], origin[match.end() - 1] + 1

    return split


def _lucene(settings: AnalysisSettings) -> Split:
    """StandardAnalyzer: Unicode word boundaries, lower case and no stop words."""
    import regex

    letter = r"[[\p{L}\p{M}]--[\p{Han}\p{Hiragana}]]"
    inner = rf"(?<={letter})[:.'’·](?={letter})|(?<=\d)[.,;'’](?=\d)"
    pattern = regex.compile(rf"[\p{{Han}}\p{{Hiragana}}]|(?:{letter}|[\d_]|{inner})+", regex.V1)
    return lambda text: ((m[0].lower(), *m.span()) for m in pattern.finditer(text) if m[0].strip("_"))


def _jieba(settings: AnalysisSettings) -> Split:
    tokenizer = chinese.private_jieba()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        from jieba import finalseg, re_userdict
        from jieba.analyse.tfidf import KeywordExtractor
    deleted = set()
    for line in settings.user_dict:
        term, frequency = dictionary_entry(line) if "\t" in line else re_userdict.match(line).group(1, 2)
        if frequency is None or int(frequency):
            tokenizer.add_word(term, frequency)
        else:
            # add_word would also put the word in a set that every jieba in this process shares.
            tokenizer.FREQ[term] = 0
            deleted.add(term)
    # jieba splits a deleted Chinese word into characters, which are too short to be terms.
    deleted = {term for term in deleted if finalseg.re_han.fullmatch(term) and not tokenizer.FREQ[term]}
    stop_words = {word.lower() for word in settings.stopwords}
    if not settings.replace_stopwords:
        stop_words |= KeywordExtractor.STOP_WORDS
    return lambda text: (
        token
        for token in tokenizer.tokenize(text)
        if len(token[0].strip()) >= 2 and token[0].lower() not in stop_words and token[0] not in deleted
    )


def _textbook(settings: AnalysisSettings) -> Split:
    """Every word, in lower case."""
    tokenizer = Tokenizer(AnalysisSettings(segmenter=settings.segmenter, user_dict=settings.user_dict))

    def split(text: str) -> Iterator[tuple[str, int, int]]:
        tokens = tokenizer.pieces(JoinedText.of([Document("", text)]))
        words = IS_WORD[tokens.kind]
        for start, end in zip(tokens.start[words].tolist(), tokens.end[words].tolist(), strict=True):
            yield text[start:end].lower(), start, end

    return split


_SPLITTERS = {"sklearn": _sklearn, "lucene": _lucene, "jieba": _jieba, "textbook": _textbook}


class PresetTokenizer:
    def __init__(self, settings: AnalysisSettings) -> None:
        self._split = _SPLITTERS[str(settings.preset)](settings)
        self._stop_words = {word.lower() for word in settings.stopwords}

    def __call__(self, joined: JoinedText) -> Tokens:
        ids = {"\n": 0}
        rows: list[tuple[int, int, int]] = []
        for first, last in pairwise(joined.bounds.tolist()):
            rows.extend(
                (ids.setdefault(term, len(ids)), first + start, first + end)
                for term, start, end in self._split(joined.text[first : last - 1])
                if term.lower() not in self._stop_words
            )
            rows.append((0, last - 1, last))
        form, start, end = np.array(rows, np.intp).T.copy()
        kind = np.where(form > 0, Kind.NOUN, Kind.LINE_END).astype(np.uint8)
        drop = np.where(form > 0, Drop.KEPT, Drop.PUNCTUATION).astype(np.uint8)
        forms, spaced = Forms(), [not chinese.HAN_RUN.match(name) for name in ids]
        forms.add(list(ids), [""] * len(ids), spaced=spaced, language=np.where(spaced, ENGLISH, CHINESE))
        return Tokens(joined, forms, form, start, end, kind, drop, np.zeros(len(form), bool))
