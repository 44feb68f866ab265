"""Step 1: the feature matrix that scoring and training share, candidates x measurements.

A factor is exp(sum of weight x measurement); weights.json holds the weights.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from tfidf_cli.analysis import records
from tfidf_cli.analysis.records import Batch, Table
from tfidf_cli.analysis.word_classes import Kind, among
from tfidf_cli.arrays import Array
from tfidf_cli.statistics.formulas import blended_idf, trust_in
from tfidf_cli.statistics.frequencies import Frequencies

SHORT_DOCUMENT, LONG_DOCUMENT = 100, 3000  # words
_LONGEST_ARTICLE = 10_000  # words
# Counts stop here, so that weights fitted on articles hold for books and for millions of documents.
_HIGHEST_COUNT, _HIGHEST_DF = 60, 20
_BREAKS_A_PHRASE = among(
    Kind.GERUND,
    Kind.PARTICIPLE,
    Kind.VERB_OR_NOUN,
    Kind.PLURAL,
    Kind.GENERIC_MODIFIER,
    Kind.ZH_GENERIC_VERB,
    Kind.ZH_GENERIC_NOUN,
    Kind.ZH_CIRCUMSTANCE,
    Kind.ZH_VERB_CHARACTER,
)


def _log(values: Array) -> Array:
    return np.log(values.astype(np.float32))


class Features:
    """`measure` gives a column of the matrix. Members have one value a candidate, unless they say."""

    def __init__(self, batch: Batch, frequencies: Frequencies) -> None:
        self.batch, self.frequencies = batch, frequencies
        self.column = batch.candidates
        self.size = self.column["size"]
        self.is_phrase = self.size > 1
        self._per_document = np.diff(self.column.bounds)

    @cached_property
    def length_scale(self) -> Array:
        """For each document: 0 when short, 1 when long, and by the logarithm of its length between."""
        length = np.clip(self.batch.header["length"], SHORT_DOCUMENT, LONG_DOCUMENT)
        return np.log(length / SHORT_DOCUMENT) / np.log(LONG_DOCUMENT / SHORT_DOCUMENT)

    def measure(self, name: str) -> Array:
        """Made on demand: a whole book's matrix would not fit in memory."""
        return (MEASURES.get(name) or CLASS_MEASURES[name])(self)

    def of_document(self, values: Array) -> Array:
        return np.repeat(values, self._per_document)

    def of_words(self, values: Array) -> Array:
        return values.take(self.batch.candidate_words)

    def marked(self, mark: int) -> Array:
        return (self.column["marks"] & mark) > 0

    def share(self, name: str) -> Array:
        return self.column[name] * np.float32(1 / 255)

    def mean(self, by_word: Array) -> Array:
        total = by_word[0].astype(np.float32)
        for place in range(1, len(by_word)):
            total += by_word[place] * (self.size > place)
        return total / self.size

    def kind_at(self, offset: Any) -> Array:
        return self.batch.tokens["kind"].take(self.batch.candidate_tokens + offset)

    def _as_in_an_article(self, table: Table) -> Array:
        """Counts, scaled down to an article's length: in a book nearly every term is repeated."""
        scale = _LONGEST_ARTICLE / np.maximum(self.batch.header["length"], _LONGEST_ARTICLE)
        repeats = table["count"].astype(np.float32) - 1
        return 1 + repeats * np.repeat(scale.astype(np.float32), np.diff(table.bounds))

    @cached_property
    def count(self) -> Array:
        return np.minimum(self._as_in_an_article(self.column), _HIGHEST_COUNT)

    @cached_property
    def log_count(self) -> Array:
        return np.log(self.count)

    @cached_property
    def word_counts(self) -> Array:
        return self.of_words(_log(np.minimum(self._as_in_an_article(self.batch.words), 4 * _HIGHEST_COUNT)))

    @cached_property
    def word_rarity(self) -> Array:
        return self.of_words(self.batch.words["rarity"].astype(np.float32))

    @cached_property
    def documents(self) -> Array:
        return self.of_document(self.frequencies.documents)

    @cached_property
    def idf(self) -> Array:
        # A phrase is rarer in general language than its rarest word.
        general = np.minimum(self.word_rarity.max(axis=0) + np.float32(2) * (self.size - 1), 10)
        return blended_idf(self.documents, self.frequencies.candidate_df, general)

    @cached_property
    def corpus_share(self) -> Array:
        """The share of the other documents that have the term."""
        others = np.maximum(self.frequencies.candidate_df - 1, 0).astype(np.float32)
        return others / self.of_document(np.maximum(self.frequencies.documents - 1, 1).astype(np.float32))

    @cached_property
    def recurrence(self) -> Array:
        return _log(np.clip(self.frequencies.candidate_df, 1, _HIGHEST_DF)) * (1 - self.corpus_share) ** 2

    @cached_property
    def topicality(self) -> Array:
        """Highest for a term that about a sixth of the corpus uses; 0 for one document, or half of them."""
        trust = self.of_document(trust_in(self.frequencies.documents).astype(np.float32))
        return 3 * np.sqrt(self.corpus_share) * np.maximum(1 - 2 * self.corpus_share, 0) * trust

    @cached_property
    def ubiquity(self) -> Array:
        trust = self.of_document(np.sqrt(trust_in(self.frequencies.documents)).astype(np.float32))
        return np.maximum(2 * self.corpus_share - 1, 0) * trust

    @cached_property
    def position(self) -> Array:
        """Tokens of the body before the first occurrence; below 0 if only the title has it."""
        body = self.of_document(self.batch.header["body"].astype(np.int32))
        return (self.column["first"].astype(np.int32) - body).astype(np.float32)

    @cached_property
    def relative_position(self) -> Array:
        sizes = np.diff(self.batch.tokens.bounds) - self.batch.header["body"]
        return self.position / self.of_document(sizes.astype(np.float32))

    @cached_property
    def in_body(self) -> Array:
        return self.position >= 0

    @cached_property
    def first_kind(self) -> Array:
        return self.kind_at(0)

    @cached_property
    def last_kind(self) -> Array:
        return self.kind_at(self.size - 1)

    @cached_property
    def is_chinese(self) -> Array:
        return (self.first_kind >= Kind.ZH_NOUN) | (self.last_kind >= Kind.ZH_NOUN)

    @cached_property
    def characters(self) -> Array:
        starts, ends = self.batch.spans(self.batch.candidate_tokens, self.size)
        return np.clip(ends - starts, 1, 30)

    @cached_property
    def chinese_characters(self) -> Array:
        return self.characters * self.is_chinese

    @cached_property
    def free_repeats(self) -> Array:
        """Repeats that lie outside its commonest longer phrase."""
        return (1 - self.share("bound")) * (self.count - 1)

    @cached_property
    def cuts_a_name(self) -> Array:
        at_start = (self.first_kind == Kind.NAME) & (self.kind_at(-1) == Kind.NAME)
        return at_start | ((self.last_kind == Kind.NAME) & (self.kind_at(self.size) == Kind.NAME))

    @cached_property
    def broken_inside(self) -> Array:
        second, last_but_one = self.kind_at(self.is_phrase), self.kind_at(np.maximum(self.size, 2) - 2)
        return (_BREAKS_A_PHRASE.take(second) | _BREAKS_A_PHRASE.take(last_but_one)) & (self.size > 2)


Measure = Callable[[Features], Array]

FACTORS: dict[str, dict[str, Measure]] = {
    "title": {
        "word_in_title": lambda e: e.marked(records.IN_TITLE) & ~e.is_phrase,
        "phrase_in_title": lambda e: e.marked(records.IN_TITLE) & e.is_phrase,
        "only_in_title": lambda e: ~e.in_body,
        "words_in_title": lambda e: e.mean(e.of_words(e.batch.words["title_share"])) / 255,
    },
    "lead": {"in_lead": lambda e: e.marked(records.IN_LEAD)},
    "position": {
        "log_first": lambda e: (np.log(np.clip(e.position, 0, 5000) + 5) - 4) * e.in_body,
        "relative_first": lambda e: (e.relative_position - 0.33) * e.in_body,
        "opens_paragraph": lambda e: e.marked(records.OPENS_PARAGRAPH),
        "in_heading": lambda e: e.marked(records.IN_HEADING),
        "outside_prose": lambda e: ~e.marked(records.IN_PROSE),
    },
    "wholeness": {
        "whole": lambda e: e.share("whole"),
        "never_starts": lambda e: ~e.marked(records.STARTS),
        "never_ends": lambda e: ~e.marked(records.ENDS),
        "free_repeats": lambda e: np.log1p(e.free_repeats),
        "first_free_repeats": lambda e: np.log1p(np.minimum(e.free_repeats, 2)),
        "bound": lambda e: e.share("bound"),
        "broken_inside": lambda e: e.broken_inside,
        "cuts_a_name": lambda e: e.cuts_a_name,
        "quoted": lambda e: e.marked(records.QUOTED),
        "full_name": lambda e: (e.first_kind == Kind.NAME) & (e.last_kind == Kind.NAME) & e.is_phrase,
        "long_form": lambda e: e.marked(records.LONG_FORM),
    },
    "length": {
        "two_words": lambda e: e.size == 2,
        "three_words": lambda e: e.size == 3,
        "more_words": lambda e: e.size > 3,
        "log_letters": lambda e: (_log(e.characters) - 2.3) * ~e.is_chinese,
        "two_characters": lambda e: e.chinese_characters == 2,
        "three_characters": lambda e: e.chinese_characters == 3,
        "four_characters": lambda e: e.chinese_characters == 4,
        "over_six_characters": lambda e: e.chinese_characters > 6,
    },
    "repetition": {
        "repeated": lambda e: np.minimum(e.count - 1, 1),
        "repeated_phrase": lambda e: e.log_count * e.is_phrase,
        "commonest_word": lambda e: np.maximum(e.word_counts.max(axis=0) - e.log_count, 0),
        "rarest_word": lambda e: np.maximum(e.word_counts.min(axis=0) - e.log_count, 0),
    },
    "rarity": {
        "mean_rarity": lambda e: e.mean(e.word_rarity) / 4 - 1.5,
        "word_rarity": lambda e: (e.word_rarity[0] / 4 - 1.5) * ~e.is_phrase,
        "often_a_verb": lambda e: e.of_words(e.batch.words["verbness"])[0] * ~e.is_phrase / np.float32(255),
        "unlisted_word": lambda e: e.word_rarity.max(axis=0) >= 10,
    },
    "recurrence": {
        "phrase_recurs": lambda e: e.recurrence * e.is_phrase,
        "word_recurs": lambda e: e.recurrence * ~e.is_phrase,
        "corpus_topic": lambda e: e.topicality * ~e.is_chinese,
        "everywhere": lambda e: e.ubiquity,
    },
    "dictionary": {"listed": lambda e: e.marked(records.LISTED)},
}

# These give a word class, whose weight is looked up. NO_CLASS has none.
NO_CLASS = len(Kind)
CLASS_FACTORS: dict[str, dict[str, Measure]] = {
    "word_class": {
        "alone": lambda e: np.where(e.is_phrase, NO_CLASS, e.first_kind),
        "first": lambda e: np.where(e.is_phrase, e.first_kind, NO_CLASS),
        "last": lambda e: np.where(e.is_phrase, e.last_kind, NO_CLASS),
    },
    "context": {
        "before": lambda e: e.kind_at(-1),
        "after": lambda e: e.kind_at(e.size),
    },
}

MEASURES = {name: measure for factor in FACTORS.values() for name, measure in factor.items()}
CLASS_MEASURES = {name: measure for factor in CLASS_FACTORS.values() for name, measure in factor.items()}
