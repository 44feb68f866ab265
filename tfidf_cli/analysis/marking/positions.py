"""Where each token stands in its document: in the title, in a heading, at the start of a paragraph."""

import numpy as np

from tfidf_cli.analysis.languages import CHINESE
from tfidf_cli.analysis.tables import Mark
from tfidf_cli.analysis.tokenizing.tokens import Tokens
from tfidf_cli.arrays import Booleans, Indices, Integers, before, run_sizes, sizes_of, where_true
from tfidf_cli.lexicon.word_classes import ENDS_SENTENCE, WordClass, is_word

# This is the mark of the tokens that lie between each of `JoinedText.landmarks` and the next.
_MARK_AFTER_LANDMARK = np.array([Mark.IN_TITLE, 0, Mark.IN_LEAD, 0], np.uint16)


class Positions:
    def __init__(self, tokens: Tokens) -> None:
        classes = tokens.word_class
        self.document_bounds = tokens.document_bounds
        # These list the tokens that are words, and those that are Chinese.
        self.words = where_true(is_word(classes))
        self._chinese = where_true((tokens.lexemes.language == CHINESE).take(tokens.lexeme))

        # These three have one value for each document.
        landmarks = tokens.start.searchsorted(tokens.joined.landmarks)
        self.title_tokens: Integers = landmarks[:, 1] - landmarks[:, 0]
        self.word_counts = _count_between(self.words, self.document_bounds)
        self.is_chinese = self._is_chinese_between(self.document_bounds)

        # The rest have one value for each token.
        self.marks = np.tile(_MARK_AFTER_LANDMARK, len(landmarks)).repeat(
            run_sizes(landmarks.ravel(), len(tokens))
        )
        self.in_title = tokens.in_title
        self.in_title_or_heading = tokens.in_heading | self.in_title
        self.opens_sentence = ENDS_SENTENCE.has(before(classes))
        # Here nothing forces a capital, so one that is there means something.
        self.has_free_case = ~(self.opens_sentence | self.in_title_or_heading)

        sentences = where_true(self.opens_sentence)
        opens_line = (classes[sentences - 1] == WordClass.LINE_END).repeat(run_sizes(sentences, len(tokens)))
        self.marks |= Mark.where(Mark.OPENS_PARAGRAPH, opens_line & ~self.in_title_or_heading)
        self.marks |= Mark.where(Mark.IN_HEADING, self.in_title_or_heading & ~self.in_title)
        self.marks |= Mark.where(Mark.IN_PROSE, self._in_prose(tokens))

    def _in_prose(self, tokens: Tokens) -> Booleans:
        """Prose is a line of sentences in the document's language, and not one of code or formulas."""
        lines = tokens.line_bounds
        is_prose = _count_between(where_true(tokens.word_class == WordClass.SYMBOL), lines) * 5 < sizes_of(
            lines
        )
        if len(self._chinese):
            is_prose &= self._is_chinese_between(lines) | ~self.is_chinese[tokens.document[lines[:-1]]]
        return is_prose.repeat(sizes_of(lines))

    def _is_chinese_between(self, bounds: Indices) -> Booleans:
        # Chinese posts quote code and English at length, while English ones rarely quote Chinese.
        return _count_between(self._chinese, bounds) * 8 > _count_between(self.words, bounds)


def _count_between(tokens: Indices, bounds: Indices) -> Integers:
    """How many of these tokens lie between each bound and the next."""
    return sizes_of(tokens.searchsorted(bounds))
