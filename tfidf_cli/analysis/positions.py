"""Where each token stands in its document."""

import numpy as np

from tfidf_cli.analysis.languages import CHINESE, main_language
from tfidf_cli.analysis.languages.english_context import is_heading
from tfidf_cli.analysis.record_format import IN_HEADING, IN_LEAD, IN_PROSE, IN_TITLE, OPENS_PARAGRAPH
from tfidf_cli.analysis.tokens import Tokens
from tfidf_cli.analysis.word_classes import ENDS_SENTENCE, IS_WORD, Kind
from tfidf_cli.arrays import Array, before, run_sizes, where_true

_BY_STRETCH = np.array([IN_TITLE, 0, IN_LEAD, 0], np.uint16)  # from each of JoinedText.edges to the next


class Positions:
    """`bounds`, `body`, `length` and `language` are by document, and `words` lists the tokens that are words.
    The other arrays have one value a token."""

    def __init__(self, tokens: Tokens) -> None:
        kinds = tokens.kind
        self.bounds, edges = tokens.bounds, tokens.start.searchsorted(tokens.joined.edges.ravel())
        self.body = edges[1::4] - edges[::4]
        self.marks = marks = _BY_STRETCH.take(np.arange(len(edges)) & 3).repeat(run_sizes(edges, len(kinds)))
        self.in_title = marks == IN_TITLE
        self.words, chinese = where_true(IS_WORD[kinds]), where_true(~tokens["spaced"])
        self.length = _counts(self.words, self.bounds)
        self.language = main_language(_counts(chinese, self.bounds), self.length)

        ends = where_true(kinds == Kind.LINE_END)
        lines = np.concatenate(([0], ends + 1))
        sizes = lines[1:] - lines[:-1]
        self.is_display = is_heading(kinds, ends, sizes).repeat(sizes) | self.in_title  # or a heading
        self.opens_sentence = ENDS_SENTENCE[before(kinds)]
        self.free_case = ~(self.opens_sentence | self.is_display)  # no capital is forced
        sentences = where_true(self.opens_sentence)
        opens_line = (kinds[sentences - 1] == Kind.LINE_END).repeat(run_sizes(sentences, len(kinds)))
        marks |= (opens_line > self.is_display) * np.uint16(OPENS_PARAGRAPH)
        marks |= (self.is_display > self.in_title) * np.uint16(IN_HEADING)

        # Prose is a line of sentences in the document's language, not of code or formulas.
        is_prose = _counts(where_true(kinds == Kind.SYMBOL), lines) * 5 < sizes
        if len(chinese):
            is_chinese = main_language(_counts(chinese, lines), _counts(self.words, lines)) == CHINESE
            is_prose &= is_chinese | (self.language[tokens.document[ends]] != CHINESE)
        marks |= (is_prose * np.uint16(IN_PROSE)).repeat(sizes)


def _counts(at: Array, bounds: Array) -> Array:
    """How many of these tokens lie between each bound and the next."""
    places = at.searchsorted(bounds)
    return places[1:] - places[:-1]
