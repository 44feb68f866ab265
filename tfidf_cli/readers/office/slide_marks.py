"""anydoc runs a deck's slides together, so each slide of the copy that it reads is given a mark."""

from collections.abc import Iterable

from lxml import etree

from tfidf_cli.readers.office.package import Element
from tfidf_cli.readers.text.blocks import Block

SLIDE_MARK = "\ufdd0"  # Unicode keeps this for a program's own use, so no text has it.
_DRAWING = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
_OPEN_PRESENTATION = "{urn:oasis:names:tc:opendocument:xmlns:presentation:1.0}"
_OPEN_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"


def mark_pptx_slide(slide: Element) -> None:
    if (shapes := slide.find("{*}cSld/{*}spTree")) is not None:
        namespace = shapes.tag.removesuffix("spTree")
        path = (f"{namespace}sp", f"{namespace}txBody", f"{_DRAWING}p", f"{_DRAWING}r", f"{_DRAWING}t")
        shapes.insert(0, _nested(path, SLIDE_MARK))


def mark_odp_slides(slides: Iterable[Element]) -> None:
    """A hidden slide has been removed, and its mark goes to the next, so that the numbers stay right."""
    marks = ""
    for slide in slides:
        marks += SLIDE_MARK
        if slide.getparent() is not None:
            namespace = slide.tag.removesuffix("page")
            frame = _nested((f"{namespace}frame", f"{namespace}text-box", f"{_OPEN_TEXT}p"), marks)
            frame.set(f"{_OPEN_PRESENTATION}class", "title")  # anydoc puts a slide's titles first.
            slide.insert(0, frame)
            marks = ""


def _nested(tags: tuple[str, ...], text: str) -> Element:
    outermost = innermost = etree.Element(tags[0])
    for tag in tags[1:]:
        innermost = etree.SubElement(innermost, tag)
    innermost.text = text
    return outermost


def without_marks(blocks: Iterable[Block]) -> tuple[list[Block], list[str]]:
    """The other blocks, and the text of each slide."""
    kept: list[Block] = []
    slides: list[list[str]] = []
    for block in blocks:
        if not block.text.strip(SLIDE_MARK):
            slides += [[] for _ in block.text]
            continue
        kept.append(block)
        if slides:
            slides[-1].append(block.text)
    return kept, list(map("\n".join, slides))
