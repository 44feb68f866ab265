"""Joins a negation to the word that it negates, so that 不耐用 is never counted as 耐用."""

import numpy as np

from tfidf_cli.analysis.forms import Form, FormTable
from tfidf_cli.analysis.tokens import Tokens
from tfidf_cli.analysis.word_classes import IS_CONTENT, Drop, Kind, among
from tfidf_cli.arrays import Array, after

_MOST_WORDS_BETWEEN = 2  # 不 是 很 耐用, not very durable
_BETWEEN = among(Kind.ADVERB, Kind.FUNCTION, Kind.BE, Kind.AUXILIARY)
_NOT_NEGATING = {" onli", " only", " just", "只", "只是", "了", "过"}  # not only durable, but cheap
_LACKING = {"没", "没有", "毫无", " no"}
_PREDICATE = among(
    Kind.VERB,
    Kind.VERB_OR_NOUN,
    Kind.ADJECTIVE,
    Kind.PARTICIPLE,
    Kind.GERUND,
    Kind.GENERIC_MODIFIER,
    Kind.ZH_VERB,
    Kind.ZH_VERBAL_NOUN,
    Kind.ZH_ADJECTIVE,
    Kind.ZH_MODIFIER,
    Kind.ZH_IDIOM,
    Kind.ZH_VERB_CHARACTER,
    Kind.ZH_OTHER_CHARACTER,
    Kind.ZH_GENERIC_VERB,
)


def join_negations(tokens: Tokens, table: FormTable) -> None:
    firsts, heads = _spans(tokens, table)
    facts = table.forms[tokens.form[heads]]
    kinds = np.where(facts["chinese"], Kind.ZH_ADJECTIVE, Kind.ADJECTIVE)
    # "Does not provide" says as little as "provide".
    kinds = np.where(_is_vague(tokens.kind[heads], facts), tokens.kind[heads], kinds)
    forms = [
        table.compound(
            "".join([table.names[form] for form in tokens.form[first : head + 1].tolist()]),
            Form(0, kind, rarity, chinese),
            "a",
        )
        for first, head, kind, rarity, chinese in zip(
            *(column.tolist() for column in (firsts, heads, kinds, facts["rarity"], facts["chinese"])),
            strict=True,
        )
    ]
    table.refresh()
    drops = np.where(tokens.kind[heads] == Kind.VERB, Drop.KEPT, tokens.drop[heads])
    places = tokens.merge(firsts, heads - firsts + 1)
    tokens.form[places], tokens.kind[places], tokens.drop[places] = forms, kinds, drops


def _is_vague(kinds: Array, facts: Array) -> Array:
    generic = among(Kind.GENERIC_MODIFIER, Kind.GENERIC_NOUN, Kind.ZH_GENERIC_VERB, Kind.ZH_GENERIC_NOUN)
    return generic[kinds] & (facts["length"] > 0)


def _spans(tokens: Tokens, table: FormTable) -> tuple[Array, Array]:
    """Each negation and its head."""
    kinds, last = tokens.kind, len(tokens.kind) - 1
    lacking = tokens.form == table.ids(["no"])[0]
    lacking |= tokens.form == table.ids(["No"])[0]
    table.refresh()
    firsts = np.flatnonzero((kinds == Kind.NEGATION) | lacking)
    heads = firsts + 1
    for _ in range(_MOST_WORDS_BETWEEN):
        heads = np.minimum(heads + _BETWEEN[kinds[heads]], last)

    def named(places: Array, names: set[str]) -> Array:
        return np.array([table.names[form] in names for form in tokens.form[places].tolist()], bool)

    is_chinese = table.forms["chinese"][tokens.form[heads]]
    # A noun is taken only where it stands alone: 没有向量数据库 must leave 向量数据库 whole.
    lone = IS_CONTENT[kinds[heads]] & ~IS_CONTENT[after(kinds)[heads]] & ~tokens.listed[heads]
    negated = _PREDICATE[kinds[heads]] & ~lacking[firsts]
    negated |= lone & (is_chinese | named(firsts, _LACKING))
    negated &= is_chinese == table.forms["chinese"][tokens.form[firsts]]
    negated &= ~(named(firsts + 1, _NOT_NEGATING) & ~named(firsts, _LACKING))
    return firsts[negated], heads[negated]
