"""Joins tokens that make one word: a negation and what it negates, and the parts of a foreign name."""

from itertools import pairwise, repeat

import numpy as np

from tfidf_cli.analysis.form_table import FormTable
from tfidf_cli.analysis.keys import keys_of
from tfidf_cli.analysis.languages import by_language
from tfidf_cli.analysis.tokens import Tokens
from tfidf_cli.analysis.word_classes import IS_CONTENT, Drop, Kind, among
from tfidf_cli.arrays import Array, bounds_of, is_one_of, ranges, run_sizes, run_starts, where_true

_MOST_WORDS_BETWEEN = 2  # 不 是 很 耐用, not very durable
_BETWEEN = among(Kind.ADVERB, Kind.FUNCTION, Kind.BE, Kind.SUBORDINATOR)
_NOT_NEGATING = keys_of(["onli", "only", "just", "只", "只是", "了", "过"])  # not only durable, but cheap
_NO = keys_of(["no"])
_LACKING = keys_of(["没", "没有", "毫无", "no"])
_GENERIC = among(Kind.GENERIC_MODIFIER, Kind.GENERIC_NOUN, Kind.ZH_GENERIC_VERB, Kind.ZH_GENERIC_NOUN)
_PREDICATE = among(
    *(Kind.VERB, Kind.VERB_OR_NOUN, Kind.ADJECTIVE, Kind.PARTICIPLE, Kind.GERUND, Kind.GENERIC_MODIFIER),
    *(Kind.ZH_VERB, Kind.ZH_VERBAL_NOUN, Kind.ZH_ADJECTIVE, Kind.ZH_MODIFIER, Kind.ZH_IDIOM),
    *(Kind.ZH_VERB_CHARACTER, Kind.ZH_OTHER_CHARACTER, Kind.ZH_GENERIC_VERB),
)
_ENGLISH_NOUN = among(Kind.NOUN, Kind.UNLISTED, Kind.VERB_OR_NOUN, Kind.VERB)
_ENGLISH_VERB = among(Kind.VERB, Kind.VERB_OR_NOUN)
_ENGLISH_ADJECTIVE = among(Kind.ADJECTIVE)
_NAME_DOTS = keys_of(["·", "•", "・"])
_IN_A_NAME = among(Kind.ZH_PERSON, Kind.ZH_PLACE, Kind.ZH_NAME, Kind.ZH_NEW_WORD)


def join(
    tokens: Tokens, table: FormTable, firsts: Array, lasts: Array, kinds: Array, tag: str, rarity: float = 0
) -> Array:
    """Make one word of each span, and return where those tokens now are."""
    if not len(firsts):
        return firsts
    sizes = lasts - firsts + 1
    parts = list(map(table.names.__getitem__, tokens.form[ranges(firsts, sizes)].tolist()))
    names = ["".join(parts[start:end]) for start, end in pairwise(bounds_of(sizes).tolist())]
    columns = kinds, np.maximum(tokens.of("rarity", lasts), rarity), tokens.of("language", lasts)
    kind, rarities, languages = (column.tolist() for column in columns)
    compounds = list(zip(names, kind, rarities, languages, repeat(tag)))
    places = tokens.merge(firsts, sizes)
    tokens.form[places], tokens.kind[places] = table.of_compounds(compounds), kinds
    return places


def join_names(tokens: Tokens, table: FormTable) -> None:
    """Makes one token of a foreign name in Chinese, such as 亚当·斯密."""
    dots = where_true(tokens.kind == Kind.SYMBOL)
    dots = dots[is_one_of(tokens.of("key", dots), _NAME_DOTS)]
    if not len(dots):
        return
    sides = np.stack((dots - 1, dots + 1))
    joins = (~tokens.of("spaced", sides) & ~tokens.listed[sides]).all(axis=0)
    joins &= _IN_A_NAME[tokens.kind[sides]].any(axis=0) & (tokens.start[dots + 1] - tokens.end[dots - 1] == 1)
    dots = dots[joins]
    starts = run_starts(dots - 2 * np.arange(len(dots)))
    sizes = run_sizes(starts, len(dots))
    starts, sizes = starts[sizes <= 3], sizes[sizes <= 3]  # more is a list
    firsts = dots[starts] - 1
    join(tokens, table, firsts, firsts + 2 * sizes, np.full(len(firsts), Kind.ZH_PERSON), "nr")


def join_negations(tokens: Tokens, table: FormTable, keeps_verbs: bool) -> None:
    """Makes one token of a negation and its word, so that 不耐用 is never counted as 耐用."""
    firsts, heads = _negated(tokens)
    if not len(firsts):
        return
    kinds = by_language("adjective")[tokens.of("language", heads)]
    # "Does not provide" says as little as "provide", and is as much a verb.
    verbs = _ENGLISH_VERB[tokens.kind[heads]]
    kinds = np.where(_GENERIC[tokens.kind[heads]], tokens.kind[heads], np.where(verbs, Kind.VERB, kinds))
    drops = tokens.drop[heads]
    if not keeps_verbs:
        drops[verbs & (drops == Drop.KEPT)] = Drop.PART_OF_SPEECH
    places = join(tokens, table, firsts, heads, kinds, "a")
    tokens.drop[places] = drops


def _negated(tokens: Tokens) -> tuple[Array, Array]:
    """Each negation, and the word that it negates."""
    kinds, last = tokens.kind, len(tokens.kind) - 1
    firsts = where_true((kinds == Kind.NEGATION) | (kinds == Kind.DETERMINER))
    firsts = firsts[(kinds[firsts] == Kind.NEGATION) | (tokens.of("key", firsts) == _NO)]
    if not len(firsts):
        return firsts, firsts
    heads, keys = firsts + 1, tokens.of("key", firsts)
    for _ in range(_MOST_WORDS_BETWEEN):
        heads = heads + _BETWEEN[kinds[heads]]
    # not water resistant
    heads += (
        _ENGLISH_NOUN[kinds[heads]]
        & _ENGLISH_ADJECTIVE[kinds[np.minimum(heads + 1, last)]]
        & ~tokens.listed[heads]
    )
    language, lacking = tokens.of("language", heads), is_one_of(keys, _LACKING)
    negated = _PREDICATE[kinds[heads]] & (keys != _NO)
    # A noun is taken only where it stands alone: 没有向量数据库 must leave 向量数据库 whole.
    lone = IS_CONTENT[kinds[heads]] & ~IS_CONTENT[kinds[np.minimum(heads + 1, last)]] & ~tokens.listed[heads]
    negated |= lone
    negated &= language == tokens.of("language", firsts)
    negated &= lacking | ~is_one_of(tokens.of("key", firsts + 1), _NOT_NEGATING)
    return firsts[negated], heads[negated]
