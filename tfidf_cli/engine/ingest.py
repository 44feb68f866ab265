"""Inputs to analysed chunks of documents, through the cache and the workers."""

import hashlib
import os
import queue
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Any

from tfidf_cli.analysis.record_format import unread_part
from tfidf_cli.documents import Problem, Source
from tfidf_cli.engine import parallel
from tfidf_cli.engine.cache import RECORDS, Cache, forget_deleted_files
from tfidf_cli.engine.ledger import Ledger
from tfidf_cli.engine.tasks import Chunk, LeftOut, Settings
from tfidf_cli.engine.worker import analyse_sources
from tfidf_cli.version import environment

_CHUNK_BYTES = 300_000
_CHUNK_DOCUMENTS = 2000
_BYTES_WORTH_WORKERS = 800_000
_PAUSE_SECONDS = 0.05  # a stream that is silent this long is answered


def cache_for(paths: Sequence[str] | None, settings: Settings) -> Cache:
    """Only files and folders are cached: never stdin, a pipe or a program's strings."""
    if settings.no_cache or not paths or any(map(is_stream, paths)):
        return Cache(None)
    if not any(map(os.path.exists, paths)):
        forget_deleted_files()
        return Cache(None)
    reading = replace(settings.reading, keep_fields=(), optional_fields=(), id_field=None)
    identity = ascii((sorted(map(os.path.realpath, paths)), reading, settings.analysis, environment()))
    return Cache(hashlib.sha256(identity.encode()).hexdigest()[:32])


def is_stream(path: str) -> bool:
    if path == "-" or os.path.abspath(path).startswith(("/dev/stdin", "/dev/fd/", "/proc/self/fd/")):
        return True
    return os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))


def chunks(
    sources: Iterable[Source | LeftOut | None],
    settings: Settings,
    cache: Cache,
    ledger: Ledger,
) -> Iterator[Chunk]:
    """In input order. A None among the sources is a pause."""
    seen: set[bytes] = set()

    def wanted() -> Iterator[Source | None]:
        for item in sources:
            if not isinstance(item, LeftOut):
                yield item
            elif cache.spool_folder:
                seen.add(digest_of(item.source))  # --where must not evict the other documents

    def jobs() -> Iterator[parallel.Job[Any]]:
        for group, urgent in _groups(wanted()):
            digests = list(map(digest_of, group))
            known = cache.get(RECORDS, digests)
            new = {
                digest: source for digest, source in zip(digests, group, strict=True) if digest not in known
            }
            payload = [Source("", source.format, source.content, source.title) for source in new.values()]
            labels = [(source.id, source.fields, source.path) for source in group]
            context = (labels, digests, known, list(new))
            yield parallel.Job(context, payload, sum(map(_size, payload)), urgent)

    work = partial(analyse_sources, settings.reading, settings.analysis)
    with closing(parallel.ordered_map(work, jobs(), *_workers(settings))) as results:
        for (labels, digests, known, new), outcomes in results:
            made = dict(zip(new, outcomes, strict=True))
            chunk = Chunk()
            digests_by_path: dict[str, list[bytes]] = defaultdict(list)
            for (document_id, fields, path), digest in zip(labels, digests, strict=True):
                outcome = known.get(digest) or made[digest]
                if path:
                    digests_by_path[path].append(digest)
                if isinstance(outcome, str):
                    ledger.problem(Problem(document_id, outcome))
                    continue
                if unread := unread_part(outcome):
                    ledger.skipped_parts.append(f"part of {document_id}: {unread}")
                chunk.ids.append(document_id)
                chunk.fields.append(fields)
                chunk.digests.append(digest)
                chunk.records.append(outcome)
            if cache.spool_folder:
                records = {digest: record for digest, record in made.items() if isinstance(record, bytes)}
                cache.put_records(digests_by_path, records)
                seen.update(chunk.digests)
            ledger.advance(len(chunk.ids), sum(digest in made for digest in chunk.digests))
            if chunk.ids:
                yield chunk
    cache.keep_only(RECORDS, seen)


def _workers(settings: Settings) -> tuple[parallel.Workers | None, int]:
    if settings.scheduler:
        from tfidf_cli.engine.cluster import dask_workers

        return partial(dask_workers, settings.scheduler), 0
    return partial(
        parallel.local_processes, settings.jobs
    ) if settings.jobs > 1 else None, _BYTES_WORTH_WORKERS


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


def _groups(sources: Iterable[Source | None]) -> Iterator[tuple[list[Source], bool]]:
    group: list[Source] = []
    size = 0
    for source in sources:
        if source:
            group.append(source)
            size += _size(source)
        if not source or size >= _CHUNK_BYTES or len(group) >= _CHUNK_DOCUMENTS:
            yield group, not source
            group, size = [], 0
    if group:
        yield group, False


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
