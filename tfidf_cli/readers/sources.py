"""A file becomes Sources, one for a whole document or one a row, and a Source becomes a Document."""

import io
import os
import sys
from collections.abc import Iterable, Iterator
from itertools import chain

from tfidf_cli.documents import Document, Problem, Source, TfidfError
from tfidf_cli.readers import limits, sniffing
from tfidf_cli.readers.decoding import decode, decode_stream, reason_of
from tfidf_cli.readers.discovery import InputFile
from tfidf_cli.readers.formats import BY_CONTENT, FORMATS, PLAIN_TEXT, load_reader
from tfidf_cli.readers.items import Item, Skipped
from tfidf_cli.readers.options import ReadOptions
from tfidf_cli.readers.own_files import is_own_parquet, written_by_tfidf
from tfidf_cli.readers.text.gutenberg import without_licence
from tfidf_cli.readers.text.plain import read_plain_text

_CHUNK_BYTES = limits.MB


def parse(source: Source, options: ReadOptions) -> Document:
    """Raises TfidfError, with a reason that does not name the source, for bad input."""
    content = source.content
    kind = PLAIN_TEXT if source.format == "row" else FORMATS.get(source.format)
    if kind is None or kind.rows:
        raise TfidfError(f"{source.format!r} is not the format of a single document")
    if kind.max_bytes and len(content) > kind.max_bytes:
        raise limits.too_large("the document", kind.max_bytes)
    if isinstance(content, bytes) and not (kind.signature or kind.own_encoding):
        content = decode(content, options.encoding)
    if source.format == "row" and isinstance(content, str):
        return read_plain_text(content, options, source.title)
    document = load_reader(kind.reader)(content, options)
    return without_licence(document) if options.clean else document


def read_sources(file: InputFile, options: ReadOptions) -> Iterator[Item]:
    """Bad input is yielded as a Problem, never raised."""
    try:
        for item in _read(file, options):
            if isinstance(item, Source):
                item.path = file.path
            yield item
    except (OSError, TfidfError) as error:
        yield Problem(file.id, reason_of(error))


def _read(file: InputFile, options: ReadOptions) -> Iterator[Item]:
    chunks = read_chunks(file.path)
    if file.format == BY_CONTENT:
        head, kind = sniffing.read_head(chunks, options)
        if options.clean and sniffing.FENCE.match(head):
            chunks = iter([sniffing.unfenced(read_all(chain([head], chunks), limits.TEXT_BYTES))])
            head, kind = sniffing.read_head(chunks, options)
    else:
        head = next(chunks, b"")
        kind = sniffing.named_format(head, FORMATS[file.format], options)
        if kind.max_bytes is None and kind.name != "lines" and sniffing.FENCE.match(head):
            head = sniffing.unfenced(read_all(chain([head], chunks), limits.TEXT_BYTES))
    if file.folder is not None and written_by_tfidf(head, options):
        yield Skipped(file.id, "written by tfidf")
        return
    if kind is PLAIN_TEXT:
        kind = sniffing.table_in_text(head, options) or kind
    chunks = chain([head], chunks)
    if kind.max_bytes is None:
        yield from load_reader(kind.reader)(file.id, decode_stream(chunks, options.encoding), options)
        return
    data = read_all(chunks, kind.max_bytes)
    kind = sniffing.whole_file_format(data, kind, FORMATS.get(file.format), options)
    if file.folder is not None and is_own_parquet(data):
        yield Skipped(file.id, "written by tfidf")
    elif kind.rows:
        yield from load_reader(kind.reader)(file.id, data, options)
    elif kind.fields and (options.keep_fields or options.optional_fields):
        yield Source(file.id, kind.name, data, fields=load_reader(kind.fields)(data, options))
    else:
        yield Source(file.id, kind.name, data)


def read_chunks(path: str | None) -> Iterator[bytes]:
    if path is not None:
        with open(path, "rb", buffering=0) as file:
            while chunk := file.read(_CHUNK_BYTES):
                yield chunk
        return
    if sys.stdin is None:
        raise TfidfError("standard input is closed")
    try:
        descriptor = sys.stdin.fileno()
    except io.UnsupportedOperation:  # replaced by a stream in memory
        yield sys.stdin.buffer.read() if hasattr(sys.stdin, "buffer") else sys.stdin.read().encode()
        return
    # Not sys.stdin.buffer: a daemon thread that holds its lock aborts the interpreter at exit.
    while chunk := os.read(descriptor, _CHUNK_BYTES):
        yield chunk


def read_all(chunks: Iterable[bytes], limit: int) -> bytes:
    kept, size = [], 0
    for chunk in chunks:
        size += len(chunk)
        if size > limit:
            raise limits.too_large("the document", limit)
        kept.append(chunk)
    return b"".join(kept)
