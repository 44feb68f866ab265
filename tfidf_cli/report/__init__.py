"""One self-contained HTML page for browsing a corpus. This file gathers what it shows."""

from collections import defaultdict
from functools import partial
from itertools import chain, islice

from tfidf_cli.analysis.batch import Batch
from tfidf_cli.analysis.languages import CODES
from tfidf_cli.analysis.mentions import KeyFinder
from tfidf_cli.analysis.surface_forms import SurfaceForms
from tfidf_cli.engine.collection import Collection
from tfidf_cli.fields.groups import Values, group_name, in_order
from tfidf_cli.keyphrases.extraction import BestCandidates, DocumentKeywords, keywords_in
from tfidf_cli.keyphrases.ranking import Ranking
from tfidf_cli.readers import InputFile
from tfidf_cli.readers.short_paths import ShortPaths
from tfidf_cli.report.content import Bar, Entry, Group, Mark, Report, Spans
from tfidf_cli.report.limits import MAX_DOCUMENTS
from tfidf_cli.report.names import conditions_shown, corpus_name, labels_of
from tfidf_cli.report.page import render
from tfidf_cli.statistics.frequencies import Frequencies
from tfidf_cli.themes.groups import Theme, groups_by_votes
from tfidf_cli.themes.votes import VOTING_KEYWORDS, BatchVotes, votes_of
from tfidf_cli.topics.file import Words
from tfidf_cli.topics.keywords import TopicKeyword
from tfidf_cli.topics.model import TOPIC_KEYWORDS, check_request, find_topics
from tfidf_cli.topics.survey import BatchSurvey, Survey, surveyed
from tfidf_cli.vectors.similarity import nearest

_THEMES, _NEIGHBOURS = 50, 5


def report_of(
    documents: Collection,
    ranking: Ranking,
    top_k: int,
    title: str | None = None,
    topic_count: int | None = None,
    given: Words | None = None,
) -> str:
    settings = documents.settings
    check_request(topic_count, TOPIC_KEYWORDS, given)
    batches = list(documents.map(partial(_surveyed, ranking, settings.phrases_in_vectors)))
    survey = Survey(documents, (each for each, _ in batches))
    groups_of_all = groups_by_votes(documents, (votes for _, votes in batches), (), _THEMES)
    del batches  # They take several times the room of what was made from them.
    topics = find_topics(documents, survey, topic_count, TOPIC_KEYWORDS, given)
    documents.ledger.notes += topics.notes
    themes = [theme for group in groups_of_all for theme in group.keywords]
    terms: list[Theme | TopicKeyword] = [*themes, *(each for topic in topics for each in topic.keywords)]
    finder = KeyFinder({term.key: term.name for term in terms})
    listed = survey.matrix[:MAX_DOCUMENTS]
    neighbours = nearest(listed, listed, _NEIGHBOURS, settings.jobs)
    task = partial(_keywords_and_facts, ranking, documents.surface_forms, top_k, finder)
    pairs = list(islice(chain.from_iterable(documents.map(task)), MAX_DOCUMENTS))
    found, facts = [each for each, _ in pairs], [each for _, each in pairs]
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
    return render(Report(name, len(survey.ids), entries, bars, topics, where, settings.analysis, groups))


def _surveyed(
    ranking: Ranking, phrases: bool, batch: Batch, frequencies: Frequencies
) -> tuple[BatchSurvey, BatchVotes]:
    """Topics and themes share one ranking of the batch."""
    best = BestCandidates(batch, frequencies, ranking, VOTING_KEYWORDS)
    return surveyed(ranking, phrases, batch, frequencies, best), votes_of(
        ranking, (), batch, frequencies, best
    )


def _keywords_and_facts(
    ranking: Ranking,
    surface_forms: SurfaceForms,
    top_k: int,
    finder: KeyFinder,
    batch: Batch,
    frequencies: Frequencies,
) -> list[tuple[DocumentKeywords, tuple[str, dict[int, Spans]]]]:
    keywords = keywords_in(ranking, surface_forms, (), top_k, False, True, batch, frequencies)
    return list(zip(keywords, _facts(finder, batch), strict=True))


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
