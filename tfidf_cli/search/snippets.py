"""The snippet of a text that best shows why it matches a query."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import compress, count
from math import fsum
from operator import not_
from typing import NamedTuple

import numpy as np

from tfidf_cli.analysis.batch import Batch
from tfidf_cli.analysis.languages import LANGUAGES
from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.lexicon.word_classes import ENDS_SENTENCE
from tfidf_cli.search.indexing.terms import UNCUT_RUN, further_terms, word_terms

_MOST_MATCHES = 100
_LONGEST_OVERRUN = 60  # characters by which a snippet grows so as to end with a whole token

Span = tuple[int, int]


class Snippet(NamedTuple):
    text: str
    highlights: list[Span]  # These are in the snippet. The next two are in the text that it is from.
    span: Span
    anchor: int  # Its first match starts here.
    merit: float  # This is what the terms that it shows are worth.


class Excerpts:
    """One text, ready to give a snippet for any query."""

    def __init__(self, document: Batch, settings: AnalysisSettings) -> None:
        tokens = document.tokens
        self.text, self.title = document.texts[0], document.titles[0]
        self._width = LANGUAGES[document.documents.language[0]].snippet_width
        # For each word:
        self._terms, self._is_content = (
            word_terms(document.normal_forms.tolist(), settings),
            document.words.is_content,
        )
        # For each token:
        self._words, self._further = tokens.word, further_terms(document, settings)
        starts, ends = document.offsets(np.arange(len(tokens)), np.ones(len(tokens), int))
        self._starts, self._ends = starts.astype(np.int64).data, ends.astype(np.int64).data
        self._ends_sentence = ENDS_SENTENCE.has(tokens.word_class).tobytes()
        self._body = self._starts[min(document.documents.title_tokens[0], len(tokens) - 1)]

    def best(self, worth: Mapping[str, float], breaks: Sequence[int] = ()) -> Snippet:
        """`worth` is each matching term's share of the score. No snippet runs over one of the `breaks`."""
        text, offsets, width = self.text, self._starts, self._width
        matches = self._matches(frozenset(worth))
        spans = sorted([span for span in matches if span[0] >= self._body] or matches)[:_MOST_MATCHES]
        starts, terms = [start for start, _ in spans], [matches[span] for span in spans]
        windows = (
            terms[first : bisect_left(starts, start + width * 0.7)] for first, start in enumerate(starts)
        )
        merits = [fsum(map(worth.__getitem__, frozenset().union(*window))) for window in windows]
        # A document that LSA or another engine found may have no match, and shows its opening.
        anchor, anchor_end = spans[merits.index(max(merits))] if spans else (self._body % (len(text) or 1), 0)

        token = max(bisect_right(offsets, anchor) - 1, 0)
        first = min(bisect_left(offsets, anchor - width * 0.3), token)
        first = self._ends_sentence.rfind(1, first, token) + 1 or first
        start = max(offsets[first], anchor - width // 2)
        end = offsets[min(bisect_left(offsets, max(start + width, anchor_end)), len(offsets) - 1)]
        end = min(end, max(start + width + _LONGEST_OVERRUN, anchor_end))
        part = bisect_right(breaks, anchor)
        earliest, latest = breaks[part - 1] if part else 0, breaks[part] if part < len(breaks) else len(text)
        is_whole = start <= earliest or (self._ends_sentence[first - 1] and start == offsets[first])
        start, end, opening = max(start, earliest), min(end, latest), "" if is_whole else "…"
        snippet = opening + text[start:end].rstrip().replace("\n", " ") + "…" * (end < latest)
        shift = len(opening) - start
        highlights = [(a + shift, b + shift) for a, b in _merged(spans) if start <= a and b <= end]
        return Snippet(snippet, highlights, (start, end), anchor, max(merits, default=0))

    def _matches(self, wanted: frozenset[str]) -> dict[Span, frozenset[str]]:
        """The wanted terms at each place in the text."""
        related = compress(count(), map(not_, map(wanted.isdisjoint, self._terms)))
        matching = {word: wanted.intersection(self._terms[word]) for word in related}
        further = {row: found for row, own in self._further.items() if (found := wanted.intersection(own))}
        # Words that share one character with the query, and stop words, are marked only for want of better.
        good = [
            word
            for word, found in matching.items()
            if self._is_content[word] and (self._terms[word][0] in found or max(map(len, found)) > 1)
        ]
        is_marked = np.zeros(len(self._terms) + 1, bool)  # the last is for punctuation
        is_marked[good if good or further else list(matching)] = True
        rows = is_marked[self._words].nonzero()[0]
        marked = zip(rows.tolist(), map(matching.__getitem__, self._words[rows].tolist()), strict=True)
        matches: dict[Span, frozenset[str]] = {}
        for row, found in (*marked, *further.items()):
            whole = self._starts[row], self._ends[row]
            for span, terms in self._inside(whole, found) if row in self._further else [(whole, found)]:
                matches[span] = matches[span] | terms if span in matches else terms
        return matches

    def _inside(self, token: Span, found: frozenset[str]) -> Iterator[tuple[Span, frozenset[str]]]:
        """In a run that has no spaces, only the letters that match are marked."""
        for term in found:
            inner = re.compile(f"(?={term})").finditer(self.text, *token) if UNCUT_RUN.fullmatch(term) else ()
            for span in [(match.start(), match.start() + len(term)) for match in inner] or [token]:
                yield span, frozenset([term])


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in spans:
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
