"""Word documents: paragraphs, tables, text boxes and notes. Page headers and footers are left out."""

import io
import re
from collections.abc import Iterator
from typing import Any
from zipfile import ZipFile

from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import qn
from docx.package import Package

from tfidf_cli.documents import Document, TfidfError
from tfidf_cli.readers import limits
from tfidf_cli.readers.office.archive import office_file, unpack
from tfidf_cli.readers.options import ReadOptions
from tfidf_cli.readers.text.blocks import Block, assemble, metadata_title
from tfidf_cli.readers.text.characters import one_line

_PARAGRAPH, _TEXT, _VALUE = qn("w:p"), qn("w:t"), qn("w:val")
_STYLE = f"{qn('w:pPr')}/{qn('w:pStyle')}"
_CHARACTERS = {qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:tab"): " ", qn("w:noBreakHyphen"): "-"}
_NOT_SHOWN = {
    *map(qn, ("w:pPr", "w:rPr", "w:del", "w:moveFrom", "w:rt")),
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",  # a second copy of a text box
}
_HEADING_STYLE = re.compile(r"heading (\d)")
_CONTENTS_STYLE = re.compile(r"(?:toc|contents) \d")


def read_docx(data: bytes, options: ReadOptions) -> Document:
    with office_file(data, "a Word document") as archive:
        _check_size(archive)
        package = Package.open(io.BytesIO(data))
        part = package.main_document_part
        body = part.element.body
        if body.find(qn("w:altChunk")) is not None:
            raise TfidfError("its text is an embedded web page or file; open it in Word and save it again")
        styles = {style.styleId: (style.name_val or "").lower() for style in part.styles.element.style_lst}
        roots = [body] + [
            parse_xml(link.target_part.blob)
            for link in part.rels.values()
            if link.reltype in (RELATIONSHIP_TYPE.FOOTNOTES, RELATIONSHIP_TYPE.ENDNOTES)
        ]
        paragraphs = [(styles.get(style, ""), text) for root in roots for style, text in _paragraphs(root)]
        stated_title = metadata_title(package.core_properties.title or "")
    title = ""
    blocks: list[Block] = []
    for style, text in paragraphs:
        if style == "title" and not title:
            title = one_line(text)
        elif heading := _HEADING_STYLE.fullmatch(style):
            blocks.append(Block(one_line(text), int(heading[1])))
        elif not _CONTENTS_STYLE.fullmatch(style):
            blocks += [Block(one_line(line)) for line in text.split("\n")]
    return assemble(title or stated_title, blocks)


def _check_size(archive: ZipFile) -> None:
    """Memory grows with the number of XML tags, so count those. Pictures are not parsed."""
    tags = size = 0
    for member in archive.infolist():
        is_xml = None
        for chunk in unpack(archive, member):
            if is_xml is None:
                is_xml = member.filename.endswith((".xml", ".rels")) or b"<" in chunk[:4]
            if is_xml:
                size += len(chunk)
                tags += chunk.count(b"<") + chunk.count(b'="')
            if size > limits.DOCX_XML_BYTES:
                raise limits.too_large("the unpacked text", limits.DOCX_XML_BYTES)
            if tags > limits.DOCX_TAGS:
                raise TfidfError(f"it has more than the limit of {limits.DOCX_TAGS:,} tags and attributes")


def _paragraphs(element: Any) -> Iterator[tuple[str, str]]:
    """The style id and text of each paragraph in or under an element."""
    if element.tag == _PARAGRAPH:
        parts: list[str] = []
        boxed: list[Any] = []
        _collect(element, parts, boxed)
        if parts:
            style = element.find(_STYLE)
            yield "" if style is None else style.get(_VALUE), "".join(parts)
        children = boxed
    else:
        children = [] if element.tag in _NOT_SHOWN else element
    for child in children:
        yield from _paragraphs(child)


def _collect(element: Any, parts: list[str], boxed: list[Any]) -> None:
    for child in element:
        if child.tag == _TEXT:
            parts.append(child.text or "")
        elif child.tag in _CHARACTERS:
            parts.append(_CHARACTERS[child.tag])
        elif child.tag == _PARAGRAPH:
            boxed.append(child)
        elif child.tag not in _NOT_SHOWN:
            _collect(child, parts, boxed)
