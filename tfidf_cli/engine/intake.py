"""The first pass over a corpus: Sources become Batches, from the cache or by analysis in a worker."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from functools import partial
from itertools import chain, count
from typing import Any, NamedTuple

from tfidf_cli.analysis.analyzer import analyzer_for
from tfidf_cli.analysis.batch import Batch
from tfidf_cli.analysis.languages import LANGUAGES
from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.cache.store import Cache
from tfidf_cli.documents import Document, Problem, Source, TfidfError
from tfidf_cli.engine.digests import digest_of, sibling, siblings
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


class _Group(NamedTuple):
    """The sources of one job, without their content. Each list has one value for each source."""

    ids: list[str]
    fields: list[Mapping[str, Any]]
    digests: list[bytes]
    cached: dict[bytes, bytes]  # These are the records that need no analysis, by digest.


class _Outcome(NamedTuple):
    """What a worker sends back. Both mappings are by digest."""

    records: dict[bytes, bytes]
    problems: dict[bytes, str]
    results: list[Any]  # The step gave one for each batch.


class Analysed(NamedTuple):
    batch: Batch
    paths: list[str | None]  # Each document came from this file.
    result: Any  # The step gave this, while the worker still had the batch unpacked.


class Intake:
    """One of these serves one reading of the input. `known` has records to use in place of the cache's."""

    def __init__(
        self,
        settings: Settings,
        cache: Cache,
        ledger: Ledger,
        workers: Workers,
        known: Mapping[bytes, bytes] | None = None,
    ) -> None:
        self._settings, self._cache, self._ledger, self._workers = settings, cache, ledger, workers
        self._known = known
        self._digests_seen: set[bytes] = set()

    def batches(self, sources: Iterable[Source | LeftOut | None], step: Step | None) -> Iterator[Analysed]:
        """In input order. A None among the sources is a pause, at which everything before it is answered."""
        settings, languages = self._settings, set()
        work = partial(_analyze, settings.reading, settings.passage_size, settings.analysis, step)
        with closing(self._workers.map(work, self._jobs(sources, step))) as results:
            for (group, paths), outcome in results:
                new_records, problems, step_results = outcome or _Outcome({}, {}, [])
                for document_id, digest in zip(group.ids, group.digests, strict=True):
                    if digest in problems:
                        self._ledger.problem(Problem(document_id, problems[digest]))
                self._store(group, paths, new_records)
                for number, (batch, places) in enumerate(
                    _batches_of(group, new_records, bool(settings.passage_size))
                ):
                    self._account_for(batch, [group.ids[place] for place in places], new_records)
                    languages.update(batch.documents.language.tolist())
                    result = step_results[number] if step else None
                    yield Analysed(batch, [paths[place] for place in places], result)
        self._cache.keep_only(lambda digest: sibling(digest, 0) in self._digests_seen)
        self._ledger.notes += [
            f"{LANGUAGES[number].english_name} cannot be cut into words, so its keywords are incomplete"
            for number in sorted(languages)
            if not LANGUAGES[number].is_cut
        ]

    def _jobs(
        self, sources: Iterable[Source | LeftOut | None], step: Step | None
    ) -> Iterator[Job[tuple[_Group, list[str | None]]]]:
        bytes_so_far = 0
        for some, is_paused in _in_groups(self._without_left_out(sources)):
            digests = list(map(digest_of, some))
            cached = self._records_of(digests)
            group = _Group(
                [source.id for source in some], [source.fields for source in some], digests, cached
            )
            new = {
                digest: source for digest, source in zip(digests, some, strict=True) if digest not in cached
            }
            new_bytes = sum(map(_size_of, new.values()))
            bytes_so_far += new_bytes
            compresses = self._cache.is_open or bytes_so_far > _UNCOMPRESSED_BYTES
            weight = new_bytes + (weight_of(cached.values()) if step else 0)
            argument = (group, new, compresses) if new or (some and step) else None
            yield Job((group, [source.path for source in some]), argument, weight, is_urgent=is_paused)

    def _records_of(self, digests: list[bytes]) -> dict[bytes, bytes]:
        """Those of the sources that need no analysis, because all of their documents are stored."""
        found = self._stored(digests)
        if not self._settings.passage_size:
            return found
        wanted = [siblings(digest, found) for digest in digests]
        found |= self._stored([digest for own in wanted for digest in own[1:]])
        whole = (own for own in wanted if all(digest in found for digest in own))
        return {digest: found[digest] for digest in chain.from_iterable(whole)}

    def _stored(self, digests: list[bytes]) -> dict[bytes, bytes]:
        if self._known is None:
            return self._cache.get(digests)
        return {digest: self._known[digest] for digest in digests if digest in self._known}

    def _without_left_out(self, sources: Iterable[Source | LeftOut | None]) -> Iterator[Source | None]:
        for item in sources:
            if not isinstance(item, LeftOut):
                yield item
            elif self._cache.is_open:
                # The next run may want what --where leaves out now, so it stays in the cache.
                self._digests_seen.add(digest_of(item.source))

    def _account_for(self, batch: Batch, source_ids: list[str], new_records: Mapping[bytes, bytes]) -> None:
        for source_id, omissions in zip(source_ids, batch.omissions, strict=True):
            if omissions:
                self._ledger.omitted(source_id, *omissions.split("\n"))
        self._ledger.advance(len(batch.ids), analysed=sum(digest in new_records for digest in batch.digests))

    def _store(self, group: _Group, paths: list[str | None], new_records: dict[bytes, bytes]) -> None:
        if self._cache.is_open:
            self._digests_seen.update(group.digests)
            records = group.cached | new_records
            digests_by_path: dict[str, list[bytes]] = defaultdict(list)
            for path, digest in zip(paths, group.digests, strict=True):
                if path:
                    digests_by_path[path] += siblings(digest, records)
            self._cache.put_for_files(digests_by_path, new_records)


def _analyze(
    reading: ReadOptions,
    passage_size: int | None,
    analysis: AnalysisSettings,
    step: Step | None,
    argument: tuple[_Group, dict[bytes, Source], bool],
) -> _Outcome:
    """This runs in a worker."""
    group, new, compresses = argument
    documents, problems = _parsed(new, reading, passage_size)
    analysed = analyzer_for(analysis).analyze(list(documents.values()))
    digests = list(documents)
    del documents  # The batch has its own copy of each text.
    new_records = dict(zip(digests, analysed.pack(compresses), strict=True))
    if not step:
        return _Outcome(new_records, problems, [])
    results = []
    for batch, _ in _batches_of(group, new_records, bool(passage_size)):
        if batch.digests == digests:
            # The analyzer's batch has the same documents, and need not be unpacked.
            analysed.ids, analysed.fields, analysed.digests = batch.ids, batch.fields, batch.digests
            batch = analysed
        results.append(step(batch))
    return _Outcome(new_records, problems, results)


def _parsed(
    new: dict[bytes, Source], reading: ReadOptions, passage_size: int | None
) -> tuple[dict[bytes, Document], dict[bytes, str]]:
    """The documents, and why each other source could not be read. Both are by digest."""
    documents: dict[bytes, Document] = {}
    problems = {}
    for digest, source in new.items():
        try:
            document = parse(source, reading)
        except TfidfError as error:
            problems[digest] = str(error)
            continue
        if passage_size:
            from tfidf_cli.passages.splitting import passages_of

            passages = passages_of(document, source, reading, passage_size)
            documents |= {sibling(digest, number): passage for number, passage in enumerate(passages)}
        else:
            documents[digest] = document
    return documents, problems


def _batches_of(
    group: _Group, new_records: dict[bytes, bytes], is_cut: bool
) -> Iterator[tuple[Batch, list[int]]]:
    """The documents that could be read, each with the place of its source in the group.

    There is more than one batch only where the sources were cut into very many passages.
    """
    records = group.cached | new_records
    if is_cut:
        documents = [
            (f"{group.ids[place]}#{number}", own, place)
            for place, digest in enumerate(group.digests)
            for number, own in enumerate(siblings(digest, records), 1)
        ]
    else:
        documents = [each for each in zip(group.ids, group.digests, count()) if each[1] in records]
    for first in range(0, len(documents), _BATCH_DOCUMENTS):
        ids, digests, places = map(list, zip(*documents[first : first + _BATCH_DOCUMENTS], strict=True))
        fields = [group.fields[place] for place in places]
        yield Batch([records[digest] for digest in digests], ids, fields, digests), places


def weight_of(records: Iterable[bytes]) -> int:
    """The `Job.weight` of a later pass over these records.

    A record is three to seven times as large as its text.
    """
    return sum(map(len, records)) // 8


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
