"""Who made a text or was present: bylines, datelines and long lists of people."""

import re
from collections.abc import Iterator

import numpy as np

from tfidf_cli.analysis.apparatus.runs import Runs, may_be_names
from tfidf_cli.analysis.tokenizing.tokens import Tokens
from tfidf_cli.arrays import Booleans, after, before, run_sizes, run_starts, where_true
from tfidf_cli.lexicon.keys import keys_of
from tfidf_cli.lexicon.word_classes import ClassSet, WordClass, is_content

_DATELINE = re.compile(
    r"""[A-Z]{3}[\w ,./-]{0,40} \([A-Z][\w ]{1,20}\) (?=\ ?[-–—])      # OSLO (Reuters) -
    | [\w :]{1,30}? (?:(?<![腾騰通资資])[讯訊]|日[电電]|消息)           # 本报讯, and then
      (?: \ ?[（(][^)）\n]{1,30}[)）] | (?=[\ ：:]) )                 # a reporter in brackets, or a pause
    """,
    re.VERBOSE,
).match
_DATELINE_LINES = 4  # A dateline opens one of a document's first lines.
_MOST_BYLINE_TOKENS = 30
_FEWEST_PEOPLE = 4

_BY, _SLASH = keys_of(["by", "/"])
_BOUNDS_A_BYLINE = ClassSet("line_end full_stop opening closing")
_SHOWS_A_SENTENCE = ClassSet("determiner preposition of auxiliary be subject subordinator negation")
_SHOWS_SPEECH = ClassSet("adverb function")


def find(tokens: Tokens) -> Iterator[Runs]:
    yield from _datelines(tokens)
    yield from _bylines(tokens)
    yield from _lists_of_people(tokens)


def _datelines(tokens: Tokens) -> Iterator[Runs]:
    firsts = tokens.line_bounds[:-1]
    line_numbers = (
        np.arange(len(firsts)) - firsts.searchsorted(tokens.document_bounds)[tokens.document[firsts]]
    )
    starts = tokens.start[firsts[(line_numbers < _DATELINE_LINES) & ~tokens.in_heading[firsts]]]
    if spans := [
        found.span() for start in starts.tolist() if (found := _DATELINE(tokens.joined.text, start))
    ]:
        yield Runs.of_spans(tokens, spans)


def _bylines(tokens: Tokens) -> Iterator[Runs]:
    """A short line or a bracket that has a role, such as 记者 or "photo by", and otherwise names."""
    classes, is_credit = tokens.word_class, tokens.lexemes.is_credit.take(tokens.lexeme)
    if not len(
        roles := where_true(
            is_credit & ~tokens.is_spaced | (tokens.key == _BY) & after(tokens.is_capitalised)
        )
    ):
        return
    # An English role is also an everyday word, as in "Photo Editing", so it needs its "by".
    is_by = tokens.is_spaced[roles] & (is_credit[roles - 1] | (classes[roles - 1] == WordClass.LINE_END))
    # A role of one character needs its slash, as in 文/王明.
    is_chinese = ~tokens.is_spaced[roles] & ((tokens.lengths(roles) > 1) | (tokens.key[roles + 1] == _SLASH))
    if not len(roles := roles[is_by | is_chinese]):
        return
    bounds = np.concatenate(([-1], where_true(_BOUNDS_A_BYLINE.has(classes) & ~_follows_an_initial(tokens))))
    following = bounds.searchsorted(roles)
    following = following[run_starts(following)]
    bylines = Runs(bounds[following - 1] + 1, bounds[following])
    bylines = bylines.where(bylines.ends - bylines.firsts <= _MOST_BYLINE_TOKENS)

    inside = bylines.tokens()
    is_other = is_content(classes[inside]) & ~is_credit[inside]
    names = bylines.how_many(is_other & may_be_names(tokens, inside))
    is_sentence = bylines.how_many(_SHOWS_A_SENTENCE.has(classes[inside]) & ~tokens.is_spaced[inside]) > 0
    is_sentence |= bylines.how_many(classes[inside] == WordClass.VERB) > bylines.how_many(is_credit[inside])
    # A host or a reporter who speaks, as in 主持人：先说Rust。, is followed by a sentence and not by a name.
    is_sentence |= (classes[bylines.ends] == WordClass.FULL_STOP) & bylines.have_any(_SHOWS_SPEECH, tokens)
    yield bylines.where((names > 0) & (3 * names >= 2 * bylines.how_many(is_other)) & ~is_sentence)


def _follows_an_initial(tokens: Tokens) -> Booleans:
    return (before(tokens.word_class) == WordClass.LETTER) & (tokens.word_class == WordClass.FULL_STOP)


def _lists_of_people(tokens: Tokens) -> Iterator[Runs]:
    """Several full names in a row, with only commas between them."""
    classes, commas = tokens.word_class, where_true(tokens.word_class[:-2] == WordClass.COMMA)
    is_chinese = (classes[commas - 1] == WordClass.ZH_PERSON) & (classes[commas + 1] == WordClass.ZH_PERSON)
    has_two_names_each_side = tokens.is_capitalised[commas + np.array([[-2], [-1], [1], [2]])].all(axis=0)
    # A Chinese name is one token, and an English one is two.
    for size, between in ((1, commas[is_chinese]), (2, commas[has_two_names_each_side])):
        if len(between) >= _FEWEST_PEOPLE - 1:
            starts = run_starts(between - (size + 1) * np.arange(len(between)))
            counts = run_sizes(starts, len(between))
            lists = Runs(between[starts] - size, between[starts + counts - 1] + size + 1)
            yield lists.where(counts >= _FEWEST_PEOPLE - 1)
