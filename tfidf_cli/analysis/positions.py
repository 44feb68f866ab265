"""Where each token stands in its document."""

import numpy as np

from tfidf_cli.analysis import record_format
from tfidf_cli.analysis.languages import CHINESE, main_language
from tfidf_cli.analysis.languages.english_context import in_heading
from tfidf_cli.analysis.tokens import JoinedText, Tokens
from tfidf_cli.analysis.word_classes import ENDS_SENTENCE, IS_WORD, Kind
from tfidf_cli.arrays import Array, before, owners, run_sizes, where_true


class Positions:
    """`bounds`, `body`, `length` and `language` are by document; the other arrays have one value a token."""

    def __init__(self, joined: JoinedText, tokens: Tokens, languages: Array) -> None:
        self.bounds = np.searchsorted(tokens.start, joined.bounds)
        self.document = owners(self.bounds)
        self.position = (np.arange(len(self.document)) - self.bounds[self.document]).astype(np.int32)
        self.body = np.searchsorted(tokens.start, joined.body_starts) - self.bounds[:-1]
        self.in_title = self.position < self.body[self.document]
        self.heading = in_heading(tokens.kind) & ~self.in_title
        self.opens_sentence = ENDS_SENTENCE[before(tokens.kind)]
        self.free_case = ~(self.opens_sentence | self.in_title | self.heading)  # no capital is forced

        in_lead = tokens.start >= joined.lead_starts[self.document]
        in_lead &= tokens.start < joined.lead_ends[self.document]
        sentence_starts = where_true(self.opens_sentence)
        after_a_line = tokens.kind[sentence_starts - 1] == Kind.LINE_END
        opens_paragraph = after_a_line.repeat(run_sizes(sentence_starts, len(in_lead)))
        self.marks = np.zeros(len(in_lead), np.uint16)
        self.marks[opens_paragraph & ~self.in_title & ~self.heading] = record_format.OPENS_PARAGRAPH
        self.marks[self.in_title] = record_format.IN_TITLE
        self.marks[self.heading] = record_format.IN_HEADING
        self.marks[in_lead] |= record_format.IN_LEAD
        self.length = np.bincount(self.document[IS_WORD[tokens.kind]], minlength=len(self.body))
        chinese = languages == CHINESE
        self.language = main_language(np.bincount(self.document, chinese, len(self.body)), self.length)
        self.marks[_in_prose(tokens.kind, chinese, self.language[self.document])] |= record_format.IN_PROSE


def _in_prose(kinds: Array, chinese: Array, document_language: Array) -> Array:
    """Which tokens are in a line of sentences in the document's language, not of code or formulas."""
    ends = where_true(kinds == Kind.LINE_END)
    starts = np.concatenate(([0], ends[:-1] + 1))
    sizes = ends - starts + 1

    def by_line(where: Array) -> Array:
        return np.add.reduceat(where, starts, dtype=np.int32)

    line_language = main_language(by_line(chinese), by_line(IS_WORD[kinds]))
    foreign = (document_language[ends] == CHINESE) & (line_language != CHINESE)
    return np.repeat(~foreign & (by_line(kinds == Kind.SYMBOL) * 5 < sizes), sizes)
