"""Measure a PDF's compressed streams first: pdfium inflates each one whole, and aborts if it cannot."""

import base64
import re
import zlib
from functools import cache

from tfidf_cli.documents import TfidfError
from tfidf_cli.readers import limits

_STREAM = re.compile(rb"(?<!end)stream\r?\n")
_NEVER_INFLATED = re.compile(rb"/Subtype\s*/Image|/EmbeddedFile")  # not when only the text is read
_FILTER = re.compile(rb"/(ASCII85|A85|ASCIIHex|AHx|Flate|Fl|LZW|RunLength|RL)(?:Decode)?\b")
# A file has its streams locked, or names their filters in another object or with escapes such as #44.
_DISGUISE = re.compile(
    rb"/Encrypt\b|/Filter\s*+(?:\[[^\]]{0,200}?)?(?:\d+\s+\d+\s+R|/\w*#)|/F\w*#\w+\s*[/\[]"
)
_INDIRECT_FILTERS = re.compile(rb"/Filter\s*+(\[[^\]]{0,200}|\d+\s+\d+\s+R)")
_REFERENCE = re.compile(rb"(?<!\d)(\d++)\s+\d+\s+R")
_NAME_OBJECT = re.compile(rb"(?<!\d)(\d++)\s++\d++\s++obj\s*+([/\[][^<>]{0,200}?)endobj")
_EARLY_CHANGE_OFF = re.compile(rb"/EarlyChange\s+0")
_LZW_CLEAR, _LZW_END = 256, 257
_MOST_FILTERS = 4
_STEP_BYTES = 16 * 1024  # inflates to 16 MB at most


def may_disguise_streams(data: bytes) -> bool:
    """Whether the streams can be measured only in a plain copy of the file."""
    return _DISGUISE.search(data) is not None


def check_streams(data: bytes) -> None:
    small_objects = cache(lambda: dict(_NAME_OBJECT.findall(data)))
    total = position = 0
    while match := _STREAM.search(data, position):
        dictionary = data[position : match.end()].rpartition(b"obj")[2]
        position = match.end()
        if _NEVER_INFLATED.search(dictionary):
            continue
        for reference in _INDIRECT_FILTERS.findall(dictionary):
            dictionary += b"".join(
                small_objects().get(number, b"") for number in _REFERENCE.findall(reference)
            )
        # With no filter in sight, Flate is the likely one.
        first, *others = _checked(_FILTER.findall(dictionary) or [b"Fl"])
        stream, position = _unpacked(first, data, position, dictionary)
        for name in others:  # in order (ISO 32000, section 7.4)
            total += len(stream)
            stream, _ = _unpacked(name, stream, 0, dictionary)
        total += len(stream)
        if total > limits.UNPACKED_BYTES:
            raise limits.too_large("the unpacked file", limits.UNPACKED_BYTES)


def _checked(filters: list[bytes]) -> list[bytes]:
    """Of the old LZW and run-length filters only the size is worked out, so no other may follow them."""
    if len(filters) > _MOST_FILTERS or any(name[:1] in b"LR" for name in filters[:-1]):
        raise TfidfError("a page or font is compressed several times over, past the limit")
    return filters


def _unpacked(name: bytes, data: bytes, start: int, dictionary: bytes) -> tuple[bytes, int]:
    """What one filter makes of the stream that starts here, and where that stream ends."""
    if name.startswith(b"F"):
        return _inflated(data, start)
    if not name.startswith(b"A"):
        is_early = not _EARLY_CHANGE_OFF.search(dictionary)
        size, end = _lzw_size(data, start, is_early) if name == b"LZW" else _run_length_size(data, start)
        if size > limits.PDF_STREAM_BYTES:
            raise limits.too_large("one unpacked page or font", limits.PDF_STREAM_BYTES)
        return bytes(size), end
    is_hex = name.endswith(b"x")
    end = data.find(b">" if is_hex else b"~", start) % (len(data) + 1)
    if end - start > limits.PDF_STREAM_BYTES:
        raise limits.too_large("one page or font", limits.PDF_STREAM_BYTES)
    try:
        return bytes.fromhex(data[start:end].decode()) if is_hex else base64.a85decode(data[start:end]), end
    except ValueError:  # encrypted
        return b"", end


def _inflated(data: bytes, position: int) -> tuple[bytes, int]:
    """The header is passed over, and with it the checksum: pdfium uses a stream whose checksum is wrong."""
    inflater, position = zlib.decompressobj(-zlib.MAX_WBITS), position + 2
    stream = bytearray()
    while position < len(data) and not inflater.eof:
        step = data[position : position + _STEP_BYTES]
        try:
            stream += inflater.decompress(step)
        except zlib.error:  # encrypted, or not compressed after all
            break
        position += len(step) - len(inflater.unused_data)
        if len(stream) > limits.PDF_STREAM_BYTES:
            raise limits.too_large("one unpacked page or font", limits.PDF_STREAM_BYTES)
    return bytes(stream), position


def _run_length_size(data: bytes, position: int) -> tuple[int, int]:
    """The unpacked size, and where the stream ends (ISO 32000, section 7.4.5)."""
    size = 0
    while position < len(data) and (length := data[position]) != 128 and size <= limits.PDF_STREAM_BYTES:
        size += length + 1 if length < 128 else 257 - length
        position += length + 2 if length < 128 else 2
    return size, position


def _lzw_size(data: bytes, position: int, is_early: bool) -> tuple[int, int]:
    """The same for LZW (section 7.4.4). Each code adds an entry one byte longer than the last one read."""
    lengths = [1] * _LZW_END + [0]
    size = last = bits = held = 0
    while size <= limits.PDF_STREAM_BYTES:
        width = min((len(lengths) + is_early).bit_length(), 12)
        while held < width and position < len(data):
            bits, held, position = bits << 8 | data[position], held + 8, position + 1
        if held < width:
            break
        held -= width
        code, bits = bits >> held, bits & ((1 << held) - 1)
        if code == _LZW_END:
            break
        if code == _LZW_CLEAR:
            del lengths[_LZW_END + 1 :]
            last = 0
            continue
        if last and len(lengths) < 4096:
            lengths.append(last + 1)
        last = lengths[min(code, len(lengths) - 1)]
        size += last
    return size, position
