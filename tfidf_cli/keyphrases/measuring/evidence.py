"""What their documents and the corpus say of some candidates. measurements.py makes numbers of it."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tfidf_cli.analysis.batch import Batch
from tfidf_cli.analysis.languages import by_language
from tfidf_cli.analysis.tables import has_span
from tfidf_cli.arrays import (
    Booleans,
    Element,
    Floats,
    Indices,
    Integers,
    Numbers,
    highest_by,
    sizes_of,
    where_true,
)
from tfidf_cli.keyphrases.measuring.constituents import Constituents
from tfidf_cli.keyphrases.measuring.containment import Containment
from tfidf_cli.keyphrases.measuring.morphology import Edge
from tfidf_cli.keyphrases.measuring.occurrences import Occurrences
from tfidf_cli.keyphrases.variants import Variants
from tfidf_cli.lexicon.dictionary import UNLISTED_RARITY
from tfidf_cli.lexicon.word_classes import ClassSet, WordClass
from tfidf_cli.statistics.formulas import blended_idf, trust_in, weigh
from tfidf_cli.statistics.frequencies import Frequencies

NAMES = ClassSet("name zh_person zh_place zh_name acronym")
_ARTICLE_WORDS = 10_000
_NAME_CLASS = by_language("name_class")


def log(values: Numbers) -> Floats:
    return np.log(values.astype(np.float32, copy=False))


class Evidence:
    """Unless it says otherwise, each array has one value for each of the candidates in `rows`."""

    def __init__(self, batch: Batch, frequencies: Frequencies, variants: Variants, rows: Indices) -> None:
        """`rows` are rows of `batch.candidates`, in rising order."""
        self.batch, self.frequencies, self.variants, self.rows = batch, frequencies, variants, rows
        candidates, classes = batch.candidates, batch.tokens.word_class
        self.document, self.size = candidates.document[rows], candidates.size[rows]
        self.first_token, self.last_token = candidates.first_token[rows], candidates.last_token[rows]
        self.count, self.df = variants.count[rows], frequencies.candidate_df[rows]
        self.first_class, self.last_class = classes[self.first_token], classes[self.last_token]
        self.is_span: Booleans = has_span(batch.tokens.spans[self.first_token], self.size)
        # These two have one value for each document: where its rows start, and how many it has.
        self.bounds: Indices = rows.searchsorted(candidates.bounds)
        self.rows_per_document = sizes_of(self.bounds)
        # This is the logarithm of the score that put each on the shortlist. `shortlist` sets it.
        self.prior: Floats = np.zeros(len(rows), np.float32)

        # A title or a quoted term is a name, whatever its words are.
        spans = where_true(self.is_span)
        opens, closes = classes[self.first_token[spans] - 1], classes[self.last_token[spans] + 1]
        self.quoted_spans: Indices = spans[(opens == WordClass.OPENING) & (closes == WordClass.CLOSING)]
        name_classes = _NAME_CLASS[batch.documents.language[self.document[self.quoted_spans]]]
        self.first_class[self.quoted_spans] = self.last_class[self.quoted_spans] = name_classes

    def __len__(self) -> int:
        return len(self.rows)

    def of_some(self, positions: Indices) -> "Evidence":
        """The evidence of the candidates at these positions, which must be in rising order."""
        if len(positions) == len(self):
            return self
        return Evidence(self.batch, self.frequencies, self.variants, self.rows[positions])

    # The candidate's document

    def spread(self, by_document: NDArray[Element]) -> NDArray[Element]:
        """Gives each candidate its document's value."""
        return by_document.repeat(self.rows_per_document)

    def highest_in_document(self, values: Floats) -> Floats:
        has_rows = self.rows_per_document > 0
        return np.maximum.reduceat(values, self.bounds[:-1][has_rows]).repeat(
            self.rows_per_document[has_rows]
        )

    def total_in_document(self, values: Floats) -> Floats:
        return self.spread(np.bincount(self.document, values, len(self.batch)).astype(float))

    @cached_property
    def place(self) -> Integers:
        """How many rows of its document come before it."""
        return np.arange(len(self.rows)) - self.spread(self.bounds[:-1])

    @cached_property
    def document_length(self) -> Floats:
        return self.spread(self.batch.documents.length.astype(np.float32))

    @cached_property
    def log_document_length(self) -> Floats:
        return self.spread(log(self.batch.documents.length + 1))

    @cached_property
    def title_tokens(self) -> Integers:
        return self.spread(self.batch.documents.title_tokens.astype(np.intp))

    @cached_property
    def body_start(self) -> Indices:
        """The first token after its document's title."""
        return self.spread(self.batch.tokens.bounds[:-1] + self.batch.documents.title_tokens)

    @cached_property
    def body_tokens(self) -> Floats:
        """The number of tokens after the title, and at least 1."""
        return np.maximum(self.spread(self.batch.tokens.bounds[1:]) - self.body_start, 1).astype(np.float32)

    def as_in_an_article(self, counts: Numbers) -> Floats:
        """Scales counts or places down to an article's length, because in a book every term is repeated."""
        counts = counts.astype(np.float32, copy=False)
        if self.batch.documents.length.max(initial=0) <= _ARTICLE_WORDS:
            return counts
        return 1 + (counts - 1) * (_ARTICLE_WORDS / np.maximum(self.document_length, _ARTICLE_WORDS))

    # The candidate itself

    @cached_property
    def constituents(self) -> Constituents:
        return Constituents(self.batch, self.first_token, self.size)

    @cached_property
    def characters(self) -> Floats:
        starts, lengths = self.batch.tokens.start, self.batch.tokens.length
        return (starts[self.last_token] - starts[self.first_token] + lengths[self.last_token]).astype(
            np.float32
        )

    @cached_property
    def is_chinese(self) -> Booleans:
        return np.maximum(self.first_class, self.last_class) >= WordClass.ZH_NOUN

    @cached_property
    def rarity(self) -> Floats:
        """The rarity in general language of its rarest word."""
        return self.constituents.highest(self.constituents.rarity)

    @cached_property
    def start(self) -> Edge:
        return Edge(self.batch, self.first_token, is_last=False)

    @cached_property
    def end(self) -> Edge:
        return Edge(self.batch, self.last_token, is_last=True)

    # Its occurrences. A fact is one of `occurrences.FACTS`.

    @cached_property
    def float_count(self) -> Floats:
        return self.count.astype(np.float32)

    @cached_property
    def log_count(self) -> Floats:
        return np.log(self.as_in_an_article(self.float_count))

    @cached_property
    def position(self) -> Floats:
        """How many tokens of the body come before its first occurrence.

        It is below 0 if only the title has it.
        """
        return (self.variants.earliest[self.rows] - self.title_tokens).astype(np.float32)

    @cached_property
    def occurrences(self) -> Occurrences:
        return self.variants.occurrences.of(self.rows)

    @cached_property
    def fact_counts(self) -> dict[str, Floats]:
        """For each fact, such as "in_title", how many occurrences of each candidate it is true of."""
        return self.occurrences.counts()

    def share(self, fact: str) -> Floats:
        """The share of its occurrences of which the fact holds."""
        return self.fact_counts[fact] / self.float_count

    @cached_property
    def in_title(self) -> Booleans:
        return self.occurrences.count("in_title") > 0

    @cached_property
    def stuck(self) -> Floats:
        """The share of its repeats that have the same word on the left (row 0) or the right (row 1)."""
        return (self.occurrences.beside_one_word().astype(np.float32) - 1) / np.maximum(
            self.float_count - 1, 1
        )

    # The corpus

    @cached_property
    def corpus_size(self) -> Floats:
        return self.spread(self.frequencies.documents.astype(float))

    @cached_property
    def idf(self) -> Floats:
        """Its idf in the corpus, blended with its rarity in general language."""
        # A phrase is rarer in general language than its rarest word is.
        general = np.minimum(self.rarity + 2.0 * (self.size - 1), UNLISTED_RARITY)
        return blended_idf(self.corpus_size, self.df, general)

    @cached_property
    def log_tfidf(self) -> Floats:
        """This uses the default formulas, whichever the user has chosen."""
        return np.log(weigh(1 + self.log_count, self.idf.astype(np.float32)))

    @cached_property
    def trust_in_corpus(self) -> Floats:
        """It rises from 0 to 1 with the number of other documents."""
        return self.spread(trust_in(np.maximum(self.frequencies.documents - 1, 0)).astype(np.float32))

    @cached_property
    def share_of_corpus(self) -> Floats:
        """The share of the other documents that have the term."""
        return np.maximum(self.df - 1.0, 0) / self.spread(np.maximum(self.frequencies.documents - 1.0, 1))

    # The other candidates in `rows`

    @cached_property
    def containment(self) -> Containment:
        return Containment(self.batch, self.rows, self.constituents)

    def highest_of_outer(self, values: Floats, if_none: float = 0) -> Floats:
        """The highest value among the candidates that hold this one."""
        return highest_by(self.containment.inner, values[self.containment.outer], len(self), if_none)

    def highest_of_inner(self, values: Floats, if_none: float = 0) -> Floats:
        """The highest value among the candidates that lie inside this one."""
        return highest_by(self.containment.outer, values[self.containment.inner], len(self), if_none)
