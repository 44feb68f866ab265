"""Tells which documents hold a phrase.

Positions would double the index. Instead, the postings give the documents that have all of a phrase's
words, and those are read, best first, until there are enough hits. A document and a phrase are compared as
strings of normal forms, in which Chinese, Korean, kana and Thai have no word boundaries, so it does not
matter how either was segmented.
"""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache

import numpy as np

from tfidf_cli.analysis.batch import Batch
from tfidf_cli.analysis.languages.chinese.characters import HAN_RUN, simplified
from tfidf_cli.analysis.sentences import sentence_spans
from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.arrays import Array, bounds_of
from tfidf_cli.search.indexing.asides import analysed_asides, asides_of
from tfidf_cli.search.indexing.postings import Postings
from tfidf_cli.search.indexing.terms import (
    IS_HAN,
    NAME_PART,
    OR,
    UNCUT_RUN,
    NormalForm,
    gram_size,
    grams,
    is_word,
    language_for,
    tokens_with_parts,
)
from tfidf_cli.search.queries import QueryAnalyzer

# In these strings a spaced word stands between two line breaks, and any punctuation is one space.
_EDGE, _MARK = "\n", " "


@lru_cache(maxsize=100_000)
def _of_name(name: str) -> str:
    parts = NAME_PART.findall(name.lower())
    return "".join(p if IS_HAN(p) else f"{_EDGE}{p}{_EDGE}" if is_word(p) else _MARK for p in parts)


def _of_token(name: str, spelling: str, normal_form: NormalForm) -> str:
    runs = UNCUT_RUN.split(spelling)
    if len(runs) == 1:
        return _of_name(name)
    return "".join(
        run if place % 2 else "".join(_of_name(normal_form(word)) for word in re.findall(r"\w+", run))
        for place, run in enumerate(runs)
    )


class Texts:
    """The documents of a batch, with their asides, as the strings that phrases are looked for in."""

    def __init__(self, batch: Batch, settings: AnalysisSettings) -> None:
        self._batch, self._settings = batch, settings

    @cached_property
    def _asides(self) -> tuple[dict[int, int], "Texts"]:
        """The texts of the asides, and the place among them of each document that has any."""
        documents, asides = analysed_asides(self._batch, self._settings)
        return {document: place for place, document in enumerate(documents)}, Texts(asides, self._settings)

    @cached_property
    def _tokens(self) -> list[str]:
        batch = self._batch
        names = batch.normal_forms.tolist()
        tokens = np.array([*map(_of_name, names), _MARK], object)[batch.token_words].tolist()
        for row, spelling, normal_form in tokens_with_parts(batch, self._settings):
            word = batch.token_words[row]
            name = names[word] if word >= 0 else normal_form(spelling)
            tokens[row] = _of_token(name, spelling, normal_form)
        return tokens

    def has_chinese(self, run: str, document: int) -> bool:
        """The text tells this, which spares making a string of its tokens."""
        texts = self._batch.texts[document], *asides_of(self._batch.layouts[document])
        return any(run in simplified(text).replace(" ", "") for text in texts)

    def matches(self, pattern: re.Pattern[str], document: int) -> Iterator[str]:
        """Each match, as the document writes it."""
        yield from self._own_matches(pattern, document)
        places, asides = self._asides
        if document in places:
            yield from asides._own_matches(pattern, places[document])

    def _own_matches(self, pattern: re.Pattern[str], document: int) -> Iterator[str]:
        first, last = self._batch.tokens.bounds[document : document + 2]
        string, bounds, start = "".join(self._tokens[first:last]), None, 0
        while match := pattern.search(string, start):
            bounds = bounds_of(list(map(len, self._tokens[first:last]))) if bounds is None else bounds
            ends = first + np.searchsorted(bounds, (match.start(), match.end() - 1), "right") - 1
            yield self._batch.spellings(ends[:1], np.diff(ends) + 1)[0]
            start = match.start() + 1


class Phrase:
    def __init__(self, text: str, analyzer: QueryAnalyzer) -> None:
        self.text = text
        # In each language: a list of units. A unit is a mark, a run of characters, or the forms of a word.
        self._readings = [list(_units(text, analyzer, number)) for number in analyzer.languages]
        self._is_preset = bool(analyzer.settings.preset)
        words = [[unit for unit in units if unit != _MARK] for units in self._readings]
        self.is_empty = not any(words)
        self.is_one_term = all(
            len(own) == 1 and (isinstance(own[0], tuple) or (len(own[0]) == 1 and bool(self._needs(own[0]))))
            for own in words
        )
        # Unless a synonym or a preset renames it, a Chinese word's name is its simplified spelling.
        is_spelt = HAN_RUN.fullmatch(text) and not (self._is_preset or analyzer.settings.synonyms)
        self._chinese_run = simplified(text) if is_spelt else ""

    def _needs(self, unit: str | tuple[str, ...]) -> list[tuple[str, ...]]:
        """Terms that every document with this unit has."""
        if isinstance(unit, tuple):
            return [unit]
        if unit == _MARK or self._is_preset:
            return []
        size = 1 if IS_HAN(unit) else gram_size(unit)
        return [(gram,) for gram in grams(unit, size) or (grams(unit, size - 1) if size > 1 else ())]

    def candidates(self, postings: Postings) -> Array:
        """(documents,): true of all that hold the phrase, and if `is_one_term`, of no others."""
        found = np.zeros(postings.documents, bool)
        for units in self._readings:
            needs = {forms for unit in units for forms in self._needs(unit)}
            held = np.zeros(postings.documents, np.int32)
            for forms in needs:
                held[postings.of(forms)[0]] += 1
            found |= held == len(needs)
        return found

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile("|".join(dict.fromkeys(map(_pattern_of, self._readings))))

    def is_in(self, texts: Texts, document: int) -> bool:
        """A match may pass over a comma, but not from one sentence into the next."""
        if self._chinese_run:
            return texts.has_chinese(self._chinese_run, document)
        most = len(sentence_spans(self.text))
        return any(len(sentence_spans(found)) <= most for found in texts.matches(self._pattern, document))


def _units(text: str, analyzer: QueryAnalyzer, number: int) -> Iterator[str | tuple[str, ...]]:
    preset = analyzer.settings.preset
    normal_form = language_for(analyzer.settings, number).normal_form
    for substring in [text] if analyzer.settings.synonyms or preset else text.split():
        for token in analyzer.tokens(substring, number):
            string = _of_name(token[0]) if preset else _of_token(*token, normal_form)
            terms = analyzer.terms_of[number][token]
            forms = {own[0].lower(): own for own in (tuple(each.split(OR)) for each, *_ in terms[::-1])}
            for place, part in enumerate(string.split(_EDGE)):
                if place % 2:
                    yield forms[part] if preset or len(forms.get(part, ())) > 1 else (part,)
                else:
                    yield from filter(None, re.split(f"({_MARK})|{UNCUT_RUN.pattern}", part))
        yield _MARK


def _pattern_of(units: list[str | tuple[str, ...]]) -> str:
    """Punctuation may lie between any two units, except two characters that the phrase writes together."""
    pattern: list[str] = []
    joins = False
    for unit in units:
        if unit != _MARK:
            is_run = isinstance(unit, str)
            pattern += [f"{_MARK}*"] if pattern and not (joins and is_run) else []
            forms = [unit] if isinstance(unit, str) else [f"{_EDGE}{form.lower()}{_EDGE}" for form in unit]
            pattern.append(f"(?:{'|'.join(map(re.escape, forms))})")
        joins = isinstance(unit, str) and unit != _MARK
    return "".join(pattern) or "(?!)"
