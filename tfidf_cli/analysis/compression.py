"""Records in a fifth of the room, for the cache, the spool and the way between processes.

A compressed record is a zero byte, two sizes, the header, what was unread, and two Zstandard frames: the
text, and the sections of `residues`. Each section is written a byte of its rows at a time (first every
row's first byte, and so on), which puts like values together.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from struct import Struct
from typing import Any

import numpy as np

from tfidf_cli.analysis import residues
from tfidf_cli.analysis.record_format import HEADER, Records, Table
from tfidf_cli.arrays import Array, bounds_of

_SIZES = Struct("<xII")  # of what was unread, and of the text's frame
_UNREAD_START = _SIZES.size + HEADER.itemsize
_ROWS = Struct(f"<{len(residues.SECTIONS)}I")
_LEVEL = 1
_OWN_BLOCK = 1500  # rows, from which a section's dense bytes each repay a code table of their own


def is_compressed(record: bytes) -> bool:
    return not record[0]


def compress(records: Records) -> list[bytes]:
    import zstandard

    compressor = zstandard.ZstdCompressor(_LEVEL)
    sections = residues.of(records)
    counts = zip(*(np.diff(bounds).tolist() for _, bounds in sections), strict=True)
    pieces = []
    for rows, bounds in sections:
        planes = np.ascontiguousarray(rows.view(np.uint8).reshape(-1, rows.itemsize).T)
        pieces.append([planes[:, start:end].tobytes() for start, end in pairwise(bounds.tolist())])
    compressed = []
    parts = records.header.packed(HEADER), records.unread, records.texts
    for header, note, written, sizes, *own in zip(*parts, counts, *pieces, strict=True):
        unread, text = note.encode(), compressor.compress(written.encode("utf-8", "surrogatepass"))
        rest = _frame(compressor, sizes, own)
        compressed.append(b"".join((_SIZES.pack(len(unread), len(text)), header, unread, text, rest)))
    return compressed


def _frame(compressor: Any, sizes: Sequence[int], sections: Sequence[bytes]) -> bytes:
    import zstandard

    data = b"".join((_ROWS.pack(*sizes), *sections))
    if sizes[0] < _OWN_BLOCK:
        return compressor.compress(data)
    stream = compressor.compressobj(len(data))
    blocks: list[bytes] = []
    cuts = [_ROWS.size + sizes[0] * plane for plane in (1, 2, 3)]
    for start, end in pairwise((0, *cuts, _ROWS.size + len(sections[0]) + len(sections[1]))):
        blocks += stream.compress(data[start:end]), stream.flush(zstandard.COMPRESSOBJ_FLUSH_BLOCK)
    return b"".join((*blocks, stream.compress(data[end:]), stream.flush()))


def unread_part(record: bytes) -> str:
    """`Document.omissions`, without unpacking the rest."""
    if is_compressed(record):
        return record[_UNREAD_START : _UNREAD_START + _SIZES.unpack_from(record)[0]].decode()
    return record[len(record) - Records.unread_size(record) :].decode()


class AnyRecords(Records):
    """Reads records whether or not they are compressed."""

    def __init__(self, records: Sequence[bytes]) -> None:
        plain = [record for record in records if not is_compressed(record)]
        self._is_compressed = len(plain) < len(records)
        if plain and self._is_compressed:
            others = iter(compress(Records(plain)))
            records = [record if is_compressed(record) else next(others) for record in records]
        super().__init__(records)

    def compressed(self) -> list[bytes]:
        return compress(self)

    def part(self, name: str) -> Sequence[bytes | memoryview]:
        if not self._is_compressed:
            return super().part(name)
        if name == "header":
            return [record[_SIZES.size : _UNREAD_START] for record in self._records]
        return self._frames(("text", "sections").index(name))

    def _frames(self, which: int) -> list[bytes]:
        import zstandard

        decompress, frames = zstandard.ZstdDecompressor().decompress, []
        for record in self._records:
            unread, text = _SIZES.unpack_from(record)
            start = _UNREAD_START + unread
            frames.append(decompress(record[start + text :] if which else record[start : start + text]))
        return frames

    @cached_property
    def _restored(self) -> residues.Restored:
        frames = self.part("sections")
        counts = np.array([_ROWS.unpack_from(frame) for frame in frames]).T
        starts, sections = np.full(len(frames), _ROWS.size), []
        for dtype, sizes in zip(residues.SECTIONS, counts, strict=True):
            width = dtype.itemsize
            pieces = [
                np.ndarray((width, size), np.uint8, frame, start)
                for frame, start, size in zip(frames, starts.tolist(), sizes.tolist(), strict=True)
                if size
            ]
            planes = np.concatenate(pieces, axis=1) if pieces else np.zeros((width, 0), np.uint8)
            sections.append(Table(_columns(planes, dtype), bounds_of(sizes)))
            starts += sizes * width
        return residues.Restored(self.texts, *sections)

    @cached_property
    def words(self) -> Table:
        return self._restored.words if self._is_compressed else super().words

    @cached_property
    def tokens(self) -> Table:
        return self._restored.tokens if self._is_compressed else super().tokens

    @cached_property
    def name_points(self) -> Array:
        return self._restored.name_points() if self._is_compressed else super().name_points


def _columns(planes: Array, dtype: np.dtype) -> dict[str, Array]:
    """`planes` is (bytes of a row, rows)."""
    columns = {}
    for name, (kind, offset, *_) in (dtype.fields or {}).items():
        values = np.empty((planes.shape[1], kind.itemsize), np.uint8)
        for byte in range(kind.itemsize):
            values[:, byte] = planes[offset + byte]
        columns[name] = values.view(kind)[:, 0]
    return columns
