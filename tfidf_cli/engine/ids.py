"""Finds documents by their ids."""

from collections.abc import Iterable, Mapping
from itertools import count, takewhile

from tfidf_cli.documents import TfidfError
from tfidf_cli.engine.settings import Settings


def by_id(ids: Iterable[str]) -> dict[str, list[int]]:
    """The positions of the documents of each id, because rows may share one."""
    positions: dict[str, list[int]] = {}
    for position, name in enumerate(ids):
        positions.setdefault(name, []).append(position)
    return positions


def positions_of(document_id: str, positions: Mapping[str, list[int]], settings: Settings) -> list[int]:
    """Those of this id, or else those of the passages of the document of this id."""
    found = positions.get(document_id, [])
    if not found and settings.passage_size:
        passages = takewhile(positions.__contains__, (f"{document_id}#{number}" for number in count(1)))
        found = sorted(position for passage in passages for position in positions[passage])
    if not found:
        raise TfidfError(f"no document has the id {document_id[:200]!r}")
    return found
