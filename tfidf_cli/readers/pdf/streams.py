"""Measure a PDF's compressed streams first: pdfium inflates each one whole, and aborts if it cannot."""

import base64
import re
import zlib

from tfidf_cli.documents import TfidfError
from tfidf_cli.readers import limits

_STREAM = re.compile(rb"(?<!end)stream\r?\n")
_NEVER_INFLATED = re.compile(rb"/Subtype\s*/Image|/EmbeddedFile")  # not when only the text is read
_FILTER = re.compile(rb"/(ASCII85|A85|ASCIIHex|AHx|Flate|Fl|LZW|RunLength|RL)(?:Decode)?\b")
_DICTIONARY_BYTES = 2000
_MOST_FILTERS = 4
_STEP_BYTES = 16 * 1024  # inflates to 16 MB at most


def check_streams(data: bytes) -> None:
    total = position = 0
    while match := _STREAM.search(data, position):
        dictionary = data[max(position, match.end() - _DICTIONARY_BYTES) : match.end()].rpartition(b"obj")[2]
        position = match.end()
        if _NEVER_INFLATED.search(dictionary):
            continue
        # The filters may be named in another object, and then Flate is the likely one.
        first, *others = _checked(_FILTER.findall(dictionary) or [b"Fl"])
        stream, position = _unpacked(first, data, position)
        for name in others:  # in order (ISO 32000, section 7.4)
            total += len(stream)
            stream, _ = _unpacked(name, stream, 0)
        total += len(stream)
        if total > limits.UNPACKED_BYTES:
            raise limits.too_large("the unpacked file", limits.UNPACKED_BYTES)


def _checked(filters: list[bytes]) -> list[bytes]:
    """The old LZW and run-length filters are not measured, so they may not multiply another."""
    compressions = [name[:1] for name in filters if not name.startswith(b"A")]
    if len(filters) > _MOST_FILTERS or (len(compressions) > 1 and set(compressions) != {b"F"}):
        raise TfidfError("a page or font is compressed several times over, past the limit")
    return filters


def _unpacked(name: bytes, data: bytes, start: int) -> tuple[bytes, int]:
    """What one filter makes of the stream that starts here, and where that stream ends."""
    if name.startswith(b"F"):
        return _inflated(data, start)
    if not name.startswith(b"A"):
        return b"", start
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
