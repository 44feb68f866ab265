"""Counts the documents of each term by its name and spelling, as the statistics file holds them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tfidf_cli.analysis.batch import Batch
from tfidf_cli.analysis.terms import Terms
from tfidf_cli.arrays import Indices, Integers, Keys, bounds_of
from tfidf_cli.lexicon.keys import keys_of_spans
from tfidf_cli.lexicon.strings import code_points
from tfidf_cli.statistics.frequencies import KeyTable, salts_of
from tfidf_cli.statistics.key_counter import KeyCounter
from tfidf_cli.statistics.spool import Spool

_DROPPED_WORD, _CONTENT_WORD, _PHRASE = range(3)
_MIXER = np.uint64(0xD6E8FEB86659FD93)
_FIRST = np.dtype([("key", "u8"), ("token", "u4"), ("size", "u1"), ("role", "u1")])
# Each element is a _FIRST, which says where a spelling first occurs in a batch.
_FirstOccurrences = NDArray[np.void]
# This maps each spelling of a term to its number of documents. If the term is always spelt like its name (its
# normal form), it is just that number.
Spelt = int | dict[str, int]
TermCounts = dict[str, Spelt]


def df_of(spelt: Spelt) -> int:
    return spelt if isinstance(spelt, int) else sum(spelt.values())


def all_df(terms: TermCounts) -> list[int]:
    """Returns `df_of` for each term. It avoids a call for each, because a file may have millions."""
    return [sum(spelt.values()) if isinstance(spelt, dict) else spelt for spelt in terms.values()]


def spellings_of(name: str, spelt: Spelt) -> dict[str, int]:
    return {name: spelt} if isinstance(spelt, int) else spelt


def ranked_spellings(name: str, spelt: Spelt) -> tuple[str, ...]:
    """Returns a term's spellings, commonest first.

    In a tie, lower case wins and then the shorter spelling, so "battery" comes before "Batteries".
    """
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
    # These words occur at least once as something other than a stop word or a number.
    content: set[str] = field(default_factory=set)

    def count_documents(self, documents: int, length: int, shortest: int, longest: int) -> None:
        self.shortest = min(self.shortest, shortest) if self.documents else shortest
        self.longest = max(self.longest, longest)
        self.documents += documents
        self.length += length

    def add(self, other: "Part") -> None:
        self.count_documents(other.documents, other.length, other.shortest, other.longest)
        self.content |= other.content
        for terms, other_terms in ((self.words, other.words), (self.phrases, other.phrases)):
            for name, spelt in other_terms.items():
                if name not in terms:
                    terms[name] = spelt if isinstance(spelt, int) else dict(spelt)
                    continue
                for spelling, documents in spellings_of(name, spelt).items():
                    add_term(terms, name, spelling, documents)


def named_parts(
    each: Callable[..., Iterable[Any]],
    labels_of: Callable[[Batch], Sequence[str]],
    phrases: KeyTable | None,
    by_name: bool,
    folder: str | None,
) -> dict[str, Part]:
    """Counts the documents of each term and spelling, for each part of the corpus.

    Building strings is slow, so the first pass counts spellings by their keys, and the second builds a string
    only where each first occurs.

    `each` is `Collection.each`, and `labels_of` gives the part of each document of a batch.
    """
    parts: dict[str, Part] = defaultdict(Part)
    counter = KeyCounter(folder)
    firsts_by_batch: Spool[_FirstOccurrences] = Spool(folder)
    for keys, firsts, lengths in each(partial(_count_spellings, labels_of, phrases, by_name)):
        counter.add(keys)
        firsts_by_batch.append(firsts, firsts.nbytes)
        for label, sizes in lengths.items():
            parts[label].count_documents(*sizes)
    keys, df, _ = counter.totals()
    places, is_named = KeyTable(keys, np.arange(len(keys))), np.zeros(len(keys), bool)

    def first_met() -> Iterator[tuple[_FirstOccurrences, Integers]]:
        for firsts in firsts_by_batch:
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
    firsts_by_batch.close()
    return dict(parts)


def _count_spellings(
    labels_of: Callable[[Batch], Sequence[str]],
    phrases: KeyTable | None,
    by_name: bool,
    batch: Batch,
) -> tuple[Keys, _FirstOccurrences, dict[str, tuple[int, int, int, int]]]:
    """Does the first pass over one batch.

    It returns one key for each spelling in each document, the first occurrence of each distinct key, and the
    arguments of `Part.count_documents` for each part.
    """
    labels, terms = labels_of(batch), batch.terms if phrases else batch.word_terms
    rows, keys = _spelling_keys(batch, terms, labels, phrases, by_name)
    distinct, first = np.unique(keys, return_index=True)
    rows, firsts = rows[first], np.zeros(len(first), _FIRST)
    firsts["key"], firsts["role"] = distinct, _roles(terms)[rows]
    firsts["token"], firsts["size"] = terms.first_token[rows], terms.size[rows]
    lengths: dict[str, list[int]] = defaultdict(list)
    for label, length in zip(labels, batch.documents.length.tolist(), strict=True):
        lengths[label].append(length)
    return (
        keys,
        firsts,
        {label: (len(sizes), sum(sizes), min(sizes), max(sizes)) for label, sizes in lengths.items()},
    )


def _spell(
    labels_of: Callable[[Batch], Sequence[str]],
    by_name: bool,
    batch: Batch,
    new: tuple[_FirstOccurrences, Integers],
) -> tuple[list[Any], ...]:
    """Returns the part, name, spelling, role and document frequency of each spelling in `new`."""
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


def _roles(terms: Terms) -> Integers:
    """Returns one of _DROPPED_WORD, _CONTENT_WORD and _PHRASE for each term."""
    return np.where(terms.is_phrase, _PHRASE, terms.in_vectors(False)).astype(np.uint64)


def _spelling_keys(
    batch: Batch, terms: Terms, labels: Sequence[str], phrases: KeyTable | None, by_name: bool
) -> tuple[Indices, Keys]:
    """Returns the rows of `terms` that are words or are among `phrases`, and one key for each row.

    Two rows have the same key if they agree in term, part, role and (unless `by_name`) spelling.
    """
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
