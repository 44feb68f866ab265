"""Analyses a very long document a section at a time, because the analysis takes many times a text's room.

What a document teaches of its own words, such as which names recur, is then learned within each section.
"""

from collections.abc import Callable, Iterator

import numpy as np

from tfidf_cli.analysis import records
from tfidf_cli.analysis.batch import Batch
from tfidf_cli.analysis.languages import CHINESE
from tfidf_cli.analysis.tables import DocumentTable, Mark, WordTable
from tfidf_cli.arrays import Indices, Integers, find, where_true
from tfidf_cli.documents import Document, Layout

SECTION_CHARACTERS = 1_000_000


def is_long(document: Document) -> bool:
    return len(document.body) > 2 * SECTION_CHARACTERS


def analyze_in_sections(document: Document, analyze: Callable[[Document], tuple[Batch, Integers]]) -> Batch:
    """`analyze` gives a batch of one document, and the usual sense of each of its words."""
    record, words, tables = records.GrowingRecord(), None, []
    for start, piece in _pieces(document):
        section, senses = analyze(piece)
        tokens = section.tokens
        if words is None:
            words = _Words(section, senses)
        else:
            rows = words.add(section, senses, record.token_count)
            # A token's sense is stored as its difference from its word's usual one, which an earlier
            # section set.
            tokens.sense ^= np.append(senses ^ words.senses[rows], np.uint8(0))[tokens.word]
            tokens.word[:] = np.append(rows, -1)[tokens.word]  # Punctuation keeps its -1.
            tokens.start += start
            tokens.marks &= ~np.uint16(Mark.IN_LEAD)
        record.add(tokens, section.texts[0])
        tables.append(section.documents)
    assert words is not None
    return Batch([record.finished(document, _as_one(tables), words.table(), words.normal_forms)])


def _pieces(document: Document) -> Iterator[tuple[int, Document]]:
    """They are cut at line ends, which the tokenizer puts back, because it ends each document with one."""
    body, start = document.body, 0
    while start <= len(body):
        end = body.find("\n", start + SECTION_CHARACTERS)
        end = len(body) if end < 0 else end
        spans = ((max(offset, start), min(offset + size, end)) for offset, size in document.layout.code)
        layout = Layout(code=[(first - start, last - first) for first, last in spans if first < last])
        if start:
            yield (
                start + len(document.title) + bool(document.title),
                Document("", body[start:end], layout=layout),
            )
        else:
            yield 0, Document(document.title, body[:end], document.lead, layout=layout)
        start = end + 1


def _as_one(tables: list[DocumentTable]) -> DocumentTable:
    lengths = np.concatenate([table.length for table in tables])
    languages = np.concatenate([table.language for table in tables])
    # As within a section, a little Chinese makes a text Chinese.
    is_chinese = lengths[languages == CHINESE].sum() * 4 > lengths.sum()
    language = CHINESE if is_chinese else np.bincount(languages, lengths).argmax()
    return DocumentTable(**tables[0].columns | {"length": [lengths.sum()], "language": [language]})


class _Words:
    """The words of the sections so far. Each is described by the first section that has it."""

    def __init__(self, first: Batch, senses: Integers) -> None:
        self._columns, self.normal_forms, self.senses = first.words.columns, first.normal_forms, senses

    def add(self, section: Batch, senses: Integers, earlier_tokens: int) -> Indices:
        """Returns the row of each of the section's words."""
        known, words = self._columns, section.words
        order = known["key"].argsort()
        rows = np.append(order, -1)[find(known["key"][order], words.key)]
        old, new = where_true(rows >= 0), where_true(rows < 0)
        known["count"][rows[old]] += words.count[old]
        known["is_content"][rows[old]] |= words.is_content[old]
        rows[new] = len(order) + np.arange(len(new))
        words.example += earlier_tokens
        self._columns = {name: np.append(known[name], words.columns[name][new]) for name in known}
        self.normal_forms += section.normal_forms.take(new)
        self.senses = np.append(self.senses, senses[new])
        return rows

    def table(self) -> WordTable:
        return WordTable(np.array([0, len(self.senses)]), **self._columns)
