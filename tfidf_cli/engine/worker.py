"""What a worker does with a chunk: analyse it, count its terms, or run a task on it."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from tfidf_cli.analysis.analyzer import batch_of
from tfidf_cli.analysis.compression import is_compressed
from tfidf_cli.analysis.records import Batch
from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.documents import Document, Source, TfidfError
from tfidf_cli.engine.tasks import Chunk
from tfidf_cli.readers import ReadOptions, parse
from tfidf_cli.statistics.frequencies import DocFreqs, TermKeys, term_keys

_UNPACKED_SIZE = 9  # a batch's memory, in bytes for each byte of its compressed records


class Shelf:
    """The batches that one process keeps unpacked between passes. It reaches another process empty."""

    def __init__(self, room: int) -> None:
        self._room = self._room_left = room
        self._batches: dict[int, Batch] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Shelf, (self._room,)

    def batch(self, number: int, chunk: Chunk, unpacked: Batch | None = None) -> Batch:
        """A copy, so that what a task works out from the batch is not kept."""
        if number in self._batches:
            return copy(self._batches[number])
        batch = unpacked or Batch(chunk.records)
        size = _UNPACKED_SIZE * sum(map(len, chunk.records))
        if size <= self._room_left and is_compressed(chunk.records[0]):
            self._room_left -= size
            _ = batch.words, batch.tokens
            self._batches[number] = copy(batch)
        return batch


@dataclass(frozen=True)
class Pass:
    """What is done with each batch. With `doc_freqs`, the step is a Task."""

    step: Callable[..., Any] | None
    doc_freqs: DocFreqs | None = None
    idf_by: str | None = None
    phrases: bool = True

    def constants(self) -> tuple["Pass", DocFreqs | None]:
        """The statistics travel apart, so that a worker keeps them from pass to pass."""
        return replace(self, doc_freqs=None), self.doc_freqs

    def run(self, doc_freqs: DocFreqs | None, chunk: Chunk, batch: Batch, *more: Any) -> Any:
        step: Any = self.step
        if doc_freqs is None:
            return step and step(chunk, batch, *more)
        return step(chunk, batch, doc_freqs.frequencies(batch, chunk.parts(self.idf_by), self.phrases))


def keys_to_count(idf_by: str | None, phrases: bool, chunk: Chunk, batch: Batch) -> TermKeys:
    return term_keys(batch, chunk.parts(idf_by), phrases)


def go_over(shelf: Shelf, work: Pass, doc_freqs: DocFreqs | None, payload: tuple[Any, ...]) -> Any:
    number, chunk, *more = payload
    return work.run(doc_freqs, chunk, shelf.batch(number, chunk), *more)


class Draft(NamedTuple):
    """A chunk whose new documents have an empty record."""

    number: int
    chunk: Chunk
    new: dict[bytes, tuple[str, bytes | str, str]]  # by digest: a Source's format, content and title
    keeps: bool  # whether the new records are wanted back
    compresses: bool


class Analysed(NamedTuple):
    """Each mapping is by the digest of a new document."""

    records: dict[bytes, bytes]
    problems: dict[bytes, str]
    unread: dict[bytes, str]
    languages: set[int]  # of all the new documents
    result: Any


def analyse_chunk(
    settings: tuple[ReadOptions, AnalysisSettings],
    shelf: Shelf,
    work: Pass,
    doc_freqs: DocFreqs | None,
    draft: Draft,
) -> Analysed:
    reading, analysis = settings
    documents: dict[bytes, Document] = {}
    problems = {}
    for digest, source in draft.new.items():
        try:
            documents[digest] = parse(Source("", *source), reading)
        except TfidfError as error:
            problems[digest] = str(error)
    unpacked = batch_of(list(documents.values()), analysis)
    unread = {key: document.omissions for key, document in documents.items() if document.omissions}
    records = unpacked.compressed() if draft.compresses and documents else unpacked.packed()
    made = dict(zip(documents, records, strict=True))
    chunk, result = completed(draft.chunk, made, problems), None
    if chunk.ids:
        batch = shelf.batch(draft.number, chunk, unpacked if len(unpacked) == len(chunk.ids) else None)
        result = work.run(doc_freqs, chunk, batch)
    return Analysed(made if draft.keeps else {}, problems, unread, languages_of(unpacked), result)


def languages_of(batch: Batch) -> set[int]:
    return set(batch.header["language"].tolist())


def completed(chunk: Chunk, made: dict[bytes, bytes], problems: dict[bytes, str]) -> Chunk:
    """A draft's chunk with its new records, and without the documents that could not be read."""
    chunk = replace(chunk, records=list(map(made.get, chunk.digests, chunk.records)))
    return chunk.without(problems) if problems else chunk
