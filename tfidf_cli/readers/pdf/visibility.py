"""Finds the text of a PDF page that leaves no mark on it.

It may be invisible, the colour of the paper, in a layer that is switched off, beside the page, or under a
box that was meant to black it out. One test covers them all: draw the page, and look at the text's place.
Drawing is slow, so it is done only for a page on which some text gives cause for doubt.
"""

import ctypes
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

import numpy as np
import pypdfium2
from pypdfium2 import raw

from tfidf_cli.readers import hidden as kinds
from tfidf_cli.readers.hidden import Hidden

Box = tuple[float, float, float, float]  # left, bottom, right and top
_PIXELS_ON_LONG_SIDE = 1700
_LEAST_CONTRAST = 12  # of 255
_PALE = 255 - _LEAST_CONTRAST
_UNPAINTED = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)
_SMALLEST_COVER = 4  # points; a thinner shape is a rule or an underline


@dataclass
class _Survey:
    """What is on a page, in the order in which it is drawn."""

    page_box: Box
    has_layers: bool
    doubtful: set[int] = field(default_factory=set)  # the addresses of text objects
    pictures: list[tuple[Any, Box]] = field(default_factory=list)
    texts: list[tuple[int, Box]] = field(default_factory=list)
    covers: list[tuple[int, Box]] = field(default_factory=list)  # each with the number of texts before it

    def add(self, objects: Iterator[Any], matrix: pypdfium2.PdfMatrix | None, in_layer: bool) -> None:
        edges, numbers = [ctypes.c_float() for _ in range(4)], [ctypes.c_uint() for _ in range(4)]
        fill, stroke = ctypes.c_int(), ctypes.c_int()
        for each in objects:
            kind = raw.FPDFPageObj_GetType(each)
            raw.FPDFPageObj_GetBounds(each, *edges)
            left, bottom, right, top = (edge.value for edge in edges)
            box = matrix.on_rect(left, bottom, right, top) if matrix else (left, bottom, right, top)
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                self.texts.append((_address(each), box))
                raw.FPDFPageObj_GetFillColor(each, *numbers)
                *colour, opacity = (number.value for number in numbers)
                is_faint = min(colour) >= _PALE or opacity < _LEAST_CONTRAST
                is_unpainted = raw.FPDFTextObj_GetTextRenderMode(each) in _UNPAINTED
                if (
                    is_faint
                    or is_unpainted
                    or in_layer
                    or _is_in_layer(each)
                    or not _overlap(box, self.page_box)
                ):
                    self.doubtful.add(_address(each))
            elif kind == raw.FPDF_PAGEOBJ_IMAGE:
                self.pictures.append((each, box))
            elif kind == raw.FPDF_PAGEOBJ_FORM:
                raw.FPDFPageObj_GetMatrix(each, own := raw.FS_MATRIX())
                inner = pypdfium2.PdfMatrix.from_raw(own)
                children = (
                    raw.FPDFFormObj_GetObject(each, at) for at in range(raw.FPDFFormObj_CountObjects(each))
                )
                self.add(
                    children,
                    inner.multiply(matrix) if matrix else inner,
                    self.has_layers or _is_in_layer(each),
                )
            elif kind == raw.FPDF_PAGEOBJ_PATH and min(box[2] - box[0], box[3] - box[1]) >= _SMALLEST_COVER:
                raw.FPDFPath_GetDrawMode(each, fill, stroke)
                if fill.value:
                    raw.FPDFPageObj_GetFillColor(each, *numbers)
                    # Dark text is lost on a dark box whichever of them is drawn first.
                    is_dark = max(number.value for number in numbers[:3]) < _LEAST_CONTRAST
                    self.covers.append((-1 if is_dark else len(self.texts), box))

    def doubt_covered_texts(self) -> None:
        boxes = np.array([box for _, box in self.texts]).reshape(-1, 4).T
        is_covered = np.zeros(len(self.texts), bool)
        for before, cover in self.covers:
            under = slice(None if before < 0 else before)
            is_covered[under] |= _overlap(boxes[:, under], cover)
        self.doubtful.update(self.texts[place][0] for place in np.flatnonzero(is_covered))


def shown_text(
    page: pypdfium2.PdfPage, text_page: pypdfium2.PdfTextPage, hidden: Hidden, has_layers: bool
) -> str:
    """The page's text with spaces for what is not seen, so that every character keeps its place."""
    text = text_page.get_text_range()
    if hidden.is_read or not text:
        return text
    survey = _Survey(page.get_bbox(), has_layers)
    survey.add(
        (raw.FPDFPage_GetObject(page, at) for at in range(raw.FPDFPage_CountObjects(page))), None, False
    )
    survey.doubt_covered_texts()
    # Pictures are not drawn, since they may be huge. Text on one may be a caption, or the OCR of a scan.
    boxes = np.array([box for _, box in survey.pictures]).reshape(-1, 4).T
    survey.doubtful -= {
        own for own, box in survey.texts if own in survey.doubtful and _overlap(boxes, box).any()
    }
    if not survey.doubtful:
        return text
    drawing = _Drawing(page, survey)
    characters, offset, unseen = list(text), 0, []
    for character in text:
        index = raw.FPDFText_GetCharIndexFromTextIndex(text_page, offset)
        offset += 1 + (character > "\uffff")  # pdfium counts in UTF-16 units
        is_doubtful = (
            not character.isspace()
            and _address(raw.FPDFText_GetTextObject(text_page, index)) in survey.doubtful
        )
        unseen.append(is_doubtful and drawing.is_blank(text_page.get_charbox(index)))
    for is_unseen, run in groupby(range(len(text)), unseen.__getitem__):
        places = list(run)
        if is_unseen and hidden.leaves_out(kinds.TEXT, text[places[0] : places[-1] + 1]):
            for place in places:
                characters[place] = " " * (1 + (text[place] > "\uffff"))
    return "".join(characters)


class _Drawing:
    def __init__(self, page: pypdfium2.PdfPage, survey: _Survey) -> None:
        for picture, _ in survey.pictures:
            raw.FPDFPageObj_SetIsActive(picture, False)
        page.set_rotation(0)
        self._left, bottom, right, self._top = survey.page_box
        self._scale = _PIXELS_ON_LONG_SIDE / max(right - self._left, self._top - bottom, 1)
        self._bitmap = page.render(scale=self._scale, draw_annots=False, may_draw_forms=False)
        self._pixels = self._bitmap.to_numpy()

    def is_blank(self, box: Box) -> bool:
        """Whether this part of the page is all one colour. A pixel of margin lets a solid dash show."""
        left, right = ((edge - self._left) * self._scale for edge in box[::2])
        bottom, top = ((self._top - edge) * self._scale for edge in box[1::2])
        rows, columns = (
            slice(max(math.floor(first) - 1, 0), max(math.ceil(last) + 1, 0))
            for first, last in ((top, bottom), (left, right))
        )
        pixels = self._pixels[rows, columns]
        return not pixels.size or np.ptp(pixels, axis=(0, 1)).max() < _LEAST_CONTRAST


def _address(page_object: Any) -> int:
    return ctypes.cast(page_object, ctypes.c_void_p).value or 0


def _overlap(boxes: Any, other: Box) -> Any:
    """`boxes` is one box, or an array of (4, boxes)."""
    return (boxes[0] < other[2]) & (boxes[2] > other[0]) & (boxes[1] < other[3]) & (boxes[3] > other[1])


def _is_in_layer(page_object: Any) -> bool:
    """Optional content is marked with the name OC."""
    for at in range(raw.FPDFPageObj_CountMarks(page_object)):
        name = (ctypes.c_ushort * 3)()
        raw.FPDFPageObjMark_GetName(
            raw.FPDFPageObj_GetMark(page_object, at), name, ctypes.sizeof(name), ctypes.c_ulong()
        )
        if bytes(name) == "OC\0".encode("utf-16-le"):
            return True
    return False
