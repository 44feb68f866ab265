"""Read a file or stdin in chunks, and text in lines, without waiting for more than is needed."""

import io
import os
import sys
from collections.abc import Iterable, Iterator

from tfidf_cli.documents import TfidfError
from tfidf_cli.readers import limits

_CHUNK_BYTES = limits.MB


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


def split_lines(texts: Iterable[str]) -> Iterator[str]:
    """Lines without their ends."""
    unfinished: list[str] = []
    size = count = 0
    for text in texts:
        *lines, rest = text.split("\n")
        if lines:
            lines[0] = "".join([*unfinished, lines[0]])
            unfinished, size = [], 0
            count += len(lines)
            yield from lines
        unfinished.append(rest)
        size += len(rest)
        if size > limits.TEXT_BYTES:
            raise TfidfError(
                f"{limits.too_large(f'line {count + 1}', limits.TEXT_BYTES)}; reading stopped there"
            )
    if size:
        yield "".join(unfinished)
