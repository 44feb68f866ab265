"""The tokens of some documents while the tokenizer is still working on them."""

from functools import cached_property

import numpy as np

from tfidf_cli.analysis.tokenizing.drop_reasons import usual_drop_reasons
from tfidf_cli.analysis.tokenizing.joined_text import JoinedText
from tfidf_cli.arrays import (
    Booleans,
    Indices,
    Integers,
    Keys,
    bounds_of,
    find_rare,
    owners,
    ranges,
    sizes_of,
    where_true,
)
from tfidf_cli.lexicon.lexemes import Lexemes
from tfidf_cli.lexicon.word_classes import ENDS_SENTENCE, WordClass, WordClasses

_LONGEST_HEADING = 16  # A line of more tokens than this is no heading.
_DERIVED = ("key", "is_spaced", "is_capitalised", "document", "line_bounds", "in_heading", "in_title")


class Tokens:
    """Unless it says otherwise, each array has one value for each token, in the order of the text.

    A line break is a token too, and every document ends with one.
    """

    def __init__(
        self, joined: JoinedText, lexemes: Lexemes, lexeme: Indices, start: Indices, end: Indices
    ) -> None:
        self.joined, self.lexemes = joined, lexemes
        self.lexeme = lexeme  # This is the token's row in `lexemes`.
        self.start, self.end = start, end  # These are offsets in the joined text.
        self.word_class: WordClasses = lexemes.word_class.take(lexeme)
        self.drop_reason = usual_drop_reasons(self.word_class)
        self.is_listed: Booleans = np.zeros(len(lexeme), bool)  # It is an entry of one of the user's lists.

    def __len__(self) -> int:
        return len(self.lexeme)

    @cached_property
    def key(self) -> Keys:
        return self.lexemes.key.take(self.lexeme)

    @cached_property
    def is_spaced(self) -> Booleans:
        return self.lexemes.is_spaced.take(self.lexeme)

    @cached_property
    def is_capitalised(self) -> Booleans:
        return self.lexemes.is_capitalised.take(self.lexeme)

    @cached_property
    def document(self) -> Indices:
        return owners(self.document_bounds)

    @property
    def document_bounds(self) -> Indices:
        """Where each document's tokens start, and where the last one's end."""
        return self.start.searchsorted(self.joined.bounds)

    @cached_property
    def line_bounds(self) -> Indices:
        """Where each line's tokens start, and where the last one's end."""
        return np.concatenate(([0], where_true(self.word_class == WordClass.LINE_END) + 1))

    @cached_property
    def in_heading(self) -> Booleans:
        """Whether the token's line is short and does not end as a sentence does."""
        bounds = self.line_bounds
        sizes, last_classes = sizes_of(bounds), self.word_class[bounds[1:] - 2]
        return ((sizes <= _LONGEST_HEADING) & ~ENDS_SENTENCE.has(last_classes)).repeat(sizes)

    @cached_property
    def in_title(self) -> Booleans:
        starts, body_starts = self.start.searchsorted(self.joined.landmarks[:, :2].T)
        found = np.zeros(len(self), bool)
        found[ranges(starts, body_starts - starts)] = True
        return found

    def lengths(self, tokens: Indices) -> Integers:
        """The number of characters in each of these tokens, or 0 if it was joined from several."""
        return self.lexemes.length[self.lexeme[tokens]]

    def texts_of(self, firsts: Indices, lasts: Indices) -> list[str]:
        """Each run of tokens as its document writes it."""
        spans = zip(self.start[firsts].tolist(), self.end[lasts].tolist(), strict=True)
        return [self.joined.text[start:end] for start, end in spans]

    def counts(self, documents: Indices, keys: Keys) -> Integers:
        """For each pair of a document and a key, how many tokens of that document have that key."""
        asked = keys + documents.astype(np.uint64)
        wanted = np.sort(asked)
        found = find_rare(wanted, self.key + self.document.view(np.uint64))
        return np.bincount(found[found >= 0], minlength=len(wanted))[wanted.searchsorted(asked)]

    def brackets(self) -> tuple[Indices, Indices]:
        """The tokens that open the innermost brackets and quotations, and those that close them."""
        marks = where_true((self.word_class == WordClass.OPENING) | (self.word_class == WordClass.CLOSING))
        opens = self.word_class[marks] == WordClass.OPENING
        paired = where_true(opens[:-1] & ~opens[1:])
        return marks[paired], marks[paired + 1]

    # The methods below change which tokens there are, so positions from before the call no longer hold.

    def join(
        self, firsts: Indices, lasts: Indices, classes: WordClasses, tag: str, least_rarity: float = 0
    ) -> Indices:
        """Makes one word of each run of tokens, and returns where those words now are.

        A new word has the normal forms of its tokens end to end, and takes the rest from its last token.
        """
        if not len(firsts):
            return firsts
        sizes, heads = lasts - firsts + 1, self.lexeme[lasts]
        words = Lexemes.of(
            self.lexemes.normal_forms.take(self.lexeme[ranges(firsts, sizes)]).joined(sizes),
            word_class=classes,
            tag=tag,
            rarity=np.maximum(self.lexemes.rarity[heads], least_rarity),
            language=self.lexemes.language[heads],
            is_spaced=self.lexemes.is_spaced[heads],
        )
        return self.merge(firsts, sizes, words)

    def merge(self, firsts: Indices, sizes: Integers, lexemes: Lexemes) -> Indices:
        """Puts one token, of the given lexeme, in place of each run. Returns where those tokens now are."""
        stays = np.ones(len(self), bool)
        stays[ranges(firsts + 1, sizes - 1)] = False
        self.end[firsts] = self.end[firsts + sizes - 1]
        places = firsts - bounds_of(sizes - 1)[:-1]
        self._rearrange(where_true(stays), places, lexemes)
        return places

    def split(self, tokens: Indices, halves: Lexemes) -> None:
        """Makes two tokens of each of these. `halves` has the two lexemes of each in turn."""
        if not len(tokens):
            return
        firsts = tokens + np.arange(len(tokens))
        order = np.insert(np.arange(len(self)), tokens, tokens)
        self._rearrange(order, np.column_stack((firsts, firsts + 1)).ravel(), halves)
        self.end[firsts] = self.start[firsts + 1] = self.start[firsts] + halves.length[::2]

    def _rearrange(self, order: Indices, places: Indices, lexemes: Lexemes) -> None:
        """Keeps the tokens that `order` lists, and gives new lexemes to those that are then at `places`."""
        for column in ("lexeme", "start", "end", "word_class", "drop_reason", "is_listed"):
            setattr(self, column, getattr(self, column).take(order))
        self.lexeme[places] = len(self.lexemes) + np.arange(len(places))
        self.word_class[places] = lexemes.word_class
        self.lexemes += lexemes
        for outdated in _DERIVED:
            vars(self).pop(outdated, None)
