"""The analysed documents of a corpus and their statistics, read once and gone over as often as needed."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from typing import Any

from tfidf_cli.analysis.analyzer import namer
from tfidf_cli.analysis.glossary import preferred_spellings
from tfidf_cli.analysis.records import Batch
from tfidf_cli.analysis.settings import ANALYSIS_VERSION
from tfidf_cli.documents import Problem, Source, TfidfError
from tfidf_cli.index.cache import Cache
from tfidf_cli.index.named_statistics import NamedStatistics
from tfidf_cli.index.naming import named_parts
from tfidf_cli.index.spool import Spool
from tfidf_cli.index.statistics import Frequencies, Statistics, StatisticsCounter
from tfidf_cli.index.statistics_file import recorded
from tfidf_cli.parallel import Result, threaded_map
from tfidf_cli.pipeline import ingest
from tfidf_cli.pipeline.ingest import Chunk
from tfidf_cli.pipeline.ledger import Ledger
from tfidf_cli.pipeline.options import FOLDER, GOLD_FIELD, STEMMED_GOLD_FIELD, Settings
from tfidf_cli.ranking.keywords import Speller
from tfidf_cli.readers import InputFile, Skipped, discover, read_sources
from tfidf_cli.readers.fields import as_text
from tfidf_cli.readers.given import Text, given_sources

_ROW_FORMATS = ("jsonl", "json", "csv", "tsv", "xlsx", "lines", "auto")
_GOLD_FIELDS = (GOLD_FIELD, STEMMED_GOLD_FIELD)
_MOST_THREADS = 4  # more only wait for the interpreter


class Collection:
    def __init__(
        self, paths: Sequence[str], given: Sequence[Text], settings: Settings, ledger: Ledger
    ) -> None:
        self.paths, self._given, self.settings, self.ledger = paths, given, settings, ledger
        self.is_stream = any(map(ingest.is_stream, paths))

    @cached_property
    def found(self) -> list[InputFile | Skipped | Problem]:
        return list(discover(self.paths, self.settings.reading))

    def open_cache(self) -> closing[Cache]:
        return closing(ingest.cache_for(self.paths, self.settings))

    def _read(self) -> Iterator[Source | Skipped | Problem]:
        settings, ledger = self.settings, self.ledger
        labels = [name for name in (settings.group_by, settings.idf_by) if name]
        keep = (*settings.reading.keep_fields, *(name for name in labels if name != FOLDER))
        reading = replace(
            settings.reading, keep_fields=tuple(dict.fromkeys(keep)), optional_fields=_GOLD_FIELDS
        )
        yield from given_sources(self._given, reading)
        for file in self.found:
            if not isinstance(file, InputFile):
                yield file
                continue
            for item in read_sources(file, reading):
                if isinstance(item, Source):
                    if item.format == "row":
                        ledger.without_rows.discard(file.id)
                    if FOLDER in labels:
                        item.fields = {**item.fields, FOLDER: os.path.dirname(file.id) or "."}
                yield item

    def _sources(self, live: bool) -> Iterator[Source | None]:
        ledger = self.ledger
        if self.is_stream and ledger.files_found:
            raise TfidfError("standard input or a pipe can be read only once")
        ledger.reset()
        files = [file for file in self.found if isinstance(file, InputFile)]
        file_ids = {file.id for file in self.found if not isinstance(file, Problem)}
        ledger.files_found = sum(not isinstance(file, Problem) for file in self.found)
        ledger.without_rows = {file.id for file in files}
        ledger.expected = None if any(file.format in _ROW_FORMATS for file in files) else len(files) or None
        for item in ingest.with_pauses(self._read()) if live else self._read():
            if isinstance(item, Problem):
                ledger.problem(item)
            elif isinstance(item, Skipped):
                if item.id in file_ids:
                    ledger.skipped[item.reason] += 1
                else:
                    ledger.skipped_parts.append(f"{item.id}: {item.reason}")
            else:
                yield item

    def _analysed(self, cache: Cache, live: bool = False) -> Iterator[Chunk]:
        return ingest.chunks(self._sources(live), self.settings, cache, self.ledger)

    @cached_property
    def _loaded(self) -> tuple[Spool[Chunk], Statistics]:
        with self.open_cache() as cache:
            spool: Spool[Chunk] = Spool(cache.spool_folder)
            counter = StatisticsCounter(cache.spool_folder)
            for chunk in self._analysed(cache):
                spool.append(chunk, sum(map(len, chunk.records)) + 300 * len(chunk.ids))
                counter.add(Batch(chunk.records), self.parts(chunk))
        return spool, counter.finish()

    @property
    def is_loaded(self) -> bool:
        return "_loaded" in vars(self)

    @property
    def chunks(self) -> Spool[Chunk]:
        return self._loaded[0]

    @cached_property
    def statistics(self) -> Statistics:
        frozen = self.settings.frozen
        return frozen.for_scoring() if frozen else self._loaded[1]

    def count_names(self, phrases: bool = True) -> NamedStatistics:
        """The statistics of these documents, whatever --stats says."""
        spool, counted = self._loaded
        analysis = self.settings.analysis
        parts = named_parts(
            lambda: ((Batch(chunk.records), self.parts(chunk)) for chunk in spool),
            counted.phrases if phrases else None,
            bool(analysis.preset),
            spool.folder,
        )
        paths = recorded(self.paths)
        return NamedStatistics(
            analysis, ANALYSIS_VERSION, self.settings.idf_by, paths, parts, counted.pruned_below
        )

    def named(self, phrases: bool = True) -> NamedStatistics:
        return self.settings.frozen or self.count_names(phrases)

    @cached_property
    def speller(self) -> Speller:
        analysis = self.settings.analysis
        if analysis.preset:
            return Speller(by_name=True)
        preferred = (
            preferred_spellings(analysis, namer(analysis)) if analysis.synonyms or analysis.vocabulary else {}
        )
        return Speller(
            False, preferred, self.named().commonest_spellings() if self.settings.one_spelling else {}
        )

    def like(self, corpus: "Collection") -> "Collection":
        """These documents, analysed as `corpus` is."""
        settings = replace(corpus.settings, reading=self.settings.reading, no_cache=True)
        reading = replace(settings.reading, clean=corpus.settings.reading.clean)
        return Collection(self.paths, self._given, replace(settings, reading=reading), self.ledger)

    def kept_fields(self, chunk: Chunk) -> list[dict[str, Any]]:
        names = self.settings.reading.keep_fields
        return [{name: fields.get(name) for name in names} for fields in chunk.fields]

    def labels(self, chunk: Chunk, field: str | None) -> list[str]:
        if field is None:
            return [""] * len(chunk.ids)
        for document_id, fields in zip(chunk.ids, chunk.fields, strict=True):
            if field not in fields:
                raise TfidfError(
                    f"{document_id} has no field {field!r}: only rows have fields; files have {FOLDER!r}"
                )
        return [as_text(fields[field]).strip() for fields in chunk.fields]

    def parts(self, chunk: Chunk) -> list[str]:
        labels = self.labels(chunk, self.settings.idf_by)
        # A content type is the folder's own name, so that new/news/ is scored as old/news/ was.
        return (
            [os.path.basename(os.path.abspath(label)) for label in labels]
            if self.settings.idf_by == FOLDER
            else labels
        )

    def map(
        self, work: Callable[[Chunk, Batch, Frequencies], Result], statistics: Statistics | None = None
    ) -> Iterator[Result]:
        """Do `work` on each chunk, in order."""
        statistics = statistics or self.statistics

        def step(chunk: Chunk) -> tuple[int, Result]:
            batch = Batch(chunk.records)
            return len(batch), work(chunk, batch, statistics.frequencies(batch, self.parts(chunk)))

        self.ledger.scored = 0
        for count, result in threaded_map(
            step, self.chunks, min(self.settings.jobs, _MOST_THREADS, len(self.chunks) or 1)
        ):
            self.ledger.advance(scored=count)
            yield result

    def stream(self, work: Callable[[Chunk, Batch, Frequencies], Result]) -> Iterator[Result]:
        """As `map`, but against frozen statistics each chunk is answered on arrival and not kept."""
        if not self.settings.frozen or self.is_loaded:
            yield from self.map(work)
            return
        statistics = self.statistics
        with self.open_cache() as cache:
            for chunk in self._analysed(cache, live=self.is_stream):
                batch = Batch(chunk.records)
                yield work(chunk, batch, statistics.frequencies(batch, self.parts(chunk)))
