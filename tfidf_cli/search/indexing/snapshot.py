"""Tells whether input files have changed, without reading them all."""

import hashlib
import os
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tfidf_cli.readers import InputFile

_CLOCK_TICK_NS = 2_000_000_000  # the coarsest of common file systems


@dataclass
class Snapshot:
    """The state of the input files, taken before they are read."""

    signature: str
    recent: list[str]  # files so new that another edit might leave their times as they are

    @classmethod
    def of(cls, found: Sequence[object], settings: object) -> "Snapshot":
        signature, recent = hashlib.sha256(ascii(settings).encode()), []
        # Windows reports the time of creation as ctime.
        settled = time.time_ns() - _CLOCK_TICK_NS if os.name == "posix" else 0
        for file in found:
            state: object = file
            if isinstance(file, InputFile) and file.path:
                try:
                    status = os.stat(file.path)
                except OSError:
                    continue
                state = file.id, status.st_size, status.st_ino, status.st_mtime_ns, status.st_ctime_ns
                if status.st_ctime_ns > settled:
                    recent.append(file.path)
            signature.update(ascii(state).encode())
        return cls(signature.hexdigest()[:32], recent)


def content_hash(paths: Iterable[str]) -> str:
    digest = hashlib.sha256()
    for path in paths:
        try:
            with open(path, "rb", buffering=0) as file:
                while piece := file.read(1 << 16):
                    digest.update(piece)
        except OSError:
            digest.update(b"unreadable")
        digest.update(b"\0")
    return digest.hexdigest()
