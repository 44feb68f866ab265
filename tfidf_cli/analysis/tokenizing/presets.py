"""The tokenization of the tools and formulas that the presets reproduce."""

import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from tfidf_cli.analysis.languages import CHINESE, ENGLISH
from tfidf_cli.analysis.languages.chinese.characters import HAN_RUN
from tfidf_cli.analysis.languages.chinese.new_words import join_foreign_names
from tfidf_cli.analysis.languages.chinese.segmenters import private_jieba
from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.analysis.tokenizing.joined_text import JoinedText
from tfidf_cli.analysis.tokenizing.list_formats import dictionary_entry
from tfidf_cli.analysis.tokenizing.tokenizer import Tokenizer
from tfidf_cli.analysis.tokenizing.tokens import Tokens
from tfidf_cli.documents import Document
from tfidf_cli.lexicon.lexemes import Lexemes
from tfidf_cli.lexicon.strings import Strings
from tfidf_cli.lexicon.word_classes import WordClass, is_word

# This gives each term of a text, with its start and end.
Split = Callable[[str], Iterator[tuple[str, int, int]]]


def _sklearn(settings: AnalysisSettings) -> Split:
    pattern = re.compile(r"(?u)\b\w\w+\b")

    def split(text: str) -> Iterator[tuple[str, int, int]]:
        lower = text.lower()
        origin: Sequence[int] = range(len(text))
        if len(lower) != len(text):  # İ has become two characters.
            origin = [place for place, character in enumerate(text) for _ in character.lower()]
        for match in pattern.finditer(lower):
            yield match[0], origin[match.start()], origin[match.end() - 1] + 1

    return split


def _lucene(settings: AnalysisSettings) -> Split:
    """Lucene's StandardAnalyzer, which has Unicode's word boundaries, lower case and no stop words."""
    import regex

    letter = r"[[\p{L}\p{M}]--[\p{Han}\p{Hiragana}]]"
    inner = rf"(?<={letter})[:.'’·](?={letter})|(?<=\d)[.,;'’](?=\d)"
    pattern = regex.compile(rf"[\p{{Han}}\p{{Hiragana}}]|(?:{letter}|[\d_]|{inner})+", regex.V1)
    return lambda text: ((m[0].lower(), *m.span()) for m in pattern.finditer(text) if m[0].strip("_"))


def _jieba(settings: AnalysisSettings) -> Split:
    tokenizer = private_jieba()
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
    tokenizer = Tokenizer(
        AnalysisSettings(segmenter=settings.segmenter, user_dict=settings.user_dict), ENGLISH
    )

    def split(text: str) -> Iterator[tuple[str, int, int]]:
        tokens = tokenizer.classified(JoinedText([Document("", text)]))
        join_foreign_names(tokens)
        words = is_word(tokens.word_class)
        for start, end in zip(tokens.start[words].tolist(), tokens.end[words].tolist(), strict=True):
            yield text[start:end].lower(), start, end

    return split


_SPLITTERS = {"sklearn": _sklearn, "lucene": _lucene, "jieba": _jieba, "textbook": _textbook}


class PresetTokenizer:
    def __init__(self, settings: AnalysisSettings) -> None:
        self._split = _SPLITTERS[str(settings.preset)](settings)
        self._stop_words = {word.lower() for word in settings.stopwords}

    def tokenize(self, joined: JoinedText) -> Tokens:
        """Every term is a noun. The only other token is the line end after each document."""
        numbers = {"\n": 0}
        found: list[tuple[int, int, int]] = []
        for first, last in pairwise(joined.bounds.tolist()):
            found.extend(
                (numbers.setdefault(term, len(numbers)), first + start, first + end)
                for term, start, end in self._split(joined.text[first : last - 1])
                if term.lower() not in self._stop_words
            )
            found.append((0, last - 1, last))
        is_spaced = [not HAN_RUN.match(term) for term in numbers]
        lexemes = Lexemes.of(
            Strings.of(list(numbers)),
            word_class=[WordClass.LINE_END, *[WordClass.NOUN] * (len(numbers) - 1)],
            language=np.where(is_spaced, ENGLISH, CHINESE),
            is_spaced=is_spaced,
        )
        return Tokens(joined, lexemes, *np.array(found, np.intp).T.copy())
