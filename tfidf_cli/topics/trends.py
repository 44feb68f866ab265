"""Each topic's share of each group, and for periods, which rises and falls are beyond chance."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from tfidf_cli.arrays import Array, Indices
from tfidf_cli.fields.groups import GroupField, Values, group_name, in_order, period_place

RISE, FALL = "rise", "fall"
_FALSE_ALARMS = 0.05  # Where nothing changes, this share of all runs marks anything at all.


@dataclass(slots=True)
class GroupShare:
    group: str
    documents: int  # of the group that are in the topic
    group_documents: int
    share: float  # of the group
    change: str | None = None  # For a period, this is RISE, FALL or empty, beside the period before.


def shares_of(
    groups_of: Sequence[Sequence[Values]], grouping: Sequence[GroupField], topic_of: Indices, topics: int
) -> tuple[list[list[GroupShare]], list[str | None]]:
    """Each topic's shares, and its trend over all the periods, if the groups are periods."""
    sizes = Counter(chain.from_iterable(groups_of))
    groups = in_order(sizes, grouping)
    places = {group: place for place, group in enumerate(groups)}
    counts, totals = np.zeros((topics, len(groups)), int), np.array([sizes[group] for group in groups])
    for topic, own in zip(topic_of.tolist(), groups_of, strict=True):
        for group in own:
            counts[topic, places[group]] += 1
    changes, trends = np.full(counts.shape, None), [None] * topics
    if (place := period_place(grouping)) is not None:
        changes, trends = _changes(counts, totals, groups, place)
    shares = [
        [
            GroupShare(group_name(group), inside, size, inside / size, change)
            for group, inside, size, change in zip(groups, row, totals.tolist(), own_changes, strict=True)
        ]
        for row, own_changes in zip(counts.tolist(), changes.tolist(), strict=True)
    ]
    return shares, list(trends)


def _changes(counts: Array, totals: Array, groups: Sequence[Values], place: int) -> tuple[Array, list[Any]]:
    """A step is tested by Fisher's exact test, and a drift by Cochran and Armitage's.

    Many topics over many periods would give some small p-values by luck, so the tests share one allowance
    for false alarms (Bonferroni): half for the steps, and half for the drifts.
    """
    from scipy.stats import hypergeom, norm

    series = [group[:place] + group[place + 1 :] for group in groups]
    later = np.array(
        [n for n in range(1, len(groups)) if groups[n][place] and series[n] == series[n - 1]], int
    )
    now, both = counts[:, later], counts[:, later] + counts[:, later - 1]
    drawn = totals[later] + totals[later - 1], both, totals[later]
    level = _FALSE_ALARMS / 4 / max(now.size, 1)  # Each test has two sides.
    changes = np.full(counts.shape, "", object)
    changes[:, later] = np.select(
        [hypergeom.sf(now - 1, *drawn) < level, hypergeom.cdf(now, *drawn) < level], [RISE, FALL], ""
    )

    is_dated = np.array([bool(group[place]) for group in groups])
    times = np.unique([group[place] for group in groups], return_inverse=True)[1][is_dated]
    counts, totals = counts[:, is_dated], totals[is_dated]
    times = times - times @ totals / totals.sum()
    share = counts.sum(axis=1) / totals.sum()
    drift = counts @ times / np.sqrt(np.maximum(share * (1 - share) * (totals @ times**2), 1e-9))
    least = norm.isf(_FALSE_ALARMS / 4 / len(counts))
    return changes, np.select([drift > least, drift < -least], [RISE, FALL], "").tolist()
