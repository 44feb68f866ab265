"""Candidate keywords: every short run of kept tokens, and every named span.

They take several times the room of the tokens, so they are never stored, and are worked out when needed.
"""

from typing import NamedTuple

import numpy as np

from tfidf_cli.analysis.grouping import SMALLEST_STEP, Groups, in_document
from tfidf_cli.analysis.tables import DocumentTable, Mark, TokenTable, WordTable, has_span, unpacked_spans
from tfidf_cli.analysis.tokenizing.drop_reasons import DropReason
from tfidf_cli.arrays import (
    Booleans,
    Indices,
    Integers,
    Keys,
    before,
    bounds_of,
    distinct,
    frequency_of,
    highest_by,
    where_true,
)
from tfidf_cli.lexicon.keys import keys_of_phrases
from tfidf_cli.lexicon.word_classes import ENDS_THE_WORD_BEFORE, ClassSet

NEVER_ALONE = ClassSet("zh_verb_character zh_other_character zh_prefix zh_suffix")
# These say how well a token would show its word in a list of keywords.
_MERIT_IF_KEPT, _MERIT_IF_USUAL_SPELLING, _MERIT_IF_IN_A_SENTENCE = 32, 16, 8
# In a document of more words than this, rare phrases could never be keywords, but would take most of the
# memory.
VAST_WORDS, _FEWEST_USES_IF_VAST = 1_000_000, 5


class PhraseOccurrences(NamedTuple):
    """Each array has one value for each occurrence of a phrase."""

    firsts: Indices
    lasts: Indices
    keys: Keys


class _Senses(NamedTuple):
    """The words of a batch, each in its main sense, and then any other senses that they have."""

    word: Indices  # These two have one value for each sense.
    number: Integers
    of_token: Indices

    @classmethod
    def of(cls, tokens: TokenTable, words: WordTable, token_words: Indices) -> "_Senses":
        if not len(others := where_true(tokens.sense != 0)):
            return cls(np.arange(len(words)), np.zeros(len(words), np.uint8), token_words)
        of_token = token_words.copy()
        examples, numbers = distinct(token_words[others] * 256 + tokens.sense[others])
        of_token[others], examples = len(words) + numbers, others[examples]
        return cls(
            np.concatenate((np.arange(len(words)), token_words[examples])),
            np.concatenate((np.zeros(len(words), np.uint8), tokens.sense[examples])),
            of_token,
        )


class Candidates:
    """The candidates of a batch, by document and then by key.

    Spellings that differ only in spaces are one candidate, as real-time and real time are, or 数据库 and
    数据 库. A word that has several senses, such as AIDS and aid, gives several candidates with one key.
    """

    # Each of these has one value for each candidate.
    document: Indices
    key: Keys
    count: Integers
    word: Indices  # This is its row in `Batch.words`, or -1 for a phrase.
    first_token: Indices  # It is shown as the run of `size` tokens from this one to `last_token`.
    last_token: Indices
    size: Integers
    # It first occurs at this token of its document. The body is looked at before the title.
    earliest: Indices

    # Each of these has one value for each occurrence of a candidate: its row, first token and last token.
    occurrence_rows: Indices
    occurrence_firsts: Indices
    occurrence_lasts: Indices

    bounds: Indices  # Each document's candidates start here.
    of_token: Indices  # This has the candidate that each token would be by itself, or -1.

    def __init__(
        self, documents: DocumentTable, tokens: TokenTable, words: WordTable, token_words: Indices
    ) -> None:
        senses = _Senses.of(tokens, words, token_words)
        singles = _standing_alone(tokens, senses.of_token, len(senses.word))
        single_words = senses.word[singles]
        phrases = _phrase_occurrences(documents, tokens, words, token_words)
        # A word's occurrences are grouped already, so it takes part in the grouping only once.
        keys = np.concatenate((words.key[single_words], phrases.keys))
        owners = np.concatenate((words.document[single_words], tokens.document[phrases.firsts]))
        distinctions = np.zeros(len(keys), np.uint64)
        distinctions[: len(singles)] = senses.number[singles]
        groups = Groups(owners, keys + distinctions * SMALLEST_STEP, len(documents))
        self.document, self.bounds, self.key = groups.document, groups.bounds, keys[groups.earliest]
        word_rows, phrase_rows = groups.of_member[: len(singles)], groups.of_member[len(singles) :]
        of_sense = np.full(len(senses.word) + 1, -1)  # Punctuation has the sense -1, which is the last here.
        of_sense[singles] = word_rows
        self.of_token = of_sense[senses.of_token]
        self.word = np.full(len(groups), -1)
        self.word[word_rows] = single_words

        # A word's count includes its uses as a verb.
        is_kept = tokens.drop_reason == DropReason.KEPT
        counted = where_true(
            is_kept | (tokens.drop_reason == DropReason.PART_OF_SPEECH) | has_span(tokens.spans, size=1)
        )
        rows = self.of_token[counted]
        counted, rows = counted[rows >= 0], rows[rows >= 0]
        self.occurrence_rows = np.concatenate((rows, phrase_rows))
        self.occurrence_firsts = np.concatenate((counted, phrases.firsts))
        self.occurrence_lasts = np.concatenate((counted, phrases.lasts))
        self.count = np.bincount(self.occurrence_rows)

        shown = self._best_occurrences(tokens, is_kept)
        self.first_token, self.last_token = self.occurrence_firsts[shown], self.occurrence_lasts[shown]
        self.size = self.last_token - self.first_token + 1
        in_title = tokens.has(Mark.IN_TITLE)[self.occurrence_firsts] & documents.is_title_last.any()
        self.earliest = self._lowest(self.occurrence_firsts, ~in_title) - tokens.bounds[self.document]

    def __len__(self) -> int:
        return len(self.document)

    def _best_occurrences(self, tokens: TokenTable, is_kept: Booleans) -> Indices:
        """Each candidate's first occurrence among those whose tokens have the highest mean merit."""
        merit = is_kept * np.uint8(_MERIT_IF_KEPT)
        merit += tokens.has(Mark.USUAL_SPELLING) * np.uint8(_MERIT_IF_USUAL_SPELLING)
        merit += ~tokens.has(Mark.IN_TITLE | Mark.IN_HEADING) * np.uint8(_MERIT_IF_IN_A_SENTENCE)
        sums, firsts, lasts = bounds_of(merit), self.occurrence_firsts, self.occurrence_lasts
        # These arrays are the largest of a long document, so they are changed in place.
        means = sums[1:][lasts]
        means -= sums[firsts]
        del sums
        means //= lasts - firsts + 1
        return self._lowest(np.arange(len(firsts)), means)

    def _lowest(self, values: Indices, merits: Integers | Booleans) -> Indices:
        """Each candidate's lowest value, among its occurrences of the highest merit."""
        # One number orders the occurrences by merit and then by value, and the value can be had back from it.
        step = 1 << 40
        return -highest_by(self.occurrence_rows, merits * step - values, len(self), -step) % step


def distinct_phrases(
    documents: DocumentTable, tokens: TokenTable, words: WordTable, token_words: Indices
) -> tuple[Indices, Keys]:
    """The document and key of each phrase among the candidates, at a fraction of the cost of `Candidates`."""
    single_words = _standing_alone(tokens, token_words, len(words))
    phrases = _phrase_occurrences(documents, tokens, words, token_words)
    # A phrase that its document also writes as one word counts as that word.
    owners = np.concatenate((words.document[single_words], tokens.document[phrases.firsts]))
    keys = np.concatenate((words.key[single_words], phrases.keys))
    earliest, _ = distinct(in_document(owners, keys))
    earliest = earliest[earliest >= len(single_words)]
    return owners[earliest], keys[earliest]


def _standing_alone(tokens: TokenTable, token_words: Indices, word_count: int) -> Indices:
    """The words, or senses, that may be a keyword by themselves. `token_words` has each token's."""
    may_stand_alone = (tokens.drop_reason == DropReason.KEPT) & ~NEVER_ALONE.has(tokens.word_class)
    is_candidate = np.zeros(word_count, bool)
    is_a_span_alone = has_span(tokens.spans, size=1)  # A title of one word is one, for example.
    is_candidate[token_words.compress(may_stand_alone | is_a_span_alone)] = True
    return where_true(is_candidate)


def _phrase_occurrences(
    documents: DocumentTable, tokens: TokenTable, words: WordTable, token_words: Indices
) -> PhraseOccurrences:
    word_keys, shifts = words.keys_and_shifts()
    joins_next, max_words = tokens.has(Mark.JOINS_NEXT), int(documents.max_words.max(initial=1))
    ends_a_word = ENDS_THE_WORD_BEFORE.has(tokens.word_class) & before(joins_next)

    # Each round makes the runs one token longer, where they may go on.
    firsts = lasts = where_true(joins_next & ~ends_a_word)
    keys = word_keys[token_words[firsts]]
    vast = where_true(documents.length > VAST_WORDS)
    found = [(firsts[:0], lasts[:0], keys[:0])]
    for _ in range(max_words - 1):
        going_on = where_true(joins_next[lasts])
        firsts, lasts = firsts[going_on], lasts[going_on] + 1
        following = token_words[lasts]
        keys = keys[going_on] * shifts[following] + word_keys[following]
        if len(vast):
            kept = _repeated_where_vast(tokens.bounds, vast, firsts, keys)
            firsts, lasts, keys = firsts[kept], lasts[kept], keys[kept]
        found.append((firsts, lasts, keys))

    # A named span is added unless it is one of those runs.
    if tokens.spans.any():
        firsts, sizes = unpacked_spans(tokens.spans)
        breaks = where_true(~joins_next)
        is_broken = breaks[breaks.searchsorted(firsts)] < firsts + sizes - 1
        is_new = (sizes > max_words) | is_broken | ends_a_word[firsts]
        firsts, sizes = firsts[is_new], sizes[is_new]
        found.append(
            (firsts, firsts + sizes - 1, keys_of_phrases(word_keys, shifts, token_words, firsts, sizes))
        )
    return PhraseOccurrences(*map(np.concatenate, zip(*found, strict=True)))


def _repeated_where_vast(bounds: Indices, vast: Indices, firsts: Indices, keys: Keys) -> Booleans:
    """Which runs to keep. `vast` lists the documents in which a run must be repeated."""
    kept = np.ones(len(firsts), bool)
    for document in vast.tolist():
        own = slice(*firsts.searchsorted(bounds[document : document + 2]))
        kept[own] = frequency_of(keys[own]) >= _FEWEST_USES_IF_VAST
    return kept
