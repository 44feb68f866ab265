"""Measure a PDF's compressed streams first: pdfium inflates each one whole, and aborts if it cannot."""

import re
import zlib

from tfidf_cli.readers import limits

_DEFLATED_STREAM = re.compile(rb"stream\r?\n(?=[\x08\x18\x28\x38\x48\x58\x68\x78])")
_NEVER_INFLATED = re.compile(rb"/Subtype\s*/Image|/EmbeddedFile")  # not when only the text is read
_DICTIONARY_BYTES = 2000
_STEP_BYTES = 16 * 1024  # inflates to 16 MB at most


def check_streams(data: bytes) -> None:
    total = position = 0
    while match := _DEFLATED_STREAM.search(data, position):
        position = match.end()
        dictionary = data[max(0, position - _DICTIONARY_BYTES) : position].rpartition(b"obj")[2]
        if _NEVER_INFLATED.search(dictionary):
            continue
        size, position = _inflated_size(data, position)
        total += size
        if total > limits.UNPACKED_BYTES:
            raise limits.too_large("the unpacked file", limits.UNPACKED_BYTES)


def _inflated_size(data: bytes, position: int) -> tuple[int, int]:
    """The size of the stream that starts here, and where it ends."""
    inflater = zlib.decompressobj()
    size = 0
    while position < len(data) and not inflater.eof:
        step = data[position : position + _STEP_BYTES]
        try:
            size += len(inflater.decompress(step))
        except zlib.error:  # encrypted, or not compressed after all
            break
        position += len(step) - len(inflater.unused_data)
        if size > limits.PDF_STREAM_BYTES:
            raise limits.too_large("one unpacked page or font", limits.PDF_STREAM_BYTES)
    return size, position
