"""A small set of tags for a site that has few or none, from the keywords that recur in it."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from tfidf_cli.arrays import Array, run_starts
from tfidf_cli.lexicon.keys import keys_of
from tfidf_cli.tagging.mentions import Mentions, earliness
from tfidf_cli.tagging.results import Tag
from tfidf_cli.tagging.tag_set import TagNames, overlap
from tfidf_cli.tagging.texts import Texts

_CANDIDATES = 5000
_PER_DOCUMENT = 3
_LEAST_PROMINENCE = 0.5  # more than a passing mention or two
_LEAST_FIT = 0.3  # as a share of the weight of the document's best candidate
_EVIDENT = 1.0  # this prominence, which being in the title gives, is enough whatever the fit
_WIDEST = 0.5  # a tag on more of the documents than this sets none apart


def most_tags(documents: int) -> float:
    """A vocabulary grows about as the square root of its text (Heaps' law)."""
    return 4 * documents**0.5


def shared_tags(texts: Texts, names: TagNames, on_site: Sequence[str], top_k: int | None) -> list[list[Tag]]:
    """Each document's tags, best first. The set holds all that are `on_site` or in the vocabulary."""
    given = names.vocabulary | {names.name(tag): tag for tag in on_site}
    candidates = given if names.vocabulary else _recurring(texts, names) | given
    terms, is_given = list(candidates.values()), np.array([name in given for name in candidates], bool)
    if not terms:
        return [[] for _ in range(len(texts))]
    documents, tags, prominence, weights = _weighted_mentions(texts, list(candidates))
    best = np.zeros(len(texts))
    np.maximum.at(best, documents, weights)
    fit = weights / best[documents]

    rows = np.flatnonzero((fit >= _LEAST_FIT) | (prominence >= _EVIDENT))
    rows = rows[np.argsort(tags[rows], kind="stable")]
    groups = (rows[start:end] for start, end in pairwise([*run_starts(tags[rows]), len(rows)]))
    usable = {
        int(tags[group[0]]): (documents[group], fit[group])
        for group in groups
        if is_given[tags[group[0]]] or 1 < len(group) <= max(_WIDEST * len(texts), 3)
    }
    chosen = _cover(usable, set(np.flatnonzero(is_given).tolist()), len(texts))

    rows = rows[np.argsort(-weights[rows], kind="stable")]
    while True:
        rows = rows[np.isin(tags[rows], chosen)]
        assigned: list[dict[int, float]] = [{} for _ in range(len(texts))]
        for document, tag, weight in zip(
            *(each[rows].tolist() for each in (documents, tags, weights)), strict=True
        ):
            own = assigned[document]
            if len(own) < (top_k or _PER_DOCUMENT) and not any(
                overlap(terms[tag], terms[other]) for other in own
            ):
                own[tag] = weight
        uses = Counter(tag for own in assigned for tag in own)
        chosen = [tag for tag in chosen if uses[tag] != 1 or is_given[tag]]
        if uses.keys() <= set(chosen):
            break
    known = set(on_site)
    return [
        [
            Tag(terms[tag], round(weight / (weight + 1), 3), terms[tag] not in known)
            for tag, weight in own.items()
        ]
        for own in assigned
    ]


def _recurring(texts: Texts, names: TagNames) -> dict[str, str]:
    """The commonest spelling of each keyword of several documents, by name."""
    commonest = np.argsort(-texts.keyword_df, kind="stable")[:_CANDIDATES]
    spellings: dict[int, Counter[str]] = defaultdict(Counter)
    for row in np.flatnonzero(
        np.isin(texts.keyword_ids, commonest[texts.keyword_df[commonest] > 1])
    ).tolist():
        spellings[int(texts.keyword_ids[row])][texts.terms[row]] += 1
    terms = sorted(counts.most_common(1)[0][0] for counts in spellings.values())
    return {names.name(term): term for term in terms}


def _weighted_mentions(texts: Texts, candidates: Sequence[str]) -> tuple[Array, ...]:
    """The document, candidate, prominence and weight of each prominent mention."""
    mentions = Mentions(texts, candidates)
    cells = mentions.places(np.arange(len(texts))).tocoo()
    found, documents, tags = mentions.rows[cells.data], cells.row, cells.col
    ranks = texts.keyword_ranks(keys_of(candidates))[documents, tags].A1 if cells.nnz else np.zeros(0)
    prominence = found["count"] / (found["count"] + 4) + 0.8 * found["in_title"] + 0.3 * earliness(found)
    prominence += 0.5 * (ranks > 0) / np.sqrt(ranks.clip(1))
    # A word that is seldom a keyword where it occurs is generic. Tags are broad, so idf counts for little.
    keyness = (np.bincount(tags, ranks > 0, len(candidates)) + 0.5) / (mentions.df + 3)
    idf = np.log((len(texts) + 1) / (mentions.df + 0.5))
    kept = prominence >= _LEAST_PROMINENCE
    return documents[kept], tags[kept], prominence[kept], (prominence * (keyness * idf)[tags] ** 0.35)[kept]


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
    while queue and (queue[0][1] in given or len(chosen) < most_tags(documents)):
        number = heapq.heappop(queue)[1]
        if number not in given and queue and (now := loss(number), number) > queue[0]:
            heapq.heappush(queue, (now, number))
            continue
        chosen.append(number)
        covered[candidates[number][0]] += candidates[number][1]
    return chosen
