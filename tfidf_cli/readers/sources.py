"""A file becomes Sources: one for a whole document, or one a row."""

from collections.abc import Iterator
from itertools import chain

from tfidf_cli.documents import Problem, Source, TfidfError
from tfidf_cli.readers import limits
from tfidf_cli.readers.decoding import UNDECODED, UNDECODED_REASON, decode_stream, reason_of
from tfidf_cli.readers.discovery import BY_CONTENT, InputFile, Skipped
from tfidf_cli.readers.options import ReadOptions
from tfidf_cli.readers.own_files import written_by_tfidf
from tfidf_cli.readers.sniffing import (
    binary_format,
    is_markdown,
    is_table,
    office_format,
    opens_fence,
    read_head,
    unfenced,
)
from tfidf_cli.readers.streams import read_all, read_chunks, split_lines


def read_sources(file: InputFile, options: ReadOptions) -> Iterator[Source | Skipped | Problem]:
    """Bad input is yielded as a Problem, never raised."""
    try:
        yield from _read(file, options)
    except (OSError, TfidfError) as error:
        yield Problem(file.id, reason_of(error))


def _read(file: InputFile, options: ReadOptions) -> Iterator[Source | Skipped | Problem]:
    chunks = read_chunks(file.path)
    if file.format == BY_CONTENT:
        head, file_format = read_head(chunks, options)
        if options.clean and opens_fence(head):
            chunks = iter([unfenced(read_all(chain([head], chunks), limits.TEXT_BYTES))])
            head, file_format = read_head(chunks, options)
    else:
        head = next(chunks, b"")
        file_format = binary_format(head) or file.format  # a workbook renamed to .csv is still a workbook
    if file.in_folder and written_by_tfidf(head[:4096]):
        yield Skipped(file.id, "written by tfidf")
        return
    if file_format == "text" and options.text_fields and not options.input_format and is_table(head, options):
        file_format = "tsv"  # Excel saves tab-separated tables as .txt
    chunks = chain([head], chunks)
    if file_format != "office" and file_format not in limits.FILE_BYTES:
        yield from _read_rows(file.id, decode_stream(chunks, options.encoding), file_format, options)
        return
    data = read_all(chunks, limits.FILE_BYTES.get(file_format, limits.PACKED_BYTES))
    if file_format == "office":
        file_format = file.format if file.format in ("docx", "xlsx") else office_format(data)
    elif file.format == BY_CONTENT and file_format == "text" and options.clean and is_markdown(data, options):
        file_format = "markdown"
    if file_format == "xlsx":
        from tfidf_cli.readers.xlsx_rows import read_xlsx

        yield from read_xlsx(file.id, data, options)
    else:
        yield Source(file.id, file_format, data)


def _read_rows(
    name: str, texts: Iterator[str], file_format: str, options: ReadOptions
) -> Iterator[Source | Problem]:
    if file_format == "lines":
        return _read_lines(name, texts)
    if file_format in ("csv", "tsv"):
        from tfidf_cli.readers.csv_rows import read_csv

        return read_csv(name, texts, file_format, options)
    from tfidf_cli.readers.json_rows import read_json

    return read_json(name, texts, file_format, options)


def _read_lines(name: str, texts: Iterator[str]) -> Iterator[Source | Problem]:
    for number, line in enumerate(split_lines(texts), 1):
        if UNDECODED in line:
            yield Problem(f"{name}:{number}", UNDECODED_REASON)
        elif line.strip():
            yield Source(f"{name}:{number}", "row", line)
