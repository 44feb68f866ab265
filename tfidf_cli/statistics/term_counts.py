"""Document counts by each term's name and spelling, as the statistics file holds them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from tfidf_cli.analysis.batch import Batch
from tfidf_cli.analysis.terms import Terms
from tfidf_cli.arrays import Array, bounds_of
from tfidf_cli.lexicon.keys import keys_of_spans
from tfidf_cli.lexicon.strings import code_points
from tfidf_cli.statistics.frequencies import KeyTable, salts_of
from tfidf_cli.statistics.key_counter import KeyCounter
from tfidf_cli.statistics.spool import Spool

_DROPPED_WORD, _CONTENT_WORD, _PHRASE = range(3)
_MIXER = np.uint64(0xD6E8FEB86659FD93)
_FIRST = np.dtype([("key", "u8"), ("token", "u4"), ("size", "u1"), ("role", "u1")])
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
                if name not in mine:
                    mine[name] = spelt if isinstance(spelt, int) else dict(spelt)
                    continue
                for spelling, documents in spellings_of(name, spelt).items():
                    add_term(mine, name, spelling, documents)


def named_parts(
    each: Callable[..., Iterable[Any]],
    labels_of: Callable[[Batch], Sequence[str]],
    phrases: KeyTable | None,
    by_name: bool,
    folder: str | None,
) -> dict[str, Part]:
    """One pass counts spellings as numbers; a second builds a string only the first time that each occurs.

    `each` is `Collection.each`, and `labels_of` gives the part of each document of a batch.
    """
    parts: dict[str, Part] = defaultdict(Part)
    counter = KeyCounter(folder)
    met: Spool[Array] = Spool(folder)
    for keys, firsts, lengths in each(partial(_count_spellings, labels_of, phrases, by_name)):
        counter.add(keys)
        met.append(firsts, firsts.nbytes)
        for label, own in lengths.items():
            parts[label].count_documents(*own)
    keys, df, _ = counter.totals()
    places, is_named = KeyTable(keys, np.arange(len(keys))), np.zeros(len(keys), bool)

    def first_met() -> Iterator[tuple[Array, Array]]:
        for firsts in met:
            found = places.get(firsts["key"])
            new = np.flatnonzero(~is_named[found])
            is_named[found] = True
            yield firsts[new], df[found[new]]

    for columns in each(partial(_spell, labels_of, by_name), first_met()):
        for label, name, spelling, role, count in zip(*columns, strict=True):
            part = parts[label]
            add_term(part.phrases if role == _PHRASE else part.words, name, spelling, count)
            if role == _CONTENT_WORD:
                part.content.add(name)
    met.close()
    return dict(parts)


def _count_spellings(
    labels_of: Callable[[Batch], Sequence[str]],
    phrases: KeyTable | None,
    by_name: bool,
    batch: Batch,
) -> tuple[Array, Array, dict[str, tuple[int, int, int, int]]]:
    """A key for each spelling in each document; where each first is; and `count_documents` by part."""
    labels, terms = labels_of(batch), batch.terms if phrases else batch.word_terms
    rows, keys = _spelling_keys(batch, terms, labels, phrases, by_name)
    distinct, first = np.unique(keys, return_index=True)
    rows, firsts = rows[first], np.zeros(len(first), _FIRST)
    firsts["key"], firsts["role"] = distinct, _roles(terms)[rows]
    firsts["token"], firsts["size"] = terms.first_token[rows], terms.size[rows]
    lengths: dict[str, list[int]] = defaultdict(list)
    for label, length in zip(labels, batch.documents.length.tolist(), strict=True):
        lengths[label].append(length)
    return keys, firsts, {label: (len(own), sum(own), min(own), max(own)) for label, own in lengths.items()}


def _spell(
    labels_of: Callable[[Batch], Sequence[str]],
    by_name: bool,
    batch: Batch,
    new: tuple[Array, Array],
) -> tuple[list[Any], ...]:
    """The part, name, spelling, role and df of each of these."""
    (firsts, df), labels = new, labels_of(batch)
    tokens, sizes = firsts["token"].astype(np.int64), firsts["size"].astype(np.int64)
    names = batch.normal_forms_of_runs(tokens, sizes)
    parts = [labels[document] for document in batch.tokens.document[tokens].tolist()]
    return (
        parts,
        names,
        names if by_name else batch.spellings(tokens, sizes),
        firsts["role"].tolist(),
        df.tolist(),
    )


def _roles(terms: Terms) -> Array:
    return np.where(terms.is_phrase, _PHRASE, terms.in_vectors(False)).astype(np.uint64)


def _spelling_keys(
    batch: Batch, terms: Terms, labels: Sequence[str], phrases: KeyTable | None, by_name: bool
) -> tuple[Array, Array]:
    """The rows of the words and wanted phrases, and one key for each term, part, role and spelling."""
    keys, wanted = terms.key ^ salts_of(labels)[terms.document], ~terms.is_phrase
    if phrases:
        wanted[terms.is_phrase] = phrases.get(keys[terms.is_phrase]) > 0
    rows = np.flatnonzero(wanted)
    keys = ((keys[rows] ^ (keys[rows] >> np.uint64(32))) + _roles(terms)[rows]) * _MIXER
    if not by_name:
        starts, ends = batch.offsets(terms.first_token[rows], terms.size[rows])
        offsets = bounds_of(list(map(len, batch.texts)))[terms.document[rows]]
        keys += keys_of_spans(code_points("".join(batch.texts)), starts + offsets, ends + offsets)
    return rows, keys
