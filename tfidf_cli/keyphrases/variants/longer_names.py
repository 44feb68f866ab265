"""Finds the names that are also written with more words: a middle name, or the name of their place."""

from collections import Counter

import numpy as np

from tfidf_cli.arrays import Indices, where_true
from tfidf_cli.keyphrases.variants.edges import Edges, Pairs
from tfidf_cli.lexicon.keys import keys_of, keys_of_phrases, shifts_for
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
    pairs = [*_after_an_english_name(edges), *_after_a_chinese_place(edges)]
    places, count = Counter(short for short, _ in pairs), edges.batch.candidates.count
    # The short form's count includes the long form's, if that has it as a token of its own.
    for short, long in pairs:
        if places[short] == 1 and (count[short] > count[long] or edges.is_one_word[long]):
            yield short, long


def _after_an_english_name(edges: Edges) -> Pairs:
    batch, candidates = edges.batch, edges.batch.candidates
    rows = where_true((edges.last_class == WordClass.NAME) & (candidates.size > 2))
    firsts = candidates.first_token[rows]
    rows = rows[_NAME.has(edges.first_class[rows]) & (batch.tokens.word_class[firsts + 1] == WordClass.NAME)]
    if len(rows):
        firsts, sizes = candidates.first_token[rows] + 1, candidates.size[rows] - 1
        rests = keys_of_phrases(*batch.words.keys_and_shifts(), batch.token_words, firsts, sizes)
        yield from edges.with_short_forms(rows, rests)


def _after_a_chinese_place(edges: Edges) -> Pairs:
    batch, candidates, forms = edges.batch, edges.batch.candidates, edges.batch.normal_forms
    if not len(rows := where_true(edges.first_class == WordClass.ZH_PLACE)):
        return
    ends = forms.bounds[batch.token_words[candidates.last_token[rows]] + 1]
    if len(rows := rows[_LAW_OR_INSTITUTION.has(forms.points[ends - 1])]):
        # Where the dictionary has the whole as one word, the place is its first two characters.
        lengths = np.where(edges.is_one_word[rows], 2, batch.tokens.length[candidates.first_token[rows]])
        rests = [
            name[length:] for name, length in zip(edges.normal_forms(rows), lengths.tolist(), strict=True)
        ]
        # A shorter rest, such as 法院, is only the name of a kind.
        is_a_name = np.array([len(rest) > 2 for rest in rests])
        yield from edges.with_short_forms(rows[is_a_name], keys_of(rests)[is_a_name])
