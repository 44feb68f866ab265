"""The containers of office files, zip and the older OLE, checked before a library unpacks them."""

import copy
import io
import posixpath
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from tfidf_cli.documents import TfidfError
from tfidf_cli.readers import limits

if TYPE_CHECKING:
    from olefile import OleFileIO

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


def links_of(part: str) -> str:
    """The name of the part that lists what an Office Open XML part links to."""
    folder, file = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{file}.rels")


def linked_part(part: str, target: str) -> str:
    """The name, in lower case, of the part that a link from `part` leads to."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(part), target)).lstrip("/").lower()


def read_stream(container: "OleFileIO", name: str, file_size: int) -> bytes:
    """A stream that claims to be longer than its file is corrupt, and reading it could fill memory."""
    if container.get_size(name) > file_size:
        raise ValueError("the stream is longer than its file")
    return container.openstream(name).read()
