"""Each document's distinct words, with their counts and commonest spellings."""

import numpy as np

from tfidf_cli.analysis.grouping import Groups
from tfidf_cli.analysis.positions import Positions
from tfidf_cli.analysis.record_format import WORD, Table
from tfidf_cli.analysis.tokens import Tokens
from tfidf_cli.analysis.word_classes import Drop
from tfidf_cli.arrays import Array, bounds_of, code_points, find_hashes, highest_by, ranges, where_true

_PLACE_BITS = 32


class Words:
    """`table` and `forms` are by word. `rows` has each token's word, or -1; `is_usual` is by token too."""

    def __init__(self, tokens: Tokens, positions: Positions, filters_by_class: bool) -> None:
        at = positions.words
        groups = Groups(tokens.document.take(at), tokens["key"].take(at), len(positions.body))
        self.rows = rows = np.full(len(tokens), -1)
        rows[at] = groups.of
        shown = _usual_spellings(tokens, positions, groups)
        self.forms = ids = tokens.form.take(shown)
        self.is_usual = (ids.take(rows) == tokens.form) & (rows >= 0) if len(ids) else rows >= 0

        content = tokens.drop == Drop.KEPT
        if not filters_by_class:
            content |= tokens.drop == Drop.PART_OF_SPEECH
        has_content = np.zeros(len(groups) + 1, bool)
        has_content[rows.compress(content)] = True
        in_title = np.bincount(rows.compress(positions.in_title) + 1, minlength=len(groups) + 1)[1:]
        share, forms = (in_title > 0) * np.uint8(255), tokens.forms
        titled = positions.body.take(groups.documents) > 0
        if len(partly := where_true(titled & (in_title == 0) & ~forms["spaced"].take(ids))):
            share[partly] = _share_in_title(tokens, positions, shown.take(partly))
        columns = {name: forms[name].take(ids) for name in ("key", "rarity", "name_length", "vague")} | {
            "count": groups.sizes,
            "at": shown - positions.bounds.take(groups.documents),
            "verbness": forms["verbness"].take(ids) * 255,
            "title_count": np.minimum(in_title, 255),
            "title_share": share,
            "content": has_content[:-1],
        }
        self.table = Table.of_columns(columns, WORD, groups.bounds)
        self.table.document = groups.documents


def _usual_spellings(tokens: Tokens, positions: Positions, words: Groups) -> Array:
    """For each word, a token with its commonest spelling; if possible, the first whose case is free.

    Titles and sentence openings, which force capitals, count a quarter as much, and what is not prose, such
    as a speaker's label, does not count.
    """
    at = positions.words
    forms, prose = tokens.form.take(at), (tokens.drop != Drop.NOT_PROSE).take(at)
    free = prose & positions.free_case.take(at)
    merit = free.astype(np.int64)
    # Most words have one spelling, and need no vote.
    if len(others := where_true(forms.take(words.member).take(words.of) != forms)):
        is_disputed = np.zeros(len(words), bool)
        is_disputed[words.of.take(others)] = True
        some = where_true(is_disputed.take(words.of))
        spellings = forms.take(some).view(np.uint64) << np.uint64(38)
        spelt = Groups(tokens.document.take(at.take(some)), spellings, len(positions.body))
        votes = np.bincount(spelt.of, prose.take(some) + 3 * merit.take(some)).astype(np.int64)
        merit[some] += 2 * votes.take(spelt.of)
    # One number orders by merit, then by place, and holds the token.
    best = highest_by(words.of, (merit << _PLACE_BITS) - at, len(words), -(1 << _PLACE_BITS))
    return -best & ((1 << _PLACE_BITS) - 1)


def _share_in_title(tokens: Tokens, positions: Positions, at: Array) -> Array:
    """The share of each word's characters that the title has, since titles shorten 武汉大学 to 武大."""
    points, count = code_points(tokens.joined.text), np.int64(len(positions.body))

    def characters(which: Array) -> tuple[Array, Array]:
        """Each is told apart from the same one in another document."""
        starts = tokens.start.take(which)
        sizes = tokens.end.take(which) - starts
        return points.take(ranges(starts, sizes)) * count + tokens.document.take(which).repeat(sizes), sizes

    (wanted, sizes), (titles, _) = characters(at), characters(where_true(positions.in_title))
    found = bounds_of(find_hashes(np.sort(titles), wanted) >= 0).take(bounds_of(sizes))
    return (found[1:] - found[:-1]) * 255 // sizes
