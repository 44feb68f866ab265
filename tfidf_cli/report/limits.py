"""The bounds that keep a report small enough to open."""

from collections.abc import Sequence

MAX_DOCUMENTS = 20_000
MAX_KEYWORDS = 50
MAX_GROUPS, MAX_PERIODS = 50, 400
MAX_NAME_LENGTH = 300
# Text is measured in UTF-8 bytes, which gives Chinese and English about equal reading time.
MAX_TEXT_BYTES = 100_000
TOTAL_TEXT_BYTES = 12_000_000


def shorten_texts(texts: Sequence[str]) -> list[str]:
    """Return a prefix of each text, cutting only the longest ones, so that together they fit."""
    allowance = _allowance([len(_head(text, MAX_TEXT_BYTES)) for text in texts])
    return [_prefix(text, allowance) for text in texts]


def shorten_name(name: str) -> str:
    """Drop the middle of a very long name: both ends of a path help to identify it."""
    half = MAX_NAME_LENGTH // 2
    return name if len(name) <= MAX_NAME_LENGTH else f"{name[:half]}…{name[1 - half :]}"


def _allowance(sizes: list[int]) -> int:
    """The most bytes that one text may keep, once shorter texts have passed on what they do not need."""
    remaining = TOTAL_TEXT_BYTES
    for served, size in enumerate(sorted(sizes)):
        share = remaining // (len(sizes) - served)
        if size > share:
            return share
        remaining -= size
    return MAX_TEXT_BYTES


def _head(text: str, size: int) -> bytes:
    return text[:size].encode(errors="replace")[:size]


def _prefix(text: str, size: int) -> str:
    return text[: len(_head(text, size).decode(errors="ignore"))]
