"""Joins tokens that make one word: a negation and what it negates, and the parts of a foreign name."""

from itertools import repeat

import numpy as np

from tfidf_cli.analysis.forms import Compound, FormTable
from tfidf_cli.analysis.keys import keys_of
from tfidf_cli.analysis.languages import by_language
from tfidf_cli.analysis.tokens import Tokens
from tfidf_cli.analysis.word_classes import IS_CONTENT, Drop, Kind, among
from tfidf_cli.arrays import Array, is_one_of, run_sizes, run_starts, where_true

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
    facts = table.forms.take(tokens.form[lasts])
    spans = zip(firsts.tolist(), lasts.tolist(), strict=True)
    names = ["".join([table.names[form] for form in tokens.form[a : b + 1].tolist()]) for a, b in spans]
    columns = (column.tolist() for column in (kinds, np.maximum(facts["rarity"], rarity), facts["language"]))
    compounds = list(map(Compound, names, *columns, repeat(tag)))
    places = tokens.merge(firsts, lasts - firsts + 1)
    tokens.form[places], tokens.kind[places] = table.of_compounds(compounds), kinds
    return places


def join_names(tokens: Tokens, table: FormTable) -> None:
    """Makes one token of a foreign name in Chinese, such as 亚当·斯密."""
    dots = where_true(tokens.kind == Kind.SYMBOL)
    dots = dots[is_one_of(table.keys[tokens.form[dots]], _NAME_DOTS)]
    if not len(dots):
        return
    sides = np.stack((dots - 1, dots + 1))
    joins = (~table.forms["spaced"][tokens.form[sides]] & ~tokens.listed[sides]).all(axis=0)
    joins &= _IN_A_NAME[tokens.kind[sides]].any(axis=0) & (tokens.start[dots + 1] - tokens.end[dots - 1] == 1)
    dots = dots[joins]
    starts = run_starts(dots - 2 * np.arange(len(dots)))
    sizes = run_sizes(starts, len(dots))
    starts, sizes = starts[sizes <= 3], sizes[sizes <= 3]  # more is a list
    firsts = dots[starts] - 1
    join(tokens, table, firsts, firsts + 2 * sizes, np.full(len(firsts), Kind.ZH_PERSON), "nr")


def join_negations(tokens: Tokens, table: FormTable, keeps_verbs: bool) -> None:
    """Makes one token of a negation and its word, so that 不耐用 is never counted as 耐用."""
    firsts, heads = _negated(tokens, table)
    if not len(firsts):
        return
    kinds = by_language("adjective")[table.forms["language"][tokens.form[heads]]]
    # "Does not provide" says as little as "provide", and is as much a verb.
    verbs = _ENGLISH_VERB[tokens.kind[heads]]
    kinds = np.where(_GENERIC[tokens.kind[heads]], tokens.kind[heads], np.where(verbs, Kind.VERB, kinds))
    drops = tokens.drop[heads]
    if not keeps_verbs:
        drops[verbs & (drops == Drop.KEPT)] = Drop.PART_OF_SPEECH
    places = join(tokens, table, firsts, heads, kinds, "a")
    tokens.drop[places] = drops


def _negated(tokens: Tokens, table: FormTable) -> tuple[Array, Array]:
    """Each negation, and the word that it negates."""
    kinds, last = tokens.kind, len(tokens.kind) - 1
    keys = table.keys[tokens.form]
    firsts = where_true((kinds == Kind.NEGATION) | ((kinds == Kind.DETERMINER) & (keys == _NO)))
    if not len(firsts):
        return firsts, firsts
    heads = firsts + 1
    for _ in range(_MOST_WORDS_BETWEEN):
        heads = heads + _BETWEEN[kinds[heads]]
    # not water resistant
    heads += (
        _ENGLISH_NOUN[kinds[heads]]
        & _ENGLISH_ADJECTIVE[kinds[np.minimum(heads + 1, last)]]
        & ~tokens.listed[heads]
    )
    language, lacking = table.forms["language"][tokens.form[heads]], is_one_of(keys[firsts], _LACKING)
    negated = _PREDICATE[kinds[heads]] & (keys[firsts] != _NO)
    # A noun is taken only where it stands alone: 没有向量数据库 must leave 向量数据库 whole.
    lone = IS_CONTENT[kinds[heads]] & ~IS_CONTENT[kinds[np.minimum(heads + 1, last)]] & ~tokens.listed[heads]
    negated |= lone
    negated &= language == table.forms["language"][tokens.form[firsts]]
    negated &= lacking | ~is_one_of(keys[firsts + 1], _NOT_NEGATING)
    return firsts[negated], heads[negated]
