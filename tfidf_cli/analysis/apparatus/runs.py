"""What the finders of apparatus share: each yields runs of tokens."""

from typing import NamedTuple

import numpy as np

from tfidf_cli.analysis.tokenizing.tokens import Tokens
from tfidf_cli.arrays import Booleans, Indices, Integers, bounds_of, ranges, sizes_of
from tfidf_cli.lexicon.word_classes import ClassSet

# The dictionary lacks most Chinese names, so the segmenter may leave them as single characters.
_NAME_LIKE = ClassSet(
    "name acronym letter latin zh_person zh_place zh_name zh_new_word zh_noun_character zh_verb_character "
    "zh_other_character zh_prefix zh_suffix"
)


class Runs(NamedTuple):
    """Each run has its first token, and the token after its last."""

    firsts: Indices
    ends: Indices

    @classmethod
    def of_spans(cls, tokens: Tokens, spans: list[tuple[int, int]]) -> "Runs":
        """`spans` are offsets in the text."""
        return cls(*tokens.start.searchsorted(np.array(spans, np.intp).reshape(-1, 2).T))

    def where(self, holds: Booleans) -> "Runs":
        return Runs(self.firsts[holds], self.ends[holds])

    def tokens(self) -> Indices:
        return ranges(self.firsts, self.ends - self.firsts)

    def how_many(self, holds: Booleans) -> Integers:
        """For how many tokens of each run something holds. `holds` has a value for each of `tokens()`."""
        return sizes_of(bounds_of(holds)[bounds_of(self.ends - self.firsts)])

    def have_any(self, classes: ClassSet, tokens: Tokens) -> Booleans:
        return self.how_many(classes.has(tokens.word_class[self.tokens()])) > 0


def may_be_names(tokens: Tokens, wanted: Indices) -> Booleans:
    return _NAME_LIKE.has(tokens.word_class[wanted]) | tokens.is_capitalised[wanted]
