"""The names that stand before each turn of a chat or a transcript."""

import re
from collections.abc import Iterator

import numpy as np

from tfidf_cli.analysis.apparatus.labels import MOST_LABEL_WORDS, LabelledLines
from tfidf_cli.analysis.apparatus.runs import Runs, may_be_names
from tfidf_cli.analysis.grouping import repeats
from tfidf_cli.analysis.tokenizing.tokens import Tokens
from tfidf_cli.arrays import Indices, Keys, bounds_of
from tfidf_cli.lexicon.word_classes import ClassSet, WordClass, is_content

_CLOCK = re.compile(r"\d:\d\d").search
_ENDS_WITH_A_CLOCK = re.compile(r"\d:\d\d(?: ?[AaPp][Mm])?[\])]?$").search
_FEWEST_TURNS = 4  # It takes this many turns to show a conversation, where no single label does.

_ENDS_A_LABEL = ClassSet("noun name zh_noun zh_noun_character zh_person")
_SHOWS_A_SENTENCE = ClassSet("verb be determiner preposition full_stop")
_LEADS_TO_A_TIME = ClassSet("verb preposition")  # A message may end with a time too, as in "meet at 9:30".


def find(tokens: Tokens, labelled: LabelledLines) -> Iterator[Runs]:
    if len(labelled.lines):
        yield _opening_lines(tokens, labelled)
    if len(labelled.all_colons) >= _FEWEST_TURNS:
        yield from _inside_lines(tokens, labelled.all_colons)
    if len(tokens.line_bounds) > _FEWEST_TURNS:
        yield from _on_lines_of_their_own(tokens)


def _keys_of_words(tokens: Tokens, runs: Runs) -> Keys:
    """One key for each run, in which numbers and marks make no difference."""
    inside = runs.tokens()
    keys = tokens.key[inside] * (tokens.word_class[inside] > WordClass.NUMBER)
    return np.add.reduceat(keys, bounds_of(runs.ends - runs.firsts)[:-1])


def _opening_lines(tokens: Tokens, labelled: LabelledLines) -> Runs:
    """What opens a line up to a colon, if it recurs, or if it has a time or a mention."""
    labels, word_counts = labelled.labels, labelled.word_counts
    documents = tokens.document[labels.firsts]
    is_speaker = (word_counts <= MOST_LABEL_WORDS) & (repeats(documents, _keys_of_words(tokens, labels)) > 1)
    # In a conversation, a name is a speaker's even if that person speaks once.
    in_conversation = np.bincount(documents, is_speaker)[documents] >= _FEWEST_TURNS
    is_speaker |= in_conversation & (word_counts <= 2) & may_be_names(tokens, labels.ends - 1)
    is_stamped = np.array(["@" in text or bool(_CLOCK(text)) for text in tokens.texts_of(*labels)])
    is_stamped &= ~labels.have_any(_SHOWS_A_SENTENCE, tokens)
    return labels.where(is_speaker | (is_stamped & (word_counts <= 2 * MOST_LABEL_WORDS)))


def _on_lines_of_their_own(tokens: Tokens) -> Iterator[Runs]:
    """A name and a time above each message. A timetable differs in that none of its lines recurs."""
    lines = Runs(tokens.line_bounds[:-1], tokens.line_bounds[1:] - 1)
    is_number = tokens.word_class[np.array((lines.ends - 1, lines.ends - 2))] == WordClass.NUMBER
    lines = lines.where(is_number.any(axis=0) & tokens.in_heading[lines.firsts] & (lines.ends > lines.firsts))
    if len(lines.firsts) < 2:
        return
    texts = tokens.texts_of(lines.firsts, lines.ends - 1)
    lines = lines.where(np.array([bool(_ENDS_WITH_A_CLOCK(text)) for text in texts]))
    if len(lines.firsts) < 2:
        return
    documents = tokens.document[lines.firsts]
    recurs = repeats(documents, _keys_of_words(tokens, lines)) > 1
    yield lines.where(
        (np.bincount(documents, recurs)[documents] > 0) & ~lines.have_any(_LEADS_TO_A_TIME, tokens)
    )


def _inside_lines(tokens: Tokens, colons: Indices) -> Iterator[Runs]:
    """Where a transcript has lost its line breaks, a label is a name that mostly has a colon after it."""
    lasts = colons - 1
    lasts = lasts[_ENDS_A_LABEL.has(tokens.word_class[lasts])]
    if len(lasts) < _FEWEST_TURNS:
        return
    turns = repeats(tokens.document[lasts], tokens.key[lasts])
    lasts, turns = lasts[turns >= _FEWEST_TURNS], turns[turns >= _FEWEST_TURNS]
    if not len(lasts):
        return
    firsts = lasts = lasts[2 * turns > tokens.counts(tokens.document[lasts], tokens.key[lasts])]
    for _ in range(MOST_LABEL_WORDS - 1):
        # An English label may have spaces inside it, but a Chinese one may not.
        may_go_back = (tokens.end[firsts - 1] == tokens.start[firsts]) | (
            tokens.word_class[firsts] < WordClass.LATIN
        )
        firsts = firsts - (is_content(tokens.word_class[firsts - 1]) & may_go_back)
    yield Runs(firsts, lasts + 1)
