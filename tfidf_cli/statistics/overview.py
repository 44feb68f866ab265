"""Computes the summary of a corpus's statistics that `stats show` prints."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from heapq import nsmallest
from itertools import compress, islice

from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.statistics.stop_words import never_keywords
from tfidf_cli.statistics.tables import Slice
from tfidf_cli.statistics.term_counts import Part, Spelt, commonest_spelling

_FEWEST_DOCUMENTS = 5  # A word must be in this many documents to be suggested as a stop word.
_STOP_WORD_SHARE = 0.3  # It must also be in this share of all documents.


@dataclass(frozen=True)
class Overview:
    documents: int
    vocabulary: int  # This is the number of distinct words.
    phrases: int
    phrases_pruned_below: int
    total_length: int
    average_length: float
    shortest: int
    longest: int
    parts: dict[str, int]  # With --idf-by, this has the number of documents of each content type.
    # These two give each term's document frequency. Stop words and numbers are left out.
    commonest_words: dict[str, int]
    commonest_phrases: dict[str, int]
    suggested_stopwords: list[str]


class _Commonest:
    """Keeps the k `wanted` terms that are in the most documents. Ties are settled in order of name."""

    def __init__(self, k: int, wanted: Callable[[str], bool] = bool) -> None:
        self._k, self._wanted = k, wanted
        # Each entry starts with its negated document frequency, so that the commonest sorts first.
        self._best: list[tuple[int, str, Spelt]] = []
        self.seen = 0

    def add(self, term_slice: Slice) -> None:
        self.seen += len(term_slice.terms)
        may_win = term_slice.df >= (-self._best[-1][0] if self._best and len(self._best) == self._k else 1)
        rivals = zip(
            (-term_slice.df[may_win]).tolist(), compress(term_slice.terms, may_win.tolist()), strict=True
        )
        best = nsmallest(self._k, (rival for rival in rivals if self._wanted(rival[1])))
        entries = [*self._best, *((negated_df, name, term_slice.terms[name]) for negated_df, name in best)]
        self._best = sorted(entries, key=lambda entry: entry[:2])[: self._k]

    def by_spelling(self) -> dict[str, int]:
        return {commonest_spelling(name, spelt): -negated_df for negated_df, name, spelt in self._best}


def overview_of(
    whole: Part,
    parts: Mapping[str, int],
    pruned_below: int,
    slices: Iterable[Slice],
    is_content: Callable[[str], bool],
    top_k: int,
    settings: AnalysisSettings,
) -> Overview:
    """Summarises the statistics. `whole` supplies only the sizes, and `slices` must have each term once."""
    words, phrases = _Commonest(3 * top_k, is_content), _Commonest(top_k)
    for term_slice in slices:
        (words if term_slice.kind == "words" else phrases).add(term_slice)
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
        never_keywords([word for word, df in commonest.items() if df >= enough], settings),
    )
