"""Blanks hidden text, tracked deletions and ruby in a DOC file. The structures are those of [MS-DOC]."""

import re
from collections.abc import Iterator
from itertools import pairwise
from struct import iter_unpack, unpack_from

import numpy as np

from tfidf_cli.documents import TfidfError
from tfidf_cli.readers import hidden as kinds
from tfidf_cli.readers.hidden import Hidden

# Where the file's header gives the place and size of each table.
_STYLE_SHEET, _CHARACTER_PAGES, _PARAGRAPH_PAGES, _PIECES = 0xA2, 0xFA, 0x102, 0x1A2
_DELETED, _VANISH, _CHARACTER_STYLE = 0x0800, 0x083C, 0x4A30
_OPERAND_SIZES = (1, 1, 2, 4, 2, 2, None, 3)  # by the top three bits of a property's code
_WORD_97 = 0xC0  # the first version number with these structures
_PAGE_BYTES, _STYLE_DEPTH = 512, 20
_OPTIONAL_HYPHEN = 0x1F  # it takes a character's place and is read as nothing, so no offset moves
_IS_HIDDEN, _IS_DELETED = 1, 2  # and 0 is for what is shown
# Word writes ruby as a field of this form: EQ \o\ad(\s\up 9(reading),base).
_RUBY = re.compile(r"\x13\s*EQ\b[^(\x13\x15]*\\o[^(\x13\x15]*\([^()]*\([^()]*\)[,;]([^()]*)\)\s*\x14?\x15")


def is_encrypted(document: bytes) -> bool:
    return bool(unpack_from("<H", document, 0x0A)[0] & 0x100)


def table_stream_of(document: bytes) -> str:
    return "1Table" if unpack_from("<H", document, 0x0A)[0] & 0x200 else "0Table"


def shown(document: bytes, tables: bytes, hidden: Hidden) -> bytes:
    """The WordDocument stream, at the same length."""

    def table(entry: int) -> bytes:
        start, size = unpack_from("<II", document, entry)
        return tables[start : start + size]

    if unpack_from("<H", document, 2)[0] < _WORD_97:
        raise TfidfError("saved by Word 95 or earlier; save it again as DOCX")
    stream = np.frombuffer(document, np.uint8).copy()
    state = np.zeros(len(stream), np.uint8)  # of the character that each byte is part of
    styles = _Styles(table(_STYLE_SHEET))
    for start, end, page, at in _runs(document, table(_PARAGRAPH_PAGES), 13):
        style = unpack_from("<H", page, at + (1 if page[at] else 2))[0] if at else 0
        state[start:end] = styles.hides(style)
    for start, end, page, at in _runs(document, table(_CHARACTER_PAGES), 1):
        own = _properties(page[at + 1 : at + 1 + page[at]] if at else b"")
        if _CHARACTER_STYLE in own and styles.hides(own[_CHARACTER_STYLE]):
            state[start:end] = _IS_HIDDEN
        # 0x80 means "as in the style", and 0x81 the opposite.
        if own.get(_VANISH, 0x80) != 0x80:
            state[start:end] = 1 - state[start:end] if own[_VANISH] == 0x81 else own[_VANISH] & 1
        if own.get(_DELETED, 0) & 1:
            state[start:end] = _IS_DELETED

    for start, count, width in _pieces(table(_PIECES)):
        characters = stream[start : start + count * width].view(f"<u{width}")
        for ruby in _RUBY.finditer("".join(map(chr, characters.tolist()))):
            characters[ruby.start() : ruby.start(1)] = characters[ruby.end(1) : ruby.end()] = _OPTIONAL_HYPHEN
        for value, kind in ((_IS_HIDDEN, kinds.TEXT), (_IS_DELETED, kinds.DELETIONS)):
            # The marks of paragraphs, cells and fields are below the space, and hold the document together.
            unseen = (state[start : start + count * width : width] == value) & (characters >= 0x20)
            if hidden.leaves_out(kind, "".join(map(chr, characters[unseen].tolist()))):
                characters[unseen] = _OPTIONAL_HYPHEN
    return stream.tobytes()


def _runs(document: bytes, index: bytes, entry_size: int) -> Iterator[tuple[int, int, bytes, int]]:
    """Each run's span in the stream, and the page and place of its properties. Place 0 means none."""
    count = (len(index) - 4) // 8
    reached = 0
    for (number,) in iter_unpack("<I", index[4 * count + 4 :]):
        first = (number & 0x3FFFFF) * _PAGE_BYTES
        page = document[first : first + _PAGE_BYTES]
        bounds = unpack_from(f"<{page[-1] + 1}I", page)
        for run, (start, end) in enumerate(pairwise(bounds)):
            if start < reached:
                raise ValueError("runs overlap")
            reached = end
            yield start, end, page, 2 * page[4 * len(bounds) + run * entry_size]


def _properties(listed: bytes) -> dict[int, int]:
    found, at = {}, 0
    while at + 2 < len(listed):
        code = unpack_from("<H", listed, at)[0]
        size = _OPERAND_SIZES[code >> 13] or listed[at + 2] + 1
        found[code] = int.from_bytes(listed[at + 2 : at + 2 + size], "little")
        at += 2 + size
    return found


def _pieces(table: bytes) -> Iterator[tuple[int, int, int]]:
    """Where each piece of the text starts, its number of characters, and the bytes in each."""
    at = 0
    while table[at] == 1:  # properties, which come before the pieces
        at += 3 + unpack_from("<H", table, at + 1)[0]
    count = (unpack_from("<I", table, at + 1)[0] - 4) // 12
    bounds = unpack_from(f"<{count + 1}I", table, at + 5)
    for number, (first, last) in enumerate(pairwise(bounds)):
        start = unpack_from("<I", table, at + 5 + 4 * len(bounds) + 8 * number + 2)[0]
        is_narrow = start & 0x40000000
        yield ((start - is_narrow) // 2, last - first, 1) if is_narrow else (start, last - first, 2)


class _Styles:
    def __init__(self, sheet: bytes) -> None:
        self._styles: dict[int, tuple[int, int | None]] = {}  # the style behind each, and its own setting
        header_size, count, fixed_size = unpack_from("<3H", sheet)
        at = 2 + header_size
        for number in range(count):
            size = unpack_from("<H", sheet, at)[0]
            style, at = sheet[at + 2 : at + 2 + size], at + 2 + size + size % 2
            if style and (kind := style[2] & 15) in (1, 2):  # for paragraphs, or for characters
                place = fixed_size + 4 + 2 * unpack_from("<H", style, fixed_size)[0]  # after its name
                if kind == 1:
                    place += 2 + (unpack_from("<H", style, place)[0] + 1) // 2 * 2
                own = _properties(
                    style[place + 2 : place + 2 + int.from_bytes(style[place : place + 2], "little")]
                )
                self._styles[number] = unpack_from("<H", style, 2)[0] >> 4, own.get(_VANISH)

    def hides(self, number: int) -> bool:
        for _ in range(_STYLE_DEPTH):
            number, setting = self._styles.get(number, (-1, 0))
            if setting not in (None, 0x80):
                return bool(setting)
        return False
