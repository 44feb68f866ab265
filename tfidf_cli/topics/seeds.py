"""Finds which documents have the words that a user gave for each topic."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from tfidf_cli.analysis.analyzer import analyzer_for
from tfidf_cli.analysis.batch import Batch
from tfidf_cli.analysis.mentions import KeyFinder
from tfidf_cli.arrays import Indices, Integers, sizes_of
from tfidf_cli.documents import Document
from tfidf_cli.engine.collection import Collection
from tfidf_cli.lexicon.keys import keys_of
from tfidf_cli.readers.text.characters import one_line
from tfidf_cli.vectors.matrix import Matrix


def mention_counts(documents: Collection, finder: KeyFinder) -> Matrix:
    """A sparse matrix of how often each document mentions each of the finder's keys."""
    from scipy import sparse

    parts = [
        sparse.csr_matrix((counts, (rows, places)), (size, len(finder.keys)), np.int32)
        for size, rows, places, counts in documents.each(partial(_mentions, finder))
    ]
    return sparse.vstack(parts, "csr")


def _mentions(finder: KeyFinder, batch: Batch) -> tuple[int, Indices, Indices, Integers]:
    return len(batch), *finder.counts(batch)


def word_counts(documents: Collection, words: Sequence[str], languages: Sequence[int]) -> Matrix:
    """As `mention_counts`, for words as a person types them. Each is read in each of these languages."""
    from scipy import sparse

    analyzer = analyzer_for(documents.settings.analysis)
    texts = [Document("", one_line(word)) for word in words]
    forms: list[str] = []
    for language in languages:
        batch = analyzer.analyze(texts, [language] * len(words))
        forms += batch.normal_forms_of_runs(batch.tokens.bounds[:-1], sizes_of(batch.tokens.bounds))
    keys = keys_of(forms)
    finder = KeyFinder(dict(zip(keys.tolist(), forms, strict=True)))
    cells = finder.keys.searchsorted(keys), np.tile(np.arange(len(words)), len(languages))
    word_of_key = sparse.csr_matrix((np.ones(len(keys)), cells), (len(finder.keys), len(words))).sign()
    return (mention_counts(documents, finder) @ word_of_key).tocsr()
