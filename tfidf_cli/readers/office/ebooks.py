"""EPUB: the pages of a book in reading order, without those that the publisher adds."""

import posixpath
import re
from functools import cache
from urllib.parse import unquote

from selectolax.lexbor import LexborNode

from tfidf_cli.documents import Document, TfidfError
from tfidf_cli.readers import limits
from tfidf_cli.readers.decoding import decode
from tfidf_cli.readers.hidden import Hidden
from tfidf_cli.readers.html.tree import blocks_of
from tfidf_cli.readers.html.visibility import visible_tree
from tfidf_cli.readers.office.archive import office_file
from tfidf_cli.readers.office.package import Element, Package
from tfidf_cli.readers.options import ReadOptions
from tfidf_cli.readers.text.blocks import Block, assemble, flowed

# The roles, in EPUB 2's guide and EPUB 3's vocabulary, of what is about the edition and not the book.
_APPARATUS = {"copyright-page", "imprint", "colophon", "toc", "landmarks", "page-list", "pagebreak"}
# An HTML parser would take XHTML's <title/> for the start of a title that never ends.
_EMPTY_ELEMENT = re.compile(r"<(?!br\b)([a-zA-Z][\w:-]*+)([^<>]*+)(?<=/)>")
_STYLE_LINK = re.compile(r"""<link\b[^<>]*?\bhref=["']([^"'<>]+\.css)["']""", re.I)


def read_epub(data: bytes, options: ReadOptions) -> Document:
    hidden, blocks, size = Hidden(options), list[Block](), 0
    with office_file(data, "an e-book") as archive:
        package = Package(archive)
        top = package.tree("META-INF/container.xml").find(".//{*}rootfile").get("full-path")
        book = package.tree(top)

        @cache
        def style_sheet(name: str) -> str:
            return package.data(name).decode("utf-8", "replace") if name in package.members else ""

        for name in _pages(package, top, book):
            if len(page := package.data(name)) > limits.MARKUP_BYTES:
                raise limits.too_large("one page", limits.MARKUP_BYTES)
            html = _EMPTY_ELEMENT.sub(lambda tag: f"<{tag[1]}{tag[2][:-1]}></{tag[1]}>", decode(page, None))
            sheets = [style_sheet(_linked(name, link)) for link in dict.fromkeys(_STYLE_LINK.findall(html))]
            own = blocks_of(visible_tree(html, hidden, sheets).body, skip=_is_apparatus)
            blocks += own
            if (size := size + sum(len(block.text) for block in own)) > limits.TEXT_BYTES:
                raise limits.too_large("its text", limits.TEXT_BYTES)
    return hidden.noted_in(assemble(flowed(book.findtext("{*}metadata//{*}title", "")), blocks))


def _linked(part: str, link: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(part), unquote(link))).lower()


def _pages(package: Package, top: str, book: Element) -> list[str]:
    items = {
        item.get("id"): item for item in book.iter("{*}item") if "html" in item.get("media-type", "html")
    }
    in_order = (items.get(entry.get("idref")) for entry in book.iter("{*}itemref"))
    names = dict.fromkeys(_linked(top, item.get("href")) for item in in_order if item is not None)
    # A reference to a place in a page, which has a #, names no whole page.
    apparatus = {
        _linked(top, each.get("href", ""))
        for each in book.iter("{*}reference")
        if each.get("type") in _APPARATUS
    }
    locked = package.tree("META-INF/encryption.xml").iter("{*}CipherReference")
    if any(_linked("", each.get("URI", "")) in names for each in locked):
        raise TfidfError("encrypted; tfidf cannot read a book with DRM")
    if not (pages := [name for name in names if name in package.members]):
        raise ValueError("the book has no pages")
    return [name for name in pages if name not in apparatus] or pages


def _is_apparatus(node: LexborNode) -> bool:
    attributes = node.attributes
    roles = f"{attributes.get('epub:type') or ''} {attributes.get('role') or ''}".replace("doc-", "")
    return not _APPARATUS.isdisjoint(roles.split())
