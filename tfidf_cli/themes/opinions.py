"""In reviews, tells what is said about a thing (不新鲜, "no wifi") from the thing itself (苹果, United).

Both set a group apart, but whoever grouped reviews by product already knows the product. The signals are
grammatical, so they need no list of complaints or of products. docs/methods.md describes them.
"""

from functools import cache

import numpy as np

from tfidf_cli.analysis.batch import Batch
from tfidf_cli.arrays import Booleans, Floats, Indices, Integers, Keys, before, bounds_of
from tfidf_cli.lexicon.keys import keys_of
from tfidf_cli.lexicon.word_classes import ClassSet, WordClass

# These are small, fixed sets of words, given as their normal forms with and without stemming.
_FIRST_PERSON = "i me my 我"
_DEGREE = "too so very veri really realli 很 太 挺 真 真的 非常 特别 十分 比较 有点 超级"
_DEMONSTRATIVE = "this these 这 这个 这些 这家 这款 这本 这部 这台 这件 这条 该 此"

_NAME = ClassSet("name acronym zh_person zh_place zh_name")
_QUALITY = ClassSet("adjective participle zh_adjective")  # A negated word is an adjective too.
_ACTION = ClassSet("verb gerund zh_verb")
_ENDS_CLAUSE = ClassSet("line_end full_stop comma")

# These are the columns of `mention_signals`. They say whether a mention contains a name, follows a word such
# as "this", ends in an adjective, ends in a verb, or is in a clause that passes a judgement.
NAMED, POINTED_AT, QUALITY, ACTION, JUDGED = range(5)
SIGNALS = 5


@cache
def _keys(words: str) -> Keys:
    return keys_of(words.split())


def _tokens_among(batch: Batch, words: str) -> Booleans:
    return np.append(np.isin(batch.words.key, _keys(words)), False)[batch.token_words]


def _ramp(values: Floats | float, low: float, high: float) -> Floats:
    """Returns 0 at `low` and 1 at `high`, with a straight line between them and no change beyond."""
    return np.clip((values - low) / (high - low), 0, 1)


def personal_words(batch: Batch) -> int:
    """Counts the words that refer to the writer ("my"), negate ("not") or intensify ("very")."""
    is_negation = batch.tokens.word_class == WordClass.NEGATION
    return int((_tokens_among(batch, f"{_FIRST_PERSON} {_DEGREE}") | is_negation).sum())


def opinion_strength(personal: int, words: int, documents: int) -> float:
    """Returns 1 for short personal texts such as reviews, and 0 for news, papers, manuals and long posts.

    Personal words are 4-10% of reviews and tweets, and under 2% of news, abstracts and laws.
    """
    return float(_ramp(personal / max(words, 1), 0.02, 0.035) * _ramp(words / max(documents, 1), 400, 200))


def mention_signals(batch: Batch, firsts: Indices, sizes: Integers) -> Booleans:
    """Returns a matrix with one row for each of these runs of tokens, and one column for each signal."""
    classes, lasts = batch.tokens.word_class, firsts + sizes - 1
    names_before = bounds_of(_NAME.has(classes))
    pointing = _tokens_among(batch, _DEMONSTRATIVE)
    # A measure word may follow the demonstrative, as in 这/款/手机 ("this phone").
    pointing |= before(pointing) & (classes == WordClass.ADVERB)
    clauses = np.cumsum(_ENDS_CLAUSE.has(classes))
    judging = _QUALITY.has(classes) | (classes == WordClass.NEGATION) | _tokens_among(batch, _DEGREE)
    return np.column_stack(
        (
            names_before[lasts + 1] > names_before[firsts],
            before(pointing)[firsts],
            _QUALITY.has(classes[lasts]),
            _ACTION.has(classes[lasts]),
            np.bincount(clauses, judging)[clauses[firsts]] > 0,
        )
    )


def statement_factor(
    signals: Integers,
    mentions: Integers,
    inside: Integers,
    sizes: Integers,
    contrast: Floats,
    is_label: Booleans,
) -> Floats:
    """Returns a factor above 1 for a term that says something, and near 0 for one that names the product.

    Each array has a row for each term in each group. `mentions` counts the term's documents in all groups,
    and `signals` counts those in which each signal holds. `inside` counts its documents in the group, which
    has `sizes` documents. Counts are smoothed, so that a few of them say little.
    """
    share = signals / np.maximum(mentions, 1)[:, None]
    is_thing = 1 - share[:, QUALITY] - share[:, ACTION]
    judged = (signals[:, JUDGED] + 2) / (mentions + 4)
    # A word such as 房间 (room) is in any review of a hotel, so it says little. But if it is judged
    # whenever it is named, it is a complaint and must not be marked down.
    is_everywhere = _ramp(inside / (sizes + 30), 0.1, 0.35) * _ramp(judged, 0.85, 0.55)
    identities = (
        0.98 * _ramp(share[:, NAMED], 0, 0.7) * _ramp(contrast, 0, 0.6),
        0.9 * is_thing * _ramp(signals[:, POINTED_AT] / (mentions + 10), 0.02, 0.08) * contrast,
        0.9 * is_thing * is_everywhere * contrast,
        0.98 * is_label,
    )
    # A complaint is seldom made in one group only, so the number of documents counts for more here, and the
    # contrast for less.
    support = (inside + 1) / (inside + 4) / np.sqrt(np.maximum(contrast, 1e-9))
    statement = (1 + share[:, QUALITY] / 2) * (0.5 + judged)
    return np.prod([1 - identity for identity in identities], axis=0) * statement * support
