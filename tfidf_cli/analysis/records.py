"""A record is one document's share of a Batch, as bytes. Records are what is cached and sent to workers.

It starts with the document's row, what was left unread and a passage's citation, so that those can be had
without unpacking. Five sections follow: the rows of its tokens, those of its words, the words' normal forms,
the layout and the text. They may be compressed together, by Zstandard.
"""

import json
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from struct import Struct
from typing import NamedTuple

import numpy as np
from cramjam import zstd

from tfidf_cli.analysis.tables import DocumentTable, Table, TokenTable, WordTable
from tfidf_cli.arrays import Array, Indices, bounds_of
from tfidf_cli.documents import NO_LAYOUT, Citation, Document, Layout
from tfidf_cli.lexicon.strings import Strings, code_points, text_of

# This has the sizes in bytes of the omissions, the citation and the first four sections, and whether the
# sections are compressed.
_PREFIX = Struct("<6I?")
_OMISSIONS_START = _PREFIX.size + DocumentTable.row_type.itemsize


class Sections(NamedTuple):
    """Those of some records, unpacked."""

    tokens: TokenTable
    words: WordTable
    normal_forms: Strings
    layouts: list[bytes]  # Few jobs read these, so they stay as `packed_layout` made them.
    texts: list[str]


def pack(
    documents: DocumentTable,
    unpacked: Sections,
    omissions: Sequence[str],
    citations: Sequence[Citation | None],
    is_compressed: bool,
) -> list[bytes]:
    tokens, words, normal_forms, layouts, texts = unpacked
    all_forms = text_of(normal_forms.points)
    records = []
    for row, omitted, citation, *sections in zip(
        _rows_by_document(documents, np.arange(len(documents) + 1)),
        map(_encoded, omissions),
        map(_packed_citation, citations),
        _rows_by_document(tokens, tokens.bounds),
        _rows_by_document(words, words.bounds),
        (
            _encoded(all_forms[start:end])
            for start, end in pairwise(normal_forms.bounds[words.bounds].tolist())
        ),
        layouts,
        map(_encoded, texts),
        strict=True,
    ):
        prefix = _PREFIX.pack(len(omitted), len(citation), *map(len, sections[:-1]), is_compressed)
        content = [_frame(b"".join(sections))] if is_compressed else sections
        records.append(b"".join((prefix, row, omitted, citation, *content)))
    return records


def compressed(record: bytes) -> bytes:
    omissions_size, citation_size, *sizes, is_compressed = _PREFIX.unpack_from(record)
    if is_compressed:
        return record
    start, prefix = (
        _OMISSIONS_START + omissions_size + citation_size,
        _PREFIX.pack(omissions_size, citation_size, *sizes, True),
    )
    return b"".join((prefix, record[_PREFIX.size : start], _frame(record[start:])))


class GrowingRecord:
    """The record of a long document, which is compressed a piece at a time.

    Zstandard reads frames that lie end to end as one.
    """

    def __init__(self) -> None:
        self.token_count = 0
        self._tokens: list[bytes] = []
        self._text: list[bytes] = []

    def add(self, tokens: TokenTable, lines: str) -> None:
        self.token_count += len(tokens)
        self._tokens += map(_frame, _rows_by_document(tokens, tokens.bounds))
        self._text.append(_frame(_encoded("\n" * bool(self._text) + lines)))

    def finished(
        self, document: Document, table: DocumentTable, words: WordTable, normal_forms: Strings
    ) -> bytes:
        omitted, citation = _encoded(document.omissions), _packed_citation(document.citation)
        (word_rows,) = _rows_by_document(words, words.bounds)
        middle = word_rows, _encoded(text_of(normal_forms.points)), packed_layout(document.layout)
        sizes = self.token_count * TokenTable.row_type.itemsize, *map(len, middle)
        head: tuple[bytes | memoryview, ...] = (
            _PREFIX.pack(len(omitted), len(citation), *sizes, True),
            *_rows_by_document(table, np.arange(2)),
        )
        return b"".join((*head, omitted, citation, *self._tokens, _frame(b"".join(middle)), *self._text))


def _frame(data: bytes | memoryview) -> bytes:
    return bytes(zstd.compress(data, level=1))


def _packed_citation(citation: Citation | None) -> bytes:
    return json.dumps(citation).encode() if citation else b""


def packed_layout(layout: Layout) -> bytes:
    """Only the cutting of passages needs the bonds, and that is done before analysis."""
    return b"" if layout is NO_LAYOUT else json.dumps(layout._replace(bonds=())).encode()


def unpacked_layout(data: bytes) -> Layout:
    return Layout(*json.loads(data)) if data else NO_LAYOUT


def documents_in(records: Sequence[bytes]) -> DocumentTable:
    return DocumentTable(
        **_columns(DocumentTable, (record[_PREFIX.size : _OMISSIONS_START] for record in records))
    )


def omissions_in(record: bytes) -> str:
    return _decoded(record[_OMISSIONS_START : _OMISSIONS_START + _PREFIX.unpack_from(record)[0]])


def citation_in(record: bytes) -> Citation | None:
    omissions_size, size, *_ = _PREFIX.unpack_from(record)
    start = _OMISSIONS_START + omissions_size
    return Citation(*json.loads(record[start : start + size])) if size else None


def unpack(records: Sequence[bytes]) -> Sections:
    token_rows, word_rows, forms, layouts, texts = [], [], [], [], []
    for record in records:
        omissions_size, citation_size, *sizes, is_compressed = _PREFIX.unpack_from(record)
        sections = memoryview(record)[_OMISSIONS_START + omissions_size + citation_size :]
        if is_compressed:
            sections = memoryview(zstd.decompress(sections))
        words_start, forms_start, layout_start, text_start = accumulate(sizes)
        token_rows.append(sections[:words_start])
        word_rows.append(sections[words_start:forms_start])
        forms.append(sections[forms_start:layout_start])
        layouts.append(bytes(sections[layout_start:text_start]))
        texts.append(_decoded(sections[text_start:]))
    tokens = TokenTable(_bounds(TokenTable, token_rows), **_columns(TokenTable, token_rows))
    words = WordTable(_bounds(WordTable, word_rows), **_columns(WordTable, word_rows))
    normal_forms = Strings(code_points(_decoded(b"".join(forms))), bounds_of(words.normal_form_length))
    return Sections(tokens, words, normal_forms, layouts, texts)


def _rows_by_document(table: Table, bounds: Indices) -> list[memoryview]:
    rows = np.empty(len(table), table.row_type)
    for name, column in table.columns.items():
        rows[name] = column
    data = rows.view(np.uint8).data
    return [data[start:end] for start, end in pairwise((bounds * rows.itemsize).tolist())]


def _columns(table: type[Table], rows_by_document: Iterable[bytes | memoryview]) -> dict[str, Array]:
    pieces = list(rows_by_document)
    rows = np.frombuffer(pieces[0] if len(pieces) == 1 else b"".join(pieces), table.row_type)
    return {name: rows[name] for name in table.__annotations__}


def _bounds(table: type[Table], rows_by_document: Sequence[memoryview]) -> Indices:
    return bounds_of(list(map(len, rows_by_document))) // table.row_type.itemsize


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def _decoded(data: bytes | memoryview) -> str:
    return str(data, "utf-8", "surrogatepass")
