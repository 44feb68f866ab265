"""A corpus's topics, each with its name, examples, members and share of each group."""

from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from tfidf_cli.analysis.batch import Batch
from tfidf_cli.arrays import Array
from tfidf_cli.documents import TfidfError
from tfidf_cli.engine.collection import Collection
from tfidf_cli.fields.labels import group_name, memberships
from tfidf_cli.keyphrases.ranking import Ranking
from tfidf_cli.statistics.frequencies import Frequencies
from tfidf_cli.topics.clustering import NO_TOPIC, cluster
from tfidf_cli.topics.examples import Example, examples_of, typical
from tfidf_cli.topics.informativeness import density
from tfidf_cli.topics.naming import Mentions, TopicKeyword, keywords_of, votes_of
from tfidf_cli.vectors.matrix import Vectors, VectorSpace

MOST_TOPICS = 200
TOPIC_KEYWORDS, _MOST_KEYWORDS = 6, 200
_IN_NAME = 3  # keywords


@dataclass(slots=True)
class Member:
    id: str
    score: float  # its cosine with the rest of its topic
    position: int = field(repr=False)  # in the corpus; ids need not be unique
    fields: dict[str, Any] = field(repr=False)


@dataclass(slots=True)
class GroupShare:
    group: str
    documents: int  # of the group that are in the topic
    group_documents: int
    share: float  # of the group


@dataclass(slots=True)
class Topic:
    number: int  # from 1, largest first; 0 holds the documents that fit no topic
    name: str
    documents: int
    share: float
    keywords: list[TopicKeyword]
    members: list[Member] = field(repr=False)  # in input order
    examples: list[Example] = field(default_factory=list, repr=False)
    groups: list[GroupShare] = field(default_factory=list, repr=False)

    @property
    def ids(self) -> list[str]:
        return [member.id for member in self.members]


def find_topics(
    documents: Collection,
    ranking: Ranking,
    vectors: Vectors,
    count: int | None = None,
    top_k: int = TOPIC_KEYWORDS,
) -> list[Topic]:
    """The topics, largest first, and then topic 0 if any document fits none. `vectors` have length 1."""
    if count is not None and not 1 <= count <= MOST_TOPICS:
        raise TfidfError(f"--topics must be from 1 to {MOST_TOPICS}")
    if top_k > _MOST_KEYWORDS:
        raise TfidfError(f"--top-k must be at most {_MOST_KEYWORDS} for topics")
    if not vectors.ids:
        return []
    if documents.settings.frozen:
        # A new subject comes in words that the statistics have no column for.
        vectors = VectorSpace(documents, own_terms=True).vectors(documents, "l2")
    labels, fit = cluster(vectors.matrix, count, documents.settings.jobs)
    votes, densities = zip(*documents.map(partial(_evidence, ranking)), strict=True)
    mentions, says = Mentions(votes, list(map(len, densities))), np.concatenate(densities)
    keywords = keywords_of(documents, mentions, labels, max(top_k, TOPIC_KEYWORDS))

    topics, shown = [], []
    for label, own in (*enumerate(keywords), (NO_TOPIC, [])):
        rows = np.flatnonzero(labels == label)
        if len(rows):
            members = [
                Member(vectors.ids[row], score, row, vectors.fields[row])
                for row, score in zip(rows.tolist(), fit[rows].tolist(), strict=True)
            ]
            name = ", ".join(keyword.term for keyword in own[:_IN_NAME]) or (
                "(no topic)" if label < 0 else "(unnamed)"
            )
            topics.append(Topic(label + 1, name, len(rows), len(rows) / len(labels), own[:top_k], members))
            main = own[:TOPIC_KEYWORDS]
            merit = _merit(main, mentions, rows, fit[rows], says[rows])
            shown.append(dict.fromkeys(typical(vectors.matrix, rows, merit), tuple(k.key for k in main)))
    examples = examples_of(documents, {position: keys for own in shown for position, keys in own.items()})
    for topic, positions in zip(topics, shown, strict=True):
        topic.examples = [examples[position] for position in positions]
    if documents.settings.group_by:
        _share_out(documents, topics)
    return topics


def _evidence(ranking: Ranking, batch: Batch, frequencies: Frequencies) -> tuple[Array, Array]:
    return votes_of(ranking, batch, frequencies), density(batch, frequencies)


def _merit(keywords: list[TopicKeyword], mentions: Mentions, rows: Array, fit: Array, says: Array) -> Array:
    """A good example is typical, is not filler, and uses the topic's keywords."""
    if not keywords:
        return 1 - abs(says - np.median(says))  # of the documents that fit nowhere, the densest are gibberish
    scores = np.array([keyword.score for keyword in keywords])
    named = mentions.of(rows, [keyword.key for keyword in keywords]) @ (scores / scores[0])
    return fit * np.sqrt(says) * (named + 0.1)


def _share_out(documents: Collection, topics: list[Topic]) -> None:
    """Groups come in order of first appearance."""
    groups = [own for batch in documents.batches() for own in memberships(batch, documents.settings.group_by)]
    sizes = Counter(chain.from_iterable(groups))
    for topic in topics:
        inside = Counter(group for member in topic.members for group in groups[member.position])
        topic.groups = [
            GroupShare(group_name(group), inside[group], size, inside[group] / size)
            for group, size in sizes.items()
        ]
