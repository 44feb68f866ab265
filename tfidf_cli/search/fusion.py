"""Another engine's hits, as scores that can be blended with ours."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from numbers import Integral
from typing import Any

import numpy as np

from tfidf_cli.arrays import Array
from tfidf_cli.documents import TfidfError
from tfidf_cli.search.hits import Hit

FUSE_WEIGHT = 0.25
FUSED = "(fused)"  # its name in an explanation
_MOST_NAMED = 5  # ids, in a note
# An id may have spaces, because it is often a file's name.
_TREC_LINE = re.compile(
    r"(?P<query>\S++)\s++\S++\s++(?P<id>\S.*?)(?<=\S)\s++\d++\s++(?P<score>[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?)\s++\S++"
)
# Scores by id; or hits, each of which is (id, score), {"id": ..., "score": ...}, a Hit, or only an id.
OtherHits = Mapping[Any, float] | Iterable[Any]


def scores_by_id(hits: OtherHits) -> dict[str, float]:
    """Higher is better. Hits without scores are taken as best first, and an id's best hit counts."""
    if isinstance(hits, str | bytes) or not isinstance(hits, Iterable):
        raise TfidfError("the hits to fuse with must be a list of hits, or a mapping from id to score")
    pairs = list(hits.items() if isinstance(hits, Mapping) else map(_id_and_score, hits))
    by_rank = all(score is None for _, score in pairs)
    scores: dict[str, float] = {}
    for rank, (given_id, score) in enumerate(pairs):
        if not isinstance(given_id, str | Integral):
            raise TfidfError(f"hit {rank + 1} to fuse with needs an id that is text or a whole number")
        try:
            value = -float(rank) if by_rank else float(score)
        except (TypeError, ValueError, OverflowError):
            value = math.nan
        if not math.isfinite(value):
            raise TfidfError(f"the score of {str(given_id)!r} must be a finite number, not {score!r}")
        scores[str(given_id)] = max(value, scores.get(str(given_id), value))
    return scores


def _id_and_score(hit: Any) -> tuple[Any, Any]:
    if isinstance(hit, Mapping):
        return hit.get("id"), hit.get("score")
    if isinstance(hit, Hit):
        return hit.id, hit.score
    return (hit[0], hit[1]) if isinstance(hit, tuple | list) and len(hit) == 2 else (hit, None)


def scaled(scores: Array) -> Array:
    """Min-max scaling (Lee 1997), but from one average step below the last hit, which so stays above 0."""
    halves = scores / 2  # whose differences cannot overflow
    spread = np.ptp(halves) if len(scores) else 0
    if not spread:
        return np.ones(len(scores))
    return ((halves - halves.min()) / spread * (len(scores) - 1) + 1) / len(scores)


class HitsFile:
    """The hits of several queries, and what in them does not fit the queries or the corpus."""

    def __init__(self, text: str, name: str, by_query_id: bool) -> None:
        is_json = text.lstrip()[:1] in "[{"
        self._name, self._scores = name, (_scores_by_query if is_json else _scores_in_trec_run)(text, name)
        if not by_query_id:
            if len(self._scores) > 1:
                raise TfidfError(
                    f"{name} has hits for {len(self._scores):,} queries; give those with --queries"
                )
            self._scores = dict(zip(["1"], self._scores.values(), strict=False))  # a lone query's id
        self._asked: dict[str, None] = {}
        self.unknown_ids: dict[str, None] = {}

    def of(self, query_id: str) -> dict[str, float] | None:
        self._asked[query_id] = None
        return self._scores.get(query_id)

    def notes(self) -> Iterator[str]:
        for what, ids in (
            ("ids that are not in the corpus were left out", list(self.unknown_ids)),
            ("queries that it lacks were not fused", [q for q in self._asked if q not in self._scores]),
            ("queries that were not asked were left out", [q for q in self._scores if q not in self._asked]),
        ):
            if ids:
                more = f" and {len(ids) - _MOST_NAMED:,} more" * (len(ids) > _MOST_NAMED)
                yield f"{self._name}: {what}: {', '.join(ids[:_MOST_NAMED])}{more}"


def _scores_by_query(text: str, name: str) -> dict[str, dict[str, float]]:
    """Each query's scores, from what `tfidf search` writes as JSONL or JSON."""
    found: dict[str, dict[str, float]] = {}
    is_array = text.lstrip().startswith("[")
    for number, line in enumerate([text] if is_array else text.split("\n"), 1):
        place = name if is_array else f"{name}:{number}"
        try:
            records = json.loads(line) if is_array else [json.loads(line)] if line.strip() else []
        except (ValueError, RecursionError):
            raise TfidfError(
                f"{place}: not valid JSON; --fuse takes what search writes with -f jsonl"
            ) from None
        for record in records:
            if not isinstance(record, dict) or not isinstance(record.get("hits"), list):
                raise TfidfError(
                    f'{place}: expected {{"query_id": ..., "hits": [{{"id": ..., "score": ...}}]}}'
                )
            query_id = str(record.get("query_id", len(found) + 1))
            if query_id in found:
                raise TfidfError(f"{place}: query {query_id!r} has hits twice")
            try:
                found[query_id] = scores_by_id(record["hits"])
            except TfidfError as error:
                raise TfidfError(f"{place}: {error}") from None
    return found


def _scores_in_trec_run(text: str, name: str) -> dict[str, dict[str, float]]:
    """Each line has a query's id, Q0, a document's id, its rank, its score and the run's name.

    The rank is not used, as trec_eval does not use it.
    """
    found: dict[str, dict[str, float]] = {}
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        if not (hit := _TREC_LINE.fullmatch(line.strip())):
            raise TfidfError(
                f"{name}:{number}: not valid JSON or a TREC run; "
                "--fuse takes what search writes with -f jsonl, or lines such as '1 Q0 doc.txt 1 0.83 run'"
            )
        scores, score = found.setdefault(hit["query"], {}), float(hit["score"])
        scores[hit["id"]] = max(score, scores.get(hit["id"], score))
    return found
