"""What a document and its corpus say of some candidates. features.py makes measurements of it."""

import numpy as np

from tfidf_cli.analysis.languages import by_language
from tfidf_cli.analysis.records import Batch
from tfidf_cli.analysis.word_classes import IS_CONTENT, KINDS, Kind, among
from tfidf_cli.arrays import Array, bounds_of, highest_by, where_true
from tfidf_cli.keyphrases.containment import Containment
from tfidf_cli.keyphrases.lazy import lazy
from tfidf_cli.keyphrases.occurrences import FACTS, Occurrences
from tfidf_cli.keyphrases.variants import Variants
from tfidf_cli.statistics.formulas import blended_idf, trust_in
from tfidf_cli.statistics.frequencies import Frequencies

_ARTICLE = 10_000  # words
_NAME_KINDS = by_language("name")

IS_NAME = among(Kind.NAME, Kind.ZH_PERSON, Kind.ZH_PLACE, Kind.ZH_NAME, Kind.ACRONYM)
# The later a kind is here, the more it breaks a phrase that has it inside.
BREAKING = (
    *(Kind.ADJECTIVE, Kind.ZH_VERB, Kind.ZH_NOUN_CHARACTER, Kind.ZH_OTHER_CHARACTER, Kind.ZH_ADJECTIVE),
    *(Kind.VERB_OR_NOUN, Kind.GERUND, Kind.PLURAL, Kind.PARTICIPLE, Kind.GENERIC_MODIFIER),
    *(Kind.ZH_GENERIC_NOUN, Kind.ZH_CIRCUMSTANCE, Kind.ZH_VERB_CHARACTER, Kind.ZH_GENERIC_VERB),
    *(Kind.FUNCTION, Kind.PREPOSITION, Kind.OF, Kind.CONJUNCTION),
)
_BREAKS = np.zeros(len(KINDS), np.uint8)
_BREAKS[list(BREAKING)] = np.arange(1, len(BREAKING) + 1)
# A shortlist takes these members over. Each depends on its own row alone.
_INHERITED = (
    *("rows", "document", "token", "last", "size", "count", "df", "first_kind", "last_kind", "is_span"),
    *("is_quoted_span", "log_count", "idf", "position", "characters", "is_chinese", "in_title"),
)


def log(values: Array) -> Array:
    return np.log(values.astype(np.float32, copy=False))


class Evidence:
    """Unless it says otherwise, a member has one value for each of `rows`, and is worked out on first use."""

    among: Array  # of a shortlist: each row's position in the evidence that it was picked from

    def __init__(self, batch: Batch, frequencies: Frequencies, variants: Variants, rows: Array) -> None:
        self.batch, self.frequencies, self.variants, self.rows = batch, frequencies, variants, rows
        table, kinds = batch.candidates, batch.tokens["kind"]
        self.document, self.token, self.last = table.document[rows], table["token"][rows], table["last"][rows]
        self.size, self.df = table["size"][rows], frequencies.candidate_df[rows]
        self.count = variants.count[rows]
        self.first_kind, self.last_kind = kinds[self.token], kinds[self.last]
        self.is_span = batch.tokens["spans"][self.token].astype(bool)
        self.is_quoted_span = np.zeros(len(rows), bool)
        if len(at := where_true(self.is_span)):
            firsts, lasts = self.token[at], self.last[at]
            self.is_span[at] = is_span = (batch.tokens["spans"][firsts] >> (lasts - firsts) & 1).astype(bool)
            # A title or a quoted term is a name, whatever its words are.
            at = at[is_span & (kinds[firsts - 1] == Kind.OPENING) & (kinds[lasts + 1] == Kind.CLOSING)]
            self.is_quoted_span[at] = True
            self.first_kind[at] = self.last_kind[at] = _NAME_KINDS[
                batch.header["language"][self.document[at]]
            ]

    def __len__(self) -> int:
        return len(self.rows)

    def shortlisted(self, at: Array, quick: Array) -> "Evidence":
        """The rows at these positions, in order, with the shortlist factor of each."""
        some, known = object.__new__(Evidence), vars(self)
        if len(at) == len(self):
            vars(some).update(known, among=at)
            vars(some).pop("relative_prior", None)
        else:
            some.batch, some.frequencies, some.variants = self.batch, self.frequencies, self.variants
            vars(some).update({name: known[name][at] for name in _INHERITED if name in known}, among=at)
        vars(some)["prior"] = some.log_tfidf + log(np.maximum(quick, 1e-30))
        return some

    # Documents

    @lazy
    def bounds(self) -> Array:
        """(documents + 1,)"""
        return self.rows.searchsorted(self.batch.candidates.bounds)

    @lazy
    def sizes(self) -> Array:
        """By document: how many rows it has."""
        return self.bounds[1:] - self.bounds[:-1]

    def spread(self, by_document: Array) -> Array:
        return by_document.repeat(self.sizes)

    @lazy
    def place(self) -> Array:
        """How many rows of its document come before it."""
        return np.arange(len(self.rows)) - self.spread(self.bounds[:-1])

    def highest(self, values: Array) -> Array:
        """The highest value in each row's document."""
        starts, sizes = self._runs
        return np.maximum.reduceat(values, starts).repeat(sizes)

    @lazy
    def _runs(self) -> tuple[Array, Array]:
        """Where each document that has rows starts, and how many it has."""
        documents = where_true(self.sizes)
        return self.bounds[documents], self.sizes[documents]

    def total(self, values: Array) -> Array:
        return self.spread(np.bincount(self.document, values, len(self.batch)))

    @lazy
    def length(self) -> Array:
        return self.spread(self.batch.header["length"].astype(np.float32))

    @lazy
    def log_length(self) -> Array:
        return self.spread(log(self.batch.header["length"] + 1))

    @lazy
    def body(self) -> Array:
        """The number of tokens of the title."""
        return self.spread(self.batch.header["body"].astype(np.intp))

    @lazy
    def body_start(self) -> Array:
        """The first token after the title, counted within the batch."""
        return self.spread(self.batch.tokens.bounds[:-1] + self.batch.header["body"])

    @lazy
    def body_size(self) -> Array:
        sizes = self.spread(self.batch.tokens.bounds[1:]) - self.body_start
        return np.maximum(sizes, 1).astype(np.float32)

    def as_in_an_article(self, counts: Array) -> Array:
        """Scales counts or places to an article's length, since in a book every term is repeated."""
        counts = counts.astype(np.float32, copy=False)
        if max(self.batch.header["length"].tolist(), default=0) <= _ARTICLE:
            return counts
        return 1 + (counts - 1) * (_ARTICLE / np.maximum(self.length, _ARTICLE))

    @lazy
    def times(self) -> Array:
        """`count`, to divide by."""
        return self.count.astype(np.float32)

    @lazy
    def log_count(self) -> Array:
        return np.log(self.as_in_an_article(self.times))

    @lazy
    def position(self) -> Array:
        """Tokens of the body before the first occurrence; below 0 if only the title has it."""
        return (self.variants.first[self.rows] - self.body).astype(np.float32)

    # The words of the candidate. "By part" means for each word of each row, end to end.

    @lazy
    def part_bounds(self) -> Array:
        """(rows + 1,)"""
        return bounds_of(self.size)

    @lazy
    def _part_rows(self) -> Array:
        return np.arange(len(self.rows)).repeat(self.size)

    @lazy
    def _part_tokens(self) -> Array:
        return np.arange(len(self._part_rows)) + (self.token - self.part_bounds[:-1])[self._part_rows]

    @lazy
    def words(self) -> Array:
        """By part: its row in `batch.words`. A stop word counts as the last word."""
        tokens, token_words = self._part_tokens, self.batch.token_words
        words = token_words[tokens]
        if len(stops := where_true(~IS_CONTENT[self.batch.tokens["kind"][tokens]])):
            words[stops] = token_words[self.last[self._part_rows[stops]]]
        return words

    def of_words(self, column: str) -> Array:
        """By part."""
        return self.batch.words[column][self.words]

    @lazy
    def word_counts(self) -> Array:
        """By part."""
        return self.of_words("count").astype(np.float32)

    @lazy
    def word_rarities(self) -> Array:
        """By part."""
        return self.of_words("rarity").astype(np.float32)

    def over_words(self, extreme: np.ufunc, by_part: Array) -> Array:
        """Most rows have one word or two, so `at` is quicker than `reduceat`."""
        result = by_part[self.part_bounds[:-1]]
        extreme.at(result, self._part_rows, by_part)
        return result

    def mean_of_words(self, by_part: Array) -> Array:
        return np.bincount(self._part_rows, by_part) / self.size

    def of_word_at(self, tokens: Array, column: str) -> Array:
        return self.batch.words[column][self.batch.token_words[tokens]]

    @lazy
    def characters(self) -> Array:
        starts, lengths = self.batch.tokens["start"], self.batch.tokens["length"]
        return (starts[self.last] - starts[self.token] + lengths[self.last]).astype(np.float32)

    @lazy
    def breaks_inside(self) -> Array:
        """The position in BREAKING, from 1, of its worst inner word; or 0."""
        breaks, kinds = np.zeros(len(self.rows), np.uint8), self.batch.tokens["kind"]
        at = where_true((self.size > 2) > self.is_quoted_span)
        breaks[at] = np.maximum(
            _BREAKS.take(kinds[1:][self.token[at]]), _BREAKS.take(kinds[self.last[at] - 1])
        )
        return breaks

    @lazy
    def edges(self) -> Array:
        """Its cell in a table of (is a phrase, first kind, last kind)."""
        return ((self.size > 1) * len(KINDS) + self.first_kind) * len(KINDS) + self.last_kind

    @lazy
    def is_chinese(self) -> Array:
        return np.maximum(self.first_kind, self.last_kind) >= Kind.ZH_NOUN

    @lazy
    def rarest(self) -> Array:
        """The general rarity of its rarest word."""
        return self.over_words(np.maximum, self.word_rarities)

    # The corpus

    @lazy
    def documents(self) -> Array:
        return self.spread(self.frequencies.documents.astype(float))

    @lazy
    def idf(self) -> Array:
        # A phrase is rarer in general language than its rarest word.
        general = np.minimum(self.rarest + 2.0 * (self.size - 1), 10)
        return blended_idf(self.documents, self.df, general)

    @lazy
    def log_tfidf(self) -> Array:
        return np.log((1 + self.log_count) * self.idf.astype(np.float32))

    @lazy
    def trust(self) -> Array:
        return self.spread(trust_in(np.maximum(self.frequencies.documents - 1, 0)).astype(np.float32))

    @lazy
    def corpus_share(self) -> Array:
        """The share of the other documents that have the term."""
        return np.maximum(self.df - 1.0, 0) / self.spread(np.maximum(self.frequencies.documents - 1.0, 1))

    @lazy
    def word_weights(self) -> Array:
        """By part: its tf x idf."""
        df = self.frequencies.word_df[self.words]
        idf = blended_idf(self.documents[self._part_rows], df, self.word_rarities + 1e-3)
        return (1 + np.log(self.word_counts)) * idf

    # The occurrences. A fact is one of occurrences.FACTS.

    @lazy
    def occurrences(self) -> Occurrences:
        return self.variants.occurrences.of(self.rows)

    def count_of(self, fact: str) -> Array:
        """As `sum`, for a fact that is wanted before the shortlist and without the others."""
        return self.variants.occurrences.count(fact)[self.rows]

    @lazy
    def sums(self) -> Array:
        """(FACTS, rows)"""
        return self.occurrences.counts(self.count.max(initial=0))

    @lazy
    def shares(self) -> Array:
        """(FACTS, rows)"""
        return self.sums / self.times

    def sum(self, fact: str) -> Array:
        """Of how many occurrences it holds."""
        return self.sums[FACTS[fact]]

    def share(self, fact: str) -> Array:
        return self.shares[FACTS[fact]]

    @lazy
    def in_title(self) -> Array:
        return self.count_of("in_title").astype(bool)

    @lazy
    def stuck(self) -> Array:
        """(left and right, rows): the share of its repeats that have one and the same word on that side."""
        return (self.occurrences.stuck().astype(np.float32) - 1) / np.maximum(self.times - 1, 1)

    # The other candidates of the shortlist

    @lazy
    def prior(self) -> Array:
        """The log score that put it on the shortlist."""
        return np.zeros(len(self.rows), np.float32)

    @lazy
    def relative_prior(self) -> Array:
        return self.prior - self.highest(self.prior)

    @lazy
    def containment(self) -> Containment:
        points, breaks = self.batch.spelt(self._part_tokens)
        keys = self.batch.candidates["key"][self.rows]
        return Containment(self.document, keys, points, breaks[self.part_bounds], breaks)

    def best_of_wholes(self, values: Array, initial: float = 0) -> Array:
        return highest_by(self.containment.part, values[self.containment.whole], len(self.rows), initial)

    def best_of_parts(self, values: Array, initial: float = 0) -> Array:
        return highest_by(self.containment.whole, values[self.containment.part], len(self.rows), initial)

    def sum_over_wholes(self, by_pair: Array | None = None) -> Array:
        return np.bincount(self.containment.part, by_pair, len(self.rows))
