"""Finds where documents mention tags.

Both are read as units: stemmed words, and single Chinese characters. So a mention is found in any
case, inflection and script, and however the segmenter cut the sentence.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, repeat

import numpy as np
from scipy import sparse

from tfidf_cli.analysis.records import Batch
from tfidf_cli.arrays import Array, bounds_of, find, find_hashes, owners, ranges, tallied
from tfidf_cli.documents import HAN
from tfidf_cli.engine.tasks import Chunk
from tfidf_cli.tagging.texts import Texts
from tfidf_cli.vectors.matrix import Matrix

_UNIT = re.compile(f"[{HAN}]|[^ \n{HAN}]+|\n")
_HAN = re.compile(f"[{HAN}]")
_PUNCTUATION, _OTHER = 0, 1  # the numbers of any punctuation, and of a word that is in no tag
_LONGEST = 30  # units; a longer tag is a sentence, and is found by its beginning

# `depth` is the token of the first mention in the body, from 1, or 0; `start` and `end` are its offsets.
MENTION = np.dtype([("count", "u4"), ("in_title", "?"), ("depth", "u4"), ("start", "u4"), ("end", "u4")])


def earliness(mentions: Array) -> Array:
    """1 for a mention that opens the body, falling towards 0 for a late one."""
    return (mentions["depth"] > 0) / (1 + np.log1p(mentions["depth"] / 10))


def _units_of(name: str) -> tuple[str, ...]:
    """Punctuation is the empty string."""
    return tuple(unit if any(map(str.isalnum, unit)) else "" for unit in _UNIT.findall(name.lower()))


@dataclass(frozen=True)
class _Trie:
    """Node n + 1 is reached by the edge `edges[n]`, which is its parent x len(units) + a unit."""

    units: dict[str, int]
    edges: Array
    pattern: Array  # for each node, the pattern that ends there, or -1
    patterns: int


class Mentions:
    """Tags with the same units, such as "cookie" and "cookies", share a pattern."""

    def __init__(self, texts: Texts, names: Sequence[str]) -> None:
        units = {"": _PUNCTUATION, " ": _OTHER}
        patterns: dict[tuple[int, ...], int] = {}
        numbers = []
        for name in names:
            own = "\n".join(_units_of(name)[:_LONGEST]).strip("\n")
            pattern = tuple(units.setdefault(unit, len(units)) for unit in own.split("\n")) if own else ()
            numbers.append(patterns.setdefault(pattern, len(patterns)))
        self.pattern = np.array(numbers, int)  # of each tag
        self.words = np.array([len(_units_of(name)) - len(_HAN.findall(name)) / 2 for name in names])

        found, rows, counts, titles = zip(
            *texts.each(partial(_of_chunk, _trie(units, list(patterns)))), strict=True
        )
        # documents x patterns; a cell is its row in `rows`, whose first row stands for no mention.
        self._places = sparse.vstack(found, "csr")
        self._places.data = np.arange(1, self._places.nnz + 1, dtype=np.int32)
        self.rows = np.concatenate((np.zeros(1, MENTION), *rows))
        self.df = self._places.getnnz(axis=0)[self.pattern]

        self._unit_counts, self._title_units = sparse.vstack(counts, "csr"), sparse.vstack(titles, "csr")
        idf = np.log((len(texts) + 1) / (self._unit_counts.getnnz(axis=0) + 0.5))
        distinct = [sorted(set(pattern) - {_PUNCTUATION}) for pattern in patterns]
        columns, bounds = np.array([*chain(*distinct)], int), bounds_of(list(map(len, distinct)))
        shares = idf[columns] / np.bincount(owners(bounds), idf[columns])[owners(bounds)]
        by_pattern = sparse.csr_matrix(
            (shares.astype(np.float32), columns, bounds), (len(patterns), len(units))
        )
        self._unit_shares = by_pattern[self.pattern].T.tocsr()  # units x tags

    def places(self, documents: Array) -> Matrix:
        """documents x tags: where in `rows` each mention is."""
        return self._places[documents][:, self.pattern]

    def parts(self, documents: Array) -> tuple[Array, Array]:
        """documents x tags, twice: how much of a tag's name is somewhere in the text, and in the title."""
        counts = self._unit_counts[documents]
        counts.data /= counts.data + 2
        return (counts @ self._unit_shares).toarray(), (
            self._title_units[documents] @ self._unit_shares
        ).toarray()


def _trie(units: dict[str, int], patterns: Sequence[tuple[int, ...]]) -> _Trie:
    nodes: dict[tuple[int, ...], int] = {(): 0}
    edges = []
    # Shorter prefixes first and each length in order, so that the edges come out sorted.
    prefixes = {pattern[:size] for pattern in patterns for size in range(1, len(pattern) + 1)}
    for prefix in sorted(prefixes, key=lambda prefix: (len(prefix), prefix)):
        nodes[prefix] = len(nodes)
        edges.append(nodes[prefix[:-1]] * len(units) + prefix[-1])
    ending = np.full(len(nodes), -1)
    ending[[nodes[pattern] for pattern in patterns]] = np.arange(len(patterns))
    return _Trie(units, np.array(edges, np.int64), ending, len(patterns))


def _unit_stream(batch: Batch, units: dict[str, int]) -> tuple[Array, Array]:
    """The number of each unit in the batch, and its token."""
    _, firsts, distinct = np.unique(batch.words["key"], return_index=True, return_inverse=True)
    # A line for each distinct word, and one for punctuation.
    spelt = _UNIT.findall("\n".join([*batch.names_of(firsts), ".", ""]).lower())
    known = units | {".": _PUNCTUATION, "\n": -1}
    numbers = np.fromiter(map(known.get, spelt, repeat(_OTHER)), np.int32, len(spelt))
    ends = np.flatnonzero(numbers < 0)
    numbers, bounds = numbers[numbers >= 0], np.append(0, ends - np.arange(len(ends)))
    words = np.append(distinct, len(firsts))[batch.token_words]  # -1, for punctuation, takes the last
    sizes = np.diff(bounds)[words]
    return numbers[ranges(bounds[words], sizes)], np.repeat(np.arange(len(words)), sizes)


def _of_chunk(trie: _Trie, chunk: Chunk, batch: Batch) -> tuple[Matrix, Array, Matrix, Matrix]:
    units, tokens = _unit_stream(batch, trie.units)
    documents = batch.tokens.document[tokens].astype(np.int64)
    depths = tokens - (batch.tokens.bounds[:-1] + batch.header["body"])[documents] + 1  # 0 or less in a title

    used = firsts = lasts = np.flatnonzero(units > _OTHER)
    nodes, hits = (find(trie.edges, np.arange(len(trie.units))) + 1)[units[used]], [np.zeros((3, 0), int)]
    goes_on = np.append(documents[1:] == documents[:-1], False)
    while len(firsts):
        ends = np.flatnonzero((nodes > 0) & (trie.pattern[nodes] >= 0))
        hits.append(np.array((trie.pattern[nodes[ends]], firsts[ends], lasts[ends])))
        going = np.flatnonzero((nodes > 0) & goes_on[lasts])
        firsts, lasts = firsts[going], lasts[going] + 1
        nodes = find_hashes(trie.edges, nodes[going] * len(trie.units) + units[lasts]) + 1
    patterns, firsts, lasts = np.hstack(hits)

    in_title, cells = depths[firsts] <= 0, documents[firsts] * trie.patterns + patterns
    order = np.lexsort((firsts, in_title, cells))
    cells, starts, counts = np.unique(cells[order], return_index=True, return_counts=True)
    first, last = firsts[order[starts]], lasts[order[starts]]
    rows = np.zeros(len(cells), MENTION)
    rows["count"], rows["in_title"] = counts, in_title[order[starts + counts - 1]]
    rows["depth"] = depths[first].clip(0)
    rows["start"], rows["end"] = batch.spans(tokens[first], tokens[last] - tokens[first] + 1)

    def counted(rows: Array, columns: Array, width: int) -> Matrix:
        cells, counts = tallied(rows * width + columns)  # SciPy would sort each row, which is slower
        bounds = cells.searchsorted(np.arange(len(batch) + 1) * width)
        return sparse.csr_matrix((counts.astype(np.float32), cells % width, bounds), (len(batch), width))

    titles = used[depths[used] <= 0]
    return (
        counted(documents[first], patterns[order[starts]], trie.patterns),
        rows,
        counted(documents[used], units[used], len(trie.units)),
        counted(documents[titles], units[titles], len(trie.units)).sign(),
    )
