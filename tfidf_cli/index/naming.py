"""Finds the text of a corpus's terms, which counting knows only by their keys."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from tfidf_cli.analysis.keys import keys_of_spans
from tfidf_cli.analysis.records import Batch
from tfidf_cli.arrays import bounds_of, code_points
from tfidf_cli.index.named_statistics import Part, add_term
from tfidf_cli.index.statistics import KeyTable, salts_of
from tfidf_cli.index.tally import Tally

_DROPPED_WORD, _CONTENT_WORD, _PHRASE = range(3)
_MIXER = np.uint64(0xD6E8FEB86659FD93)


class _Uses:
    """Each document's words and wanted phrases, with one key for a term, its part, role and spelling."""

    def __init__(self, batch: Batch, labels: Sequence[str], phrases: KeyTable | None, by_name: bool) -> None:
        words, table, salts = batch.words, batch.candidates, salts_of(labels)
        rows = np.flatnonzero(table["word"] < 0) if phrases else np.zeros(0, int)
        salted = table["key"][rows] ^ salts[table.document[rows]]
        if phrases:
            wanted = phrases.get(salted) > 0
            rows, salted = rows[wanted], salted[wanted]
        self.documents = np.concatenate((words.document, table.document[rows]))
        self.firsts = np.concatenate((batch.word_tokens, batch.candidate_tokens[rows]))
        self.sizes = np.concatenate((np.ones(len(words), int), table["size"][rows]))
        self.roles = np.concatenate((words["content"], np.full(len(rows), _PHRASE))).astype(np.uint64)
        keys = np.concatenate((words["key"] ^ salts[words.document], salted))
        self.keys = ((keys ^ (keys >> np.uint64(32))) + self.roles) * _MIXER
        if not by_name:
            starts, ends = batch.spans(self.firsts, self.sizes)
            offsets = bounds_of(list(map(len, batch.texts)))[self.documents]
            lengths = (ends - starts).astype(np.int64)
            self.keys += keys_of_spans(code_points("".join(batch.texts)), starts + offsets, lengths)


def named_parts(
    batches: Callable[[], Iterable[tuple[Batch, Sequence[str]]]],
    phrases: KeyTable | None,
    by_name: bool,
    folder: str | None,
) -> dict[str, Part]:
    """One pass counts spellings as numbers; a second builds a string only the first time that each occurs."""
    parts: dict[str, Part] = defaultdict(Part)
    tally = Tally(folder)
    for batch, labels in batches():
        tally.add(_Uses(batch, labels, phrases, by_name).keys)
        for label, length in zip(labels, batch.header["length"].tolist(), strict=True):
            parts[label].count_documents(1, length, length, length)
    keys, df, _ = tally.totals()
    places, is_named = KeyTable(keys, np.arange(len(keys))), np.zeros(len(keys), bool)
    for batch, labels in batches():
        uses = _Uses(batch, labels, phrases, by_name)
        found = places.get(uses.keys)
        new = np.flatnonzero(~is_named[found])
        new = new[np.unique(found[new], return_index=True)[1]]
        is_named[found[new]] = True
        names = batch.named(uses.firsts[new], uses.sizes[new])
        spellings = names if by_name else batch.written(uses.firsts[new], uses.sizes[new])
        numbers = (column.tolist() for column in (uses.documents[new], uses.roles[new], df[found[new]]))
        for name, spelling, document, role, count in zip(names, spellings, *numbers, strict=True):
            part = parts[labels[document]]
            add_term(part.phrases if role == _PHRASE else part.words, name, spelling, count)
            if role == _CONTENT_WORD:
                part.content.add(name)
    return dict(parts)
