"""Similar documents and near copies, by name."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np

from tfidf_cli.arrays import Array
from tfidf_cli.engine.collection import Collection
from tfidf_cli.fields.labels import document_of
from tfidf_cli.readers import InputFile
from tfidf_cli.vectors.cosines import neighbours, shared_terms
from tfidf_cli.vectors.matrix import Matrix, Vectors
from tfidf_cli.vectors.near_copies import near_copies
from tfidf_cli.vectors.pruning import is_too_large, likely_neighbours

DUPLICATE_THRESHOLD = 0.9
_SHARED_TERMS = 5


@dataclass(slots=True)
class Neighbour:
    id: str
    score: float
    terms: list[str]  # the shared terms that count most
    position: int = field(repr=False)  # in the corpus; ids need not be unique
    title: str = field(default="", repr=False)
    path: str | None = field(default=None, repr=False)  # A site's generator knows the post by this.


@dataclass(slots=True)
class Similar:
    id: str
    similar: list[Neighbour]
    fields: dict[str, Any] = field(repr=False)
    path: str | None = field(default=None, repr=False)


@dataclass(slots=True)
class Copy:
    id: str
    score: float  # its highest cosine with another of its group
    fields: dict[str, Any] = field(repr=False)


def similar(
    queries: Vectors, corpus: Vectors, k: int, threads: int, itself: Array | None = None
) -> Iterator[Similar]:
    """`itself` comes from `positions_in`, where the queries are not the corpus."""
    search = likely_neighbours if is_too_large(queries.matrix, corpus.matrix) else neighbours
    start = 0
    for found in search(queries.matrix, corpus.matrix, k, threads, itself):
        block = slice(start, start := start + found.shape[0])
        shared = shared_terms(queries.matrix[block], corpus.matrix, found, _SHARED_TERMS)
        listed = [
            Neighbour(
                corpus.ids[other],
                score,
                [corpus.terms[column] for column in columns],
                other,
                corpus.titles[other],
            )
            for other, score, columns in zip(found.indices.tolist(), found.data.tolist(), shared, strict=True)
        ]
        rows = (listed[first:end] for first, end in pairwise(found.indptr.tolist()))
        yield from map(Similar, queries.ids[block], rows, queries.fields[block])


def described(
    results: Iterable[Similar], corpus: Collection, paths: Mapping[str, str], min_score: float
) -> Iterator[Similar]:
    """Drops the weak neighbours, and gives the others their paths in a site."""

    def path_of(id: str) -> str | None:
        return paths.get(document_of(id) if corpus.settings.passage_size else id)

    for result in results:
        result.path = path_of(result.id)
        result.similar = [other for other in result.similar if other.score >= min_score]
        for other in result.similar:
            other.path = path_of(other.id)
        yield result


def similar_to(rows: Sequence[int], corpus: Vectors, k: int) -> list[Neighbour]:
    """The nearest neighbours of these rows taken together, other than themselves."""
    from scipy import sparse

    query = sparse.csr_matrix(np.ones((1, len(rows)))) @ corpus.matrix[rows]
    query.data /= np.linalg.norm(query.data) or 1
    query.sort_indices()
    (found,) = similar(Vectors(query, corpus.terms, [""], [{}], [""]), corpus, k + len(rows), 1)
    own = set(rows)
    return [neighbour for neighbour in found.similar if neighbour.position not in own][:k]


def nearest(queries: Matrix, corpus: Matrix, k: int, threads: int) -> Iterator[list[tuple[int, float]]]:
    """For each query row, the corpus's k nearest rows with their cosines, best first."""
    for found in neighbours(queries, corpus, k, threads):
        for start, end in pairwise(found.indptr.tolist()):
            yield list(zip(found.indices[start:end].tolist(), found.data[start:end].tolist(), strict=True))


def positions_in(corpus: Collection, queries: Collection) -> Array:
    """Where each query is in the corpus, or -1. It must come from the same file, under any name."""
    named = {identity: name for name, identity in _files(corpus)}
    renamed = {name: named[identity] for name, identity in _files(queries) if identity in named}
    asked = [pair for batch in queries.batches() for pair in zip(batch.ids, batch.digests, strict=True)]
    positions = np.full(len(asked), -1)
    if not renamed:
        return positions
    wanted: dict[str, list[int]] = {}
    for row, (name, _) in enumerate(asked):
        # A passage, or a row without an id of its own, is named after its file.
        ends = (len(name), *(place for place, character in enumerate(name) if character in ":#"))
        file = next((name[:end] for end in ends if name[:end] in renamed), "")
        wanted.setdefault(renamed.get(file, "") + name.removeprefix(file), []).append(row)
    listed = (pair for batch in corpus.batches() for pair in zip(batch.ids, batch.digests, strict=True))
    for position, (name, digest) in enumerate(listed):
        for row in wanted.get(name, ()):
            # Rows of different files may have one id.
            if positions[row] < 0 and (asked[row][0] in renamed or asked[row][1] == digest):
                positions[row] = position
                break
    return positions


def _files(documents: Collection) -> Iterator[tuple[str, str]]:
    for file in documents.inputs.found:
        if isinstance(file, InputFile) and file.path:
            yield file.id, os.path.normcase(os.path.realpath(file.path))


def duplicates(corpus: Vectors, threshold: float, threads: int) -> list[list[Copy]]:
    groups = near_copies(corpus.matrix, threshold, threads)
    return [[Copy(corpus.ids[row], score, corpus.fields[row]) for row, score in group] for group in groups]
