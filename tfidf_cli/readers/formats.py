"""The table of input formats. To add a format, add a row here and write the reader that it names.

A reader takes `(content, options)` and returns a Document. A reader of rows takes
`(name, content, options)` and yields Sources. The content is bytes if the format has a signature,
and otherwise text, which a format with no size limit receives in chunks.
"""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from tfidf_cli.readers.limits import MARKUP_BYTES, PACKED_BYTES, TEXT_BYTES

BY_CONTENT = "auto"  # in place of a format's name, where only the content can tell
OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"  # the container of old or encrypted Office files
_OFFICE = b"PK\x03\x04|" + OLE


class Format(NamedTuple):
    name: str
    extensions: str
    reader: str  # "module:function" under readers/, imported on first use
    max_bytes: int | None = None
    rows: bool = False
    signature: bytes = b""  # a pattern that a binary file starts with
    member: bytes = b""  # a name inside the file, which tells apart formats that share a signature


_TABLE = (
    Format("text", "txt text", "text.plain:read_plain_text", TEXT_BYTES),
    Format("markdown", "md markdown mdx", "text.markdown:read_markdown", MARKUP_BYTES),
    Format("html", "html htm xhtml shtml", "html.pages:read_html", MARKUP_BYTES),
    Format("pdf", "pdf", "pdf.reader:read_pdf", PACKED_BYTES, signature=rb"\s*%PDF-\d"),
    Format("docx", "docx", "office.word:read_docx", PACKED_BYTES, False, _OFFICE, b"word/document"),
    Format("jsonl", "jsonl ndjson", "rows.json_rows:read_jsonl", rows=True),
    Format("json", "json", "rows.json_rows:read_json", rows=True),
    Format("csv", "csv", "rows.tables:read_csv", rows=True),
    Format("tsv", "tsv", "rows.tables:read_tsv", rows=True),
    Format("xlsx", "xlsx xlsm", "rows.workbooks:read_workbook", PACKED_BYTES, True, _OFFICE, b"xl/workbook"),
    Format("lines", "", "rows.tables:read_lines", rows=True),
)
FORMATS = {row.name: row for row in _TABLE}
INPUT_FORMATS = tuple(FORMATS)
BY_EXTENSION = {f".{extension}": row for row in _TABLE for extension in row.extensions.split()}
PLAIN_TEXT = FORMATS["text"]


def may_hold_rows(file_format: str) -> bool:
    return file_format == BY_CONTENT or FORMATS[file_format].rows


@cache
def load_reader(reader: str) -> Callable[..., Any]:
    module, _, function = reader.partition(":")
    return getattr(import_module(f"tfidf_cli.readers.{module}"), function)
