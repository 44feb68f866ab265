"""What the finders of variants share: the word classes at the edges of each candidate."""

from collections.abc import Iterator

from tfidf_cli.analysis.batch import Batch
from tfidf_cli.arrays import Booleans, Indices
from tfidf_cli.lexicon.word_classes import WordClass

# Each pair is two rows of `Batch.candidates`: a short form, and a long form of the same thing.
Pairs = Iterator[tuple[int, int]]


class Edges:
    """Each array has one value for each candidate of the batch."""

    def __init__(self, batch: Batch) -> None:
        self.batch, candidates = batch, batch.candidates
        self.first_class = batch.tokens.word_class[candidates.first_token]
        self.last_class = batch.tokens.word_class[candidates.last_token]
        self.is_one_word: Booleans = candidates.size == 1
        self.is_full_name: Booleans = (
            (self.first_class == WordClass.NAME) & (self.last_class == WordClass.NAME) & ~self.is_one_word
        )

    def normal_forms(self, rows: Indices) -> list[str]:
        candidates = self.batch.candidates
        return self.batch.normal_forms_of_runs(candidates.first_token[rows], candidates.size[rows])
