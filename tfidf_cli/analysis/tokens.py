"""The tokens of a batch of documents, as parallel arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from tfidf_cli.analysis.forms import Forms
from tfidf_cli.analysis.word_classes import Kind
from tfidf_cli.arrays import Array, bounds_of, find_hashes, owners, ranges, where_true
from tfidf_cli.documents import Document


@dataclass
class JoinedText:
    """The documents' texts end to end, each followed by a line break."""

    text: str
    bounds: Array  # (documents + 1,) offsets in the text
    edges: Array  # (documents, 4): where the title starts, the body, the lead, and what follows the lead

    @classmethod
    def of(cls, documents: Sequence[Document]) -> "JoinedText":
        texts, start = [document.text for document in documents], 0
        edges: list[int] = []
        for document, text in zip(documents, texts, strict=True):
            body = start + len(text) - len(document.body)
            first, last = _lead_span(document)
            edges += start, body, body + first, body + last
            start += len(text) + 1
        offsets = np.array([*edges, start])
        return cls("\n".join([*texts, ""]), offsets[::4], offsets[:-1].reshape(-1, 4))


def _lead_span(document: Document) -> tuple[int, int]:
    start = 0
    for _ in range(document.lead):
        start = document.body.find("\n", start) + 1
    end = document.body.find("\n", start)
    return start, len(document.body) if end < 0 else end


_OWN = ("form", "start", "end", "kind", "drop", "listed")


@dataclass
class Tokens:
    """Every array has one value a token, and so has `tokens["key"]` or any other column of their forms."""

    joined: JoinedText
    forms: Forms
    form: Array  # an id in `forms`
    start: Array  # offsets in the joined text
    end: Array
    kind: Array
    drop: Array
    listed: Array  # whether it is an entry of a user's list of terms
    _derived: dict[str, Array] = field(default_factory=dict)  # dropped when tokens are split or merged

    def __len__(self) -> int:
        return len(self.form)

    def __getitem__(self, column: str) -> Array:
        if column not in self._derived:
            self._derived[column] = self.forms[column].take(self.form)
        return self._derived[column]

    def of(self, column: str, at: Array) -> Array:
        """As `tokens[column][at]`, for a few of them."""
        return self.forms[column][self.form[at]]

    @property
    def bounds(self) -> Array:
        """(documents + 1,): where each document's tokens start."""
        return self.start.searchsorted(self.joined.bounds)

    @property
    def document(self) -> Array:
        if "document" not in self._derived:
            self._derived["document"] = owners(self.bounds)
        return self._derived["document"]

    def counts(self, documents: Array, keys: Array) -> Array:
        """How many tokens have each key in its document."""
        asked = keys + documents.view(np.uint64)
        wanted = np.sort(asked)
        found = find_hashes(wanted, self["key"] + self.document.view(np.uint64))
        return np.bincount(found.compress(found >= 0), minlength=len(wanted))[wanted.searchsorted(asked)]

    def pairs(self) -> tuple[Array, Array]:
        """Where the innermost brackets and quotation marks open, and where they close."""
        marks = where_true((self.kind == Kind.OPENING) | (self.kind == Kind.CLOSING))
        opens = self.kind[marks] == Kind.OPENING
        paired = where_true(opens[:-1] > opens[1:])
        return marks[paired], marks[paired + 1]

    def split(self, at: Array) -> Array:
        """Make two tokens of each of these, and return where the second ones are, to be filled in."""
        seconds = at + np.arange(1, len(at) + 1)
        if len(at):
            steps = np.ones(len(self) + len(at), np.intp)
            steps[0] = steps[seconds] = 0
            self._keep(np.add.accumulate(steps, out=steps))
        return seconds

    def merge(self, firsts: Array, sizes: Array) -> Array:
        """Make one token of each span, and return where those tokens now are, to be filled in."""
        if not len(firsts):
            return firsts
        kept = np.ones(len(self), bool)
        kept[ranges(firsts + 1, sizes - 1)] = False
        self.end[firsts] = self.end[firsts + sizes - 1]
        self._keep(where_true(kept))
        return firsts - bounds_of(sizes - 1)[:-1]

    def _keep(self, at: Array) -> None:
        for column in _OWN:
            setattr(self, column, getattr(self, column).take(at))
        self._derived.clear()
