"""Document counts by each term's name and spelling, as the statistics file holds them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from tfidf_cli.analysis.keys import keys_of_spans
from tfidf_cli.analysis.records import Batch
from tfidf_cli.arrays import Array, bounds_of, code_points
from tfidf_cli.statistics.frequencies import KeyTable, salts_of
from tfidf_cli.statistics.key_counter import KeyCounter

_DROPPED_WORD, _CONTENT_WORD, _PHRASE = range(3)
_MIXER = np.uint64(0xD6E8FEB86659FD93)
# A term's documents by how they spell it, or just their number where all spell it as its name.
Spelt = int | dict[str, int]
TermCounts = dict[str, Spelt]


def df_of(spelt: Spelt) -> int:
    return spelt if isinstance(spelt, int) else sum(spelt.values())


def all_df(terms: TermCounts) -> list[int]:
    """As `df_of` on each term, without a call for each: a file has up to millions."""
    return [sum(spelt.values()) if isinstance(spelt, dict) else spelt for spelt in terms.values()]


def spellings_of(name: str, spelt: Spelt) -> dict[str, int]:
    return {name: spelt} if isinstance(spelt, int) else spelt


def ranked_spellings(name: str, spelt: Spelt) -> tuple[str, ...]:
    """Commonest first. Of equals, lower case wins, then the shorter: "battery" before "Batteries"."""
    if isinstance(spelt, int):
        return (name,)
    return tuple(sorted(spelt, key=lambda form: (-spelt[form], not form.islower(), len(form), form)))


def commonest_spelling(name: str, spelt: Spelt) -> str:
    return ranked_spellings(name, spelt)[0]


def add_term(terms: TermCounts, name: str, spelling: str, documents: int) -> None:
    known = terms.get(name, 0)
    if isinstance(known, int):
        if spelling == name:
            terms[name] = known + documents
            return
        terms[name] = known = {name: known} if known else {}
    known[spelling] = known.get(spelling, 0) + documents


@dataclass
class Part:
    """The counts of one content type (--idf-by), or of the whole corpus."""

    documents: int = 0
    length: int = 0
    shortest: int = 0
    longest: int = 0
    words: TermCounts = field(default_factory=dict)
    phrases: TermCounts = field(default_factory=dict)
    content: set[str] = field(default_factory=set)  # the words that are more than a stop word or number

    def count_documents(self, documents: int, length: int, shortest: int, longest: int) -> None:
        self.shortest = min(self.shortest, shortest) if self.documents else shortest
        self.longest = max(self.longest, longest)
        self.documents += documents
        self.length += length

    def add(self, other: "Part") -> None:
        self.count_documents(other.documents, other.length, other.shortest, other.longest)
        self.content |= other.content
        for mine, theirs in ((self.words, other.words), (self.phrases, other.phrases)):
            for name, spelt in theirs.items():
                for spelling, documents in spellings_of(name, spelt).items():
                    add_term(mine, name, spelling, documents)


def named_parts(
    batches: Callable[[], Iterable[tuple[Batch, Sequence[str]]]],
    phrases: KeyTable | None,
    by_name: bool,
    folder: str | None,
) -> dict[str, Part]:
    """One pass counts spellings as numbers; a second builds a string only the first time that each occurs."""
    parts: dict[str, Part] = defaultdict(Part)
    counter = KeyCounter(folder)
    for batch, labels in batches():
        counter.add(_spelling_keys(batch, labels, phrases, by_name)[1])
        for label, length in zip(labels, batch.header["length"].tolist(), strict=True):
            parts[label].count_documents(1, length, length, length)
    keys, df, _ = counter.totals()
    places, is_named = KeyTable(keys, np.arange(len(keys))), np.zeros(len(keys), bool)
    for batch, labels in batches():
        rows, keys = _spelling_keys(batch, labels, phrases, by_name)
        terms, found = batch.terms, places.get(keys)
        new = np.flatnonzero(~is_named[found])
        new = new[np.unique(found[new], return_index=True)[1]]
        is_named[found[new]] = True
        rows = rows[new]
        names = batch.named(terms.token[rows], terms.size[rows])
        spellings = names if by_name else batch.written(terms.token[rows], terms.size[rows])
        numbers = (c.tolist() for c in (terms.document[rows], _roles(batch)[rows], df[found[new]]))
        for name, spelling, document, role, count in zip(names, spellings, *numbers, strict=True):
            part = parts[labels[document]]
            add_term(part.phrases if role == _PHRASE else part.words, name, spelling, count)
            if role == _CONTENT_WORD:
                part.content.add(name)
    return dict(parts)


def _roles(batch: Batch) -> Array:
    return np.where(batch.terms.is_phrase, _PHRASE, batch.terms.in_vectors(False)).astype(np.uint64)


def _spelling_keys(
    batch: Batch, labels: Sequence[str], phrases: KeyTable | None, by_name: bool
) -> tuple[Array, Array]:
    """The rows of the words and wanted phrases, and one key for each term, part, role and spelling."""
    terms = batch.terms
    keys, wanted = terms.key ^ salts_of(labels)[terms.document], ~terms.is_phrase
    if phrases:
        wanted[terms.is_phrase] = phrases.get(keys[terms.is_phrase]) > 0
    rows = np.flatnonzero(wanted)
    keys = ((keys[rows] ^ (keys[rows] >> np.uint64(32))) + _roles(batch)[rows]) * _MIXER
    if not by_name:
        starts, ends = batch.spans(terms.token[rows], terms.size[rows])
        offsets = bounds_of(list(map(len, batch.texts)))[terms.document[rows]]
        lengths = (ends - starts).astype(np.int64)
        keys += keys_of_spans(code_points("".join(batch.texts)), starts + offsets, lengths)
    return rows, keys
