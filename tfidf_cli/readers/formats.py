"""The table of input formats. To add a format, add a row here and write the reader that it names.

A reader takes `(content, options)` and returns a Document. A reader of rows takes
`(name, content, options)` and yields Sources. A format with no size limit gets its text in chunks.
"""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from tfidf_cli.readers.limits import MARKUP_BYTES, PACKED_BYTES, TEXT_BYTES

BY_CONTENT = "auto"  # in place of a format's name, where only the content can tell
MAY_BE_MARKDOWN = ("markdown", BY_CONTENT)
OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"  # the container of old or encrypted Office files
ZIP = b"PK\x03\x04"
PARQUET = b"PAR1"


class Format(NamedTuple):
    name: str
    extensions: str
    reader: str  # "module:function" under readers/, imported on first use
    max_bytes: int | None = None
    signature: bytes = b""  # a pattern that every such file starts with; it outranks the file's name
    rows: bool = False
    start: str = ""  # a pattern that tells a text format where the name does not
    own_encoding: bool = False  # the reader gets bytes, as it does where there is a signature
    fields: str = ""  # a function of (bytes, options) that gives a document's fields, as a row has


_CONVERTED = "office.converted:read_converted"
_PAGE_FIELDS = "front_matter.fields:of_page"
_WORKBOOK = "rows.workbooks:read_workbook"
_SUBTITLES = r"WEBVTT\b|\[Script Info\]|\d+\n[\d:]+[,.]\d+ --> "
_MAIL = r"(?=(?:.+\n){0,200}(?:From: .*@|MIME-Version:))(?:[A-Z][\w-]*+:.*+\n(?:[ \t].*+\n)*+){3}"
_MARKDOWN = r"#{1,6} \S|(?s:.*?)(?:\n```|\n#{2,6} \S|\]\((?:https?://|\.{0,2}/))"
_TABLE = (
    Format("text", "txt text", "text.plain:read_text_file", TEXT_BYTES, fields=_PAGE_FIELDS),
    Format("eml", "eml", "mail.message:read_mail", TEXT_BYTES, start=_MAIL, own_encoding=True),
    Format("subtitles", "srt vtt ass ssa", "text.subtitles:read_subtitles", MARKUP_BYTES, start=_SUBTITLES),
    Format(
        "markdown",
        "md markdown mdx",
        "text.markdown:read_markdown",
        MARKUP_BYTES,
        start=_MARKDOWN,
        fields="front_matter.fields:of_markdown",
    ),
    Format("html", "html htm xhtml shtml", "html.pages:read_html", MARKUP_BYTES, fields=_PAGE_FIELDS),
    Format("pdf", "pdf", "pdf.reader:read_pdf", PACKED_BYTES, rb"\s*%PDF-\d"),
    Format("docx", "docx docm", "office.word:read_docx", PACKED_BYTES, ZIP),
    Format("doc", "doc", _CONVERTED, PACKED_BYTES, OLE),
    Format("odt", "odt", _CONVERTED, PACKED_BYTES, ZIP),
    Format("rtf", "rtf", _CONVERTED, PACKED_BYTES, rb"\{\\rtf\d"),
    Format("pptx", "pptx pptm ppsx", _CONVERTED, PACKED_BYTES, ZIP),
    Format("ppt", "ppt pps", _CONVERTED, PACKED_BYTES, OLE),
    Format("odp", "odp", _CONVERTED, PACKED_BYTES, ZIP),
    Format("epub", "epub", "office.ebooks:read_epub", PACKED_BYTES, ZIP),
    Format("jsonl", "jsonl ndjson", "rows.json_rows:read_jsonl", rows=True),
    Format("json", "json", "rows.json_rows:read_json", rows=True),
    Format("csv", "csv", "rows.delimited:read_csv", rows=True),
    Format("tsv", "tsv", "rows.delimited:read_tsv", rows=True),
    Format("xlsx", "xlsx xlsm", _WORKBOOK, PACKED_BYTES, ZIP, rows=True),
    Format("xls", "xls", _WORKBOOK, PACKED_BYTES, OLE, rows=True),
    Format("ods", "ods", _WORKBOOK, PACKED_BYTES, ZIP, rows=True),
    # A text may start with the letters of this signature, but not with the byte after them.
    Format("parquet", "parquet", "rows.parquet:read_parquet", PACKED_BYTES, PARQUET + b"\x15", rows=True),
    Format("lines", "", "rows.delimited:read_lines", rows=True),
)
# Files made of text that is not prose, by how they start. They are named instead of being read.
UNREADABLE = {
    "PostScript": r"%!PS",
    "an SVG picture": r"(?:<[?!][^<>]*+>\s*+)*+<svg\b",
    "XML": r"<\?xml\b",
    "LaTeX source": r"(?:%.*+\s++)*+\\documentclass\b",
    "a calendar or address card": r"BEGIN:V(?:CALENDAR|CARD)\b",
    "a key or an encrypted message": r"-----BEGIN (?!PGP SIGNED)",
    "a mailbox of many messages": r"From \S+ +\w{3} \w{3} [ \d]\d \d\d:",
}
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
