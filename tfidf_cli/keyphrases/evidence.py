"""What a document and its corpus say of some candidates. features.py makes measurements of it."""

from functools import cached_property

import numpy as np

from tfidf_cli.analysis import record_format
from tfidf_cli.analysis.languages import by_language
from tfidf_cli.analysis.records import Batch
from tfidf_cli.analysis.word_classes import IS_CONTENT, KINDS, Kind, among
from tfidf_cli.arrays import Array, bounds_of, highest_by, ranges, tallied, where_true
from tfidf_cli.keyphrases.containment import Containment
from tfidf_cli.keyphrases.variants import Variants
from tfidf_cli.statistics.formulas import blended_idf, trust_in
from tfidf_cli.statistics.frequencies import Frequencies

_ARTICLE = 10_000  # words
# A phrase beside one of these is still whole: "novel [routing protocol]", [路由协议]研究.
_LOOSE_ON_THE_LEFT = among(Kind.GENERIC_MODIFIER, Kind.ZH_GENERIC_VERB, Kind.ZH_GENERIC_NOUN)
_LOOSE_ON_THE_RIGHT = _LOOSE_ON_THE_LEFT | among(Kind.PARTICIPLE, Kind.ADJECTIVE)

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


def log(values: Array) -> Array:
    return np.log(values.astype(np.float32))


class Evidence:
    """Unless it says otherwise, a member has one value for each of `rows`, and is worked out on first use.

    `prior` is the log score that put each row on the shortlist.
    """

    def __init__(
        self,
        batch: Batch,
        frequencies: Frequencies,
        variants: Variants,
        rows: Array,
        prior: Array | None = None,
    ) -> None:
        self.batch, self.frequencies, self.variants, self.rows = batch, frequencies, variants, rows
        self.prior = np.zeros(len(rows), np.float32) if prior is None else prior
        table = batch.candidates
        self.document, self.token = table.document[rows], table["token"][rows]
        self.size, self.count = table["size"][rows].astype(np.intp), variants.count[rows]
        self.df = frequencies.candidate_df[rows]
        self.kinds, self.marks = batch.tokens["kind"], batch.tokens["marks"]  # by token
        self.first_kind, self.last_kind = self.kinds[self.token], self.kinds[self.token + self.size - 1]
        self.is_span = batch.tokens["spans"][self.token] >> (self.size - 1) & 1 > 0
        self._titles = spans = where_true(self.is_span)
        if len(spans):  # a title or a quoted term is a name, whatever its words are
            left, right = self.kinds[self.token[spans] - 1], self.kinds[self.token[spans] + self.size[spans]]
            self._titles = spans[(left == Kind.OPENING) & (right == Kind.CLOSING)]
            names = by_language("name")[batch.header["language"][self.document[self._titles]]]
            self.first_kind[self._titles] = self.last_kind[self._titles] = names
        self.bounds = self.document.searchsorted(np.arange(len(batch) + 1))

    def __len__(self) -> int:
        return len(self.rows)

    # Documents

    def highest(self, values: Array) -> Array:
        """The highest value in each row's document."""
        starts, sizes = self._runs
        return np.maximum.reduceat(values, starts).repeat(sizes)

    @cached_property
    def _runs(self) -> tuple[Array, Array]:
        """Where each document that has rows starts, and how many it has."""
        sizes = self.bounds[1:] - self.bounds[:-1]
        return self.bounds[:-1][sizes > 0], sizes[sizes > 0]

    def total(self, values: Array) -> Array:
        return np.bincount(self.document, values)[self.document]

    @cached_property
    def length(self) -> Array:
        return self.batch.header["length"].astype(np.float32)[self.document]

    @cached_property
    def body(self) -> Array:
        """The number of tokens of the title."""
        return self.batch.header["body"].astype(np.intp)[self.document]

    @cached_property
    def body_size(self) -> Array:
        return np.maximum(np.diff(self.batch.tokens.bounds)[self.document] - self.body, 1).astype(np.float32)

    def as_in_an_article(self, counts: Array) -> Array:
        """Scales counts or places to an article's length, since in a book every term is repeated."""
        return 1 + (counts.astype(np.float32) - 1) * (_ARTICLE / np.maximum(self.length, _ARTICLE))

    @cached_property
    def log_count(self) -> Array:
        return np.log(self.as_in_an_article(self.count))

    @cached_property
    def position(self) -> Array:
        """Tokens of the body before the first occurrence; below 0 if only the title has it."""
        return (self.variants.first[self.rows] - self.body).astype(np.float32)

    # The words of the candidate

    @cached_property
    def content_words(self) -> tuple[Array, Array]:
        """The rows' words end to end, and where each row starts. A stop word counts as the last word."""
        tokens = ranges(self.token, self.size)
        tokens = np.where(
            IS_CONTENT[self.kinds[tokens]], tokens, np.repeat(self.token + self.size - 1, self.size)
        )
        return self.batch.token_words[tokens], bounds_of(self.size)[:-1]

    @cached_property
    def _by_place(self) -> tuple[Array, list[tuple[Array, Array]]]:
        """Every row's first word; and for each later place, the rows that reach it and their words."""
        (words, starts), rows = self.content_words, where_true(self.size > 1)
        later: list[tuple[Array, Array]] = []
        while len(rows):
            later.append((rows, words[starts[rows] + len(later) + 1]))
            rows = rows[self.size[rows] > len(later) + 1]
        return words[starts], later

    def over_words(self, reduction: np.ufunc, by_word: Array) -> Array:
        """Most rows have one word or two, so going place by place is quicker than `reduceat`."""
        by_word, (first, later) = by_word.astype(np.float32), self._by_place
        result = by_word[first]
        for rows, words in later:
            result[rows] = reduction(result[rows], by_word[words])
        return result

    def mean_of_words(self, by_word: Array) -> Array:
        return self.over_words(np.add, by_word) / self.size

    def of_last_word(self, by_word: Array) -> Array:
        return by_word[self.batch.token_words[self.token + self.size - 1]].astype(np.float32)

    def of_first_word(self, by_word: Array) -> Array:
        return by_word[self.batch.token_words[self.token]].astype(np.float32)

    @cached_property
    def characters(self) -> Array:
        starts, ends = self.batch.spans(self.token, self.size)
        return (ends - starts).astype(np.float32)

    @cached_property
    def breaks_inside(self) -> Array:
        """The position in BREAKING, from 1, of its worst inner word; or 0."""
        second, last_but_one = (
            _BREAKS[self.kinds[self.token + 1]],
            _BREAKS[self.kinds[self.token + self.size - 2]],
        )
        breaks = np.maximum(second, last_but_one) * (self.size > 2)
        breaks[self._titles] = 0
        return breaks

    @cached_property
    def is_chinese(self) -> Array:
        return (self.first_kind >= Kind.ZH_NOUN) | (self.last_kind >= Kind.ZH_NOUN)

    @cached_property
    def rarest(self) -> Array:
        """The general rarity of its rarest word."""
        return self.over_words(np.maximum, self.batch.words["rarity"])

    # The corpus

    @cached_property
    def documents(self) -> Array:
        return self.frequencies.documents[self.document]

    @cached_property
    def idf(self) -> Array:
        # A phrase is rarer in general language than its rarest word.
        general = np.minimum(self.rarest + np.float32(2) * (self.size - 1), 10)
        return blended_idf(self.documents, self.df, general)

    @cached_property
    def log_tfidf(self) -> Array:
        return np.log((1 + self.log_count) * self.idf.astype(np.float32))

    @cached_property
    def trust(self) -> Array:
        return trust_in(np.maximum(self.documents - 1, 0)).astype(np.float32)

    @cached_property
    def corpus_share(self) -> Array:
        """The share of the other documents that have the term."""
        return np.maximum(self.df - 1, 0).astype(np.float32) / np.maximum(self.documents - 1, 1)

    @cached_property
    def word_weights(self) -> Array:
        """By word: its tf x idf."""
        words = self.batch.words
        idf = blended_idf(
            self.frequencies.documents[words.document],
            self.frequencies.word_df,
            words["rarity"].astype(np.float32) + 1e-3,
        )
        return (1 + log(words["count"])) * idf

    # The occurrences

    @cached_property
    def occurrences(self) -> tuple[Array, Array, Array]:
        """By occurrence: its position in `rows`, its first token and its last."""
        places, firsts, sizes = self.variants.occurrences(self.rows)
        return places, firsts, firsts + sizes - 1

    def sum(self, by_occurrence: Array) -> Array:
        return np.bincount(self.occurrences[0], by_occurrence, len(self.rows)).astype(np.float32)

    def share(self, by_occurrence: Array) -> Array:
        return self.sum(by_occurrence) / self.count

    @cached_property
    def _marks(self) -> Array:
        return self.marks[self.occurrences[1]]

    def marked(self, mark: int) -> Array:
        """How many occurrences start with a token that has the mark."""
        return self.sum(self._marks & mark > 0)

    @cached_property
    def in_title(self) -> Array:
        return self.marked(record_format.IN_TITLE) > 0

    @cached_property
    def left(self) -> Array:
        """By occurrence: the kind of the token before it."""
        return self.kinds[self.occurrences[1] - 1]

    @cached_property
    def right(self) -> Array:
        return self.kinds[self.occurrences[2] + 1]

    @cached_property
    def starts(self) -> Array:
        """By occurrence: whether a phrase naturally starts there."""
        return (self.marks[self.occurrences[1] - 1] & record_format.JOINS == 0) | _LOOSE_ON_THE_LEFT[
            self.left
        ]

    @cached_property
    def ends(self) -> Array:
        return (self.marks[self.occurrences[2]] & record_format.JOINS == 0) | _LOOSE_ON_THE_RIGHT[self.right]

    def tally(self, by_occurrence: Array, where: Array | slice = slice(None)) -> tuple[Array, Array]:
        """For each distinct pair of a row and a value: the row, and how many occurrences have both."""
        pairs = (self.occurrences[0][where].astype(np.int64) << 32) + by_occurrence[where]
        pairs, counts = tallied(pairs)
        return pairs >> 32, counts

    def stuck(self, side: int) -> Array:
        """The share of its repeats that have one and the same content word on that side."""
        tokens = self.occurrences[1] - 1 if side < 0 else self.occurrences[2] + 1
        joined = self.marks[tokens - (side > 0)] & record_format.JOINS > 0
        most = highest_by(*self.tally(self.batch.token_words[tokens], joined), len(self), 1)
        return (most - 1).astype(np.float32) / np.maximum(self.count - 1, 1)

    @cached_property
    def relative_places(self) -> Array:
        """By occurrence: from 0 at the start of the body to 1 at its end."""
        places, firsts, _ = self.occurrences
        starts = self.batch.tokens.bounds[self.document] + self.body
        return np.maximum(firsts - starts[places], 0).astype(np.float32) / self.body_size[places]

    # The other candidates of the shortlist

    @cached_property
    def strength(self) -> Array:
        """Its prior score, as a share of its document's highest."""
        return np.exp(self.prior - self.highest(self.prior))

    @cached_property
    def containment(self) -> Containment:
        return Containment(self.batch, self.variants.names, self.rows)

    def best_of_wholes(self, values: Array, initial: float = 0) -> Array:
        return highest_by(self.containment.part, values[self.containment.whole], len(self), initial)

    def best_of_parts(self, values: Array, initial: float = 0) -> Array:
        return highest_by(self.containment.whole, values[self.containment.part], len(self), initial)

    def sum_over_wholes(self, by_pair: Array) -> Array:
        return np.bincount(self.containment.part, by_pair, len(self)).astype(np.float32)
