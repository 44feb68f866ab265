"""The first pass over a corpus: Sources become Batches, from the cache or by analysis in a worker."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import partial
from itertools import compress
from typing import Any, NamedTuple

from tfidf_cli.analysis.analyzer import analyzer_for
from tfidf_cli.analysis.batch import Batch
from tfidf_cli.analysis.languages import LANGUAGES
from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.cache.store import Cache
from tfidf_cli.documents import Document, Problem, Source, TfidfError
from tfidf_cli.engine.ledger import Ledger
from tfidf_cli.engine.settings import Settings
from tfidf_cli.engine.workers import Job, Workers
from tfidf_cli.fields.where.filter import LeftOut
from tfidf_cli.readers import ReadOptions, parse

# A batch is closed when it reaches either of these.
_BATCH_BYTES = 400_000
_BATCH_DOCUMENTS = 2000
# Compressing takes a tenth of a run, so the records of this much input are left as they are unless stored.
_UNCOMPRESSED_BYTES = 12_000_000

Step = Callable[[Batch], Any]


class Intake:
    """One of these serves one reading of the input."""

    def __init__(self, settings: Settings, cache: Cache, ledger: Ledger, workers: Workers) -> None:
        self._settings, self._cache, self._ledger, self._workers = settings, cache, ledger, workers
        self._digests_seen: set[bytes] = set()

    def batches(
        self, sources: Iterable[Source | LeftOut | None], step: Step | None
    ) -> Iterator[tuple[Batch, Any]]:
        """Each batch in input order, with what `step` gave for it while the worker still had it unpacked.

        A None among the sources is a pause, at which everything before it is answered.
        """
        settings, languages = self._settings, set()
        work = partial(_analyze, settings.reading, settings.analysis, step)
        with closing(self._workers.map(work, self._jobs(sources, step))) as results:
            for (incomplete, paths), outcome in results:
                new_records, problems, result = outcome or _Outcome({}, {}, None)
                batch = _completed(incomplete, new_records, problems)
                self._account_for(incomplete, batch, new_records, problems)
                self._store(zip(paths, incomplete.digests, strict=True), new_records)
                languages.update(batch.documents.language.tolist())
                if batch.ids:
                    yield batch, result
        self._cache.keep_only(self._digests_seen)
        self._ledger.notes += [
            f"{LANGUAGES[number].english_name} cannot be cut into words, so its keywords are incomplete"
            for number in sorted(languages)
            if not LANGUAGES[number].is_cut
        ]

    def _jobs(
        self, sources: Iterable[Source | LeftOut | None], step: Step | None
    ) -> Iterator[Job[tuple[Batch, list[str | None]]]]:
        bytes_so_far = 0
        for group, is_paused in _in_groups(self._without_left_out(sources)):
            digests = list(map(digest_of, group))
            cached = self._cache.get(digests)
            # The batch is incomplete, because each document that the cache lacks has an empty record so far.
            ids, fields = [source.id for source in group], [source.fields for source in group]
            incomplete = Batch([cached.get(digest, b"") for digest in digests], ids, fields, digests)
            new = {
                digest: source for digest, source in zip(digests, group, strict=True) if digest not in cached
            }
            new_bytes = sum(map(_size_of, new.values()))
            bytes_so_far += new_bytes
            compresses = self._cache.is_open or bytes_so_far > _UNCOMPRESSED_BYTES
            weight = new_bytes + (weight_of(incomplete) if step else 0)
            argument = (incomplete, new, compresses) if new or (group and step) else None
            yield Job((incomplete, [source.path for source in group]), argument, weight, is_urgent=is_paused)

    def _without_left_out(self, sources: Iterable[Source | LeftOut | None]) -> Iterator[Source | None]:
        for item in sources:
            if not isinstance(item, LeftOut):
                yield item
            elif self._cache.is_open:
                # The next run may want what --where leaves out now, so it stays in the cache.
                self._digests_seen.add(digest_of(item.source))

    def _account_for(
        self,
        incomplete: Batch,
        batch: Batch,
        new_records: Mapping[bytes, bytes],
        problems: Mapping[bytes, str],
    ) -> None:
        for document_id, digest in zip(incomplete.ids, incomplete.digests, strict=True):
            if digest in problems:
                self._ledger.problem(Problem(document_id, problems[digest]))
        for document_id, omissions in zip(batch.ids, batch.omissions, strict=True):
            if omissions:
                self._ledger.omitted(document_id, *omissions.split("\n"))
        self._ledger.advance(len(batch.ids), analysed=sum(digest in new_records for digest in batch.digests))

    def _store(
        self, paths_and_digests: Iterable[tuple[str | None, bytes]], new_records: Mapping[bytes, bytes]
    ) -> None:
        if self._cache.is_open:
            digests_by_path: dict[str, list[bytes]] = defaultdict(list)
            for path, digest in paths_and_digests:
                self._digests_seen.add(digest)
                if path:
                    digests_by_path[path].append(digest)
            self._cache.put_for_files(digests_by_path, new_records)


class _Outcome(NamedTuple):
    """What a worker sends back. Both mappings are by the digests of the documents that were new."""

    records: dict[bytes, bytes]
    problems: dict[bytes, str]
    result: Any


def _analyze(
    reading: ReadOptions,
    analysis: AnalysisSettings,
    step: Step | None,
    argument: tuple[Batch, dict[bytes, Source], bool],
) -> _Outcome:
    """This runs in a worker."""
    incomplete, new, compresses = argument
    documents: dict[bytes, Document] = {}
    problems = {}
    for digest, source in new.items():
        try:
            documents[digest] = parse(source, reading)
        except TfidfError as error:
            problems[digest] = str(error)
    analysed = analyzer_for(analysis).analyze(list(documents.values()))
    new_records = dict(zip(documents, analysed.pack(compresses), strict=True))
    batch = _completed(incomplete, new_records, problems)
    if len(documents) == len(batch.ids):
        # The analyzer's batch has the same documents, and need not be unpacked.
        analysed.ids, analysed.fields, analysed.digests = batch.ids, batch.fields, batch.digests
        batch = analysed
    return _Outcome(new_records, problems, step(batch) if step and batch.ids else None)


def _completed(batch: Batch, new_records: Mapping[bytes, bytes], problems: Mapping[bytes, str]) -> Batch:
    """The batch with its new records, and without the documents that could not be read."""
    packed = list(map(new_records.get, batch.digests, batch.records))
    columns: list[Sequence[Any]] = [packed, batch.ids, batch.fields, batch.digests]
    is_read = [digest not in problems for digest in batch.digests]
    return Batch(*(list(compress(column, is_read)) for column in columns))


def weight_of(batch: Batch) -> int:
    """The `Job.weight` of a later pass over this batch.

    A record is three to seven times as large as its text.
    """
    return sum(map(len, batch.records)) // 8


def digest_of(source: Source) -> bytes:
    """A hash of all that decides the source's Document. It is the document's key in the cache."""
    digest = hashlib.sha256(
        f"{source.format} {len(source.title)} {source.title}".encode("utf-8", "surrogatepass")
    )
    content = source.content
    digest.update(content if isinstance(content, bytes) else content.encode("utf-8", "surrogatepass"))
    return digest.digest()[:16]


def _size_of(source: Source) -> int:
    """Roughly its bytes."""
    content = source.content
    return len(content) * (1 if isinstance(content, bytes) or content.isascii() else 2)


def _in_groups(sources: Iterable[Source | None]) -> Iterator[tuple[list[Source], bool]]:
    """The sources of each batch, and whether a pause has closed it."""
    group: list[Source] = []
    size = 0
    for source in sources:
        if source:
            group.append(source)
            size += _size_of(source)
        if not source or size >= _BATCH_BYTES or len(group) >= _BATCH_DOCUMENTS:
            yield group, not source
            group, size = [], 0
    if group:
        yield group, False
