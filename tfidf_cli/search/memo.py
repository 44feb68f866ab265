"""Remembers a function's results for the words of later queries."""

from collections.abc import Callable
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


class Memo(dict[Key, Value]):
    """`memo[key]` is `make(key)`. All is forgotten once the values' sizes add up to more than `room`.

    A hit in an lru_cache reorders a linked list, which takes several times as long as the look-up.
    """

    def __init__(self, make: Callable[[Key], Value], room: int, size: Callable[[Value], int] | None = None):
        self._make, self._room, self._size, self._used = make, room, size, 0

    def __missing__(self, key: Key) -> Value:
        value = self._make(key)
        if self._used > self._room:
            self.clear()
            self._used = 0
        self._used += self._size(value) if self._size else 1
        self[key] = value
        return value
