"""A report as the compact JSON that assets/corpus.js reads."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import Any

from tfidf_cli.keyphrases.model.confidence import DOUBTFUL
from tfidf_cli.report.content import Entry, Report, Spans
from tfidf_cli.report.limits import MAX_GROUPS, MAX_KEYWORDS, MAX_PERIODS, shorten_name, shorten_texts
from tfidf_cli.report.spellings import spellings_of
from tfidf_cli.topics.model import INFERRED, Topic

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


def build_payload(report: Report) -> dict[str, Any]:
    # JavaScript cannot hold a 64-bit key exactly, so keys are numbered as they are met.
    numbers: dict[int, int] = defaultdict(count().__next__)
    entries = report.entries
    texts = shorten_texts([entry.text for entry in entries])
    searched = [(e.language, text) for e, text in zip(entries, texts, strict=True)]
    has_periods = any(topic.trend is not None for topic in report.topics)
    largest = sorted(range(len(report.groups)), key=lambda place: -len(report.groups[place].members))
    shown = sorted(largest[: MAX_PERIODS if has_periods else MAX_GROUPS])
    return {
        "total": report.total,
        "doubtful": DOUBTFUL,
        "where": list(report.where),
        "keywordLimit": MAX_KEYWORDS if any(len(e.keywords) > MAX_KEYWORDS for e in entries) else None,
        "themes": [
            [numbers[theme.key], shorten_name(theme.term), _rounded(theme.score), int(theme.documents)]
            for theme in report.themes
        ],
        "groups": [
            [
                shorten_name(group.name),
                len(group.members),
                [each for each in group.members if each < len(entries)],
            ]
            for group in map(report.groups.__getitem__, shown)
        ],
        "groupCount": len(report.groups),
        "hasPeriods": has_periods,
        "topics": [_topic(topic, numbers, len(entries), shown) for topic in report.topics],
        "documents": [
            _document(entry, text, numbers, len(entries)) for entry, text in zip(entries, texts, strict=True)
        ],
        "spellings": spellings_of(searched, report.analysis),
    }


def _topic(topic: Topic, numbers: dict[int, int], listed: int, groups: Sequence[int]) -> dict[str, Any]:
    members = sorted((each for each in topic.members if each.position < listed), key=lambda each: -each.score)
    return {
        "number": int(topic.number),
        "name": shorten_name(topic.name),
        "size": topic.documents,
        "withWords": topic.with_words,
        "inferred": [each.position for each in members if each.basis == INFERRED],
        "trend": topic.trend,
        "keywords": [
            {"key": numbers[each.key], "term": shorten_name(each.term), "documents": each.documents}
            for each in topic.keywords
        ],
        "examples": [
            [int(example.position) if example.position < listed else None, example.text]
            for example in topic.examples
        ],
        "members": [member.position for member in members],
        "shares": [[topic.groups[place].documents, topic.groups[place].change] for place in groups],
    }


def _document(entry: Entry, text: str, numbers: dict[int, int], listed: int) -> list[Any]:
    astral = [match.start() for match in _ASTRAL.finditer(text)]
    marks = entry.keywords[:MAX_KEYWORDS]
    own = {mark.key for mark in marks}
    shown = shorten_name(entry.label.shown)
    return [
        shown,
        None if entry.label.link == shown else entry.label.link,
        entry.label.kind,
        shorten_name(entry.title),
        entry.language,
        text,
        len(entry.text) - len(text),
        [
            [
                numbers[mark.key],
                shorten_name(mark.term),
                _rounded(mark.score),
                int(mark.count),
                _utf16_offsets(mark.offsets, len(text), astral),
                mark.confidence,
            ]
            for mark in marks
        ],
        [
            [numbers[key], _utf16_offsets(spans, len(text), astral)]
            for key, spans in entry.mentions.items()
            if key not in own
        ],
        [[int(position), _rounded(cosine)] for position, cosine in entry.similar if 0 <= position < listed],
    ]


def _utf16_offsets(spans: Spans, length: int, astral: Sequence[int]) -> list[int]:
    """Starts and ends in turn, as JavaScript counts: two units for a character such as 𠮷 or an emoji."""
    offsets = [offset for start, end in spans if start < end <= length for offset in (start, end)]
    return [offset + bisect_left(astral, offset) for offset in offsets] if astral else offsets


def _rounded(score: float) -> float:
    return float(f"{score:.3g}")
