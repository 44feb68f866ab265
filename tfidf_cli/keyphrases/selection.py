"""Step 3: picks each document's best candidates so that one phrase and its fragments do not fill the list."""

from enum import IntEnum
from itertools import pairwise

import numpy as np

from tfidf_cli.analysis.languages import SPACED
from tfidf_cli.analysis.records import Batch
from tfidf_cli.analysis.word_classes import Kind
from tfidf_cli.arrays import Array


class Overlap(IntEnum):
    """How a candidate can overlap a better keyword. The weights file has a multiplier for each."""

    FRAGMENT = 0  # it lies inside the keyword, and occurs nowhere else
    HEAD = 1  # the same, but it has the keyword's last word, which names the kind of thing
    PART = 2  # it lies inside the keyword, and also occurs without it
    EXTENSION = 3  # it holds the keyword
    SHARED_WORD = 4
    FOREIGN = 5  # in a Chinese document, for Latin terms once _FOREIGN_CROWD keywords are Latin
    CROWDING = 6  # once a shared word is in _CROWD keywords


OVERLAPS = tuple(kind.name.lower() for kind in Overlap)
_CROWD, _FOREIGN_CROWD = 3, 5
_KEYWORDS_THAT_COUNT = 20  # overlap with later ones is free, so that a long list stays cheap


def best_first(batch: Batch, scores: Array, rows: Array, k: int) -> Array:
    """The k best of each document's `rows`. A tie goes to the earlier, then the longer."""
    table = batch.candidates
    scores = scores[rows]
    keep = np.ones(len(rows), bool)
    for start, end in pairwise(np.searchsorted(rows, table.bounds).tolist()):
        if end - start > k:
            keep[start:end] = scores[start:end] >= np.partition(scores[start:end], -k)[-k]
    rows, scores = rows[keep], scores[keep]
    documents = table.document[rows].astype(np.uint16)
    order = np.argsort((table["first"][rows].astype(np.int64) << 8) - table["size"][rows], kind="stable")
    order = order[np.argsort(-scores[order], kind="stable")]
    order = order[np.argsort(documents[order], kind="stable")]
    return rows[order][ranks_within(documents) < k]


def ranks_within(documents: Array) -> Array:
    return np.arange(len(documents)) - np.searchsorted(documents, documents)


def select(
    batch: Batch, scores: Array, rows: Array, k: int, multipliers: Array | None
) -> tuple[Array, Array]:
    """The chosen rows, by document and best first, and each candidate's overlap factor.

    Greedy, so the top 5 is a prefix of the top 10. `multipliers` is documents x OVERLAPS.
    """
    if multipliers is None or not len(rows):
        return best_first(batch, scores, rows, k), np.ones(len(scores))
    documents = batch.candidates.document
    overlap = np.ones(len(scores))
    picked = []
    pool_size = 3 * k + 10
    while len(rows):
        # Overlap only lowers scores, so a pool of the best is enough if its worst is not reached.
        pool = best_first(batch, scores, rows, pool_size)
        overlap[pool] = _overlap(batch, scores, pool, min(k - 1, _KEYWORDS_THAT_COUNT), multipliers)
        final = scores * overlap
        best = best_first(batch, final, np.sort(pool), k)
        reached, floor = np.zeros(len(batch)), np.full(len(batch), -np.inf)
        kth = best[ranks_within(documents[best]) == k - 1]
        worst = pool[ranks_within(documents[pool]) == pool_size - 1]
        reached[documents[kth]], floor[documents[worst]] = final[kth], scores[worst]
        settled = reached > floor
        picked.append(best[settled[documents[best]]])
        rows = rows[~settled[documents[rows]]]
        pool_size *= 4
    rows = np.concatenate(picked)
    return rows[np.argsort(documents[rows], kind="stable")], overlap


def _overlap(batch: Batch, scores: Array, pool: Array, steps: int, multipliers: Array) -> Array:
    """What overlap with the first picks does to each member of the pool."""
    table = batch.candidates
    documents = table.document[pool]
    sizes = np.bincount(documents, minlength=len(batch))
    starts = (np.cumsum(sizes) - sizes)[sizes > 0]
    sizes = sizes[sizes > 0]
    words = batch.candidate_words[:, pool]
    counts, base = table["count"][pool], scores[pool]
    tie_order = (table["first"][pool].astype(np.int64) << 8) - table["size"][pool]
    overlap = np.ones(len(pool))
    waiting = np.ones(len(pool), bool)
    pick_of = np.zeros(len(batch), np.int64)
    kinds = batch.tokens["kind"][batch.word_tokens]
    is_foreign = ~SPACED[batch.header["language"][documents]] & (kinds[words] < Kind.ZH_NOUN).all(axis=0)
    foreign_picks = np.zeros(len(batch), int)
    uses = np.zeros(len(batch.words), np.uint8)
    for _ in range(steps):
        current = np.where(waiting, base * overlap, -np.inf)
        tied = np.flatnonzero(waiting & (current == np.repeat(np.maximum.reduceat(current, starts), sizes)))
        tied = tied[np.lexsort((tie_order[tied], documents[tied]))]
        picks = tied[ranks_within(documents[tied]) == 0]
        waiting[picks] = False
        pick_of[documents[picks]] = picks
        taken = np.zeros(len(batch.words), bool)
        taken[words[:, picks]] = True
        uses += taken
        shared = taken[words]
        hit = np.flatnonzero(shared.any(axis=0) & waiting)
        pick = pick_of[documents[hit]]
        inside = shared[:, hit].all(axis=0)
        holds = (words[:, None, pick] == words[None, :, hit]).any(axis=1).all(axis=0)
        nowhere_else = inside & (counts[hit] <= counts[pick])
        relation = np.select(
            (nowhere_else & (words[-1, hit] != words[-1, pick]), nowhere_else, inside, holds),
            (Overlap.FRAGMENT, Overlap.HEAD, Overlap.PART, Overlap.EXTENSION),
            Overlap.SHARED_WORD,
        )
        overlap[hit] *= multipliers[documents[hit], relation]
        foreign_pick = np.zeros(len(batch), bool)
        foreign_pick[documents[picks]] = is_foreign[picks]
        foreign_picks += foreign_pick
        foreign_pick &= foreign_picks >= _FOREIGN_CROWD
        alike = np.flatnonzero(is_foreign & waiting & foreign_pick[documents])
        overlap[alike] *= multipliers[documents[alike], Overlap.FOREIGN]
        crowded = hit[((uses[words[:, hit]] >= _CROWD) & shared[:, hit]).any(axis=0)]
        overlap[crowded] *= multipliers[documents[crowded], Overlap.CROWDING]
    return overlap
