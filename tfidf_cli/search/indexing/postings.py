"""Reads the postings of a corpus's segments, a page at a time."""

import sys
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import chain

import numpy as np

from tfidf_cli.arrays import Array, bounds_of, run_starts
from tfidf_cli.search.indexing.segments import Page, numbered, unpack_head, unpack_page
from tfidf_cli.search.memo import Memo

_PAGES_IN_MEMORY = 1000  # of about 100 kB
_NONE = np.zeros((3, 0), np.int32)


class Postings:
    """Postings are arrays of shape (3, documents): the document, the count and the count in the title."""

    def __init__(self, fetch: Callable[[str], bytes], segments: Sequence[str]) -> None:
        heads = [unpack_head(fetch(f"{name}/0")) for name in segments]
        firsts = bounds_of([len(head.lengths) for head in heads]).tolist()
        self._first_terms = [head.first_terms for head in heads]
        self._read = lambda segment, page: unpack_page(fetch(f"{segments[segment]}/{page}"), firsts[segment])
        self._page = Memo[tuple[int, int], Page](lambda place: self._read(*place), _PAGES_IN_MEMORY)
        self.documents: int = firsts[-1]
        # Of each document and of its title, in terms.
        self.lengths = np.concatenate([np.zeros(0), *(head.lengths for head in heads)])
        self.title_lengths = np.concatenate([np.zeros(0), *(head.title_lengths for head in heads)])
        self.languages = sorted({language for head in heads for language in head.languages.tolist()})

    def places(self, term: str) -> list[tuple[Page, int, int]]:
        """Where the term's postings start and end, in each segment that has it."""
        found = []
        for segment, first_terms in enumerate(self._first_terms):
            if number := bisect_right(first_terms, term):
                page = self._page[segment, number]
                place = bisect_right(page.terms, term) - 1
                if page.terms[place] == term:
                    found.append((page, page.bounds[place], page.bounds[place + 1]))
        return found

    def has(self, term: str) -> bool:
        return bool(self.places(term))

    def starting_with(self, prefix: str) -> set[str]:
        terms: set[str] = set()
        end = prefix + chr(sys.maxunicode)
        for segment, first_terms in enumerate(self._first_terms):
            for number in range(
                max(bisect_right(first_terms, prefix), 1), bisect_right(first_terms, end) + 1
            ):
                own = self._page[segment, number].terms
                terms.update(own[bisect_left(own, prefix) : bisect_left(own, end)])
        return terms

    def of(self, forms: Sequence[str]) -> Array:
        """The postings of a query term, in document order. Its forms are counted as one term."""
        lists = [page.postings[:, start:end] for form in forms for page, start, end in self.places(form)]
        postings = np.concatenate([_NONE, *lists], axis=1)
        if len(forms) == 1 or len(lists) < 2:
            return postings
        postings = postings[:, np.argsort(postings[0], kind="stable")]
        starts = run_starts(postings[0])
        return np.vstack((postings[0, starts], np.add.reduceat(postings[1:], starts, axis=1)))

    def _pages(self) -> Iterator[Page]:
        for segment, first_terms in enumerate(self._first_terms):
            for number in range(1, len(first_terms) + 1):
                yield self._read(segment, number)

    def everything(self) -> Iterator[tuple[Page, Array, Array]]:
        """Every page, with the number and the df of the term of each of its postings."""
        listed = [(page.terms, np.diff(page.bounds)) for page in self._pages()]
        _, numbers = numbered(chain.from_iterable(terms for terms, _ in listed))
        df = np.bincount(numbers, np.concatenate([np.zeros(0), *(sizes for _, sizes in listed)]))
        for page in self._pages():
            terms, numbers = (
                np.repeat(numbers[: len(page.terms)], np.diff(page.bounds)),
                numbers[len(page.terms) :],
            )
            yield page, terms, df[terms]
