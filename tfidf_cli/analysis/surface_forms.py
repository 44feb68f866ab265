"""How a term is spelt in results."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from tfidf_cli.analysis.records import Batch
from tfidf_cli.arrays import Array


@dataclass(frozen=True)
class SurfaceForms:
    """Terms are shown as their document writes them, unless the user chose a spelling."""

    by_name: bool = False  # the presets show a term as their reference does
    preferred: Mapping[int, str] = field(default_factory=dict)  # synonyms and vocabulary, by key
    commonest: Mapping[int, str] = field(default_factory=dict)  # the corpus's, by key

    def __call__(self, batch: Batch, firsts: Array, sizes: Array, keys: Array) -> list[str]:
        if self.by_name:
            return batch.named(firsts, sizes)
        terms = batch.written(firsts, sizes)
        if self.preferred:
            self._respell_words(batch, firsts, sizes, terms)
        for chosen in (self.commonest, self.preferred):
            if chosen:
                terms = list(map(chosen.get, keys.tolist(), terms))
        return terms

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
