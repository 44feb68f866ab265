"""A PDF's positioned lines, through pdfium."""

import ctypes
import io
import math
import re
import threading
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace

import pypdfium2
from pypdfium2 import raw

from tfidf_cli.documents import HAN, Document, TfidfError
from tfidf_cli.readers import hidden as kinds
from tfidf_cli.readers import limits
from tfidf_cli.readers.hidden import Hidden
from tfidf_cli.readers.options import ReadOptions
from tfidf_cli.readers.pdf.bookmarks import bookmarks_in, with_bookmarks
from tfidf_cli.readers.pdf.layout import Line, Page, lay_out, without_running_lines
from tfidf_cli.readers.pdf.streams import check_streams, may_disguise_streams
from tfidf_cli.readers.pdf.visibility import shown_text
from tfidf_cli.readers.text.blocks import metadata_title
from tfidf_cli.readers.text.characters import one_line

_PDFIUM_LOCK = threading.Lock()  # pdfium is not thread-safe
_HAN = re.compile(f"[{HAN}]")
_SHARED_MARK = re.compile("[‘’“”—…·]")  # in both Chinese and Latin fonts
_HYPHEN_MARKS = ("\ufffe", "\x02")
_SIDE_MARGIN = 0.1  # of the page's width


def read_pdf(data: bytes, options: ReadOptions) -> Document:
    check_streams(data)
    hidden = Hidden(options)
    try:
        with _PDFIUM_LOCK, closing(pypdfium2.PdfDocument(data)) as pdf:
            if may_disguise_streams(data):
                pdf.save(copy := io.BytesIO(), flags=raw.FPDF_REMOVE_SECURITY)  # this unpacks no stream
                check_streams(copy.getvalue())
            pages = list(_pages(pdf, hidden, b"/OCProperties" in data))
            title = metadata_title(_stated_title(pdf), (line.text for page in pages for line in page.lines))
            pages = without_running_lines(pages)
            scanned, bookmarks = _scanned_pages(pdf, pages), bookmarks_in(pdf)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise TfidfError("encrypted; save a copy without the password") from None
        raise TfidfError("corrupt, or not a PDF") from None
    pages, garbled = _without_garbled_lines(pages)
    document = with_bookmarks(lay_out(pages, title), bookmarks)
    return hidden.noted_in(replace(document, unread="; ".join(filter(None, (scanned, garbled)))))


def _stated_title(pdf: pypdfium2.PdfDocument) -> str:
    try:
        return pdf.get_metadata_value("Title")
    except UnicodeError:
        return ""


def _pages(pdf: pypdfium2.PdfDocument, hidden: Hidden, has_layers: bool) -> Iterator[Page]:
    if len(pdf) > limits.PDF_PAGES:
        raise TfidfError(f"it has more than the limit of {limits.PDF_PAGES:,} pages")
    size = 0
    for index in range(len(pdf)):
        with closing(pdf[index]) as page, closing(page.get_textpage()) as text_page:
            size += text_page.count_chars()
            if size > limits.TEXT_BYTES:
                raise limits.too_large("its text", limits.TEXT_BYTES)
            lines = list(_lines(text_page, shown_text(page, text_page, hidden, has_layers)))
            yield _visible_page(lines, hidden, *page.get_bbox())


def _visible_page(
    lines: list[Line], hidden: Hidden, left: float, bottom: float, right: float, top: float
) -> Page:
    """Without what lies off the page, as printers' marks do, or is stamped sideways in the margin."""
    lines = [
        line
        for line in lines
        if not line.is_upright or bottom <= line.y <= top or not hidden.leaves_out(kinds.TEXT, line.text)
    ]
    upright = [line.size for line in lines if line.is_upright]
    if len(lines) / 2 <= len(upright) < len(lines):
        margin = (right - left) * _SIDE_MARGIN
        smallest = min(upright)  # so that a watermark or an axis label is never a heading
        lines = [
            line if line.is_upright else line._replace(size=smallest)
            for line in lines
            if line.is_upright or left + margin < line.x < right - margin
        ]
    return Page(lines, bottom, top)


def _without_garbled_lines(pages: list[Page]) -> tuple[list[Page], str]:
    """For a font with no map to Unicode, pdfium gives glyph numbers. In old TeX files those are ASCII."""
    unmapped = "".join(line.text for page in pages for line in page.lines if not line.is_mapped)
    if sum("a" <= character <= "z" for character in unmapped) * 2 >= len(unmapped):
        return pages, ""
    share = len(unmapped) / sum(len(line.text) for page in pages for line in page.lines)
    reason = "is in fonts that do not say which letters they draw"
    if share >= 0.8:
        raise TfidfError(f"its text cannot be read: it {reason}; run OCR on it first")
    kept = [page._replace(lines=[line for line in page.lines if line.is_mapped]) for page in pages]
    return kept, f"{f'{share:.0%}' if share >= 0.01 else 'under 1%'} of the text {reason}"


def _lines(text_page: pypdfium2.PdfTextPage, text: str) -> Iterator[Line]:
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
            is_mapped = raw.FPDFText_HasUnicodeMapError(text_page, index) != 1 or _is_mapped(
                text_page, written, offset
            )
            is_upright = abs(matrix.b) <= abs(matrix.a) / 4
            yield Line(line, round(y.value, 0), round(size, 1), x.value, is_upright, is_mapped)
        offset += _units(written) + (not written.endswith("\ufffe"))


def _is_mapped(text_page: pypdfium2.PdfTextPage, written: str, offset: int) -> bool:
    """Whether most of a line's characters have a known letter."""
    places = [offset + place for place, character in enumerate(written) if not character.isspace()]
    indices = (raw.FPDFText_GetCharIndexFromTextIndex(text_page, place) for place in places)
    return sum(raw.FPDFText_HasUnicodeMapError(text_page, index) == 1 for index in indices) * 2 < len(places)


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
    drawn = []
    for index in (index for index, page in enumerate(pages) if not page.lines):
        with closing(pdf[index]) as page:
            drawings = (raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_TEXT)
            drawn += [index] * (next(page.get_objects(filter=drawings), None) is not None)
    reason = f"{len(drawn)} of {len(pages)} pages are pictures with no text"
    if drawn and len(drawn) * 5 >= len(pages) * 4:
        raise TfidfError(f"scanned: {reason}; run OCR on it first")
    are_covers = set(drawn) <= {0, len(pages) - 1} and len(drawn) * 10 <= len(pages)
    return "" if are_covers else reason
