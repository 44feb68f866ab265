"""The three tables of a Batch: its documents, their tokens, and each document's distinct words."""

from functools import cached_property
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tfidf_cli.arrays import Array, Booleans, Indices, Integers, Keys, owners, where_true
from tfidf_cli.columns import row_type
from tfidf_cli.lexicon.keys import shifts_for


class Table:
    """A subclass annotates its columns.

    Each is given by name, and takes the element type that it declares.
    """

    row_type: ClassVar[np.dtype[np.void]]

    def __init_subclass__(cls) -> None:
        cls.row_type = row_type(cls)

    def __init__(self, **columns: ArrayLike) -> None:
        self.columns: dict[str, Array] = {
            name: np.ascontiguousarray(values, self.row_type[name]) for name, values in columns.items()
        }
        vars(self).update(self.columns)

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))


class DocumentTable(Table):
    """Each column has one value for each document."""

    length: NDArray[np.uint32]  # It has this many words, with stop words and numbers.
    title_length: NDArray[np.uint32]  # Its title has this many characters.
    title_tokens: NDArray[np.uint32]  # Its body starts after this many tokens.
    language: NDArray[np.uint8]  # This is a position in LANGUAGES.
    max_words: NDArray[np.uint8]  # A phrase has at most this many tokens, unless it is a named span.
    is_title_last: NDArray[np.bool]  # A term's first occurrence is looked for in the body, then in the title.


class TableByDocument(Table):
    """The rows of document n are those from `bounds[n]` to `bounds[n + 1]`."""

    def __init__(self, bounds: Indices, **columns: ArrayLike) -> None:
        super().__init__(**columns)
        self.bounds = bounds

    @cached_property
    def document(self) -> Indices:
        """The document of each row."""
        # Zeros that are never written to take no memory, which matters for one very long document.
        return np.zeros(len(self), np.intp) if len(self.bounds) == 2 else owners(self.bounds)


class Mark:
    """The bits of a token's `marks`."""

    IN_TITLE = 1 << 0
    IN_LEAD = 1 << 1
    OPENS_PARAGRAPH = 1 << 2  # It is in the first sentence of a paragraph.
    IN_HEADING = 1 << 3
    IN_PROSE = 1 << 4  # Its line is made of sentences, and not of code or formulas.
    LISTED = 1 << 5  # It is an entry of one of the user's lists.
    JOINS_NEXT = 1 << 6  # A phrase may run on from it into the next token.
    CAPITAL = 1 << 7  # It has a capital where the writer had a choice.
    USUAL_SPELLING = 1 << 8  # It is spelt as its document most often spells the word.

    @staticmethod
    def where(mark: int, holds: Booleans) -> NDArray[np.uint16]:
        """The mark for each token of which something holds, and 0 for the others."""
        return holds * np.uint16(mark)


class TokenTable(TableByDocument):
    """Each column has one value for each token, in the order of the text."""

    word: NDArray[np.int32]  # This is its row among its own document's words, or -1 for punctuation.
    start: NDArray[np.uint32]  # This is an offset in its document's text.
    length: NDArray[np.uint16]
    word_class: NDArray[np.uint8]
    drop_reason: NDArray[np.uint8]
    sense: NDArray[np.uint8]  # This is 0, unless the token means something else than its word mostly does.
    marks: NDArray[np.uint16]
    spans: NDArray[np.uint16]  # Bit n - 1 is set if a named span of n tokens starts here.

    def has(self, marks: int) -> Booleans:
        """Whether each token has any of these marks."""
        return self.marks & marks != 0


class WordTable(TableByDocument):
    """Each column has one value for each distinct word of each document."""

    key: NDArray[np.uint64]
    count: NDArray[np.uint32]
    example: NDArray[np.uint32]  # This token of its document has its commonest spelling.
    normal_form_length: NDArray[np.uint32]
    rarity: NDArray[np.float16]
    verb_share: NDArray[np.uint8]  # This is in 255ths.
    title_count: NDArray[np.uint8]
    title_share: NDArray[np.uint8]  # The title has this many 255ths of it. Only Chinese words count in part.
    is_vague: NDArray[np.bool]  # It suits a text on any subject.
    is_content: NDArray[np.bool]  # It belongs in the document's vector.

    def keys_and_shifts(self) -> tuple[Keys, Keys]:
        """What `keys_of_phrases` needs.

        Each has a last value for punctuation, which adds nothing to a key.
        """
        keys = np.concatenate((self.key, np.zeros(1, np.uint64)))
        return keys, shifts_for(np.concatenate((self.normal_form_length, [0])))


def has_span(spans: NDArray[np.uint16], size: int | Integers) -> Booleans:
    """For each of these tokens' `spans`, whether a named span of `size` tokens starts there."""
    return spans >> (size - 1) & 1 != 0


def unpacked_spans(spans: NDArray[np.uint16]) -> tuple[Indices, Integers]:
    """The first token and the number of tokens of each span that these bits stand for."""
    firsts = where_true(spans != 0)
    rows, bits = (spans[firsts, None] >> np.arange(16, dtype=np.uint16) & 1).nonzero()
    return firsts[rows], bits + 1
