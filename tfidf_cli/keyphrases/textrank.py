"""Re-ranks the best candidates by PageRank on the graph of which occur near which."""

import numpy as np

from tfidf_cli.analysis.occurrences import occurrences
from tfidf_cli.analysis.records import Batch
from tfidf_cli.arrays import Array
from tfidf_cli.keyphrases.selection import best_first

_NODES = 50
_WINDOW = 10  # tokens between two candidates
_DAMPING = 0.5
_ITERATIONS = 30


def textrank_factor(batch: Batch, scores: Array, rows: Array) -> Array:
    """PageRank over the score, where the walk restarts in proportion to the score."""
    nodes = np.sort(best_first(batch, scores, rows[scores[rows] > 0], _NODES))
    found, firsts, sizes = occurrences(batch, nodes)
    node, document = np.searchsorted(nodes, found), batch.tokens.document[firsts]
    edges = []
    for step in range(1, 4 * _WINDOW):
        gap = firsts[step:] - (firsts + sizes)[:-step]
        near = (gap >= 0) & (gap <= _WINDOW) & (document[step:] == document[:-step])
        near &= node[step:] != node[:-step]
        edges.append(np.stack((node[:-step][near], node[step:][near])))
    pairs = np.hstack(edges)
    source, target = np.hstack((pairs, pairs[::-1]))
    degree = np.maximum(np.bincount(source, minlength=len(nodes)), 1)
    rank = restart = scores[nodes]
    for _ in range(_ITERATIONS):
        rank = (1 - _DAMPING) * restart + _DAMPING * np.bincount(target, (rank / degree)[source], len(nodes))
    factor = np.full(len(scores), 1 - _DAMPING)  # what a node without edges gets
    factor[nodes] = rank / restart
    return factor
