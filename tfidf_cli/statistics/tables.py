"""What scoring needs of saved statistics: document frequencies and spellings, as arrays in order of key."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import msgpack
import numpy as np

from tfidf_cli.analysis.keys import keys_of
from tfidf_cli.arrays import Array, bounds_of, run_starts
from tfidf_cli.statistics.frequencies import DocFreqs, KeyTable, salt_of
from tfidf_cli.statistics.term_counts import Part, TermCounts, ranked_spellings, spellings_of


class Slice(NamedTuple):
    """Some of a part's terms."""

    label: str
    kind: str  # "words" or "phrases"
    terms: TermCounts
    df: Array  # (terms,)


def doc_freqs_of(parts: Mapping[str, Part], slices: Iterable[Slice], pruned_below: int) -> DocFreqs:
    """Only the sizes of `parts` are read."""
    columns: dict[str, list[tuple[Array, Array, Array]]] = defaultdict(list)
    for label, kind, terms, df in slices:
        keys = keys_of(list(terms)) ^ np.uint64(salt_of(label))
        columns[kind].append((keys, df, np.broadcast_to(parts[label].documents, len(df))))

    def table(kind: str) -> KeyTable:
        if not columns[kind]:
            return KeyTable(np.zeros(0, np.uint64), np.zeros(0, np.int64))
        keys, df, most = map(np.concatenate, zip(*columns.pop(kind), strict=True))
        order = np.argsort(keys)
        keys = keys[order]
        starts = run_starts(keys)
        # Two slices may have one term, such as café and cafe in an old file, and share documents.
        return KeyTable(keys[starts], np.minimum(np.add.reduceat(df[order], starts), most[order[starts]]))

    documents = {label: part.documents for label, part in parts.items()}
    lengths = {label: part.length for label, part in parts.items()}
    return DocFreqs(documents, lengths, table("words"), table("phrases"), pruned_below)


@dataclass(frozen=True, eq=False)
class Spellings(Mapping[int, tuple[str, ...]]):
    """Each term's spellings, commonest first, by key. They are ranked only when asked for."""

    sorted_keys: Array  # (entries,): a term has an entry for each part, as a word and as a phrase
    order: Array  # (entries,): the number of each key's entry
    bounds: Array  # (entries + 1,): where each entry lies in `packed`
    packed: bytes  # each entry's name and counts, as MessagePack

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
