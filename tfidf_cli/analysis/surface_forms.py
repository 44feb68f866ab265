"""How a term is spelt in results."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from tfidf_cli.analysis.glossary import word_lists_of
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

    @classmethod
    def of(cls, settings: AnalysisSettings, corpus: Mapping[int, tuple[str, ...]] | None) -> "SurfaceForms":
        if settings.preset:
            return cls(by_name=True)
        has_choices = settings.synonyms or settings.vocabulary
        return cls(False, word_lists_of(settings).preferred if has_choices else {}, corpus or {})

    def __call__(self, batch: Batch, firsts: Array, sizes: Array, keys: Array) -> list[str]:
        if self.by_name:
            return batch.named(firsts, sizes)
        terms = batch.written(firsts, sizes)
        if self.preferred:
            self._respell_words(batch, firsts, sizes, terms)
        if self.corpus:
            terms = list(map(self._commonest, keys.tolist(), terms))
        return list(map(self.preferred.get, keys.tolist(), terms)) if self.preferred else terms

    def _commonest(self, key: int, term: str) -> str:
        return next((other for other in self.corpus.get(key, ()) if is_same_word(term, other)), term)

    def _respell_words(self, batch: Batch, firsts: Array, sizes: Array, terms: list[str]) -> None:
        """Shows "k8s cluster" as "Kubernetes cluster". Right to left keeps offsets valid."""
        starts = batch.tokens["start"]
        for place in reversed(range(int(sizes.max(initial=0)))):
            longer = np.flatnonzero(sizes > place)
            tokens = firsts[longer] + place
            keys = batch.words["key"][batch.token_words[tokens]].tolist()
            for number, token, key in zip(longer.tolist(), tokens.tolist(), keys, strict=True):
                if key in self.preferred:
                    start = int(starts[token] - starts[firsts[number]])
                    end = start + int(batch.tokens["length"][token])
                    terms[number] = terms[number][:start] + self.preferred[key] + terms[number][end:]

    def candidates(self, batch: Batch, rows: Array) -> list[str]:
        table = batch.candidates
        return self(batch, batch.candidate_tokens[rows], table["size"][rows], table["key"][rows])
