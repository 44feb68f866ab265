"""What `stats show` says of a corpus's statistics."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from heapq import nsmallest
from itertools import compress, islice

from tfidf_cli.statistics.tables import Slice
from tfidf_cli.statistics.term_counts import Part, Spelt, commonest_spelling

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


class _Commonest:
    """The k terms of highest df among those that are `wanted`. Of equals, the first in order of name."""

    def __init__(self, k: int, wanted: Callable[[str], bool] = bool) -> None:
        self._k, self._wanted = k, wanted
        self._best: list[tuple[int, str, Spelt]] = []  # each starts with its df, negated
        self.seen = 0

    def add(self, some: Slice) -> None:
        self.seen += len(some.terms)
        may_win = some.df >= (-self._best[-1][0] if self._best and len(self._best) == self._k else 1)
        rivals = zip((-some.df[may_win]).tolist(), compress(some.terms, may_win.tolist()), strict=True)
        best = nsmallest(self._k, (rival for rival in rivals if self._wanted(rival[1])))
        entries = [*self._best, *((df, name, some.terms[name]) for df, name in best)]
        self._best = sorted(entries, key=lambda entry: entry[:2])[: self._k]

    def by_spelling(self) -> dict[str, int]:
        return {commonest_spelling(name, spelt): -df for df, name, spelt in self._best}


def overview_of(
    whole: Part,
    parts: Mapping[str, int],
    pruned_below: int,
    slices: Iterable[Slice],
    is_content: Callable[[str], bool],
    top_k: int,
) -> Overview:
    """Only the sizes of `whole` are read. No term is in two of the `slices`."""
    words, phrases = _Commonest(3 * top_k, is_content), _Commonest(top_k)
    for some in slices:
        (words if some.kind == "words" else phrases).add(some)
    commonest, enough = words.by_spelling(), max(_FEWEST_DOCUMENTS, _STOP_WORD_SHARE * whole.documents)
    return Overview(
        whole.documents,
        words.seen,
        phrases.seen,
        pruned_below,
        whole.length,
        whole.length / max(whole.documents, 1),
        whole.shortest,
        whole.longest,
        dict(sorted(parts.items())),
        dict(islice(commonest.items(), top_k)),
        phrases.by_spelling(),
        [word for word, df in commonest.items() if df >= enough],
    )
