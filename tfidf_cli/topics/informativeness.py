"""How much a document says for its length."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from tfidf_cli.analysis.batch import Batch
from tfidf_cli.arrays import Array
from tfidf_cli.engine.collection import Collection
from tfidf_cli.fields.labels import kept_fields
from tfidf_cli.statistics.formulas import blended_idf
from tfidf_cli.statistics.frequencies import Frequencies

_HIGHEST_RARITY = 10  # of a word that general language does not have
_FORGOTTEN_AFTER = 100  # words; a repeat this far on counts 1 - 1/e
_EXTRA_WORDS = 5  # added to each length, so that one rare word is not a perfect document


@dataclass(slots=True)
class Informativeness:
    id: str
    score: float  # from 0 to 1
    words: int
    fields: dict[str, Any] = field(repr=False)


def informativeness(documents: Collection) -> Iterator[Informativeness]:
    """Each document's score, in input order."""
    task = partial(_of_batch, documents.settings.reading.keep_fields)
    return chain.from_iterable(documents.stream(task, phrases=False))


def _of_batch(keep: Sequence[str], batch: Batch, frequencies: Frequencies) -> list[Informativeness]:
    scores, lengths = density(batch, frequencies).tolist(), batch.documents.length.tolist()
    return list(map(Informativeness, batch.ids, scores, lengths, kept_fields(batch, keep)))


def density(batch: Batch, frequencies: Frequencies) -> Array:
    """(documents,): the mean over a document's words of relative idf squared, times novelty."""
    words = batch.words
    total = frequencies.documents[words.document]
    idf = blended_idf(total, np.maximum(frequencies.word_df, 1), general_rarity(batch))
    # Squared, as in a vector's length: a string of stock phrases is dense in middling words.
    weights = np.minimum(idf / blended_idf(total, np.ones(1), np.full(1, _HIGHEST_RARITY)), 1) ** 2
    stream = batch.token_words[batch.token_words >= 0]
    said = (weights * words.is_content)[stream] * _novelty(stream)
    return np.bincount(words.document[stream], said, len(batch)) / (batch.documents.length + _EXTRA_WORDS)


def general_rarity(batch: Batch) -> Array:
    """For each row of `Batch.words`. The presets record none, so all their words count as rare."""
    rarity = batch.words.rarity.astype(float)
    return np.where(rarity > 0, rarity, _HIGHEST_RARITY)


def _novelty(stream: Array) -> Array:
    """For each word of a text, 1 at its first use, less the sooner it recurs, and 0 in a repeated passage.

    `stream` holds rows of `Batch.words`, so no number in it occurs in two documents.
    """
    novelty = np.ones(len(stream))
    later, earlier = _repeats(stream)
    novelty[later] = -np.expm1((earlier - later) / _FORGOTTEN_AFTER)
    pairs = np.unique(stream[:-1].astype(np.int64) * len(stream) + stream[1:], return_inverse=True)[1]
    repeated = _repeats(pairs[:-1] * len(stream) + stream[2:])[0]  # where three words recur in order
    novelty[repeated[:, None] + np.arange(3)] = 0
    return novelty


def _repeats(values: Array) -> tuple[Array, Array]:
    """The places of values that have occurred before, and where each last did."""
    order = np.argsort(values, kind="stable")
    again = np.flatnonzero(values[order[1:]] == values[order[:-1]])
    return order[again + 1], order[again]
