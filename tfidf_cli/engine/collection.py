"""The documents of a corpus.

They are read once, and features then go over their batches as often as needed.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cached_property, partial
from itertools import repeat
from typing import Any, TypeVar

from tfidf_cli.analysis.analyzer import open_lexicons
from tfidf_cli.analysis.batch import Batch
from tfidf_cli.analysis.settings import ANALYSIS_VERSION
from tfidf_cli.analysis.surface_forms import SurfaceForms
from tfidf_cli.cache.store import Cache
from tfidf_cli.documents import TfidfError
from tfidf_cli.engine.contents import Contents
from tfidf_cli.engine.inputs import Found, Inputs
from tfidf_cli.engine.intake import Intake, Step, weight_of
from tfidf_cli.engine.ledger import Ledger
from tfidf_cli.engine.settings import Settings
from tfidf_cli.engine.snapshot import Changes
from tfidf_cli.engine.workers import Job, Workers
from tfidf_cli.fields.groups import GroupField, Values, memberships, period_place, with_day_order
from tfidf_cli.fields.labels import kept_fields, parts_of
from tfidf_cli.readers import Text
from tfidf_cli.statistics.corpus_statistics import CorpusStatistics
from tfidf_cli.statistics.frequencies import DocFreqCounter, DocFreqs, Frequencies, TermKeys, term_keys
from tfidf_cli.statistics.spool import Spool
from tfidf_cli.statistics.term_counts import named_parts
from tfidf_cli.statistics.writing import recorded

Result = TypeVar("Result")
# A task must be a top-level function, or a functools.partial of one, so that any worker can unpickle it.
Task = Callable[[Batch, Frequencies], Result]


class Collection:
    def __init__(
        self, paths: Sequence[str], texts: Sequence[Text], settings: Settings, ledger: Ledger
    ) -> None:
        self.paths, self.settings, self.ledger = paths, settings, ledger
        self.inputs = Inputs(paths, texts, settings, ledger)
        self._workers = Workers(settings.jobs, settings.scheduler, partial(open_lexicons, settings.analysis))
        self._contents: Contents | None = None
        self._doc_freqs: dict[bool, DocFreqs] = {}  # The key says whether phrases were counted too.

    # Going over the batches

    def batches(self) -> Iterator[Batch]:
        """The batches in order, for work in this process."""
        return (batch.packed_copy() for batch in self.spool)

    def each(
        self,
        step: Callable[..., Result],
        arguments: Iterable[Any] | None = None,
        places: Sequence[int] | None = None,
    ) -> Iterator[Result]:
        """Has the workers run `step(batch)` on each batch, or on those at `places` in the spool.

        With `arguments`, it is `step(batch, argument)`.
        """
        return (result for _, result in self._later_pass(step, arguments, places))

    def map(
        self, task: Task[Result], doc_freqs: DocFreqs | None = None, phrases: bool = True
    ) -> Iterator[Result]:
        """As `each`, for a task that needs frequencies. Without `phrases`, it gets only those of words."""
        step = partial(
            _with_frequencies, task, doc_freqs or self.doc_freqs(phrases), self.settings.idf_by, phrases
        )
        self.ledger.scored = 0
        for documents, result in self._later_pass(step):
            self.ledger.advance(scored=documents)
            yield result

    def stream(self, task: Task[Result], phrases: bool = True) -> Iterator[Result]:
        """As `map`. But under --stats, each batch is answered as soon as it is read, and is not kept."""
        if not self.settings.frozen or self.is_loaded:
            return self.map(task, phrases=phrases)
        step = partial(_with_frequencies, task, self.doc_freqs(), self.settings.idf_by, phrases)
        return self._first_pass(step, keeps_batches=False)

    @property
    def is_loaded(self) -> bool:
        return self._contents is not None

    @property
    def contents(self) -> Contents:
        """The input is read if it has not been."""
        if self._contents is None:
            for _ in self._first_pass(None, keeps_batches=True):
                pass
        assert self._contents is not None
        return self._contents

    @property
    def spool(self) -> Spool[Batch]:
        """All the batches, packed."""
        return self.contents.spool

    def _first_pass(self, step: Step | None, keeps_batches: bool) -> Iterator[Any]:
        with closing(self.inputs.open_cache(for_reading=True)) as cache:
            contents = Contents(self.inputs.spool_folder)
            sources = self.inputs.sources(shows_pauses=not keeps_batches)
            if self.paths:
                self._workers.expect(self.inputs.expected_bytes)
            intake = Intake(self.settings, cache, self.ledger, self._workers)
            for batch, paths, result in intake.batches(sources, step):
                if keeps_batches:
                    contents.append(batch, paths)
                yield result
            self.inputs.check_fields()
        if keeps_batches:
            self._contents = contents

    def _later_pass(
        self,
        step: Callable[..., Result],
        arguments: Iterable[Any] | None = None,
        places: Sequence[int] | None = None,
    ) -> Iterator[tuple[int, Result]]:
        """The number of documents in each batch, and the step's result."""
        spool, more = self.spool, repeat(()) if arguments is None else zip(arguments)
        places = range(len(spool)) if places is None else places
        # Sending the batches takes a tenth of a run, so where the workers can see them, a job is a position.
        is_shared = spool.is_in_memory and self._workers.see_our_memory
        jobs = (
            Job(len(batch), (place if is_shared else batch, *own), weight_of(batch.records))
            for place, batch, own in zip(places, map(spool.__getitem__, places), more, strict=False)
        )
        return self._workers.map(partial(_on_a_copy, step, spool if is_shared else None), jobs)

    # What is known of the whole corpus

    def doc_freqs(self, phrases: bool = True) -> DocFreqs:
        """Those of --stats, or else the corpus's own. Without `phrases`, only those of words may be read."""
        return self.settings.frozen.doc_freqs() if self.settings.frozen else self._own_doc_freqs(phrases)

    def _own_doc_freqs(self, phrases: bool) -> DocFreqs:
        phrases = phrases or True in self._doc_freqs
        if phrases not in self._doc_freqs:
            step = partial(_keys_to_count, self.settings.idf_by, phrases)
            counter = DocFreqCounter(self.inputs.spool_folder)
            # If the input is still unread, it is counted as it is analysed, which saves a pass.
            for keys in self.each(step) if self.is_loaded else self._first_pass(step, keeps_batches=True):
                counter.add_keys(keys)
            self._doc_freqs[phrases] = counter.finish()
        return self._doc_freqs[phrases]

    def statistics(self, phrases: bool = True) -> CorpusStatistics:
        return self.settings.frozen or self.own_statistics(phrases)

    def own_statistics(self, phrases: bool = True) -> CorpusStatistics:
        """The statistics of these documents, whatever --stats says."""
        settings, counted = self.settings, self._own_doc_freqs(phrases)
        parts = named_parts(
            self.each,
            partial(parts_of, idf_by=settings.idf_by),
            counted.phrases if phrases else None,
            bool(settings.analysis.preset),
            self.inputs.spool_folder,
        )
        pruned_below = counted.pruned_below if phrases else 1
        return CorpusStatistics(
            settings.analysis,
            ANALYSIS_VERSION,
            settings.idf_by,
            recorded(self.paths),
            parts,
            pruned_below,
            settings.phrases_in_vectors,
        )

    @cached_property
    def surface_forms(self) -> SurfaceForms:
        is_uniform = self.settings.one_spelling and not self.settings.analysis.preset
        return SurfaceForms(self.settings.analysis, self.statistics().spellings() if is_uniform else None)

    @cached_property
    def grouping(self) -> tuple[GroupField, ...]:
        """The fields of --group-by."""
        grouping = list(map(GroupField.of, dict.fromkeys(self.settings.group_by)))
        if sum(bool(each.period) for each in grouping) > 1:
            raise TfidfError("--group-by takes only one period")
        if (place := period_place(grouping)) is not None:
            grouping[place], notes = with_day_order(grouping[place], self._fields())
            self.ledger.notes += notes
        return tuple(grouping)

    def memberships(self) -> list[list[Values]]:
        """Each document's groups."""
        return memberships(self._fields(), self.grouping)

    def _fields(self) -> Iterator[Mapping[str, Any]]:
        return (fields for batch in self.spool for fields in batch.fields)

    def ids_and_fields(self) -> tuple[list[str], list[dict[str, Any]]]:
        """Every document's id, and the fields that the user asked to keep."""
        ids: list[str] = []
        fields: list[dict[str, Any]] = []
        for batch in self.batches():
            ids += batch.ids
            fields += kept_fields(batch, self.settings.reading.keep_fields)
        return ids, fields

    # The same input, to be read again

    def refreshed(self) -> tuple["Collection", Changes]:
        """The documents as the files have them now.

        This collection stays as it is, for those who are using it.
        """
        new = Collection(self.paths, self.inputs.texts, self.settings, self.ledger)
        new._workers = self._workers
        changes = new.inputs.changes_since(self.inputs)
        if not changes:
            return self, changes
        if self._contents:
            new.inputs.erase_from_caches([*changes.edited, *changes.deleted])
            # An edited table still has most of its rows, and a renamed file all of its text.
            known = self._contents.records_of({*changes.edited, *changes.deleted})
            intake = Intake(self.settings, Cache(None), self.ledger, self._workers, known)
            read = Contents(self.inputs.spool_folder)
            for batch, paths, _ in intake.batches(
                new.inputs.sources_in({*changes.added, *changes.edited}), None
            ):
                read.append(batch, paths)
            order: dict[str | None, int] = {path: n for n, path in enumerate(new.inputs.snapshot.states)}
            new._contents = self._contents.updated(read, {*changes.edited, *changes.deleted}, order)
            self.ledger.documents = sum(manifest.size for manifest in new._contents.manifests)
        return new, changes

    def analysed_like(self, corpus: "Collection") -> "Collection":
        reading = replace(self.settings.reading, clean=corpus.settings.reading.clean)
        settings = replace(
            corpus.settings, reading=reading, where=self.settings.where, group_by=(), no_cache=True
        )
        return Collection(self.paths, self.inputs.texts, settings, self.ledger)

    def unread(self, ledger: Ledger) -> "Collection":
        if self.inputs.is_stream and self.ledger.files_found:
            raise TfidfError(
                "standard input or a pipe can be read only once, so this corpus cannot be copied"
            )
        return Collection(self.paths, self.inputs.texts, self.settings, ledger)

    def carrying(self, field_names: Sequence[str], found: list[Found] | None = None) -> "Collection":
        """These documents, or those in `found`, with these fields where they have them."""
        reading = replace(self.settings.reading, optional_fields=tuple(field_names))
        collection = Collection(
            self.paths, self.inputs.texts, replace(self.settings, reading=reading), self.ledger
        )
        if found is not None:
            collection.inputs.found = found
        return collection


def _on_a_copy(step: Callable[..., Result], spool: Spool[Batch] | None, arguments: tuple[Any, ...]) -> Result:
    """The step gets a copy, so that the spool does not hold on to the tables that it unpacks."""
    batch, *more = arguments
    return step((batch if spool is None else spool[batch]).packed_copy(), *more)


def _with_frequencies(
    task: Task[Result], doc_freqs: DocFreqs, idf_by: str | None, phrases: bool, batch: Batch
) -> Result:
    return task(batch, doc_freqs.frequencies(batch, parts_of(batch, idf_by), phrases))


def _keys_to_count(idf_by: str | None, phrases: bool, batch: Batch) -> TermKeys:
    return term_keys(batch, parts_of(batch, idf_by), phrases)
