"""How often, how early and how fully each document mentions each tag."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain

import numpy as np
from scipy import sparse

from tfidf_cli.analysis.batch import Batch
from tfidf_cli.analysis.mentions import OTHER, PUNCTUATION, TermFinder, units_of
from tfidf_cli.arrays import Array, Booleans, bounds_of, owners, tallied
from tfidf_cli.documents import HAN
from tfidf_cli.tagging.texts import Texts
from tfidf_cli.vectors.matrix import Matrix

_HAN = re.compile(f"[{HAN}]")
TokenTest = Callable[[Batch], Booleans]

# `depth` is the token of the first mention in the body, from 1, or 0; `start` and `end` are its offsets.
MENTION = np.dtype([("count", "u4"), ("in_title", "?"), ("depth", "u4"), ("start", "u4"), ("end", "u4")])


def earliness(mentions: Array) -> Array:
    """1 for a mention that opens the body, falling towards 0 for a late one."""
    return (mentions["depth"] > 0) / (1 + np.log1p(mentions["depth"] / 10))


class Mentions:
    """Tags with the same units, such as "cookie" and "cookies", share a pattern."""

    def __init__(self, texts: Texts, names: Sequence[str], counts_token: TokenTest | None = None) -> None:
        """With `counts_token`, a mention counts only if it is whole tokens, of which the first or
        last counts.
        """
        finder = TermFinder(names, ignores_case=True)
        units, patterns = finder.units, finder.patterns
        self.pattern = finder.pattern_of  # of each tag
        self.words = np.array([len(units_of(name)) - len(_HAN.findall(name)) / 2 for name in names])

        found, rows, counts, titles = zip(*texts.each(partial(_of_batch, finder, counts_token)), strict=True)
        # documents x patterns; a cell is its row in `rows`, whose first row stands for no mention.
        self._places = sparse.vstack(found, "csr")
        self._places.data = np.arange(1, self._places.nnz + 1, dtype=np.int32)
        self.rows = np.concatenate((np.zeros(1, MENTION), *rows))
        self.df = self._places.getnnz(axis=0)[self.pattern]

        self._unit_counts, self._title_units = sparse.vstack(counts, "csr"), sparse.vstack(titles, "csr")
        idf = np.log((len(texts) + 1) / (self._unit_counts.getnnz(axis=0) + 0.5))
        distinct = [sorted(set(pattern) - {PUNCTUATION}) for pattern in patterns]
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


def _of_batch(
    finder: TermFinder, counts_token: TokenTest | None, batch: Batch
) -> tuple[Matrix, Array, Matrix, Matrix]:
    stream = units, tokens, documents = finder.units_in(batch)
    depths = (
        tokens - (batch.tokens.bounds[:-1] + batch.documents.title_tokens)[documents] + 1
    )  # 0 or less in a title
    patterns, firsts, lasts = finder.find(stream)
    if counts_token:
        counts_unit = counts_token(batch)[tokens]
        is_edge = np.diff(tokens, prepend=-1, append=-1) != 0
        kept = (counts_unit[firsts] | counts_unit[lasts]) & is_edge[firsts] & is_edge[lasts + 1]
        patterns, firsts, lasts = patterns[kept], firsts[kept], lasts[kept]
    used = np.flatnonzero(units > OTHER)

    in_title, cells = depths[firsts] <= 0, documents[firsts] * len(finder.patterns) + patterns
    order = np.lexsort((firsts, in_title, cells))
    cells, starts, counts = np.unique(cells[order], return_index=True, return_counts=True)
    first, last = firsts[order[starts]], lasts[order[starts]]
    rows = np.zeros(len(cells), MENTION)
    rows["count"], rows["in_title"] = counts, in_title[order[starts + counts - 1]]
    rows["depth"] = depths[first].clip(0)
    rows["start"], rows["end"] = batch.offsets(tokens[first], tokens[last] - tokens[first] + 1)

    def counted(rows: Array, columns: Array, width: int) -> Matrix:
        cells, counts = tallied(rows * width + columns)  # SciPy would sort each row, which is slower
        bounds = cells.searchsorted(np.arange(len(batch) + 1) * width)
        return sparse.csr_matrix((counts.astype(np.float32), cells % width, bounds), (len(batch), width))

    titles = used[depths[used] <= 0]
    return (
        counted(documents[first], patterns[order[starts]], len(finder.patterns)),
        rows,
        counted(documents[used], units[used], len(finder.units)),
        counted(documents[titles], units[titles], len(finder.units)).sign(),
    )
