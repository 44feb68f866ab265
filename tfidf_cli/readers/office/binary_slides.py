"""Blanks what an audience does not see in a PPT file. The records are those of [MS-PPT]."""

from collections.abc import Iterator
from struct import iter_unpack, unpack_from
from typing import NamedTuple

from tfidf_cli.readers import hidden as kinds
from tfidf_cli.readers.hidden import Hidden

_DOCUMENT, _SLIDE, _NOTES, _NOTES_OWNER, _SLIDE_ENTRY, _SHOW_SETTINGS = (
    0x3E8,
    0x3EE,
    0x3F0,
    0x3F1,
    0x3F3,
    0x3F9,
)
_OUTLINE, _DIRECTORY, _SHAPE, _SHAPE_OPTIONS = 0xFF0, 0x1772, 0xF004, (0xF00B, 0xF122)
_ENCODINGS = {0xFA0: "utf-16-le", 0xFA8: "latin-1"}  # of the two kinds of record that hold text
_OUTLINE_OF_NOTES = 2
_SHAPE_FLAGS, _SHAPE_IS_HIDDEN = 0x3BF, 0x20002
_MOST_DEPTH = 64


class _Record(NamedTuple):
    kind: int
    instance: int
    is_container: bool
    start: int  # of its content, which follows a header of eight bytes
    end: int


def shown(data: bytes, hidden: Hidden) -> bytes:
    """The PowerPoint Document stream, at the same length."""
    stream, top = bytearray(data), list(_records(data, 0, len(data)))

    def blank(record: _Record, kind: str | None, depth: int = 0) -> None:
        if depth > _MOST_DEPTH:
            raise ValueError("records are nested too deeply")
        if record.is_container:
            kind = kind or (kinds.TEXT if record.kind == _SHAPE and _is_hidden_shape(data, record) else None)
            for child in _inside(data, record):
                blank(child, kind, depth + 1)
        elif kind and (encoding := _ENCODINGS.get(record.kind)):
            size = record.end - record.start
            if hidden.leaves_out(kind, data[record.start : record.end].decode(encoding, "replace")):
                stream[record.start : record.end] = (" ".encode(encoding) * size)[:size]

    unseen = {record.start - 8: _kind_of(data, record) for record in top if record.kind in (_SLIDE, _NOTES)}
    places = dict(entry for record in top if record.kind == _DIRECTORY for entry in _directory(data, record))
    for record in top:
        if record.start - 8 in unseen:
            blank(record, unseen[record.start - 8])
        # PowerPoint keeps the text of titles and bodies in an outline, apart from the slides.
        outlines = (
            each for each in _inside(data, record) if record.kind == _DOCUMENT and each.kind == _OUTLINE
        )
        for outline in outlines:
            kind = None
            for entry in _inside(data, outline):
                if entry.kind == _SLIDE_ENTRY:
                    kind = unseen.get(places.get(unpack_from("<I", data, entry.start)[0], -1))
                blank(entry, kinds.NOTES if outline.instance == _OUTLINE_OF_NOTES else kind)
    return bytes(stream)


def _records(data: bytes, start: int, end: int) -> Iterator[_Record]:
    while start + 8 <= end:
        flags, kind, size = unpack_from("<HHI", data, start)
        yield _Record(kind, flags >> 4, flags & 15 == 15, start + 8, min(start + 8 + size, end))
        start += 8 + size


def _inside(data: bytes, record: _Record) -> Iterator[_Record]:
    return _records(data, record.start, record.end if record.is_container else record.start)


def _kind_of(data: bytes, page: _Record) -> str | None:
    """Why a slide or a page of notes is not seen. The notes' master, which has no slide, is never read."""
    for record in _inside(data, page):
        if record.kind == _NOTES_OWNER and unpack_from("<i", data, record.start)[0] > 0:
            return kinds.NOTES
        if record.kind == _SHOW_SETTINGS and unpack_from("<H", data, record.start + 10)[0] & 4:
            return kinds.SLIDES
    return None


def _is_hidden_shape(data: bytes, shape: _Record) -> bool:
    return any(
        name == _SHAPE_FLAGS and value & _SHAPE_IS_HIDDEN == _SHAPE_IS_HIDDEN
        for options in _inside(data, shape)
        if options.kind in _SHAPE_OPTIONS
        for name, value in iter_unpack("<HI", data[options.start : options.start + 6 * options.instance])
    )


def _directory(data: bytes, record: _Record) -> Iterator[tuple[int, int]]:
    """The number by which the outline knows each slide, and where the slide is in the stream."""
    at = record.start
    while at + 4 <= record.end:
        entry = unpack_from("<I", data, at)[0]
        first, count = entry & 0xFFFFF, entry >> 20
        yield from enumerate(unpack_from(f"<{count}I", data, at + 4), first)
        at += 4 + 4 * count
