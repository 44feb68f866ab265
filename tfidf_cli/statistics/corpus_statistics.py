"""The public class for a corpus's statistics."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np

from tfidf_cli.analysis.settings import AnalysisSettings, check_choice
from tfidf_cli.documents import TfidfError
from tfidf_cli.files import FilePath, write_atomically
from tfidf_cli.statistics import frequencies, writing
from tfidf_cli.statistics.formulas import DEFAULT_IDF, IDF, idf_of
from tfidf_cli.statistics.frequencies import DocFreqs, KeyTable
from tfidf_cli.statistics.key_counter import lowest_kept
from tfidf_cli.statistics.overview import Overview, overview_of
from tfidf_cli.statistics.reading import StatisticsFile
from tfidf_cli.statistics.tables import Slice, Spellings, df_columns, slices_of
from tfidf_cli.statistics.term_counts import Part, all_df, df_of, spellings_of

# These name the arrays that are derived from the terms. A `Remember` is given one of the names and a function
# that makes the arrays, and may return stored ones instead.
DERIVED = ("df", "spellings")
Remember = Callable[[str, Callable[[], Any]], Any]


@dataclass(repr=False, eq=False)
class CorpusStatistics:
    """The counts of a corpus, which you can pass as `stats=` to score new documents.

    Get them from `Corpus.statistics()`, `load` or `merge`.
    """

    settings: AnalysisSettings
    analysis_version: int
    idf_by: str | None
    paths: list[str]
    _terms: dict[str, Part] | StatisticsFile  # A file stands in for its parts until `parts` is read.
    pruned_below: int = 1  # A phrase in fewer documents than this may be missing or undercounted.
    phrases_in_vectors: bool = False  # This says that --max-words was given, and was above 1.
    _remember: Remember | None = None

    @classmethod
    def of_file(cls, file: StatisticsFile, remember: Remember | None = None) -> "CorpusStatistics":
        return cls(**file.head, _terms=file, _remember=remember)

    @classmethod
    def load(cls, path: FilePath) -> "CorpusStatistics":
        file = StatisticsFile.read(path)
        return cls(**file.head, _terms=file.parts())

    def save(self, path: FilePath, replace: bool = False) -> None:
        """Writes the statistics to a file.

        Statistics built from other paths are overwritten only with `replace`. Other files never are.
        """
        writing.check_replaceable(path, self.paths, replace)
        with write_atomically(path) as file:
            file.writelines(self.encoded())

    def encoded(self) -> Iterator[bytes]:
        """Yields the content of the statistics file, piece by piece."""
        if isinstance(self._terms, StatisticsFile):
            return iter([self._terms.content])
        return writing.encoded(self._head(), self._terms)

    @property
    def parts(self) -> dict[str, Part]:
        if isinstance(self._terms, StatisticsFile):
            self._terms = self._terms.parts()
        return self._terms

    def _head(self) -> dict[str, Any]:
        return {
            field.name: getattr(self, field.name) for field in fields(self) if not field.name.startswith("_")
        }

    def __eq__(self, other: object) -> bool:
        return isinstance(other, CorpusStatistics) and (self._head(), self.parts) == (
            other._head(),
            other.parts,
        )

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
                for statistics in (shard, total):
                    statistics.settings = replace(statistics.settings, language=None)
            differing = [
                setting.name
                for setting in fields(AnalysisSettings)
                if getattr(shard.settings, setting.name) != getattr(total.settings, setting.name)
            ] + ["idf_by"] * (shard.idf_by != total.idf_by)
            if differing:
                listed = ", ".join(differing).replace("_", "-")
                raise TfidfError(
                    f"{path} and {paths[0]} were built with different analysis settings: {listed}"
                )
            for label, part in shard.parts.items():
                total.parts.setdefault(label, Part()).add(part)
            total.phrases_in_vectors |= shard.phrases_in_vectors
            # A later version of the analysis finds more phrases. Shards from an earlier version only
            # undercount those, so the two can be merged.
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
        parts = self._terms.empty_parts() if isinstance(self._terms, StatisticsFile) else self._terms
        documents = {label: part.documents for label, part in parts.items()}
        lengths = {label: part.length for label, part in parts.items()}
        columns = self._derived("df", lambda: df_columns(self._slices()))
        return DocFreqs(
            documents, lengths, KeyTable(*columns["words"]), KeyTable(*columns["phrases"]), self.pruned_below
        )

    @cached_property
    def _spellings(self) -> Spellings:
        return Spellings(**self._derived("spellings", lambda: vars(Spellings.of(self._slices()))))

    def _derived(self, name: str, make: Callable[[], Any]) -> Any:
        return self._remember(name, make) if self._remember else make()

    def _slices(self) -> Iterator[Slice]:
        return self._terms.slices() if isinstance(self._terms, StatisticsFile) else slices_of(self._terms)

    def whole(self) -> Part:
        """Returns the counts of all parts added together."""
        if len(self.parts) == 1:
            return next(iter(self.parts.values()))
        whole = Part()
        for part in self.parts.values():
            whole.add(part)
        return whole

    def overview(self, top_k: int = 10) -> Overview:
        file = self._terms
        if (
            isinstance(file, StatisticsFile)
            and len(parts := file.empty_parts()) == 1
            and not file.is_migrated
        ):
            # With one part there is nothing to add up, so the terms can be read a slice at a time.
            ((label, whole),) = parts.items()
            slices, dropped = file.slices(), file.dropped_words(label)
        else:
            parts, whole = self.parts, self.whole()
            slices, dropped = slices_of({"": whole}), whole.words.keys() - whole.content
        sizes = {label: part.documents for label, part in parts.items() if self.idf_by}
        return overview_of(
            whole, sizes, self.pruned_below, slices, lambda word: word not in dropped, top_k, self.settings
        )

    def idf_text(self, idf: str = DEFAULT_IDF) -> str:
        """Lists every spelling with its word's idf, for `jieba.analyse.set_idf_path` and `idf_file=`."""
        check_choice("idf", idf, tuple(IDF))
        whole = self.whole()
        pairs = (
            (word, df_of(spelt)) for name, spelt in whole.words.items() for word in spellings_of(name, spelt)
        )
        # The format does not allow a space inside a term.
        df = dict(sorted(pair for pair in pairs if len(pair[0].split()) == 1))
        values = idf_of(idf, whole.documents, np.array(list(df.values())))
        return "".join(f"{word} {value:.9f}\n" for word, value in zip(df, values.tolist(), strict=True))
