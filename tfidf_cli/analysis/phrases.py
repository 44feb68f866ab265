"""Candidate keywords: every short run of kept tokens, with the evidence that its document gives."""

import numpy as np

from tfidf_cli.analysis import records
from tfidf_cli.analysis.grouping import Groups
from tfidf_cli.analysis.languages import SPACED
from tfidf_cli.analysis.positions import Positions
from tfidf_cli.analysis.tokens import Forms, Tokens
from tfidf_cli.analysis.word_classes import IS_WORD, Drop, Kind, among
from tfidf_cli.arrays import Array, after, before

_NEVER_ALONE = among(
    Kind.LETTER, Kind.ZH_VERB_CHARACTER, Kind.ZH_OTHER_CHARACTER, Kind.ZH_PREFIX, Kind.ZH_SUFFIX
)
# A phrase beside one of these is still whole: "novel [routing protocol]", [路由协议]研究.
_LOOSE_ON_THE_LEFT = among(Kind.GENERIC_MODIFIER, Kind.ZH_GENERIC_VERB, Kind.ZH_GENERIC_NOUN)
_LOOSE_ON_THE_RIGHT = _LOOSE_ON_THE_LEFT | among(Kind.PARTICIPLE, Kind.ADJECTIVE)


def joins_next(tokens: Tokens, forms: Forms) -> Array:
    """Whether a phrase may run from each token into the next."""
    kept = tokens.drop == Drop.KEPT
    unspaced = ~SPACED[forms.language[tokens.form]]
    keys = forms.keys[tokens.form]
    apart = unspaced & after(unspaced) & (after(tokens.start) > tokens.end)
    return kept & after(kept) & ~apart & (keys != after(keys))


def _occurrences(tokens: Tokens, forms: Forms, joins: Array, max_words: int) -> list[Array]:
    """The first token, size and key of every run, shortest runs first."""
    firsts = np.flatnonzero(tokens.drop == Drop.KEPT).astype(np.int32)
    keys = forms.keys[tokens.form[firsts]]
    alone = ~_NEVER_ALONE[tokens.kind[firsts]]
    found = [(firsts[alone], np.ones(alone.sum(), np.uint8), keys[alone])]
    for size in range(2, max_words + 1):
        going = joins[firsts + size - 2]
        firsts = firsts[going]
        following = tokens.form[firsts + size - 1]
        keys = keys[going] * forms.shifts[following] + forms.keys[following]
        found.append((firsts, np.full(len(firsts), size, np.uint8), keys))
    return [np.concatenate(column) for column in zip(*found, strict=True)]


def candidates(
    tokens: Tokens, forms: Forms, positions: Positions, frequency: Array, words: Groups, max_words: int
) -> tuple[Array, Array, Array]:
    """The table of candidates, its bounds by document, and the count of each of `words`.

    `frequency` rates each token's spelling. A candidate that is also a word has one count with it,
    which takes in its uses as a verb and its split spellings: real-time and real time.
    """
    joins = joins_next(tokens, forms)
    firsts, sizes, keys = _occurrences(tokens, forms, joins, max_words)
    lasts = firsts + sizes - 1
    groups = Groups(positions.document[firsts], keys, len(positions.body))
    table = np.zeros(len(groups), records.CANDIDATE)
    table["key"], table["count"] = keys[groups.member], groups.sizes
    del keys  # one huge document has tens of millions
    single = slice(int(np.searchsorted(sizes, 2)))
    as_candidate, as_word = (
        groups.of[single],
        words.of[np.cumsum(IS_WORD[tokens.kind], dtype=np.int32)[firsts[single]] - 1],
    )
    word_counts = words.sizes.copy()
    word_counts[as_word] += groups.count(sizes > 1)[as_candidate]
    table["count"][as_candidate] = word_counts[as_word]
    table["word"] = -1
    table["word"][as_candidate] = as_word - words.bounds[words.documents[as_word]]

    shown = groups.best(_mean(frequency, firsts, sizes))
    table["at"], table["size"] = positions.position[firsts[shown]], sizes[shown]

    behind_the_body = np.int32(1 << 30)
    order = np.where(
        positions.in_title & positions.title_last, positions.position + behind_the_body, positions.position
    )
    table["first"] = -groups.highest(-order[firsts]) % behind_the_body

    # Each mark is true of the token that an occurrence starts or ends with; QUOTED needs both.
    left, right = before(tokens.kind), after(tokens.kind)
    opening = positions.marks | _mark(records.STARTS, ~before(joins) | _LOOSE_ON_THE_LEFT[left])
    opening |= _mark(records.QUOTED, left == Kind.OPENING) | _mark(records.LISTED, tokens.listed)
    closing = _mark(records.ENDS, ~joins | _LOOSE_ON_THE_RIGHT[right])
    closing |= _mark(records.QUOTED, right == Kind.CLOSING)
    marks = opening[firsts] | closing[lasts]
    marks ^= (opening[firsts] ^ closing[lasts]) & records.QUOTED
    marks[single.stop :] &= ~np.uint16(records.LISTED)
    marks[_long_forms(tokens, forms, firsts, lasts)] |= records.LONG_FORM
    table["marks"] = groups.union(marks)
    whole = records.STARTS | records.ENDS
    table["whole"] = groups.share(marks & whole == whole)
    table["bound"] = _bound_share(groups, firsts, sizes, len(joins))
    return table, groups.bounds, word_counts


def _mean(values: Array, firsts: Array, sizes: Array) -> Array:
    total = values[firsts]
    for place in range(1, int(sizes.max(initial=0))):
        start = np.searchsorted(sizes, place, "right")
        total[start:] += values[firsts[start:] + place]
    return total // sizes


def _mark(mark: int, where: Array) -> Array:
    return where * np.uint16(mark)


def _bound_share(groups: Groups, firsts: Array, sizes: Array, token_count: int) -> Array:
    repeats = (groups.sizes.astype(np.int32) - 1)[groups.of]
    inside = np.zeros_like(repeats)
    edges = np.searchsorted(sizes, np.arange(1, int(sizes.max(initial=0)) + 2))
    for start, middle, end in zip(edges, edges[1:], edges[2:], strict=False):
        longer = np.zeros(token_count, np.int32)
        longer[firsts[middle:end]] = repeats[middle:end]
        inside[start:middle] = np.maximum(longer, before(longer))[firsts[start:middle]]
    return np.minimum(groups.highest(inside).astype(np.int64) * 255 // np.maximum(groups.sizes - 1, 1), 255)


def _long_forms(tokens: Tokens, forms: Forms, firsts: Array, lasts: Array) -> list[int]:
    """The occurrences that an acronym in brackets abbreviates: "support vector machine (SVM)"."""
    following = after(tokens.kind)
    defines = (following == Kind.OPENING) & (after(following) == Kind.ACRONYM)
    found = []
    for occurrence in np.flatnonzero(defines[lasts]).tolist():
        *words, _, acronym = tokens.form[firsts[occurrence] : lasts[occurrence] + 3].tolist()
        parts = "".join(forms.names[word] for word in words).split()
        letters = forms.names[acronym].strip()
        if not SPACED[forms.language[words[-1]]]:
            matches = len(words) == len(letters)
        else:
            matches = len(parts) > 1 and "".join(part[0] for part in parts) == letters
        if matches:
            found.append(occurrence)
    return found
