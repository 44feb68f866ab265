"""What one document gives on its own, as bytes that workers return and the cache stores."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from struct import Struct

import numpy as np

from tfidf_cli.arrays import Array, bounds_of, owners

HEADER = np.dtype(
    [
        ("length", "<u4"),  # words
        ("language", "<u4"),  # its position in LANGUAGES
        ("title_length", "<u4"),  # characters
        ("body", "<u4"),  # the first token after the title
    ]
)
TOKEN = np.dtype([("word", "<i4"), ("start", "<u4"), ("length", "<u2"), ("kind", "u1"), ("drop", "u1")])
WORD = np.dtype(
    [
        ("key", "<u8"),
        ("count", "<u4"),
        ("at", "<u4"),  # a token with its commonest spelling
        ("rarity", "<f2"),
        ("verbness", "u1"),  # in 255ths
        ("title_count", "u1"),
        ("title_share", "u1"),  # of its characters that the title has, for a Chinese word; else all or none
        ("content", "?"),  # whether it belongs in the document's vector
    ]
)
# A share is of the candidate's occurrences, in 255ths.
CANDIDATE = np.dtype(
    [
        ("key", "<u8"),
        ("count", "<u4"),
        ("at", "<u4"),  # the first token of the occurrence that is shown
        ("first", "<u4"),  # the first token of its first occurrence in the body, else in the title
        ("word", "<i4"),  # its row among the document's words, or -1 if it is only ever a phrase
        ("size", "u1"),  # tokens
        ("whole", "u1"),  # the share that has a boundary on both sides
        ("bound", "u1"),  # the share of its repeats that lie inside its commonest longer phrase
        ("marks", "<u2"),
    ]
)
# Marks: what is true of at least one of a candidate's occurrences.
IN_TITLE, IN_LEAD, OPENS_PARAGRAPH, IN_HEADING, IN_PROSE = (1 << bit for bit in range(5))
STARTS, ENDS, QUOTED, LONG_FORM, LISTED = (1 << bit for bit in range(5, 10))

_PARTS = ("header", "words", "candidates", "tokens", "names", "text", "unread")
_SIZES = Struct(f"<{len(_PARTS)}I")


def split(table: Array, bounds: Array) -> list[memoryview]:
    data = table.view(np.uint8).data
    return [data[start:end] for start, end in pairwise((bounds * table.itemsize).tolist())]


def pack(**parts: Sequence[bytes | memoryview]) -> list[bytes]:
    """One record a document, from each part's bytes for each document."""
    rows = zip(*(parts[name] for name in _PARTS), strict=True)
    return [b"".join((_SIZES.pack(*map(len, row)), *row)) for row in rows]


def unread_part(record: bytes) -> str:
    """`Document.unread`, without unpacking the rest."""
    return record[len(record) - _SIZES.unpack_from(record)[-1] :].decode()


class Table:
    """One part of several records, end to end. `table["count"]` is a column."""

    def __init__(self, pieces: Sequence[memoryview], dtype: np.dtype) -> None:
        self._rows = np.frombuffer(b"".join(pieces), dtype)
        self._columns: dict[str, Array] = {}
        self.bounds = bounds_of([len(piece) // dtype.itemsize for piece in pieces])

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, column: str) -> Array:
        if column not in self._columns:
            self._columns[column] = self._rows[column].copy()
        return self._columns[column]

    @cached_property
    def document(self) -> Array:
        return owners(self.bounds)


class Batch:
    """Several documents' records as flat arrays. Each part is unpacked when it is first used."""

    def __init__(self, records: Sequence[bytes]) -> None:
        self._records = [memoryview(record) for record in records]
        sizes = np.frombuffer(b"".join([record[: _SIZES.size] for record in records]), "<u4")
        self._sizes = sizes.reshape(-1, len(_PARTS)).astype(np.int64)
        self._ends = np.cumsum(self._sizes, axis=1) + _SIZES.size

    def __len__(self) -> int:
        return len(self._records)

    def _part(self, name: str) -> list[memoryview]:
        part = _PARTS.index(name)
        spans = zip(self._records, self._ends[:, part].tolist(), self._sizes[:, part].tolist(), strict=True)
        return [record[end - size : end] for record, end, size in spans]

    @cached_property
    def header(self) -> Table:
        return Table(self._part("header"), HEADER)

    @cached_property
    def words(self) -> Table:
        return Table(self._part("words"), WORD)

    @cached_property
    def candidates(self) -> Table:
        return Table(self._part("candidates"), CANDIDATE)

    @cached_property
    def tokens(self) -> Table:
        return Table(self._part("tokens"), TOKEN)

    @cached_property
    def texts(self) -> list[str]:
        return [str(text, "utf-8", "surrogatepass") for text in self._part("text")]

    @cached_property
    def titles(self) -> list[str]:
        return [
            text[:size] for text, size in zip(self.texts, self.header["title_length"].tolist(), strict=True)
        ]

    @cached_property
    def names(self) -> list[str]:
        """The name of each row of `words`."""
        return str(b"".join(self._part("names")), "utf-8", "surrogatepass").split("\n")[:-1]

    @cached_property
    def terms(self) -> "Terms":
        return Terms(self)

    @cached_property
    def token_words(self) -> Array:
        """Each token's row in `words`, or -1 for punctuation."""
        local = self.tokens["word"]
        return np.where(local >= 0, local + self.words.bounds[self.tokens.document], -1)

    @cached_property
    def candidate_tokens(self) -> Array:
        """The row in `tokens` at which each candidate is shown."""
        return self.tokens.bounds[self.candidates.document] + self.candidates["at"]

    @cached_property
    def word_tokens(self) -> Array:
        return self.tokens.bounds[self.words.document] + self.words["at"]

    @cached_property
    def candidate_words(self) -> Array:
        """(longest phrase, candidates): rows in `words`. A shorter phrase repeats its last word."""
        last = self.candidates["size"] - 1
        places = np.minimum(np.arange(int(last.max(initial=0)) + 1)[:, None], last)
        return self.token_words[self.candidate_tokens + places]

    def spans(self, firsts: Array, sizes: Array) -> tuple[Array, Array]:
        """The offsets of runs of tokens in their documents' texts."""
        lasts = firsts + sizes - 1
        return self.tokens["start"][firsts], self.tokens["start"][lasts] + self.tokens["length"][lasts]

    def written(self, firsts: Array, sizes: Array) -> list[str]:
        """Runs of tokens as their documents spell them."""
        texts = self.texts
        columns = (self.tokens.document[firsts], *self.spans(firsts, sizes))
        return [texts[n][start:end] for n, start, end in zip(*(c.tolist() for c in columns), strict=True)]

    def named(self, firsts: Array, sizes: Array) -> list[str]:
        """The names of runs of tokens."""
        names = np.array(self.names, object)
        joined = names[self.token_words[firsts]]
        for place in range(1, int(sizes.max(initial=0))):
            longer = np.flatnonzero(sizes > place)
            joined[longer] += names[self.token_words[firsts[longer] + place]]
        return [name.lstrip(" ") for name in joined.tolist()]


class Terms:
    """Each document's words and phrases, once each: the rows of `Batch.words`, then the phrases."""

    def __init__(self, batch: Batch) -> None:
        words, table = batch.words, batch.candidates
        self.phrases = phrases = np.flatnonzero(table["word"] < 0)  # rows in `Batch.candidates`
        self.is_phrase = np.arange(len(words) + len(phrases)) >= len(words)
        self.document = np.concatenate((words.document, table.document[phrases]))
        self.key = np.concatenate((words["key"], table["key"][phrases]))
        self.count = np.concatenate((words["count"], table["count"][phrases]))
        self.token = np.concatenate((batch.word_tokens, batch.candidate_tokens[phrases]))  # where it is shown
        self.size = np.concatenate((np.ones(len(words), int), table["size"][phrases]))
        self._content = np.concatenate((words["content"], np.zeros(len(phrases), bool)))

    def in_vectors(self, phrases: bool) -> Array:
        return self._content | (self.is_phrase & phrases)
