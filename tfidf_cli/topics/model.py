"""A corpus's topics, each with its name, examples, members and share of each group."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tfidf_cli.arrays import Array
from tfidf_cli.documents import TfidfError
from tfidf_cli.engine.collection import Collection
from tfidf_cli.files import FilePath
from tfidf_cli.topics import file
from tfidf_cli.topics.clustering import NO_TOPIC, by_size, cluster, fit_of, without_loose
from tfidf_cli.topics.examples import Example, examples_of, typical
from tfidf_cli.topics.file import MOST_TOPICS, NO_TOPIC_NAME, Words
from tfidf_cli.topics.keywords import Mentions, Shortlists, TopicKeyword, has_a_keyword
from tfidf_cli.topics.names import SHORTLIST, name_of, telling_words
from tfidf_cli.topics.seeds import word_counts
from tfidf_cli.topics.sorting import Sorted, sort
from tfidf_cli.topics.survey import Survey
from tfidf_cli.topics.trends import GroupShare, shares_of

TOPIC_KEYWORDS, _MOST_KEYWORDS = 6, 200
_PHRASE_SHARE = 0.25  # A keyword is widened to a phrase that is in this share of its documents.
_THOROUGH = 0.7  # This is a share of the documents that have a word of their topic.
BY_WORDS, INFERRED = "words", "inferred"


@dataclass(slots=True)
class Member:
    id: str
    score: float  # its cosine with the rest of its topic
    position: int = field(repr=False)  # in the corpus; ids need not be unique
    fields: dict[str, Any] = field(repr=False)
    # Only the user's own topics give these two.
    basis: str | None = None  # This is BY_WORDS or INFERRED.
    second_topic: str | None = None  # This is the name of another topic that it clearly has too.


@dataclass(slots=True)
class Topic:
    number: int  # from 1, by size or as in the topics file; 0 holds the documents that fit no topic
    name: str
    documents: int
    share: float
    keywords: list[TopicKeyword]
    members: list[Member] = field(repr=False)  # in input order
    examples: list[Example] = field(default_factory=list, repr=False)
    groups: list[GroupShare] = field(default_factory=list, repr=False)
    words: list[str] = field(default_factory=list, repr=False)  # A topics file has these for it.
    trend: str | None = None  # Over periods, this is "rise", "fall" or empty.
    # For the user's own topics, these count the members that have one of the words, and the others.
    with_words: int | None = None
    inferred: int | None = None

    @property
    def ids(self) -> list[str]:
        return [member.id for member in self.members]


class Topics(list[Topic]):
    """Largest first, and then topic 0 if any document fits none."""

    def __init__(self, topics: Iterable[Topic] = (), notes: Iterable[str] = ()) -> None:
        super().__init__(topics)
        self.notes = list(notes)  # These name the user's words that no document has.

    def save(self, path: FilePath) -> None:
        """Writes a topics file. It does not replace one that a person has edited."""
        named = [
            topic for topic in sorted(self, key=lambda topic: topic.number) if topic.number and topic.words
        ]
        if not named:
            raise TfidfError("there are no topics to save")
        file.save(((topic.name, topic.words) for topic in named), path)


def check_request(count: int | None, top_k: int, given: Words | None) -> None:
    if count is not None and not 1 <= count <= MOST_TOPICS:
        raise TfidfError(f"--topics must be from 1 to {MOST_TOPICS}")
    if count is not None and given:
        raise TfidfError("give only one of --topics and --from, whose file has its own number of topics")
    if top_k > _MOST_KEYWORDS:
        raise TfidfError(f"--top-k must be at most {_MOST_KEYWORDS} for topics")


def find_topics(
    documents: Collection, survey: Survey, count: int | None, top_k: int, given: Words | None
) -> Topics:
    """Finds `count` topics, or sorts the documents into those that are given."""
    if not survey.ids:
        return Topics()
    if given:
        placed, notes = _sorted_into(given, documents, survey)
        labels, count = placed.labels, len(given)
        fit = fit_of(survey.matrix, labels + 1, np.ones(len(labels), int))
        # A few guessed words miss many true members. Only thorough lists make a document without one
        # doubtful.
        if placed.has_word.mean() >= _THOROUGH:
            labels = without_loose(labels, fit, placed.has_word)
    else:
        labels, fit = cluster(survey.matrix, count, documents.settings.jobs, survey.languages)
        labels = by_size(without_loose(labels, fit, has_a_keyword(survey.mentions, labels)))
        count, notes = labels.max() + 1, []

    topics = _described(documents, survey, labels, fit * (labels != NO_TOPIC), count, top_k)
    if given:
        _as_given(topics, given, placed)
    if documents.grouping:
        shares, trends = shares_of(
            documents.memberships(), documents.grouping, labels % len(topics), len(topics)
        )
        for topic, own, trend in zip(topics, shares, trends, strict=True):
            topic.groups, topic.trend = own, trend
    shown = (topic for topic in topics if topic.number or topic.documents)
    return Topics(sorted(shown, key=lambda topic: (not topic.number, -topic.documents)), notes)


def _sorted_into(given: Words, documents: Collection, survey: Survey) -> tuple[Sorted, list[str]]:
    words = [(name, word) for name, own in given.items() for word in own]
    counts = word_counts(documents, [word for _, word in words], np.unique(survey.languages).tolist())
    unmatched: dict[str, list[str]] = {}
    for (name, word), found in zip(words, counts.getnnz(axis=0).tolist(), strict=True):
        if not found:
            unmatched.setdefault(name, []).append(repr(word))
    notes = [f"no document has these words of {name!r}: {', '.join(own)}" for name, own in unmatched.items()]
    topic_of_word = np.arange(len(given)).repeat(list(map(len, given.values())))
    return sort(survey.matrix, counts, topic_of_word, documents.settings.jobs), notes


def _as_given(topics: list[Topic], given: Words, placed: Sorted) -> None:
    names = [*given, None]  # The last is for NO_TOPIC.
    for topic, (name, words) in zip(topics, given.items(), strict=False):
        for member in topic.members:
            member.basis = BY_WORDS if placed.has_word[member.position] else INFERRED
            member.second_topic = names[placed.seconds[member.position]]
        topic.name, topic.words = name, words
        topic.with_words = sum(member.basis == BY_WORDS for member in topic.members)
        topic.inferred = topic.documents - topic.with_words
    topics[-1].with_words = topics[-1].inferred = 0


def _described(
    documents: Collection,
    survey: Survey,
    labels: Array,
    fit: Array,
    count: int,
    top_k: int,
) -> list[Topic]:
    """One topic for each label, even if it is empty, and last that of NO_TOPIC."""
    mentions, says = survey.mentions, survey.densities
    shortlists = Shortlists(documents, mentions, labels, count, max(SHORTLIST, 6 * top_k + 30))
    topics, shown = [], []
    for place, label in enumerate((*range(count), NO_TOPIC)):
        rows = np.flatnonzero(is_member := labels == label)
        members = [
            Member(survey.ids[row], score, row, survey.fields[row])
            for row, score in zip(rows.tolist(), fit[rows].tolist(), strict=True)
        ]
        shortlist, name, words = shortlists.keywords[place], [], []
        if label == NO_TOPIC:
            shortlist = [keyword for keyword in shortlist if keyword.documents > 1]
        else:
            name = name_of(shortlists, place, is_member)
            words = telling_words(shortlists, place, is_member, name)
        # The first keywords are chosen alike for every top_k, so that asking for more only adds to them.
        main = shortlists.distinct(shortlist[:SHORTLIST], TOPIC_KEYWORDS, _PHRASE_SHARE, name)
        keywords = shortlists.distinct(shortlist, top_k, _PHRASE_SHARE, main)
        title = ", ".join(keyword.term for keyword in name) or (
            NO_TOPIC_NAME if label == NO_TOPIC else "(unnamed)"
        )
        topics.append(
            Topic(label + 1, title, len(rows), len(rows) / len(labels), keywords, members, words=words)
        )
        merit = (
            _merit(main if label != NO_TOPIC else [], mentions, rows, fit[rows], says[rows])
            if len(rows)
            else fit[:0]
        )
        shown.append(dict.fromkeys(typical(survey.matrix, rows, merit), tuple(k.key for k in main)))
    examples = examples_of(documents, {position: keys for own in shown for position, keys in own.items()})
    for topic, positions in zip(topics, shown, strict=True):
        topic.examples = [examples[position] for position in positions]
    return topics


def _merit(keywords: list[TopicKeyword], mentions: Mentions, rows: Array, fit: Array, says: Array) -> Array:
    """A good example is typical, is not filler, and uses the topic's keywords."""
    if not keywords:
        return 1 - abs(says - np.median(says))  # of the documents that fit nowhere, the densest are gibberish
    scores = np.array([keyword.score for keyword in keywords])
    named = mentions.of(rows, [keyword.key for keyword in keywords]) @ (scores / scores.max())
    return fit * np.sqrt(says) * (named + 0.1)
