"""A record is one document's share of a Batch, as bytes. Records are what is cached and sent to workers.

It starts with the document's row and what was left unread, so that those can be had without unpacking. Four
sections follow: the rows of its tokens, those of its words, the words' normal forms, and the text. They may
be compressed together, by Zstandard.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from struct import Struct

import numpy as np

from tfidf_cli.analysis.tables import DocumentTable, Table, TokenTable, WordTable
from tfidf_cli.arrays import Array, Indices, bounds_of
from tfidf_cli.lexicon.strings import Strings, code_points, text_of

# This has the sizes in bytes of the omissions and of the first three sections, and whether they are
# compressed.
_PREFIX = Struct("<4I?")


_OMISSIONS_START = _PREFIX.size + DocumentTable.row_type.itemsize


def pack(
    documents: DocumentTable,
    tokens: TokenTable,
    words: WordTable,
    normal_forms: Strings,
    texts: Sequence[str],
    omissions: Sequence[str],
    is_compressed: bool,
) -> list[bytes]:
    import zstandard

    compress = zstandard.ZstdCompressor(level=1).compress
    all_forms = text_of(normal_forms.points)
    records = []
    for row, omitted, *sections in zip(
        _rows_by_document(documents, np.arange(len(documents) + 1)),
        map(_encoded, omissions),
        _rows_by_document(tokens, tokens.bounds),
        _rows_by_document(words, words.bounds),
        (
            _encoded(all_forms[start:end])
            for start, end in pairwise(normal_forms.bounds[words.bounds].tolist())
        ),
        map(_encoded, texts),
        strict=True,
    ):
        prefix = _PREFIX.pack(len(omitted), *map(len, sections[:-1]), is_compressed)
        content = [compress(b"".join(sections))] if is_compressed else sections
        records.append(b"".join((prefix, row, omitted, *content)))
    return records


def documents_in(records: Sequence[bytes]) -> DocumentTable:
    return DocumentTable(
        **_columns(DocumentTable, (record[_PREFIX.size : _OMISSIONS_START] for record in records))
    )


def omissions_in(record: bytes) -> str:
    return _decoded(record[_OMISSIONS_START : _OMISSIONS_START + _PREFIX.unpack_from(record)[0]])


def unpack(records: Sequence[bytes]) -> tuple[TokenTable, WordTable, Strings, list[str]]:
    """The tokens, the words, the words' normal forms and the texts."""
    import zstandard

    decompress = zstandard.ZstdDecompressor().decompress
    token_rows, word_rows, forms, texts = [], [], [], []
    for record in records:
        omissions_size, tokens_size, words_size, forms_size, is_compressed = _PREFIX.unpack_from(record)
        sections = memoryview(record)[_OMISSIONS_START + omissions_size :]
        if is_compressed:
            sections = memoryview(decompress(sections))
        forms_start = tokens_size + words_size
        token_rows.append(sections[:tokens_size])
        word_rows.append(sections[tokens_size:forms_start])
        forms.append(sections[forms_start : forms_start + forms_size])
        texts.append(_decoded(sections[forms_start + forms_size :]))
    tokens = TokenTable(_bounds(TokenTable, token_rows), **_columns(TokenTable, token_rows))
    words = WordTable(_bounds(WordTable, word_rows), **_columns(WordTable, word_rows))
    normal_forms = Strings(code_points(_decoded(b"".join(forms))), bounds_of(words.normal_form_length))
    return tokens, words, normal_forms, texts


def _rows_by_document(table: Table, bounds: Indices) -> list[memoryview]:
    rows = np.empty(len(table), table.row_type)
    for name, column in table.columns.items():
        rows[name] = column
    data = rows.view(np.uint8).data
    return [data[start:end] for start, end in pairwise((bounds * rows.itemsize).tolist())]


def _columns(table: type[Table], rows_by_document: Iterable[bytes | memoryview]) -> dict[str, Array]:
    rows = np.frombuffer(b"".join(rows_by_document), table.row_type)
    return {name: rows[name] for name in table.__annotations__}


def _bounds(table: type[Table], rows_by_document: Sequence[memoryview]) -> Indices:
    return bounds_of(list(map(len, rows_by_document))) // table.row_type.itemsize


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def _decoded(data: bytes | memoryview) -> str:
    return str(data, "utf-8", "surrogatepass")
