"""One thing, one keyword: joins a short name to its full name, and an acronym to its long form."""

from collections import defaultdict

import numpy as np

from tfidf_cli.analysis.batch import Batch
from tfidf_cli.arrays import Indices, Integers, where_true
from tfidf_cli.keyphrases.measuring.occurrences import Occurrences
from tfidf_cli.keyphrases.variants import acronyms, fragments, longer_names, names
from tfidf_cli.keyphrases.variants.edges import Edges, Pairs

JOINED_KINDS = ("none", "name", "acronym")
NAME, ACRONYM = JOINED_KINDS.index("name"), JOINED_KINDS.index("acronym")
# Each finder comes with the kind of its pairs, and with how many times as often the text must have the short
# form for that to be the one that is shown.
_FINDERS = (
    (longer_names.middle_initials, NAME, 1),
    (longer_names.middle_names, NAME, 1),
    (longer_names.names_with_their_place, NAME, 1),
    (names.surnames, NAME, np.inf),
    (names.chinese_names, NAME, np.inf),
    (names.designated_names, NAME, 2),
    (acronyms.acronyms, ACRONYM, 4),
)
_DOMINANCE = 3  # A short form that fits several long ones goes to one that is this many times as common.


class Variants:
    """The candidates of a batch, with each variant's occurrences given to the head that stands for it."""

    heads: Indices  # These are the candidates that stand for themselves and their variants. No fragment does.
    occurrences: Occurrences
    # Each of these has one value for each candidate. The first two are as in `Candidates`, but pooled.
    count: Integers
    earliest: Indices
    joined_kind: Integers  # This is a position in JOINED_KINDS.

    def __init__(self, batch: Batch, join: bool = True) -> None:
        self._batch, candidates = batch, batch.candidates
        self.heads, self.count, self.earliest = (
            np.arange(len(candidates)),
            candidates.count,
            candidates.earliest,
        )
        self.joined_kind = np.zeros(len(candidates), np.uint8)
        occurrences = candidates.occurrence_rows, candidates.occurrence_firsts, candidates.occurrence_lasts
        self.occurrences = Occurrences(batch, len(candidates), *occurrences)
        if join and len(candidates):
            edges = Edges(batch)
            if heads := self._find_heads(edges):
                self._pool(heads)
            self.heads = fragments.without_fragments(edges, self.heads, self.occurrences, self.count)

    def _find_heads(self, edges: Edges) -> dict[int, int]:
        """The head of each candidate that is a variant. No head is itself a variant."""
        heads: dict[int, int] = {}
        count, joined_kind = self.count, self.joined_kind
        for find_pairs, kind, times_as_often in _FINDERS:
            # Roosevelt is not ambiguous between two forms of one name that have been joined already.
            pairs = ((short, heads.get(long, long)) for short, long in find_pairs(edges))
            for variant, head in _unambiguous(pairs, count):
                head = heads.get(head, head)
                if variant not in heads and not joined_kind[variant]:
                    if not joined_kind[head] and count[variant] > times_as_often * count[head]:
                        variant, head = head, variant
                    joined_kind[head] = kind
                    if variant != head:
                        heads[variant] = head
        return heads

    def _pool(self, heads: dict[int, int]) -> None:
        candidates, variants = self._batch.candidates, np.fromiter(heads, np.intp)
        head_of = np.arange(len(candidates))
        head_of[variants] = list(heads.values())
        self.heads = where_true(head_of == np.arange(len(candidates)))
        rows, firsts, lasts = (
            head_of[candidates.occurrence_rows],
            candidates.occurrence_firsts,
            candidates.occurrence_lasts,
        )

        # "Obama" inside "Barack Obama" is no second mention. Each head's tokens get numbers of their own, so
        # in order of start, an occurrence is nested if an earlier one ends no sooner.
        pooled = where_true(self.joined_kind[rows] != 0)
        starts, ends = (rows[pooled] << 32) + firsts[pooled], (rows[pooled] << 32) + lasts[pooled]
        order = np.lexsort((-ends, starts))
        is_nested = ends[order][1:] <= np.maximum.accumulate(ends[order])[:-1]
        is_mention = np.ones(len(rows), bool)
        is_mention[pooled[order[1:][is_nested]]] = False
        self.occurrences = Occurrences(
            self._batch, len(candidates), rows[is_mention], firsts[is_mention], lasts[is_mention]
        )
        self.count = np.bincount(self.occurrences.candidate, minlength=len(candidates))

        self.earliest = self.earliest.copy()
        title_tokens = self._batch.documents.title_tokens[candidates.document[variants]].tolist()
        for (variant, head), body_start in zip(heads.items(), title_tokens, strict=True):
            earlier, later = sorted((self.earliest[head], self.earliest[variant]))
            self.earliest[head] = earlier if earlier >= body_start else later


def _unambiguous(pairs: Pairs, count: Integers) -> Pairs:
    """Keeps at most one long form for each short one, so that two people with one surname stay apart."""
    long_forms = defaultdict(set)
    for short, long in pairs:
        long_forms[short].add(long)
    for short, rivals in sorted(long_forms.items()):
        best, *others = sorted(rivals, key=count.item, reverse=True)
        if not others or count[best] >= _DOMINANCE * count[others[0]]:
            yield short, best
