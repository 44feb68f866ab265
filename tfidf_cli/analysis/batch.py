"""Some analysed documents, as flat arrays. Every feature works on one batch at a time."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from tfidf_cli.analysis import records
from tfidf_cli.analysis.candidates import Candidates
from tfidf_cli.analysis.tables import DocumentTable, TokenTable, WordTable
from tfidf_cli.analysis.terms import Terms
from tfidf_cli.arrays import Indices, Integers, ranges, sizes_of
from tfidf_cli.documents import Citation, Document, Layout
from tfidf_cli.lexicon.strings import Strings


class Batch:
    """A batch holds one record for each document, and unpacks them when a table is first read.

    It pickles as its records, so it is cheap to send to a worker. One that comes straight from the analyzer
    has its tables, and no records until `pack` has made them.
    """

    def __init__(
        self,
        packed: Sequence[bytes],
        ids: Sequence[str] = (),
        fields: Sequence[Mapping[str, Any]] = (),
        digests: Sequence[bytes] = (),
    ) -> None:
        self.records = packed
        # The engine gives these three, from each document's Source. A digest is a hash of its content.
        self.ids, self.fields, self.digests = ids, fields, digests

    @classmethod
    def of_tables(
        cls,
        documents: Sequence[Document],
        document_table: DocumentTable,
        tokens: TokenTable,
        words: WordTable,
        normal_forms: Strings,
    ) -> "Batch":
        batch = cls(())
        batch.documents = document_table
        batch.omissions = [document.omissions for document in documents]
        batch.citations = [document.citation for document in documents]
        layouts = [records.packed_layout(document.layout) for document in documents]
        texts = [document.text for document in documents]
        batch._unpacked = records.Sections(tokens, words, normal_forms, layouts, texts)
        return batch

    def pack(self, is_compressed: bool = False) -> list[bytes]:
        """The records, which are made from the tables if there are none yet."""
        if self.records:
            return list(map(records.compressed, self.records) if is_compressed else self.records)
        return records.pack(self.documents, self._unpacked, self.omissions, self.citations, is_compressed)

    def packed_copy(self) -> "Batch":
        """The same documents, without the memory that their tables take."""
        return Batch(self.records, self.ids, self.fields, self.digests)

    def only(self, places: Iterable[int]) -> "Batch":
        """A packed batch of the documents at these places."""
        places = list(places)
        columns: list[Sequence[Any]] = [self.records, self.ids, self.fields, self.digests]
        return Batch(*([column[place] for place in places] for column in columns))

    @classmethod
    def joined(cls, batches: Sequence["Batch"]) -> "Batch":
        """One packed batch of the documents of all of these."""
        columns = zip(*((each.records, each.ids, each.fields, each.digests) for each in batches), strict=True)
        return cls(*(list(chain.from_iterable(column)) for column in columns))

    def __reduce__(self) -> tuple[Any, ...]:
        return Batch, (self.records, self.ids, self.fields, self.digests)

    def __len__(self) -> int:
        return len(self.records) or len(self.documents)

    @cached_property
    def documents(self) -> DocumentTable:
        return records.documents_in(self.records)

    @cached_property
    def omissions(self) -> list[str]:
        """Each document's `Document.omissions`."""
        return list(map(records.omissions_in, self.records))

    @cached_property
    def citations(self) -> list[Citation | None]:
        return list(map(records.citation_in, self.records))

    @cached_property
    def _unpacked(self) -> records.Sections:
        return records.unpack(self.records)

    @cached_property
    def tokens(self) -> TokenTable:
        return self._unpacked.tokens

    @cached_property
    def words(self) -> WordTable:
        return self._unpacked.words

    @cached_property
    def normal_forms(self) -> Strings:
        """One for each row of `words`."""
        return self._unpacked.normal_forms

    @cached_property
    def texts(self) -> list[str]:
        return self._unpacked.texts

    @cached_property
    def titles(self) -> list[str]:
        lengths = self.documents.title_length.tolist()
        return [text[:length] for text, length in zip(self.texts, lengths, strict=True)]

    @cached_property
    def layouts(self) -> list[Layout]:
        return list(map(records.unpacked_layout, self._unpacked.layouts))

    def as_documents(self) -> list[Document]:
        """The documents as they were read, so that they can be analysed again. Their leads are not known."""
        return list(map(Document.of_text, self.texts, self.documents.title_length.tolist(), self.layouts))

    @cached_property
    def token_words(self) -> Indices:
        """Each token's row in `words`, or -1 for punctuation."""
        first_rows = self.words.bounds[:-1].repeat(sizes_of(self.tokens.bounds))
        return self.tokens.word + first_rows * (self.tokens.word >= 0)

    @cached_property
    def example_tokens(self) -> Indices:
        """For each row of `words`, a token that has its commonest spelling."""
        return self.tokens.bounds[self.words.document] + self.words.example

    @cached_property
    def candidates(self) -> Candidates:
        return Candidates(self.documents, self.tokens, self.words, self.token_words)

    @cached_property
    def terms(self) -> Terms:
        return Terms(self.words, self.example_tokens, self.candidates)

    @cached_property
    def word_terms(self) -> Terms:
        """As `terms`, for a job that reads no phrases."""
        return Terms(self.words, self.example_tokens, None)

    def offsets(self, firsts: Indices, sizes: Integers) -> tuple[Indices, Indices]:
        """Where each run of tokens starts and ends in its document's text."""
        tokens, lasts = self.tokens, firsts + sizes - 1
        return tokens.start[firsts], tokens.start[lasts] + tokens.length[lasts]

    def spellings(self, firsts: Indices, sizes: Integers) -> list[str]:
        """Each run of tokens as its document writes it."""
        starts, ends = self.offsets(firsts, sizes)
        spans = zip(self.tokens.document[firsts].tolist(), starts.tolist(), ends.tolist(), strict=True)
        texts = self.texts
        return [texts[document][start:end] for document, start, end in spans]

    def normal_forms_of_tokens(self, tokens: Indices) -> Strings:
        """One for each of these tokens. That of punctuation is empty."""
        words = self.token_words[tokens]
        lengths = np.where(words >= 0, self.words.normal_form_length[words], 0)
        return Strings.of_spans(self.normal_forms.points, self.normal_forms.bounds[words], lengths)

    def normal_forms_of_runs(self, firsts: Indices, sizes: Integers) -> list[str]:
        """One for each run of tokens, without the space that would open it."""
        runs = self.normal_forms_of_tokens(ranges(firsts, sizes)).joined(sizes)
        return [form.lstrip(" ") for form in runs.tolist()]
