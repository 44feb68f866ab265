"""The zip container of office files, checked before a library unpacks it."""

import copy
import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from tfidf_cli.documents import TfidfError
from tfidf_cli.readers import limits

ENCRYPTED = "encrypted; save a copy without the password"


@contextmanager
def library_errors(kind: str) -> Iterator[None]:
    """Inside this, whatever a library raises becomes one clear error."""
    try:
        yield
    except (TfidfError, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException:  # a panic in Rust is not an Exception
        raise TfidfError(f"corrupt, or not {kind}") from None


@contextmanager
def office_file(data: bytes, kind: str) -> Iterator[zipfile.ZipFile]:
    with library_errors(kind), zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.UNPACKED_BYTES:
            raise limits.too_large("the unpacked file", limits.UNPACKED_BYTES)
        yield archive


def unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    """A member in chunks. One that is longer than it claims, as a zip bomb can be, is corrupt."""
    unbounded = copy.copy(member)
    unbounded.file_size += 2 * limits.MB
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile
    size = 0
    with archive.open(unbounded) as file:
        while chunk := file.read(limits.MB):
            size += len(chunk)
            if size > member.file_size:
                raise zipfile.BadZipFile
            yield chunk
