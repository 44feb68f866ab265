"""What the finders of variants share: the word classes at the edges of each candidate."""

from collections.abc import Iterator
from functools import cached_property

from tfidf_cli.analysis.batch import Batch
from tfidf_cli.analysis.grouping import in_document
from tfidf_cli.arrays import Booleans, Indices, Keys, find, where_true
from tfidf_cli.lexicon.word_classes import WordClass

# Each pair is two rows of `Batch.candidates`: a short form, and a long form of the same thing.
Pairs = Iterator[tuple[int, int]]


class Edges:
    """`full_names` lists some candidates of the batch, and each other array has a value for all."""

    def __init__(self, batch: Batch) -> None:
        self.batch, candidates = batch, batch.candidates
        self.first_class = batch.tokens.word_class[candidates.first_token]
        self.last_class = batch.tokens.word_class[candidates.last_token]
        self.is_one_word: Booleans = candidates.size == 1
        self.is_full_name: Booleans = (
            (self.first_class == WordClass.NAME) & (self.last_class == WordClass.NAME) & ~self.is_one_word
        )
        self.full_names: Indices = where_true(self.is_full_name)

    def normal_forms(self, rows: Indices) -> list[str]:
        candidates = self.batch.candidates
        return self.batch.normal_forms_of_runs(candidates.first_token[rows], candidates.size[rows])

    def with_short_forms(self, rows: Indices, short_keys: Keys) -> Pairs:
        """Pairs each of these candidates with the one in its document that has the given key, if any has."""
        short = find(self._sorted_keys, in_document(self.batch.candidates.document[rows], short_keys))
        return zip(short[short >= 0].tolist(), rows[short >= 0].tolist(), strict=True)

    @cached_property
    def _sorted_keys(self) -> Keys:
        return in_document(self.batch.candidates.document, self.batch.candidates.key)
