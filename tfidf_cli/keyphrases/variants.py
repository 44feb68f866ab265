"""One idea, one keyword: joins a short name to its full name, and an acronym to its long form."""

from collections import defaultdict
from collections.abc import Callable, Iterator

import numpy as np

from tfidf_cli.analysis import record_format
from tfidf_cli.analysis.grouping import in_document
from tfidf_cli.analysis.keys import keys_of, keys_of_spans
from tfidf_cli.analysis.new_words import IS_SURNAME
from tfidf_cli.analysis.records import Batch
from tfidf_cli.analysis.word_classes import Kind, among
from tfidf_cli.arrays import Array, character_table, find, is_one_of, where_true
from tfidf_cli.keyphrases.lazy import lazy
from tfidf_cli.keyphrases.names import candidate_names, initials
from tfidf_cli.keyphrases.occurrences import Occurrences

_BETTER_KNOWN = 4  # an acronym is shown if the text has it this many times as often as its long form
_DOMINANT = 3  # a short name goes to the full name that is this many times as common as any other
_NOT_EVERYDAY = 3.5  # general rarity: "South" and "New" make another name, and do not lengthen one
_TITLE = 5.5  # and words that are commoner than this, such as "Senator", are seldom names
_INTRODUCTION = 60  # tokens: the full name may come this soon after the short one
NAME, ACRONYM = 1, 2  # what was joined
_CHINESE_NAME = among(Kind.ZH_PERSON, Kind.ZH_PLACE, Kind.ZH_NAME, Kind.ZH_NEW_WORD)
_ACRONYM = among(Kind.ACRONYM, Kind.LATIN)
_AFTER_A_DEFINITION = among(Kind.CLOSING, Kind.COMMA)
_SKIPPED = frozenset(("of", "and", "for", "the", "on", "in"))
_DIVISION, _COMPANY = character_table("省市县区队"), keys_of(["公司", "集团"])

Pairs = Iterator[tuple[int, int]]  # the rows of a short form and a long one


class Variants:
    """Candidates with their variants' occurrences pooled. `count`, `first` and `joined` are by candidate."""

    def __init__(self, batch: Batch, join: bool = True) -> None:
        self._batch, table = batch, batch.candidates
        self.heads = np.arange(len(table))  # the rows that stand for themselves and their variants
        self.count, self.first = table["count"], table["first"]
        self.joined = np.zeros(len(table), np.uint8)  # NAME, ACRONYM or 0
        members = self._members() if join and len(table) else {}
        rows = self._pooled(members) if members else table.rows
        self.occurrences = Occurrences(batch, len(table), rows, table.firsts, table.lasts)

    def _members(self) -> dict[int, int]:
        """The head of each row that joins another."""
        shape, count, joined = _Shape(self._batch), self.count.item, self.joined.data
        heads: dict[int, int] = {}
        for kind, pairs, better_known in (
            (NAME, _surnames(shape), np.inf),
            (NAME, _chinese_names(shape), np.inf),
            (NAME, _designated(shape), 2),
            (ACRONYM, _acronyms(shape), _BETTER_KNOWN),
        ):
            for short, long in _unambiguous(pairs, count):
                if short not in heads and long not in heads and not joined[short]:
                    if not joined[long] and count(short) > better_known * count(long):
                        short, long = long, short
                    joined[long] = kind
                    if short != long:
                        heads[short] = long
        return heads

    def _pooled(self, heads: dict[int, int]) -> Array:
        """Gives each member's count and place to its head, and returns the row of each occurrence."""
        table, members = self._batch.candidates, np.fromiter(heads, np.intp)
        head = self.heads.copy()
        head[members] = list(heads.values())
        self.heads, rows = where_true(head == self.heads), head[table.rows]
        # "Obama" inside "Barack Obama" is not a second mention.
        at = where_true(self.joined.astype(bool)[rows])
        tokens = rows[at] << 32
        starts, ends = tokens + table.firsts[at], tokens + table.lasts[at]
        order = np.lexsort((-ends, starts))
        ends = ends[order]
        rows[at[order[1:][ends[1:] <= np.maximum.accumulate(ends)[:-1]]]] = len(table)
        self.count, self.first = np.bincount(rows, minlength=len(table))[: len(table)], self.first.copy()
        first, bodies = self.first.data, self._batch.header["body"][table.document[members]].tolist()
        for (member, row), body in zip(heads.items(), bodies, strict=True):
            earlier, later = sorted((first[row], first[member]))
            first[row] = earlier if earlier >= body else later
        return rows


class _Shape:
    """The kinds at the edges of each candidate as it is shown."""

    def __init__(self, batch: Batch) -> None:
        self.batch, self.table = batch, batch.candidates
        self.token, self.last, self.size = self.table["token"], self.table["last"], self.table["size"]
        self.kinds = batch.tokens["kind"]
        self.first_kind, self.last_kind = self.kinds[self.token], self.kinds[self.last]
        self.is_word = self.token == self.last

    @lazy
    def is_full_name(self) -> Array:
        return (self.first_kind == Kind.NAME) & (self.last_kind == Kind.NAME) & ~self.is_word

    @lazy
    def _keys(self) -> Array:
        return in_document(self.table.document, self.table["key"])  # candidates are in this order

    def with_short_forms(self, rows: Array, keys: Array) -> Pairs:
        """Each row whose document has a candidate with its short form's key."""
        short = find(self._keys, in_document(self.table.document[rows], keys))
        return (pair for pair in zip(short.tolist(), rows.tolist(), strict=True) if pair[0] >= 0)


def _unambiguous(pairs: Pairs, count: Callable[[int], int]) -> Pairs:
    """Two people with one surname stay apart."""
    longs = defaultdict(set)
    for short, long in pairs:
        longs[short].add(long)
    for short, rivals in sorted(longs.items()):
        best, *others = sorted(rivals, key=count, reverse=True)
        if not others or count(best) >= _DOMINANT * count(others[0]):
            yield short, best


def _surnames(shape: _Shape) -> Pairs:
    """A name's last word, where the text gives the full name first: Obama for Barack Obama."""
    if not len(rows := where_true(shape.is_full_name)):
        return
    batch, table, kinds, words = shape.batch, shape.table, shape.kinds, shape.batch.token_words
    marks, lasts = batch.tokens["marks"], shape.last[rows]
    short, sizes, second = table.of_word[words[lasts]], shape.size[rows], kinds[1:][shape.token[rows]]
    wanted = (short >= 0) & (shape.first_kind[short] == Kind.NAME)
    wanted &= marks[lasts] & (record_format.JOINS | record_format.LISTED) == 0
    wanted &= (second == Kind.LETTER) | ((second == Kind.NAME) & (sizes <= 3))
    if not len(at := where_true(wanted)):
        return
    rows, short, firsts = rows[at], short[at], shape.token[rows[at]]
    before, first, last = batch.words["rarity"][words[np.array((firsts - 1, firsts, lasts[at]))]]
    # "President" may stand before a whole name; "Angeles" may not start one.
    wanted = (kinds[firsts - 1] != Kind.NAME) | (before < np.minimum(first, _TITLE))
    wanted &= (first > _TITLE) | ((last > _TITLE) & (first > _NOT_EVERYDAY) & (sizes[at] != 3))
    # The first word of a person's name seldom stands alone; that of "Pittsburgh Ruby" does.
    wanted &= batch.words["count"][words[firsts]] <= 2 * table["count"][rows] + 1
    in_title = np.zeros(len(table), bool)
    in_title[table.rows.compress((marks & record_format.IN_TITLE).astype(bool)[table.firsts])] = True
    wanted &= in_title[rows] | (table["first"][rows] <= table["first"][short] + _INTRODUCTION)
    yield from zip(short[wanted].tolist(), rows[wanted].tolist(), strict=True)


def _chinese_names(shape: _Shape) -> Pairs:
    """黛玉 for 林黛玉, and 斯密 for 亚当·斯密."""
    if not len(rows := where_true((shape.first_kind == Kind.ZH_PERSON) & shape.is_word)):
        return
    batch, words = shape.batch, shape.batch.token_words[shape.token[rows]]
    starts, sizes = batch.name_bounds[words], batch.words["name_length"][words]
    if len(full := where_true((sizes == 3) & IS_SURNAME.take(batch.name_points[starts], mode="clip"))):
        yield from shape.with_short_forms(
            rows[full], keys_of_spans(batch.name_points, starts[full] + 1, sizes[full] - 1)
        )
    if len(rows := rows[sizes > 3]):
        spelt = zip(rows.tolist(), candidate_names(batch, rows), strict=True)
        if parts := [(row, part) for row, name in spelt if "·" in name for part in name.split(" ·")]:
            yield from shape.with_short_forms(
                np.array([row for row, _ in parts]), keys_of([part for _, part in parts])
            )


def _designated(shape: _Shape) -> Pairs:
    """成都 for 成都市, and 海尔 for 海尔集团."""
    if not len(rows := where_true(_CHINESE_NAME[shape.first_kind] & (shape.size <= 2))):
        return
    batch, lasts = shape.batch, shape.batch.token_words[shape.last[rows]]
    places = _DIVISION.take(batch.name_points[batch.name_bounds[1:][lasts] - 1], mode="clip")
    companies = is_one_of(batch.words["key"][lasts], _COMPANY)
    if not np.count_nonzero(places | companies):
        return
    firsts, sizes = batch.token_words[shape.token[rows]], batch.words["name_length"][lasts]
    if len(at := where_true((firsts == lasts) & places & (sizes > 2))):
        keys = keys_of_spans(batch.name_points, batch.name_bounds[lasts[at]], sizes[at] - 1)
        yield from shape.with_short_forms(rows[at], keys)
    if len(at := where_true((firsts != lasts) & ((places & (sizes == 1)) | companies))):
        yield from shape.with_short_forms(rows[at], batch.words["key"][firsts[at]])


def _acronyms(shape: _Shape) -> Pairs:
    """An acronym in brackets after its long form, or one that spells the initials of a name."""
    is_acronym = _ACRONYM[shape.first_kind] & shape.is_word
    if len(acronyms := where_true(is_acronym)):
        defined = dict(_in_brackets(shape, is_acronym))
        yield from defined.items()
        yield from (pair for pair in _by_initials(shape, acronyms) if pair[0] not in defined)


def _letters(shape: _Shape, rows: Array) -> list[str]:
    """What each of these words would abbreviate, or nothing if it is not written as an acronym."""
    return [
        word.removesuffix("s").replace(".", "").lower() if word[:2].isupper() and 1 < len(word) < 9 else ""
        for word in shape.batch.written(shape.token[rows], shape.size[rows])
    ]


def _abbreviated(words: list[str]) -> str:
    return "".join([word[0] for word in words if word not in _SKIPPED])


def _in_brackets(shape: _Shape, is_acronym: Array) -> Pairs:
    batch, table, kinds = shape.batch, shape.table, shape.kinds
    # The token before each bracket that holds one word, or a word and a comma.
    ends = where_true((kinds[1:-2] == Kind.OPENING) & _AFTER_A_DEFINITION[kinds[3:]])
    shorts = table.of_word[batch.token_words[2:][ends]]
    if not len(at := where_true(is_acronym[shorts] & (shorts >= 0))):
        return
    defined = zip(ends[at].tolist(), shorts[at].tolist(), _letters(shape, shorts[at]), strict=True)
    if not (after := {end: (short, letters) for end, short, letters in defined if letters}):
        return
    is_end = np.zeros(len(kinds), bool)
    is_end[list(after)] = True
    at = where_true(is_end[table.lasts])
    rows, whole = table.rows[at], batch.tokens["marks"][table.firsts[at] - 1] & record_format.JOINS == 0
    columns = (table.lasts[at], rows, shape.size[rows], table["count"][rows], whole)
    best: dict[int, tuple[tuple[float, ...], int]] = {}
    for name, end, row, size, count, is_whole in zip(
        candidate_names(batch, rows), *(column.tolist() for column in columns), strict=True
    ):
        short, letters = after[end]
        if row != short and (fit := _fit(letters, name, size, count, is_whole)):
            best[short] = max(best.get(short, ((), 0)), (fit, row))
    yield from ((short, row) for short, (_, row) in best.items())


def _by_initials(shape: _Shape, acronyms: Array) -> Pairs:
    batch, table = shape.batch, shape.table
    repeated = (shape.size > 2) & (table["count"] > 1) & (shape.last_kind < Kind.ZH_NOUN)
    if not len(rows := where_true(shape.is_full_name | repeated)):
        return
    # Strings are made only for those that have a first letter in common, and then a last one.
    columns = (table.document[rows], initials(batch, shape.token[rows]), initials(batch, shape.last[rows]))
    starts = np.sort((columns[0] << 32) + columns[1])
    acronyms = acronyms[
        find(starts, (table.document[acronyms] << 32) + initials(batch, shape.token[acronyms])) >= 0
    ]
    if not len(acronyms):
        return
    spelt = zip(table.document[acronyms].tolist(), _letters(shape, acronyms), acronyms.tolist(), strict=True)
    by_letters = {(document, letters): row for document, letters, row in spelt if letters}
    wanted = {(document, ord(letters[0]), ord(letters[-1])) for document, letters in by_letters}
    edges = zip(*(column.tolist() for column in columns), strict=True)
    if not len(rows := rows[np.fromiter(map(wanted.__contains__, edges), bool, len(rows))]):
        return
    for row, document, name in zip(
        rows.tolist(), table.document[rows].tolist(), candidate_names(batch, rows), strict=True
    ):
        letters = _abbreviated(words := name.split())
        if (document, letters) in by_letters and letters not in words:
            yield by_letters[document, letters], row


def _fit(letters: str, name: str, size: int, count: int, whole: bool) -> tuple[float, ...]:
    """How well a phrase serves as an acronym's long form; nothing if it cannot."""
    if not name.isascii():
        # Chinese has no initials to check, so the phrase must recur.
        return (
            (1, -abs(size - len(letters)), size)
            if len(name) > 2 and count > 1 and (whole or size > 1)
            else ()
        )
    words = name.split()
    if name[0] != letters[0] and words[0] not in _SKIPPED:
        return ()
    if letters in ("".join([word[0] for word in words]), _abbreviated(words)):
        return (2, size)
    # Schwartz and Hearst (2003): the letters occur in order, and the first starts the phrase.
    rest = iter(name)
    return (
        (1, size)
        if name[0] == letters[0] and len(words) <= len(letters) and all(c in rest for c in letters)
        else ()
    )
