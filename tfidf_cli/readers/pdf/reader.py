"""A PDF's positioned lines, through pdfium."""

import ctypes
import math
import re
import threading
import zlib
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace

import pypdfium2
from pypdfium2 import raw

from tfidf_cli.documents import HAN, Document, TfidfError
from tfidf_cli.readers import limits
from tfidf_cli.readers.options import ReadOptions
from tfidf_cli.readers.pdf.layout import Line, Page, lay_out, without_running_lines
from tfidf_cli.readers.text.blocks import metadata_title
from tfidf_cli.readers.text.characters import one_line

_PDFIUM_LOCK = threading.Lock()  # pdfium is not thread-safe
_HAN = re.compile(f"[{HAN}]")
_SHARED_MARK = re.compile("[‘’“”—…·]")  # in both Chinese and Latin fonts
_HYPHEN_MARKS = ("\ufffe", "\x02")
_DEFLATED_STREAM = re.compile(rb"stream\r?\n(?=[\x08\x18\x28\x38\x48\x58\x68\x78])")
_NEVER_INFLATED = re.compile(rb"/Subtype\s*/Image|/EmbeddedFile")  # not when only the text is read
_DICTIONARY_BYTES = 2000
_STEP_BYTES = 16 * 1024  # inflates to 16 MB at most


def read_pdf(data: bytes, options: ReadOptions) -> Document:
    check_streams(data)
    try:
        with _PDFIUM_LOCK, closing(pypdfium2.PdfDocument(data)) as pdf:
            pages = without_running_lines(list(_pages(pdf)))
            unread = _scanned_pages(pdf, pages)
            title = _stated_title(pdf)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise TfidfError("encrypted; save a copy without the password") from None
        raise TfidfError("corrupt, or not a PDF") from None
    return replace(lay_out(pages, title), unread=unread)


def _stated_title(pdf: pypdfium2.PdfDocument) -> str:
    try:
        return metadata_title(pdf.get_metadata_value("Title"))
    except UnicodeError:
        return ""


def _pages(pdf: pypdfium2.PdfDocument) -> Iterator[Page]:
    if len(pdf) > limits.PDF_PAGES:
        raise TfidfError(f"it has more than the limit of {limits.PDF_PAGES:,} pages")
    size = 0
    for index in range(len(pdf)):
        with closing(pdf[index]) as page, closing(page.get_textpage()) as text_page:
            size += text_page.count_chars()
            if size > limits.TEXT_BYTES:
                raise limits.too_large("its text", limits.TEXT_BYTES)
            _, bottom, _, top = page.get_bbox()
            yield Page(list(_lines(text_page)), bottom, top)


def _lines(text_page: pypdfium2.PdfTextPage) -> Iterator[Line]:
    text = text_page.get_text_range()
    for mark in _HYPHEN_MARKS:  # each stands for a hyphen and the line end after it
        text = text.replace(mark, "\ufffe\n")
    x, y, matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()
    offset = 0  # in UTF-16 units, as pdfium counts
    for written in text.split("\n"):
        if line := one_line(_in_visual_order(text_page, written, offset).replace("\ufffe", "-")):
            # The middle of a line is least likely to be a bullet or a footnote mark.
            middle = len(written.rstrip()) // 2
            middle += len(written[middle:]) - len(written[middle:].lstrip())
            index = raw.FPDFText_GetCharIndexFromTextIndex(text_page, offset + _units(written[:middle]))
            raw.FPDFText_GetCharOrigin(text_page, index, x, y)
            raw.FPDFText_GetMatrix(text_page, index, matrix)
            size = raw.FPDFText_GetFontSize(text_page, index) * math.hypot(matrix.c, matrix.d)
            yield Line(line, round(y.value, 0), round(size, 1))
        offset += _units(written) + (not written.endswith("\ufffe"))


def _in_visual_order(text_page: pypdfium2.PdfTextPage, written: str, offset: int) -> str:
    """In a Chinese line, pdfium may leave a space for each quote in another font and add it at the end."""
    if not (_SHARED_MARK.search(written) and _HAN.search(written)) or _units(written) != len(written):
        return written
    x, y = ctypes.c_double(), ctypes.c_double()
    placed = []
    reached = -math.inf
    for position, character in enumerate(written):
        if not character.isspace():
            index = raw.FPDFText_GetCharIndexFromTextIndex(text_page, offset + position)
            raw.FPDFText_GetCharOrigin(text_page, index, x, y)
            is_mark = _SHARED_MARK.match(character)
            reached = reached if is_mark else max(reached, x.value)  # only the marks may move
            placed.append((x.value if is_mark else reached, position))
    if placed == sorted(placed):
        return written
    characters = []
    for _, position in sorted(placed):
        is_word_start = written[position - 1 : position] == " " and written[position].isascii()
        characters.append(" " * is_word_start + written[position])
    return "".join(characters)


def _units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _scanned_pages(pdf: pypdfium2.PdfDocument, pages: list[Page]) -> str:
    """Report pages that are only pictures. A scan may have a typed cover, so their share decides."""
    drawn = 0
    for index in (index for index, page in enumerate(pages) if not page.lines):
        with closing(pdf[index]) as page:
            kinds = (raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_TEXT)
            drawn += next(page.get_objects(filter=kinds), None) is not None
    reason = f"{drawn} of {len(pages)} pages are pictures with no text"
    if drawn and drawn * 5 >= len(pages) * 4:
        raise TfidfError(f"scanned: {reason}; run OCR on it first")
    return reason if drawn * 10 > len(pages) else ""  # up to a tenth are taken for covers and figures


def check_streams(data: bytes) -> None:
    """Measure compressed streams first: pdfium inflates each one whole, and aborts if it cannot."""
    total = position = 0
    while match := _DEFLATED_STREAM.search(data, position):
        position = match.end()
        dictionary = data[max(0, position - _DICTIONARY_BYTES) : position].rpartition(b"obj")[2]
        if _NEVER_INFLATED.search(dictionary):
            continue
        size, position = _inflated_size(data, position)
        total += size
        if total > limits.UNPACKED_BYTES:
            raise limits.too_large("the unpacked file", limits.UNPACKED_BYTES)


def _inflated_size(data: bytes, position: int) -> tuple[int, int]:
    """The size of the stream that starts here, and where it ends."""
    inflater = zlib.decompressobj()
    size = 0
    while position < len(data) and not inflater.eof:
        step = data[position : position + _STEP_BYTES]
        try:
            size += len(inflater.decompress(step))
        except zlib.error:  # encrypted, or not compressed after all
            break
        position += len(step) - len(inflater.unused_data)
        if size > limits.PDF_STREAM_BYTES:
            raise limits.too_large("one unpacked page or font", limits.PDF_STREAM_BYTES)
    return size, position
