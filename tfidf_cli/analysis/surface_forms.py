"""How a term is spelt in results."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from tfidf_cli.analysis.glossary import word_lists_of
from tfidf_cli.analysis.languages import CHINESE, CODES, ENGLISH
from tfidf_cli.analysis.languages.chinese import simplified
from tfidf_cli.analysis.languages.language import without_accents
from tfidf_cli.analysis.records import Batch
from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.arrays import Array


def is_same_word(one: str, other: str) -> bool:
    """Whether they differ only in case, accents, script, hyphens or number. Sharing a stem is not enough."""
    short, long = sorted(
        (without_accents(simplified(re.sub("[- ]", "", s)).casefold()) for s in (one, other)), key=len
    )
    # "Windows" is not the plural of "window".
    return short == long or (one[0] == other[0] and long in (f"{short}s", f"{short}es", f"{short[:-1]}ies"))


@dataclass(frozen=True)
class SurfaceForms:
    """Terms are shown as their document writes them, unless the user chose a spelling."""

    by_name: bool = False  # the presets show a term as their reference does
    preferred: Mapping[int, str] = field(default_factory=dict)  # synonyms and vocabulary, by key
    corpus: Mapping[int, tuple[str, ...]] = field(default_factory=dict)  # its spellings, commonest first
    settings: AnalysisSettings | None = None  # to find `preferred` for documents in other languages

    @classmethod
    def of(cls, settings: AnalysisSettings, corpus: Mapping[int, tuple[str, ...]] | None) -> "SurfaceForms":
        if settings.preset:
            return cls(by_name=True)
        has_choices = settings.synonyms or settings.vocabulary
        return cls(False, word_lists_of(settings).preferred if has_choices else {}, corpus or {}, settings)

    def __call__(self, batch: Batch, firsts: Array, sizes: Array, keys: Array) -> list[str]:
        if self.by_name:
            return batch.named(firsts, sizes)
        terms = batch.written(firsts, sizes)
        keys_wanted = keys.tolist() if self.preferred or self.corpus else []
        if self.preferred:
            languages = batch.header["language"][batch.tokens.document[firsts]].tolist()
            by_language = {language: self._preferred_in(language) for language in set(languages)}
            preferred = [by_language[language] for language in languages]
            _respell_words(batch, firsts, sizes, terms, preferred)
        if self.corpus:
            terms = list(map(self._commonest, keys_wanted, terms))
        if self.preferred:
            return [own.get(key, term) for own, key, term in zip(preferred, keys_wanted, terms, strict=True)]
        return terms

    def _preferred_in(self, language: int) -> Mapping[int, str]:
        """A term's key depends on the stemmer of its document's language."""
        if not self.settings or self.settings.language or language in (ENGLISH, CHINESE):
            return self.preferred
        return word_lists_of(self.settings.in_language(CODES[language])).preferred

    def _commonest(self, key: int, term: str) -> str:
        return next((other for other in self.corpus.get(key, ()) if is_same_word(term, other)), term)

    def candidates(self, batch: Batch, rows: Array) -> list[str]:
        table = batch.candidates
        return self(batch, batch.candidate_tokens[rows], table["size"][rows], table["key"][rows])


def _respell_words(
    batch: Batch, firsts: Array, sizes: Array, terms: list[str], preferred: Sequence[Mapping[int, str]]
) -> None:
    """Shows "k8s cluster" as "Kubernetes cluster". Right to left keeps offsets valid."""
    starts = batch.tokens["start"]
    for place in reversed(range(int(sizes.max(initial=0)))):
        longer = np.flatnonzero(sizes > place)
        tokens = firsts[longer] + place
        keys = batch.words["key"][batch.token_words[tokens]].tolist()
        for number, token, key in zip(longer.tolist(), tokens.tolist(), keys, strict=True):
            if key in preferred[number]:
                start = int(starts[token] - starts[firsts[number]])
                end = start + int(batch.tokens["length"][token])
                terms[number] = terms[number][:start] + preferred[number][key] + terms[number][end:]
