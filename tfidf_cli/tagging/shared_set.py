"""A small set of tags for a site that has few or none, from the keywords that recur in it."""

import heapq
from collections import Counter
from collections.abc import Iterable

import numpy as np

from tfidf_cli.arrays import Array, bounds_of, owners
from tfidf_cli.tagging.tag_set import overlap
from tfidf_cli.tagging.texts import Texts

_TAGS_PER_ROOT = 4  # a site of n documents gets at most this many times the square root of n
_PER_DOCUMENT = 3
_WEAKEST = 0.3  # a keyword that scores under this share of a document's best does not describe it
_WIDEST = 0.5  # a keyword of more of the documents than this sets none apart


def shared_tags(
    texts: Texts, site_keys: Array, is_closed: bool, top_k: int | None
) -> list[list[tuple[str, int, float]]]:
    """Each document's tags, best first: the spelling, the key, and the score beside its best keyword's.

    `site_keys` are tags already. If the user's vocabulary has closed the set, every keyword is in it.
    """
    keywords, documents = texts.keywords, owners(texts.bounds)
    ids: Array = texts.keyword_ids
    fit = keywords["share"] / keywords["share"][texts.bounds[documents]].clip(1e-9)
    strong = np.flatnonzero((fit >= _WEAKEST) | is_closed)
    given = set(ids[strong if is_closed else np.isin(keywords["key"], site_keys)].tolist())
    order = strong[np.argsort(ids[strong], kind="stable")]
    bounds = bounds_of(np.bincount(ids[strong], minlength=len(texts.keyword_df)))
    sizes = np.diff(bounds)
    recurring = np.flatnonzero((sizes > 1) & (sizes <= max(_WIDEST * len(texts), 3)))
    rows_of = {number: order[bounds[number] : bounds[number + 1]] for number in {*recurring.tolist(), *given}}
    chosen = _cover(
        {number: (documents[rows], fit[rows]) for number, rows in rows_of.items()}, given, len(texts)
    )
    spellings: dict = {
        number: _commonest(texts.terms[row] for row in rows_of[number].tolist())
        for number in chosen
        if len(rows_of[number])
    }
    while True:
        assigned: list[list[int]] = [[] for _ in range(len(texts))]
        for row in strong[np.isin(ids[strong], list(spellings))].tolist():
            own = assigned[documents[row]]
            repeats = any(overlap(spellings[ids[row]], spellings[ids[other]]) for other in own)
            if len(own) < (top_k or _PER_DOCUMENT) and not repeats:
                own.append(row)
        uses = Counter(ids[row] for own in assigned for row in own)
        lonely = [number for number, count in uses.items() if count == 1 and number not in given]
        if not lonely:
            return [
                [(spellings[ids[row]], int(keywords["key"][row]), min(float(fit[row]), 1.0)) for row in own]
                for own in assigned
            ]
        for number in map(int, lonely):
            del spellings[number]


def _commonest(spellings: Iterable[str]) -> str:
    return Counter(spellings).most_common(1)[0][0]


def _cover(candidates: dict[int, tuple[Array, Array]], given: set[int], documents: int) -> list[int]:
    """Picks the keywords that describe most documents, each time favouring those that have few tags yet.

    A candidate is its documents and its fit to each. Gains only fall, so few need to be worked out
    again (Minoux's lazy greedy method, 1978).
    """
    covered = np.zeros(documents)

    def loss(number: int) -> float:
        rows, fit = candidates[number]
        return -float(np.sum(fit / (1 + covered[rows]) ** 2))

    queue = sorted((-np.inf if number in given else loss(number), number) for number in candidates)
    chosen: list[int] = []
    while queue and (queue[0][1] in given or len(chosen) < _TAGS_PER_ROOT * documents**0.5):
        number = heapq.heappop(queue)[1]
        if number not in given and queue and (now := loss(number), number) > queue[0]:
            heapq.heappush(queue, (now, number))
            continue
        chosen.append(number)
        covered[candidates[number][0]] += candidates[number][1]
    return chosen
