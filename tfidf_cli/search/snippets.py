"""The passage of a document that best shows why it matches a query."""

from collections.abc import Mapping
from itertools import compress, count
from operator import not_

import numpy as np

from tfidf_cli.analysis.languages import LANGUAGES
from tfidf_cli.analysis.records import Batch
from tfidf_cli.analysis.word_classes import ENDS_SENTENCE
from tfidf_cli.search.terms import search_terms

_MOST_MATCHES = 100


def snippet(document: Batch, worth: Mapping[str, float]) -> tuple[str, list[tuple[int, int]]]:
    """The passage, and the matches in it. `worth` is each matching term's share of the score."""
    text, tokens = document.texts[0], document.tokens
    terms_of = list(map(search_terms, document.names))
    related = map(not_, map(frozenset(worth).isdisjoint, terms_of))
    matching = {row: worth.keys() & terms_of[row] for row in compress(count(), related)}
    # Under a preset a word is its own only term.
    matching |= {
        row: {name} for row, name in enumerate(document.names) if row not in matching and name in worth
    }
    # Words that share one character with the query, and stop words, are marked only for want of better.
    good = [
        row
        for row, found in matching.items()
        if document.words["content"][row] and _is_good(document.names[row], found)
    ]
    places = np.flatnonzero(np.isin(tokens["word"], good or list(matching)))
    in_body = places[places >= document.header["body"][0]]
    places = (in_body if len(in_body) else places)[:_MOST_MATCHES]
    starts, ends = (column.tolist() for column in document.spans(places, np.ones_like(places)))
    terms = [matching[row] for row in tokens["word"][places].tolist()]
    width = LANGUAGES[document.header["language"][0]].snippet_width
    reach = np.searchsorted(starts, np.array(starts) + width * 0.7).tolist()
    merits = [
        sum(worth[term] for term in sorted(set().union(*terms[first:last])))
        for first, last in enumerate(reach)
    ]
    anchor = int(places[np.argmax(merits)])

    offsets = tokens["start"]
    first = int(np.searchsorted(offsets, max(int(offsets[anchor]) - width * 0.3, 0)))
    breaks = np.flatnonzero(ENDS_SENTENCE[tokens["kind"][first:anchor]])
    first += int(breaks[-1]) + 1 if len(breaks) else 0
    start = int(offsets[first])
    end = int(offsets[min(max(int(np.searchsorted(offsets, start + width)), anchor + 1), len(offsets) - 1)])
    opening = "" if ENDS_SENTENCE[tokens["kind"][first - 1]] else "…"
    passage = opening + text[start:end].rstrip().replace("\n", " ") + "…" * (end < len(text))
    shift = len(opening) - start
    return passage, [
        (a + shift, b + shift) for a, b in zip(starts, ends, strict=True) if start <= a and b <= end
    ]


def _is_good(name: str, found: set[str]) -> bool:
    return name.lstrip(" ") in found or max(map(len, found)) > 1
