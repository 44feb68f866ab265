"""Reads IDF files in jieba's format, which has a term, a space and a number on each line."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tfidf_cli.arrays import Floats, Keys, run_starts
from tfidf_cli.documents import TfidfError
from tfidf_cli.lexicon.keys import keys_of
from tfidf_cli.statistics.frequencies import KeyTable


@dataclass(frozen=True)
class IdfTable:
    table: KeyTable
    median: float  # A term that the file lacks gets this idf, as it does in jieba.

    def get(self, keys: Keys) -> Floats:
        """Returns one idf for each key."""
        return self.table.get(keys, self.median)

    @classmethod
    def parse(cls, text: str, path: str, name_of: Callable[[str], str]) -> "IdfTable":
        by_term: dict[str, float] = {}
        for number, line in enumerate(text.split("\n"), 1):
            if not line.strip():
                continue
            try:
                term, value = line.strip().rsplit(None, 1)
                by_term[term] = float(value)
                if not math.isfinite(by_term[term]):
                    raise ValueError(value)
            except ValueError as error:
                raise TfidfError(
                    f"{path}:{number}: expected a term and its idf, not {line[:40]!r}"
                ) from error
        if not by_term:
            raise TfidfError(f"{path}: the IDF file is empty")
        keys, values = keys_of(list(map(name_of, by_term))), np.array(list(by_term.values()))
        # Where several spellings have one key, they take the lowest idf, which is that of the commonest.
        order = np.lexsort((values, keys))
        firsts = order[run_starts(keys[order])]
        return cls(KeyTable(keys[firsts], values[firsts]), float(np.sort(values)[len(values) // 2]))
