"""The analysed documents of a corpus and their statistics, read once and gone over as often as needed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain
from typing import Any

from tfidf_cli.analysis.records import Batch
from tfidf_cli.analysis.settings import ANALYSIS_VERSION
from tfidf_cli.analysis.surface_forms import SurfaceForms
from tfidf_cli.documents import Problem, Source, TfidfError
from tfidf_cli.engine import ingest, outputs
from tfidf_cli.engine.analysed import AnalysedChunks, counting
from tfidf_cli.engine.cache import OUTPUTS, Cache
from tfidf_cli.engine.folders import FolderPath
from tfidf_cli.engine.ledger import Ledger
from tfidf_cli.engine.named_fields import NamedFields
from tfidf_cli.engine.parallel import Workers
from tfidf_cli.engine.tasks import Chunk, Result, Settings, Task
from tfidf_cli.engine.where.filter import Filter
from tfidf_cli.engine.worker import Pass, Shelf
from tfidf_cli.readers import (
    InputFile,
    Item,
    Note,
    Skipped,
    Text,
    discover,
    given_table,
    may_hold_rows,
    read_sources,
)
from tfidf_cli.statistics.corpus_statistics import CorpusStatistics
from tfidf_cli.statistics.frequencies import DocFreqs
from tfidf_cli.statistics.json_file import recorded
from tfidf_cli.statistics.spool import Spool
from tfidf_cli.statistics.term_counts import named_parts

_UNPACKED_BYTES = 400_000_000  # of batches that all the workers together keep between passes


class Collection:
    def __init__(
        self, paths: Sequence[str], given: Sequence[Text], settings: Settings, ledger: Ledger
    ) -> None:
        self.paths, self._given, self.settings, self.ledger = paths, given, settings, ledger
        self.is_stream = any(map(ingest.is_stream, paths))
        self._workers = Workers(settings.jobs, settings.scheduler)
        self._analysed: AnalysedChunks | None = None

    @cached_property
    def found(self) -> list[InputFile | Skipped | Problem]:
        return list(discover(self.paths, self.settings.reading))

    def open_cache(self) -> closing[Cache]:
        return closing(ingest.cache_for(self.paths, self.settings))

    def _cache_for_reading(self) -> closing[Cache]:
        files = [file.path for file in self.found if isinstance(file, InputFile) and file.path]
        return closing(ingest.cache_for(self.paths, self.settings, files))

    def _read(self, fields: NamedFields) -> Iterator[Item]:
        yield from given_table(self._given, fields.reading)
        for file in self.found:
            if not isinstance(file, InputFile):
                yield file
                continue
            folder = FolderPath.of(file)
            for item in read_sources(file, fields.reading):
                if isinstance(item, Source):
                    if item.format == "row":
                        self.ledger.without_rows.discard(file.id)
                    fields.add_folder(item, folder)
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
            elif isinstance(item, Note):
                ledger.notes += [f"{item.id}: {item.text}"] * bool(item.text)
                ledger.omitted(item.id, "", *item.hidden)
            elif isinstance(item, Skipped):
                if item.id in file_ids:
                    ledger.skipped[item.reason] += 1
                else:
                    ledger.skipped_parts.append(f"{item.id}: {item.reason}")
            else:
                if item:
                    fields.see(item)
                yield item

    def _arrivals(self, intake: ingest.Intake, live: bool = False) -> Iterator[ingest.Arrival]:
        where = Filter(self.settings.where)
        fields = NamedFields(self.settings, where.conditions)
        sources = self._sources(fields, live)
        wanted = where.applied(sources) if where.conditions else sources
        yield from intake.arrivals(wanted)
        fields.check(self.ledger)
        where.check_something_is_left()
        self.ledger.notes += where.notes()

    def _loaded(self, phrases: bool | None = None, may_recall: bool = False) -> AnalysedChunks:
        """The first call reads the input, and unless `phrases` is None it counts terms on the way.

        With `may_recall`, counting is put off for as long as the cache may have the run's output.
        """
        if self._analysed is None:
            settings, workers = self.settings, self._workers
            shelf = Shelf(0 if settings.scheduler else _UNPACKED_BYTES // settings.jobs)
            work = Pass(None) if phrases is None else counting(settings.idf_by, phrases)
            with self._cache_for_reading() as cache:
                only_new = may_recall and not cache.is_empty(OUTPUTS)
                arrivals = self._arrivals(
                    ingest.Intake(settings, cache, self.ledger, workers, shelf, work, only_new)
                )
                self._analysed = AnalysedChunks(
                    arrivals, workers, shelf, cache.spool_folder, settings.idf_by, phrases
                )
        return self._analysed

    @property
    def is_loaded(self) -> bool:
        return self._analysed is not None

    @property
    def chunks(self) -> Spool[Chunk]:
        return self._loaded().chunks

    def frequencies(self, phrases: bool = True) -> DocFreqs:
        """Without `phrases`, only the words' may be read."""
        frozen = self.settings.frozen
        return frozen.doc_freqs() if frozen else self._loaded(phrases).doc_freqs(phrases)

    @property
    def doc_freqs(self) -> DocFreqs:
        return self.frequencies()

    def own_statistics(self, phrases: bool = True) -> CorpusStatistics:
        """The statistics of these documents, whatever --stats says."""
        analysis = self.settings.analysis
        # Without phrases, vectors are about to be made, and they need the words' frequencies.
        analysed = self._loaded(phrases)
        counted = analysed.doc_freqs(True) if phrases else None
        parts = named_parts(
            self.each,
            partial(Chunk.parts, idf_by=self.settings.idf_by),
            counted.phrases if counted else None,
            bool(analysis.preset),
            analysed.chunks.folder,
        )
        paths = recorded(self.paths)
        return CorpusStatistics(
            analysis,
            ANALYSIS_VERSION,
            self.settings.idf_by,
            paths,
            parts,
            counted.pruned_below if counted else 1,
            self.settings.phrases_in_vectors,
        )

    def statistics(self, phrases: bool = True) -> CorpusStatistics:
        return self.settings.frozen or self.own_statistics(phrases)

    @cached_property
    def surface_forms(self) -> SurfaceForms:
        analysis = self.settings.analysis
        is_uniform = self.settings.one_spelling and not analysis.preset
        return SurfaceForms.of(analysis, self.statistics().spellings() if is_uniform else None)

    def like(self, corpus: "Collection") -> "Collection":
        """These documents, analysed as `corpus` is."""
        own = self.settings
        settings = replace(corpus.settings, reading=own.reading, where=own.where, group_by=(), no_cache=True)
        reading = replace(settings.reading, clean=corpus.settings.reading.clean)
        return Collection(self.paths, self._given, replace(settings, reading=reading), self.ledger)

    def unread(self, ledger: Ledger) -> "Collection":
        """These documents, as they were before anything was read."""
        if self.is_stream and self.ledger.files_found:
            raise TfidfError(
                "standard input or a pipe can be read only once, so this corpus cannot be copied"
            )
        return Collection(self.paths, self._given, self.settings, ledger)

    def carrying(
        self, names: Sequence[str], found: list[InputFile | Skipped | Problem] | None = None
    ) -> "Collection":
        """These documents, or those in `found`, read anew with these fields where they have them."""
        reading = replace(self.settings.reading, optional_fields=tuple(names))
        collection = Collection(self.paths, self._given, replace(self.settings, reading=reading), self.ledger)
        if found is not None:
            collection.found = found
        return collection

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

    def each(self, step: Callable[..., Result], arguments: Iterable[Any] | None = None) -> Iterator[Result]:
        """Run `step(chunk, batch)` on each chunk, in order. `arguments` has a third one for each chunk."""
        return self._loaded().results(Pass(step), arguments=arguments)

    def map(
        self, task: Task[Result], doc_freqs: DocFreqs | None = None, phrases: bool = True
    ) -> Iterator[Result]:
        """Run `task` on each chunk, in order. Without `phrases`, it gets only the words' frequencies."""
        work = Pass(task, doc_freqs or self.frequencies(phrases), self.settings.idf_by, phrases)
        analysed = self._loaded()
        self.ledger.scored = 0
        for result, count in zip(analysed.results(work), analysed.documents, strict=True):
            self.ledger.advance(scored=count)
            yield result

    def stream(self, task: Task[Result], phrases: bool = True) -> Iterator[Result]:
        """As `map`, but against frozen statistics each chunk is answered on arrival and not kept."""
        if not self.settings.frozen or self.is_loaded:
            yield from self.map(task, None, phrases)
            return
        work = Pass(task, self.doc_freqs, self.settings.idf_by, phrases)
        with self._cache_for_reading() as cache:
            intake = ingest.Intake(
                self.settings, cache, self.ledger, self._workers, Shelf(0), work, keeps=False
            )
            for arrival in self._arrivals(intake, live=self.is_stream):
                yield arrival.result

    def printed(self, task: Task[str]) -> Iterator[str]:
        """As `stream`, for a task that gives text. The cache keeps it for the same task and documents."""
        analysed = None if self.settings.frozen else self._loaded(phrases=True, may_recall=True)
        if not analysed or not analysed.chunks.folder or sum(analysed.sizes) < outputs.SMALLEST_INPUT:
            yield from self.stream(task)
            return
        labels = ((c.ids, c.fields, c.digests, c.parts(self.settings.idf_by)) for c in analysed.chunks)
        inputs, size = chain([task], labels), sum(analysed.sizes)
        yield from outputs.replayed(self.open_cache, inputs, partial(self.map, task), size, self.found)
