"""Re-ranks the shortlist by PageRank on the graph of which occur near which."""

import numpy as np

from tfidf_cli.arrays import Array
from tfidf_cli.keyphrases.evidence import Evidence

_WINDOW = 10  # tokens between two candidates
_DAMPING = 0.5
_ITERATIONS = 30


def textrank_factor(e: Evidence, scores: Array) -> Array:
    """PageRank over the score, where the walk restarts in proportion to it (Mihalcea and Tarau, 2004)."""
    found = e.occurrences
    order = np.lexsort((found.lasts, found.firsts))
    node, firsts, lasts = found.places[order], found.firsts[order], found.lasts[order]
    document = e.document[node]
    edges = []
    for step in range(1, 4 * _WINDOW):
        gap = firsts[step:] - lasts[:-step] - 1
        near = (gap >= 0) & (gap <= _WINDOW) & (document[step:] == document[:-step])
        near &= node[step:] != node[:-step]
        edges.append(np.stack((node[:-step][near], node[step:][near])))
    pairs = np.hstack(edges)
    source, target = np.hstack((pairs, pairs[::-1]))
    degree = np.maximum(np.bincount(source, minlength=len(e)), 1)
    rank = restart = np.maximum(scores, 1e-300)
    for _ in range(_ITERATIONS):
        rank = (1 - _DAMPING) * restart + _DAMPING * np.bincount(target, (rank / degree)[source], len(e))
    return rank / restart
