"""Word documents: paragraphs, tables, text boxes and notes, without page headers or hidden text.

The XML is walked here because anydoc keeps hidden text and tables of contents, and loses ruby text.
"""

import re
from collections.abc import Iterator
from itertools import count

from tfidf_cli.documents import Document, TfidfError
from tfidf_cli.readers import hidden as kinds
from tfidf_cli.readers.hidden import Hidden
from tfidf_cli.readers.office.archive import office_file
from tfidf_cli.readers.office.package import Element, Package, name_of, text_in
from tfidf_cli.readers.options import ReadOptions
from tfidf_cli.readers.text.blocks import Block, assemble, metadata_title
from tfidf_cli.readers.text.characters import one_line

_CHARACTERS = {"br": "\n", "cr": "\n", "tab": " ", "noBreakHyphen": "-"}
# Fallback holds a second copy of a text box.
_NOT_TEXT = {"pPr", "rPr", "rt", "oMath", "Fallback"}
_HEADING_STYLE = re.compile(r"heading (\d)")
_CONTENTS_STYLE = re.compile(r"(?:toc|contents) \d")
_STYLE_DEPTH = 20


def read_docx(data: bytes, options: ReadOptions) -> Document:
    with office_file(data, "a Word document") as archive:
        package = Package(archive)
        top = package.related("")
        root, parts = package.tree(top["officeDocument"]), package.related(top["officeDocument"])
        if not root.tag.endswith("}document"):
            raise ValueError
        if root.find("{*}body/{*}altChunk") is not None:
            raise TfidfError("its text is an embedded web page or file; open it in Word and save it again")
        styles = _Styles(package.tree(parts.get("styles")), root.tag.removesuffix("document"))
        walk = _Walk(styles, hidden := Hidden(options))
        paragraphs = list(walk.paragraphs(root))
        for kind in ("footnote", "endnote"):
            for note in package.tree(parts.get(f"{kind}s")):
                if (kind, note.get(styles.attribute("id"))) not in walk.unseen_notes:
                    paragraphs += walk.paragraphs(note)
        stated_title = package.tree(top.get("core-properties")).findtext("{*}title", "")
    title = ""
    blocks: list[Block] = []
    for style, text, within in paragraphs:
        if style == "title" and not title:
            title = one_line(text)
        elif heading := _HEADING_STYLE.fullmatch(style):
            blocks.append(Block(one_line(text), int(heading[1])))
        elif not _CONTENTS_STYLE.fullmatch(style):
            blocks += [Block(one_line(line), within=within) for line in text.split("\n")]
    title = title or metadata_title(stated_title, (block.text for block in blocks))
    return hidden.noted_in(assemble(title, blocks))


class _Styles:
    def __init__(self, styles: Element, namespace: str) -> None:
        self._w = namespace  # Strict files have another one
        self._by_id = {style.get(f"{namespace}styleId"): style for style in styles.iter(f"{namespace}style")}

    def attribute(self, name: str) -> str:
        return self._w + name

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


class _Walk:
    def __init__(self, styles: _Styles, hidden: Hidden) -> None:
        self._styles, self._hidden, self._numbers = styles, hidden, count()
        self.unseen_notes: set[tuple[str, str]] = set()  # the kind and id of those whose mark is not shown

    def paragraphs(
        self, element: Element, within: tuple[int, ...] = ()
    ) -> Iterator[tuple[str, str, tuple[int, ...]]]:
        """The style's name, the text and the `Block.within` of each paragraph in or under an element."""
        tag = name_of(element)
        if (tag, len(within)) in (("tbl", 0), ("tr", 1)):
            within = (*within, next(self._numbers))
        children = [] if self._is_left_out(element, tag, False) else list(element)
        if tag == "p":
            style = self._styles.of(element, "pPr", "pStyle")
            children = []  # the paragraphs of its text boxes
            if text := "".join(self._text(element, self._styles.hides(style, False), children)):
                yield self._styles.name(style), text, within
        for child in children:
            yield from self.paragraphs(child, within)

    def _text(self, element: Element, is_hidden: bool, boxed: list[Element]) -> Iterator[str]:
        for child in element:
            tag = name_of(child)
            if tag in ("t", "delText"):
                yield child.text or ""
            elif tag in _CHARACTERS:
                yield _CHARACTERS[tag]
            elif tag == "p":
                boxed.append(child)
            elif not self._is_left_out(child, tag, is_hidden):
                yield from self._text(child, is_hidden, boxed)

    def _is_left_out(self, element: Element, tag: str, in_hidden_paragraph: bool) -> bool:
        if tag in ("del", "moveFrom") or (tag == "tr" and element.find("{*}trPr/{*}del") is not None):
            kind = kinds.DELETIONS
        elif (tag == "r" and self._styles.hides(element, in_hidden_paragraph)) or (
            tag == "anchor" and element.xpath("*[local-name()='docPr'][@hidden='1' or @hidden='true']")
        ):
            kind = kinds.TEXT
        else:
            return tag in _NOT_TEXT
        if not self._hidden.leaves_out(kind, "".join(map(text_in, element.iter("{*}t", "{*}delText")))):
            return False
        for mark in element.iter("{*}footnoteReference", "{*}endnoteReference"):
            self.unseen_notes.add(
                (name_of(mark).removesuffix("Reference"), mark.get(self._styles.attribute("id")))
            )
        return True
