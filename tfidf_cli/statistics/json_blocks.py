"""Parses a statistics file piece by piece. As one JSON value, it would take ten times its size in memory."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

_FIRST_LINE = b'{"format": "tfidf-statistics",\n'
_OPENING = re.compile(rb'\n"(?:words|phrases)": (\{)\n')
_SLICE_BYTES = 200_000


@dataclass(frozen=True)
class Block:
    """A block is the unparsed lines of a JSON object that has one term on each line."""

    data: bytes
    start: int
    end: int

    def slices(self) -> Iterator[dict[str, Any]]:
        start = self.start
        while start < self.end:
            cut = self.data.find(b",\n", start + _SLICE_BYTES, self.end)
            end = self.end if cut < 0 else cut
            try:
                terms = json.loads(b"{%s}" % self.data[start:end])
            except ValueError:  # An editor may have spread one term over several lines.
                terms, end = json.loads(b"{%s}" % self.data[start : self.end]), self.end
            yield terms
            start = end + 1


def outline(data: bytes) -> Any:
    """Returns the file's JSON value, with a Block in place of each part's words and phrases.

    If another program has reformatted the file, it is parsed whole and there are no Blocks.
    """
    if data.startswith(_FIRST_LINE):
        with suppress(ValueError):
            return _with_blocks(data)
    return json.loads(data)


def _with_blocks(data: bytes) -> Any:
    pieces, blocks, done = [], [], 0
    while opening := _OPENING.search(data, done):
        end = data.index(b"\n}", opening.end(1))
        pieces.append(data[done : opening.start(1)])
        blocks.append(Block(data, opening.end(1), end))
        done = end + 2
    # NaN stands in for each block, because the parser calls `parse_constant` to ask what a NaN becomes.
    waiting = iter(blocks)
    return json.loads(b"NaN".join([*pieces, data[done:]]), parse_constant=lambda _: next(waiting, None))
