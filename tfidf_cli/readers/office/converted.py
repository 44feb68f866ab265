"""Slides, and word processors' files other than DOCX, through anydoc's document model.

anydoc reads all of a file's text, so it is given a copy without what the file does not show.
Only `to_document` is called: it works offline, whereas anydoc's Markdown functions can upload a file.
"""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, count

import anydoc
import olefile

from tfidf_cli.documents import Document, TfidfError
from tfidf_cli.readers import limits
from tfidf_cli.readers.formats import OLE, ZIP
from tfidf_cli.readers.hidden import Hidden
from tfidf_cli.readers.office import binary_slides, binary_word, open_document, rich_text, slides
from tfidf_cli.readers.office.archive import ENCRYPTED, library_errors, office_file, read_stream
from tfidf_cli.readers.office.package import Package
from tfidf_cli.readers.office.slide_marks import without_marks
from tfidf_cli.readers.options import ReadOptions
from tfidf_cli.readers.text.blocks import Block, assemble, could_be_title
from tfidf_cli.readers.text.characters import one_line
from tfidf_cli.readers.text.paging import with_pages

_KIND = "the kind of document that its name says"
_SLIDES = "PowerPoint Document"
_MEDIA = re.compile(r"^ppt/(?:media|embeddings)/|\.(?:jpe?g|png|gif|tiff?|webp|[ew]mf|mp[34]|ttf|otf)$", re.I)


def read_converted(data: bytes, options: ReadOptions) -> Document:
    hidden = Hidden(options)
    with library_errors(_KIND):
        try:
            document = anydoc.to_document(_shown(data, hidden))
        except anydoc.EncryptedError:
            raise TfidfError(ENCRYPTED) from None
        except anydoc.ResourceLimitError as error:
            raise TfidfError(f"it is past a limit on unpacked size or nesting ({error.limit})") from None
    found = chain(document.blocks, *(note.blocks for note in document.notes))
    blocks, slide_texts = without_marks(_blocks(found, count()))
    if sum(len(block.text) for block in blocks) > limits.TEXT_BYTES:
        raise limits.too_large("its text", limits.TEXT_BYTES)
    # The Title style is no heading to anydoc, so the first line is the title unless one heading leads all.
    is_title = len(blocks) > 1 and sum(block.heading == 1 for block in blocks) != 1
    title = blocks[0].text if is_title and could_be_title(blocks[0].text) else ""
    return hidden.noted_in(with_pages(assemble(title, blocks), slide_texts))


def _shown(data: bytes, hidden: Hidden) -> bytes:
    if data.startswith(ZIP):
        return _shown_in_zip(data, hidden)
    return _shown_in_streams(data, hidden) if data.startswith(OLE) else rich_text.shown(data, hidden)


def _shown_in_zip(data: bytes, hidden: Hidden) -> bytes:
    """The copy also lacks the pictures, which anydoc would hold in memory."""
    copy = io.BytesIO()
    with office_file(data, _KIND) as archive, zipfile.ZipFile(copy, "w") as rewritten:
        package = Package(archive)
        is_open_document = "content.xml" in package.members
        if package.tree("META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
            raise TfidfError(ENCRYPTED)
        parts = (open_document if is_open_document else slides).shown_parts(package, hidden)
        for name, member in package.members.items():
            if not _MEDIA.search(name):
                rewritten.writestr(member.filename, parts.get(name) or package.data(name))
    return copy.getvalue()


def _shown_in_streams(data: bytes, hidden: Hidden) -> bytes:
    copy = io.BytesIO(data)
    with olefile.OleFileIO(copy, write_mode=True) as container:
        stream = partial(read_stream, container, file_size=len(data))
        if container.exists("WordDocument"):
            document = stream("WordDocument")
            if binary_word.is_encrypted(document):
                raise TfidfError(ENCRYPTED)
            tables = stream(binary_word.table_stream_of(document))
            container.write_stream("WordDocument", binary_word.shown(document, tables, hidden))
        elif not container.exists("EncryptedSummary"):
            container.write_stream(_SLIDES, binary_slides.shown(stream(_SLIDES), hidden))
        return copy.getvalue()


def _blocks(
    found: Iterable[anydoc.Block], numbers: Iterator[int], within: tuple[int, ...] = ()
) -> Iterator[Block]:
    for block in found:
        if block.kind == "heading":
            yield Block(one_line(_text(block.content)), block.level or 1)
        elif block.kind in ("paragraph", "code_block"):
            own = within or ((next(numbers),) if block.kind == "code_block" else ())
            yield from (
                Block(one_line(line), within=own) for line in (block.text or _text(block.content)).split("\n")
            )
        elif listing := block.list:
            yield from _blocks((inner for item in listing.items for inner in item.blocks), numbers, within)
        elif table := block.table:
            table_number = next(numbers)
            for row in table.grid:
                in_row = (inner for slot in row if slot.cell for inner in slot.cell.blocks)
                yield from _blocks(in_row, numbers, within or (table_number, next(numbers)))
        else:
            yield from _blocks(block.blocks or (), numbers, within)


def _text(inlines: list[anydoc.Inline] | None) -> str:
    marks = {"line_break": "\n", "math": "…"}
    return "".join(marks.get(each.kind) or each.text or _text(each.content) for each in inlines or ())
