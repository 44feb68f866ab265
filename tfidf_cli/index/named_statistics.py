"""Corpus statistics with the terms' names and spellings: what the statistics file holds."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from itertools import compress

import numpy as np

from tfidf_cli.analysis.keys import keys_of
from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.arrays import sum_by_key
from tfidf_cli.documents import TfidfError
from tfidf_cli.index import statistics
from tfidf_cli.index.statistics import KeyTable, Statistics, salt_of
from tfidf_cli.index.tally import lowest_kept

# A term's documents by how they spell it, or just their number where all spell it as its name.
Spelt = int | dict[str, int]
Terms = dict[str, Spelt]


def df_of(spelt: Spelt) -> int:
    return spelt if isinstance(spelt, int) else sum(spelt.values())


def all_df(terms: Terms) -> list[int]:
    """As `df_of` on each term, without a call for each: a file has up to millions."""
    return [sum(spelt.values()) if isinstance(spelt, dict) else spelt for spelt in terms.values()]


def spellings_of(name: str, spelt: Spelt) -> dict[str, int]:
    return {name: spelt} if isinstance(spelt, int) else spelt


def commonest_spelling(name: str, spelt: Spelt) -> str:
    """Of equals, lower case wins, then the shorter: "battery" before "Batteries"."""
    if isinstance(spelt, int):
        return name
    return min(
        spelt, key=lambda spelling: (-spelt[spelling], not spelling.islower(), len(spelling), spelling)
    )


def add_term(terms: Terms, name: str, spelling: str, documents: int) -> None:
    known = terms.get(name, 0)
    if isinstance(known, int):
        if spelling == name:
            terms[name] = known + documents
            return
        terms[name] = known = {name: known} if known else {}
    known[spelling] = known.get(spelling, 0) + documents


@dataclass
class Part:
    """The counts of one content type (--idf-by), or of the whole corpus."""

    documents: int = 0
    length: int = 0
    shortest: int = 0
    longest: int = 0
    words: Terms = field(default_factory=dict)
    phrases: Terms = field(default_factory=dict)
    content: set[str] = field(default_factory=set)  # the words that are more than a stop word or number

    def count_documents(self, documents: int, length: int, shortest: int, longest: int) -> None:
        self.shortest = min(self.shortest, shortest) if self.documents else shortest
        self.longest = max(self.longest, longest)
        self.documents += documents
        self.length += length

    def add(self, other: "Part") -> None:
        self.count_documents(other.documents, other.length, other.shortest, other.longest)
        self.content |= other.content
        for mine, theirs in ((self.words, other.words), (self.phrases, other.phrases)):
            for name, spelt in theirs.items():
                for spelling, documents in spellings_of(name, spelt).items():
                    add_term(mine, name, spelling, documents)


@dataclass
class NamedStatistics:
    settings: AnalysisSettings
    analysis_version: int
    idf_by: str | None
    paths: list[str]
    parts: dict[str, Part]
    pruned_below: int = 1  # a phrase in fewer documents than this may be missing or undercounted

    def for_scoring(self) -> Statistics:
        def table(kind: str) -> KeyTable:
            keys, df = [np.zeros(0, np.uint64)], [np.zeros(0, np.int64)]
            for label, part in self.parts.items():
                terms = getattr(part, kind)
                keys.append(keys_of(list(terms)) ^ np.uint64(salt_of(label)))
                df.append(np.array(all_df(terms), np.int64))
            return KeyTable(*sum_by_key(np.concatenate(keys), np.concatenate(df)))

        documents = {label: part.documents for label, part in self.parts.items()}
        lengths = {label: part.length for label, part in self.parts.items()}
        return Statistics(documents, lengths, table("words"), table("phrases"), self.pruned_below)

    def whole(self) -> Part:
        """All parts together."""
        if len(self.parts) == 1:
            return next(iter(self.parts.values()))
        whole = Part()
        for part in self.parts.values():
            whole.add(part)
        return whole

    def commonest_spellings(self) -> dict[int, str]:
        whole = self.whole()
        terms = whole.words | whole.phrases
        for name in whole.words.keys() & whole.phrases.keys():
            both = Counter(spellings_of(name, whole.words[name])) + Counter(spellings_of(name, terms[name]))
            terms[name] = dict(both)
        return dict(
            zip(keys_of(list(terms)).tolist(), map(commonest_spelling, terms, terms.values()), strict=True)
        )


def merge(shards: Iterable[tuple[str, NamedStatistics]]) -> NamedStatistics:
    """Add up statistics, each given with its file's name."""
    shards = iter(shards)
    first_name, total = next(shards)
    for name, shard in shards:
        differing = [
            f.name
            for f in fields(AnalysisSettings)
            if getattr(shard.settings, f.name) != getattr(total.settings, f.name)
        ] + [key for key in ("idf_by", "analysis_version") if getattr(shard, key) != getattr(total, key)]
        if differing:
            listed = ", ".join(differing).replace("_", "-")
            raise TfidfError(f"{name} and {first_name} were built with different analysis settings: {listed}")
        for label, part in shard.parts.items():
            total.parts.setdefault(label, Part()).add(part)
        total.paths = sorted({*total.paths, *shard.paths})
        # Each pruned shard may have lost up to pruned_below - 1 documents of a phrase.
        total.pruned_below += shard.pruned_below - 1
    df = [np.array(all_df(part.phrases)) for part in total.parts.values()]
    floor = lowest_kept(np.concatenate([[], *df]), statistics.MOST_PHRASES)
    for part, counts in zip(total.parts.values(), df, strict=True):
        part.phrases = dict(compress(part.phrases.items(), counts >= floor))
    total.pruned_below += floor - 1
    return total
