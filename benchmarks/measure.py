"""Times a whole process. Memory and processor time are those of it and its children together.

Memory is the proportional set size, in which a page that several processes share is counted once.
"""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

import psutil

TFIDF = [sys.executable, "-m", "tfidf_cli"]
_SAMPLE_SECONDS = 0.1


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    processor_seconds: float  # user and system, of all the processes
    parent_share: float  # of those


def measure(command: list[str | Path], cache: Path, stdin: bytes = b"", folder: Path | None = None) -> Cost:
    environment = os.environ | {"TFIDF_CACHE_DIR": str(cache)}
    peak, done = 0, threading.Event()

    def watch(process: psutil.Process) -> None:
        nonlocal peak
        while not done.wait(_SAMPLE_SECONDS):
            with suppress(psutil.Error):
                family = (process, *process.children(recursive=True))
                peak = max(peak, sum(each.memory_full_info().pss for each in family))

    with TemporaryFile() as given, TemporaryFile() as errors:
        given.write(stdin)
        given.seek(0)
        started = time.perf_counter()
        process = psutil.Popen(
            command, stdin=given, stdout=subprocess.DEVNULL, stderr=errors, env=environment, cwd=folder
        )
        threading.Thread(target=watch, args=(process,), daemon=True).start()
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)  # its times can be read until it is reaped
        seconds, times = time.perf_counter() - started, process.cpu_times()
        done.set()
        if process.wait():
            errors.seek(0)
            sys.exit(f"{command} failed: {errors.read().decode(errors='replace')}")
    own = times.user + times.system
    total = own + times.children_user + times.children_system
    return Cost(seconds, peak / 1e6, total, own / total)


def size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.glob("*"))
