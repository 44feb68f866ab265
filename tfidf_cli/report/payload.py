"""Themes and entries as the compact JSON that assets/corpus.js reads."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import Any

from tfidf_cli.report.content import Bar, Entry, Mark
from tfidf_cli.report.limits import MAX_KEYWORDS, shorten_name, shorten_texts

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


def build_payload(themes: Sequence[Bar], entries: Sequence[Entry], total: int) -> dict[str, Any]:
    # JavaScript cannot hold a 64-bit key exactly, so keys are numbered as they are met.
    numbers: dict[int, int] = defaultdict(count().__next__)
    texts = shorten_texts([entry.text for entry in entries])
    return {
        "total": total,
        "keywordLimit": MAX_KEYWORDS if any(len(e.keywords) > MAX_KEYWORDS for e in entries) else None,
        "themes": [
            [numbers[theme.key], shorten_name(theme.term), _rounded(theme.score), int(theme.documents)]
            for theme in themes
        ],
        "documents": [
            _document(entry, text, numbers, len(entries)) for entry, text in zip(entries, texts, strict=True)
        ],
    }


def _document(entry: Entry, text: str, numbers: dict[int, int], listed: int) -> list[Any]:
    astral = [match.start() for match in _ASTRAL.finditer(text)]
    keywords = [
        [
            numbers[mark.key],
            shorten_name(mark.term),
            _rounded(mark.score),
            int(mark.count),
            _utf16_offsets(mark, len(text), astral),
        ]
        for mark in entry.keywords[:MAX_KEYWORDS]
    ]
    return [
        shorten_name(entry.id),
        shorten_name(entry.title),
        entry.language,
        text,
        len(entry.text) - len(text),
        keywords,
        [numbers[key] for key in entry.themes],
        [[int(position), _rounded(cosine)] for position, cosine in entry.similar if 0 <= position < listed],
    ]


def _utf16_offsets(mark: Mark, length: int, astral: list[int]) -> list[int]:
    """Starts and ends in turn, as JavaScript counts: two units for a character such as 𠮷 or an emoji."""
    return [
        int(offset) + bisect_left(astral, offset)
        for start, end in mark.offsets
        if start < end <= length
        for offset in (start, end)
    ]


def _rounded(score: float) -> float:
    return float(f"{score:.3g}")
