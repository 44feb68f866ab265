"""Builds postings: for each term, the documents that have it.

A segment holds the postings of a run of documents, and is named by their contents, so it is reused for as
long as they stay the same. It is a head and some pages, each compressed, with its terms in sorted order.
"""

import hashlib
import itertools
import json
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from tfidf_cli.analysis.batch import Batch
from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.arrays import Array, bounds_of, ranges, run_starts
from tfidf_cli.search.indexing.asides import analysed_asides
from tfidf_cli.search.indexing.terms import further_terms, word_terms

WORDS_IN_SEGMENT = 375_000  # on average. Fewer make a change cheaper, and a query and the cache dearer
POSTINGS_IN_PAGE = 8_000  # a query reads one page of each segment for each of its terms


@dataclass
class Counts:
    """The terms of some documents."""

    terms: list[str]
    postings: Array  # (4, postings): document, place in `terms`, count and count in the title; by document
    languages: Array  # (documents,)

    def of(self, first: int, last: int) -> "Counts":
        start, end = np.searchsorted(self.postings[0], (first, last))
        postings = self.postings[:, start:end].copy()
        postings[0] -= first
        return Counts(self.terms, postings, self.languages[first:last])


def count_terms(settings: AnalysisSettings, batch: Batch) -> Counts:
    """The task. A document's asides count as a part of it."""
    languages, owners = batch.documents.language, np.arange(len(batch))
    with_asides, asides = analysed_asides(batch, settings)
    if with_asides:
        batch, owners = Batch([*batch.records, *asides.records]), np.append(owners, with_asides)
    words, tokens = batch.words, batch.tokens
    _keys, firsts, which = np.unique(words.key, return_index=True, return_inverse=True)
    further = further_terms(batch, settings)
    lists = [*word_terms(batch.normal_forms.take(firsts).tolist(), settings), *further.values()]
    terms, numbers = numbered(chain.from_iterable(lists))

    # One row for each word of each document, then one for each token that has further terms.
    at = np.fromiter(further, np.int64, len(further))
    owner = tokens.document[at]
    in_title = at - tokens.bounds[owner] < batch.documents.title_tokens[owner]
    own_list = np.concatenate((which, len(firsts) + np.arange(len(at))))
    documents = owners[np.concatenate((words.document, owner))].astype(np.int64)
    counts = np.concatenate((words.count, np.ones_like(at)))
    title_counts = np.concatenate((words.title_count, in_title))
    if with_asides and batch.citations[0]:
        # The asides of a passage are the headings above it, which are as much its title as its own
        # heading is.
        title_counts = np.where(
            np.concatenate((words.document, owner)) < len(languages), title_counts, counts
        )

    bounds = bounds_of(list(map(len, lists)))
    sizes = np.diff(bounds)[own_list]
    rows = np.repeat(np.arange(len(sizes)), sizes)
    pairs = documents[rows] * len(terms) + numbers[ranges(bounds[own_list], sizes)]
    order = np.argsort(pairs)
    rows, starts = rows[order], run_starts(pairs[order])
    sums = (np.add.reduceat(column[rows], starts, dtype=np.int64) for column in (counts, title_counts))
    postings = np.array([*np.divmod(pairs[order[starts]], len(terms) or 1), *sums], np.int32)
    return Counts(terms, postings, languages)


def numbered(terms: Iterable[str]) -> tuple[list[str], Array]:
    """The distinct terms in order of first appearance, and the place of each given term among them."""
    places: dict[str, int] = defaultdict(itertools.count().__next__)
    numbers = np.fromiter(map(places.__getitem__, terms), np.int32)
    return list(places), numbers


def plan(digests: Sequence[bytes], lengths: Sequence[int]) -> Iterator[tuple[str, int, int]]:
    """Each segment's name, first document and end.

    Whether a segment ends after a document depends on that document's digest, so a change moves only
    the ends near it (content-defined chunking: Muthitacharoen, Chen and Mazières 2001).
    """
    first = words = 0
    spread = WORDS_IN_SEGMENT // 3  # a small segment would cost each query as much as a large one
    for end, (digest, length) in enumerate(zip(digests, lengths, strict=True), 1):
        words += length + 1
        drawn = words > WORDS_IN_SEGMENT - spread and zlib.crc32(digest) % spread <= length
        if drawn or words > 3 * WORDS_IN_SEGMENT or end == len(digests):
            yield hashlib.sha256(b"".join(digests[first:end])).hexdigest()[:24], first, end
            first, words = end, 0


def pack_segment(parts: Sequence[Counts]) -> list[bytes]:
    """The head and the pages of the documents of `parts`."""
    vocabulary, numbers = numbered(chain.from_iterable(part.terms for part in parts))
    in_order = sorted(range(len(vocabulary)), key=vocabulary.__getitem__)
    vocabulary, numbers = [vocabulary[number] for number in in_order], np.argsort(in_order)[numbers]
    document, term, count, title_count = np.concatenate([part.postings for part in parts], axis=1)
    sizes = [part.postings.shape[1] for part in parts]
    document_bounds = bounds_of([len(part.languages) for part in parts])
    document = document + np.repeat(document_bounds[:-1], sizes)
    term = numbers[term + np.repeat(bounds_of([len(part.terms) for part in parts])[:-1], sizes)]
    lengths = [np.bincount(document, column, document_bounds[-1]) for column in (count, title_count)]

    order = np.argsort(term * document_bounds[-1] + document)
    document, term, count, title_count = document[order], term[order], count[order], title_count[order]
    starts = run_starts(term)
    terms = [vocabulary[number] for number in term[starts].tolist()]
    gaps = np.diff(document, prepend=0)
    gaps[starts] = document[starts]
    bounds = np.append(starts, len(term))
    # To read a term costs about as much as to read eight postings.
    cuts = run_starts((starts + 8 * np.arange(len(starts))) // POSTINGS_IN_PAGE).tolist()
    pages = [
        _packed(
            terms[first:last],
            np.diff(bounds[first : last + 1]),
            *(column[bounds[first] : bounds[last]] for column in (gaps, count, title_count)),
        )
        for first, last in pairwise([*cuts, len(terms)])
    ]
    languages = np.unique(np.concatenate([part.languages for part in parts]))
    return [_packed([terms[first] for first in cuts], *lengths, languages), *pages]


class Head(NamedTuple):
    first_terms: list[str]  # of each page
    lengths: Array  # of each document, in terms
    title_lengths: Array
    languages: Array  # that occur


@dataclass(eq=False)
class Page:
    terms: list[str]
    bounds: memoryview  # (terms + 1,): where each term's postings start
    postings: Array  # (3, postings): document, count and count in the title


def unpack_head(data: bytes) -> Head:
    terms, columns = _unpacked(data)
    return Head(terms, *columns)


def unpack_page(data: bytes, first_document: int) -> Page:
    terms, (df, gaps, count, title_count) = _unpacked(data)
    bounds = bounds_of(df)
    document = np.cumsum(gaps, dtype=np.int64)
    document += first_document - np.repeat((document - gaps)[bounds[:-1]], df)
    return Page(terms, bounds.data, np.array([document, count, title_count], np.int32))


def _packed(terms: list[str], *columns: Array) -> bytes:
    """A column's low bytes lie together, then its next bytes, and so on, which compresses far better."""
    narrow = [c.astype(np.min_scalar_type(int(c.max(initial=0))).newbyteorder("<")) for c in columns]
    listing = json.dumps(
        [terms, [(len(c), c.itemsize) for c in narrow]], ensure_ascii=False, separators=(",", ":")
    )
    numbers = zlib.compressobj(strategy=zlib.Z_RLE)
    planes = (plane.tobytes() for c in narrow for plane in c.view(np.uint8).reshape(-1, c.itemsize).T)
    # Each plane ends a block, so that it gets a Huffman code of its own.
    blocks = [numbers.compress(plane) + numbers.flush(zlib.Z_BLOCK) for plane in planes]
    return b"".join((zlib.compress(listing.encode("utf-8", "surrogatepass"), 4), *blocks, numbers.flush()))


def _unpacked(data: bytes) -> tuple[list[str], list[Array]]:
    stream = zlib.decompressobj()
    terms, shapes = json.loads(stream.decompress(data))
    numbers = np.frombuffer(zlib.decompress(stream.unused_data), np.uint8)
    columns = []
    for size, width in shapes:
        planes, numbers = numbers[: size * width].reshape(width, size), numbers[size * width :]
        columns.append(planes.T.copy().view(f"<u{width}").ravel())
    return terms, columns
