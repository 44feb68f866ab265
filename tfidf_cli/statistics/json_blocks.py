"""Parses a statistics file piece by piece. As one JSON value, it would take ten times its size in memory."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

_OPENING = re.compile(rb'\n"(?:words|phrases)": (\{)\n')
_SLICE_BYTES = 200_000


@dataclass(frozen=True)
class Block:
    """The unparsed lines of an object that has one term a line."""

    data: bytes
    start: int
    end: int

    def slices(self) -> Iterator[dict[str, Any]]:
        start = self.start
        while start < self.end:
            cut = self.data.find(b",\n", start + _SLICE_BYTES, self.end)
            end = self.end if cut < 0 else cut
            yield json.loads(b"{%s}" % self.data[start:end])
            start = end + 1


def outline(data: bytes) -> dict[str, Any]:
    """The file's content, with a Block for each part's words and phrases.

    Where another program has laid the file out anew, there are no Blocks, or parsing raises ValueError.
    """
    pieces, blocks, done = [], [], 0
    while opening := _OPENING.search(data, done):
        end = data.index(b"\n}", opening.end(1))
        pieces.append(data[done : opening.start(1)])
        blocks.append(Block(data, opening.end(1), end))
        done = end + 2
    if not blocks:
        return json.loads(data)
    # NaN holds each block's place, because the parser asks what to put there.
    waiting = iter(blocks)
    return json.loads(b"NaN".join([*pieces, data[done:]]), parse_constant=lambda _: next(waiting, None))
