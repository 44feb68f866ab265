"""Bytes to text."""

import codecs
import io
import os
import re
from collections.abc import Iterable, Iterator

from tfidf_cli.documents import TfidfError
from tfidf_cli.readers import limits
from tfidf_cli.readers.characters import printable, unify_line_ends
from tfidf_cli.readers.options import check_encoding

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5hkscs", "cp1252")

_NOT_ASCII = re.compile(rb"[\x80-\xff]")
_DOUBLE_BYTE_RUN = re.compile(rb"[\xa1-\xfe]{3,}")  # usual in Chinese, but accented letters seldom meet

# Stands for bytes that did not decode, so that only their row is refused. No codec yields it.
UNDECODED = "\udcff"
UNDECODED_REASON = "has bytes that do not fit the file's encoding; name the right one with --encoding"
codecs.register_error("tfidf-mark", lambda error: (UNDECODED, getattr(error, "end", 0)))


def detect_encoding(data: bytes, *, complete: bool = True) -> str:
    """`complete` is False for the start of a stream, which may stop inside a character."""
    if b"\0" not in data:
        try:
            # Loading chardet takes 0.15 s, a third of a short run.
            codecs.utf_8_decode(data, "strict", complete)
            return "utf-8"
        except UnicodeDecodeError:
            pass
    import chardet

    encoding = chardet.detect(
        data, include_encodings=ENCODINGS, max_bytes=len(data), no_match_encoding=None, compat_names=False
    )["encoding"]
    # chardet falls back on cp1252, in which nearly any bytes decode.
    if b"\0" not in data and _is_damaged_utf8(data, 1 if encoding in (None, "cp1252") else 3):
        return "utf-8"
    if encoding == "cp1252" and 2 * _count(_DOUBLE_BYTE_RUN, data) > _count(_NOT_ASCII, data):
        raise TfidfError("cannot tell the encoding; give --encoding, such as gb18030, big5 or cp1252")
    if encoding is None:
        raise TfidfError("binary data, or text in an unknown encoding; if it is text, give --encoding")
    return encoding


def _is_damaged_utf8(data: bytes, odds: int) -> bool:
    """Whether sound characters beyond ASCII are `odds` times as many as the damaged places."""
    text = data.decode("utf-8", "replace")
    sound = len(text) - len(text.encode("ascii", "ignore")) - text.count("\ufffd")
    return sound >= odds * max(len(re.findall("\ufffd{1,3}", text)), 1)


def _count(pattern: re.Pattern[bytes], data: bytes) -> int:
    return len(data) - len(pattern.sub(b"", data))


def decode(data: bytes, encoding: str | None) -> str:
    encoding = encoding or detect_encoding(data)
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except UnicodeError as error:
        place = f" at byte {error.start}" if isinstance(error, UnicodeDecodeError) else ""
        raise TfidfError(f"not valid {encoding}{place}; name the right encoding with --encoding") from None


def decode_stream(chunks: Iterable[bytes], encoding: str | None) -> Iterator[str]:
    """Text with "\\n" line ends, as it arrives. The first lines that are not ASCII decide the encoding."""
    line_ends = io.IncrementalNewlineDecoder(None, translate=True)
    chunks = iter(chunks)
    held = b""
    for chunk in chunks:
        held += chunk
        if encoding or b"\0" in held:
            break
        other = None if held.isascii() else _NOT_ASCII.search(held)
        ascii_end = held.rfind(b"\n", 0, other.start()) + 1 if other else len(held)
        yield line_ends.decode(held[:ascii_end].decode("ascii"))
        held = held[ascii_end:]
        if b"\n" in held or len(held) > limits.MB:
            break
    encoding = encoding or detect_encoding(held, complete=False)
    decoder = codecs.getincrementaldecoder(encoding)("tfidf-mark")
    try:
        yield line_ends.decode(decoder.decode(held).removeprefix("\ufeff"))
        for chunk in chunks:
            yield line_ends.decode(decoder.decode(chunk))
        yield line_ends.decode(decoder.decode(b"", final=True), final=True)
    except UnicodeError:
        raise TfidfError(f"not valid {encoding}; name the right encoding with --encoding") from None


def read_text(path: str | os.PathLike[str], encoding: str | None = None) -> str:
    """The text of a word list, with "\\n" line ends and no byte-order mark."""
    try:
        if encoding is not None:
            check_encoding(encoding)
        with open(path, "rb") as file:
            data = file.read(limits.TEXT_BYTES + 1)
        if len(data) > limits.TEXT_BYTES:
            raise limits.too_large("the file", limits.TEXT_BYTES)
        return unify_line_ends(decode(data, encoding))
    except (OSError, TfidfError) as error:
        raise TfidfError(f"{printable(os.fspath(path))}: {reason_of(error)}") from None


def reason_of(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return error.strerror[0].lower() + error.strerror[1:]
    return str(error)
