"""One idea, one keyword: joins a short name to its full name, and an acronym to its long form."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from tfidf_cli.analysis import record_format
from tfidf_cli.analysis.grouping import in_document
from tfidf_cli.analysis.keys import keys_of, keys_of_spans
from tfidf_cli.analysis.new_words import IS_SURNAME, character_table
from tfidf_cli.analysis.records import Batch
from tfidf_cli.analysis.word_classes import Kind, among
from tfidf_cli.arrays import Array, bounds_of, code_points, find, is_one_of, where_true

_BETTER_KNOWN = 4  # an acronym is shown if the text has it this many times as often as its long form
_DOMINANT = 3  # a short name goes to the full name that is this many times as common as any other
_NOT_EVERYDAY = 3.5  # general rarity: "South" and "New" make another name, and do not lengthen one
_TITLE = 5.5  # and words that are commoner than this, such as "Senator", are seldom names
_INTRODUCTION = 60  # tokens: the full name may come this soon after the short one
NAME, ACRONYM = 1, 2  # what was joined
_CHINESE_NAME = among(Kind.ZH_PERSON, Kind.ZH_PLACE, Kind.ZH_NAME, Kind.ZH_NEW_WORD)
_ACRONYM = among(Kind.ACRONYM, Kind.LATIN)
_AFTER_A_DEFINITION = among(Kind.CLOSING, Kind.COMMA)
_IN_IDENTIFIERS = code_points("_./")
_SKIPPED = frozenset(("of", "and", "for", "the", "on", "in"))
_DIVISION, _COMPANY = character_table("省市县区队"), keys_of(["公司", "集团"])

Pairs = Iterator[tuple[int, int]]  # the rows of a short form and a long one


class Names:
    """The names of a batch's words as code points, end to end. `starts` and `sizes` are by word."""

    def __init__(self, batch: Batch) -> None:
        self._batch, self.sizes = batch, batch.words["name_length"].astype(np.int64)
        self.starts = bounds_of(self.sizes)

    @cached_property
    def points(self) -> Array:
        return code_points("".join(self._batch.names))

    @cached_property
    def is_identifier(self) -> Array:
        """By word: whether it has _ . or / inside it, as max_size and setup.py have."""
        points, starts = self.points, self.starts
        at = where_true(is_one_of(points[1:-1], _IN_IDENTIFIERS)) + 1
        words = starts[:-1].searchsorted(at, "right") - 1
        inside = (points[at - 1] != ord(" ")) & (at + 1 < starts[words + 1])
        return np.bincount(words[inside], minlength=len(self.sizes)) > 0


class Variants:
    """Candidates with their variants' occurrences pooled. `head` and `count` have one value a candidate."""

    def __init__(self, batch: Batch, join: bool = True) -> None:
        table = self._table = batch.candidates
        self.names = Names(batch)
        self.head = np.arange(len(table))  # the row that stands for it
        self.count, self.first = table["count"], table["first"]
        self.joined = np.zeros(len(table), np.uint8)  # NAME, ACRONYM or 0
        self._rows, self._firsts, self._sizes = table.rows, table.firsts, table.sizes
        if join and len(table):
            self._join(batch)

    def _join(self, batch: Batch) -> None:
        table, head = self._table, self.head
        shape = _Shape(batch, self.names)
        counts = table["count"]
        for kind, pairs, better_known in (
            (NAME, _surnames(shape), np.inf),
            (NAME, _chinese_names(shape), np.inf),
            (NAME, _designated(shape), 2),
            (ACRONYM, _acronyms(shape), _BETTER_KNOWN),
        ):
            for short, long in _unambiguous(pairs, counts):
                if head[short] == short and head[long] == long and not self.joined[short]:
                    if not self.joined[long] and counts[short] > better_known * counts[long]:
                        short, long = long, short
                    head[short], self.joined[long] = long, kind
        members = where_true(head != np.arange(len(head)))
        if not len(members):
            return
        rows = head[table.rows]
        # "Obama" inside "Barack Obama" is not a second mention.
        at = where_true(self.joined[rows])
        at = at[np.lexsort((-table.sizes[at].astype(int), table.firsts[at], rows[at]))]
        ends = (rows[at].astype(np.int64) << 32) + table.firsts[at] + table.sizes[at]
        kept = np.ones(len(rows), bool)
        kept[at[1:][ends[1:] <= np.maximum.accumulate(ends)[:-1]]] = False
        self._rows, self._firsts, self._sizes = rows[kept], table.firsts[kept], table.sizes[kept]
        self.count = np.bincount(self._rows, minlength=len(head))
        body = batch.header["body"][table.document[members]].astype(int)
        self.first = table["first"].copy()
        for member, start in zip(members.tolist(), body.tolist(), strict=True):
            firsts = self.first[head[member]], self.first[member]
            self.first[head[member]] = min(firsts) if min(firsts) >= start else max(firsts)

    def occurrences(self, rows: Array) -> tuple[Array, Array, Array]:
        """The position in `rows`, the first token and the size of each occurrence, in no order."""
        places = np.full(len(self.head), -1)
        places[rows] = np.arange(len(rows))
        places = places[self._rows]
        at = where_true(places >= 0)
        return places[at], self._firsts[at], self._sizes[at].astype(np.intp)


class _Shape:
    """The kinds at the edges of each candidate as it is shown."""

    def __init__(self, batch: Batch, spelling: Names) -> None:
        self.batch, self.table, self.spelling = batch, batch.candidates, spelling
        self.token, self.size, self.kinds = self.table["token"], self.table["size"], batch.tokens["kind"]
        self.first_kind, self.last_kind = self.kinds[self.token], self.kinds[self.token + self.size - 1]
        singles = where_true(self.table["word"] >= 0)
        self.of_word = np.full(len(batch.words) + 1, -1)  # each word's candidate
        self.of_word[self.table["word"][singles] + batch.words.bounds[self.table.document[singles]]] = singles

    @cached_property
    def _keys(self) -> Array:
        return in_document(self.table.document, self.table["key"])  # candidates are in this order

    def rows_of(self, documents: Array, keys: Array) -> Array:
        """The candidate with each key in each document, or -1."""
        return find(self._keys, in_document(documents, keys))

    def names(self, rows: Array) -> list[str]:
        names, words = self.batch.names, self.batch.token_words
        spans = zip(self.token[rows].tolist(), self.size[rows].tolist(), strict=True)
        return [
            "".join([names[w] for w in words[a : a + n].tolist() if w >= 0]).lstrip(" ") for a, n in spans
        ]


def _unambiguous(pairs: Pairs, counts: Array) -> Pairs:
    """Two people with one surname stay apart."""
    longs = defaultdict(set)
    for short, long in pairs:
        longs[short].add(long)
    for short, rivals in sorted(longs.items()):
        best, *others = sorted(rivals, key=lambda long: (-counts[long], long))
        if not others or counts[best] >= _DOMINANT * counts[others[0]]:
            yield short, best


def _surnames(shape: _Shape) -> Pairs:
    """A name's last word, where the text gives the full name first: Obama for Barack Obama."""
    batch, kinds, first = shape.batch, shape.kinds, shape.table["first"]
    rows = where_true((shape.last_kind == Kind.NAME) & (shape.size > 1) & (shape.first_kind == Kind.NAME))
    if not len(rows):
        return iter(())
    firsts, lasts = shape.token[rows], shape.token[rows] + shape.size[rows] - 1
    rarity, short = batch.words["rarity"], shape.of_word[batch.token_words[lasts]]
    named = (kinds[firsts + 1] == Kind.NAME) | (kinds[firsts + 1] == Kind.LETTER)
    named &= (shape.size[rows] <= 3) | (kinds[firsts + 1] == Kind.LETTER)
    marks, first_rarity = batch.tokens["marks"], rarity[batch.token_words[firsts]]
    # "President" may stand before a whole name; "Angeles" may not start one.
    titled = (kinds[firsts - 1] != Kind.NAME) | (
        rarity[batch.token_words[firsts - 1]] < np.minimum(first_rarity, _TITLE)
    )
    whole = titled & (marks[lasts] & record_format.JOINS == 0)
    rare = (rarity[batch.token_words[lasts]] > _TITLE) | (first_rarity > _TITLE)
    rare &= first_rarity > np.where(shape.size[rows] == 3, _TITLE, _NOT_EVERYDAY)
    # The first word of a person's name seldom stands alone; that of "Pittsburgh Ruby" does.
    counts = shape.table["count"]
    rare &= batch.words["count"][batch.token_words[firsts]] <= 2 * counts[rows] + 1
    titles = marks[shape.table.firsts] & record_format.IN_TITLE > 0
    in_title = np.bincount(shape.table.rows[titles], minlength=len(first))[rows] > 0
    introduced = (
        (short >= 0)
        & (shape.first_kind[short] == Kind.NAME)
        & (in_title | (first[rows] <= first[short] + _INTRODUCTION))
    )
    listed = batch.tokens["marks"][lasts] & record_format.LISTED > 0
    wanted = named & whole & rare & introduced & ~listed
    return zip(short[wanted].tolist(), rows[wanted].tolist(), strict=True)


def _with_short_form(shape: _Shape, rows: Array, keys: Array) -> Pairs:
    short = shape.rows_of(shape.table.document[rows], keys)
    return zip(short[short >= 0].tolist(), rows[short >= 0].tolist(), strict=True)


def _chinese_names(shape: _Shape) -> Pairs:
    """黛玉 for 林黛玉, and 斯密 for 亚当·斯密."""
    rows = where_true((shape.first_kind == Kind.ZH_PERSON) & (shape.size == 1))
    words = shape.batch.token_words[shape.token[rows]]
    starts, sizes = shape.spelling.starts[words], shape.spelling.sizes[words]
    full = (sizes == 3) & IS_SURNAME.take(shape.spelling.points[starts], mode="clip")
    if full.any():
        yield from _with_short_form(
            shape, rows[full], keys_of_spans(shape.spelling.points, starts[full] + 1, sizes[full] - 1)
        )
    names = zip(
        rows[sizes > 3].tolist(), map(shape.batch.names.__getitem__, words[sizes > 3].tolist()), strict=True
    )
    if parts := [(row, part) for row, name in names if "·" in name for part in name.split(" ·")]:
        yield from _with_short_form(
            shape, np.array([row for row, _ in parts]), keys_of([part for _, part in parts])
        )


def _designated(shape: _Shape) -> Pairs:
    """成都 for 成都市, and 海尔 for 海尔集团."""
    rows = where_true(_CHINESE_NAME[shape.first_kind] & (shape.size <= 2))
    if not len(rows):
        return
    batch, spelling = shape.batch, shape.spelling
    firsts, lasts = (
        batch.token_words[shape.token[rows]],
        batch.token_words[shape.token[rows] + shape.size[rows] - 1],
    )
    starts, sizes = spelling.starts[lasts], spelling.sizes[lasts]
    places = _DIVISION.take(spelling.points[starts + sizes - 1], mode="clip")
    last_keys = batch.words["key"][lasts]
    two = (firsts != lasts) & (
        (places & (sizes == 1)) | (last_keys == _COMPANY[0]) | (last_keys == _COMPANY[1])
    )
    one = (firsts == lasts) & places & (sizes > 2)
    if one.any() or two.any():
        keys = np.append(
            keys_of_spans(spelling.points, starts[one], sizes[one] - 1), batch.words["key"][firsts[two]]
        )
        yield from _with_short_form(shape, np.append(rows[one], rows[two]), keys)


def _acronyms(shape: _Shape) -> Pairs:
    """An acronym in brackets after its long form, or one that spells the initials of a name."""
    batch, table, kinds = shape.batch, shape.table, shape.kinds
    marks = batch.tokens["marks"]
    acronyms = where_true(_ACRONYM[shape.first_kind] & (shape.size == 1))
    if not len(acronyms):
        return
    written = batch.written(shape.token[acronyms], shape.size[acronyms])
    letters = {
        row: word.removesuffix("s").replace(".", "").lower()
        for row, word in zip(acronyms.tolist(), written, strict=True)
        if word[:2].replace(".", "").isupper() and 1 < len(word) < 9
    }
    if not letters:
        return
    by_letters = {(int(table.document[row]), own): row for row, own in letters.items()}

    ends = table.firsts + table.sizes
    at = where_true(kinds[ends] == Kind.OPENING)
    defined = shape.of_word[batch.token_words[ends[at] + 1]]
    closed = _AFTER_A_DEFINITION[kinds.take(ends[at] + 2, mode="clip")] & np.isin(defined, list(letters))
    at, defined = at[closed], defined[closed]
    rows = table.rows[at]
    best: dict[int, tuple[tuple[float, ...], int]] = {}
    for row, short, name, first in zip(
        rows.tolist(), defined.tolist(), shape.names(rows), table.firsts[at].tolist(), strict=True
    ):
        if row != short and (
            fit := _fit(
                letters[short],
                name,
                int(shape.size[row]),
                int(table["count"][row]),
                not marks[first - 1] & record_format.JOINS,
            )
        ):
            best[short] = max(best.get(short, ((), 0)), (fit, row))
    yield from ((short, row) for short, (_, row) in best.items())

    named = (shape.first_kind == Kind.NAME) & (shape.last_kind == Kind.NAME) & (shape.size > 1)
    rows = where_true(named | ((shape.size > 2) & (table["count"] > 1) & (shape.last_kind < Kind.ZH_NOUN)))
    # Only those that start and end with an acronym's letters are spelt out. A name starts with a space.
    edges = (shape.token[rows], shape.token[rows] + shape.size[rows] - 1)
    first, last = (
        shape.spelling.points.take(shape.spelling.starts[batch.token_words[at]] + 1, mode="clip")
        for at in edges
    )
    wanted = {(document, ord(own[0]), ord(own[-1])) for document, own in by_letters}
    found = zip(table.document[rows].tolist(), first.tolist(), last.tolist(), strict=True)
    rows = rows[np.fromiter(map(wanted.__contains__, found), bool, len(rows))]
    for row, document, name in zip(
        rows.tolist(), table.document[rows].tolist(), shape.names(rows), strict=True
    ):
        short = by_letters.get(
            (document, "".join([word[0] for word in name.split() if word not in _SKIPPED])), -1
        )
        if short >= 0 and short not in best and letters[short] not in name.split():
            yield short, row


def _fit(letters: str, name: str, size: int, count: int, whole: bool) -> tuple[float, ...]:
    """How well a phrase serves as an acronym's long form; nothing if it cannot."""
    if not name.isascii():
        # Chinese has no initials to check, so the phrase must recur.
        return (
            (1, -abs(size - len(letters)), size)
            if len(name) > 2 and count > 1 and (whole or size > 1)
            else ()
        )
    initials = "".join(word[0] for word in name.split())
    if letters in (initials, "".join(word[0] for word in name.split() if word not in _SKIPPED)):
        return (2, size)
    # Schwartz and Hearst (2003): the letters occur in order, and the first starts the phrase.
    rest = iter(name)
    return (
        (1, size)
        if name[0] == letters[0] and len(initials) <= len(letters) and all(c in rest for c in letters)
        else ()
    )
