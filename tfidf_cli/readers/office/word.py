"""Word documents: paragraphs, tables, text boxes and notes, without page headers or hidden text.

The XML is walked here because anydoc keeps hidden text and tables of contents, and loses ruby text.
"""

import posixpath
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, XMLParser
from zipfile import ZipFile

from tfidf_cli.documents import Document, TfidfError
from tfidf_cli.readers import limits
from tfidf_cli.readers.office.archive import office_file, unpack
from tfidf_cli.readers.options import ReadOptions
from tfidf_cli.readers.text.blocks import Block, assemble, metadata_title
from tfidf_cli.readers.text.characters import one_line

_CHARACTERS = {"br": "\n", "cr": "\n", "tab": " ", "noBreakHyphen": "-"}
# Fallback holds a second copy of a text box.
_NOT_SHOWN = {"pPr", "rPr", "del", "moveFrom", "rt", "oMath", "Fallback"}
_HEADING_STYLE = re.compile(r"heading (\d)")
_CONTENTS_STYLE = re.compile(r"(?:toc|contents) \d")
_STYLE_DEPTH = 20


def read_docx(data: bytes, options: ReadOptions) -> Document:
    with office_file(data, "a Word document") as archive:
        package = _Package(archive)
        top = package.related("")
        root, parts = package.tree(top["officeDocument"]), package.related(top["officeDocument"])
        if not root.tag.endswith("}document"):
            raise ValueError
        if root.find("{*}body/{*}altChunk") is not None:
            raise TfidfError("its text is an embedded web page or file; open it in Word and save it again")
        styles = _Styles(package.tree(parts.get("styles")), root.tag.removesuffix("document"))
        roots = [root, package.tree(parts.get("footnotes")), package.tree(parts.get("endnotes"))]
        paragraphs = [paragraph for root in roots for paragraph in _paragraphs(root, styles)]
        stated_title = package.tree(top.get("core-properties")).findtext("{*}title", "")
    title = ""
    blocks: list[Block] = []
    for style, text in paragraphs:
        if style == "title" and not title:
            title = one_line(text)
        elif heading := _HEADING_STYLE.fullmatch(style):
            blocks.append(Block(one_line(text), int(heading[1])))
        elif not _CONTENTS_STYLE.fullmatch(style):
            blocks += [Block(one_line(line)) for line in text.split("\n")]
    return assemble(title or metadata_title(stated_title, (block.text for block in blocks)), blocks)


class _Package:
    """The XML parts of a file (ECMA-376 part 2), parsed within the limits."""

    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self._members = {member.filename.lower().replace("\\", "/"): member for member in archive.infolist()}
        self._size = self._tags = 0

    def tree(self, name: str | None) -> Element:
        """A part that is not there is empty."""
        if name not in self._members:
            return Element("")
        parser = XMLParser()
        for chunk in unpack(self._archive, self._members[name]):
            self._size += len(chunk)
            self._tags += chunk.count(b"<") + chunk.count(b'="')  # memory grows with these
            if b"<!ENTITY" in chunk:  # would expand past the limits; the standard forbids them
                raise ValueError
            if self._size > limits.XML_BYTES:
                raise limits.too_large("the unpacked text", limits.XML_BYTES)
            if self._tags > limits.DOCX_TAGS:
                raise TfidfError(f"it has more than the limit of {limits.DOCX_TAGS:,} tags and attributes")
            parser.feed(chunk)
        return parser.close()

    def related(self, name: str) -> dict[str, str]:
        """The parts that a part links to, by the last word of the link's type."""
        folder, file = posixpath.split(name)
        return {
            link.get("Type", "").rpartition("/")[2]: posixpath.normpath(target).lstrip("/").lower()
            for link in self.tree(posixpath.join(folder, "_rels", f"{file}.rels"))
            for target in [posixpath.join(folder, link.get("Target", ""))]
        }


class _Styles:
    def __init__(self, styles: Element, namespace: str) -> None:
        self._w = namespace  # Strict files have another one
        self._by_id = {style.get(f"{namespace}styleId"): style for style in styles.iter(f"{namespace}style")}

    def _setting(self, element: Element | None, *path: str, default: str = "") -> str | None:
        for tag in path:
            element = None if element is None else element.find(self._w + tag)
        return None if element is None else element.get(f"{self._w}val", default)

    def of(self, element: Element, *path: str) -> Element | None:
        style_id = self._setting(element, *path)
        return self._by_id.get(style_id) if style_id else None

    def name(self, style: Element | None) -> str:
        return (self._setting(style, "name") or "").lower()

    def hides(self, element: Element | None, otherwise: bool) -> bool:
        """Whether a run or a style, or failing that the style behind it, is set to hidden."""
        for _ in range(_STYLE_DEPTH):
            if element is None:
                break
            if (value := self._setting(element, "rPr", "vanish")) is not None:
                return value not in ("0", "false", "off")
            element = self.of(element, *(("rPr", "rStyle") if element.tag.endswith("}r") else ("basedOn",)))
        return otherwise


def _paragraphs(element: Element, styles: _Styles) -> Iterator[tuple[str, str]]:
    """The style's name and the text of each paragraph in or under an element."""
    tag = element.tag.rpartition("}")[2]
    children = [] if tag in _NOT_SHOWN else list(element)
    if tag == "p":
        style = styles.of(element, "pPr", "pStyle")
        children = []  # the paragraphs of its text boxes
        if text := "".join(_text(element, styles, styles.hides(style, False), children)):
            yield styles.name(style), text
    for child in children:
        yield from _paragraphs(child, styles)


def _text(element: Element, styles: _Styles, is_hidden: bool, boxed: list[Element]) -> Iterator[str]:
    for child in element:
        tag = child.tag.rpartition("}")[2]
        if tag == "t":
            yield child.text or ""
        elif tag in _CHARACTERS:
            yield _CHARACTERS[tag]
        elif tag == "p":
            boxed.append(child)
        elif tag not in _NOT_SHOWN and not (tag == "r" and styles.hides(child, is_hidden)):
            yield from _text(child, styles, is_hidden, boxed)
