"""Chooses a small set among a site's subjects, and gives each post its tags from that set."""

import heapq
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
from scipy import sparse

from tfidf_cli.arrays import Array
from tfidf_cli.tagging.results import Tag
from tfidf_cli.tagging.starter.neighbourhood import Neighbourhood
from tfidf_cli.tagging.starter.subjects import Subjects, subjects_of
from tfidf_cli.tagging.starter.twins import heads_of
from tfidf_cli.tagging.tag_set import TagNames, overlap
from tfidf_cli.tagging.texts import Texts
from tfidf_cli.vectors.matrix import Matrix

_PER_POST = 3
_SUPPORT = 1.5  # A post's neighbours count this many times as much as its own text.
_LEAST_FIT = 0.4  # Without -k, a post must mention a tag, which needs this share of its best one's weight.
_WIDEST = 0.5  # A tag on a greater share of the posts sets none apart.
_SEVERAL, _POSTS_OF_SMALL_SITE = 3, 50  # Several posts are mainly about each tag. On a small site, two are.


def most_tags(documents: int) -> float:
    """A vocabulary grows about as the square root of its text (Heaps' law)."""
    return 4 * documents**0.5


def starter_tags(texts: Texts, names: TagNames, on_site: Sequence[str], top_k: int | None) -> list[list[Tag]]:
    """Each document's tags, best first. The set holds all that are `on_site` or in the vocabulary."""
    subjects = subjects_of(texts, names, names.vocabulary | {names.name(tag): tag for tag in on_site})
    several = _SEVERAL if len(texts) > _POSTS_OF_SMALL_SITE else 2
    is_usable = (subjects.main_posts >= several) & (subjects.main_posts <= max(_WIDEST * len(texts), 3))
    usable = np.flatnonzero((is_usable | subjects.is_given) & (subjects.weights.getnnz(axis=0) > 0))
    if not len(usable):
        return [[] for _ in range(len(texts))]
    # Twice as many as are needed are compared, so that the places of twins can be filled.
    size = most_tags(len(texts))
    shortlist = _cover(subjects, subjects.weights, usable.tolist(), 2 * size)
    neighbourhood = Neighbourhood(texts.vectors)
    heads = heads_of(subjects, shortlist, neighbourhood)
    own = _joined(subjects.weights, {tag: heads.get(tag, tag) for tag in shortlist})
    weights = (own + _SUPPORT * neighbourhood.support(own)).tocsc()
    chosen = _cover(subjects, weights, [tag for tag in shortlist if tag not in heads], size)

    if not top_k:
        weights = weights.multiply(own > 0).tocoo()
        best = weights.max(axis=1).toarray().ravel()
        weights.data *= weights.data >= _LEAST_FIT * best[weights.row]
    while True:
        assigned = _assigned(weights, chosen, subjects.terms, top_k or _PER_POST)
        uses = Counter(tag for tags in assigned for tag in tags)
        # A tag page with one post leads nowhere.
        chosen = [tag for tag in chosen if uses[tag] != 1 or subjects.is_given[tag]]
        if uses.keys() <= set(chosen):
            break
    terms, known = subjects.terms, set(on_site)
    return [
        [
            Tag(terms[tag], round(weight / (weight + 1), 3), terms[tag] not in known)
            for tag, weight in tags.items()
        ]
        for tags in assigned
    ]


def _joined(weights: Matrix, heads: Mapping[int, int]) -> Matrix:
    """The weights of these tags alone, each in its head's column. A post keeps the greatest of several."""
    cells = weights[:, list(heads)].tocoo()
    columns = np.array(list(heads.values()))[cells.col]
    order = np.argsort(-cells.data, kind="stable")
    kept = order[np.unique((columns * weights.shape[0] + cells.row)[order], return_index=True)[1]]
    return sparse.csc_matrix((cells.data[kept], (cells.row[kept], columns[kept])), weights.shape)


def _assigned(weights: Matrix, chosen: list[int], terms: list[str], count: int) -> list[dict[int, float]]:
    """Each post's best tags among the chosen ones, with their weights. None is a part of a better one."""
    rows, assigned = weights.tocsr()[:, chosen], []
    rows.eliminate_zeros()
    for start, end in pairwise(rows.indptr.tolist()):
        tags: dict[int, float] = {}
        for at in start + np.argsort(-rows.data[start:end], kind="stable")[: 3 * count]:
            tag = chosen[rows.indices[at]]
            if len(tags) < count and not any(overlap(terms[tag], terms[other]) for other in tags):
                tags[tag] = float(rows.data[at])
        assigned.append(tags)
    return assigned


def _cover(subjects: Subjects, weights: Matrix, candidates: list[int], size: float) -> list[int]:
    """Picks subjects one at a time, each to add most to the weights of the posts' best few tags.

    Gains only fall, so few need to be worked out again (Minoux's lazy greedy method, 1978).
    """
    best = np.zeros((weights.shape[0], _PER_POST))  # Each row is in rising order.

    def column(tag: int) -> tuple[Array, Array]:
        own = slice(*weights.indptr[tag : tag + 2])
        return weights.indices[own], weights.data[own]

    def loss(tag: int) -> float:
        posts, values = column(tag)
        return -np.inf if subjects.is_given[tag] else -float(np.maximum(values - best[posts, 0], 0).sum())

    queue = sorted((loss(tag), tag) for tag in candidates)
    chosen: list[int] = []
    while queue and (subjects.is_given[queue[0][1]] or len(chosen) < size):
        tag = heapq.heappop(queue)[1]
        if queue and (now := loss(tag), tag) > queue[0]:
            heapq.heappush(queue, (now, tag))
            continue
        chosen.append(tag)
        posts, values = column(tag)
        best[posts] = np.sort(np.column_stack([best[posts], values]))[:, 1:]
    return chosen
