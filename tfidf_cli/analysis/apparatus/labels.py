"""Lines such as "Posted on: 12 March", which say something about a text and are no part of it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tfidf_cli.analysis.apparatus.runs import Runs, may_be_names
from tfidf_cli.analysis.tokenizing.tokens import Tokens
from tfidf_cli.arrays import Indices, Integers, run_starts, where_true
from tfidf_cli.lexicon.keys import keys_of
from tfidf_cli.lexicon.word_classes import WordClass, is_content

_COLON, _WIDE_COLON = keys_of([":", "："])
_MOST_LABEL_TOKENS = 12
MOST_LABEL_WORDS = 4
_MOST_VALUE_TOKENS = 80
_IS_DATE = re.compile(r"\W*(?:\w+,? ){0,3}(?:19|20)\d\d(?:[-/.年月日\d :]*)").fullmatch


class LabelledLines(NamedTuple):
    """The lines that have a colon near their start."""

    all_colons: Indices  # These are all the colons, wherever they stand. The rest have a value for each line.
    lines: Indices
    labels: Runs
    word_counts: Integers  # A label has this many words, apart from numbers.

    @classmethod
    def of(cls, tokens: Tokens) -> "LabelledLines":
        colons = where_true((tokens.key == _COLON) | (tokens.key == _WIDE_COLON))
        if not len(colons):
            return cls(colons, colons, Runs(colons, colons), colons)
        lines = tokens.line_bounds.searchsorted(colons, "right") - 1
        first_colons = run_starts(lines)
        lines, labels = (
            lines[first_colons],
            Runs(tokens.line_bounds[lines[first_colons]], colons[first_colons]),
        )
        is_short = (labels.ends > labels.firsts) & (labels.ends - labels.firsts <= _MOST_LABEL_TOKENS)
        labels = labels.where(is_short)
        word_counts = labels.how_many(tokens.word_class[labels.tokens()] > WordClass.NUMBER)
        return cls(colons, lines[is_short], labels, word_counts)


def find(tokens: Tokens, labelled: LabelledLines) -> Iterator[Runs]:
    """A label may also be content, as in "Battery: weak". It is apparatus if it is a known one, if a date
    follows it, or if it stands in one block with such a line.
    """
    if not len(labelled.lines):
        return
    lines, labels = labelled.lines, labelled.labels
    values = Runs(labels.ends + 1, tokens.line_bounds[lines + 1] - 1)
    is_field = (labelled.word_counts <= MOST_LABEL_WORDS) & (
        values.ends - values.firsts <= _MOST_VALUE_TOKENS
    )
    is_known = tokens.lexemes.is_credit[tokens.lexeme[labels.ends - 1]]
    is_known |= tokens.lexemes.is_credit[tokens.lexeme[labels.firsts]] & (labelled.word_counts <= 2)
    # A sentence after a label is content, and so is an unknown label before one.
    is_sentence = tokens.word_class[values.ends - 1] == WordClass.FULL_STOP
    is_field &= is_known | ~is_sentence
    lines, labels, values, is_known = (
        lines[is_field],
        labels.where(is_field),
        values.where(is_field),
        is_known[is_field],
    )
    if not len(lines):
        return

    is_dated = [bool(_IS_DATE(text)) for text in tokens.texts_of(values.firsts, values.ends - 1)]
    # Neighbouring lines have the same difference between their number and their place in this list.
    blocks = (lines - np.arange(len(lines))) + tokens.document[labels.firsts]
    is_apparatus = np.isin(blocks, blocks[is_known | is_dated])
    yield labels.where(is_apparatus)

    # A value such as a mail's subject has everyday words, and says what the text is about.
    is_apparatus &= tokens.word_class[values.ends - 1] != WordClass.FULL_STOP
    values, is_known = values.where(is_apparatus), is_known[is_apparatus]
    inside = values.tokens()
    has_content = is_content(tokens.word_class[inside])
    everyday = values.how_many(has_content & ~may_be_names(tokens, inside))
    yield values.where((3 * everyday <= values.how_many(has_content)) | (is_known & (everyday <= 1)))
