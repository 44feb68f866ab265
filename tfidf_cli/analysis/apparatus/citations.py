"""Citations inside a text, and the list of references after it."""

import re
from collections.abc import Iterator

import numpy as np

from tfidf_cli.analysis.apparatus.runs import Runs
from tfidf_cli.analysis.tokenizing.tokens import Tokens
from tfidf_cli.arrays import Indices, run_sizes, run_starts, sizes_of, where_true
from tfidf_cli.lexicon.keys import keys_of
from tfidf_cli.lexicon.word_classes import CLASS_NAMES, ClassSet, WordClass

_YEAR = re.compile(r"(?<![\d.])(?:19|20)\d\d(?!\d)").search
# A reference has a number or a type in brackets, an author's initial, or "et al".
_AUTHOR = re.compile(r"^\[\d+\]|\b[A-Z]\.[ ,]|\[[A-Z]\]|\bet al\b").search
_HEADS_REFERENCES = re.compile(
    r"(?i)\W*(?:\d\W*)?"
    r"(?:references|bibliography|(?:works|literature) cited|[参參]考(?:文[献獻]|[资資]料|[书書]目))\W*"
).fullmatch
_AL, _DOT = keys_of(["al", "."])

_MOST_CITATION_TOKENS = 60
_MOST_HEADING_TOKENS = 5
_MOST_LINES_APART = 3  # A reference may be wrapped over several lines, of which only one has the year.
_APPARATUS_SHARE = 0.3  # At least this share of a reference's tokens are marks, numbers and initials.

_IN_A_CITATION = ClassSet("name acronym letter latin zh_person generic_noun")
_NOT_IN_A_CITATION = ClassSet(set(range(WordClass.NOUN, len(CLASS_NAMES))) - _IN_A_CITATION.members)


def find(tokens: Tokens) -> Iterator[Runs]:
    """The name before "et al", labels such as "Fig.

    2", brackets with only names and a year, and references.
    """
    classes = tokens.word_class
    if len(als := where_true(tokens.key == _AL)):
        yield Runs(als - 2, als).where((als > 1) & (classes[als - 1] == WordClass.FUNCTION))
    numbers = where_true(classes == WordClass.NUMBER)
    if len(dots := numbers[tokens.key[numbers - 1] == _DOT] - 1):
        is_abbreviation = tokens.end[dots - 1] - tokens.start[dots - 1] <= 3
        yield Runs(dots - 1, dots + 1).where(is_abbreviation & (classes[dots - 1] == WordClass.GENERIC_NOUN))
    if (classes[numbers + 1] == WordClass.CLOSING).any():
        yield from _dated_brackets(tokens)
    if len(tokens.line_bounds) > 3 and len(
        years := numbers[tokens.end[numbers] - tokens.start[numbers] >= 4]
    ):
        lines = tokens.line_bounds.searchsorted(years, "right") - 1
        lines = lines[run_starts(lines)]
        yield from _under_a_heading(tokens, lines)
        yield from _by_their_shape(tokens, lines)


def _dated_brackets(tokens: Tokens) -> Iterator[Runs]:
    brackets = Runs(*tokens.brackets())
    # A citation ends with its year or its page.
    sizes, is_dated = (
        brackets.ends - brackets.firsts,
        tokens.word_class[brackets.ends - 1] == WordClass.NUMBER,
    )
    brackets = brackets.where(is_dated & (sizes > 2) & (sizes < _MOST_CITATION_TOKENS))
    if len(brackets.firsts):
        has_year = np.array([text[0] in "(（[" and bool(_YEAR(text)) for text in tokens.texts_of(*brackets)])
        yield brackets.where(has_year & ~brackets.have_any(_NOT_IN_A_CITATION, tokens))


def _under_a_heading(tokens: Tokens, lines: Indices) -> Iterator[Runs]:
    """In any style, references are a run of lines with years under a heading that names them."""
    bounds, documents = tokens.line_bounds, tokens.document[tokens.line_bounds[lines]]
    starts = where_true(
        (np.diff(lines, prepend=-_MOST_LINES_APART - 1) > _MOST_LINES_APART)
        | (np.diff(documents, prepend=-1) > 0)
    )
    ends = bounds[lines[starts + run_sizes(starts, len(lines)) - 1] + 1]
    # The heading is the line before any of them, because the text itself may have a year shortly before it.
    headed = where_true((lines > 0) & (bounds[lines] - bounds[lines - 1] <= _MOST_HEADING_TOKENS))
    headed = headed[tokens.document[bounds[lines[headed] - 1]] == documents[headed]]
    if len(headed):
        firsts = bounds[lines[headed] - 1]
        is_heading = [
            bool(_HEADS_REFERENCES(text)) for text in tokens.texts_of(firsts, bounds[lines[headed]] - 1)
        ]
        yield Runs(firsts, ends[starts.searchsorted(headed, "right") - 1]).where(np.array(is_heading))


def _by_their_shape(tokens: Tokens, lines: Indices) -> Iterator[Runs]:
    """Lines that are thick with punctuation and have an author and a year, near another such line."""
    if len(lines) < 2:
        return
    firsts, lasts, sizes = tokens.line_bounds[:-1], tokens.line_bounds[1:] - 1, sizes_of(tokens.line_bounds)
    dated = Runs(firsts[lines], lasts[lines] + 1)
    classes = tokens.word_class[dated.tokens()]
    apparatus = dated.how_many((classes <= WordClass.NUMBER) | (classes == WordClass.LETTER))
    is_thick = (sizes[lines] > 8) & (apparatus >= _APPARATUS_SHARE * sizes[lines])
    if len(lines := lines[is_thick]) < 2:
        return
    texts = tokens.texts_of(firsts[lines], lasts[lines])
    lines = lines[np.array([bool(_YEAR(text) and _AUTHOR(text)) for text in texts])]
    documents = tokens.document[firsts[lines]]
    is_near_the_next = (np.diff(lines) <= _MOST_LINES_APART) & (np.diff(documents) == 0)
    starts, ends = firsts[lines[:-1][is_near_the_next]], lasts[lines[1:][is_near_the_next]]
    # A document that is nothing but a bibliography is about the titles in it.
    document_sizes = sizes_of(tokens.document_bounds)
    has_prose = np.bincount(documents, sizes[lines], len(document_sizes)) < 0.9 * document_sizes
    yield Runs(starts, ends).where(has_prose[tokens.document[starts]])
