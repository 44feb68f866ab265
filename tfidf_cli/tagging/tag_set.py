"""A site's distinct tags, and which documents have them."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
from scipy import sparse

from tfidf_cli.analysis.analyzer import normaliser
from tfidf_cli.analysis.languages import ENGLISH
from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.analysis.tokenizing.list_formats import synonym_group
from tfidf_cli.arrays import bounds_of
from tfidf_cli.lexicon.keys import keys_of
from tfidf_cli.readers import normalise

_GAP = re.compile(r"(?<=\w)[\s_-]+(?=\w)")


@lru_cache(maxsize=100_000)
def folded(tag: str) -> str:
    """Machine-Learning and machine learning are one tag. Unlike their stems, organ and organic are two."""
    return _GAP.sub("", unicodedata.normalize("NFKC", tag).casefold())


def same(one: str, other: str) -> bool:
    return folded(one) == folded(other)


def overlap(one: str, other: str) -> bool:
    """Whether one tag is part of the other, as 回归 is of 线性回归 and tea is of green-tea."""
    short, long = sorted((_GAP.sub(" ", tag.casefold()) for tag in (one, other)), key=len)
    return same(one, other) or (f" {short} " in f" {long} " if short.isascii() else short in long)


class TagNames:
    """Applies the user's word lists to tags."""

    def __init__(self, settings: AnalysisSettings, language: int = ENGLISH) -> None:
        self._name_of = normaliser(settings, language)
        self.name = cache(self._name)
        groups = list(map(synonym_group, settings.synonyms))
        self._heads = {self._name_of(spelling): group[0] for group in groups for spelling in group}
        self.vocabulary = {self.name(tag): tag for tag in settings.vocabulary}

    def head(self, tag: str) -> str:
        return self._heads.get(self._name_of(tag), tag) if self._heads else tag

    def _name(self, tag: str) -> str:
        """The tag's name as a term of the text."""
        return self._name_of(_GAP.sub(" ", normalise(self.head(tag)).removeprefix("#")))

    def identity(self, tag: str) -> str:
        return folded(self.head(tag))


class TagSet:
    def __init__(self, tags: Sequence[Sequence[str]], names: TagNames) -> None:
        """`tags` has a list for each document."""
        uses = Counter(tag for own in tags for tag in own)
        variants = defaultdict(list)
        for tag in uses:
            variants[names.identity(tag)].append(tag)
        groups = [variants[identity] for identity in sorted(variants)]
        if names.vocabulary:
            groups = [group for group in groups if names.name(group[0]) in names.vocabulary]
        # The site's commonest spelling, of the synonym that the user prefers if the site has it.
        self.spellings = [
            min(group, key=lambda tag: (folded(tag) != names.identity(tag), -uses[tag], tag))
            for group in groups
        ]
        self.names = list(map(names.name, self.spellings))
        self.keys = keys_of(self.names)
        column = {tag: number for number, group in enumerate(groups) for tag in group}
        rows = [sorted({column[tag] for tag in own if tag in column}) for own in tags]
        columns = np.array([number for row in rows for number in row], np.int32)
        cells = (np.ones(len(columns), np.float32), columns, bounds_of(list(map(len, rows))))
        self.matrix = sparse.csr_matrix(cells, (len(rows), len(groups)))  # documents x tags
        self.tagged = np.flatnonzero(self.matrix.getnnz(axis=1))
        self.counts = np.bincount(columns, minlength=len(groups))

    def __len__(self) -> int:
        return len(self.spellings)
