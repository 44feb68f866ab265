"""What one document gives on its own, as bytes. `compression` has a smaller form, to store and to send."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from struct import Struct
from typing import Self

import numpy as np

from tfidf_cli.analysis.keys import shifts_by_length
from tfidf_cli.arrays import Array, bounds_of, owners, ranges, text_of, where_true

HEADER = np.dtype(
    [
        ("length", "<u4"),  # words
        ("title_length", "<u4"),  # characters
        ("body", "<u4"),  # the first token after the title
        ("language", "u1"),  # its position in LANGUAGES
        ("max_words", "u1"),
        ("title_last", "?"),  # whether a first occurrence is looked for in the body first
    ]
)
TOKEN = np.dtype(
    [
        ("word", "<i4"),  # its row among the document's words, or -1 for punctuation
        ("start", "<u4"),
        ("length", "<u2"),
        ("kind", "u1"),
        ("drop", "u1"),
        ("marks", "<u2"),
        ("spans", "<u2"),  # bit n - 1 is set if a name of n tokens starts here
    ]
)
WORD = np.dtype(
    [
        ("key", "<u8"),
        ("count", "<u4"),
        ("at", "<u4"),  # a token with its commonest spelling
        ("rarity", "<f2"),
        ("name_length", "<u4"),
        ("verbness", "u1"),  # in 255ths
        ("title_count", "u1"),
        ("title_share", "u1"),  # of its characters that the title has, for a Chinese word; else all or none
        ("vague", "?"),  # whether it suits a text on any subject
        ("content", "?"),  # whether it belongs in the document's vector
    ]
)
# A token's marks.
IN_TITLE, IN_LEAD, OPENS_PARAGRAPH, IN_HEADING, IN_PROSE = (1 << bit for bit in range(5))
LISTED = 1 << 5  # it is an entry of a user's list
JOINS = 1 << 6  # a phrase may run from it into the next token
CAPITAL = 1 << 7  # it has a capital where that is a choice
USUAL = 1 << 8  # it has its word's commonest spelling

_PARTS = ("header", "words", "tokens", "names", "text", "unread")
_SIZES = Struct(f"<{len(_PARTS)}I")  # a record starts with the header's size, so never with a zero byte


def keys_and_shifts(words: "Table") -> tuple[Array, Array]:
    """With a last row for punctuation, which adds nothing to a phrase's key."""
    keys = np.concatenate((words["key"], np.zeros(1, np.uint64)))
    return keys, shifts_by_length(np.concatenate((words["name_length"], [0])))


def unpacked_spans(spans: Array) -> tuple[Array, Array]:
    """The first token and the size of each span that these bits stand for."""
    at = where_true(spans > 0)
    cells = where_true(np.unpackbits(spans[at].astype("<u2").view(np.uint8), bitorder="little").view(bool))
    return at[cells >> 4], (cells & 15) + 1


def _split(rows: Array, bounds: Array) -> list[memoryview]:
    data = rows.view(np.uint8).data
    return [data[start:end] for start, end in pairwise((bounds * rows.itemsize).tolist())]


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


class Table:
    """One part of several records, end to end. `table["count"]` is a column."""

    def __init__(self, rows: Array | dict[str, Array], bounds: Array) -> None:
        self._rows, self.bounds = rows, bounds
        self._columns: dict[str, Array] = {}

    @classmethod
    def of(cls, pieces: Sequence[bytes | memoryview], dtype: np.dtype) -> "Table":
        bounds = bounds_of([len(piece) // dtype.itemsize for piece in pieces])
        return cls(np.frombuffer(b"".join(pieces), dtype), bounds)

    @classmethod
    def of_columns(cls, columns: dict[str, Array], dtype: np.dtype, bounds: Array) -> "Table":
        """With the types that they would have had if they had been packed."""
        return cls({name: values.astype(dtype[name], copy=False) for name, values in columns.items()}, bounds)

    def __len__(self) -> int:
        return int(self.bounds[-1])

    def __getitem__(self, column: str) -> Array:
        if column not in self._columns:
            values = self._rows[column]
            self._columns[column] = values if isinstance(self._rows, dict) else values.copy()
        return self._columns[column]

    def packed(self, dtype: np.dtype) -> list[memoryview]:
        """Each document's rows, as `of` takes them."""
        rows = np.empty(len(self), dtype)
        for name in dtype.names or ():
            rows[name] = self[name]
        return _split(rows, self.bounds)

    @cached_property
    def document(self) -> Array:
        return owners(self.bounds)


class Records:
    """Several documents' records as flat arrays. Each part is unpacked when it is first used."""

    def __init__(self, records: Sequence[bytes]) -> None:
        self._records, self._size = records, len(records)

    @classmethod
    def of_tables(
        cls,
        header: Table,
        words: Table,
        tokens: Table,
        name_points: Array,
        texts: list[str],
        unread: list[str],
    ) -> Self:
        """Records that have not been packed."""
        records = cls(())
        records._size = len(texts)
        records.header, records.words, records.tokens = header, words, tokens
        records.name_points, records.texts, records.unread = name_points, texts, unread
        return records

    def packed(self) -> list[bytes]:
        parts = (
            self.header.packed(HEADER),
            self.words.packed(WORD),
            self.tokens.packed(TOKEN),
            _split(self.name_points.astype("<u4", copy=False), self.name_bounds[self.words.bounds]),
            list(map(_encoded, self.texts)),
            list(map(_encoded, self.unread)),
        )
        return [b"".join((_SIZES.pack(*map(len, row)), *row)) for row in zip(*parts, strict=True)]

    def __len__(self) -> int:
        return self._size

    @staticmethod
    def unread_size(record: bytes) -> int:
        return _SIZES.unpack_from(record)[-1]

    @cached_property
    def _edges(self) -> Array:
        """(parts + 1, documents): where each part starts, and where the last one ends."""
        sizes = np.frombuffer(b"".join([record[: _SIZES.size] for record in self._records]), "<u4")
        edges = np.full((len(_PARTS) + 1, len(self)), _SIZES.size)
        edges[1:] += np.cumsum(sizes.reshape(-1, len(_PARTS)).T, axis=0, dtype=np.int64)
        return edges

    def part(self, name: str) -> Sequence[bytes | memoryview]:
        """Each document's bytes of one part, as `packed` wrote them."""
        number = _PARTS.index(name)
        spans = zip(self._records, *self._edges[number : number + 2].tolist(), strict=True)
        return [memoryview(record)[start:end] for record, start, end in spans]

    @cached_property
    def header(self) -> Table:
        return Table.of(self.part("header"), HEADER)

    @cached_property
    def words(self) -> Table:
        return Table.of(self.part("words"), WORD)

    @cached_property
    def tokens(self) -> Table:
        return Table.of(self.part("tokens"), TOKEN)

    @cached_property
    def texts(self) -> list[str]:
        return [str(text, "utf-8", "surrogatepass") for text in self.part("text")]

    @cached_property
    def unread(self) -> list[str]:
        return [str(note, "utf-8", "surrogatepass") for note in self.part("unread")]

    @cached_property
    def titles(self) -> list[str]:
        return [
            text[:size] for text, size in zip(self.texts, self.header["title_length"].tolist(), strict=True)
        ]

    @cached_property
    def names(self) -> list[str]:
        """The name of each row of `words`."""
        return self.names_of(np.arange(len(self.words)))

    def names_of(self, rows: Array) -> list[str]:
        """Those of some rows of `words`. One split is three times as quick as a slice for each."""
        sizes = self.words["name_length"][rows].astype(np.intp) + 1
        points = np.append(self.name_points, np.uint32(0)).take(ranges(self.name_bounds[rows], sizes))
        points[bounds_of(sizes)[1:] - 1] = ord("\n")
        return text_of(points).split("\n")[:-1]

    @cached_property
    def name_points(self) -> Array:
        """The code points of `names`, end to end."""
        return np.frombuffer(b"".join(self.part("names")), "<u4")

    @cached_property
    def name_bounds(self) -> Array:
        """(words + 1,): where each name starts in `name_points`."""
        return bounds_of(self.words["name_length"])

    @cached_property
    def token_words(self) -> Array:
        """Each token's row in `words`, or -1 for punctuation."""
        local = self.tokens["word"]  # shifted right, -1 keeps all its bits, and any other loses them
        return (local + self.words.bounds[:-1].repeat(np.diff(self.tokens.bounds))) | (local >> 31)

    @cached_property
    def word_tokens(self) -> Array:
        return self.tokens.bounds[self.words.document] + self.words["at"]

    def spans(self, firsts: Array, sizes: Array) -> tuple[Array, Array]:
        """The offsets of runs of tokens in their documents' texts."""
        lasts = firsts + sizes - 1
        return self.tokens["start"][firsts], self.tokens["start"][lasts] + self.tokens["length"][lasts]

    def written(self, firsts: Array, sizes: Array) -> list[str]:
        """Runs of tokens as their documents spell them."""
        texts = self.texts
        columns = (self.tokens.document[firsts], *self.spans(firsts, sizes))
        return [texts[n][start:end] for n, start, end in zip(*(c.tolist() for c in columns), strict=True)]

    def spelt(self, tokens: Array) -> tuple[Array, Array]:
        """These tokens' names as code points, end to end, and their bounds. Punctuation has no name."""
        words = self.token_words[tokens]
        sizes = np.multiply(self.words["name_length"][words], words >= 0, dtype=np.intp)
        return self.name_points[ranges(self.name_bounds[words], sizes)], bounds_of(sizes)

    def named(self, firsts: Array, sizes: Array) -> list[str]:
        """The names of runs of tokens."""
        points, bounds = self.spelt(ranges(firsts, sizes))
        text = text_of(points)
        return [text[start:end].lstrip(" ") for start, end in pairwise(bounds[bounds_of(sizes)].tolist())]
