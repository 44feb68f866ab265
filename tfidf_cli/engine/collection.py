"""The analysed documents of a corpus and their statistics, read once and gone over as often as needed."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from tfidf_cli.analysis.analyzer import normaliser
from tfidf_cli.analysis.glossary import preferred_spellings
from tfidf_cli.analysis.records import Batch
from tfidf_cli.analysis.settings import ANALYSIS_VERSION
from tfidf_cli.analysis.surface_forms import SurfaceForms
from tfidf_cli.documents import Problem, Source, TfidfError
from tfidf_cli.engine import ingest
from tfidf_cli.engine.cache import Cache
from tfidf_cli.engine.filters import Filter
from tfidf_cli.engine.ledger import Ledger
from tfidf_cli.engine.named_fields import NamedFields
from tfidf_cli.engine.parallel import threaded_map
from tfidf_cli.engine.tasks import Chunk, Result, Settings, Task
from tfidf_cli.readers import InputFile, Skipped, Text, discover, given_sources, may_hold_rows, read_sources
from tfidf_cli.statistics.corpus_statistics import CorpusStatistics
from tfidf_cli.statistics.frequencies import DocFreqCounter, DocFreqs
from tfidf_cli.statistics.json_file import recorded
from tfidf_cli.statistics.spool import Spool
from tfidf_cli.statistics.term_counts import named_parts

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

    def _read(self, fields: NamedFields) -> Iterator[Source | Skipped | Problem]:
        yield from given_sources(self._given, fields.reading)
        for file in self.found:
            if not isinstance(file, InputFile):
                yield file
                continue
            for item in read_sources(file, fields.reading):
                if isinstance(item, Source):
                    if item.format == "row":
                        self.ledger.without_rows.discard(file.id)
                    fields.add_folder(item, file.id)
                yield item

    def _sources(self, fields: NamedFields, live: bool) -> Iterator[Source | None]:
        ledger = self.ledger
        if self.is_stream and ledger.files_found:
            raise TfidfError("standard input or a pipe can be read only once")
        ledger.reset()
        files = [file for file in self.found if isinstance(file, InputFile)]
        file_ids = {file.id for file in self.found if not isinstance(file, Problem)}
        ledger.files_found = sum(not isinstance(file, Problem) for file in self.found)
        ledger.without_rows = {file.id for file in files}
        if not self.settings.where and not any(may_hold_rows(file.format) for file in files):
            ledger.expected = len(files) or None
        for item in ingest.with_pauses(self._read(fields)) if live else self._read(fields):
            if isinstance(item, Problem):
                ledger.problem(item)
            elif isinstance(item, Skipped):
                if item.id in file_ids:
                    ledger.skipped[item.reason] += 1
                else:
                    ledger.skipped_parts.append(f"{item.id}: {item.reason}")
            else:
                if item:
                    fields.see(item)
                yield item

    def _analysed(self, cache: Cache, live: bool = False) -> Iterator[Chunk]:
        where = Filter(self.settings.where)
        fields = NamedFields(self.settings, where.conditions)
        sources = self._sources(fields, live)
        wanted = where.applied(sources) if where.conditions else sources
        yield from ingest.chunks(wanted, self.settings, cache, self.ledger)
        fields.check(self.ledger)
        where.check_something_is_left()
        self.ledger.notes += where.notes()

    @cached_property
    def _loaded(self) -> tuple[Spool[Chunk], DocFreqs]:
        with self.open_cache() as cache:
            spool: Spool[Chunk] = Spool(cache.spool_folder)
            counter = DocFreqCounter(cache.spool_folder)
            for chunk in self._analysed(cache):
                spool.append(chunk, sum(map(len, chunk.records)) + 300 * len(chunk.ids))
                counter.add(Batch(chunk.records), chunk.parts(self.settings.idf_by))
        return spool, counter.finish()

    @property
    def is_loaded(self) -> bool:
        return "_loaded" in vars(self)

    @property
    def chunks(self) -> Spool[Chunk]:
        return self._loaded[0]

    @cached_property
    def doc_freqs(self) -> DocFreqs:
        frozen = self.settings.frozen
        return frozen.doc_freqs() if frozen else self._loaded[1]

    def own_statistics(self, phrases: bool = True) -> CorpusStatistics:
        """The statistics of these documents, whatever --stats says."""
        spool, counted = self._loaded
        analysis = self.settings.analysis
        parts = named_parts(
            lambda: ((batch, chunk.parts(self.settings.idf_by)) for chunk, batch in self.batches()),
            counted.phrases if phrases else None,
            bool(analysis.preset),
            spool.folder,
        )
        paths = recorded(self.paths)
        return CorpusStatistics(
            analysis,
            ANALYSIS_VERSION,
            self.settings.idf_by,
            paths,
            parts,
            counted.pruned_below,
            self.settings.phrases_in_vectors,
        )

    def statistics(self, phrases: bool = True) -> CorpusStatistics:
        return self.settings.frozen or self.own_statistics(phrases)

    @cached_property
    def surface_forms(self) -> SurfaceForms:
        analysis = self.settings.analysis
        if analysis.preset:
            return SurfaceForms(by_name=True)
        preferred = (
            preferred_spellings(analysis, normaliser(analysis))
            if analysis.synonyms or analysis.vocabulary
            else {}
        )
        return SurfaceForms(
            False, preferred, self.statistics().spellings() if self.settings.one_spelling else {}
        )

    def like(self, corpus: "Collection") -> "Collection":
        """These documents, analysed as `corpus` is."""
        own = self.settings
        settings = replace(corpus.settings, reading=own.reading, where=own.where, group_by=(), no_cache=True)
        reading = replace(settings.reading, clean=corpus.settings.reading.clean)
        return Collection(self.paths, self._given, replace(settings, reading=reading), self.ledger)

    def carrying(self, names: Sequence[str]) -> "Collection":
        """These documents, read anew with these fields where they have them."""
        reading = replace(self.settings.reading, optional_fields=tuple(names))
        return Collection(self.paths, self._given, replace(self.settings, reading=reading), self.ledger)

    def batches(self) -> Iterator[tuple[Chunk, Batch]]:
        return ((chunk, Batch(chunk.records)) for chunk in self.chunks)

    def ids_and_fields(self) -> tuple[list[str], list[dict[str, Any]]]:
        """Every document's id and kept fields."""
        ids: list[str] = []
        fields: list[dict[str, Any]] = []
        for chunk in self.chunks:
            ids += chunk.ids
            fields += chunk.kept(self.settings.reading.keep_fields)
        return ids, fields

    def map(self, task: Task[Result], doc_freqs: DocFreqs | None = None) -> Iterator[Result]:
        """Run `task` on each chunk, in order."""
        step = partial(_run, task, doc_freqs or self.doc_freqs, self.settings.idf_by)
        threads = min(self.settings.jobs, _MOST_THREADS, len(self.chunks) or 1)
        self.ledger.scored = 0
        for count, result in threaded_map(step, self.chunks, threads):
            self.ledger.advance(scored=count)
            yield result

    def stream(self, task: Task[Result]) -> Iterator[Result]:
        """As `map`, but against frozen statistics each chunk is answered on arrival and not kept."""
        if not self.settings.frozen or self.is_loaded:
            yield from self.map(task)
            return
        doc_freqs = self.doc_freqs
        with self.open_cache() as cache:
            for chunk in self._analysed(cache, live=self.is_stream):
                yield _run(task, doc_freqs, self.settings.idf_by, chunk)[1]


def _run(task: Task[Result], doc_freqs: DocFreqs, idf_by: str | None, chunk: Chunk) -> tuple[int, Result]:
    batch = Batch(chunk.records)
    return len(batch), task(chunk, batch, doc_freqs.frequencies(batch, chunk.parts(idf_by)))
