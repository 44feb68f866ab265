"""The XML parts of a zipped document, parsed within the limits."""

import re
from typing import TypeAlias
from zipfile import ZipFile

from lxml import etree

from tfidf_cli.documents import TfidfError
from tfidf_cli.readers import limits
from tfidf_cli.readers.office.archive import linked_part, links_of, unpack

Element: TypeAlias = etree._Element


class Package:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self.members = {member.filename.lower().replace("\\", "/"): member for member in archive.infolist()}
        self._size = self._tags = 0

    def data(self, name: str) -> bytes:
        member = self.members[name.lower()]
        if member.file_size > limits.XML_BYTES:
            raise limits.too_large("the unpacked text", limits.XML_BYTES)
        return b"".join(unpack(self._archive, member))

    def tree(self, name: str | None) -> Element:
        """A part that is not there is empty."""
        if name is None or name.lower() not in self.members:
            return etree.Element("empty")
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        for chunk in unpack(self._archive, self.members[name.lower()]):
            self._size += len(chunk)
            self._tags += chunk.count(b"<") + chunk.count(b'="')  # memory grows with these
            if b"<!ENTITY" in chunk:  # would expand past the limits; the standard forbids them
                raise ValueError
            if self._size > limits.XML_BYTES:
                raise limits.too_large("the unpacked text", limits.XML_BYTES)
            if self._tags > limits.XML_TAGS:
                raise TfidfError(f"it has more than the limit of {limits.XML_TAGS:,} tags and attributes")
            try:
                parser.feed(chunk)
            except etree.XMLSyntaxError as error:
                # libxml2 gives these errors no code of their own.
                if re.search("depth|limit|huge", str(error), re.I):
                    raise TfidfError(
                        "its XML is past the limit on nesting or on the length of one text"
                    ) from None
                raise
        return parser.close()

    def related(self, name: str) -> dict[str, str]:
        """The parts that an Office Open XML part links to, by the last word of the link's type."""
        return {
            link.get("Type", "").rpartition("/")[2]: linked_part(name, link.get("Target", ""))
            for link in self.tree(links_of(name))
        }


def name_of(element: Element) -> str:
    """Its tag without the namespace."""
    return element.tag.rpartition("}")[2]


def text_in(element: Element) -> str:
    return "".join(element.itertext())


def remove(element: Element) -> None:
    """The text that follows an element belongs to it in lxml, and must stay."""
    parent, before = element.getparent(), element.getprevious()
    if before is not None:
        before.tail = (before.tail or "") + (element.tail or "")
    else:
        parent.text = (parent.text or "") + (element.tail or "")
    parent.remove(element)
