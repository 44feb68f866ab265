"""Tell a format from its content, for stdin and for files whose names do not say."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from tfidf_cli.documents import TfidfError
from tfidf_cli.readers import limits
from tfidf_cli.readers.decoding import decode_stream
from tfidf_cli.readers.fields import FieldMap, field_key
from tfidf_cli.readers.formats import FORMATS, OLE, UNREADABLE, ZIP, Format
from tfidf_cli.readers.front_matter.finding import find_front_matter
from tfidf_cli.readers.html.tags import is_page
from tfidf_cli.readers.options import ReadOptions
from tfidf_cli.readers.rows import prose

_SIGNATURES = [(re.compile(row.signature), row) for row in FORMATS.values() if row.signature]
_JSON_START = re.compile(
    r'(?:\[\s*)?\{\s*"(?:[^"\\\n]|\\.)*+"\s*:|\[\s*"(?:[^"\\\n]|\\.)*+"\s*(?:,\s*"|\]\s*$)'
)
_JSON_UNDECIDED = re.compile(r'[\[{\s]*+(?:"(?:[^"\\\n]|\\.)*+(?:"[\s,]*)?)?')
_POST_BODY = re.compile(r"\s*\n\n[\w#]")
_PROSE_START = re.compile(r"<[!a-zA-Z]|# |---\n|[^\n]*[.!?。！？] *(?:\n|\Z)|[^\n,;\t]*\n\n[^\n]*[.。] *\n")
FENCE = re.compile(rb"(?:\xef\xbb\xbf)?\s*+(`{3,}+|~{3,}+)[ \w-]*+(?=\r?\n)")
_DELIMITER = re.compile("[,;\t]")
_COLUMN_NAME_CHARACTERS = 64
_TITLE_LINES = 5


def binary_format(head: bytes) -> Format | None:
    """The first format with this signature. `whole_file_format` chooses among those that share it."""
    return next((row for signature, row in _SIGNATURES if signature.match(head)), None)


def whole_file_format(data: bytes, guess: Format, named: Format | None, options: ReadOptions) -> Format:
    """`guess` came from the first bytes, and `named` from the extension or an option."""
    if data.startswith((ZIP, OLE)):
        return _container_format(data, named)
    if guess.signature or named or not options.clean:
        return guess
    start = _decoded(data[: limits.MB], options)
    if is_page(start):
        return guess
    for description, pattern in UNREADABLE.items():
        if re.match(pattern, start):
            raise TfidfError(
                f"{description}, which tfidf does not read; --input-format text takes it as it is"
            )
    if find_front_matter(start):
        return FORMATS["markdown"]
    return _by_start(start, guess)


def _by_start(start: str, otherwise: Format) -> Format:
    return next((row for row in FORMATS.values() if row.start and re.match(row.start, start)), otherwise)


def _container_format(data: bytes, named: Format | None) -> Format:
    import anydoc

    from tfidf_cli.readers.office.archive import ENCRYPTED, library_errors

    signature = OLE if data.startswith(OLE) else ZIP
    alike = [row for row in FORMATS.values() if row.signature == signature]
    with library_errors("an office file"):
        found = FORMATS.get(anydoc.format_from_bytes(data) or "")
    if found and found not in alike:  # anydoc has one name for old and new workbooks
        found = next((row for row in alike if row.reader == found.reader), None)
    if found:
        return found
    if "EncryptedPackage".encode("utf-16-le") in data:
        raise TfidfError(ENCRYPTED)
    if named and named in alike:
        return named  # whose reader says what is wrong with it
    kind = "a zip archive" if signature == ZIP else "an Office container, such as an Outlook message,"
    raise TfidfError(f"{kind} of a type that tfidf does not read")


def named_format(head: bytes, named: Format, options: ReadOptions) -> Format:
    """Many systems export a web page, or one packed as an email, as .doc, and a table of text as .xls."""
    if found := binary_format(head):
        return found
    if named.signature in (ZIP, OLE):
        with suppress(TfidfError):
            start = _decoded(head, options)
            if named.rows:
                return FORMATS["tsv"] if _has_header(start, options) and not is_page(start) else named
            if is_page(start):
                return FORMATS["html"]
            return _by_start(start, named)
    return named


def read_head(chunks: Iterator[bytes], options: ReadOptions) -> tuple[bytes, Format]:
    """As few bytes as show the format, and that format. Rows in a pipe are not kept waiting."""
    head = b""
    start = ""
    for chunk in chunks:
        head += chunk
        if kind := binary_format(head):
            return head, kind
        if b"\n" not in chunk and len(head) < limits.MB:
            continue
        start = _decoded(head, options)
        if len(head) >= limits.MB or not _JSON_UNDECIDED.fullmatch(start):
            break
    else:
        start = _decoded(head, options)
    return head, FORMATS[_text_format(start, options)]


def unfenced(data: bytes) -> bytes:
    """A code fence around the whole input is only a wrapper, as in text copied from a chat."""
    opening = FENCE.match(data)
    if not opening:
        return data
    inside, _, after = data[opening.end() :].partition(b"\n" + opening[1])
    return data if after.strip() else inside


def _decoded(head: bytes, options: ReadOptions) -> str:
    return "".join(decode_stream([head], options.encoding)).lstrip()


def _text_format(start: str, options: ReadOptions) -> str:
    found = find_front_matter(start)
    if found and (found.kind != "json" or _POST_BODY.match(start, found.body)):
        return "text"  # taken for Markdown once all of it is read
    if _JSON_START.match(start):
        return "jsonl"
    if options.text_fields and not _is_prose(start, options):
        return "csv"  # so that a misspelt field is reported, with the columns
    return "csv" if _has_header(start, options) or _is_table_of_prose(start, options) else "text"


def _is_table_of_prose(start: str, options: ReadOptions) -> bool:
    """A header of bare names, over several rows that all have as many cells."""
    lines = start[:50_000].split("\n")[:20]
    for delimiter in dict.fromkeys(_DELIMITER.findall(lines[0])):
        header, *rows = csv.reader((f"{line}\n" for line in lines), delimiter=delimiter)
        rows = [row for row in rows[:-1] if row]  # the last may be cut short
        is_regular = len(rows) > 1 and all(len(row) == len(header) for row in rows)
        if is_regular and not any(name.startswith(" ") for name in header):
            return prose.header_and_column([header, *rows], options) is not None
    return False


def _is_prose(start: str, options: ReadOptions) -> bool:
    """A field option may come from a settings file, or be meant for another input of the run."""
    lines = start[:10_000].casefold().split("\n")
    cells = {field_key(cell.strip('"')) for line in lines for cell in _DELIMITER.split(line)}
    return bool(_PROSE_START.match(start)) and cells.isdisjoint(map(field_key, options.text_fields))


def table_in_text(head: bytes, options: ReadOptions) -> Format | None:
    """Excel saves tab-separated tables as .txt."""
    is_wanted = options.text_fields and not options.input_format
    return FORMATS["tsv"] if is_wanted and _has_header(_decoded(head, options), options) else None


def _has_header(start: str, options: ReadOptions) -> bool:
    """On the first line, or under a title if a row follows it."""
    lines = [line[:10_000] for line in start.split("\n", _TITLE_LINES + 1)]
    return _is_header(lines[0], options) or any(
        _is_header(line, options) and len(_DELIMITER.split(below)) >= len(_DELIMITER.split(line))
        for line, below in pairwise(lines[1:])
    )


def _is_header(line: str, options: ReadOptions) -> bool:
    """Prose such as "Text, images and video" has a space after its commas."""
    cells = _DELIMITER.split(line)
    if len(cells) < 2 or any(len(cell) > _COLUMN_NAME_CHARACTERS or "。" in cell for cell in cells):
        return False
    fields = FieldMap([cell.strip('" ') for cell in cells], options)
    return bool(fields.text) and (fields.id is not None or not any(cell.startswith(" ") for cell in cells))
