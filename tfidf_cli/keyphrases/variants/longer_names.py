"""Finds the names that are also written with more words: a middle name, or the name of their place."""

from collections import Counter

import numpy as np

from tfidf_cli.arrays import Indices, where_true
from tfidf_cli.keyphrases.variants.edges import Edges, Pairs
from tfidf_cli.lexicon.keys import keys_of_phrases, shifts_for
from tfidf_cli.lexicon.strings import CharacterSet
from tfidf_cli.lexicon.word_classes import ClassSet, WordClass

_NAME = ClassSet("name acronym")
# The name of a law or an institution ends with one of these, as 民法典 and 海关总署 do.
_LAW_OR_INSTITUTION = CharacterSet("法典例院局部会署厅队馆")


def middle_initials(edges: Edges) -> Pairs:
    """Arthur C. Clarke for Arthur Charles Clarke."""
    rows = _with_a_middle_name(edges)
    is_initial = (
        edges.batch.tokens.word_class[edges.batch.candidates.first_token[rows] + 1] == WordClass.LETTER
    )
    if is_initial.any():
        documents = edges.batch.candidates.document[rows].tolist()
        names = map(str.split, edges.normal_forms(rows))
        abridged = [
            (document, name[0], name[1][0], name[-1]) for document, name in zip(documents, names, strict=True)
        ]
        with_initial = {abridged[place]: int(rows[place]) for place in where_true(is_initial)}
        for place in where_true(~is_initial):
            if abridged[place] in with_initial:
                yield with_initial[abridged[place]], int(rows[place])


def middle_names(edges: Edges) -> Pairs:
    """Franklin Roosevelt for Franklin D. Roosevelt."""
    batch, words = edges.batch, edges.batch.words
    if len(rows := _with_a_middle_name(edges)):
        firsts = batch.token_words[batch.candidates.first_token[rows]]
        lasts = batch.token_words[batch.candidates.last_token[rows]]
        short_keys = words.key[firsts] * shifts_for(words.normal_form_length[lasts]) + words.key[lasts]
        yield from edges.with_short_forms(rows, short_keys)


def _with_a_middle_name(edges: Edges) -> Indices:
    candidates = edges.batch.candidates
    rows = edges.full_names[candidates.size[edges.full_names] > 2]
    middles = edges.batch.tokens.word_class[candidates.first_token[rows] + 1]
    # The full stop after an initial is a token too.
    is_initial = (middles == WordClass.LETTER) & (candidates.size[rows] <= 4)
    return rows[is_initial | ((middles == WordClass.NAME) & (candidates.size[rows] == 3))]


def names_with_their_place(edges: Edges) -> Pairs:
    """Supreme Court for U.S. Supreme Court, and 国安法 for 香港国安法, if only one place has it."""
    batch, candidates, forms = edges.batch, edges.batch.candidates, edges.batch.normal_forms
    english = where_true(
        _NAME.has(edges.first_class) & (edges.last_class == WordClass.NAME) & (candidates.size > 2)
    )
    english = english[batch.tokens.word_class[candidates.first_token[english] + 1] == WordClass.NAME]
    chinese = where_true((edges.first_class == WordClass.ZH_PLACE) & ~edges.is_one_word)
    if not len(english) + len(chinese):
        return
    lasts = candidates.last_token[chinese]
    starts, ends = batch.offsets(candidates.first_token[chinese] + 1, candidates.size[chinese] - 1)
    is_named = _LAW_OR_INSTITUTION.has(forms.points[forms.bounds[batch.token_words[lasts] + 1] - 1])
    rows = np.concatenate((english, chinese[is_named & (ends - starts > 2)]))
    rests = keys_of_phrases(
        *batch.words.keys_and_shifts(),
        batch.token_words,
        candidates.first_token[rows] + 1,
        candidates.size[rows] - 1,
    )
    pairs = list(edges.with_short_forms(rows, rests))
    places, count = Counter(short for short, _ in pairs), candidates.count
    yield from ((short, long) for short, long in pairs if places[short] == 1 and count[short] > count[long])
