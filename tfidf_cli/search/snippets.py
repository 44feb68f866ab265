"""The passage of a document that best shows why it matches a query."""

import re
from collections.abc import Mapping
from itertools import compress, count
from operator import not_

import numpy as np

from tfidf_cli.analysis.languages import LANGUAGES
from tfidf_cli.analysis.records import Batch
from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.analysis.word_classes import ENDS_SENTENCE
from tfidf_cli.search.terms import UNCUT_RUN, further_terms, word_terms

_MOST_MATCHES = 100
_LONGEST_OVERRUN = 60  # characters by which a passage grows so as to end with a whole token

Span = tuple[int, int]


def snippet(
    document: Batch, worth: Mapping[str, float], settings: AnalysisSettings
) -> tuple[str, list[Span]]:
    """The passage, and the matches in it. `worth` is each matching term's share of the score."""
    text, tokens = document.texts[0], document.tokens
    offsets = tokens["start"].astype(np.int64)
    body = int(offsets[min(document.header["body"][0], len(offsets) - 1)])
    matches = _matches(document, frozenset(worth), settings)
    spans = sorted([span for span in matches if span[0] >= body] or matches)[:_MOST_MATCHES]
    width = LANGUAGES[document.header["language"][0]].snippet_width
    starts = np.array([start for start, _ in spans])
    merits = [
        sum(worth[term] for term in sorted(set().union(*(matches[span] for span in spans[first:last]))))
        for first, last in enumerate(np.searchsorted(starts, starts + width * 0.7).tolist())
    ]
    # A document that LSA or another engine found may have no match, and shows its opening.
    anchor, anchor_end = spans[np.argmax(merits)] if spans else (body if body < len(text) else 0, 0)

    token = max(int(np.searchsorted(offsets, anchor, "right")) - 1, 0)
    first = min(int(np.searchsorted(offsets, anchor - width * 0.3)), token)
    breaks = np.flatnonzero(ENDS_SENTENCE[tokens["kind"][first:token]])
    first += int(breaks[-1]) + 1 if len(breaks) else 0
    start = max(int(offsets[first]), anchor - width // 2)
    end = int(offsets[min(np.searchsorted(offsets, max(start + width, anchor_end)), len(offsets) - 1)])
    end = min(end, max(start + width + _LONGEST_OVERRUN, anchor_end))
    opening = "" if ENDS_SENTENCE[tokens["kind"][first - 1]] and start == offsets[first] else "…"
    passage = opening + text[start:end].rstrip().replace("\n", " ") + "…" * (end < len(text))
    shift = len(opening) - start
    return passage, [(a + shift, b + shift) for a, b in _merged(spans) if start <= a and b <= end]


def _matches(document: Batch, wanted: frozenset[str], settings: AnalysisSettings) -> dict[Span, set[str]]:
    """The wanted terms at each place in the text."""
    terms_of = word_terms(document.names, settings)
    related = map(not_, map(wanted.isdisjoint, terms_of))
    matching = {row: wanted.intersection(terms_of[row]) for row in compress(count(), related)}
    further = {
        row: found for row, terms in further_terms(document, settings).items() if (found := wanted & {*terms})
    }
    # Words that share one character with the query, and stop words, are marked only for want of better.
    good = [
        row
        for row, found in matching.items()
        if document.words["content"][row]
        and (document.names[row].lstrip(" ") in found or max(map(len, found)) > 1)
    ]
    words = document.tokens["word"]
    rows = np.flatnonzero(np.isin(words, good if good or further else list(matching)))
    found_at = [(row, matching[word]) for row, word in zip(rows.tolist(), words[rows].tolist(), strict=True)]
    found_at += further.items()
    rows = np.array([row for row, _ in found_at], int)
    starts, ends = (column.tolist() for column in document.spans(rows, np.ones_like(rows)))
    matches: dict[Span, set[str]] = {}
    for (_, found), start, end in zip(found_at, starts, ends, strict=True):
        for term in found:
            # In a run that has no spaces, only the letters that match are marked.
            inner = UNCUT_RUN.fullmatch(term) and re.compile(f"(?={term})").finditer(
                document.texts[0], start, end
            )
            for span in [(at.start(), at.start() + len(term)) for at in inner or ()] or [(start, end)]:
                matches.setdefault(span, set()).add(term)
    return matches


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in spans:
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
