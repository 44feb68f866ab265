"""Times a whole process, and takes the peak memory of it and its children together."""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

TFIDF = [sys.executable, "-m", "tfidf_cli"]
_SAMPLE_SECONDS = 0.1


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def measure(command: list[str | Path], cache: Path, stdin: bytes = b"") -> Cost:
    environment = os.environ | {"TFIDF_CACHE_DIR": str(cache)}
    peak, done = 0, threading.Event()

    def watch(process: psutil.Process) -> None:
        nonlocal peak
        while not done.wait(_SAMPLE_SECONDS):
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children(True))))

    started = time.perf_counter()
    process = psutil.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, env=environment
    )
    threading.Thread(target=watch, args=(process,), daemon=True).start()
    errors = process.communicate(stdin)[1]
    seconds = time.perf_counter() - started
    done.set()
    if process.returncode:
        sys.exit(f"{command} failed: {errors.decode(errors='replace')}")
    return Cost(seconds, peak / 1e6)
