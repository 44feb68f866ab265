"""The sentences that say most about a document in the fewest words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from tfidf_cli.analysis.records import Batch
from tfidf_cli.analysis.sentences import sentence_spans
from tfidf_cli.analysis.word_classes import Drop
from tfidf_cli.arrays import Array, ranges
from tfidf_cli.engine.collection import Collection
from tfidf_cli.engine.tasks import Chunk
from tfidf_cli.keyphrases.extraction import ranked
from tfidf_cli.keyphrases.scoring import Ranking
from tfidf_cli.statistics.frequencies import Frequencies

_KEYWORDS = 30  # whose words give a sentence its worth
_SHORTEST = 12  # words: a shorter sentence is scored as if it were this long
_ONCE_SAID = 0.25  # what is left of a word's worth after a chosen sentence has it
_NEAR_COPY = 0.8  # share of a sentence's words that one chosen sentence has
_FRAGMENT = 0.2  # for a heading, caption or line of code


@dataclass(slots=True)
class Summary:
    id: str
    sentences: list[str]
    fields: dict[str, Any] = field(repr=False)


def summarise(documents: Collection, ranking: Ranking, k: int) -> Iterator[Summary]:
    task = partial(_of_chunk, ranking, documents.settings.reading.keep_fields, k)
    return chain.from_iterable(documents.stream(task))


def _of_chunk(
    ranking: Ranking, keep: Sequence[str], k: int, chunk: Chunk, batch: Batch, frequencies: Frequencies
) -> list[Summary]:
    rows, scores = ranked(batch, frequencies, ranking, _KEYWORDS)
    return list(map(Summary, chunk.ids, _sentences(batch, rows, scores.values, k), chunk.kept(keep)))


def _sentences(batch: Batch, rows: Array, scores: Array, k: int) -> Iterator[list[str]]:
    """`rows` are the documents' best keywords."""
    worth = np.zeros(len(batch.words))
    sizes = batch.candidates["size"][rows].astype(int)
    inside = ranges(batch.candidate_tokens[rows], sizes)
    kept = batch.tokens["drop"][inside] == Drop.KEPT
    np.maximum.at(worth, batch.token_words[inside[kept]], np.repeat(np.sqrt(scores[rows]), sizes)[kept])
    for number, text in enumerate(batch.texts):
        tokens = slice(*batch.tokens.bounds[number : number + 2])
        words = slice(*batch.words.bounds[number : number + 2])
        title_length = int(batch.header["title_length"][number])
        spans = sentence_spans(text)
        spans = [span for span in spans if span[0] >= title_length] or spans
        local = batch.tokens["word"][tokens]
        edges = np.searchsorted(batch.tokens["start"][tokens][local >= 0], np.array(spans).reshape(-1, 2))
        sentences = [text[start:end] for start, end in spans]
        chosen = _choose(sentences, local[local >= 0], edges, worth[words].copy(), k)
        yield [sentences[place] for place in sorted(chosen)]


def _choose(sentences: list[str], words: Array, edges: Array, worth: Array, k: int) -> list[int]:
    sizes = edges[:, 1] - edges[:, 0]
    # Each sentence's distinct words, as parallel arrays.
    pairs = np.unique(
        np.repeat(np.arange(len(sizes)), sizes) * len(worth) + words[ranges(edges[:, 0], sizes)]
    )
    sentence, word = np.divmod(pairs, max(len(worth), 1))
    distinct = np.bincount(sentence, minlength=len(sizes))
    finished = np.array([text.rstrip("\"'”’」』）)")[-1:] in ".!?。！？…" for text in sentences], bool)
    prior = np.where(finished, 1, _FRAGMENT) * (1 + 1 / np.sqrt(1 + np.cumsum(finished) - finished))
    prior /= np.maximum(sizes, _SHORTEST)
    available = sizes > 0
    chosen: list[int] = []
    while len(chosen) < k and available.any():
        merit = np.bincount(sentence, worth[word], len(sizes)) * prior
        chosen.append(int(np.argmax(np.where(available, merit, -1))))
        said = np.zeros(len(worth), bool)
        said[word[sentence == chosen[-1]]] = True
        worth[said] *= _ONCE_SAID
        shared = np.bincount(sentence, said[word], len(sizes))
        available &= shared <= _NEAR_COPY * np.maximum(distinct, distinct[chosen[-1]])
    return chosen
