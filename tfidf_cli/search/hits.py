"""What a search returns."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any

from tfidf_cli.search.scoring import Match

# Given the name of an attribute and the hit's id: that attribute, and others that are made with it.
Read = Callable[[str, str], dict[str, Any]]


class _Lazy:
    __slots__ = ("_read",)
    _read: Read

    if not TYPE_CHECKING:  # or a misspelt attribute would pass the type checker

        def __getattr__(self, name: str) -> Any:
            if name not in self.__dataclass_fields__:
                raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
            for each, value in self._read(name, self.id).items():
                try:
                    object.__getattribute__(self, each)
                except AttributeError:
                    setattr(self, each, value)
            return object.__getattribute__(self, name)


@dataclass(slots=True)
class Hit(_Lazy):
    """All but `id` and `score` are made when they are first read, compared or pickled."""

    id: str
    score: float
    title: str
    snippet: str
    highlights: list[tuple[int, int]] = field(repr=False)  # in the snippet
    explain: list[Match] = field(repr=False)
    fields: dict[str, Any] = field(repr=False)

    @classmethod
    def lazy(cls, id: str, score: float, read: Read) -> "Hit":
        hit = cls.__new__(cls)
        hit.id, hit.score, hit._read = id, score, read
        return hit

    def __reduce__(self) -> tuple[Any, ...]:
        return Hit, tuple(getattr(self, each.name) for each in fields(self))


class Hits(list[Hit]):
    """Best first."""

    def __init__(
        self, hits: Iterable[Hit] = (), notes: Iterable[str] = (), unknown_ids: Iterable[str] = ()
    ) -> None:
        super().__init__(hits)
        self.notes = list(notes)  # where the query was not taken as it was written
        self.unknown_ids = list(unknown_ids)  # among the hits to fuse with
