"""Where each token stands in its document."""

import numpy as np

from tfidf_cli.analysis import records
from tfidf_cli.analysis.english_context import in_heading
from tfidf_cli.analysis.tokens import Layout, Tokens
from tfidf_cli.analysis.word_classes import ENDS_SENTENCE, IS_WORD, Kind
from tfidf_cli.arrays import Array, before, owners


class Places:
    def __init__(self, layout: Layout, tokens: Tokens, is_chinese: Array, title_last: bool) -> None:
        self.title_last = title_last  # whether a first occurrence is looked for in the body first
        self.bounds = np.searchsorted(tokens.start, layout.bounds)
        self.document = owners(self.bounds)
        self.position = (np.arange(len(self.document)) - self.bounds[self.document]).astype(np.int32)
        self.body = np.searchsorted(tokens.start, layout.body_starts) - self.bounds[:-1]
        self.in_title = self.position < self.body[self.document]
        self.heading = in_heading(tokens.kind) & ~self.in_title
        self.opens_sentence = ENDS_SENTENCE[before(tokens.kind)]

        in_lead = tokens.start >= layout.lead_starts[self.document]
        in_lead &= tokens.start < layout.lead_ends[self.document]
        sentence_starts = np.flatnonzero(self.opens_sentence)
        opens_paragraph = np.repeat(
            tokens.kind[sentence_starts - 1] == Kind.LINE_END, np.diff(sentence_starts, append=len(in_lead))
        )
        self.marks = np.zeros(len(in_lead), np.uint16)
        self.marks[opens_paragraph & ~self.in_title & ~self.heading] = records.OPENS_PARAGRAPH
        self.marks[self.in_title] = records.IN_TITLE
        self.marks[self.heading] = records.IN_HEADING
        self.marks[in_lead] |= records.IN_LEAD
        self.marks[_in_prose(tokens.kind, is_chinese, self.document)] |= records.IN_PROSE


def _in_prose(kinds: Array, is_chinese: Array, documents: Array) -> Array:
    """Which tokens are in a line of sentences in the document's language, not of code or formulas."""
    ends = np.flatnonzero(kinds == Kind.LINE_END)
    sizes = np.diff(ends, prepend=-1)

    def by_line(where: Array) -> Array:
        return np.add.reduceat(where, ends - sizes + 1, dtype=np.int32)

    chinese, words = by_line(is_chinese), by_line(IS_WORD[kinds])
    lines = documents[ends]
    foreign = records.mostly_chinese(np.bincount(lines, chinese), np.bincount(lines, words))[lines]
    foreign &= ~records.mostly_chinese(chinese, words)
    return np.repeat(~foreign & (by_line(kinds == Kind.SYMBOL) * 5 < sizes), sizes)
