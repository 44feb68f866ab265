"""How much of the exact result `similar` and `duplicates` find among very many documents.

tfidf vectors CORPUS.jsonl -o vectors.npz
python benchmarks/recall.py vectors.npz
"""

import math
import sys

import numpy as np
from scipy import sparse

from tfidf_cli.vectors import near_copies, pruning
from tfidf_cli.vectors.cosines import ROUNDING, neighbours
from tfidf_cli.vectors.matrix import Matrix

QUERIES, NEIGHBOURS, THRESHOLD, THREADS = 2000, 10, 0.9, 2


def of_similar(matrix: Matrix) -> float:
    """A neighbour counts if it is as close as the last of the exact list, since many tie."""
    rows = np.sort(np.random.default_rng(1).choice(matrix.shape[0], QUERIES, replace=False))
    exact, likely = (
        sparse.vstack(list(search(matrix[rows], matrix, NEIGHBOURS, THREADS, rows)), "csr")
        for search in (neighbours, pruning.likely_neighbours)
    )
    pairs = zip(exact, likely, strict=True)
    return sum((own.data >= best.data.min(initial=1) - ROUNDING).sum() for best, own in pairs) / exact.nnz


def of_duplicates(matrix: Matrix) -> tuple[float, float]:
    """The shares of the copies that are found, and of the pairs of copies that stay in one group."""

    def group_sizes(exact_up_to: int) -> list[int]:
        near_copies.EXACT_UP_TO = exact_up_to
        return list(map(len, near_copies.near_copies(matrix, THRESHOLD, THREADS)))

    likely, exact = group_sizes(0), group_sizes(matrix.shape[0])
    return sum(likely) / sum(exact), sum(math.comb(size, 2) for size in likely) / sum(
        math.comb(size, 2) for size in exact
    )


if __name__ == "__main__":
    vectors = sparse.load_npz(sys.argv[1])
    print(f"similar: {of_similar(vectors):.1%}")
    print("duplicates: {:.1%} of copies, {:.1%} of pairs".format(*of_duplicates(vectors)))
