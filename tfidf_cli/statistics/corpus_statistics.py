"""The public class for a corpus's statistics."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import compress
from pathlib import Path

import numpy as np

from tfidf_cli.analysis.settings import AnalysisSettings, check_choice
from tfidf_cli.documents import TfidfError
from tfidf_cli.files import FilePath
from tfidf_cli.statistics import frequencies, json_file
from tfidf_cli.statistics.formulas import DEFAULT_IDF, IDF, idf_of
from tfidf_cli.statistics.frequencies import DocFreqs
from tfidf_cli.statistics.json_blocks import outline
from tfidf_cli.statistics.key_counter import lowest_kept
from tfidf_cli.statistics.overview import Overview, overview_of
from tfidf_cli.statistics.tables import Slice, Spellings, doc_freqs_of
from tfidf_cli.statistics.term_counts import (
    Part,
    all_df,
    df_of,
    spellings_of,
)


def _slices_of(parts: Mapping[str, Part]) -> Iterator[Slice]:
    for label, part in parts.items():
        for kind, terms in (("words", part.words), ("phrases", part.phrases)):
            yield Slice(label, kind, terms, np.array(all_df(terms), np.int64))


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
        return _slices_of(self.parts)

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
        parts = {label: part.documents for label, part in self.parts.items() if self.idf_by}
        slices = _slices_of({"": whole})
        return overview_of(whole, parts, self.pruned_below, slices, whole.content.__contains__, top_k)

    @classmethod
    def overview_of_file(cls, path: FilePath, top_k: int = 10) -> Overview:
        """As `load(path).overview(top_k)`. A file of one part is never held whole."""
        with suppress(OSError, *json_file.FAULTS):  # `load` names the fault, or reads an unusual layout
            content = outline(Path(path).read_bytes() if os.path.isfile(path) else b"")
            head, ((label, whole),) = json_file.head_of(content), json_file.sizes_of(content).items()
            if head["analysis_version"] > 1:  # before that, some terms are renamed and merged
                dropped = set(content["parts"][label]["dropped_words"])
                parts, slices = (
                    {label: whole.documents} if head["idf_by"] else {},
                    json_file.slices_of(content),
                )
                return overview_of(
                    whole, parts, head["pruned_below"], slices, lambda w: w not in dropped, top_k
                )
        return cls.load(path).overview(top_k)

    def idf_text(self, idf: str = DEFAULT_IDF) -> str:
        """Every spelling with its word's idf, for `jieba.analyse.set_idf_path` and `idf_file=`."""
        check_choice("idf", idf, tuple(IDF))
        whole = self.whole()
        pairs = ((word, df_of(spelt)) for n, spelt in whole.words.items() for word in spellings_of(n, spelt))
        df = dict(sorted(pair for pair in pairs if len(pair[0].split()) == 1))  # the format allows no space
        values = idf_of(idf, whole.documents, np.array(list(df.values())))
        return "".join(f"{word} {value:.9f}\n" for word, value in zip(df, values.tolist(), strict=True))
