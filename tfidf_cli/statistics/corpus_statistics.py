"""The public class for a corpus's statistics."""

import os
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from heapq import nsmallest
from itertools import compress, islice

import numpy as np

from tfidf_cli.analysis.settings import AnalysisSettings, check_choice
from tfidf_cli.documents import TfidfError
from tfidf_cli.files import FilePath
from tfidf_cli.statistics import frequencies, json_file
from tfidf_cli.statistics.formulas import DEFAULT_IDF, IDF, idf_of
from tfidf_cli.statistics.frequencies import DocFreqs
from tfidf_cli.statistics.key_counter import lowest_kept
from tfidf_cli.statistics.tables import Slice, Spellings, doc_freqs_of
from tfidf_cli.statistics.term_counts import (
    Part,
    TermCounts,
    all_df,
    commonest_spelling,
    df_of,
    spellings_of,
)

_FEWEST_DOCUMENTS = 5  # for a suggestion
_STOP_WORD_SHARE = 0.3


@dataclass(frozen=True)
class Overview:
    documents: int
    vocabulary: int  # distinct words
    phrases: int
    phrases_pruned_below: int
    total_length: int
    average_length: float
    shortest: int
    longest: int
    parts: dict[str, int]  # documents of each content type, with --idf-by
    commonest_words: dict[str, int]  # with their df; stop words and numbers are left out
    commonest_phrases: dict[str, int]
    suggested_stopwords: list[str]


def _commonest(terms: TermCounts, k: int, among: Container[str] | None = None) -> dict[str, int]:
    """Of equals, the first in order of name."""
    df = np.array(all_df(terms), np.int64)
    if among is not None:
        df *= np.fromiter(map(among.__contains__, terms), bool, len(terms))
    lowest = max(lowest_kept(df, k) - 1, 1)
    names = sorted(compress(terms, (df > lowest).tolist()), key=lambda name: (-df_of(terms[name]), name))
    names += nsmallest(k - len(names), compress(terms, (df == lowest).tolist()))
    return {commonest_spelling(name, terms[name]): df_of(terms[name]) for name in names}


@dataclass(repr=False)
class CorpusStatistics:
    """From `Corpus.statistics()`, `load` or `merge`. Pass it as `stats=` to score new documents."""

    settings: AnalysisSettings
    analysis_version: int
    idf_by: str | None
    paths: list[str]
    parts: dict[str, Part]
    pruned_below: int = 1  # a phrase in fewer documents than this may be missing or undercounted
    phrases_in_vectors: bool = False  # whether --max-words was given, and was above 1

    @classmethod
    def load(cls, path: FilePath) -> "CorpusStatistics":
        return cls(**json_file.read(path))

    def save(self, path: FilePath, replace: bool = False) -> None:
        """Statistics of other paths are overwritten only with `replace`; other files never are."""
        json_file.check_replaceable(path, self.paths, replace)
        json_file.write(path, {field.name: getattr(self, field.name) for field in fields(self)})

    @classmethod
    def merge(cls, paths: Sequence[FilePath]) -> "CorpusStatistics":
        if not paths or len(set(map(os.path.realpath, paths))) < len(paths):
            raise TfidfError(
                "merge takes one or more files, each once: a repeat would count its documents twice"
            )
        total = cls.load(paths[0])
        for path in paths[1:]:
            shard = cls.load(path)
            if not (shard.settings.language and total.settings.language):
                for each in (shard, total):
                    each.settings = replace(each.settings, language=None)
            differing = [
                f.name
                for f in fields(AnalysisSettings)
                if getattr(shard.settings, f.name) != getattr(total.settings, f.name)
            ] + ["idf_by"] * (shard.idf_by != total.idf_by)
            if differing:
                listed = ", ".join(differing).replace("_", "-")
                raise TfidfError(
                    f"{path} and {paths[0]} were built with different analysis settings: {listed}"
                )
            for label, part in shard.parts.items():
                total.parts.setdefault(label, Part()).add(part)
            total.phrases_in_vectors |= shard.phrases_in_vectors
            # A later analysis finds more phrases, which the earlier shards then merely undercount.
            total.analysis_version = max(total.analysis_version, shard.analysis_version)
            total.paths = sorted({*total.paths, *shard.paths})
            # Each pruned shard may have lost up to pruned_below - 1 documents of a phrase.
            total.pruned_below += shard.pruned_below - 1
        df = [np.array(all_df(part.phrases)) for part in total.parts.values()]
        floor = lowest_kept(np.concatenate([[], *df]), frequencies.MOST_PHRASES)
        for part, counts in zip(total.parts.values(), df, strict=True):
            part.phrases = dict(compress(part.phrases.items(), counts >= floor))
        total.pruned_below += floor - 1
        return total

    def doc_freqs(self) -> DocFreqs:
        return self._doc_freqs

    def spellings(self) -> Spellings:
        return self._spellings

    @cached_property
    def _doc_freqs(self) -> DocFreqs:
        return doc_freqs_of(self.parts, self._slices(), self.pruned_below)

    @cached_property
    def _spellings(self) -> Spellings:
        return Spellings.of(self._slices())

    def _slices(self) -> Iterator[Slice]:
        for label, part in self.parts.items():
            for kind, terms in (("words", part.words), ("phrases", part.phrases)):
                yield Slice(label, kind, terms, np.array(all_df(terms), np.int64))

    def whole(self) -> Part:
        """All parts together."""
        if len(self.parts) == 1:
            return next(iter(self.parts.values()))
        whole = Part()
        for part in self.parts.values():
            whole.add(part)
        return whole

    def overview(self, top_k: int = 10) -> Overview:
        whole = self.whole()
        commonest = _commonest(whole.words, 3 * top_k, whole.content)
        enough = max(_FEWEST_DOCUMENTS, _STOP_WORD_SHARE * whole.documents)
        return Overview(
            whole.documents,
            len(whole.words),
            len(whole.phrases),
            self.pruned_below,
            whole.length,
            whole.length / max(whole.documents, 1),
            whole.shortest,
            whole.longest,
            {label: part.documents for label, part in sorted(self.parts.items()) if self.idf_by},
            dict(islice(commonest.items(), top_k)),
            _commonest(whole.phrases, top_k),
            [word for word, df in commonest.items() if df >= enough],
        )

    def idf_text(self, idf: str = DEFAULT_IDF) -> str:
        """Every spelling with its word's idf, for `jieba.analyse.set_idf_path` and `idf_file=`."""
        check_choice("idf", idf, tuple(IDF))
        whole = self.whole()
        pairs = ((word, df_of(spelt)) for n, spelt in whole.words.items() for word in spellings_of(n, spelt))
        df = dict(sorted(pair for pair in pairs if len(pair[0].split()) == 1))  # the format allows no space
        values = idf_of(idf, whole.documents, np.array(list(df.values())))
        return "".join(f"{word} {value:.9f}\n" for word, value in zip(df, values.tolist(), strict=True))
