"""One self-contained HTML page for browsing a corpus. This file gathers what it shows."""

from collections import defaultdict
from functools import partial
from itertools import chain, islice

from tfidf_cli.analysis.batch import Batch
from tfidf_cli.analysis.languages import CODES
from tfidf_cli.analysis.mentions import KeyFinder
from tfidf_cli.engine.collection import Collection
from tfidf_cli.fields.groups import Values, group_name, in_order
from tfidf_cli.keyphrases.extraction import extract
from tfidf_cli.keyphrases.ranking import Ranking
from tfidf_cli.readers import InputFile
from tfidf_cli.readers.short_paths import ShortPaths
from tfidf_cli.report.content import Bar, Entry, Group, Mark, Report, Spans
from tfidf_cli.report.limits import MAX_DOCUMENTS
from tfidf_cli.report.names import conditions_shown, corpus_name, labels_of
from tfidf_cli.report.page import render
from tfidf_cli.themes.groups import Theme, groups_of
from tfidf_cli.topics.file import Words
from tfidf_cli.topics.keywords import TopicKeyword
from tfidf_cli.topics.model import find_topics
from tfidf_cli.vectors.matrix import VectorSpace
from tfidf_cli.vectors.similarity import nearest

_THEMES, _NEIGHBOURS = 50, 5


def report_of(
    documents: Collection,
    ranking: Ranking,
    space: VectorSpace,
    top_k: int,
    title: str | None = None,
    topic_count: int | None = None,
    given: Words | None = None,
) -> str:
    settings = documents.settings
    vectors = space.vectors(documents, "l2")
    topics = find_topics(documents, ranking, vectors, topic_count, given=given)
    documents.ledger.notes += topics.notes
    themes = [theme for group in groups_of(documents, ranking, (), _THEMES) for theme in group.keywords]
    terms: list[Theme | TopicKeyword] = [*themes, *(each for topic in topics for each in topic.keywords)]
    finder = KeyFinder({term.key: term.name for term in terms})
    listed = vectors.matrix[:MAX_DOCUMENTS]
    neighbours = nearest(listed, listed, _NEIGHBOURS, settings.jobs)
    found = list(islice(extract(documents, ranking, top_k, offsets=True), MAX_DOCUMENTS))
    facts = chain.from_iterable(documents.each(partial(_facts, finder)))
    files = [file for file in documents.inputs.found if isinstance(file, InputFile)]
    labels = labels_of([each.id for each in found], [each.text for each in found], documents.paths, files)
    entries = [
        Entry(
            label,
            each.title,
            each.text,
            language,
            [Mark(k.key, k.term, k.score, k.count, k.offsets or (), k.confidence) for k in each.keywords],
            mentions,
            similar,
        )
        for label, each, similar, (language, mentions) in zip(labels, found, neighbours, facts, strict=False)
    ]
    bars = [Bar(theme.key, theme.term, theme.score, theme.documents) for theme in themes]
    name = (title or "").strip() or corpus_name(documents.paths)
    paths = ShortPaths(documents.paths)
    groups = _groups(documents, paths) if documents.grouping else []
    where = conditions_shown(settings.where, paths)
    return render(Report(name, len(vectors.ids), entries, bars, topics, where, settings.analysis, groups))


def _groups(documents: Collection, paths: ShortPaths) -> list[Group]:
    """In the order that each topic has its shares in."""
    members: dict[Values, list[int]] = defaultdict(list)
    for position, own in enumerate(documents.memberships()):
        for values in own:
            members[values].append(position)
    return [
        Group(paths.shortened(group_name(values)), members[values])
        for values in in_order(members, documents.grouping)
    ]


def _facts(finder: KeyFinder, batch: Batch) -> list[tuple[str, dict[int, Spans]]]:
    """Each document's language, and where it mentions the themes and the topics' keywords."""
    places, firsts, sizes = finder.mentions(batch)
    columns = (batch.tokens.document[firsts], *batch.offsets(firsts, sizes), finder.keys[places])
    mentions: list[dict[int, list[tuple[int, int]]]] = [defaultdict(list) for _ in batch.ids]
    for document, start, end, key in sorted(set(zip(*(c.tolist() for c in columns), strict=True))):
        mentions[document][key].append((start, end))
    return [
        (CODES[number], dict(own)) for number, own in zip(batch.documents.language, mentions, strict=True)
    ]
