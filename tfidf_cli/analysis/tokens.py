"""The tokens of a batch of documents, as parallel arrays."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tfidf_cli.analysis.word_classes import Kind
from tfidf_cli.arrays import Array, bounds_of, owners, ranges, where_true
from tfidf_cli.documents import Document


@dataclass
class JoinedText:
    """The documents' texts end to end, each followed by a line break."""

    text: str
    bounds: Array  # (documents + 1,) offsets in the text
    body_starts: Array  # (documents,), as are the rest
    lead_starts: Array
    lead_ends: Array

    @classmethod
    def of(cls, documents: Sequence[Document]) -> "JoinedText":
        texts = [document.text for document in documents]
        bounds = bounds_of([len(text) + 1 for text in texts])
        bodies = bounds[1:] - 1 - np.array([len(document.body) for document in documents])
        leads = np.array([_lead_span(document) for document in documents])
        return cls("\n".join([*texts, ""]), bounds, bodies, bodies + leads[:, 0], bodies + leads[:, 1])


def _lead_span(document: Document) -> tuple[int, int]:
    start = 0
    for _ in range(document.lead):
        start = document.body.find("\n", start) + 1
    end = document.body.find("\n", start)
    return start, len(document.body) if end < 0 else end


@dataclass
class Tokens:
    """Every member has one value a token."""

    form: Array  # an id in the tokenizer's table
    start: Array  # offsets in JoinedText.text
    end: Array
    kind: Array
    drop: Array
    listed: Array  # whether it is an entry of a user's list of terms

    def documents(self, joined: JoinedText) -> Array:
        return owners(np.searchsorted(self.start, joined.bounds))

    def pairs(self) -> tuple[Array, Array]:
        """Where the innermost brackets and quotation marks open, and where they close."""
        marks = where_true((self.kind == Kind.OPENING) | (self.kind == Kind.CLOSING))
        firsts, lasts = marks[:-1], marks[1:]
        paired = (self.kind[firsts] == Kind.OPENING) & (self.kind[lasts] == Kind.CLOSING)
        return firsts[paired], lasts[paired]

    def split(self, at: Array) -> Array:
        """Make two tokens of each of these, and return where the second ones are, to be filled in."""
        if len(at):
            for column, values in vars(self).items():
                setattr(self, column, np.insert(values, at, values[at]))
        return at + np.arange(1, len(at) + 1)

    def merge(self, firsts: Array, sizes: Array) -> Array:
        """Make one token of each span, and return where those tokens now are."""
        if not len(firsts):
            return firsts
        keep = np.ones(len(self.form), bool)
        keep[ranges(firsts + 1, sizes - 1)] = False
        self.end[firsts] = self.end[firsts + sizes - 1]
        for column, values in vars(self).items():
            setattr(self, column, values[keep])
        return firsts - bounds_of(sizes - 1)[:-1]


@dataclass
class Forms:
    """What counting needs to know of each form. Every member is indexed by form id."""

    names: list[str]
    tags: list[str]
    keys: Array
    shifts: Array
    rarity: Array
    verbness: Array
    language: Array
    facts: Array | None = None  # the rows of FormTable.forms; the presets have none
