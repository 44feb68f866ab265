"""Turns saved statistics into what scoring needs: document frequencies and spellings, sorted by key."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import msgpack
import numpy as np

from tfidf_cli.arrays import Indices, Integers, Keys, bounds_of, run_starts, sum_by_key
from tfidf_cli.lexicon.keys import keys_of
from tfidf_cli.statistics.frequencies import salt_of
from tfidf_cli.statistics.term_counts import Part, TermCounts, all_df, ranked_spellings, spellings_of


class Slice(NamedTuple):
    """A slice holds some of the words, or some of the phrases, of one part of the statistics."""

    label: str
    kind: str  # This is "words" or "phrases".
    terms: TermCounts
    df: Integers  # This has the document frequency of each term.


def slices_of(parts: Mapping[str, Part]) -> Iterator[Slice]:
    for label, part in parts.items():
        for kind, terms in (("words", part.words), ("phrases", part.phrases)):
            yield Slice(label, kind, terms, np.array(all_df(terms), np.int64))


def df_columns(slices: Iterable[Slice]) -> dict[str, tuple[Keys, Integers]]:
    """Returns the sorted keys and the document frequency of each key, for "words" and for "phrases"."""
    pieces = {kind: [(np.zeros(0, np.uint64), np.zeros(0, np.int64))] for kind in ("words", "phrases")}
    for label, kind, terms, df in slices:
        pieces[kind].append((keys_of(list(terms)) ^ np.uint64(salt_of(label)), df.astype(np.int64)))
    return {
        kind: sum_by_key(*map(np.concatenate, zip(*pairs, strict=True))) for kind, pairs in pieces.items()
    }


@dataclass(frozen=True, eq=False)
class Spellings(Mapping[int, tuple[str, ...]]):
    """Maps each term's key to its spellings, commonest first. They are ranked only when asked for."""

    # A term has one entry for each part that it is in, as a word and again as a phrase.
    sorted_keys: Keys  # This has each entry's key, in order.
    order: Indices  # This has the number of the entry for each of those keys.
    bounds: Indices  # These say where each entry lies in `packed`.
    packed: bytes  # This has each entry's normal form and counts, as MessagePack.

    @classmethod
    def of(cls, slices: Iterable[Slice]) -> "Spellings":
        pack = msgpack.Packer(unicode_errors="surrogatepass").pack
        keys, sizes, packed = [np.zeros(0, np.uint64)], [np.zeros(0, np.int64)], []
        for _, _, terms, _ in slices:
            entries = list(map(pack, terms.items()))
            keys.append(keys_of(list(terms)))
            sizes.append(np.fromiter(map(len, entries), np.int64, len(entries)))
            packed.append(b"".join(entries))
        unsorted = np.concatenate(keys)
        order = np.argsort(unsorted)
        return cls(unsorted[order], order, bounds_of(np.concatenate(sizes)), b"".join(packed))

    def __getitem__(self, key: int) -> tuple[str, ...]:
        first, last = (self.sorted_keys.searchsorted(np.uint64(key), side) for side in ("left", "right"))
        if first == last:
            raise KeyError(key)
        counts: Counter[str] = Counter()
        for entry in self.order[first:last].tolist():
            data = self.packed[self.bounds[entry] : self.bounds[entry + 1]]
            name, spelt = msgpack.loads(data, unicode_errors="surrogatepass")
            counts.update(spellings_of(name, spelt))
        return ranked_spellings(name, counts)

    def __iter__(self) -> Iterator[int]:
        return iter(self.sorted_keys[run_starts(self.sorted_keys)].tolist())

    def __len__(self) -> int:
        return len(run_starts(self.sorted_keys))

    def __bool__(self) -> bool:
        return bool(self.packed)
