"""What a statistics file says of its corpus, and its words in jieba's IDF format."""

from collections.abc import Iterator
from dataclasses import dataclass
from heapq import nsmallest

import numpy as np

from tfidf_cli.index.named_statistics import NamedStatistics, Terms, commonest_spelling, df_of, spellings_of

_FEWEST_DOCUMENTS = 5  # for a suggestion
_STOP_WORD_SHARE = 0.3


@dataclass(frozen=True)
class Overview:
    documents: int
    vocabulary: int  # distinct words
    phrases: int
    phrases_pruned_below: int
    total_length: int
    average_length: float
    shortest: int
    longest: int
    parts: dict[str, int]  # documents of each content type, with --idf-by
    commonest_words: dict[str, int]  # with their df; stop words and numbers are left out
    commonest_phrases: dict[str, int]
    suggested_stopwords: list[str]


def _commonest(terms: Terms, k: int) -> dict[str, int]:
    names = nsmallest(k, terms, key=lambda name: (-df_of(terms[name]), name))
    return {commonest_spelling(name, terms[name]): df_of(terms[name]) for name in names}


def overview(statistics: NamedStatistics, k: int = 10) -> Overview:
    whole = statistics.whole()
    content = {name: whole.words[name] for name in whole.content}
    enough = max(_FEWEST_DOCUMENTS, _STOP_WORD_SHARE * whole.documents)
    return Overview(
        whole.documents,
        len(whole.words),
        len(whole.phrases),
        statistics.pruned_below,
        whole.length,
        whole.length / max(whole.documents, 1),
        whole.shortest,
        whole.longest,
        {label: part.documents for label, part in sorted(statistics.parts.items()) if statistics.idf_by},
        _commonest(content, k),
        _commonest(whole.phrases, k),
        [word for word, df in _commonest(content, 3 * k).items() if df >= enough],
    )


def word_frequencies(statistics: NamedStatistics) -> tuple[list[str], np.ndarray]:
    """Every spelling that jieba could look up, with the df of its word. Its format allows no space."""

    def pairs() -> Iterator[tuple[str, int]]:
        for name, spelt in statistics.whole().words.items():
            yield from ((word, df_of(spelt)) for word in spellings_of(name, spelt) if len(word.split()) == 1)

    df = dict(sorted(pairs()))
    return list(df), np.array(list(df.values()))
