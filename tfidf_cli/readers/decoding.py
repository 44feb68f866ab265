"""Bytes to text."""

import codecs
import io
import os
import re
from collections.abc import Iterable, Iterator
from functools import partial

from tfidf_cli.documents import TfidfError
from tfidf_cli.readers import limits
from tfidf_cli.readers.options import check_encoding
from tfidf_cli.readers.text.characters import printable, unify_line_ends

ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("gb18030", "big5hkscs", "cp1252", "cp932", "cp949", "cp1251"),
)
_NOT_ASCII = re.compile(rb"[\x80-\xff]")
_CYRILLIC_WORD = re.compile(rb"[\xe0-\xff]{3}")  # without one, cp1251 would win on café and €40 alone
_DECLARATION = re.compile(rb"<meta[^<>]*charset[^<>]*>|<\?xml[^<>]*>", re.I)
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_SAMPLE_BYTES = 200_000
# Windows added € to GBK and Big5, and Python's codecs for them lack it.
_EURO = {"gb18030": b"\x80", "gbk": b"\x80", "gb2312": b"\x80", "big5hkscs": b"\xa3\xe1", "big5": b"\xa3\xe1"}

# Stands for bytes that did not decode, so that only their row is refused. No codec yields it.
UNDECODED = "\udcff"
UNDECODED_REASON = "has bytes that do not fit the file's encoding; name the right one with --encoding"


def _euro_or(mark: str | None, error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    euro = _EURO.get(error.encoding)
    if euro and error.object.startswith(euro, error.start):
        return "€", error.start + len(euro)
    if mark is None:
        raise error
    return mark, error.end


codecs.register_error("tfidf-strict", partial(_euro_or, None))
codecs.register_error("tfidf-mark", partial(_euro_or, UNDECODED))


def detect_encoding(data: bytes) -> str:
    if data.isascii() and b"\0" not in data:
        return "utf-8"
    sample = data if b"\0" in data or data.startswith(_MARKS) else _evidence(data)
    if sample is None:
        return "utf-8"
    import chardet

    found = chardet.detect(
        sample.replace(b"\x1b", b" "),  # or terminal colours would pass for binary data
        include_encodings=ENCODINGS if _CYRILLIC_WORD.search(sample) else ENCODINGS[:-1],
        max_bytes=len(sample),
        no_match_encoding="utf-8",  # most often damaged UTF-8, and decoding it then says where
        compat_names=False,
    )
    if found["encoding"]:
        return found["encoding"]
    if found["mime_type"] not in (None, "application/octet-stream"):
        raise TfidfError(f"a file of type {found['mime_type']}, which tfidf does not read")
    raise TfidfError("binary data, or text in an unknown encoding; if it is text, give --encoding")


def _evidence(data: bytes) -> bytes | None:
    """The words that are not ASCII, since the others read the same in every candidate encoding.

    It is None if those words are UTF-8, which leaves nothing to guess.
    """
    first = _NOT_ASCII.search(data)
    start = max(first.start() - 100, 0) if first else 0
    window = data[start : start + _SAMPLE_BYTES]
    words = b" ".join([word for word in window.split() if not word.isascii()]) + b" " * window[-1:].isascii()
    valid = words.decode("utf-8", "ignore")
    stray = len(words) - len(valid.encode())
    if 2 * stray < len(valid) - len(valid.encode("ascii", "ignore")):
        return None  # A few stray bytes in UTF-8 are damage, which decoding then reports.
    # A € would rule GBK and Big5 out. GB18030 pairs the bytes of both, and reads Big5's € as ａ.
    paired = re.sub("[\udc80ａ]", " ", words.decode("gb18030", "surrogateescape"))
    words = words if paired.isascii() else paired.encode("gb18030", "surrogateescape")
    declared = _DECLARATION.search(data, 0, 4096)
    return declared[0] + words if declared else words


def decode(data: bytes, encoding: str | None) -> str:
    encoding = encoding or detect_encoding(data)
    try:
        return data.decode(encoding, "tfidf-strict").removeprefix("\ufeff")
    except UnicodeError as error:
        place = f" at byte {error.start}" if isinstance(error, UnicodeDecodeError) else ""
        raise TfidfError(f"not valid {encoding}{place}; name the right encoding with --encoding") from None


def decode_stream(chunks: Iterable[bytes], encoding: str | None) -> Iterator[str]:
    """Text with "\\n" line ends, as it arrives. The first lines that are not ASCII decide the encoding."""
    line_ends = io.IncrementalNewlineDecoder(None, translate=True)

    def unified(text: str) -> str:
        _, holds_return = line_ends.getstate()
        return line_ends.decode(text) if holds_return or "\r" in text else text

    chunks = iter(chunks)
    held = b""
    for chunk in chunks:
        held += chunk
        if encoding or b"\0" in held:
            break
        other = None if held.isascii() else _NOT_ASCII.search(held)
        ascii_end = held.rfind(b"\n", 0, other.start()) + 1 if other else len(held)
        yield unified(held[:ascii_end].decode("ascii"))
        held = held[ascii_end:]
        if b"\n" in held or len(held) > limits.MB:
            break
    encoding = encoding or (detect_encoding(held) if held else "ascii")
    decoder = codecs.getincrementaldecoder(encoding)("tfidf-mark")
    try:
        yield unified(decoder.decode(held).removeprefix("\ufeff"))
        for chunk in chunks:
            yield unified(decoder.decode(chunk))
        yield line_ends.decode(decoder.decode(b"", final=True), final=True)
    except UnicodeError:
        raise TfidfError(f"not valid {encoding}; name the right encoding with --encoding") from None


def split_lines(texts: Iterable[str]) -> Iterator[str]:
    """Lines without their ends."""
    unfinished: list[str] = []
    size = count = 0
    for text in texts:
        start = 0
        while (end := text.find("\n", start)) >= 0:  # str.split is ten times as slow on long lines
            yield "".join([*unfinished, text[start:end]]) if unfinished else text[start:end]
            unfinished, size, count, start = [], 0, count + 1, end + 1
        unfinished.append(text[start:])
        size += len(text) - start
        if size > limits.TEXT_BYTES:
            error = limits.too_large(f"line {count + 1}", limits.TEXT_BYTES)
            raise TfidfError(f"{error}; reading stopped there")
    if size:
        yield "".join(unfinished)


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
