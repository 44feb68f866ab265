"""Re-ranks the shortlist by PageRank on the graph of which candidates occur near which."""

import numpy as np

from tfidf_cli.arrays import Floats
from tfidf_cli.keyphrases.measuring.evidence import Evidence

_WINDOW = 10  # Two candidates are near if no more than this many tokens lie between them.
_DAMPING = 0.5
_ITERATIONS = 30


def textrank_factor(evidence: Evidence, scores: Floats) -> Floats:
    """PageRank (Mihalcea and Tarau, 2004) divided by the score.

    The walk restarts in proportion to the score.
    """
    occurrences = evidence.occurrences
    order = np.lexsort((occurrences.last, occurrences.first))
    nodes, firsts, lasts = occurrences.candidate[order], occurrences.first[order], occurrences.last[order]
    documents = evidence.document[nodes]
    edges = []
    # Several occurrences may start at one token, so the search goes further than the window is wide.
    for step in range(1, 4 * _WINDOW):
        gaps = firsts[step:] - lasts[:-step] - 1
        are_near = (gaps >= 0) & (gaps <= _WINDOW) & (documents[step:] == documents[:-step])
        are_near &= nodes[step:] != nodes[:-step]
        edges.append(np.stack((nodes[:-step][are_near], nodes[step:][are_near])))
    pairs = np.hstack(edges)
    sources, targets = np.hstack((pairs, pairs[::-1]))
    degrees = np.maximum(np.bincount(sources, minlength=len(evidence)), 1)
    ranks = restart = np.maximum(scores, 1e-300)
    for _ in range(_ITERATIONS):
        ranks = (1 - _DAMPING) * restart + _DAMPING * np.bincount(
            targets, (ranks / degrees)[sources], len(evidence)
        )
    return ranks / restart
