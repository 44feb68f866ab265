"""What a search returns."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any

from tfidf_cli.search.scoring import Match

# From a document's number and id, and an attribute's name: that attribute, and others that are made with it.
Read = Callable[[int, str, str], dict[str, Any]]


class _Lazy:
    __slots__ = ("_source",)
    _source: tuple[Read, int, str]

    if not TYPE_CHECKING:  # or a misspelt attribute would pass the type checker

        def __getattr__(self, name: str) -> Any:
            if name not in self.__dataclass_fields__:
                raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
            read, document, id = self._source
            for each, value in read(document, id, name).items():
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
    # The next three say where the passage lies, or in a whole document, where the snippet does.
    heading: list[str] = field(repr=False, default_factory=list)
    lines: list[int] | None = field(repr=False, default=None)
    page: int | None = field(repr=False, default=None)
    document: str = field(repr=False, default="")  # A passage is from the document of this id.
    text: str | None = field(repr=False, default=None)  # Only a passage has this.

    def __reduce__(self) -> tuple[Any, ...]:
        return Hit, tuple(getattr(self, each.name) for each in fields(self))


def lazy_hits(documents: list[int], ids: list[str], scores: list[float], read: Read) -> list[Hit]:
    hits = []
    for document, id, score in zip(documents, ids, scores, strict=True):
        hit = Hit.__new__(Hit)
        hit.id, hit.score = id, score
        hit._source = read, document, id  # type: ignore[misc]  # mypy misses an inherited slot
        hits.append(hit)
    return hits


class Hits(list[Hit]):
    """Best first."""

    def __init__(
        self, hits: Iterable[Hit] = (), notes: Iterable[str] = (), unknown_ids: Iterable[str] = ()
    ) -> None:
        super().__init__(hits)
        self.notes = list(notes)  # where the query was not taken as it was written
        self.unknown_ids = list(unknown_ids)  # among the hits to fuse with
