"""Inputs to analysed chunks of documents, through the cache and the workers."""

import hashlib
import os
import queue
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from tfidf_cli.analysis.compression import unread_part
from tfidf_cli.analysis.languages import LANGUAGES
from tfidf_cli.analysis.records import Batch
from tfidf_cli.documents import Problem, Source
from tfidf_cli.engine import parallel
from tfidf_cli.engine.cache import RECORDS, Cache
from tfidf_cli.engine.ledger import Ledger
from tfidf_cli.engine.tasks import Chunk, LeftOut, Settings
from tfidf_cli.engine.worker import Analysed, Draft, Pass, Shelf, analyse_chunk, completed, languages_of
from tfidf_cli.version import environment

_CHUNK_BYTES = 300_000
_CHUNK_DOCUMENTS = 2000
_SMALL_CHUNKS = 6  # these share a small input out evenly; later ones are twice the size, which is cheaper
_UNCOMPRESSED_BYTES = 10_000_000  # of text whose records are neither stored nor sent
_PAUSE_SECONDS = 0.05  # a stream that is silent this long is answered


def cache_for(paths: Sequence[str], settings: Settings, files: Sequence[str] = ()) -> Cache:
    """Only files and folders are cached: never stdin, a pipe or a program's strings.

    `files` are those that are about to be read. Their old text is erased even by a run that stores nothing.
    """
    if settings.no_cache or not paths or any(map(is_stream, paths)):
        return Cache(None, files)
    if not any(map(os.path.exists, paths)):
        return Cache(None, paths)
    reading = replace(settings.reading, keep_fields=(), optional_fields=(), id_field=None)
    identity = ascii(
        (sorted(map(os.path.realpath, paths)), reading, settings.analysis.fingerprint, environment())
    )
    return Cache(hashlib.sha256(identity.encode()).hexdigest()[:32], files)


def is_stream(path: str) -> bool:
    if path == "-" or os.path.abspath(path).startswith(("/dev/stdin", "/dev/fd/", "/proc/self/fd/")):
        return True
    return os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))


class Arrival(NamedTuple):
    number: int  # by which a Shelf knows the chunk
    chunk: Chunk
    size: int  # of its input, in bytes
    result: Any


@dataclass
class Intake:
    """One reading of the input."""

    settings: Settings
    cache: Cache
    ledger: Ledger
    workers: parallel.Workers
    shelf: Shelf
    work: Pass  # done on each chunk while its batch is at hand
    only_new: bool = False  # whether that work waits for the first document that is not in the cache
    keeps: bool = True  # whether the chunks must have their records
    _seen: set[bytes] = field(default_factory=set)
    _languages: set[int] = field(default_factory=set)

    def arrivals(self, sources: Iterable[Source | LeftOut | None]) -> Iterator[Arrival]:
        """In input order. A None among the sources is a pause."""
        constants = ((self.settings.reading, self.settings.analysis), self.shelf, *self.work.constants())
        with closing(self.workers.map(analyse_chunk, constants, self._jobs(sources))) as results:
            for (draft, paths, size), found in results:
                found = found or Analysed({}, {}, {}, set(), None)
                self._account(draft, found)
                chunk = completed(draft.chunk, found.records, found.problems)
                self._store(paths, draft.chunk.digests, found)
                self.ledger.advance(len(chunk.ids), sum(digest in draft.new for digest in chunk.digests))
                if chunk.ids:
                    yield Arrival(draft.number, chunk, size, found.result)
        self.cache.keep_only(RECORDS, self._seen)
        self.ledger.notes += [
            f"{LANGUAGES[number].english_name} cannot be cut into words, so its keywords are incomplete"
            for number in sorted(self._languages)
            if not LANGUAGES[number].is_cut
        ]

    def _wanted(self, sources: Iterable[Source | LeftOut | None]) -> Iterator[Source | None]:
        for item in sources:
            if not isinstance(item, LeftOut):
                yield item
            elif self.cache.spool_folder:
                self._seen.add(digest_of(item.source))  # --where must not evict the other documents

    def _jobs(self, sources: Iterable[Source | LeftOut | None]) -> Iterator[parallel.Job[Any]]:
        is_stored, total, worth_sending = bool(self.cache.spool_folder), 0, self.workers.worth_starting
        uncompressed = _UNCOMPRESSED_BYTES if worth_sending is None else worth_sending
        for number, (group, size, urgent) in enumerate(_groups(self._wanted(sources))):
            digests = list(map(digest_of, group))
            known = self.cache.get(RECORDS, digests)
            new = {
                digest: (source.format, source.content, source.title)
                for digest, source in zip(digests, group, strict=True)
                if digest not in known
            }
            ids, fields = [source.id for source in group], [source.fields for source in group]
            chunk = Chunk(ids, fields, digests, [known.get(digest, b"") for digest in digests])
            total += size
            compresses = is_stored or (self.keeps and total > uncompressed)
            draft = Draft(number, chunk, new, self.keeps or is_stored, compresses)
            self.only_new &= not new
            is_needed = new or (group and self.work.step and not self.only_new)
            weight = max(size * len(new) // len(group), weight_of(size)) if is_needed else 0
            context = draft, [source.path for source in group], size
            yield parallel.Job(
                context, draft if is_needed else None, weight, (id(self.shelf), number), urgent
            )

    def _account(self, draft: Draft, found: Analysed) -> None:
        chunk = draft.chunk
        self._languages |= found.languages | languages_of(Batch(list(filter(None, chunk.records))))
        for document_id, digest, record in zip(chunk.ids, chunk.digests, chunk.records, strict=True):
            if digest in found.problems:
                self.ledger.problem(Problem(document_id, found.problems[digest]))
            elif unread := unread_part(record) if record else found.unread.get(digest):
                self.ledger.omitted(document_id, *unread.split("\n"))

    def _store(self, paths: Sequence[str | None], digests: Sequence[bytes], found: Analysed) -> None:
        if self.cache.spool_folder:
            digests_by_path: dict[str, list[bytes]] = defaultdict(list)
            for path, digest in zip(paths, digests, strict=True):
                if path:
                    digests_by_path[path].append(digest)
            self.cache.put_records(digests_by_path, found.records)
            self._seen.update(digests)


def weight_of(size: int) -> int:
    """The work of a pass over analysed text of this many bytes."""
    return size // 2


def _size(source: Source) -> int:
    content = source.content
    return len(content) * (1 if isinstance(content, bytes) or content.isascii() else 2)


def digest_of(source: Source) -> bytes:
    content = source.content
    digest = hashlib.sha256(
        f"{source.format} {len(source.title)} {source.title}".encode("utf-8", "surrogatepass")
    )
    digest.update(content if isinstance(content, bytes) else content.encode("utf-8", "surrogatepass"))
    return digest.digest()[:16]


def _groups(sources: Iterable[Source | None]) -> Iterator[tuple[list[Source], int, bool]]:
    group: list[Source] = []
    size = made = 0
    for source in sources:
        if source:
            group.append(source)
            size += _size(source)
        if (
            not source
            or size >= _CHUNK_BYTES * (1 + (made >= _SMALL_CHUNKS))
            or len(group) >= _CHUNK_DOCUMENTS
        ):
            yield group, size, not source
            group, size, made = [], 0, made + 1
    if group:
        yield group, size, False


def with_pauses(items: Iterable[parallel.Item]) -> Iterator[parallel.Item | None]:
    """The items of a stream, with a None wherever it falls silent."""
    arrived: queue.Queue[tuple[Any, BaseException | None]] = queue.Queue(_CHUNK_DOCUMENTS // 8)

    def read() -> None:
        try:
            for item in items:
                arrived.put((item, None))
            raise StopIteration
        except BaseException as ending:
            arrived.put((None, ending))

    threading.Thread(target=read, daemon=True).start()
    while True:
        try:
            item, ending = arrived.get(timeout=_PAUSE_SECONDS)
        except queue.Empty:
            yield None
            item, ending = arrived.get()
        if isinstance(ending, StopIteration):
            return
        if ending:
            raise ending
        yield item
