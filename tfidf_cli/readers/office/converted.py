"""Slides, e-books and word processors' files other than DOCX, through anydoc's document model.

Only `to_document` is called: it works offline, whereas anydoc's Markdown functions can upload a file.
"""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from itertools import chain

import anydoc

from tfidf_cli.documents import Document, TfidfError
from tfidf_cli.readers import limits
from tfidf_cli.readers.formats import ZIP
from tfidf_cli.readers.office.archive import ENCRYPTED, library_errors, office_file, unpack
from tfidf_cli.readers.options import ReadOptions
from tfidf_cli.readers.text.blocks import Block, assemble, could_be_title
from tfidf_cli.readers.text.characters import one_line

_KIND = "the kind of document that its name says"
_MEDIA = re.compile(r"^ppt/(?:media|embeddings)/|\.(?:jpe?g|png|gif|tiff?|webp|[ew]mf|mp[34]|ttf|otf)$", re.I)
# anydoc would splice an OpenDocument comment into the sentence that it is on.
_COMMENT = re.compile(rb"<office:annotation(?: [^<>]*)?(?<!/)>.*?(?:</office:annotation>|\Z)", re.S)


def read_converted(data: bytes, options: ReadOptions) -> Document:
    with library_errors(_KIND):
        try:
            document = anydoc.to_document(_text_parts(data) if data.startswith(ZIP) else data)
        except anydoc.EncryptedError:
            raise TfidfError(ENCRYPTED) from None
        except anydoc.ResourceLimitError as error:
            raise TfidfError(f"it is past a limit on unpacked size or nesting ({error.limit})") from None
    found = chain(document.blocks, *(note.blocks for note in document.notes))
    blocks = [block for block in _blocks(found) if block.text]
    if sum(len(block.text) for block in blocks) > limits.TEXT_BYTES:
        raise limits.too_large("its text", limits.TEXT_BYTES)
    # The Title style is no heading to anydoc, so the first line is the title unless one heading leads all.
    is_title = len(blocks) > 1 and sum(block.heading == 1 for block in blocks) != 1
    return assemble(blocks[0].text if is_title and could_be_title(blocks[0].text) else "", blocks)


def _text_parts(data: bytes) -> bytes:
    """A copy of a zipped file without its pictures, which anydoc would hold in memory, or its comments."""
    copy = io.BytesIO()
    with office_file(data, _KIND) as archive, zipfile.ZipFile(copy, "w") as rewritten:
        for name, member in {member.filename: member for member in archive.infolist()}.items():
            if not _MEDIA.search(name):
                if member.file_size > limits.XML_BYTES:
                    raise limits.too_large("the unpacked text", limits.XML_BYTES)
                rewritten.writestr(name, _COMMENT.sub(b"", b"".join(unpack(archive, member))))
    return copy.getvalue()


def _blocks(found: Iterable[anydoc.Block]) -> Iterator[Block]:
    for block in found:
        if block.kind == "heading":
            yield Block(one_line(_text(block.content)), block.level or 1)
        elif block.kind in ("paragraph", "code_block"):
            yield from (Block(one_line(line)) for line in (block.text or _text(block.content)).split("\n"))
        elif listing := block.list:
            yield from _blocks(inner for item in listing.items for inner in item.blocks)
        elif table := block.table:
            cells = (slot.cell for row in table.grid for slot in row)
            yield from _blocks(inner for cell in cells if cell for inner in cell.blocks)
        else:
            yield from _blocks(block.blocks or ())


def _text(inlines: list[anydoc.Inline] | None) -> str:
    marks = {"line_break": "\n", "math": "…"}
    return "".join(marks.get(each.kind) or each.text or _text(each.content) for each in inlines or ())
