"""Writes files so that a failure leaves the old one, and reads this tool's own JSON files."""

import json
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from tfidf_cli.documents import TfidfError

FilePath = str | os.PathLike[str]


@contextmanager
def write_atomically(path: FilePath) -> Iterator[IO[bytes]]:
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            with open(path, "wb") as device:  # such as /dev/null, which must not be replaced
                yield device
            return
        target = Path(os.path.realpath(path))
        draft = target.with_name(f".tfidf-{os.urandom(6).hex()}.tmp")
        try:
            with open(draft, "xb") as file:
                if target.exists():
                    shutil.copymode(target, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
            os.replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise TfidfError(f"{path}: cannot write: {error.strerror}") from error


def read_own_json(path: FilePath, file_format: str, newest_version: int) -> dict[str, Any]:
    kind = file_format.removeprefix("tfidf-")
    try:
        content = json.loads(Path(path).read_bytes())
    except OSError as error:
        raise TfidfError(f"{path}: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise TfidfError(f"{path}: damaged, or not a {kind} file (it is not valid JSON)") from error
    if not isinstance(content, dict) or content.get("format") != file_format:
        raise TfidfError(f"{path}: not a {kind} file")
    if content.get("version") not in range(1, newest_version + 1):
        raise TfidfError(
            f"{path}: {kind} format version {content.get('version')!r} is unknown; try a newer tfidf"
        )
    return content


def own_format(path: FilePath) -> str | None:
    """The format that a JSON file of this tool declares, even if the file is cut short or reformatted."""
    declared = re.match(rb'(?s)(?:\xef\xbb\xbf)?\s*\{.*?"format"\s*:\s*"(tfidf-[a-z]+)"', read_head(path))
    return declared[1].decode() if declared else None


def read_head(path: FilePath) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read(4096)
    except OSError as error:
        raise TfidfError(f"{path}: {error.strerror}") from error
