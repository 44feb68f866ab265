"""The sentences that say most about a document in the fewest words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from tfidf_cli.analysis.batch import Batch
from tfidf_cli.analysis.sentences import sentence_spans
from tfidf_cli.analysis.tokenizing.drop_reasons import DropReason
from tfidf_cli.arrays import Floats, Indices, highest_by, ranges
from tfidf_cli.engine.collection import Collection
from tfidf_cli.fields.labels import kept_fields
from tfidf_cli.keyphrases.extraction import BestCandidates
from tfidf_cli.keyphrases.ranking import Ranking
from tfidf_cli.statistics.frequencies import Frequencies

_KEYWORDS = 30  # The words of this many keywords give a sentence its worth.
_FEWEST_WORDS = 12  # A shorter sentence is scored as if it were this long.
_WORTH_ONCE_SAID = 0.25  # This much of a word's worth is left once a chosen sentence has it.
_NEAR_COPY_SHARE = 0.8  # A sentence is passed over if a chosen one has more than this share of its words.
_WORTH_OF_A_FRAGMENT = 0.2  # This applies to headings, captions and lines of code.


@dataclass(slots=True)
class Summary:
    id: str
    sentences: list[str]
    fields: dict[str, Any] = field(repr=False)


def summarise(documents: Collection, ranking: Ranking, k: int) -> Iterator[Summary]:
    task = partial(_summaries_in, ranking, documents.settings.reading.keep_fields, k)
    return chain.from_iterable(documents.stream(task))


def _summaries_in(
    ranking: Ranking, keep_fields: Sequence[str], k: int, batch: Batch, frequencies: Frequencies
) -> list[Summary]:
    worth = _worth_of_words(batch, BestCandidates(batch, frequencies, ranking, _KEYWORDS))
    summaries = (_best_sentences(batch, document, worth, k) for document in range(len(batch)))
    return list(map(Summary, batch.ids, summaries, kept_fields(batch, keep_fields)))


def _worth_of_words(batch: Batch, best: BestCandidates) -> Floats:
    """For each row of `batch.words`, the worth of the best keyword that it is in."""
    sizes = batch.candidates.size[best.rows]
    tokens = ranges(batch.candidates.first_token[best.rows], sizes)
    is_kept = batch.tokens.drop_reason[tokens] == DropReason.KEPT
    return highest_by(
        batch.token_words[tokens[is_kept]], np.sqrt(best.strengths()).repeat(sizes)[is_kept], len(batch.words)
    )


def _best_sentences(batch: Batch, document: int, worth: Floats, k: int) -> list[str]:
    text, title_length = batch.texts[document], int(batch.documents.title_length[document])
    spans = sentence_spans(text)
    spans = [span for span in spans if span[0] >= title_length] or spans
    tokens = slice(*batch.tokens.bounds[document : document + 2])
    words, starts = batch.tokens.word[tokens], batch.tokens.start[tokens]
    edges = np.searchsorted(starts[words >= 0], np.array(spans).reshape(-1, 2))
    sentences = [text[start:end] for start, end in spans]
    own_worth = worth[slice(*batch.words.bounds[document : document + 2])].copy()
    return [sentences[place] for place in sorted(_choose(sentences, words[words >= 0], edges, own_worth, k))]


def _choose(sentences: list[str], words: Indices, edges: Indices, worth: Floats, k: int) -> list[int]:
    """Picks sentences one at a time, each time the one that says most of what has not been said yet.

    `words` has the document's running words, as positions in `worth`. Each row of `edges` says where a
    sentence starts and ends among them.
    """
    sizes = edges[:, 1] - edges[:, 0]
    # These two have one value for each distinct word of each sentence.
    pairs = np.unique(np.arange(len(sizes)).repeat(sizes) * len(worth) + words[ranges(edges[:, 0], sizes)])
    sentence, word = np.divmod(pairs, max(len(worth), 1))
    distinct_words = np.bincount(sentence, minlength=len(sizes))

    # Whole sentences are preferred, and among those the early and the short.
    is_whole = np.array([text.rstrip("\"'”’」』）)")[-1:] in ".!?。！？…" for text in sentences], bool)
    prior = np.where(is_whole, 1, _WORTH_OF_A_FRAGMENT) * (
        1 + 1 / np.sqrt(1 + np.cumsum(is_whole) - is_whole)
    )
    prior /= np.maximum(sizes, _FEWEST_WORDS)
    is_available = sizes > 0
    chosen: list[int] = []
    while len(chosen) < k and is_available.any():
        merit = np.bincount(sentence, worth[word], len(sizes)) * prior
        chosen.append(int(np.argmax(np.where(is_available, merit, -1))))
        is_said = np.zeros(len(worth), bool)
        is_said[word[sentence == chosen[-1]]] = True
        worth[is_said] *= _WORTH_ONCE_SAID
        shared_words = np.bincount(sentence, is_said[word], len(sizes))
        is_available &= shared_words <= _NEAR_COPY_SHARE * np.maximum(
            distinct_words, distinct_words[chosen[-1]]
        )
    return chosen
