"""Text as arrays of code points, so that NumPy can work on many words without a Python string for each."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from tfidf_cli.arrays import Booleans, CodePoints, Indices, Integers, bounds_of, ranges, sizes_of


def code_points(text: str) -> CodePoints:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def text_of(points: CodePoints) -> str:
    return points.tobytes().decode("utf-32-le", "surrogatepass")


def in_ranges(points: CodePoints, script: str) -> Booleans:
    """Whether each character lies in one of these ranges, which are written as in a pattern: "a-zа-я"."""
    found = np.zeros(len(points), bool)
    for lowest, highest in zip(script[::3], script[2::3], strict=True):
        found |= (points >= ord(lowest)) & (points <= ord(highest))
    return found


class CharacterSet:
    """Some characters that can be looked for in a whole array at once."""

    def __init__(self, characters: str) -> None:
        points = code_points(characters)
        # The last entry is false, and stands for every higher code point.
        self._is_member = np.zeros(int(points.max()) + 2, bool)
        self._is_member[points] = True

    def has(self, points: CodePoints) -> Booleans:
        return self._is_member.take(points, mode="clip")

    def __contains__(self, character: str) -> bool:
        return bool(self._is_member.take(ord(character), mode="clip"))


@dataclass(slots=True)
class Strings:
    """A list of strings. String n is `points[bounds[n] : bounds[n + 1]]`."""

    points: CodePoints
    bounds: Indices

    @classmethod
    def of(cls, strings: Sequence[str]) -> "Strings":
        lengths = np.fromiter(map(len, strings), np.intp, len(strings))
        return cls(code_points("".join(strings)), bounds_of(lengths))

    @classmethod
    def of_spans(cls, points: CodePoints, starts: Indices, lengths: Integers) -> "Strings":
        return cls(points.take(ranges(starts, lengths)), bounds_of(lengths))

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __add__(self, more: "Strings") -> "Strings":
        bounds = np.concatenate((self.bounds, more.bounds[1:] + self.bounds[-1]))
        return Strings(np.concatenate((self.points, more.points)), bounds)

    @property
    def lengths(self) -> Integers:
        return sizes_of(self.bounds)

    def take(self, rows: Indices) -> "Strings":
        starts = self.bounds[rows]
        return Strings.of_spans(self.points, starts, self.bounds[rows + 1] - starts)

    def initials(self, rows: Indices) -> CodePoints:
        """The first character of each of these strings."""
        return self.points[self.bounds[rows]]

    def joined(self, sizes: Integers) -> "Strings":
        """One string for each group of neighbours, where the groups have these sizes."""
        return Strings(self.points, self.bounds[bounds_of(sizes)])

    def tolist(self) -> list[str]:
        text = text_of(self.points)
        return [text[start:end] for start, end in pairwise(self.bounds.tolist())]
