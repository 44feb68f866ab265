"""A file becomes Sources: one for a whole document, or one a row."""

from collections.abc import Iterator
from itertools import chain

from tfidf_cli.documents import Problem, Source, TfidfError
from tfidf_cli.readers import limits
from tfidf_cli.readers.decoding import UNDECODED, UNDECODED_REASON, decode_stream, reason_of
from tfidf_cli.readers.discovery import BY_CONTENT, InputFile, Skipped
from tfidf_cli.readers.options import ReadOptions
from tfidf_cli.readers.own_files import written_by_tfidf
from tfidf_cli.readers.streams import read_all, read_chunks, split_lines


def read_sources(file: InputFile, options: ReadOptions) -> Iterator[Source | Skipped | Problem]:
    try:
        yield from _read(file, options)
    except (OSError, TfidfError) as error:
        yield Problem(file.id, reason_of(error))


def _read(file: InputFile, options: ReadOptions) -> Iterator[Source | Skipped | Problem]:
    chunks = read_chunks(file.path)
    head = next(chunks, b"")
    if file.in_folder and written_by_tfidf(head[:4096]):
        yield Skipped(file.id, "written by tfidf")
        return
    file_format = file.format
    if file_format == BY_CONTENT:
        file_format = "jsonl" if head.startswith(b'{"') else "text"
    chunks = chain([head], chunks)
    if file_format in limits.FILE_BYTES:
        yield Source(file.id, file_format, read_all(chunks, limits.FILE_BYTES[file_format]))
    elif file_format == "lines":
        yield from _read_lines(file.id, decode_stream(chunks, options.encoding))
    else:
        from tfidf_cli.readers.json_rows import read_json

        yield from read_json(file.id, decode_stream(chunks, options.encoding), file_format, options)


def _read_lines(name: str, texts: Iterator[str]) -> Iterator[Source | Problem]:
    for number, line in enumerate(split_lines(texts), 1):
        if UNDECODED in line:
            yield Problem(f"{name}:{number}", UNDECODED_REASON)
        elif line.strip():
            yield Source(f"{name}:{number}", "row", line)
