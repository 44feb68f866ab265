"""Whether this process is the `tfidf` command, and not a program that uses the library."""

import os
import sys

is_running = False


def may_fork() -> bool:
    """A fork is safe only in our own command, and only while that has one thread."""
    threads = "/proc/self/task"
    return is_running and sys.platform == "linux" and os.path.isdir(threads) and len(os.listdir(threads)) == 1
