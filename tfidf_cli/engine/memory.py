"""Memory settings for a process that is ours: the command, or a worker. A caller's is left alone."""

import gc

_LARGE_BLOCK = 30_000_000  # bytes, just under the most that glibc adapts to


def suit_batches() -> None:
    gc.set_threshold(100_000)  # the work makes millions of objects and no cycles
    # Once glibc has freed a block this large, it keeps smaller ones for reuse (see M_MMAP_THRESHOLD in
    # mallopt(3)), where it would give each batch's arrays back to the system and fault them in again.
    bytes(_LARGE_BLOCK)
