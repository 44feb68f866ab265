"""What tagging knows of each document whatever its tags are: its keywords and its vector."""

import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse

from tfidf_cli.analysis.batch import Batch
from tfidf_cli.analysis.surface_forms import SurfaceForms
from tfidf_cli.analysis.tokenizing.drop_reasons import DropReason
from tfidf_cli.arrays import Array, bounds_of, find, owners
from tfidf_cli.engine.collection import Collection, Result
from tfidf_cli.keyphrases.extraction import BestCandidates, Keyword
from tfidf_cli.keyphrases.ranking import Ranking
from tfidf_cli.statistics.frequencies import Frequencies
from tfidf_cli.vectors.matrix import Matrix

# Chosen by cross-validation on tagged documents; docs/methods.md describes the model.
_KEYWORDS = 15
_TITLE_BONUS = 2  # added to a word's 1 + log(count)
_IDF_POWER = 0.6  # common words tell more about tags than about likeness
_KEYWORDS_IN_COSINE = 0.2  # the share of two documents' likeness that their keywords make up

KEYWORD = np.dtype(
    [("key", "u8"), ("rank", "u1"), ("share", "f4"), ("count", "u4"), ("in_title", "?"), ("confidence", "f4")]
)


@dataclass(frozen=True)
class _Part:
    """One batch's words and keywords, each document's end to end."""

    word_keys: Array  # distinct
    words: Matrix  # documents x word_keys
    keyword_sizes: list[int]
    keywords: Array
    terms: list[str]
    languages: Array  # each document's


class Texts:
    """The documents of a site, and then those of any other collections, scored as the site's are."""

    def __init__(self, collections: Sequence[Collection], ranking: Ranking) -> None:
        self.collections = collections
        task = partial(_part_of, ranking, collections[0].surface_forms)
        parts = [part for each in collections for part in each.map(task, collections[0].doc_freqs())]
        self.bounds = bounds_of([size for part in parts for size in part.keyword_sizes])
        self.keywords = np.concatenate([part.keywords for part in parts])  # by document, best first
        self.terms = [sys.intern(term) for part in parts for term in part.terms]
        _, self.keyword_ids, self.keyword_df = np.unique(
            self.keywords["key"], return_inverse=True, return_counts=True
        )
        self.language = int(
            np.bincount(np.concatenate([part.languages for part in parts]), minlength=1).argmax()
        )
        self.has_words = np.concatenate([part.words.getnnz(axis=1) > 0 for part in parts])
        self.has_words |= np.diff(self.bounds) > 0
        self.vectors = self._vectors(parts)  # documents x features, of length 1 or less

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def each(self, step: Callable[[Batch], Result]) -> Iterator[Result]:
        for collection in self.collections:
            yield from collection.each(step)

    def keyword_values(self, keys: Array, column: str) -> Matrix:
        """documents x keys: this column of KEYWORD, where a term is one of the document's keywords."""
        order = np.argsort(keys)
        places = find(keys[order], self.keywords["key"])
        cells = (owners(self.bounds)[places >= 0], order[places[places >= 0]])
        values = self.keywords[column][places >= 0].astype(float)
        return sparse.csr_matrix((values, cells), (len(self), len(keys)))

    def _vectors(self, parts: list[_Part]) -> Matrix:
        keys, columns = np.unique(np.concatenate([part.word_keys for part in parts]), return_inverse=True)
        df = np.bincount(columns, np.concatenate([part.words.getnnz(axis=0) for part in parts]), len(keys))
        idf = (np.log((len(self) + 1) / (df + 0.5)) ** _IDF_POWER * (df > 1)).astype(np.float32)
        shape = (len(self), len(self.keyword_df))
        keywords = sparse.csr_matrix((np.sqrt(self.keywords["share"]), self.keyword_ids, self.bounds), shape)
        blocks, first_row, first_key = [], 0, 0
        while parts:  # each is let go once it has been used
            words = parts.pop(0).words
            rows, own = words.shape[0], columns[first_key + words.indices]
            weighted = sparse.csr_matrix((words.data * idf[own], own, words.indptr), (rows, len(keys)))
            weighted.eliminate_zeros()
            halves = (
                _scaled(weighted, 1 - _KEYWORDS_IN_COSINE),
                _scaled(keywords[first_row : first_row + rows], _KEYWORDS_IN_COSINE),
            )
            blocks.append(sparse.hstack(halves, "csr"))
            first_row, first_key = first_row + rows, first_key + words.shape[1]
        return sparse.vstack(blocks, "csr")


def _scaled(matrix: Matrix, squared_length: float) -> Matrix:
    rows = owners(matrix.indptr)
    matrix.data *= np.sqrt(squared_length / np.maximum(np.bincount(rows, matrix.data**2), 1e-12))[rows]
    return matrix


def _part_of(ranking: Ranking, surface_forms: SurfaceForms, batch: Batch, frequencies: Frequencies) -> _Part:
    words, content = batch.words, batch.words.is_content.copy()
    # --vocabulary limits the tags, not the words that they are learned from.
    content[batch.token_words[batch.tokens.drop_reason == DropReason.NOT_IN_VOCABULARY]] = True
    keys, columns = np.unique(words.key[content], return_inverse=True)
    weights = 1 + np.log(words.count[content].clip(1)) + _TITLE_BONUS * (words.title_count[content] > 0)
    cells = (weights.astype(np.float32), (words.document[content], columns))

    found = BestCandidates(batch, frequencies, ranking, _KEYWORDS).keywords(surface_forms)
    keywords = []
    for title, own in zip(map(str.casefold, batch.titles), found, strict=True):
        total = sum(max(keyword.score, 0) for keyword in own) or 1
        keywords += [
            (
                each.key,
                rank,
                max(each.score, 0) / total,
                each.count,
                each.term.casefold() in title,
                _confidence(each, rank),
            )
            for rank, each in enumerate(own, 1)
        ]
    terms = [keyword.term for own in found for keyword in own]
    matrix = sparse.csr_matrix(cells, (len(batch), len(keys)))
    return _Part(
        keys, matrix, list(map(len, found)), np.array(keywords, KEYWORD), terms, batch.documents.language
    )


def _confidence(keyword: Keyword, rank: int) -> float:
    """A preset gives none, and then the rank stands in for it."""
    return rank**-0.5 if keyword.confidence is None else keyword.confidence
